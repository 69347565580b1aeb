//! Findings as JSON. Lines and columns start at 1, and columns count characters.

use serde::Serialize;

use super::Checked;
use crate::base::{LineIndex, Related, Span};

#[derive(Serialize)]
pub struct Finding {
    path: String,
    #[serde(flatten)]
    range: Range,
    severity: &'static str,
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix>,
}

#[derive(Serialize)]
struct Range {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

#[derive(Serialize)]
struct Note {
    path: String,
    #[serde(flatten)]
    range: Range,
    message: String,
}

#[derive(Serialize)]
struct Fix {
    title: String,
    edits: Vec<Edit>,
}

#[derive(Serialize)]
struct Edit {
    #[serde(flatten)]
    range: Range,
    text: String,
}

pub fn findings(checked: &Checked) -> Vec<Finding> {
    let lines = LineIndex::new(checked.text);
    let edit =
        |it: &crate::base::Edit| Edit { range: range(&lines, it.span), text: it.text.clone() };
    let findings = checked.diagnostics.iter().map(|diagnostic| Finding {
        path: checked.name.to_owned(),
        range: range(&lines, diagnostic.span),
        severity: diagnostic.severity.name(),
        code: diagnostic.check.code,
        message: diagnostic.message.clone(),
        related: diagnostic.related.iter().filter_map(|it| note(checked, &lines, it)).collect(),
        fix: (diagnostic.fix.as_ref()).map(|fix| Fix {
            title: fix.title.clone(),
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
