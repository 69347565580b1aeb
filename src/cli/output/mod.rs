//! Prints results, in one of the formats.

mod json;
pub mod text;

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Context, Result};
use serde::Serialize;

use super::Outcome;
use crate::base::{Diagnostic, Severity};
use crate::workspace::Workspace;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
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
    severities: Vec<Severity>,
    annotated: String,
    findings: Vec<json::Finding>,
}

impl Report {
    pub fn new(format: Format, checked: &Checked) -> Self {
        let severities: Vec<_> = checked.diagnostics.iter().map(|it| it.severity).collect();
        let (annotated, findings) = match format {
            _ if severities.is_empty() => Default::default(),
            Format::Text => (text::render(checked, has_colour(&io::stdout())), Vec::new()),
            Format::Json => (String::new(), json::findings(checked)),
        };
        Self { severities, annotated, findings }
    }
}

pub fn print_reports(format: Format, reports: &[Report]) -> Result<Outcome> {
    let severities: Vec<_> = reports.iter().flat_map(|it| &it.severities).copied().collect();
    let findings: Vec<_> = reports.iter().flat_map(|report| &report.findings).collect();
    let annotated: String = reports.iter().map(|report| report.annotated.as_str()).collect();
    print(format, &findings, &(annotated + &text::summary(&severities, reports.len())))?;
    Ok(if severities.contains(&Severity::Error) { Outcome::FoundErrors } else { Outcome::Success })
}

pub fn print(format: Format, json: &impl Serialize, text: &str) -> Result<()> {
    write(|out| match format {
        Format::Text => out.write_all(text.as_bytes()),
        Format::Json => {
            serde_json::to_writer(&mut *out, json)?;
            out.write_all(b"\n")
        }
    })
}

pub fn write(print: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match print(&mut out).and_then(|()| out.flush()) {
        // The reader, such as `head`, has what it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn failure(error: &anyhow::Error) -> Outcome {
    eprintln!("error: {error:#}");
    Outcome::Failed
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
