//! The one-line summary of a report.

use std::fmt;

use crate::base::{Diagnostic, Severity, count};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub errors: usize,
    pub warnings: usize,
    hints: usize,
    files: usize,
    pub fixed: usize,
    pub fixable: usize,
}

impl Tally {
    pub fn of(found: &[Diagnostic]) -> Self {
        let [errors, warnings, hints] = [Severity::Error, Severity::Warning, Severity::Hint]
            .map(|severity| found.iter().filter(|it| it.severity == severity).count());
        Self { errors, warnings, hints, files: 1, ..Self::default() }
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, next| Self {
            errors: sum.errors + next.errors,
            warnings: sum.warnings + next.warnings,
            hints: sum.hints + next.hints,
            files: sum.files + next.files,
            fixed: sum.fixed + next.fixed,
            fixable: sum.fixable + next.fixable,
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = [(self.errors, "error"), (self.warnings, "warning"), (self.hints, "hint")];
        let found = found.into_iter().filter(|&(number, _)| number > 0);
        let found: Vec<_> = found.map(|(number, noun)| count(number, noun)).collect();
        f.write_str(&if found.is_empty() { "No findings".to_owned() } else { found.join(", ") })?;
        if self.files != 1 {
            write!(f, " in {} files", self.files)?;
        }
        match (self.fixed, self.fixable) {
            (0, 0) => Ok(()),
            (0, fixable) => write!(f, "; `--fix` may mend {fixable}"),
            (fixed, _) => write!(f, "; {fixed} fixed"),
        }
    }
}
