//! Which value a name is, and where it is visible.

use std::ops::Range;

use super::Query;
use crate::base::Span;
use crate::mlir::NESTING_LIMIT;
use crate::mlir::tree::At;
use crate::mlir::unit::{self, Certainty};
use crate::mlir::view::{Op, Region};

impl Query<'_> {
    pub(super) fn value(&self, at: At) -> &unit::Value {
        &self.tree.get(at.placed).unit.values[at.index as usize]
    }

    /// Where its name is defined. Values that share a name, as those of `%r:2` do, share this.
    pub(super) fn value_span(&self, at: At) -> Span {
        self.tree.get(at.placed).shift.span(self.value(at).span)
    }

    pub(super) fn owner(&self, value: At) -> Op<'_> {
        self.op(At { index: self.value(value).owner, ..value })
    }

    /// The region that the value is an argument of, if its op's own syntax names it.
    pub(super) fn region_of_argument(&self, value: At) -> Option<Region<'_>> {
        self.owner(value).regions().find(|it| it.data.arguments.indices().contains(&value.index))
    }

    pub(super) fn is_argument(&self, value: At) -> bool {
        let owner = self.owner(value).data;
        owner.is_label() || !owner.values.indices().contains(&value.index)
    }

    pub(super) fn linked_value(&self, used: At) -> Option<At> {
        self.locate(self.world.linked.links[used.placed as usize].values[used.index as usize])
    }

    pub(super) fn used_value(&self, used: At) -> Option<At> {
        Some(self.true_definition(self.linked_value(used)?))
    }

    /// One name in an op can be both an operand and an argument of its region: always in a loose
    /// op, and by design in some others. The two are then one value, so renaming keeps them equal.
    pub(super) fn true_definition(&self, value: At) -> At {
        let outer = |&value: &At| {
            let (owner, span) = (self.owner(value), self.value(value).span);
            let uses = self.is_argument(value).then(|| owner.data.uses.of(&owner.unit.uses))?;
            // A hardware module has thousands of ports, which a loose parse keeps in order.
            let position = match owner.strict().is_none() && uses.len() > 64 {
                true => uses.binary_search_by_key(&span.start, |it| it.span.start).ok()?,
                false => uses.iter().position(|it| it.span.start == span.start)?,
            };
            self.linked_value(At { index: owner.data.uses.start + position as u32, ..value })
        };
        std::iter::successors(Some(value), outer)
            .take(NESTING_LIMIT as usize)
            .last()
            .unwrap_or(value)
    }

    /// The units that can use a value.
    pub(super) fn value_units(&self, value: At) -> Range<u32> {
        match self.region_of_argument(value) {
            Some(_) => value.placed..self.tree.get(value.placed).end,
            None => self.units_beside(self.owner(value)),
        }
    }

    /// The units that hold the region which a statement is in.
    pub(super) fn units_beside(&self, statement: Op<'_>) -> Range<u32> {
        let here = self.tree.get(statement.at.placed);
        match statement.data.parent {
            Some(_) => statement.at.placed..here.end,
            None => here.body.clone(),
        }
    }

    /// From where a value's name is defined to where it is free again.
    pub(super) fn lifetime(&self, value: At) -> Span {
        let owner = self.owner(value);
        match self.region_of_argument(value) {
            Some(region) if self.value(value).certainty == Certainty::Known => region.extent(),
            Some(_) => owner.extent(),
            // Results are defined after the regions of their op.
            None => Span::new(owner.extent().end, surrounding_region(owner).end),
        }
    }
}

/// The region that a statement is in; everything at the top of a file.
pub(super) fn surrounding_region(statement: Op<'_>) -> Span {
    statement.parent_region().map_or(Span::new(0, u32::MAX), Region::extent)
}
