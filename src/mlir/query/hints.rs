//! What an op's syntax leaves out: the types of its values and the names of its operands.

use super::Query;
use super::place::Place;
use crate::base::Span;
use crate::ir::TypeId;
use crate::mlir::unit::Certainty;
use crate::mlir::view::Op;

/// Operands whose names say nothing that their order does not.
const PLAIN_NAMES: [&str; 8] = ["", "lhs", "rhs", "a", "b", "input1", "input2", "operands"];

/// Between two operands, for a comma and the indentation of the next line.
const LONGEST_GAP: u32 = 200;

impl Query<'_> {
    /// The values whose type is written nowhere in their op: where each name ends, and its type.
    pub fn unwritten_types(&self, range: Span, most: usize) -> Vec<(u32, String)> {
        let ops = self.strict_ops(range).filter(|op| !op.is_generic() && op.info.is_some());
        ops.flat_map(|op| self.unwritten_types_of(op)).take(most).collect()
    }

    /// Where each group of operands starts, and its name.
    pub fn operand_names(&self, range: Span, most: usize) -> Vec<(u32, &str)> {
        self.strict_ops(range).flat_map(|op| self.operand_names_of(op)).take(most).collect()
    }

    fn strict_ops(&self, range: Span) -> impl Iterator<Item = Op<'_>> {
        self.units_in(range)
            .flat_map(move |placed| self.ops_in(placed, range))
            .filter_map(Op::strict)
    }

    fn unwritten_types_of(&self, op: Op<'_>) -> Vec<(u32, String)> {
        let arguments = op.regions().map(|region| region.data.arguments);
        let lists = arguments.chain([op.data.values]).map(|list| list.of(&op.unit.values));
        let groups = lists.flat_map(|values| values.chunk_by(|a, b| a.span == b.span));
        let groups: Vec<_> = groups
            .filter(|group| group[0].count > 0 && group[0].certainty == Certainty::Known)
            .filter(|group| group.iter().all(|value| value.ty != TypeId::UNKNOWN))
            .collect();
        let rest = Span::new(op.span().end, op.extent().end);
        let text = (!groups.is_empty()).then(|| self.own_text(Some(op), rest)).flatten();
        let Some(text) = text else { return Vec::new() };
        let place =
            Place { placed: op.at.placed, region: None, statement: None, start: rest.start };
        let written = self.reparse(place, &text, |fragment| fragment.types());
        let is_written =
            |ty| written.iter().any(|&it| self.context.same_type(it, ty) != Some(false));
        let unwritten =
            groups.into_iter().filter(|it| !it.iter().all(|value| is_written(value.ty)));
        let hint = |group: &[crate::mlir::unit::Value]| {
            let types = super::generic::listed(group.iter().map(|it| self.context.ty(it.ty)));
            let name = op.absolute(group[0].span);
            // The hint for `%r:2` follows the count.
            let after = self.excerpt(Span::new(name.end, name.end + 12));
            let count = after
                .strip_prefix(':')
                .map_or(0, |it| 1 + it.bytes().take_while(u8::is_ascii_digit).count() as u32);
            (name.end + count, types)
        };
        unwritten.map(hint).collect()
    }

    fn operand_names_of<'q>(&self, op: Op<'q>) -> Vec<(u32, &'q str)> {
        let Some(info) = op.info.filter(|info| info.def.operands.len() > 1) else {
            return Vec::new();
        };
        let groups = op.data.uses.of(&op.unit.uses).chunk_by(|a, b| a.group == b.group);
        // Keywords and brackets tell groups apart well enough, but a comma does not.
        let is_listed = |span: Span| {
            let others = op.data.uses.of(&op.unit.uses).iter().map(|it| op.absolute(it.span));
            let mut gaps = others.filter(|other| !span.covers(*other)).filter_map(|other| {
                let (start, end) = (span.end.min(other.end), span.start.max(other.start));
                (start < end && end - start < LONGEST_GAP).then(|| Span::new(start, end))
            });
            gaps.any(|gap| self.excerpt(gap).trim() == ",")
        };
        let named = groups.filter_map(|uses| {
            let name = info.def.operands.get(uses[0].group as usize)?.name.as_str();
            let span = op.absolute(uses.iter().map(|it| it.span).min()?);
            // The value or the keyword before it may say as much.
            let around = Span::new(span.start.saturating_sub(name.len() as u32 + 3), span.end);
            let is_said = || {
                let text = self.excerpt(around);
                text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
            };
            let whole = uses.iter().map(|it| op.absolute(it.span)).fold(span, Span::to);
            (!PLAIN_NAMES.contains(&name) && is_listed(whole) && !is_said())
                .then_some((span.start, name))
        });
        named.collect()
    }
}
