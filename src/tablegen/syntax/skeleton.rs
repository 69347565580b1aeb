//! The text that tree-sitter sees: the active tokens on one line, with code blocks emptied.
//!
//! Most bytes of a .td file are comments and prose, and tree-sitter's lexer pays for each one.

use super::scan;
use crate::base::Span;

pub struct Skeleton {
    pub text: String,
    /// Offsets in `text` from which it copies the source, each with its offset there.
    runs: Vec<(u32, u32)>,
}

impl Skeleton {
    pub fn new(source: &str, active: &[Span]) -> Self {
        let mut skeleton = Self { text: String::new(), runs: Vec::new() };
        for span in active {
            skeleton.append(&source[..span.end as usize], span.start as usize);
        }
        skeleton
    }

    fn append(&mut self, source: &str, from: usize) {
        let bytes = source.as_bytes();
        let mut at = scan::trivia_end(bytes, from);
        let mut run_start = at;
        while at < bytes.len() {
            match bytes[at..] {
                [b'"', ..] => {
                    let end = scan::string_end(bytes, at);
                    let is_closed = end > at + 1 && bytes[end - 1] == b'"';
                    // On one line, an unclosed string would run on to the next quote.
                    if !is_closed || bytes[end - 2] == b'\\' {
                        self.copy(source, run_start, end);
                        self.text.push('\n');
                        run_start = end;
                    }
                    at = end;
                }
                [b'[', b'{', ..] => {
                    self.copy(source, run_start, at + 2);
                    at = scan::code_end(bytes, at).unwrap_or(bytes.len());
                    run_start = at - 2;
                }
                [b' ', next, ..] if next > b' ' && next != b'/' => at += 1,
                [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..] => {
                    self.copy(source, run_start, at);
                    self.text.push(' ');
                    at = scan::trivia_end(bytes, at);
                    run_start = at;
                }
                _ => at += 1,
            }
        }
        if run_start < at {
            self.copy(source, run_start, at);
            self.text.push(' ');
        }
    }

    fn copy(&mut self, source: &str, start: usize, end: usize) {
        self.runs.push((self.text.len() as u32, start as u32));
        self.text.push_str(&source[start..end]);
    }

    /// The source of a range that starts and ends with a token.
    pub fn source_span(&self, range: std::ops::Range<usize>) -> Span {
        let (start, last) = (range.start as u32, range.end.max(range.start + 1) as u32 - 1);
        let first_run = self.runs.partition_point(|run| run.0 <= start).saturating_sub(1);
        let runs = &self.runs[first_run..];
        let last_run = match runs.get(1) {
            Some(next) if next.0 <= last => runs.partition_point(|run| run.0 <= last) - 1,
            _ => 0,
        };
        let map = |(from, to): (u32, u32), offset: u32| offset - from + to;
        Span::new(map(runs[0], start), map(runs[last_run], last) + 1)
    }
}
