//! What may be written next, given a pipeline or some options up to a cursor.

use super::options::{find_outside_brackets, open_value_length};
use super::syntax::{NESTING_LIMIT, options_length};
use super::text::is_space;
use crate::registry::pass::{FlagDef, PassOption, Passes, Shape, ValueType};

/// The word that is being typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prefix {
    pub typed: String,
    pub expected: Expected,
    /// It stands in MLIR outside a string.
    pub needs_quotes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    /// The anchor around a whole pipeline. `is_top` if that runs on the tool's input.
    Anchor {
        is_top: bool,
    },
    /// A pass or a nested anchor, under the anchor `op`.
    Element {
        op: Option<String>,
    },
    /// A pass, wherever it runs.
    Pass,
    /// A pass or a flag of the tool.
    Flag {
        has_dashes: bool,
    },
    Option {
        pass: String,
        given: Vec<String>,
    },
    Value(ValueType),
}

impl Prefix {
    pub(crate) fn new(typed: &str, expected: Expected) -> Self {
        Self { typed: typed.to_owned(), expected, needs_quotes: false }
    }

    pub(crate) fn of_pipeline(text: &str, passes: &Passes) -> Option<Self> {
        Reader { passes, depth: 0 }.pipeline(text, true)
    }

    pub(crate) fn of_options(pass: &str, text: &str, passes: &Passes) -> Option<Self> {
        Reader { passes, depth: 0 }.options(pass, text)
    }

    pub(crate) fn of_flag_value(flag: &FlagDef, text: &str) -> Option<Self> {
        let typed = if flag.is_list { text.rsplit(',').next()? } else { text };
        Some(Self::new(typed, Expected::Value(flag.value.clone())))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    passes: &'a Passes,
    /// How many options lie around the text.
    depth: usize,
}

impl Reader<'_> {
    fn pipeline(self, mut rest: &str, is_anchored: bool) -> Option<Prefix> {
        let mut anchors = Vec::new();
        let mut is_separated = true;
        while let Some(at) = rest.find([',', '(', ')', '{']) {
            let (name, punctuation) = (rest[..at].trim_matches(is_space), rest.as_bytes()[at]);
            rest = &rest[at + 1..];
            match punctuation {
                b'(' => anchors.push(name),
                b')' => _ = anchors.pop(),
                b'{' => match options_length(rest) {
                    Some(length) => rest = &rest[length + 1..],
                    None => return self.options(name, rest),
                },
                _ => {}
            }
            is_separated = matches!(punctuation, b',' | b'(');
        }
        let expected = match anchors.last() {
            None if is_anchored => Expected::Anchor { is_top: self.depth == 0 },
            anchor => {
                let op = anchor.filter(|anchor| anchor.contains('.'));
                Expected::Element { op: op.map(|&op| op.to_owned()) }
            }
        };
        is_separated.then(|| Prefix::new(rest.trim_start_matches(is_space), expected))
    }

    fn options(self, pass: &str, mut rest: &str) -> Option<Prefix> {
        let pass = self.passes.get(pass)?;
        let mut given = Vec::new();
        while let Some(at) = rest.find([' ', '=']) {
            let key = rest[..at].trim_matches(is_space);
            let has_value = rest[at..].starts_with('=');
            rest = &rest[at + 1..];
            if has_value {
                let length = open_value_length(rest);
                if length == rest.len() {
                    return self.value(pass.option(key)?, rest);
                }
                rest = &rest[length..];
            }
            given.push(key.to_owned());
        }
        Some(Prefix::new(rest, Expected::Option { pass: pass.name.clone(), given }))
    }

    fn value(self, option: &PassOption, text: &str) -> Option<Prefix> {
        let mut rest = without_opener(text);
        if option.shape != Shape::Scalar {
            while let Some(comma) = find_outside_brackets(rest, b',') {
                rest = &rest[comma + 1..];
            }
            rest = without_opener(rest);
        }
        let inner = Self { depth: self.depth + 1, ..self };
        match option.value {
            _ if self.depth >= NESTING_LIMIT => None,
            ValueType::Pipeline => inner.pipeline(rest, true),
            ValueType::Passes | ValueType::UncheckedPasses => inner.pipeline(rest, false),
            _ => Some(Prefix::new(rest, Expected::Value(option.value.clone()))),
        }
    }
}

/// Removes a quote or a brace that is still open.
fn without_opener(text: &str) -> &str {
    let text = text.trim_start_matches(is_space);
    let is_open = match text.chars().next() {
        Some('{') => options_length(&text[1..]).is_none(),
        Some(quote @ ('"' | '\'')) => !text[1..].contains(quote),
        _ => false,
    };
    text[usize::from(is_open)..].trim_start_matches(is_space)
}
