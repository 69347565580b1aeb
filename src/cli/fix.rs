//! Applies the fixes of findings to a text.

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::base::{Diagnostic, Edit, Fix, LineIndex, Severity, line_break_of};
use crate::workspace::Analysis;

/// One fix can bring the next mistake to light.
const MOST_ROUNDS: usize = 20;

pub struct Mended {
    /// `None` if nothing was fixed.
    pub text: Option<String>,
    pub analysis: Analysis,
    pub fixed: usize,
}

/// Unless it `may_guess`, a line is changed only if no finding is left on it. Otherwise the fix
/// mistook what was meant, and could turn a loud mistake into a silent one.
pub fn mend(
    text: &str,
    mut analysis: Analysis,
    may_guess: bool,
    analyze: impl Fn(&str) -> Result<Analysis>,
) -> Result<Mended> {
    let mut refused = FxHashSet::default();
    loop {
        let (mut mended, mut changed) =
            (Mended { text: None, analysis, fixed: 0 }, FxHashSet::default());
        for _ in 0..MOST_ROUNDS {
            let current = mended.text.as_deref().unwrap_or(text);
            let fixes = with_lines(current, &mended.analysis).filter_map(|(line, found)| {
                let fix = if may_guess { found.fix.as_ref() } else { safe(found) };
                fix.filter(|_| !refused.contains(&line)).inspect(|_| _ = changed.insert(line))
            });
            let (new, count @ 1..) = apply(current, fixes) else { break };
            mended =
                Mended { analysis: analyze(&new)?, text: Some(new), fixed: mended.fixed + count };
        }
        // No safe fix adds or removes a line.
        let left = with_lines(mended.text.as_deref().unwrap_or(text), &mended.analysis);
        let left =
            left.filter(|(line, found)| found.severity > Severity::Hint && changed.contains(line));
        let left: Vec<_> = left.map(|(line, _)| line).collect();
        if may_guess || left.is_empty() {
            return Ok(mended);
        }
        refused.extend(left);
        analysis = analyze(text)?;
    }
}

fn with_lines<'a>(
    text: &'a str,
    analysis: &'a Analysis,
) -> impl Iterator<Item = (u32, &'a Diagnostic)> {
    let lines = LineIndex::new(text);
    analysis.diagnostics.iter().map(move |found| (lines.position(found.span.start).line, found))
}

/// The fix of a finding, if it needs no review. A finding that was lowered may itself be wrong.
pub fn safe(found: &Diagnostic) -> Option<&Fix> {
    found.fix.as_ref().filter(|fix| fix.is_safe && found.severity >= found.check.severity)
}

/// The new text, and how many of the fixes it has. Those that touch an earlier one are left out.
fn apply<'a>(text: &str, fixes: impl Iterator<Item = &'a Fix>) -> (String, usize) {
    let line_break = line_break_of(text);
    let (mut edits, mut count) = (Vec::<Edit>::new(), 0);
    for fix in fixes {
        let done = edits.last().map(|edit| edit.span.end);
        if fix.edits.iter().all(|edit| Some(edit.span.start) > done) {
            let own = edits.len();
            edits.extend(fix.edits.iter().map(|Edit { span, text }| Edit {
                span: *span,
                text: text.replace("\r\n", "\n").replace('\n', line_break),
            }));
            edits[own..].sort_by_key(|edit| edit.span);
            count += 1;
        }
    }
    (Edit::apply(&edits, text), count)
}
