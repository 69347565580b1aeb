//! Drops the findings that a test provokes on purpose.

use super::{Expectations, Kind};
use crate::base::{Check, Diagnostic, Severity, Span, suggest};
use crate::mlir::{brace_balance, checks};

/// MLIR's parser stops at one of these on the spot, whatever comes later.
static IMMEDIATE: [&Check; 2] = [&checks::SYNTAX, &checks::UNKNOWN_OP];
/// The other checks that only the parser makes.
static PARSE_STAGE: [&Check; 7] = [
    &checks::UNKNOWN_NAME,
    &checks::UNDEFINED_VALUE,
    &checks::UNDEFINED_BLOCK,
    &checks::UNDEFINED_ALIAS,
    &checks::INVALID_TYPE,
    &checks::INVALID_LITERAL,
    &checks::INVALID_AFFINE,
];

/// How far ahead of a finding to look. Many errors and one long line must not take quadratic time.
const REACH: usize = 2_000;

/// What one piece expects.
#[derive(Clone, Copy, Default)]
struct Expected {
    /// Where the first line that expects an error starts. Nothing from there on is reported.
    first_error: Option<u32>,
    /// One of its expected errors was found, or has no line to look for it on.
    is_explained: bool,
}

impl Expectations {
    /// Drops the findings in `pieces` of MLIR that are expected, or that may follow from one that is.
    pub fn excuse(&self, file: &str, pieces: &[Span], found: &mut Vec<Diagnostic>) {
        found.retain(|it| !self.is_failure(it) || self.is_xfail && is_slip(it, file));
        if self.is_unverified || self.all.is_empty() || found.is_empty() || pieces.is_empty() {
            return;
        }
        let piece_of = |span: Span| pieces.partition_point(|it| it.start <= span.start).max(1) - 1;
        let mut expected = vec![Expected::default(); pieces.len()];
        for expectation in self.all.iter().filter(|it| it.written.kind == Kind::Error) {
            let index = piece_of(expectation.written.span);
            if pieces[index].covers(expectation.written.span) {
                let piece = &mut expected[index];
                let start = expectation.target.map_or(pieces[index].end, |line| line.start);
                piece.first_error = Some(piece.first_error.map_or(start, |it| it.min(start)));
                piece.is_explained |= expectation.target.is_none();
            }
        }

        // A test may leave out the braces after its error. Which of them are missing is then a
        // guess, and may be blamed on any earlier line.
        for (piece, span) in expected.iter_mut().zip(pieces) {
            if piece.first_error.is_some() && brace_balance(file, span.start, span.end) != 0 {
                piece.first_error = Some(span.start);
            }
        }

        let [errors, warnings] = [Kind::Error, Kind::Warning].map(|kind| self.targets(kind));
        found.retain(|finding| {
            let is_error = finding.severity > Severity::Hint && is_about(finding, &errors, file);
            expected[piece_of(finding.span)].is_explained |= is_error;
            let is_warning =
                finding.severity == Severity::Warning && is_about(finding, &warnings, file);
            !is_error && !is_warning
        });
        found.retain(|finding| {
            let piece = expected[piece_of(finding.span)];
            let Some(first_error) = piece.first_error.filter(|_| is_refusal(finding)) else {
                return true;
            };
            // MLIR reports undefined names only at the end, which a parse error keeps it from.
            let is_reached = IMMEDIATE.contains(&finding.check)
                || (!piece.is_explained && PARSE_STAGE.contains(&finding.check));
            is_reached
                && finding.span.start < first_error
                && !is_named_at(finding, first_error, file)
        });
    }

    /// Drops the errors in inputs that the test does not need to be valid.
    pub fn excuse_failures(&self, found: &mut Vec<Diagnostic>) {
        found.retain(|it| !self.is_failure(it));
    }

    fn is_failure(&self, finding: &Diagnostic) -> bool {
        is_refusal(finding) && overlaps(&self.may_be_invalid, finding.span, 1)
    }

    /// Sorted.
    fn targets(&self, kind: Kind) -> Vec<Span> {
        let of_kind = self.all.iter().filter(|it| it.written.kind == kind);
        let mut lines: Vec<_> = of_kind.filter_map(|it| it.target).collect();
        lines.sort();
        lines
    }
}

/// Nobody marks a test as failing for the sake of one mistyped letter.
fn is_slip(finding: &Diagnostic, file: &str) -> bool {
    let meant = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| &edit.text);
    *finding.check == checks::UNKNOWN_OP
        && suggest::nearest_within(&file[finding.span.range()], meant, 1).is_some()
}

/// An error, even if it was lowered because a version had to be assumed.
fn is_refusal(finding: &Diagnostic) -> bool {
    finding.check.severity == Severity::Error
}

/// Whether MLIR may report the finding on one of `lines`. It does not always blame the place that
/// we do: it may take the other place involved, or the token at which its parser has arrived.
fn is_about(finding: &Diagnostic, lines: &[Span], file: &str) -> bool {
    let others = finding.related.iter().filter(|it| it.path.is_none()).map(|it| it.span);
    // A literal is judged after its type, which mostly ends the line.
    let is_literal = *finding.check == checks::INVALID_LITERAL;
    let next = (is_literal || *finding.check == checks::SYNTAX)
        .then(|| next_token(file, finding.span.end as usize, is_literal));
    others.chain([finding.span]).chain(next).any(|span| overlaps(lines, span, 0))
}

/// Whether an undefined value is named on the line at `start`. MLIR takes its use for a forward
/// reference, and objects only where the name is defined.
fn is_named_at(finding: &Diagnostic, start: u32, file: &str) -> bool {
    let ahead = &file[start as usize..file.floor_char_boundary(start as usize + REACH)];
    let name = file.get(finding.span.range());
    let mut words =
        ahead.lines().take(1).flat_map(|line| line.split([' ', '\t', '(', ')', ',', ':']));
    *finding.check == checks::UNDEFINED_VALUE && words.any(|word| Some(word) == name)
}

/// Whether `span` meets one of the sorted `ranges`, each taken `slack` bytes longer.
fn overlaps(ranges: &[Span], span: Span, slack: u32) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end + slack <= span.start));
    next.is_some_and(|range| range.start < span.end.max(span.start + 1))
}

fn next_token(file: &str, from: usize, mut skips_line: bool) -> Span {
    let end = file.floor_char_boundary(from + REACH);
    let mut rest = file.get(from..end).unwrap_or_default();
    while std::mem::take(&mut skips_line) || rest.trim_start().starts_with("//") {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
    }
    Span::at((end - rest.trim_start().len()) as u32)
}
