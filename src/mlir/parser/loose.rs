//! Reads an op whose syntax is unknown or broken. It finds the op's end, its regions and the
//! names in it, and concludes nothing.

use super::{Argument, OpParser, Parser};
use crate::base::suggest;
use crate::ir::{AttrId, TypeId};
use crate::mlir::language::{DefaultDialect, Traits};
use crate::mlir::lexer::{Kind, Token};
use crate::mlir::unit::{Certainty, Flags, NO_GROUP, RegionFlags};
use crate::registry::format::Typed;

/// How many types and attributes of one op may fail to parse before the rest are passed over.
/// Starting again inside each bracket of one that is never closed would take the square of its size.
const MOST_FAILURES: usize = 64;

impl OpParser<'_, '_> {
    pub(super) fn loose(&mut self) {
        self.flags |= Flags::LOOSE;
        let is_isolated = self.info.is_some_and(|info| info.has(Traits::ISOLATED));
        let mut wants_name = self.info.is_none_or(|info| info.has(Traits::SYMBOL))
            && self.attr("sym_name").is_none();
        let mut defines_symbol = false;
        let mut names: Vec<(Argument, Certainty)> = Vec::new();
        let (mut open, mut after_arrow) = (Vec::new(), false);
        let mut failures = 0;
        loop {
            if self.at_loose_region() {
                let mut flags = RegionFlags::OPEN_ENDED
                    | RegionFlags::IMPLICIT_TERMINATOR
                    | RegionFlags::UNNAMED_ARGUMENTS;
                flags.set(RegionFlags::MAY_SHADOW, is_isolated || self.info.is_none());
                let default_dialect =
                    self.info.map_or(DefaultDialect::Unknown, |info| info.rules.default_dialect);
                // An op can have any number of regions, which must not each get all the names so far.
                names.drain(..names.len().saturating_sub(1 << 16));
                let arguments = if self.pending.regions.len() - self.base.regions < 8 {
                    names.clone()
                } else {
                    std::mem::take(&mut names)
                };
                if let Err(super::Stop::Error(error)) =
                    self.any_region(NO_GROUP, &arguments, flags, default_dialect)
                {
                    self.unit.diagnostics.push(*error);
                    self.bump();
                }
                wants_name = false;
                continue;
            } else if self.at_next_statement(&open) {
                return;
            }
            match self.kind() {
                Kind::Value => {
                    let Ok(operand) = self.operand() else { return };
                    self.push_use(NO_GROUP, operand, TypeId::UNKNOWN);
                    let is_typed = self.at(Kind::Colon) && !open.is_empty();
                    let is_likely =
                        (is_typed || self.at(Kind::Equal)) && (is_isolated || defines_symbol);
                    let ty = if is_typed { self.attempt(Parser::colon_type) } else { None };
                    let certainty = if is_likely { Certainty::Likely } else { Certainty::Possible };
                    names.push((operand.typed(ty.unwrap_or(TypeId::UNKNOWN)), certainty));
                }
                Kind::Label => drop(self.successor_in(NO_GROUP)),
                Kind::Symbol
                    if std::mem::take(&mut wants_name) && self.seems_to_define_symbol() =>
                {
                    defines_symbol = self.parse_attr("sym_name", Parser::symbol_name).is_ok();
                }
                Kind::Arrow if open.is_empty() => {
                    self.bump();
                    if let Some(types) = self
                        .attempt(Parser::result_types)
                        .filter(|_| !std::mem::replace(&mut after_arrow, true))
                    {
                        self.pending.types.extend(types.iter().map(|&ty| (Typed::Results, ty)));
                    }
                }
                Kind::Word
                    if self.at_word("loc") && self.attempt(Parser::trailing_location).is_some() => {
                }
                Kind::Word
                    if self.at_word("sym_name")
                        && self
                            .attempt(Self::symbol_attribute)
                            .map(|name| self.set_attr_since("sym_name", name, self.previous))
                            .is_some() => {}
                Kind::LParen | Kind::LSquare | Kind::LBrace => {
                    open.push(self.kind());
                    self.bump();
                }
                Kind::RParen | Kind::RSquare | Kind::RBrace => {
                    // Intervals such as `[0, 4)` are why any of these closes any bracket.
                    let is_brace = self.at(Kind::RBrace);
                    let closed = open.iter().rposition(|&kind| !is_brace || kind == Kind::LBrace);
                    open.truncate(closed.unwrap_or(open.len().saturating_sub(1)));
                    self.bump();
                }
                Kind::Word | Kind::Hash | Kind::Bang
                    if failures > MOST_FAILURES
                        && matches!(self.peek(), Kind::Less | Kind::LParen) =>
                {
                    self.bump();
                }
                Kind::Word if !self.at_type() && !self.at_attribute() => drop(self.bump()),
                Kind::Word | Kind::Symbol | Kind::Hash | Kind::Bang => {
                    if self.attempt(|this| this.typed_attribute(Some(TypeId::UNKNOWN))).is_none() {
                        failures += 1;
                        self.bump();
                    }
                }
                _ => drop(self.bump()),
            }
        }
    }

    fn symbol_attribute(parser: &mut Parser<'_>) -> super::Parsed<AttrId> {
        parser.bump();
        parser.expect(Kind::Equal)?;
        let name = parser.string()?;
        Ok(parser.context.string_attr(&name))
    }

    /// An unknown op defines its first `@name` if only keywords come before it, and it is no call.
    fn seems_to_define_symbol(&mut self) -> bool {
        let has_results = self.unit.statements[self.index as usize].span.start != self.name.start;
        let is_call = self.text[self.name.range()].contains("call");
        self.info.is_some() || !has_results && !is_call && self.pending.uses.len() == self.base.uses
    }

    fn at_loose_region(&mut self) -> bool {
        if !self.at(Kind::LBrace) {
            let token = self.token;
            return self.at_region_without_brace() && self.starts_op(token);
        }
        let after = self.span().end;
        let first = self.lex(after);
        match first.kind {
            Kind::Label => true,
            Kind::Value => self.starts_op(first),
            Kind::Word | Kind::String => {
                let second = self.lex(first.span.end).kind;
                // `{ return }` on one line could as well be a dictionary.
                !matches!(second, Kind::Equal | Kind::Comma | Kind::Colon)
                    && (second != Kind::RBrace || first.starts_line)
            }
            _ => false,
        }
    }

    /// Whether the op ends before the current token. `open` are its open brackets.
    pub(super) fn at_next_statement(&mut self, open: &[Kind]) -> bool {
        let token = self.token;
        let is_outdented =
            token.starts_line && self.indent.is_some_and(|own| self.indentation() <= own);
        let is_broken = self.flags.contains(Flags::BROKEN);
        match token.kind {
            Kind::End | Kind::MetadataOpen => true,
            Kind::RBrace if !open.contains(&Kind::LBrace) => true,
            // A brace of its own that is never closed must not take the region's.
            Kind::RBrace => {
                token.starts_line
                    && self.indent.is_some_and(|own| self.indentation() < own)
                    && self.brace_balance() > 0
            }
            // A bracket that is never closed must not take the rest of the file.
            _ if !open.is_empty() && !is_outdented => false,
            Kind::Label => {
                token.starts_line
                    && open.is_empty()
                    && !self.text[self.previous.range()].ends_with(',')
            }
            Kind::Hash | Kind::Bang => {
                token.starts_line && self.surroundings.depth == 0 && self.peek() == Kind::Equal
            }
            Kind::Value if token.starts_line => {
                let next = self.lex(token.span.end);
                let lacks_equal = is_outdented && is_broken && next.kind == Kind::Word;
                self.starts_op(token) || lacks_equal && self.is_full_op_name(next)
            }
            Kind::Value => {
                self.op_name_after_results(token).is_some_and(|name| self.is_full_op_name(name))
            }
            Kind::Word | Kind::String if token.starts_line && self.peek() != Kind::Equal => {
                let is_short_name = match self.surroundings.default_dialect {
                    _ if token.kind == Kind::String || !open.is_empty() && !is_broken => false,
                    DefaultDialect::Known(index) => {
                        let (dialect, word) = (self.language.dialect(index).0, self.spelling());
                        let mnemonics =
                            dialect.ops.iter().map(|op| &op.name[dialect.name.len() + 1..]);
                        let is_slip = || {
                            word.len() > 4 && suggest::nearest_within(word, mnemonics, 1).is_some()
                        };
                        self.language.find_op_in(index, word).is_some() || is_outdented && is_slip()
                    }
                    DefaultDialect::Unknown => is_outdented,
                    DefaultDialect::None => false,
                };
                is_short_name || self.is_full_op_name(token)
            }
            _ => false,
        }
    }
}

impl Parser<'_> {
    /// Whether `token` starts `%results = name`, or is a name.
    fn starts_op(&mut self, token: Token) -> bool {
        matches!(token.kind, Kind::Word | Kind::String | Kind::Label)
            || self.op_name_after_results(token).is_some()
    }

    fn op_name_after_results(&mut self, mut token: Token) -> Option<Token> {
        // The bound keeps a long list of operands from being read once for each of them.
        let bound = if token.starts_line { 1 << 16 } else { 8 };
        for _ in 0..bound {
            token = self.lex(Some(token).filter(|token| token.kind == Kind::Value)?.span.end);
            if token.kind == Kind::Colon {
                let count =
                    Some(self.lex(token.span.end)).filter(|count| count.kind == Kind::Integer)?;
                token = self.lex(count.span.end);
            }
            let after = self.lex(token.span.end);
            match token.kind {
                Kind::Equal => {
                    return Some(after)
                        .filter(|name| matches!(name.kind, Kind::Word | Kind::String));
                }
                Kind::Comma if !after.starts_line || bound > 8 => token = after,
                _ => return None,
            }
        }
        None
    }

    /// `dialect.op`, or the same in quotes before `(`.
    fn is_full_op_name(&mut self, token: Token) -> bool {
        match token.kind {
            Kind::String => self.lex(token.span.end).kind == Kind::LParen,
            _ => self.text[token.span.range()].contains('.'),
        }
    }
}
