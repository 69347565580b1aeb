//! Findings as a SARIF 2.1.0 log.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::finding::{Finding, Range};
use crate::base::{Check, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(findings: &[&Finding], failures: &[anyhow::Error]) -> Value {
    let checks: BTreeMap<_, _> = findings.iter().map(|it| (it.code, it.check)).collect();
    let failure = |it| json!({ "level": "error", "message": message(&format!("{it:#}")) });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(checks.into_values().map(rule)),
            }},
            "invocations": [{
                "executionSuccessful": failures.is_empty(),
                "toolExecutionNotifications": Value::from_iter(failures.iter().map(failure)),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(findings.iter().copied().map(result)),
        }],
    })
}

fn rule(check: &Check) -> Value {
    let lines = check.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
    let description = message(&Vec::from_iter(lines).join(" "));
    json!({
        "id": check.code,
        "shortDescription": description,
        "fullDescription": description,
        "help": description,
        "defaultConfiguration": { "level": level(check.severity) },
    })
}

fn result(found: &Finding) -> Value {
    let place =
        |path, range| json!({ "artifactLocation": artifact(path), "region": region(range) });
    let related = found.related.iter().enumerate().map(|(id, note)| {
        let place = place(&note.path, &note.range);
        json!({ "id": id, "physicalLocation": place, "message": message(&note.message) })
    });
    let fixes = found.fix.iter().map(|fix| {
        let edits = fix.edits.iter().map(|edit| {
            json!({ "deletedRegion": region(&edit.range), "insertedContent": { "text": edit.text } })
        });
        let (file, edits) = (artifact(&found.path), Value::from_iter(edits));
        let change = json!({ "artifactLocation": file, "replacements": edits });
        json!({ "description": message(&fix.title), "artifactChanges": [change] })
    });
    json!({
        "ruleId": found.code,
        "level": level(found.severity),
        "message": message(&found.message),
        "locations": [{ "physicalLocation": place(&found.path, &found.range) }],
        "relatedLocations": Value::from_iter(related),
        "fixes": Value::from_iter(fixes),
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "note",
    }
}

/// Braces would be placeholders, and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}

fn artifact(path: &str) -> Value {
    let slashed = path.trim_start_matches(r"\\?\").replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(&slashed, ESCAPED).to_string();
    match Path::new(path).is_absolute() {
        true => json!({ "uri": format!("file:///{}", encoded.trim_start_matches('/')) }),
        false => json!({ "uri": encoded }),
    }
}

fn region(Range { line, column, end_line, end_column }: &Range) -> Value {
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}
