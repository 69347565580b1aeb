//! Quick fixes.

use super::Snapshot;
use super::lit::expect;
use crate::base::{Diagnostic, Fix, Span};

/// A selection may cover a whole file of mistakes.
const MOST_FIXES: usize = 100;

pub struct QuickFix<'a> {
    pub diagnostic: &'a Diagnostic,
    pub fix: Fix,
    /// It is the finding's own fix, which an editor may apply without asking.
    pub is_preferred: bool,
}

/// The fixes for the findings that touch `selection`.
pub fn quick_fixes(snapshot: &Snapshot, selection: Span) -> Vec<QuickFix<'_>> {
    let is_touched = |span: Span| span.start <= selection.end && selection.start <= span.end;
    let touched = snapshot.analysis.diagnostics.iter().filter(|found| is_touched(found.span));
    touched.flat_map(|found| fixes_for(snapshot, found)).take(MOST_FIXES).collect()
}

fn fixes_for<'a>(
    snapshot: &Snapshot,
    diagnostic: &'a Diagnostic,
) -> impl Iterator<Item = QuickFix<'a>> {
    let fixes = [(diagnostic.fix.clone(), true), (expect::fix(snapshot, diagnostic), false)];
    fixes.into_iter().filter_map(move |(fix, is_preferred)| {
        Some(QuickFix { diagnostic, fix: fix?, is_preferred })
    })
}
