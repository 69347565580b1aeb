//! Finds the comments that look like directives, and that FileCheck skips.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::directive::{Directive, Kind, SUFFIXES, Suffix};
use super::prose::{has_filecheck_syntax, is_pattern, is_sentence};
use super::runs::Run;
use super::spelling::{self, Spelling};
use crate::base::{Diagnostic, Span, count};
use crate::lit::Script;
use crate::lit::checks::{MISSING_COLON, MISSPELT_DIRECTIVE, NO_FILECHECK, UNUSED_PREFIX};
use crate::lit::comments::{Comment, comments, is_word_character, split_while};
use crate::lit::shell::Command;
use crate::pipeline::MOST_DIAGNOSTICS;

/// No directive has a longer name, and judging one costs time.
const LONGEST_NAME: usize = 80;
/// How many different words are compared with the prefixes.
const MOST_NAMES: usize = 2_000;

pub(super) fn check(
    script: &Script,
    runs: &[Run],
    live: &[Directive],
    found: &mut Vec<Diagnostic>,
) {
    let enabled: BTreeSet<_> = runs.iter().flat_map(|run| &run.prefixes).copied().collect();
    let is_live = |line: Span| {
        live.get(live.partition_point(|it| it.start < line.start))
            .is_some_and(|it| it.start < line.end)
    };
    let mut spellings = FxHashMap::default();
    let mut foreign = BTreeMap::<&str, Family>::new();
    let mut switched_off = BTreeSet::new();
    let mut mistakes = Vec::new();
    for comment in comments(script.text) {
        if mistakes.len() >= MOST_DIAGNOSTICS || spellings.len() >= MOST_NAMES {
            break;
        }
        switched_off.extend(prefixes_switched_off(comment.text));
        let Some(line) =
            Line::read(comment).filter(|it| it.is_plausible() && !is_live(comment.line))
        else {
            continue;
        };
        match spellings.entry(line.name).or_insert_with(|| spelling::judge(line.name, &enabled)) {
            Spelling::Valid => mistakes.extend(line.missing_colon()),
            Spelling::Slip(meant) => mistakes.extend(line.misspelt(meant)),
            Spelling::Invalid(reason) => {
                mistakes.push(line.not_a_directive(&format!(": {reason}")))
            }
            Spelling::Foreign if line.has_colon() => {
                foreign
                    .entry(line.prefix)
                    .or_insert_with(|| Family::new(&line))
                    .add(&line, &enabled);
            }
            Spelling::Foreign | Spelling::Deliberate => {}
        }
    }
    found.extend(mistakes);

    foreign.retain(|prefix, family| family.is_of_directives && !switched_off.contains(prefix));
    // A test that runs nothing, as with `RUN: true`, holds the input and the checks of others.
    let is_idle = runs.is_empty() && !script.commands.iter().any(Command::is_compiler);
    if is_idle || script.commands.iter().any(Command::is_opaque) {
        return;
    }
    if runs.is_empty() {
        found.extend(no_filecheck(script, &foreign));
    } else {
        found.extend(foreign.iter().take(MOST_DIAGNOSTICS).map(|(prefix, family)| {
            let lines = count(family.lines, "line");
            let message =
                format!("no RUN line enables the prefix `{prefix}`, so FileCheck skips {lines}");
            Diagnostic::new(&UNUSED_PREFIX, family.first, message)
        }));
    }
}

/// The prefixes of a command that is written in a comment, but not as a RUN line.
fn prefixes_switched_off(comment: &str) -> Vec<&str> {
    let is_command = |(before, after): &(&str, &str)| {
        after.contains("%s") && (!before.contains("RUN:") && !before.contains("DEFINE:"))
    };
    match comment.split_once("FileCheck").filter(is_command) {
        Some((_, flags)) if flags.contains("-check-prefix") => {
            flags.split(|c| !is_word_character(c)).collect()
        }
        Some(_) => vec!["CHECK"],
        None => Vec::new(),
    }
}

fn no_filecheck(script: &Script, families: &BTreeMap<&str, Family>) -> Option<Diagnostic> {
    let first = families.values().map(|family| family.first).min()?;
    let lines = count(families.values().map(|family| family.lines).sum(), "directive");
    let message = format!("no RUN line runs FileCheck, which leaves {lines} unchecked");
    let finding = Diagnostic::new(&NO_FILECHECK, first, message);
    Some(match (&script.found.directives[..], &script.commands[..]) {
        ([line], [_])
            if families.keys().eq(&["CHECK"]) && !line.text.as_str().contains(['>', '#']) =>
        {
            finding.fix(
                "Pipe the output to FileCheck",
                script.end_of(&line.text),
                " | FileCheck %s",
            )
        }
        _ => finding,
    })
}

/// The lines that start with one prefix that is not enabled.
struct Family {
    first: Span,
    lines: usize,
    /// At least one is surely a directive, not a remark under a heading in capitals.
    is_of_directives: bool,
}

impl Family {
    fn new(first: &Line) -> Self {
        Self { first: first.comment.span(0..first.prefix.len()), lines: 0, is_of_directives: false }
    }

    fn add(&mut self, line: &Line, enabled: &BTreeSet<&str>) {
        let Line { prefix, pattern, .. } = *line;
        let stem = |prefix| split_while(prefix, |c| c.is_ascii_alphabetic()).0;
        let is_related = || enabled.iter().any(|other| stem(other) == stem(prefix));
        self.lines += 1;
        self.is_of_directives |= line.suffix.is_written()
            || (prefix.contains("CHECK") && !is_sentence(pattern))
            || (is_in_capitals(prefix)
                && (has_filecheck_syntax(pattern) || (is_related() && !is_sentence(pattern))));
    }
}

/// A comment, read as if it were a directive.
struct Line<'a> {
    comment: Comment<'a>,
    name: &'a str,
    prefix: &'a str,
    suffix: Suffix,
    /// What stands for the colon: that, `;`, either after spaces, or nothing.
    separator: &'a str,
    pattern: &'a str,
}

impl<'a> Line<'a> {
    fn read(comment: Comment<'a>) -> Option<Self> {
        let (name, rest) = comment.text.split_at(name_length(comment.text));
        if !(1..=LONGEST_NAME).contains(&name.len()) || rest.starts_with("::") {
            return None;
        }
        let pattern = rest.trim_start().strip_prefix([':', ';']).unwrap_or(rest);
        let separator = &rest[..rest.len() - pattern.len()];
        if separator.is_empty()
            && pattern.starts_with(|c: char| !c.is_whitespace() && !"%@[{".contains(c))
        {
            return None;
        }
        let (prefix, suffix) = Suffix::split(name);
        Some(Self { comment, name, prefix, suffix, separator, pattern: pattern.trim() })
    }

    /// Sorts out most prose before its first word is compared with the prefixes.
    fn is_plausible(&self) -> bool {
        self.name.contains(char::is_alphabetic)
            && (self.has_colon() || self.suffix.is_written() || is_in_capitals(self.name))
    }

    fn has_colon(&self) -> bool {
        self.separator.ends_with(':')
    }

    fn is_meant_as_directive(&self) -> bool {
        if self.pattern.is_empty() {
            return self.suffix.kind == Kind::Empty
                || (self.has_colon() && self.name.contains('-'));
        }
        let is_elaborate = self.suffix.is_written() || self.name.contains(['-', '_', '{']);
        let marks = [is_elaborate, !self.separator.is_empty(), is_mostly_capitals(self.name)];
        match marks.iter().filter(|&&mark| mark).count() {
            3 => true,
            2 => !is_sentence(self.pattern),
            _ => is_pattern(self.pattern),
        }
    }

    fn name_and_separator(&self) -> Span {
        self.comment.span(0..self.name.len() + self.separator.len())
    }

    fn missing_colon(&self) -> Option<Diagnostic> {
        let name = self.name;
        (self.separator != ":" && self.is_meant_as_directive()).then(|| {
            let message =
                format!("expected `:` directly after `{name}`; FileCheck skips this line");
            let finding =
                Diagnostic::new(&MISSING_COLON, self.comment.span(0..name.len()), message);
            finding.fix(
                format!("Change to `{name}:`"),
                self.name_and_separator(),
                format!("{name}:"),
            )
        })
    }

    fn misspelt(&self, meant: &str) -> Option<Diagnostic> {
        self.is_meant_as_directive().then(|| {
            let finding = self.not_a_directive(&format!("; did you mean `{meant}`?"));
            finding.fix(
                format!("Change to `{meant}:`"),
                self.name_and_separator(),
                format!("{meant}:"),
            )
        })
    }

    fn not_a_directive(&self, explanation: &str) -> Diagnostic {
        let message = format!("`{}` is not a directive of this test{explanation}", self.name);
        Diagnostic::new(&MISSPELT_DIRECTIVE, self.comment.span(0..self.name.len()), message)
    }
}

/// A word, with a modifier anywhere in it, and with a suffix that a space has cut off.
fn name_length(text: &str) -> usize {
    let after_word = |text| split_while(text, is_word_character).1;
    let mut rest = after_word(text);
    let modifier =
        rest.strip_prefix('{').map(|it| split_while(it, |c| c.is_ascii_alphabetic() || c == ' '));
    if let Some(after) = modifier.and_then(|(_, after)| after.strip_prefix('}')) {
        rest = after_word(after);
    }
    let detached = rest.strip_prefix(' ').map(|it| split_while(it, is_word_character));
    if let Some((word, after)) = detached
        && after.starts_with(':')
        && SUFFIXES.iter().any(|(suffix, _)| *suffix == word.trim_start_matches('-'))
    {
        rest = after;
    }
    text.len() - rest.len()
}

fn is_in_capitals(word: &str) -> bool {
    !word.contains(|c: char| c.is_ascii_lowercase())
}

/// Allows for a slip of the shift key, but not for a word that starts a sentence.
fn is_mostly_capitals(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_uppercase).count() > 1
}
