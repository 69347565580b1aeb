//! Guesses which directive a word was meant to be.

use std::collections::BTreeSet;

use super::directive::{COUNT, LITERAL, SUFFIXES, Suffix};
use crate::base::suggest;

/// A prefix with one of these parts was switched off on purpose, or starts a remark.
const DELIBERATE: [&str; 20] = [
    "BROKEN", "BUG", "COM", "DISABLE", "DISABLED", "DONT", "FIX", "FIXME", "FUTURE", "IGNORE",
    "NB", "NOTE", "OFF", "RUN", "SKIP", "TBD", "TODO", "WIP", "XFAIL", "XXX",
];

/// The keywords of lit itself.
const OF_LIT: [&str; 5] = ["ALLOW_RETRIES", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED"];

pub(super) enum Spelling {
    Valid,
    Deliberate,
    /// With the directive that was meant.
    Slip(String),
    /// An enabled prefix with suffixes that cannot be mended without knowing the intent.
    Invalid(&'static str),
    /// Not near any enabled prefix.
    Foreign,
}

pub(super) fn judge(name: &str, enabled: &BTreeSet<&str>) -> Spelling {
    let (prefix, _) = Suffix::split(name);
    if enabled.contains(prefix) || enabled.contains(name) {
        return Spelling::Valid;
    }
    if OF_LIT.contains(&name) || is_deliberate(prefix, enabled) {
        return Spelling::Deliberate;
    }
    let (plain, modifier) = without_modifier(name);
    if let Some(meant) = nearest(&plain, enabled) {
        return Spelling::Slip(meant + modifier);
    }
    let (inner, suffix) = Suffix::split(prefix);
    if suffix.is_written() && enabled.contains(inner) {
        return Spelling::Invalid("a directive has at most one suffix");
    }
    let stem = name.strip_suffix(COUNT).and_then(|it| it.strip_suffix('-'));
    if stem.is_some_and(|it| enabled.contains(it)) {
        return Spelling::Invalid("`-COUNT` needs a number, as in `-COUNT-2`");
    }
    Spelling::Foreign
}

fn is_deliberate(prefix: &str, enabled: &BTreeSet<&str>) -> bool {
    let is_in_use = |part: &str| enabled.iter().any(|it| it.split(['-', '_']).any(|it| it == part));
    let is_marker = |part: &str| DELIBERATE.iter().any(|it| it.eq_ignore_ascii_case(part));
    let has_marker = prefix.split(['-', '_']).any(|part| is_marker(part) && !is_in_use(part));
    let is_check = |it: &str| it == "CHECK" || enabled.contains(it);
    let before = ["X", "x", "_", "X-", "NO", "NO-", "NO_"].map(|mark| prefix.strip_prefix(mark));
    let after = ["X", "x"].map(|mark| prefix.strip_suffix(mark));
    has_marker || before.into_iter().chain(after).flatten().any(is_check)
}

/// Takes out what was meant as `{LITERAL}`, wherever it stands.
fn without_modifier(name: &str) -> (String, &'static str) {
    let braced =
        name.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?.1)));
    let dashed = || name.split_once(&format!("-{LITERAL}"));
    match braced.or_else(dashed) {
        Some((before, after)) => (format!("{before}{after}"), "{LITERAL}"),
        None => (name.to_owned(), ""),
    }
}

/// The directive that differs from `name` in case and separators, and at most one edit more.
fn nearest(name: &str, enabled: &BTreeSet<&str>) -> Option<String> {
    let normal = |it: &str| it.to_ascii_uppercase().replace(['_', ' '], "-").replace("--", "-");
    let written = normal(name);
    let number = &written[written.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let counted = (!number.is_empty()).then(|| format!("-{COUNT}-{number}"));
    let suffixes = SUFFIXES.iter().map(|(suffix, _)| format!("-{suffix}"));
    let suffixes: Vec<_> = suffixes.chain([String::new()]).chain(counted).collect();
    let (written_prefix, _) = Suffix::split(&written);
    let prefixes = enabled.iter().filter(|it| !are_siblings(written_prefix, &normal(it)));
    let names: Vec<_> = prefixes
        .flat_map(|it| suffixes.iter().map(move |suffix| format!("{it}{suffix}")))
        .collect();

    // Short prefixes are all near each other.
    let is_near = |it: &&String| {
        written_prefix.len() >= 4 && suggest::nearest_within(&written, [normal(it)], 1).is_some()
    };
    let has_numbered_prefixes = enabled.iter().any(|it| it.ends_with(|c: char| c.is_ascii_digit()));
    let lacks_count = |it: &&String| {
        !has_numbered_prefixes && normal(it).replace(&format!("-{COUNT}"), "") == written
    };
    let same = names.iter().find(|it| normal(it) == written);
    same.or_else(|| names.iter().find(is_near)).or_else(|| names.iter().find(lacks_count)).cloned()
}

/// Whether two prefixes belong to a series, as `CHECK32` and `CHECK64`, or `CASE-A` and `CASE-B`.
fn are_siblings(one: &str, other: &str) -> bool {
    let letters = |it: &str| it.replace(|c: char| c.is_ascii_digit(), "");
    fn series(prefix: &str) -> Option<&str> {
        prefix.rsplit_once('-').filter(|(_, last)| last.len() <= 2).map(|(stem, _)| stem)
    }
    one != other
        && (letters(one) == letters(other)
            || series(one).is_some_and(|it| Some(it) == series(other)))
}
