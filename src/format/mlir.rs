//! MLIR, as `mlir-opt` prints it.

use super::token::{Body, Gap, Nest, Role, Token, Tokens};
use crate::base::Span;
use crate::mlir::{Landmark, Landmarks, TokenKind as Kind, whole_tokens};
use crate::registry::dialect_of;

/// Dialects whose printers space every op alike.
const REGULAR: [&str; 7] = ["arith", "builtin", "cf", "complex", "func", "index", "math"];
/// These do too, for an op with operands and no region.
const MOSTLY_REGULAR: [&str; 5] = ["affine", "memref", "scf", "tensor", "vector"];

#[derive(Clone, Copy, Default)]
struct Statement {
    /// Its results end here.
    name: u32,
    is_label: bool,
    /// Otherwise only gaps that no printer could mean are changed.
    is_regular: bool,
}

impl Statement {
    fn new(landmark: &Landmark) -> Self {
        let dialect = dialect_of(landmark.op);
        let is_regular = landmark.is_generic
            || landmark.is_label
            || REGULAR.contains(&dialect)
            || MOSTLY_REGULAR.contains(&dialect) && landmark.has_operands && !landmark.has_regions;
        Self { name: landmark.name, is_label: landmark.is_label, is_regular }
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
            (_, Kind::Comma) => Gap::None,
            (Kind::Comma, Kind::Value) => Gap::One,
            (Kind::Equal, _) | (_, Kind::Equal) if span.start <= statement.name => Gap::One,
            // Flags are printed as `<nnan,ninf>`.
            (Kind::Comma, Kind::Word) if tokens.bracket() == Some(b'<') => Gap::Narrow,
            (Kind::LParen, _) if is_region => Gap::None,
            _ if is_region && statement.is_regular => Gap::One,
            _ if statement.is_regular && span.start > statement.name => {
                regular_gap(before, kind, is_outermost && !statement.is_label, text, span)
            }
            _ => Gap::Narrow,
        };
        tokens.push(span, gap, role, nest).is_padded = !statement.is_regular;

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

/// `is_outermost` if no bracket of the op is open, where a colon comes before the op's types.
fn regular_gap(before: Kind, kind: Kind, is_outermost: bool, text: &str, span: Span) -> Gap {
    let is_in_path = || text[span.start as usize..].starts_with("::");
    match (before, kind) {
        (Kind::LParen | Kind::LSquare, _) | (_, Kind::RParen | Kind::RSquare) => Gap::None,
        (Kind::Comma | Kind::Arrow, _) | (_, Kind::Arrow) => Gap::One,
        (Kind::Word | Kind::Colon, Kind::Colon) => Gap::Narrow,
        (_, Kind::Colon) if is_outermost && !is_in_path() => Gap::One,
        (Kind::Colon, Kind::Word | Kind::Bang | Kind::LParen) => Gap::One,
        _ => Gap::Narrow,
    }
}
