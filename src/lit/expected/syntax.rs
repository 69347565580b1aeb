//! The form of one expectation: `expected-KIND[-re] [@PLACE] {{MESSAGE}}`, at the end of a line.

use crate::base::Span;
use crate::lit::comments::split_while;

pub(in crate::lit) const STEM: &str = "expected-";
pub(super) const KINDS: [(&str, Kind); 4] = [
    ("error", Kind::Error),
    ("warning", Kind::Warning),
    ("remark", Kind::Remark),
    ("note", Kind::Note),
];
pub(super) const PLACES: [(&str, Place); 3] =
    [("above", Place::Above), ("below", Place::Below), ("unknown", Place::Unknown)];

pub(super) struct Written {
    pub(super) kind: Kind,
    pub(super) place: Place,
    /// Of its name, as in `expected-error`.
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Error,
    Warning,
    Remark,
    Note,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Here,
    /// `span` is that of the signed number.
    Offset {
        lines: i32,
        span: Span,
    },
    Above,
    Below,
    Unknown,
}

impl Written {
    /// The first expectation in a line, which is at `start` in the file.
    pub(super) fn find(line: &str, start: u32) -> Option<Self> {
        let line = line.trim_end().strip_suffix("}}")?;
        let offset = |rest: &str| start + (line.len() - rest.len()) as u32;
        line.match_indices(STEM).find_map(|(at, _)| {
            let (kind, rest) = strip_any(&line[at + STEM.len()..], KINDS)?;
            let rest = rest.strip_prefix("-re").unwrap_or(rest);
            let span = Span::new(start + at as u32, offset(rest));
            let rest = rest.trim_start_matches(' ');
            let (place, rest) = match rest.strip_prefix('@') {
                None => (Place::Here, rest),
                Some(place) => strip_any(place, PLACES).or_else(|| {
                    let digits = place.strip_prefix(['+', '-'])?;
                    let (_, rest) = split_while(digits, |c| c.is_ascii_digit());
                    let lines = place[..place.len() - rest.len()].parse().ok()?;
                    Some((
                        Place::Offset { lines, span: Span::new(offset(place), offset(rest)) },
                        rest,
                    ))
                })?,
            };
            rest.trim_start_matches(' ').starts_with("{{").then_some(Self { kind, place, span })
        })
    }
}

fn strip_any<'a, T, const N: usize>(text: &'a str, words: [(&str, T); N]) -> Option<(T, &'a str)> {
    words.into_iter().find_map(|(word, meaning)| Some((meaning, text.strip_prefix(word)?)))
}
