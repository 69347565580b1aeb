//! Findings by line and column, as `--format json` prints them.
//!
//! Lines and columns start at 1, and columns count characters.

use serde::Serialize;

use super::Checked;
use crate::base::{Check, LineIndex, Related, Severity, Span};

#[derive(Serialize)]
pub struct Finding {
    pub path: String,
    #[serde(flatten)]
    pub range: Range,
    pub severity: Severity,
    pub code: &'static str,
    #[serde(skip)]
    pub check: &'static Check,
    pub message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

#[derive(Serialize)]
pub struct Range {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

#[derive(Serialize)]
pub struct Note {
    pub path: String,
    #[serde(flatten)]
    pub range: Range,
    pub message: String,
}

#[derive(Serialize)]
pub struct Fix {
    pub title: String,
    pub safe: bool,
    pub edits: Vec<Edit>,
}

#[derive(Serialize)]
pub struct Edit {
    #[serde(flatten)]
    pub range: Range,
    pub text: String,
}

pub fn findings(checked: &Checked) -> Vec<Finding> {
    let lines = LineIndex::new(checked.text);
    let edit =
        |it: &crate::base::Edit| Edit { range: range(&lines, it.span), text: it.text.clone() };
    let findings = checked.diagnostics.iter().map(|diagnostic| Finding {
        path: checked.name.to_owned(),
        range: range(&lines, diagnostic.span),
        severity: diagnostic.severity,
        code: diagnostic.check.code,
        check: diagnostic.check,
        message: diagnostic.message.clone(),
        related: diagnostic.related.iter().filter_map(|it| note(checked, &lines, it)).collect(),
        fix: (diagnostic.fix.as_ref()).map(|fix| Fix {
            title: fix.title.clone(),
            safe: crate::cli::fix::safe(diagnostic).is_some(),
            edits: fix.edits.iter().map(edit).collect(),
        }),
    });
    findings.collect()
}

fn note(checked: &Checked, lines: &LineIndex, related: &Related) -> Option<Note> {
    let (path, range) = match &related.path {
        None => (checked.name.to_owned(), range(lines, related.span)),
        Some(path) => {
            let text = checked.workspace.source(path)?.text;
            (path.to_string_lossy().into_owned(), range(&LineIndex::new(&text), related.span))
        }
    };
    Some(Note { path, range, message: related.message.clone() })
}

fn range(lines: &LineIndex, span: Span) -> Range {
    let (start, end) = (lines.position(span.start), lines.position(span.end));
    Range {
        line: start.line + 1,
        column: start.column + 1,
        end_line: end.line + 1,
        end_column: end.column + 1,
    }
}
