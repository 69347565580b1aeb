//! Finds the token at which a statement stops making sense, and says what could stand there.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use tree_sitter::{LogType, Parser};

use super::parse::parse_while;
use super::recover::tokens;
use crate::base::Diagnostic;

/// What may be missing, in the order in which it is offered, each with text that stands for it.
const EXPECTATIONS: &[(&str, &str)] = &[
    ("a statement", "foreach x = 0 in"),
    ("a field, `let`", "int x; let x = 0;"),
    ("a value", "?"),
    ("a type", "bits<1> x"),
    ("a name", "x"),
    ("a `$name`", "$x"),
    ("`in`", "in def"),
    ("`then`", "then def"),
    ("`;`", ";"),
    ("`,`", ","),
    ("`=`", "="),
    ("`{`", "{ defvar x = 0;"),
    ("`)`", ")"),
    ("`]`", "]"),
    ("`>`", ">"),
    ("`}`", "}"),
];

/// Ends the message for a statement that stops too early.
const AT_END: &str = "after this";

/// Each expectation costs a parse of the text before the error.
const LONGEST_EXPLAINED: usize = 16 << 10;

/// The place and message of the first error in skeleton text that does not parse.
pub(super) fn describe(text: &str) -> (Range<usize>, String) {
    let accepted = accepted_length(text);
    let accepted = keyword_as_value(&text[..accepted]).unwrap_or(accepted);
    let expected = expected_after(&text[..accepted]);
    let Some(token) = tokens(&text[accepted..]).first().copied() else {
        let last = tokens(text).last().map_or(0..1, |token| token.range());
        return (last, format!("expected {} {AT_END}", expected.as_deref().unwrap_or("more")));
    };
    let place = accepted + token.start..accepted + token.range().end;
    if let Some((opener, closer)) = unclosed_bracket(&text[..accepted], token.text) {
        return (
            opener,
            format!("this has no `{closer}` before the `{}` that follows", token.text),
        );
    }
    let found = match token.text.as_bytes() {
        [b'"', ..] if !is_viable(&format!("dump {}", token.text)) => {
            return (place, "this string has no closing quote".to_owned());
        }
        [b'"', ..] => "a string".to_owned(),
        b"[{}]" => "a code block".to_owned(),
        [..=0x1f, ..] => "a control character".to_owned(),
        _ => format!("`{}`", token.text),
    };
    match expected {
        Some(expected) => (place, format!("expected {expected}, found {found}")),
        None => (place, format!("did not expect {found} here")),
    }
}

/// If a statement stops too early, its error takes in the blank lines where the rest belongs.
pub(super) fn with_gap(mut error: Diagnostic, source: &str) -> Diagnostic {
    if error.message.ends_with(AT_END) {
        let rest = &source[error.span.end as usize..];
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        let gap = blank.rsplit_once('\n').map_or("", |(gap, _)| gap.trim_end_matches('\r'));
        error.span.end += if gap.contains('\n') { gap.len() as u32 } else { 0 };
    }
    error
}

/// In `[a, [b]>`, the writer took the `]` to close the first `[`, so the `>` is not the mistake.
fn unclosed_bracket(accepted: &str, found: &str) -> Option<(Range<usize>, &'static str)> {
    const PAIRS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("<", ">")];
    let (tokens, mut open) = (tokens(accepted), Vec::new());
    for token in &tokens {
        if let Some((_, closer)) = PAIRS.iter().find(|(opener, _)| *opener == token.text) {
            open.push((token.range(), *closer));
        } else if PAIRS.iter().any(|(_, closer)| *closer == token.text) {
            open.pop();
        }
    }
    let (innermost, last) = (open.pop()?, tokens.last()?.text);
    (innermost.1 == last && found != last && open.last()?.1 == found).then_some(innermost)
}

/// Where a value is missing, the parser takes the keyword after it for a name, and fails only later.
fn keyword_as_value(text: &str) -> Option<usize> {
    let tokens = tokens(text);
    let mut pairs = tokens.iter().zip(tokens.iter().skip(1));
    let found = pairs.find(|(a, b)| matches!((a.text, b.text), ("=" | ",", "in") | ("if", "then")));
    found.map(|(_, keyword)| keyword.start)
}

fn expected_after(prefix: &str) -> Option<String> {
    if prefix.len() > LONGEST_EXPLAINED {
        return None;
    }
    let mut names = Vec::new();
    for (name, sample) in EXPECTATIONS {
        if is_viable(&format!("{prefix} {sample}")) {
            names.push(*name);
            // What starts a statement, a value or a type also starts the later samples.
            if name.starts_with("a ") {
                names.extend(is_viable(&format!("{prefix} }}")).then_some("`}`"));
                break;
            }
        }
    }
    match names.split_last()? {
        (last, []) => Some((*last).to_owned()),
        (last, others) => Some(format!("{} or {last}", others.join(", "))),
    }
}

/// Whether some statement starts with `text`.
fn is_viable(text: &str) -> bool {
    accepted_length(text) == text.len()
}

/// How much of `text` the parser takes before it meets an error.
///
/// Error nodes show how the parser recovered, which may be far from where it failed. Only its log
/// has that: a `process` line gives the position of each step, and `detect_error` ends the last.
fn accepted_length(text: &str) -> usize {
    let failure = Arc::new(OnceLock::new());
    let mut parser = Parser::new();
    let (mut step, logged_failure) = (String::new(), failure.clone());
    parser.set_logger(Some(Box::new(move |kind, line| match kind {
        LogType::Parse if line.starts_with("process ") => line.clone_into(&mut step),
        LogType::Parse if line.starts_with("detect_error") => {
            logged_failure.get_or_init(|| position(&step));
        }
        _ => {}
    })));
    parse_while(parser, text, None, |_| failure.get().is_none());
    let Some(&Some((row, column))) = failure.get() else { return text.len() };
    let line_start: usize = text.split_inclusive('\n').take(row).map(str::len).sum();
    text.floor_char_boundary(line_start + column)
}

fn position(step: &str) -> Option<(usize, usize)> {
    let (row, column) = step.split_once("row:")?.1.split_once(", col:")?;
    Some((row.parse().ok()?, column.parse().ok()?))
}
