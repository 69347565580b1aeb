//! All the places in a document that name one thing.

use std::ops::Range;

use super::names::Entity;
use super::{Query, nearest_first};
use crate::base::Span;
use crate::mlir::tree::At;
use crate::mlir::unit::{Head, MentionKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    /// With the sigil, but without the `#1` of `%r#1`.
    pub span: Span,
    pub is_definition: bool,
}

/// Where a search stops. It starts at the cursor and goes outwards.
#[derive(Clone, Copy)]
pub struct Reach {
    units: usize,
    occurrences: usize,
}

impl Reach {
    /// About a megabyte of text each way.
    pub const NEARBY: Self = Self { units: 256, occurrences: 500 };
    pub const LIST: Self = Self::first(1_000);
    pub(super) const ALL: Self = Self::first(usize::MAX);

    pub const fn first(occurrences: usize) -> Self {
        Self { units: usize::MAX, occurrences }
    }
}

impl Query<'_> {
    /// Those of the name at the cursor, in order.
    pub fn occurrences(&self, offset: u32, reach: Reach) -> Option<Vec<Occurrence>> {
        let named = self.named_at(offset)?;
        let mut found = self.uses_of(named.entity, named.placed, reach);
        let own = self.definition_span(named.entity);
        found.retain(|&(_, span)| Some(span) != own);
        found.sort_by_key(|(_, span)| span.start.abs_diff(offset));
        let used = found.iter().map(|&(_, span)| Occurrence { span, is_definition: false });
        let own = own.map(|span| Occurrence { span, is_definition: true });
        let mut all: Vec<_> = own.into_iter().chain(used).take(reach.occurrences).collect();
        all.sort_unstable();
        all.dedup();
        Some(all)
    }

    pub(super) fn definition_span(&self, entity: Entity) -> Option<Span> {
        match entity {
            Entity::Value(at) => Some(self.value_span(at)),
            Entity::Block(at) => Some(self.op(at).span()),
            Entity::Symbol(at) => Some(self.symbol_span(self.op(at))),
            Entity::Alias(at) => Some(self.alias_span(at)),
            Entity::Op(_) | Entity::Def(..) => None,
        }
    }

    /// Each with its unit. Those of a symbol include every op that seems to define it.
    pub(super) fn uses_of(&self, entity: Entity, middle: u32, reach: Reach) -> Vec<(u32, Span)> {
        let mut found = Vec::new();
        for placed in nearest_first(self.scope(entity), middle).take(reach.units) {
            let shift = self.tree.get(placed).shift;
            self.uses_in(placed, entity, &mut |span| found.push((placed, shift.span(span))));
            if found.len() >= reach.occurrences {
                break;
            }
        }
        found
    }

    fn scope(&self, entity: Entity) -> Range<u32> {
        match entity {
            Entity::Value(at) => self.value_units(at),
            Entity::Block(at) => self.units_beside(self.op(at)),
            Entity::Symbol(at) | Entity::Alias(at) => self.tree.piece_of(at.placed),
            Entity::Op(_) | Entity::Def(..) => 0..self.tree.placed.len() as u32,
        }
    }

    fn uses_in(&self, placed: u32, entity: Entity, add: &mut dyn FnMut(Span)) {
        let here = self.tree.get(placed);
        let (unit, at) = (&*here.unit, |index| At { placed, index });
        let mut mentions = |wanted| {
            unit.mentions.iter().filter(|it| it.kind == wanted).for_each(|it| add(it.span));
        };
        match entity {
            Entity::Alias(alias) => mentions(MentionKind::Alias(self.alias(alias).name)),
            Entity::Def(kind, name) => mentions(MentionKind::Def(kind, name)),
            Entity::Op(op) => {
                let head = self.tree.statement(op).head;
                unit.statements.iter().filter(|it| it.head == head).for_each(|it| add(it.name));
            }
            Entity::Value(value) => {
                let (name, own) = (self.value(value).name, self.value_span(value));
                for (index, used) in (0..).zip(&unit.uses).filter(|(_, it)| it.name == name) {
                    if self.used_value(at(index)).is_some_and(|it| self.value_span(it) == own) {
                        add(Span::new(used.span.start, used.span.start + own.len()));
                    }
                }
            }
            Entity::Block(label) => {
                let head = self.tree.statement(label).head;
                let successors =
                    (0..).zip(&unit.successors).filter(|it| Head::Label(it.1.name) == head);
                let own = successors.filter(|(index, _)| self.successor(at(*index)) == Some(label));
                own.for_each(|(_, successor)| add(successor.span));
            }
            Entity::Symbol(symbol) => {
                let name = self.op(symbol).attr("sym_name").and_then(|it| it.name());
                for (index, mention) in (0..).zip(&unit.mentions) {
                    if self.symbol_path(mention).is_some_and(|path| path.last().copied() == name)
                        && self.mentioned_symbol(at(index)).is_some_and(|it| it.at == symbol)
                    {
                        add(mention.span);
                    }
                }
                for (index, def) in (0..).zip(&unit.symbols) {
                    if Some(def.name) == name
                        && self.defined_symbol(at(index)).at == symbol
                        && let Some(token) = self.symbol_token(here.shift.span(def.span))
                    {
                        add(here.shift.undo_span(token));
                    }
                }
            }
        }
    }
}
