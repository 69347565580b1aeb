//! Findings as workflow commands of GitHub Actions, one a line.

use std::path::MAIN_SEPARATOR;

use super::finding::{Finding, Range};
use crate::base::Severity;

pub fn commands(findings: &[&Finding], failures: &[anyhow::Error]) -> String {
    let failures = failures.iter().map(|it| format!("::error::{}\n", data(&format!("{it:#}"))));
    findings.iter().copied().map(command).chain(failures).collect()
}

fn command(found: &Finding) -> String {
    let level = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "notice",
    };
    let Range { line, column, end_line, end_column } = found.range;
    // An annotation of several lines may have no columns.
    let columns = match line == end_line {
        true => format!(",col={column},endColumn={end_column}"),
        false => String::new(),
    };
    // The log shows only the message, so that has the place too.
    let mut message = format!("{}:{line}:{column}: {}", found.path, found.message);
    for note in &found.related {
        let Range { line, column, .. } = note.range;
        message += &format!("\n{}:{line}:{column}: note: {}", note.path, note.message);
    }
    let (file, code) = (property(&found.path.replace(MAIN_SEPARATOR, "/")), found.code);
    let message = data(&message);
    format!(
        "::{level} file={file},line={line},endLine={end_line}{columns},title={code}::{message}\n"
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
