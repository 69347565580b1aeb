//! Expands the substitutions that a test defines. Those of lit's configuration become holes.

use rustc_hash::FxHashMap;

use super::directives::{Directive, Keyword};
use super::mapped::Mapped;

/// How deep definitions may refer to each other.
const NESTING_LIMIT: usize = 32;
/// How many bytes of definitions one file may expand. Each level can double the text.
const EXPANSION_LIMIT: usize = 1 << 20;

/// Substitutions that stand for one path. They are left as written, since any path is as good.
const PATHS: [&str; 11] = ["s", "S", "p", "t", "T", "/s", "/S", "/p", "/t", "/T", "basename_t"];

/// The text of each RUN directive as the shell receives it.
pub(super) fn run_lines(directives: &[Directive]) -> Vec<Mapped> {
    let mut expander = Expander { definitions: FxHashMap::default(), budget: EXPANSION_LIMIT };
    let mut lines = Vec::new();
    for directive in directives {
        if directive.keyword == Keyword::Run {
            let mut line = Mapped::default();
            expander.expand(&directive.text, 0, Scope::ALL, &mut line);
            lines.push(line);
        } else {
            expander.define(directive);
        }
    }
    lines
}

struct Expander<'a> {
    definitions: FxHashMap<&'a str, Definition<'a>>,
    budget: usize,
}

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

    fn expand(&mut self, source: &Mapped, mut at: usize, scope: Scope, out: &mut Mapped) {
        let text = source.as_str();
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
                self.expand(definition.text, definition.body_start, inner, out);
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
        _ if text.starts_with("%if ") => conditional_length(text),
        next => {
            let start = if next == Some(&b'/') { 2 } else { 1 };
            let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            start + text.bytes().skip(start).take_while(is_name).count()
        }
    }
}

/// The length of `%if feature %{...%}`, with its `%else %{...%}` if it has one.
fn conditional_length(text: &str) -> usize {
    let mut depth = 0_usize;
    for (at, _) in text.match_indices('%') {
        let rest = &text[at..];
        if rest.starts_with("%if ") || rest.starts_with("%else") {
            depth += 1;
        } else if let Some(after) = rest.strip_prefix("%}") {
            depth = depth.saturating_sub(1);
            if depth == 0 && !after.trim_start().starts_with("%else") {
                return at + 2;
            }
        }
    }
    text.len()
}
