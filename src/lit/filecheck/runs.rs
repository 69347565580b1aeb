//! Reads the arguments of each run of FileCheck.

use std::collections::BTreeSet;

use super::pattern::{self, Occurrence};
use crate::base::Span;
use crate::lit::Script;
use crate::lit::inputs::{Input, THIS_FILE, path_endings};
use crate::lit::shell::{self, Command};
use crate::pipeline::{HOLE, Mapped, Text};

/// Each run and each prefix costs a pass over the directives or the file.
const MOST_RUNS: usize = 256;
const MOST_PREFIXES: usize = 256;

/// The flags whose value may be the next argument.
const TAKE_A_VALUE: [&str; 9] = [
    "D",
    "check-prefix",
    "check-prefixes",
    "comment-prefixes",
    "dump-input",
    "dump-input-context",
    "dump-input-filter",
    "implicit-check-not",
    "input-file",
];

#[derive(Default, PartialEq, Eq)]
pub(super) struct Run<'a> {
    pub(super) prefixes: Vec<&'a str>,
    pub(super) comment_prefixes: Vec<&'a str>,
    /// The text that it takes its directives from; `None` for another file.
    pub(super) check_file: Option<Span>,
    /// The variables that `-D` defines.
    pub(super) predefined: Vec<Occurrence<'a>>,
    pub(super) scopes_variables: bool,
    pub(super) may_fail: bool,
}

/// `None` if FileCheck is run in a way that cannot be followed.
pub(super) fn read<'a>(script: &'a Script) -> Option<Vec<Run<'a>>> {
    let commands: Vec<_> = script.commands.iter().filter(|it| it.is_filecheck()).collect();
    if !is_every_mention_a_run(script, &commands) {
        return None;
    }
    let (inputs, mut runs) = (script.inputs(), Vec::new());
    for command in commands {
        let run = Run::read(command, script.text, &inputs)?;
        if !runs.contains(&run) {
            runs.push(run);
        }
        if runs.len() > MOST_RUNS {
            return None;
        }
    }
    (every_prefix(&runs).len() <= MOST_PREFIXES).then_some(runs)
}

/// Those of directives and of comments.
pub(super) fn every_prefix<'a>(runs: &[Run<'a>]) -> BTreeSet<&'a str> {
    runs.iter().flat_map(|run| run.prefixes.iter().chain(&run.comment_prefixes)).copied().collect()
}

/// FileCheck may also be named in a substitution, a quoted script or text that was not followed.
fn is_every_mention_a_run(script: &Script, commands: &[&Command]) -> bool {
    let ends: BTreeSet<_> =
        commands.iter().flat_map(|command| mentions(&command.words[0], script.text)).collect();
    let mut written = script.found.directives.iter().flat_map(|it| mentions(&it.text, script.text));
    written.all(|mention| ends.contains(&mention))
}

fn mentions(text: &Mapped, file: &str) -> Vec<Span> {
    let lowered = text.as_str().to_ascii_lowercase();
    let found = lowered.match_indices("filecheck");
    found.map(|(at, word)| text.locate((at..at + word.len()).into(), file)).collect()
}

impl<'a> Run<'a> {
    fn read(command: &'a Command, file: &str, inputs: &[Input]) -> Option<Self> {
        let mut run = Self { may_fail: command.may_fail, ..Self::default() };
        let mut words = command.words.iter().skip(1);
        while let Some(mut word) = words.next() {
            let Some((name, mut value)) = flag(word) else {
                run.check_file = check_file(without_holes(word.as_str())?, file, inputs);
                continue;
            };
            if value.is_none() && TAKE_A_VALUE.contains(&name) {
                word = words.next()?;
                value = Some(Text::new(word.as_str()));
            }
            let list = || Some(without_holes(value?.str)?.split(',').filter(|it| !it.is_empty()));
            match without_holes(name)? {
                "check-prefix" | "check-prefixes" => run.prefixes.extend(list()?),
                "comment-prefixes" => run.comment_prefixes.extend(list()?),
                "enable-var-scope" => {
                    run.scopes_variables =
                        value.is_none_or(|it| !it.str.starts_with(['f', 'F', '0']));
                }
                "D" => {
                    let (left, _) = value?.split_once('=').filter(|(left, _)| !left.has_hole())?;
                    let defined = pattern::command_line_definition(left.str, left.span().start)?;
                    run.predefined
                        .push(Occurrence { span: word.locate(defined.span, file), ..defined });
                }
                _ => {}
            }
        }
        if run.prefixes.is_empty() {
            run.prefixes.push("CHECK");
        }
        if run.comment_prefixes.is_empty() {
            run.comment_prefixes.extend(["COM", "RUN"]);
        }
        Some(run)
    }
}

fn flag(word: &Mapped) -> Option<(&str, Option<Text<'_>>)> {
    if word.as_str().starts_with("-D") {
        return Some(("D", Some(Text::new(word.as_str()).skip(2)).filter(|it| !it.is_empty())));
    }
    shell::flag(word).map(|(name, value)| (name.str, value))
}

fn without_holes(text: &str) -> Option<&str> {
    (!text.contains(HOLE) && !text.starts_with('@')).then_some(text)
}

fn check_file(path: &str, file: &str, inputs: &[Input]) -> Option<Span> {
    if THIS_FILE.contains(&path) {
        return Some((0..file.len()).into());
    }
    let part = |name| inputs.iter().find(|input| input.name == Some(name));
    path_endings(path).filter_map(part).last().map(|part| part.span)
}
