//! Completion in an `assemblyFormat`.

use std::sync::Arc;

use super::{Context, completion};
use crate::base::Span;
use crate::ide::{Completion, Completions, Kind, SnippetPart};
use crate::tablegen::names::Symbol;

/// A directive, with its blanks between `|`, and what it stands for.
type Directive = (&'static str, &'static str);

const OF_OPS: &[Directive] = &[
    ("attr-dict", "the attributes that the format does not name"),
    ("attr-dict-with-keyword", "the same, after `attributes`"),
    ("type(|$value|)", "the types of operands or results"),
    ("functional-type(|inputs|, |outputs|)", "the types, as those of a function"),
    ("operands", "all operands"),
    ("results", "all results"),
    ("regions", "all regions"),
    ("successors", "all successors"),
    ("prop-dict", "the properties that the format does not name"),
    ("oilist(|clauses|)", "optional clauses in any order"),
];
const OF_TYPES_AND_ATTRIBUTES: &[Directive] = &[
    ("params", "all parameters, with commas between them"),
    ("struct(|params|)", "parameters as `name = value`, in any order"),
];
const OF_ALL: &[Directive] = &[
    ("qualified(|$value|)", "a type or an attribute with its dialect"),
    ("custom<|Name|>(|arguments|)", "syntax that is written in C++"),
    ("ref(|$value|)", "passes something parsed earlier to `custom`"),
];

pub(super) fn completions(
    context: &Context<'_>,
    literal: Span,
    offset: u32,
    variables: &[Arc<Symbol>],
    is_of_op: bool,
) -> Option<Completions> {
    let before = &context.text[literal.start as usize..offset as usize];
    if before.is_empty() || before.matches('`').count() % 2 == 1 {
        return None;
    }
    let stem =
        before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '-'));
    let (stem, is_variable) = stem.strip_suffix('$').map_or((stem, false), |stem| (stem, true));
    let format = &context.text[literal.range()];
    let is_used = |name: &str| {
        format.split('$').skip(1).any(|it| {
            it.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next() == Some(name)
        })
    };
    let mut variables = variables.to_vec();
    let mut seen = rustc_hash::FxHashSet::default();
    variables.retain(|it| !it.name.is_empty() && seen.insert(it.name.clone()));
    variables.sort_by_key(|it| is_used(&it.name));
    let variable = |it: &Arc<Symbol>| Completion {
        label: format!("${}", it.name),
        text: format!("${}", it.name),
        ..completion::item(context, it)
    };
    let mut items: Vec<_> = variables.iter().map(variable).collect();
    if !is_variable {
        items.extend(
            if is_of_op { OF_OPS } else { OF_TYPES_AND_ATTRIBUTES }
                .iter()
                .chain(OF_ALL)
                .map(directive),
        );
    }
    Some(Completions {
        span: Span::new(literal.start + stem.len() as u32, offset),
        items,
        is_incomplete: false,
    })
}

fn directive((pattern, meaning): &Directive) -> Completion {
    let kinds = [SnippetPart::Text, SnippetPart::Placeholder].into_iter().cycle();
    let snippet = pattern
        .contains('|')
        .then(|| pattern.split('|').zip(kinds).map(|(text, kind)| kind(text.to_owned())).collect());
    let name = pattern.split(['(', '<']).next().unwrap_or(pattern);
    Completion { snippet, detail: (*meaning).to_owned(), ..Completion::new(name, Kind::Keyword) }
}
