//! Finds the directives that FileCheck reads: `PREFIX[-SUFFIX][{LITERAL}]: pattern`.

use memchr::memmem;

use super::runs::{Run, every_prefix};
use crate::base::Span;
use crate::lit::comments::{is_word_character, split_while};

pub(super) const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::InOrder),
    ("SAME", Kind::InOrder),
    ("EMPTY", Kind::Empty),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
];
pub(super) const COUNT: &str = "COUNT";
pub(super) const LITERAL: &str = "LITERAL";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Without a suffix.
    Plain,
    InOrder,
    Empty,
    Not,
    Dag,
    Label,
}

/// What follows a prefix in the name of a directive.
#[derive(Clone, Copy)]
pub(super) struct Suffix {
    pub(super) kind: Kind,
    pub(super) is_literal: bool,
}

/// A directive, for a run that has its prefix and finds no other before it on the line.
pub(super) struct Directive<'a> {
    pub(super) prefix: &'a str,
    pub(super) suffix: Suffix,
    pub(super) start: u32,
    /// To the end of the line.
    pub(super) pattern: Span,
}

/// In the order of the text.
pub(super) fn find<'a>(file: &str, runs: &[Run<'a>]) -> Vec<Directive<'a>> {
    let mut directives = Vec::new();
    for prefix in every_prefix(runs) {
        let mut line_end = 0;
        for at in memmem::find_iter(file.as_bytes(), prefix) {
            if at < line_end || file[..at].ends_with(is_word_character) {
                continue;
            }
            let (suffix, rest) = Suffix::read(&file[at + prefix.len()..]);
            let Some(rest) = rest.strip_prefix(':') else { continue };
            let start = file.len() - rest.len();
            line_end = start + memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            directives.push(Directive {
                prefix,
                suffix,
                start: at as u32,
                pattern: (start..line_end).into(),
            });
        }
    }
    // Where one prefix starts with another, FileCheck takes the longer.
    directives.sort_by_key(|it| (it.start, std::cmp::Reverse(it.prefix.len())));
    directives
}

impl Run<'_> {
    /// Those of `all` that this run obeys.
    pub(super) fn directives<'d>(
        &'d self,
        all: &'d [Directive],
    ) -> impl Iterator<Item = &'d Directive<'d>> {
        let text = self.check_file.unwrap_or_default();
        let all = &all[all.partition_point(|it| it.start < text.start)..];
        let mut line_end = 0;
        all.iter().take_while(move |it| it.start < text.end).filter(move |directive| {
            let is_check = self.prefixes.contains(&directive.prefix);
            let is_comment = directive.suffix.kind == Kind::Plain
                && self.comment_prefixes.contains(&directive.prefix);
            let is_first = directive.start >= line_end;
            if is_check || is_comment {
                line_end = directive.pattern.end;
            }
            is_check && is_first
        })
    }
}

impl Suffix {
    /// Reads as much of `text` as is valid, which may be nothing, and returns the rest.
    pub(super) fn read(text: &str) -> (Self, &str) {
        let (kind, rest) = text.strip_prefix('-').and_then(kind).unwrap_or((Kind::Plain, text));
        let after_modifiers = rest.strip_prefix('{').and_then(skip_modifiers);
        (Self { kind, is_literal: after_modifiers.is_some() }, after_modifiers.unwrap_or(rest))
    }

    /// Splits the name of a directive into its prefix and a valid suffix.
    pub(super) fn split(name: &str) -> (&str, Self) {
        let cut = name.match_indices(['-', '{']).find_map(|(at, _)| {
            let (suffix, rest) = Self::read(&name[at..]);
            rest.is_empty().then_some((&name[..at], suffix))
        });
        cut.unwrap_or((name, Self { kind: Kind::Plain, is_literal: false }))
    }

    pub(super) fn is_written(self) -> bool {
        self.kind != Kind::Plain || self.is_literal
    }
}

fn kind(text: &str) -> Option<(Kind, &str)> {
    if let Some(number) = text.strip_prefix(COUNT).and_then(|it| it.strip_prefix('-')) {
        let (digits, rest) = split_while(number, |c| c.is_ascii_digit());
        return (!digits.is_empty()).then_some((Kind::InOrder, rest));
    }
    SUFFIXES.iter().find_map(|&(name, kind)| Some((kind, text.strip_prefix(name)?)))
}

fn skip_modifiers(mut text: &str) -> Option<&str> {
    const BLANKS: [char; 2] = [' ', '\t'];
    loop {
        text = text.trim_start_matches(BLANKS).strip_prefix(LITERAL)?.trim_start_matches(BLANKS);
        match text.strip_prefix(',') {
            Some(more) => text = more,
            None => return text.strip_prefix('}'),
        }
    }
}
