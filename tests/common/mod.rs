//! What several test targets share.

use std::fmt::Write;

use mlir_analyzer::base::{Diagnostic, LineIndex};

/// The text, with each diagnostic drawn beneath its line.
pub fn show_diagnostics(text: &str, diagnostics: &[Diagnostic]) -> String {
    let index = LineIndex::new(text);
    let mut shown = String::new();
    for (line, number) in text.lines().zip(0..) {
        let _ = writeln!(shown, "{line}");
        for it in diagnostics.iter().filter(|it| index.position(it.span.start).line == number) {
            let indent = " ".repeat(index.position(it.span.start).column as usize);
            let marked = text[it.span.range()].lines().next().unwrap_or_default();
            let marks = "^".repeat(marked.chars().count().max(1));
            let level = if it.severity == it.check.severity { "" } else { " (lowered)" };
            let _ = writeln!(shown, "{indent}{marks} {}{level}: {}", it.check.code, it.message);
            for related in &it.related {
                let quoted =
                    if related.path.is_none() { &text[related.span.range()] } else { "..." };
                let _ = writeln!(shown, "{indent}  `{quoted}`: {}", related.message);
            }
        }
    }
    shown
}
