//! Finds the variables in a FileCheck pattern.

use crate::base::Span;
use crate::lit::comments::split_while;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Occurrence<'a> {
    /// With its `$`, if it is global.
    pub(super) name: &'a str,
    pub(super) span: Span,
    pub(super) is_numeric: bool,
    pub(super) is_definition: bool,
}

/// The variables of the pattern at `span`, in the order of evaluation, up to anything malformed.
pub(super) fn occurrences(file: &str, span: Span) -> Vec<Occurrence<'_>> {
    let mut found = Vec::new();
    let mut rest = &file[span.range()];
    while let Some(at) = rest.find(['{', '[']) {
        rest = &rest[at..];
        if rest.starts_with("{{") {
            let Some((_, after)) = rest.split_once("}}") else { break };
            rest = after;
        } else if let Some(inside) = rest.strip_prefix("[[").filter(|it| !it.starts_with('[')) {
            let Some(length) = block_length(inside) else { break };
            let (block, start) = (&inside[..length], span.end - inside.len() as u32);
            match block.strip_prefix('#') {
                Some(expression) => numeric_block(expression, start + 1, &mut found),
                None => found.extend(string_block(block, start)),
            }
            rest = &inside[length + 2..];
        } else {
            rest = &rest[1..];
        }
    }
    found
}

/// The variable of `-DNAME=…` or `-D#%x,NAME=…`, given what is between `-D` and `=`.
pub(super) fn command_line_definition(text: &str, start: u32) -> Option<Occurrence<'_>> {
    let name = text.rsplit(['#', ',']).next()?.trim_start();
    let defined = variable(name, start + (text.len() - name.len()) as u32)?;
    Some(Occurrence { is_numeric: text.starts_with('#'), is_definition: true, ..defined })
}

/// The name that `text` starts with, as the use of a string variable.
pub(super) fn variable(text: &str, start: u32) -> Option<Occurrence<'_>> {
    let bare = text.strip_prefix('$').unwrap_or(text);
    let (word, rest) = split_while(bare, is_name_character);
    let name = &text[..text.len() - rest.len()];
    word.starts_with(|c: char| !c.is_ascii_digit()).then(|| {
        let span = Span::from(0..name.len()).shifted(start);
        Occurrence { name, span, is_numeric: false, is_definition: false }
    })
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// How far it is to the `]]` that is outside the regular expression's own brackets.
fn block_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b']' if depth == 0 => return text[at..].starts_with("]]").then_some(at),
            b']' => depth -= 1,
            b'[' => depth += 1,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    None
}

/// `NAME` or `NAME:regex`.
fn string_block(block: &str, start: u32) -> Option<Occurrence<'_>> {
    let found = variable(block, start)?;
    let is_definition = block[found.name.len()..].starts_with(':');
    (is_definition || block == found.name).then_some(Occurrence { is_definition, ..found })
}

/// `%format, NAME: expression`, in which every part is optional.
fn numeric_block<'a>(block: &'a str, start: u32, found: &mut Vec<Occurrence<'a>>) {
    let has_format = block.trim_start().starts_with('%');
    let mut rest = if has_format { block.split_once(',').map_or("", |it| it.1) } else { block };
    let mut defined = None;
    while let Some(at) = rest.find(|c| is_name_character(c) || c == '$' || c == '@') {
        let word = &rest[at..];
        rest = split_while(&word[1..], is_name_character).1;
        let Some(used) = variable(word, start + (block.len() - word.len()) as u32) else {
            continue;
        };
        let used = Occurrence { is_numeric: true, ..used };
        match rest.trim_start().chars().next() {
            Some('(') => {}
            Some(':') => defined = Some(Occurrence { is_definition: true, ..used }),
            _ => found.push(used),
        }
    }
    found.extend(defined);
}
