//! Expands the substitutions that a test defines. Those of lit's configuration become holes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::directives::{Directive, Keyword};
use crate::pipeline::Mapped;

/// How deep definitions may refer to each other.
const NESTING_LIMIT: usize = 32;
/// How many bytes of definitions one file may expand. Each level can double the text.
const EXPANSION_LIMIT: usize = 1 << 20;
/// How many ways of deciding its conditions are tried for one line.
const MOST_VARIANTS: usize = 32;

/// Substitutions that stand for one path. They are left as written, since any path is as good.
const PATHS: [&str; 11] = ["s", "S", "p", "t", "T", "/s", "/S", "/p", "/t", "/T", "basename_t"];

/// The text of each RUN directive as the shell receives it. One with `%if` gives two lines for
/// each condition, true and false, in which the other conditions are holes.
pub(super) fn run_lines(directives: &[Directive]) -> Vec<Mapped> {
    let mut expander = Expander { budget: EXPANSION_LIMIT, ..Expander::default() };
    let mut lines = Vec::new();
    for directive in directives {
        if directive.keyword == Keyword::Run {
            lines.extend(expander.variants(&directive.text));
        } else {
            expander.define(directive);
        }
    }
    lines
}

#[derive(Default)]
struct Expander<'a> {
    definitions: FxHashMap<&'a str, Definition<'a>>,
    budget: usize,
    /// What is supposed of the conditions, while a line is expanded.
    decided: Decisions<'a>,
    /// The conditions that became holes in it.
    undecided: Vec<&'a str>,
}

type Decisions<'a> = Vec<(&'a str, bool)>;

#[derive(Clone, Copy)]
struct Definition<'a> {
    /// The position of the name's first definition, which a redefinition keeps.
    rank: usize,
    text: &'a Mapped,
    body_start: usize,
}

/// Lit substitutes once, newest first, so a body sees only the names of a lower rank.
#[derive(Clone, Copy)]
struct Scope {
    below_rank: usize,
    depth: usize,
}

impl Scope {
    const ALL: Self = Self { below_rank: usize::MAX, depth: 0 };
}

impl<'a> Expander<'a> {
    fn define(&mut self, directive: &'a Directive) {
        let text = &directive.text;
        let Some((name, body)) = text.as_str().split_once('=') else { return };
        let name = name.trim();
        let rank = self.definitions.get(name).map_or(self.definitions.len(), |old| old.rank);
        let body_start = text.as_str().len() - body.trim_start().len();
        self.definitions.insert(name, Definition { rank, text, body_start });
    }

    fn variants(&mut self, source: &'a Mapped) -> Vec<Mapped> {
        let mut variants = Vec::new();
        // With the conditions that were in sight before the last decision.
        let mut pending = vec![(Decisions::new(), Vec::new())];
        let mut room = MOST_VARIANTS;
        while let Some((decided, in_sight)) = pending.pop() {
            self.decided = decided;
            let mut line = Mapped::default();
            self.expand(source, 0..source.as_str().len(), Scope::ALL, &mut line);
            let undecided = std::mem::take(&mut self.undecided);
            let new: Vec<_> = undecided.iter().filter(|it| !in_sight.contains(*it)).collect();
            let tried = new.len().min(room / 2);
            if tried == 0 || tried < new.len() {
                variants.push(line);
            }
            room -= 2 * tried;
            for (&condition, holds) in
                new[..tried].iter().rev().flat_map(|&it| [(it, false), (it, true)])
            {
                let decided = [&self.decided[..], &[(condition, holds)]].concat();
                pending.push((decided, undecided.clone()));
            }
        }
        variants
    }

    fn expand(&mut self, source: &'a Mapped, range: Range<usize>, scope: Scope, out: &mut Mapped) {
        let (text, mut at) = (&source.as_str()[..range.end], range.start);
        while let Some(percent) = text[at..].find('%').map(|offset| at + offset) {
            out.push_part(source, at..percent);
            at = percent + substitution_length(&text[percent..]);
            let written = &text[percent..at];
            if written == "%%" || written == "%" {
                out.push_part(source, percent..percent + 1);
            } else if is_path(&written[1..]) {
                out.push_part(source, percent..at);
            } else if let Some(definition) = self.spend_on(written, scope) {
                let inner = Scope { below_rank: definition.rank, depth: scope.depth + 1 };
                let body = definition.body_start..definition.text.as_str().len();
                self.expand(definition.text, body, inner, out);
            } else if let Some(branch) = self.branch_taken(written, scope) {
                let inner = Scope { depth: scope.depth + 1, ..scope };
                self.expand(source, percent + branch.start..percent + branch.end, inner, out);
            } else {
                out.push_hole(source, percent);
                // `%my-opt` is a tool whatever it expands to.
                if written.ends_with("-opt") {
                    out.push_part(source, at - "-opt".len()..at);
                }
            }
        }
        out.push_part(source, at..text.len());
    }

    /// The part of a conditional that counts, if `written` is one and its condition is decided.
    fn branch_taken(&mut self, written: &'a str, scope: Scope) -> Option<Range<usize>> {
        let Conditional { condition, then, otherwise, .. } =
            Conditional::parse(written).filter(|_| scope.depth < NESTING_LIMIT)?;
        let decision = self.decided.iter().find(|(decided, _)| *decided == condition);
        let is_new = self.undecided.len() < MOST_VARIANTS && !self.undecided.contains(&condition);
        if decision.is_none() && is_new {
            self.undecided.push(condition);
        }
        Some(if decision?.1 { then } else { otherwise })
    }

    fn spend_on(&mut self, name: &str, scope: Scope) -> Option<Definition<'a>> {
        let definition = *self.definitions.get(name)?;
        if definition.rank >= scope.below_rank || scope.depth >= NESTING_LIMIT {
            return None;
        }
        self.budget = self.budget.checked_sub(definition.text.as_str().len())?;
        Some(definition)
    }
}

/// Whether `name` is a path, perhaps numbered or suffixed as in `%t2` and `%t-out`.
fn is_path(name: &str) -> bool {
    let end = name.find(|c: char| c == '-' || c.is_ascii_digit()).unwrap_or(name.len());
    PATHS.contains(&&name[..end])
}

/// The length of the substitution that `text` starts with, or 1 for a lone `%`.
fn substitution_length(text: &str) -> usize {
    let through = |closer| text.find(closer).map_or(text.len(), |at| at + 1);
    match text.as_bytes().get(1) {
        Some(b'%') => 2,
        Some(b'{') => through('}'),
        Some(b'(') => through(')'),
        _ if text.starts_with("%if ") => {
            Conditional::parse(text).map_or(text.len(), |it| it.length)
        }
        next => {
            let start = if next == Some(&b'/') { 2 } else { 1 };
            let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            start + text.bytes().skip(start).take_while(is_name).count()
        }
    }
}

/// `%if condition %{then%}`, perhaps followed by `%else %{otherwise%}`.
struct Conditional<'a> {
    condition: &'a str,
    then: Range<usize>,
    otherwise: Range<usize>,
    length: usize,
}

impl<'a> Conditional<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (condition, body) = text.strip_prefix("%if ")?.split_once("%{")?;
        let then = branch(text, text.len() - body.len())?;
        let otherwise = match text[then.end + 2..].trim_start().strip_prefix("%else") {
            Some(rest) => branch(text, text.len() - rest.trim_start().strip_prefix("%{")?.len())?,
            None => then.end..then.end,
        };
        Some(Self { condition: condition.trim(), length: otherwise.end + 2, then, otherwise })
    }
}

/// From `start` to the `%}` that closes the branch.
fn branch(text: &str, start: usize) -> Option<Range<usize>> {
    let mut depth = 1_usize;
    let mut percents = text[start..].match_indices('%').map(|(at, _)| start + at);
    let end = percents.find(|&at| {
        let rest = &text[at..];
        depth += usize::from(rest.starts_with("%if ") || rest.starts_with("%else"));
        depth -= usize::from(rest.starts_with("%}"));
        depth == 0
    })?;
    Some(start..end)
}
