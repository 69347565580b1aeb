//! Reads the statements that an `#ifdef` hides, so that a renaming does not leave them behind.

use std::path::Path;

use super::statements::Resolver;
use super::{Focus, Index, Reading};
use crate::base::Span;
use crate::tablegen::syntax::ast::Item;
use crate::tablegen::syntax::guess;

impl Index<'_> {
    /// They see the active definitions, and define nothing for others.
    pub(super) fn read_inactive(&self, path: &Path, focus: Focus<'_>, reading: &mut Reading) {
        let inclusions: Vec<_> = self.readings().filter(|it| *it.source.path == *path).collect();
        let Some(source) = inclusions.first().map(|it| &it.source) else { return };
        let mut active: Vec<_> =
            inclusions.iter().flat_map(|it| it.variant.active()).copied().collect();
        active.push(Span::at(source.text.len() as u32));
        active.sort();
        let (unresolved, mut start) = (reading.unresolved.len(), 0);
        for span in active {
            let gap = Span::new(start, span.start.max(start));
            start = start.max(span.end);
            let is_inside = || {
                inclusions.iter().any(|it| is_in_statement(it.variant.mended_items(), gap.start))
            };
            if !gap.is_empty() && focus.wants_statement(&source.text, gap) && !is_inside() {
                let cursor = if let Focus::Typing(cursor) = focus { Some(cursor) } else { None };
                Resolver::new(self, source, focus, reading).items(&guess(
                    &source.text,
                    &[gap],
                    gap,
                    cursor,
                ));
            }
        }
        reading.unresolved.truncate(unresolved);
    }
}

fn is_in_statement(items: &[Item], offset: u32) -> bool {
    let item = items[..items.partition_point(|item| item.span.start < offset)].last();
    item.is_some_and(|it| {
        offset < it.span.end && it.block.as_ref().is_none_or(|it| is_in_statement(it, offset))
    })
}
