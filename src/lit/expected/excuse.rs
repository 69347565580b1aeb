//! Drops the findings that a test provokes on purpose.

use super::{Expectations, Kind};
use crate::base::{Check, Diagnostic, Severity, Span};
use crate::mlir::checks;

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

/// What one piece expects.
#[derive(Clone, Copy, Default)]
struct Expected {
    /// Where the first line that expects an error starts.
    first_error: Option<u32>,
    /// One of its expected errors was found, or has no line to look for it on.
    is_explained: bool,
}

impl Expectations {
    /// Drops the findings in `pieces` of MLIR that are expected, or that may follow from one that is.
    pub fn excuse(&self, file: &str, pieces: &[Span], found: &mut Vec<Diagnostic>) {
        self.excuse_failures(found);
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
            is_reached && finding.span.start < first_error
        });
    }

    /// Drops the errors in inputs that the test does not need to be valid.
    pub fn excuse_failures(&self, found: &mut Vec<Diagnostic>) {
        found.retain(|it| !(is_refusal(it) && overlaps(&self.may_be_invalid, it.span, 1)));
    }

    /// Sorted.
    fn targets(&self, kind: Kind) -> Vec<Span> {
        let of_kind = self.all.iter().filter(|it| it.written.kind == kind);
        let mut lines: Vec<_> = of_kind.filter_map(|it| it.target).collect();
        lines.sort();
        lines
    }
}

/// An error, even if it was lowered because a version had to be assumed.
fn is_refusal(finding: &Diagnostic) -> bool {
    finding.check.severity == Severity::Error
}

/// Whether MLIR may report the finding on one of `lines`. It does not always blame the place that
/// we do: it may take the other place involved, or the token after a gap.
fn is_about(finding: &Diagnostic, lines: &[Span], file: &str) -> bool {
    let others = finding.related.iter().filter(|it| it.path.is_none()).map(|it| it.span);
    let next = (*finding.check == checks::SYNTAX).then(|| next_token(file, finding.span.end));
    others.chain([finding.span]).chain(next).any(|span| overlaps(lines, span, 0))
}

/// Whether `span` meets one of the sorted `ranges`, each taken `slack` bytes longer.
fn overlaps(ranges: &[Span], span: Span, slack: u32) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end + slack <= span.start));
    next.is_some_and(|range| range.start < span.end.max(span.start + 1))
}

fn next_token(file: &str, from: u32) -> Span {
    let mut rest = file.get(from as usize..).unwrap_or_default().trim_start();
    while rest.starts_with("//") {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
    }
    Span::at((file.len() - rest.len()) as u32)
}
