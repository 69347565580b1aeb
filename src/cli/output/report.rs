//! Reports the findings of a run.

use anyhow::Result;

use super::finding::{self, Finding};
use super::tally::Tally;
use super::{failure, github, has_colour, print_json, print_text, sarif, text};
use crate::base::Diagnostic;
use crate::cli::Outcome;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Reporting {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 for a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// A text and its findings.
pub struct Checked<'a> {
    /// Has the other files that findings refer to.
    pub workspace: &'a Workspace,
    pub name: &'a str,
    pub text: &'a str,
    pub diagnostics: &'a [Diagnostic],
}

/// The findings of one input, rendered so that its text can be dropped.
pub struct Report {
    pub tally: Tally,
    annotated: String,
    findings: Vec<Finding>,
}

impl Reporting {
    pub fn report(&self, checked: &Checked) -> Report {
        let (annotated, findings) = match self.format {
            _ if checked.diagnostics.is_empty() => Default::default(),
            Format::Text => (text::render(checked, has_colour(std::io::stdout())), Vec::new()),
            _ => (String::new(), finding::findings(checked)),
        };
        Report { tally: Tally::of(checked.diagnostics), annotated, findings }
    }

    /// `failures` are of the inputs that could not be checked.
    pub fn print(&self, reports: &[Report], failures: &[anyhow::Error]) -> Result<Outcome> {
        let tally: Tally = reports.iter().map(|report| report.tally).sum();
        let findings: Vec<_> = reports.iter().flat_map(|report| &report.findings).collect();
        let has_only_failures = reports.is_empty() && !failures.is_empty();
        let summary = if has_only_failures { String::new() } else { format!("{tally}\n") };
        match self.format {
            Format::Text => {
                let annotated: String = reports.iter().map(|it| it.annotated.as_str()).collect();
                print_text(&(annotated + &summary))?;
            }
            Format::Json => print_json(&findings)?,
            Format::Sarif => {
                print_json(&sarif::log(&findings, failures))?;
                eprintln!("{tally}");
            }
            Format::Github => {
                print_text(&(github::commands(&findings, failures) + &summary))?;
            }
        }
        // Actions reads standard error for commands too, and a file's name could hold one.
        if !matches!(self.format, Format::Github) {
            failures.iter().map(failure).for_each(drop);
        }
        Ok(match tally.errors > 0 || self.deny_warnings && tally.warnings > 0 {
            _ if !failures.is_empty() => Outcome::Failed,
            true => Outcome::FoundErrors,
            false => Outcome::Success,
        })
    }
}
