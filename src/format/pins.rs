//! What comments hold in place: lit's directives, lines that a test names, and `fmt: off`.

use std::cell::LazyCell;
use std::sync::LazyLock;

use memchr::memmem;
use regex_lite::Regex;

use crate::base::{LineIndex, Span, lines_around};

const SWITCHES: [&str; 2] = ["fmt:", "clang-format"];

/// `@+1`, `[[@LINE-2]]:5` and `[[# @LINE + 1]]`; or `a.mlir:12:5`, as tools print places.
static PLACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let relative = r"@ *(?:LINE *)?(?:(?<sign>[+-]) *(?<distance>\d+))? *(?:\]\])?";
    let absolute = r#"(?:\.mlir|\.td|\.pdll|<stdin>|\}\}|\]\]|"-|\s)"?:(?<line>\d+)"#;
    Regex::new(&format!(r"(?:{relative}|{absolute})(?<column>:\d)?")).ok()
});

#[derive(Default)]
pub(super) struct Pins {
    /// Nothing in these changes. Like the next, they are in order and apart.
    fixed: Vec<Span>,
    /// No line in these is removed.
    counted: Vec<Span>,
}

impl Pins {
    /// `fixed` are more stretches to leave alone.
    pub fn find(text: &str, fixed: Vec<Span>) -> Self {
        let mut pins = Self { fixed, counted: Vec::new() };
        let lines = LazyCell::new(|| LineIndex::new(text));
        let is_test = LazyCell::new(|| memmem::find(text.as_bytes(), b"RUN:").is_some());
        let (mut line, mut off) = (Span::default(), None);
        for at in memchr::memchr_iter(b'/', text.as_bytes()) {
            if !matches!(text.as_bytes().get(at + 1), Some(b'/' | b'*')) {
                continue;
            }
            if at >= line.end as usize {
                line = lines_around(text, (at..at).into());
            } else if line.len() > 1 << 12 {
                continue;
            }
            let comment = text[at..line.end as usize].trim_start_matches(['/', '*']).trim();
            let is_alone = text[line.start as usize..at].trim().is_empty();
            // Such a test checks a tool's messages, which quote its lines and their places.
            if comment.starts_with("RUN:") && comment.contains("2>&1") {
                off = Some(0);
                break;
            }
            match SWITCHES
                .iter()
                .find_map(|it| comment.strip_prefix(it)?.trim_start().split([' ', ':', '*']).next())
            {
                Some("off") => off = off.or(Some(line.start)),
                Some("on") => pins.fixed.extend(off.take().map(|it| Span::new(it, line.end))),
                _ if comment.starts_with("-----")
                    || is_alone && comment.is_empty() && *is_test
                    || is_directive(comment, || *is_test) =>
                {
                    pins.fixed
                        .push(Span::new(if is_alone { line.start } else { at as u32 }, line.end));
                }
                _ => {}
            }
            if comment.contains('@') || *is_test {
                pins.hold_places(comment, || (&*lines, line.start));
            }
        }
        pins.fixed.extend(off.map(|it| Span::new(it, text.len() as u32)));
        pins.counted.extend_from_slice(&pins.fixed);
        Self { fixed: merged(pins.fixed), counted: merged(pins.counted) }
    }

    fn hold_places<'a>(&mut self, comment: &str, own: impl Fn() -> (&'a LineIndex<'a>, u32)) {
        let has_number = comment.contains("@LINE") || comment.bytes().any(|it| it.is_ascii_digit());
        let places = PLACE.iter().filter(|_| has_number).flat_map(|it| it.captures_iter(comment));
        for place in places {
            let number = |name| place.name(name)?.as_str().parse::<u32>().ok();
            let (lines, start) = own();
            let here = lines.position(start).line;
            let (from, target) = match (number("line"), number("distance"), place.name("sign")) {
                (Some(line), ..) => (0, line.saturating_sub(1)),
                (_, Some(distance), Some(sign)) if sign.as_str() == "-" => {
                    (here, here.saturating_sub(distance))
                }
                (_, distance, _) => (here, here.saturating_add(distance.unwrap_or(0))),
            };
            let after = |line: u32| lines.line_start(line.saturating_add(1));
            self.counted
                .push(Span::new(lines.line_start(from.min(target)), after(from.max(target))));
            if place.name("column").is_some() {
                let start = lines.line_start(target);
                self.fixed.push(Span::new(start, after(target).saturating_sub(1).max(start)));
            }
        }
    }

    pub fn fixes(&self, span: Span) -> bool {
        covers(&self.fixed, span)
    }

    pub fn allows_removing(&self, line: Span) -> bool {
        !covers(&self.counted, line)
    }
}

/// FileCheck's prefixes are the test's own, so in a test any word in capitals is taken for one.
fn is_directive(comment: &str, is_test: impl Fn() -> bool) -> bool {
    let is_prefix = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c);
    let rest = comment.trim_start_matches(is_prefix);
    rest.len() < comment.len()
        && rest.starts_with([':', '{'])
        && !["TODO:", "FIXME:", "NOTE:"].iter().any(|it| comment.starts_with(it))
        && (comment.starts_with("CHECK") || is_test())
}

fn covers(spans: &[Span], span: Span) -> bool {
    spans[..spans.partition_point(|it| it.start <= span.start)]
        .last()
        .is_some_and(|it| it.covers(span))
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort();
    spans.dedup_by(|next, kept| {
        let is_joined = next.start <= kept.end;
        if is_joined {
            kept.end = kept.end.max(next.end);
        }
        is_joined
    });
    spans
}
