//! Parses a list of passes and nested pipelines, and goes on after a mistake.

use super::Text;
use super::checks::PIPELINE_SYNTAX;
use crate::base::{Diagnostic, Severity};

/// How deep anchors and pipeline-valued options are followed. What lies deeper is not checked.
pub const NESTING_LIMIT: usize = 64;

pub(super) struct Element<'a> {
    /// The whole element.
    pub(super) text: Text<'a>,
    pub(super) name: Text<'a>,
    pub(super) body: Body<'a>,
}

pub(super) enum Body<'a> {
    Pass { options: Option<Text<'a>> },
    Nested(Vec<Element<'a>>),
}

pub(super) struct Parsed<'a> {
    pub(super) elements: Vec<Element<'a>>,
    pub(super) problems: Vec<Diagnostic>,
}

/// Parses `text`, which lies `depth` levels deep. Only an `anchored` one may be `anchor()`.
pub(super) fn parse(text: Text, depth: usize, anchored: bool) -> Parsed {
    let outermost = anchored.then_some(depth);
    let mut parser = Parser { rest: text, problems: Vec::new(), outermost, gave_up: false };
    let elements = if text.is_empty() { Vec::new() } else { parser.list(depth, false) };
    Parsed { elements, problems: parser.problems }
}

/// Where the `}` is that closes a `{` before `text`. MLIR counts braces inside quotes too.
pub(super) fn options_length(text: &str) -> Option<usize> {
    let mut depth = 1_usize;
    text.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    })
}

struct Parser<'a> {
    rest: Text<'a>,
    problems: Vec<Diagnostic>,
    /// The depth of the anchor that may be empty.
    outermost: Option<usize>,
    /// The rest was skipped, so parentheses that are still open are no further mistake.
    gave_up: bool,
}

impl<'a> Parser<'a> {
    fn list(&mut self, depth: usize, in_parentheses: bool) -> Vec<Element<'a>> {
        let mut elements = Vec::new();
        loop {
            elements.extend(self.element(depth));
            self.rest = self.rest.trim_start();
            while self.at('}') || (self.at(')') && !in_parentheses) {
                let closer = self.bump();
                self.error(closer, format!("unmatched `{closer}`"));
                self.rest = self.rest.trim_start();
            }
            if self.rest.is_empty() || self.at(')') {
                return elements;
            } else if self.at(',') {
                self.bump();
            } else if let Some(message) = self.dead_end() {
                self.error(self.rest.take(1), message);
                self.give_up();
                return elements;
            } else {
                let next = self.rest.take(self.name_length().max(1)).trim();
                let problem = Diagnostic::new(&PIPELINE_SYNTAX, next.span(), "expected `,` here");
                self.problems.push(problem.safe_fix("Insert `,`", next.take(0).span(), ","));
            }
        }
    }

    /// Explains what follows an element, if it cannot be the next one.
    fn dead_end(&self) -> Option<&'static str> {
        match self.rest.str.bytes().next()? {
            b'{' => Some("options must directly follow the name of a pass"),
            b'"' | b'\'' => Some("expected `,` here; a `}` ends the options even inside quotes"),
            _ => None,
        }
    }

    fn element(&mut self, depth: usize) -> Option<Element<'a>> {
        let start = self.rest.trim_start();
        let length = self.name_length();
        let name = self.rest.take(length).trim();
        self.rest = self.rest.skip(length);
        let body = if self.at('(') {
            Body::Nested(self.nested(depth))
        } else if name.is_empty() {
            let next = self.rest.take(self.rest.len().min(1));
            self.error(next, "expected the name of a pass");
            self.options();
            return None;
        } else {
            Body::Pass { options: self.options() }
        };
        Some(Element { text: start.take(start.len() - self.rest.len()).trim(), name, body })
    }

    fn nested(&mut self, depth: usize) -> Vec<Element<'a>> {
        let opener = self.bump();
        if depth >= NESTING_LIMIT {
            let message = format!("nesting deeper than {NESTING_LIMIT} levels is not checked");
            let problem = Diagnostic::new(&PIPELINE_SYNTAX, opener.span(), message);
            self.problems.push(problem.at_most(Severity::Warning));
            self.give_up();
            return Vec::new();
        }
        let is_empty = self.rest.is_empty() || (self.at(')') && self.outermost == Some(depth));
        let elements = if is_empty { Vec::new() } else { self.list(depth + 1, true) };
        if self.at(')') {
            self.bump();
        } else if !self.gave_up {
            self.error(opener, "this `(` is never closed");
        }
        elements
    }

    /// The text between braces, if any follow.
    fn options(&mut self) -> Option<Text<'a>> {
        if !self.at('{') {
            return None;
        }
        let opener = self.bump();
        let Some(end) = options_length(self.rest.str) else {
            self.error(opener, "this `{` is never closed");
            self.give_up();
            return None;
        };
        let options = self.rest.take(end);
        self.rest = self.rest.skip(end + 1);
        Some(options)
    }

    fn name_length(&self) -> usize {
        self.rest.str.find([',', '(', ')', '{']).unwrap_or(self.rest.len())
    }

    fn at(&self, punctuation: char) -> bool {
        self.rest.str.starts_with(punctuation)
    }

    fn bump(&mut self) -> Text<'a> {
        let punctuation = self.rest.take(1);
        self.rest = self.rest.skip(1);
        punctuation
    }

    fn give_up(&mut self) {
        self.rest = self.rest.skip(self.rest.len());
        self.gave_up = true;
    }

    fn error(&mut self, at: Text, message: impl Into<String>) {
        self.problems.push(Diagnostic::new(&PIPELINE_SYNTAX, at.span(), message));
    }
}
