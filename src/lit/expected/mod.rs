//! The diagnostics that a test expects, as `--verify-diagnostics` reads them.

mod dead;
mod excuse;
mod insert;
mod syntax;

pub(super) use dead::check;
pub(super) use syntax::STEM;
use syntax::{Kind, Place, Written};

use super::Script;
use super::comments::lines_with;
use super::shell::Command;
use crate::base::{LineIndex, Span};

const FLAG: &str = "verify-diagnostics";

/// Which of a test's failures are deliberate.
#[derive(Default)]
pub struct Expectations {
    /// In the order of the text, at most one a line.
    all: Vec<Expectation>,
    /// There are RUN lines, and surely none verifies diagnostics.
    is_unverified: bool,
    /// The inputs that no command needs to accept, in order.
    may_be_invalid: Vec<Span>,
    /// The test is marked as failing, rather than written to fail.
    is_xfail: bool,
}

struct Expectation {
    written: Written,
    line: u32,
    /// The line that it is about, with its line break.
    target: Option<Span>,
}

impl Expectations {
    pub(super) fn read(script: &Script) -> Self {
        let all = find(script.text);
        if !script.has_run_lines() {
            return Self { all, ..Self::default() };
        }
        let is_unverified = !script.says(FLAG) && !script.commands.iter().any(Command::is_opaque);
        let tolerates = |it: &&Command| it.may_fail || it.flag(FLAG) == Some("only-expected");
        let may_be_invalid = script.inputs().into_iter().filter_map(|input| {
            let readers = input.readers();
            (!readers.is_empty() && readers.iter().all(tolerates)).then_some(input.span)
        });
        Self {
            all,
            is_unverified,
            may_be_invalid: may_be_invalid.collect(),
            is_xfail: script.found.expects_failure,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

fn find(file: &str) -> Vec<Expectation> {
    let read = |line: Span| Written::find(&file[line.range()], line.start);
    let written: Vec<_> = lines_with(file, STEM).filter_map(read).collect();
    if written.is_empty() {
        return Vec::new();
    }
    let index = LineIndex::new(file);
    let placed = written.into_iter().map(|written| {
        let line = index.position(written.span.start).line;
        Expectation { written, line, target: None }
    });
    let mut all: Vec<_> = placed.collect();
    // `@above` and `@below` skip the lines that are expectations themselves.
    for run in all.chunk_by_mut(|one, next| one.line + 1 == next.line) {
        let (first, last) = (run[0].line, run[run.len() - 1].line);
        for expectation in run {
            let target = match expectation.written.place {
                Place::Here => Some(expectation.line),
                Place::Offset { lines, .. } => expectation.line.checked_add_signed(lines),
                Place::Above => first.checked_sub(1),
                Place::Below => Some(last + 1),
                Place::Unknown => None,
            };
            let start = |line| index.line_start(line);
            expectation.target = target.map(|it| Span::new(start(it), start(it.saturating_add(1))));
        }
    }
    all
}
