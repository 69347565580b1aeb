//! Semantic tokens and folding.

use super::query;
use crate::base::Span;
use crate::ide::{Fold, FoldKind, MOST_TOKENS, Snapshot, Token};

pub(super) fn tokens(snapshot: &Snapshot, range: Span) -> Option<Vec<Token>> {
    let names = query(snapshot)?.classified(range, MOST_TOKENS).into_iter();
    Some(
        names
            .map(|(span, kind, is_definition)| Token { span, kind: kind.into(), is_definition })
            .collect(),
    )
}

pub(super) fn folds(snapshot: &Snapshot) -> Option<Vec<Fold>> {
    let code = query(snapshot)?.foldable().into_iter();
    let comments =
        comments(snapshot).into_iter().map(|span| Fold { span, kind: FoldKind::Comment });
    Some(code.map(|span| Fold { span, kind: FoldKind::Code }).chain(comments).collect())
}

/// The runs of two or more lines that have only a comment.
fn comments(snapshot: &Snapshot) -> Vec<Span> {
    let text = String::from(&snapshot.text);
    let (mut runs, mut start) = (Vec::<(Span, bool)>::new(), 0);
    let mut is_in_run = false;
    for line in text.split_inclusive('\n') {
        let span = Span::from(start..start + line.trim_end().len());
        let is_comment = line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with("//");
        match runs.last_mut().filter(|_| is_in_run) {
            _ if !is_comment => {}
            Some(run) => *run = (run.0.to(span), true),
            None => runs.push((span, false)),
        }
        (is_in_run, start) = (is_comment, start + line.len());
    }
    runs.into_iter().filter_map(|(span, is_tall)| is_tall.then_some(span)).collect()
}
