//! Finds the expectations that nothing reads.

use super::syntax::{KINDS, PLACES, STEM, Written};
use super::{Expectations, FLAG};
use crate::base::{Diagnostic, count, lines_around, suggest};
use crate::lit::Script;
use crate::lit::checks::{MISSPELT_EXPECTATION, UNVERIFIED_EXPECTATION};
use crate::lit::comments::{Comment, comment_in, comments, is_word_character, split_while};
use crate::pipeline::MOST_DIAGNOSTICS;

pub(in crate::lit) fn check(script: &Script, read: &Expectations, found: &mut Vec<Diagnostic>) {
    if read.is_unverified {
        found.extend(unverified(script, read));
    }
    let names =
        KINDS.iter().flat_map(|(kind, _)| ["", "-re"].map(|it| format!("{STEM}{kind}{it}")));
    let names: Vec<_> = names.collect();
    let misspelt = comments(script.text).filter_map(|comment| misspelt(comment, &names));
    found.extend(misspelt.take(MOST_DIAGNOSTICS));
}

fn unverified(script: &Script, read: &Expectations) -> Option<Diagnostic> {
    let file = script.text;
    // After other words, as in `TODO: expected-error`, it is not meant to be in force.
    let mut meant = read.all.iter().map(|it| it.written.span).filter(|&span| {
        comment_in(file, lines_around(file, span)).is_some_and(|it| it.start == span.start as usize)
    });
    let first = meant.next()?;
    if comments(file).any(|it| it.text.contains(FLAG) && it.text.contains("%s")) {
        // The RUN line was switched off.
        return None;
    }
    let total = count(meant.count() + 1, "expectation");
    let message = format!("no RUN line has `--{FLAG}`, which leaves {total} unchecked");
    let finding = Diagnostic::new(&UNVERIFIED_EXPECTATION, first, message);
    let readers: Vec<_> = script.inputs().iter().flat_map(|input| input.readers()).collect();
    Some(match readers[..] {
        [only] if only.program().ends_with("-opt") && !only.may_fail => finding.fix(
            format!("Add `--{FLAG}`"),
            script.end_of(&only.words[0]),
            format!(" --{FLAG}"),
        ),
        _ => finding,
    })
}

/// An attempt at an expectation, in the parts that it was probably meant to have.
struct Attempt<'a> {
    name: &'a str,
    /// With its `@`, if that was not forgotten.
    place: &'a str,
    /// The rest of the line.
    message: &'a str,
}

fn misspelt(comment: Comment, names: &[String]) -> Option<Diagnostic> {
    let text = comment.text;
    if !text.starts_with(['e', 'E', 'x']) || Written::find(text, 0).is_some() {
        return None;
    }
    let attempt = Attempt::read(text)?;
    let normal = attempt.name.to_ascii_lowercase().replace(['_', ' '], "-");
    let name = names
        .iter()
        .find(|it| **it == normal)
        .or_else(|| suggest::nearest_within(&normal, names, 3))?;
    let place = mended_place(attempt.place);
    let message = mended_message(attempt.message);
    let reason = if name != attempt.name {
        format!("`{}` should be `{name}`", attempt.name)
    } else if place.as_ref().is_none_or(|place| place.trim() != attempt.place) {
        "its place must be `@above`, `@below`, `@unknown` or an offset such as `@+1`".to_owned()
    } else if !attempt.message.starts_with("{{") {
        "its message must stand between `{{` and `}}`".to_owned()
    } else if !attempt.message.ends_with("}}") {
        "the line must end with the `}}` of its message".to_owned()
    } else {
        "only spaces may separate its name, place and message".to_owned()
    };
    let span = comment.span(0..attempt.name.len());
    let finding = Diagnostic::new(
        &MISSPELT_EXPECTATION,
        span,
        format!("this expectation is ignored: {reason}"),
    );
    Some(match place.zip(message) {
        Some((place, message)) => {
            let mended = format!("{name} {place}{{{{{message}}}}}");
            finding.fix("Mend the expectation", comment.span(0..text.len()), mended)
        }
        None => finding,
    })
}

impl<'a> Attempt<'a> {
    /// `None` for prose, in which neither a place nor a brace follows the name.
    fn read(text: &'a str) -> Option<Self> {
        let (first, mut rest) = split_while(text, is_word_character);
        if !first.contains(['-', '_']) && rest.starts_with(' ') {
            rest = split_while(&rest[1..], is_word_character).1;
        }
        let name = &text[..text.len() - rest.len()];
        let is_filler = |c: char| c == ':' || c.is_whitespace();
        let rest = rest.trim_start_matches(is_filler);
        let (sign, after) = split_while(rest, |c| matches!(c, '@' | '+' | '-' | ' '));
        let after = split_while(after, |c| c.is_ascii_alphanumeric()).1;
        let place = rest[..rest.len() - after.len()].trim_end();
        let message = after.trim_start_matches(is_filler);
        let is_known = mended_place(place).is_some();
        let is_marked = sign.starts_with('@');
        let is_hyphenated = !name.contains(' ');
        let is_attempt = (message.starts_with("{{") && (is_known || is_marked))
            || (is_hyphenated && is_known && (is_marked || message.starts_with(['{', '"'])));
        is_attempt.then_some(Self { name, place, message })
    }
}

/// With the space that follows it, unless it is empty.
fn mended_place(written: &str) -> Option<String> {
    let bare = written.replace(['@', ' '], "");
    if bare.is_empty() {
        return Some(bare);
    }
    if let Ok(lines) = bare.parse::<i32>() {
        return Some(format!("@{lines:+} "));
    }
    let words = PLACES.map(|(word, _)| word);
    let word =
        words.into_iter().find(|it| *it == bare).or_else(|| suggest::nearest(&bare, words))?;
    Some(format!("@{word} "))
}

/// What belongs between the braces, if it is clear where it ends.
fn mended_message(written: &str) -> Option<&str> {
    if let Some(quoted) = written.strip_prefix('"') {
        return quoted.strip_suffix('"');
    }
    let inner = written.strip_prefix("{{").or_else(|| written.strip_prefix('{'))?;
    let inner = inner.trim_end_matches(['.', ';', ',']);
    inner.strip_suffix("}}").or_else(|| inner.strip_suffix('}').filter(|it| !it.contains("}}")))
}
