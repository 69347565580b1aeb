//! Parses a file with syntax errors one statement at a time, so that each mistake costs only the
//! statement that it is in. Braces, keywords and indentation tell where statements end.

use std::ops::Range;

use super::ast::{Broken, Doubt, File, Item, NodeKind};
use super::kind::{is_keyword, starts_definition, starts_statement};
use super::parse::{Assembler, new_statement, parse_without_errors};
use super::{scan, syntax_error};
use crate::base::{Diagnostic, Span};
use crate::tablegen::{checks, limits};

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Splits skeleton text, which has no comments and only empty code blocks.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let end = match bytes[start..] {
            [b' ' | b'\n', ..] => {
                start += 1;
                continue;
            }
            [b'"', ..] => scan::string_end(bytes, start),
            [b'[', b'{', b'}', b']', ..] => start + 4,
            [b'.', b'.', b'.', ..] => start + 3,
            [b'-' | b'+', b'0'..=b'9', ..] | [b'!' | b'$', ..] => scan::word_end(bytes, start + 1),
            [first, ..] if scan::is_word(first) => scan::word_end(bytes, start),
            _ => text.ceil_char_boundary(start + 1),
        };
        tokens.push(Token { start, text: &text[start..end] });
        start = end;
    }
    tokens
}

/// What a broken statement might have defined.
pub(super) fn doubts(text: &str) -> Vec<Doubt> {
    let tokens = tokens(text);
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let is_name = |text: &str| text.bytes().next().is_some_and(scan::is_word) && !is_keyword(text);
    let is_in_loop = tokens.iter().any(|token| token.text == "foreach");
    let doubt = |at: usize| match word(at) {
        "include" => Some(Doubt::Everything),
        "class" => Some(Doubt::Class(word(at + 1).into())),
        "def" | "defm" if word(at + 1) == ":" => None,
        "def" | "defm" if is_in_loop || !is_name(word(at + 1)) => {
            Some(Doubt::DefsContaining("".into()))
        }
        "def" if word(at + 2) != "#" => None,
        "def" | "defm" => Some(Doubt::DefsContaining(word(at + 1).into())),
        name => is_name(name).then(|| Doubt::Name(name.into())),
    };
    (0..tokens.len()).filter_map(doubt).collect()
}

pub(super) fn parse_in_pieces(assembler: &mut Assembler<'_>, is_truncated: bool) -> File {
    let tokens = tokens(&assembler.skeleton.text);
    let mut splitter =
        Splitter { assembler, tokens, next: 0, is_truncated, broken_count: 0, errors: Vec::new() };
    let items = splitter.items(0);
    File { items, errors: splitter.errors }
}

struct Splitter<'s, 'a> {
    assembler: &'s mut Assembler<'a>,
    tokens: Vec<Token<'a>>,
    next: usize,
    is_truncated: bool,
    broken_count: usize,
    errors: Vec<Diagnostic>,
}

impl<'a> Splitter<'_, 'a> {
    /// The statements up to the `}` of the enclosing block, if `depth` says that there is one.
    fn items(&mut self, depth: u32) -> Vec<Item> {
        let mut items = Vec::new();
        while self.next < self.tokens.len() && !(depth > 0 && self.text(self.next) == "}") {
            let start = self.next;
            if self.broken_count >= limits::FINDINGS {
                items.push(self.skipped(self.tokens.len()));
            } else if let Some(end) =
                self.header_end(start).filter(|_| depth < limits::SYNTAX_DEPTH)
            {
                items.push(self.block(end, depth));
            } else {
                let end = self.statement_end(start);
                if self.is_truncated && end == self.tokens.len() && !self.ends_cleanly(end) {
                    items.push(self.skipped(end));
                    continue;
                }
                let item = self.parsed(end, false);
                let is_broken = matches!(item.statement.node.kind, NodeKind::Broken(_));
                items.push(item);
                if is_broken {
                    self.broken_count += 1;
                    let resumption = self.resumption(start, end);
                    items.extend((resumption > end).then(|| self.skipped(resumption)));
                }
            }
        }
        items
    }

    fn block(&mut self, header_end: usize, depth: u32) -> Item {
        let mut item = self.parsed(header_end, true);
        let broken_before = self.broken_count;
        item.block = Some(self.items(depth + 1));
        if self.next < self.tokens.len() {
            self.next += 1;
        } else if self.broken_count == broken_before && !self.is_truncated {
            self.broken_count += 1;
            let brace = self.span(header_end - 1..header_end);
            self.errors.push(Diagnostic::new(&checks::SYNTAX, brace, "this `{` has no `}`"));
        }
        item.span.end = self.span(self.next - 1..self.next).end;
        item
    }

    fn parsed(&mut self, end: usize, is_header: bool) -> Item {
        let tokens = std::mem::replace(&mut self.next, end)..end;
        let (span, range) = (self.span(tokens.clone()), self.range(tokens));
        let statement = self.assembler.statement(range.clone(), |assembler| {
            let closing = if is_header { "}" } else { "" };
            let text = format!("{}{closing}", &assembler.skeleton.text[range.clone()]);
            let tree = parse_without_errors(&text, None);
            let root = tree.as_ref().map(|tree| tree.root_node());
            if let Some(node) = root.and_then(|root| root.named_child(0)) {
                return assembler.lower(node, range.clone(), range.start, is_header);
            }
            let (place, message) = syntax_error::describe(&text);
            let place = place.start.min(range.len() - 1)..place.end.min(range.len());
            let place = place.start + range.start..place.end + range.start;
            let place = assembler.skeleton.source_span(place).relative_to(span.start);
            Err(Box::new(Diagnostic::new(&checks::SYNTAX, place, message)))
        });
        Item { span, statement, block: None }
    }

    /// Text that is passed over in silence. It is made anew each time, since the same text could
    /// be a statement elsewhere.
    fn skipped(&mut self, end: usize) -> Item {
        let tokens = std::mem::replace(&mut self.next, end)..end;
        let span = self.span(tokens.clone());
        let doubts = doubts(&self.assembler.skeleton.text[self.range(tokens)]);
        let statement = new_statement(0, span, NodeKind::Broken(Broken { error: None, doubts }));
        Item { span, statement, block: None }
    }

    /// Just past the `{`, if a `let` block or a `defset` starts at `start`.
    fn header_end(&self, start: usize) -> Option<usize> {
        let opener = match self.text(start) {
            "let" => "in",
            "defset" => "=",
            _ => return None,
        };
        let stops = |text| text == opener || text == ";" || starts_statement(text);
        let at = (start + 1..self.tokens.len()).find(|&at| stops(self.text(at)))?;
        (self.text(at) == opener && self.text(at + 1) == "{").then_some(at + 2)
    }

    fn statement_end(&self, start: usize) -> usize {
        let first = self.text(start);
        if first == "include" && self.text(start + 1).starts_with('"') {
            return start + 2;
        }
        let holds_statements = holds_statements(first);
        let mut depth = 0_usize;
        for at in start + 1..self.tokens.len() {
            let text = self.text(at);
            let is_continued = || holds_statements && self.text(at + 1) == "else";
            match text {
                "{" => depth += 1,
                "}" if depth == 0 => return at,
                "}" => {
                    depth -= 1;
                    if depth == 0 && first != "defvar" && self.can_follow_statement(at + 1) {
                        return at + 1;
                    }
                }
                ";" if depth == 0 && !is_continued() => return at + 1,
                _ if !starts_statement(text) => {}
                _ if depth == 0 => {
                    if !holds_statements || !matches!(self.text(at - 1), "in" | "then" | "else") {
                        return at;
                    }
                }
                _ if starts_definition(text) && !holds_statements
                    || text == "class" && matches!(first, "foreach" | "multiclass") =>
                {
                    return self.first_outdented(start, at);
                }
                _ => {}
            }
        }
        if depth > 0 { self.first_outdented(start, self.tokens.len()) } else { self.tokens.len() }
    }

    /// Where a statement that lacks a `}` most likely ends, no later than `limit`.
    fn first_outdented(&self, start: usize, limit: usize) -> usize {
        (start + 1..limit).find(|&at| self.is_beside(start, at)).unwrap_or(limit)
    }

    /// Where to go on after the broken statement `start..end`, which may have lost its `{`.
    fn resumption(&self, start: usize, end: usize) -> usize {
        let is_simple = !holds_statements(self.text(start));
        let resumes = |at: usize| match self.text(at) {
            "}" => self.indentation(at) < self.indentation(start) && self.indentation(at).is_some(),
            text => is_simple && starts_definition(text) || self.is_beside(start, at),
        };
        let is_on_same_line = end < self.tokens.len() && self.indentation(end).is_none();
        if is_on_same_line && self.ends_cleanly(end) && self.can_follow_statement(end) {
            return end;
        }
        (end..self.tokens.len()).find(|&at| resumes(at)).unwrap_or(self.tokens.len())
    }

    /// Whether a statement starts a line at `at`, indented no more than the one at `start`.
    fn is_beside(&self, start: usize, at: usize) -> bool {
        starts_statement(self.text(at))
            && self.indentation(at).is_some_and(|own| own <= self.indentation(start).unwrap_or(0))
    }

    /// `None` unless the token is the first on its line.
    fn indentation(&self, at: usize) -> Option<usize> {
        let before = &self.assembler.source[..self.span(at..at + 1).start as usize];
        let rest = before.trim_end_matches([' ', '\t']);
        let starts_line = rest.len() == scan::content_start(rest) || rest.ends_with(['\n', '\r']);
        starts_line.then_some(before.len() - rest.len())
    }

    fn ends_cleanly(&self, end: usize) -> bool {
        matches!(self.text(end - 1), ";" | "}")
    }

    fn can_follow_statement(&self, at: usize) -> bool {
        let text = self.text(at);
        // These go on after the braces of a value, or of an `if`.
        !matches!(text, "," | ";" | "=" | "#" | "." | "{" | "[" | ")" | "]" | ">" | ":")
            && !matches!(text, "in" | "then" | "else" | "..." | "-")
            && !text.starts_with('-')
    }

    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn range(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].range().end
    }

    fn span(&self, tokens: Range<usize>) -> Span {
        self.assembler.skeleton.source_span(self.range(tokens))
    }
}

fn holds_statements(keyword: &str) -> bool {
    matches!(keyword, "defset" | "foreach" | "if" | "let" | "multiclass")
}
