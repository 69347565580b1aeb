//! The names in a unit, and what each stands for.

use super::Query;
use crate::base::Span;
use crate::ir::Name;
use crate::mlir::tree::At;
use crate::mlir::unit::{Head, MentionKind};
use crate::registry::ValueKind;

/// One of a unit's arrays that hold names.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Value,
    Use,
    Successor,
    Symbol,
    Alias,
    Statement,
    Mention,
}

#[derive(Clone, Copy)]
pub(super) enum Entity {
    Value(At),
    /// These three are statements.
    Block(At),
    Symbol(At),
    Op(At),
    Alias(At),
    Def(ValueKind, Name),
}

/// A name as it is written at one place.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub span: Span,
    pub placed: u32,
    pub entity: Entity,
}

impl Query<'_> {
    pub(super) fn named_at(&self, offset: u32) -> Option<Named> {
        let sites = self.tree.units_at(offset).flat_map(|it| self.sites(it, Span::at(offset)));
        let named = sites.filter_map(|(span, site, at)| {
            Some(Named { span, placed: at.placed, entity: self.entity(site, at)? })
        });
        // A cursor between two names belongs to the one that starts there.
        named.min_by_key(|named| named.span.end == offset)
    }

    /// The names of a unit that touch `range`.
    pub(super) fn sites(&self, placed: u32, range: Span) -> Vec<(Span, Site, At)> {
        let here = self.tree.get(placed);
        let (unit, mut found) = (&*here.unit, Vec::new());
        let touches = |span: Span| span.start <= range.end && range.start <= span.end;
        let mut add = |site, spans: &mut dyn Iterator<Item = Option<Span>>| {
            for (index, span) in (0..).zip(spans) {
                let span = span.map(|span| here.shift.span(span)).filter(|&span| touches(span));
                let span = match site {
                    Site::Symbol => span.and_then(|span| self.symbol_token(span)),
                    _ => span,
                };
                let span = span.filter(|&span| touches(span));
                found.extend(span.map(|span| (span, site, At { placed, index })));
            }
        };
        add(Site::Use, &mut unit.uses.iter().map(|it| Some(it.span)));
        add(Site::Value, &mut unit.values.iter().map(|it| (it.count > 0).then_some(it.span)));
        add(Site::Successor, &mut unit.successors.iter().map(|it| Some(it.span)));
        add(Site::Symbol, &mut unit.symbols.iter().map(|it| Some(it.span)));
        add(Site::Alias, &mut unit.aliases.iter().map(|it| Some(it.name_span)));
        add(Site::Statement, &mut unit.statements.iter().map(|it| Some(it.name)));
        add(Site::Mention, &mut unit.mentions.iter().map(|it| Some(it.span)));
        found
    }

    pub(super) fn entity(&self, site: Site, at: At) -> Option<Entity> {
        let (unit, index) = (&self.tree.get(at.placed).unit, at.index as usize);
        Some(match site {
            Site::Value => Entity::Value(self.true_definition(at)),
            Site::Use => Entity::Value(self.used_value(at)?),
            Site::Successor => Entity::Block(self.successor(at)?),
            Site::Symbol => Entity::Symbol(self.defined_symbol(at).at),
            Site::Alias => Entity::Alias(at),
            Site::Statement => match unit.statements[index].head {
                Head::Label(_) => Entity::Block(at),
                Head::Op(_) | Head::Foreign(_) => Entity::Op(at),
                Head::Junk => return None,
            },
            Site::Mention => match unit.mentions[index].kind {
                MentionKind::Def(kind, name) => Entity::Def(kind, name),
                MentionKind::Alias(name) => Entity::Alias(self.find_alias(at.placed, name)?),
                MentionKind::Symbol(..) => Entity::Symbol(self.mentioned_symbol(at)?.at),
            },
        })
    }

    /// The label that a successor leads to.
    pub(super) fn successor(&self, at: At) -> Option<At> {
        self.locate(self.world.linked.links[at.placed as usize].labels[at.index as usize])
    }
}
