//! MLIR, as `mlir-opt` prints it.

use super::token::{Body, Gap, Nest, Role, Token, Tokens};
use crate::base::Span;
use crate::mlir::{Landmark, Landmarks, TokenKind as Kind, whole_tokens};
use crate::registry::dialect_of;

/// Dialects whose printers space every op alike.
const REGULAR: [&str; 7] = ["arith", "builtin", "cf", "complex", "func", "index", "math"];
/// These do too, but for a space too many in an op with a region or without operands.
const MOSTLY_REGULAR: [&str; 5] = ["affine", "memref", "scf", "tensor", "vector"];
/// In these, any op may have one too many.
const PADDED: [&str; 2] = ["linalg", "llvm"];

#[derive(Clone, Copy, Default)]
struct Statement {
    /// Its results end here.
    name: u32,
    is_label: bool,
    /// Otherwise only gaps that no printer could mean are changed.
    is_regular: bool,
    is_padded: bool,
}

impl Statement {
    fn new(landmark: &Landmark) -> Self {
        let &Landmark { name, is_label, is_generic, is_alias, .. } = landmark;
        let dialect = &dialect_of(landmark.op);
        let is_exact = is_generic
            || is_label
            || is_alias
            || REGULAR.contains(dialect)
            || MOSTLY_REGULAR.contains(dialect) && landmark.has_operands && !landmark.has_regions;
        let is_regular = is_exact || MOSTLY_REGULAR.contains(dialect) || PADDED.contains(dialect);
        Self { name, is_label, is_regular, is_padded: !is_exact }
    }

    /// `bracket` is the innermost open one of the op's own, and `rest` starts with the token.
    fn gap(self, before: Kind, kind: Kind, bracket: Option<u8>, rest: &str) -> Gap {
        use Kind::*;
        match (before, kind) {
            (_, Comma) => Gap::None,
            // Flags are printed as `<nnan,ninf>`.
            (Comma, Word) if bracket == Some(b'<') => Gap::Narrow,
            (Comma, Value | Word | Bang) | (Arrow, _) | (_, Arrow) => Gap::One,
            _ if !self.is_regular => Gap::Narrow,
            (LParen | LSquare, _) | (_, RParen | RSquare) => Gap::None,
            (Comma, _) | (Value, Equal) | (Equal, Value) => Gap::One,
            (Equal, _) | (_, Equal) if bracket == Some(b'{') => Gap::One,
            (Word | Value | RParen, LBrace) | (RBrace, Word) if bracket.is_none() => Gap::One,
            (_, Colon) if self.is_label && bracket.is_none() => Gap::None,
            (Word | Colon, Colon) => Gap::Narrow,
            // A type follows.
            (_, Colon) if matches!(bracket, None | Some(b'{')) && !rest.starts_with("::") => {
                Gap::One
            }
            (Colon, Word | Bang | LParen) => Gap::One,
            _ => Gap::Narrow,
        }
    }
}

pub(super) fn spans(text: &str, piece: Span) -> impl Iterator<Item = Span> {
    whole_tokens(text, piece).map(|token| token.span)
}

pub(super) fn tokens(text: &str, piece: Span, landmarks: &Landmarks) -> Vec<Token> {
    let Landmarks { statements, regions } = landmarks;
    let mut statements =
        statements[statements.partition_point(|it| it.start < piece.start)..].iter().peekable();
    let mut regions = regions[regions.partition_point(|&it| it < piece.start)..].iter().peekable();
    let mut tokens = Tokens::new(text, piece);
    // Of the ops whose regions are open.
    let mut outer: Vec<Statement> = Vec::new();
    let (mut statement, mut before) = (Statement::default(), Kind::End);
    // The depth at which a literal's data started, and whether this line starts with `(`.
    let (mut data, mut has_arguments) = (None, false);
    for token in whole_tokens(text, piece) {
        let (kind, span) = (token.kind, token.span);
        let mut role = match kind {
            Kind::LParen => Role::Continuation(2),
            Kind::Symbol => Role::Continuation(4),
            Kind::Label => Role::Flush,
            _ => Role::Continuation(0),
        };
        while let Some(landmark) = statements.next_if(|it| it.start <= span.start) {
            statement = Statement::new(landmark);
            role = if landmark.is_label { Role::Label } else { Role::Statement };
        }
        if kind == Kind::MetadataOpen {
            (statement, role) = (Statement::default(), Role::Statement);
        }
        if token.starts_line {
            has_arguments = kind == Kind::LParen && tokens.bracket().is_none();
        }
        let is_region = regions.next_if(|&&it| it <= span.start).is_some() && kind == Kind::LBrace;
        let after = text.as_bytes().get(span.end as usize);
        let nest = match kind {
            _ if is_region => {
                Nest::Block(if has_arguments { Body::FromLine } else { Body::Indented })
            }
            // The comparisons of affine sets.
            Kind::Less | Kind::Greater if after == Some(&b'=') => Nest::Flat,
            Kind::LParen | Kind::LSquare | Kind::LBrace | Kind::Less | Kind::MetadataOpen => {
                Nest::Bracket
            }
            Kind::RParen | Kind::RSquare | Kind::RBrace | Kind::Greater | Kind::MetadataClose => {
                Nest::Close
            }
            _ => Nest::Flat,
        };
        let is_outermost = tokens.bracket().is_none();
        let gap = match (before, kind) {
            _ if data.is_some() => Gap::AsWritten,
            (Kind::Equal, _) | (_, Kind::Equal) if span.start <= statement.name => Gap::One,
            (Kind::LParen, _) if is_region => Gap::None,
            _ if is_region && statement.is_regular => Gap::One,
            (_, Kind::Colon) if span.start < statement.name => Gap::None,
            _ => statement.gap(before, kind, tokens.bracket(), &text[span.start as usize..]),
        };
        tokens.push(span, gap, role, nest).is_padded =
            statement.is_padded && span.start >= statement.name;

        if is_region {
            outer.push(statement);
        } else if nest == Nest::Close {
            if kind == Kind::RBrace && is_outermost {
                statement = outer.pop().unwrap_or(statement);
            }
            data.take_if(|depth| tokens.depth() <= *depth);
        } else if kind == Kind::Word
            && after == Some(&b'<')
            && matches!(&text[span.range()], "dense" | "sparse")
        {
            data = data.or(Some(tokens.depth()));
        }
        before = kind;
    }
    tokens.finish()
}
