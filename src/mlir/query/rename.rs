//! Renames a value, a block, a symbol or an alias, unless that would change what a name means.

use rustc_hash::FxHashMap;

use super::names::{Entity, Named};
use super::symbols::{find_in, reference_to, string_literal};
use super::values::surrounding_region;
use super::{Query, Reach, is_one_token};
use crate::base::{Edit, Span};
use crate::mlir::alias::AliasName;
use crate::mlir::lexer::{self, Kind};
use crate::mlir::tree::At;
use crate::mlir::unit::{Head, Local, MentionKind};
use crate::mlir::view::Op;

/// What stands in the way of a name.
enum Clash {
    Definition(Span),
    /// A use of the name, which means something else or nothing yet.
    Use(Span),
}

impl Query<'_> {
    /// The name at the cursor, if it can be renamed.
    pub fn renamable(&self, offset: u32) -> Option<Span> {
        let Named { span, entity, .. } = self.named_at(offset)?;
        match entity {
            Entity::Value(at) => {
                Some(Span::new(span.start, span.start + self.value_span(at).len()))
            }
            Entity::Symbol(at) => {
                self.symbol_token(self.op(at).attr_span("sym_name")).map(|_| span)
            }
            Entity::Block(_) | Entity::Alias(_) => Some(span),
            Entity::Op(_) | Entity::Def(..) => None,
        }
    }

    /// `wanted` may have its sigil or not. The error says why it is refused.
    pub fn rename(&self, offset: u32, wanted: &str) -> Option<Result<Vec<Edit>, String>> {
        self.renamable(offset)?;
        let Named { entity, placed, .. } = self.named_at(offset)?;
        let definition = self.definition_span(entity)?;
        let uses = self.uses_of(entity, placed, Reach::ALL);
        let mut spans: Vec<_> = uses.iter().map(|it| it.1).chain([definition]).collect();
        spans.sort_unstable();
        spans.dedup();
        let first_use = uses.iter().map(|it| it.1).min();
        Some(match entity {
            Entity::Symbol(at) => self.rename_symbol(self.op(at), wanted.trim(), &uses, spans),
            _ => self.new_name(entity, definition, wanted.trim(), first_use).map(|text| {
                spans.into_iter().map(|span| Edit { span, text: text.clone() }).collect()
            }),
        })
    }

    fn new_name(
        &self,
        entity: Entity,
        definition: Span,
        wanted: &str,
        first_use: Option<Span>,
    ) -> Result<String, String> {
        let old = self.excerpt(definition);
        let new = format!("{}{}", &old[..1], wanted.strip_prefix(&old[..1]).unwrap_or(wanted));
        if !is_one_token(&new, lexer::lex(&old, 0).kind) {
            return Err(format!(
                "`{new}` is not a name: it must be a number, or letters, digits and `$._-` with no \
                 digit first"
            ));
        }
        let local = || Local::new(&new[1..], self.context);
        let clash = match entity {
            _ if new == old => None,
            Entity::Value(at) => self.value_clash(at, local(), first_use),
            Entity::Block(at) => self.block_clash(self.op(at), local()),
            Entity::Alias(_) if new.contains('.') => {
                return Err("the name of an alias cannot have a `.`".to_owned());
            }
            Entity::Alias(at) => self.alias_clash(at, &new),
            _ => None,
        };
        self.refuse(clash, &new).map(|()| new)
    }

    fn refuse(&self, clash: Option<Clash>, new: &str) -> Result<(), String> {
        match clash {
            None => Ok(()),
            Some(Clash::Definition(span)) => {
                Err(format!("`{new}` is already defined on line {}", self.line(span.start)))
            }
            Some(Clash::Use(span)) => Err(format!(
                "the `{new}` on line {} would change its meaning",
                self.line(span.start)
            )),
        }
    }

    /// Two values can share a name only if they never hold it at once. A use ahead of the
    /// definition takes the name early.
    fn value_clash(&self, value: At, name: Local, first_use: Option<Span>) -> Option<Clash> {
        let own = first_use.into_iter().fold(self.lifetime(value), Span::to);
        let overlaps = |other: Span| own.start < other.end && other.start < own.end;
        // Nothing in another closed unit can be seen from outside it.
        let mut hidden_until = 0;
        let units = self.tree.piece_of(value.placed).filter(|&placed| {
            let inside = placed..self.tree.get(placed).end;
            if self.world.linked.is_closed[placed as usize] && !inside.contains(&value.placed) {
                hidden_until = hidden_until.max(inside.end);
            }
            placed >= hidden_until
        });
        let mut first_uses = FxHashMap::default();
        let mut rivals = Vec::new();
        for placed in units {
            let here = self.tree.get(placed);
            for (index, used) in (0..).zip(&here.unit.uses).filter(|(_, it)| it.name == name) {
                let span = here.shift.span(used.span);
                match self.used_value(At { placed, index }) {
                    Some(other) => {
                        let first = first_uses.entry(self.value_span(other)).or_insert(span.start);
                        *first = span.start.min(*first);
                    }
                    None if overlaps(span) => return Some(Clash::Use(span)),
                    None => {}
                }
            }
            let named = (0..).zip(&here.unit.values).filter(|(_, it)| it.name == name);
            rivals.extend(named.map(|(index, _)| At { placed, index }));
        }
        rivals.into_iter().find_map(|rival| {
            let (span, lifetime) = (self.value_span(rival), self.lifetime(rival));
            let first = first_uses.get(&span).copied().unwrap_or(lifetime.start);
            overlaps(lifetime.to(Span::at(first))).then_some(Clash::Definition(span))
        })
    }

    fn block_clash(&self, label: Op<'_>, name: Local) -> Option<Clash> {
        let region = surrounding_region(label);
        let is_beside = |op: &Op<'_>| surrounding_region(*op) == region;
        let mut uses = Vec::new();
        for placed in self.units_beside(label) {
            let unit = &self.tree.get(placed).unit;
            let labels = (0..).zip(&unit.statements).filter(|(_, it)| it.head == Head::Label(name));
            let mut labels = labels.map(|(index, _)| self.op(At { placed, index }));
            if let Some(rival) = labels.find(is_beside) {
                return Some(Clash::Definition(rival.span()));
            }
            let named = unit.successors.iter().filter(|it| it.name == name);
            uses.extend(named.filter_map(|it| {
                Some(self.statement_over(placed, it.span).filter(is_beside)?.absolute(it.span))
            }));
        }
        uses.first().copied().map(Clash::Use)
    }

    fn alias_clash(&self, alias: At, new: &str) -> Option<Clash> {
        let name = AliasName::new(new, self.context);
        if let Some(rival) = self.find_alias(alias.placed, name) {
            return Some(Clash::Definition(self.alias_span(rival)));
        }
        self.tree.piece_of(alias.placed).map(|placed| self.tree.get(placed)).find_map(|here| {
            let mention = here.unit.mentions.iter().find(|it| it.kind == MentionKind::Alias(name));
            Some(Clash::Use(here.shift.span(mention?.span)))
        })
    }

    fn rename_symbol(
        &self,
        symbol: Op<'_>,
        wanted: &str,
        uses: &[(u32, Span)],
        spans: Vec<Span>,
    ) -> Result<Vec<Edit>, String> {
        let wanted = wanted.strip_prefix('@').unwrap_or(wanted);
        let is_quoted = is_one_token(wanted, Kind::String);
        let name = if is_quoted { lexer::unquote_text(wanted) } else { wanted.into() };
        if name.is_empty() {
            return Err("the name of a symbol cannot be empty".to_owned());
        }
        let (reference, string) = (reference_to(&name), string_literal(&name));
        if symbol.symbol_name() != Some(&name) {
            self.refuse(self.symbol_clash(symbol, &name, uses), &reference)?;
        }
        let edit = |span: Span| {
            let is_string = self.text.byte(span.start as usize) == b'"';
            Edit { span, text: if is_string { &string } else { &reference }.clone() }
        };
        Ok(spans.into_iter().map(edit).collect())
    }

    fn symbol_clash(&self, symbol: Op<'_>, new: &str, uses: &[(u32, Span)]) -> Option<Clash> {
        let (path, table) = ([self.context.name(new)], surrounding_region(symbol));
        // A reference from a table further in would find that table's symbol first.
        let hiding = uses.iter().filter_map(|&(placed, span)| {
            let user = self.statement_over(placed, self.tree.get(placed).shift.undo_span(span))?;
            let is_nested =
                self.excerpt(Span::new(span.start.saturating_sub(2), span.start)) == "::";
            let tables = user.ancestors().take_while(|it| !is_nested && table.covers(it.extent()));
            tables.into_iter().find_map(|inner| find_in(user, Some(inner), &path))
        });
        if let Some(rival) =
            find_in(symbol, symbol.any_parent(), &path).or_else(|| { hiding }.next())
        {
            return Some(Clash::Definition(self.symbol_span(rival)));
        }
        self.tree.piece_of(symbol.at.placed).find_map(|placed| {
            let here = self.tree.get(placed);
            (0..).zip(&here.unit.mentions).find_map(|(index, mention)| {
                let (last, outer) = self.symbol_path(mention)?.split_last()?;
                let span = Some(here.shift.span(mention.span)).filter(|_| *last == path[0])?;
                let is_taken = match self.mentioned_symbol(At { placed, index }) {
                    found if outer.is_empty() => {
                        table.covers(span) && found.is_none_or(|it| !table.covers(it.extent()))
                    }
                    _ => {
                        let user = self.statement_over(placed, mention.span);
                        let holder = self.find_symbol(user, placed, outer)?;
                        holder.at == symbol.any_parent()?.at
                    }
                };
                is_taken.then_some(Clash::Use(span))
            })
        })
    }
}
