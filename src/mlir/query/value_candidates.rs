//! The values that can be used at the cursor, those of a fitting type first.

use rustc_hash::FxHashSet;

use super::Query;
use super::candidates::{Candidate, MOST_NAMES, matches};
use super::place::Place;
use super::prefix::Prefix;
use crate::base::Span;
use crate::ir::TypeId;
use crate::mlir::language::Traits;
use crate::mlir::tree::At;
use crate::mlir::unit::{NO_GROUP, RegionFlags, Slice};
use crate::mlir::view::Op;
use crate::registry::expr::Datum;
use crate::registry::{RegionKind, Slot};

/// How many statements of a region are looked through, each way.
const FARTHEST: usize = 2_000;
/// The most results of one name that are offered.
const MOST_NUMBERED: u32 = 64;

/// What is known of the operand at the cursor.
#[derive(Clone, Copy, Default)]
pub(super) struct Operand {
    pub group: Option<u16>,
    pub ty: TypeId,
}

impl Query<'_> {
    /// The nearest first. A name that stands for several values is there once.
    pub(super) fn visible_values(&self, place: Place<'_>, offset: u32) -> Vec<At> {
        let (mut region, mut inner, mut found) = (place.region, place.statement, Vec::new());
        loop {
            let mut add = |op: Op<'_>, values: Slice| {
                let named = values.indices().filter(|&it| op.unit.values[it as usize].count > 0);
                found.extend(named.map(|index| At { index, ..op.at }));
            };
            let runs = self.runs(region, place.placed);
            let before = self.statements_before(runs.clone(), offset).take(FARTHEST);
            let entry =
                self.statements_from(runs.clone(), 0).next().filter(|it| it.data.is_label());
            // A graph has no order.
            let is_graph = region.is_none_or(|it| it.data.kind == RegionKind::Graph);
            let after =
                self.statements_from(runs, offset).take(if is_graph { FARTHEST } else { 0 });
            let is_own =
                |op: &Op<'_>| inner.is_some_and(|it| it.at == op.at && !it.data.is_label());
            before.chain(entry).filter(|op| !is_own(op)).for_each(|op| add(op, op.data.values));
            region.inspect(|region| add(region.op, region.data.arguments));
            after.for_each(|op| add(op, op.data.values));
            let closed = RegionFlags::ISOLATED | RegionFlags::FRESH_NAMES;
            let Some(open) = region.filter(|it| !it.data.flags.intersects(closed)) else { break };
            (region, inner) = (open.op.parent_region(), Some(open.op));
        }
        let mut seen = FxHashSet::default();
        found.retain(|&at| seen.insert(self.value(at).name));
        found
    }

    pub(super) fn value_candidates(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let visible = self.visible_values(prefix.place, prefix.word.start);
        let operand = self.operand_at(prefix);
        let ty = self.context.ty(operand.ty).known().map(|ty| ty.id);
        let ty = ty.or_else(|| self.implied_type(prefix, &visible));
        let constraint = prefix.op().and_then(|op| {
            let info = op.info?;
            Some((
                op,
                info.dialect.constraint(info.def.group(Slot::Operand(operand.group?))?.constraint),
            ))
        });
        let rank = |actual: TypeId| {
            let holds = constraint.and_then(|(op, constraint)| {
                constraint.predicate.holds(Datum::Type(self.context.ty(actual)), &op.facts(&op))
            });
            match ty.and_then(|ty| self.context.same_type(ty, actual)).or(holds) {
                Some(true) => 0,
                None => 1,
                Some(false) => 2,
            }
        };
        let mut found = Vec::new();
        for at in visible.into_iter().filter(|&at| self.value_span(at).start != prefix.word.start) {
            let (first, is_typed) = (self.value(at), self.owner(at).strict().is_some());
            for number in 0..first.count.min(MOST_NUMBERED) {
                let name = first.name.spelled('%', self.context);
                let name = if first.count > 1 { format!("{name}#{number}") } else { name };
                let ty =
                    self.value(At { index: at.index + if is_typed { number } else { 0 }, ..at }).ty;
                if matches(&prefix.typed, &name) {
                    found.push((name, at, ty));
                }
            }
        }
        let mut ranks = rustc_hash::FxHashMap::default();
        found.sort_by_cached_key(|&(_, _, ty)| *ranks.entry(ty).or_insert_with(|| rank(ty)));
        let candidate = |(name, at, ty)| {
            let detail = self.context.ty(ty).known().map(|ty| ty.to_string());
            Candidate::new(name, self.value_kind(at)).detailed(detail.unwrap_or_default())
        };
        found.into_iter().take(MOST_NAMES).map(candidate).collect()
    }

    /// Parses the op again, with a value in place of the word at the cursor.
    pub(super) fn operand_at(&self, prefix: &Prefix<'_>) -> Operand {
        let Some(op) = prefix.op() else { return Operand::default() };
        let rest = Span::new(prefix.word.end, op.extent().end.max(prefix.word.end));
        let rest = self.own_text(Some(op), rest).unwrap_or_default();
        let rest =
            rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "%_$.#".contains(c));
        let text = format!("{}%_{rest}", prefix.before);
        let uses = self.reparse(prefix.place, &text, |fragment| fragment.op()).uses;
        let used = uses.iter().find(|it| it.span.start as usize == prefix.before.len());
        // Hand-written syntax may keep its operands to itself until it has read them all.
        let by_position = || {
            let last = op.info?.def.operands.len().checked_sub(1)?;
            Some(prefix.operands_so_far().count().min(last) as u16)
        };
        let group = used.map(|it| it.group).filter(|&it| it != NO_GROUP).or_else(by_position);
        Operand { group, ty: used.map_or(TypeId::UNKNOWN, |it| it.ty) }
    }

    /// The type that an operand must have before the op's own types are written.
    fn implied_type(&self, prefix: &Prefix<'_>, visible: &[At]) -> Option<TypeId> {
        let (op, position) = (prefix.op()?, prefix.operands_so_far().count());
        if let Some(callee) = self.callee(op) {
            return callee.symbol_type()?.signature()?.0.get(position).copied();
        } else if op.has(Traits::TERMINATOR) && op.has_trait("ReturnLike") {
            let function = op.any_parent().filter(|it| it.has(Traits::FUNCTION))?;
            return function.symbol_type()?.signature()?.1.get(position).copied();
        }
        let is_uniform = op.has(Traits::SAME_TYPE | Traits::SAME_TYPE_OPERANDS);
        let first = prefix.written(prefix.operands_so_far().next().filter(|_| is_uniform)?);
        let name = crate::mlir::unit::Local::new(&first[1..], self.context);
        let value = visible.iter().map(|&at| self.value(at)).find(|it| it.name == name)?;
        Some(value.ty).filter(|_| value.count == 1)
    }
}
