//! Replaces broken statements with a guess at what they will be.

use super::ast::{Item, NodeKind};
use crate::base::Span;

/// `None` if nothing is broken.
pub(super) fn mended(items: &[Item], guess: &impl Fn(Span) -> Vec<Item>) -> Option<Vec<Item>> {
    if !has_broken(items) {
        return None;
    }
    let is_piece = |item: &Item| is_broken(item) && item.block.is_none();
    let mut result = Vec::with_capacity(items.len());
    // One mistake may cut a statement into several pieces.
    for run in items.chunk_by(|a, b| is_piece(a) && is_piece(b)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        if is_broken(first) {
            result.extend(guess(first.span.to(last.span)));
        } else {
            let block =
                first.block.as_ref().map(|it| mended(it, guess).unwrap_or_else(|| it.clone()));
            result.push(Item { span: first.span, statement: first.statement.clone(), block });
        }
    }
    Some(result)
}

fn is_broken(item: &Item) -> bool {
    matches!(item.statement.node.kind, NodeKind::Broken(_))
}

fn has_broken(items: &[Item]) -> bool {
    items.iter().any(|item| is_broken(item) || item.block.as_deref().is_some_and(has_broken))
}
