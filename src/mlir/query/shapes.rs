//! The nested stretches of a document, for folding and selecting.

use super::prefix::close_bracket;
use super::{Query, tokens};
use crate::base::Span;
use crate::mlir::lexer::Kind;
use crate::mlir::tree::At;
use crate::mlir::view::Op;

/// How many statements are passed in looking for the edges of a block.
const LONGEST_BLOCK: usize = 2_000;

impl Query<'_> {
    /// Regions, blocks, ops without regions, aliases and runs of aliases that take several lines.
    pub fn foldable(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut aliases: Option<Span> = None;
        for (placed, here) in (0..).zip(&self.tree.placed) {
            let mut own: Vec<_> = here.unit.regions.iter().map(|region| region.span).collect();
            for (index, statement) in (0..).zip(&here.unit.statements) {
                if statement.is_label() {
                    own.push(
                        here.shift.undo_span(self.block(self.op(At { placed, index }), usize::MAX)),
                    );
                } else if statement.regions.is_empty() {
                    own.push(statement.span);
                }
            }
            for alias in &here.unit.aliases {
                own.push(alias.span);
                let span = here.shift.span(alias.span);
                match aliases.filter(|run| self.line(span.start) <= self.line(run.end) + 1) {
                    Some(run) => aliases = Some(run.to(span)),
                    None => spans.extend(aliases.replace(span)),
                }
            }
            // Asking the rope for each op's lines would take far longer.
            let is_small = |it: &Span| it.len() < 1 << 15;
            let text = Some(here.extent()).filter(is_small).map(|it| self.excerpt(it));
            own.retain(|span| {
                let part = span.relative_to(here.unit.extent.start).range();
                match text.as_ref().and_then(|text| text.get(part)) {
                    Some(part) => part.contains(['\n', '\r']),
                    None => self.is_multiline(here.shift.span(*span)),
                }
            });
            spans.extend(own.into_iter().map(|span| here.shift.span(span)));
        }
        spans.extend(aliases);
        spans.sort_unstable();
        spans.dedup();
        spans
    }

    fn is_multiline(&self, span: Span) -> bool {
        self.line(span.start) < self.line(span.end)
    }

    /// From a label to the last op of its block, or as far as `most` statements reach.
    fn block(&self, label: Op<'_>, most: usize) -> Span {
        let own = label.extent();
        let here = self.tree.get(label.at.placed);
        let rest = (label.at.index + 1..label.unit.statements.len() as u32)
            .map(|index| At { index, ..label.at });
        let region_end = super::values::surrounding_region(label).end;
        let later_units = match label.data.parent {
            Some(_) => 0..0,
            None => here.end..here.body.end,
        };
        let after = rest.chain(self.tree.statements(later_units)).map(|at| self.op(at));
        let inside = after.take_while(|op| op.extent().start < region_end);
        let siblings = inside.filter(|op| op.data.parent == label.data.parent);
        let last = siblings.take(most).take_while(|op| !op.data.is_label()).last();
        last.map_or(own, |last| own.to(last.extent()))
    }

    /// The constructs around the cursor, in no order.
    pub fn enclosing(&self, offset: u32) -> Vec<Span> {
        let mut spans = Vec::from_iter(self.named_at(offset).map(|named| named.span));
        // A statement that starts right at the cursor is meant too.
        let Some(place) = self.place(offset + 1) else { return spans };
        if let Some((text, start)) = self.text_around(place, offset.max(place.start)) {
            spans.extend(brackets(&text).into_iter().map(|span| span.shifted(start)));
        }
        let here = self.tree.get(place.placed);
        spans.extend(here.unit.aliases.iter().map(|alias| here.shift.span(alias.span)));
        spans.extend(place.statement.into_iter().flat_map(Op::attrs).map(|(.., span)| span));
        let innermost = place.statement.or(place.region.map(|region| region.op));
        for op in std::iter::successors(innermost, |op| op.any_parent()) {
            spans.push(op.extent());
            spans.extend(op.regions().map(|region| region.extent()));
            spans.extend(self.label_over(op).map(|label| self.block(label, LONGEST_BLOCK)));
        }
        spans.retain(|span| span.touches(offset));
        spans
    }
}

/// Each token, and each pair of brackets: without them, with them, and with the name before a `<`.
fn brackets(text: &str) -> Vec<Span> {
    let all: Vec<_> = tokens(text).collect();
    let (mut spans, mut open) = (Vec::new(), Vec::new());
    for (index, token) in all.iter().enumerate() {
        match close_bracket(&all, index, &mut open) {
            Some(first) => {
                let inside = &all[first + 1..index];
                spans.extend(inside.iter().map(|it| it.span).reduce(Span::to));
                spans.push(all[first].span.to(token.span));
                let name = all[..first].last().filter(|it| it.span.end == all[first].span.start);
                spans.extend(
                    name.filter(|_| token.kind == Kind::Greater).map(|it| it.span.to(token.span)),
                );
            }
            None if token.span.len() > 1 || token.kind == Kind::Integer => spans.push(token.span),
            None => {}
        }
    }
    spans
}
