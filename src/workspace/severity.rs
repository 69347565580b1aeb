//! Reads comments such as `// mlir-analyzer: unknown-op=off, unknown-flag=warning`.

use memchr::memmem;

use super::{Code, Level};
use crate::base::{Diagnostic, Span, after_line_break, lines_around};
use crate::workspace::checks::INVALID_SEVERITY_COMMENT;
use crate::workspace::saved::BYTE_ORDER_MARK;

type Rule = (Code, Level);

#[derive(Default)]
pub struct Comments {
    /// Each with the one or two lines that it governs, in the order of the text.
    rules: Vec<(Span, Rule)>,
    pub mistakes: Vec<Diagnostic>,
}

impl Comments {
    pub const MARKER: &str = "mlir-analyzer:";

    pub fn find(text: &str) -> Self {
        let mut comments = Self::default();
        let mut line = Span::default();
        for at in memmem::find_iter(text.as_bytes(), Self::MARKER) {
            let Some(before) = text[..at].trim_end_matches([' ', '\t']).strip_suffix("//") else {
                continue;
            };
            if at < line.end as usize {
                continue;
            }
            line = lines_around(text, (at..at).into());
            let code = before[line.start as usize..].trim_start_matches(BYTE_ORDER_MARK).trim();
            if ends_in_string(code) {
                continue;
            }
            let governed = if code.is_empty() { line.to(line_after(text, line)) } else { line };
            comments.read(text, (at + Self::MARKER.len()..line.end as usize).into(), governed);
        }
        comments
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.mistakes.is_empty()
    }

    pub fn rule_for(&self, diagnostic: &Diagnostic) -> Option<Rule> {
        let at = diagnostic.span.start;
        let begun = &self.rules[..self.rules.partition_point(|(lines, _)| lines.start <= at)];
        let governing = begun.iter().rev().take_while(|(lines, _)| lines.touches(at));
        governing.map(|&(_, rule)| rule).find(|(Code(code), _)| *code == diagnostic.check.code)
    }

    /// What follows a second `//` is the writer's reason.
    fn read(&mut self, text: &str, content: Span, governed: Span) {
        let list = text[content.range()].split("//").next().unwrap_or_default();
        let mut start = content.start as usize;
        for item in list.split(',') {
            let from = start + item.len() - item.trim_start().len();
            match parse_rule(item) {
                Ok(rule) => self.rules.push((governed, rule)),
                Err(message) => {
                    let span = (from..from + item.trim().len()).into();
                    self.mistakes.push(Diagnostic::new(&INVALID_SEVERITY_COMMENT, span, message));
                }
            }
            start += item.len() + 1;
        }
    }
}

/// Reads `CODE=SEVERITY`.
pub fn parse_rule(item: &str) -> Result<Rule, String> {
    let (code, severity) = item.split_once('=').ok_or("expected `CODE=SEVERITY`")?;
    Ok((code.trim().parse()?, severity.trim().parse()?))
}

fn line_after(text: &str, line: Span) -> Span {
    lines_around(text, Span::at(after_line_break(text, line.end).min(text.len() as u32)))
}

fn ends_in_string(code: &str) -> bool {
    code.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1
}
