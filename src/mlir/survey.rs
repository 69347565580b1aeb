//! The ops, types, attributes and symbols that a text names, read from its tokens alone.
//!
//! It needs no registry, so a project's tests can be searched without loading their dialects.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::NameKind;
use super::lexer::{self, Kind, Token};
use crate::base::Span;
use crate::registry::{Item, Registry, dialect_of};

#[derive(Default)]
pub struct Survey {
    /// By the full name, which for a type or an attribute starts with its sigil.
    uses: FxHashMap<Box<str>, Vec<Span>>,
    pub symbols: Vec<SurveyedSymbol>,
}

/// An op's `sym_name`, or its first `@name` if only keywords come before that.
pub struct SurveyedSymbol {
    /// With its `@`, and without quotes.
    pub name: Box<str>,
    pub span: Span,
    pub op: Box<str>,
    is_sym_name: bool,
}

impl SurveyedSymbol {
    /// `None` if the op only refers to the symbol.
    pub fn kind(&self, registry: &Registry) -> Option<NameKind> {
        let Some((_, def)) = registry.op(&self.op) else { return Some(NameKind::Global) };
        let has_name =
            def.attribute_index("sym_name").is_some() || def.implements("SymbolOpInterface");
        (self.is_sym_name || has_name).then(|| match () {
            _ if def.has_trait("SymbolTable") => NameKind::Module,
            _ if def.implements("FunctionOpInterface") => NameKind::Function,
            _ => NameKind::Global,
        })
    }
}

/// What lies between a pair of braces.
#[derive(Clone, Default)]
struct Braces<'t> {
    /// The dialect of a name without one, which is in practice that of the op around it.
    dialect: Cow<'t, str>,
    /// The latest op in them.
    op: Cow<'t, str>,
    is_generic: bool,
    /// How many other brackets are open in them.
    depth: u32,
}

impl Survey {
    pub fn of(text: &str) -> Self {
        let mut survey = Self::default();
        let (mut outer, mut here) =
            (Vec::new(), Braces { dialect: "builtin".into(), ..Braces::default() });
        let mut token = lexer::lex(text, 0);
        let (mut previous, mut may_define) = (Token { kind: Kind::LBrace, ..token }, false);
        while token.kind != Kind::End {
            let next = lexer::lex(text, token.span.end);
            let written = &text[token.span.range()];
            match token.kind {
                Kind::Word | Kind::String if next.kind == Kind::Equal => {
                    let value = lexer::lex(text, next.span.end);
                    if written == "sym_name" && value.kind == Kind::String {
                        survey.add_symbol(&text[value.span.range()], value.span, &here.op, true);
                    }
                }
                Kind::Word | Kind::String => {
                    let is_first = here.depth == 0
                        && (token.starts_line
                            || matches!(previous.kind, Kind::Equal | Kind::LBrace));
                    if let Some(name) = op_name(written, next, is_first, &here.dialect) {
                        survey.add_use(&name, token.span);
                        may_define = previous.kind != Kind::Equal && !name.contains("call");
                        (here.op, here.is_generic) = (name, token.kind == Kind::String);
                    }
                }
                Kind::Symbol
                    if may_define && !text[token.span.end as usize..].starts_with("::") =>
                {
                    survey.add_symbol(written, token.span, &here.op, false);
                }
                Kind::Hash | Kind::Bang if written.contains('.') => {
                    survey.add_use(written, token.span)
                }
                Kind::Hash | Kind::Bang if next.kind == Kind::Less => {
                    let mnemonic = lexer::lex(text, next.span.end).span;
                    survey.add_use(&format!("{written}.{}", &text[mnemonic.range()]), mnemonic);
                }
                Kind::LParen | Kind::LSquare => here.depth += 1,
                Kind::RParen | Kind::RSquare => here.depth = here.depth.saturating_sub(1),
                Kind::LBrace => {
                    let dialect = match here.is_generic {
                        true => here.dialect.clone(),
                        false => dialect_of(&here.op).to_owned().into(),
                    };
                    let inner = Braces { dialect, op: here.op.clone(), ..Braces::default() };
                    outer.push(std::mem::replace(&mut here, inner));
                }
                Kind::RBrace => here = outer.pop().unwrap_or(here),
                _ => {}
            }
            may_define &= token.kind == Kind::Word;
            (previous, token) = (token, next);
        }
        survey
    }

    /// Where an op, a type or an attribute is named.
    pub fn uses(&self, item: Item<'_>) -> &[Span] {
        let spans = match item {
            Item::Op(name) => self.uses.get(name),
            Item::Value(kind, name) => self.uses.get(format!("{}{name}", kind.sigil()).as_str()),
            Item::Dialect(_) | Item::Pass(_) => None,
        };
        spans.map_or(&[], Vec::as_slice)
    }

    fn add_use(&mut self, name: &str, span: Span) {
        match self.uses.get_mut(name) {
            Some(spans) => spans.push(span),
            None => drop(self.uses.insert(name.into(), vec![span])),
        }
    }

    fn add_symbol(&mut self, written: &str, span: Span, op: &str, is_sym_name: bool) {
        let name = lexer::symbol_name(written);
        let (name, op) = (format!("@{name}").into(), op.into());
        self.symbols.push(SurveyedSymbol { name, span, op, is_sym_name });
    }
}

/// `is_first` tells that the word is where a statement's name would be.
fn op_name<'t>(
    written: &'t str,
    next: Token,
    is_first: bool,
    dialect: &str,
) -> Option<Cow<'t, str>> {
    match written.strip_prefix('"') {
        Some(_) if is_first && next.kind == Kind::LParen => Some(lexer::unquote_text(written)),
        Some(_) => None,
        // A long header goes on with these on further lines.
        None if matches!(next.kind, Kind::Comma | Kind::Less) || written == "attributes" => None,
        None if written.contains('.') => Some(written.into()),
        None => is_first.then(|| format!("{dialect}.{written}").into()),
    }
}
