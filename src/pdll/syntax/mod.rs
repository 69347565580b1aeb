//! Parses PDLL. A file is cut into chunks, and only those whose text is new are parsed.

pub mod ast;
mod cut;
mod lower;
mod parser;
mod recover;
pub mod token;

use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::checks::LIMIT;
use super::{NESTING_LIMIT, SymbolKind};
use crate::base::{Diagnostic, Span};
use ast::{CallableKind, Chunk, Declaration};

/// The chunks of one analysis, by their text.
#[derive(Default)]
pub struct Chunks(FxHashMap<Arc<str>, Arc<Chunk>>);

impl Chunks {
    /// The chunks in a part of `text`, each with its span.
    pub fn parse(
        &mut self,
        text: &str,
        part: Span,
        earlier: Option<&Self>,
    ) -> Vec<(Span, Arc<Chunk>)> {
        let spans = cut::chunks(text, &token::tokens(text, part), part.end);
        spans.into_iter().map(|span| (span, self.chunk(&text[span.range()], earlier))).collect()
    }

    fn chunk(&mut self, text: &str, earlier: Option<&Self>) -> Arc<Chunk> {
        let known = self.0.get_key_value(text).or_else(|| earlier?.0.get_key_value(text));
        let (text, chunk) = match known {
            Some((text, chunk)) => (text.clone(), chunk.clone()),
            None => (text.into(), Arc::new(lower::chunk(text, recover::parse(text)))),
        };
        self.0.insert(text, chunk.clone());
        chunk
    }
}

fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this is nested more than {NESTING_LIMIT} deep, and not checked");
    Diagnostic::new(&LIMIT, span, message)
}

pub fn syntax_errors(text: &str, piece: Span) -> Vec<Diagnostic> {
    let chunks = Chunks::default().parse(text, piece, None);
    let errors = chunks.iter().flat_map(|(chunk, parsed)| {
        parsed.errors.iter().map(|it| it.clone().map_spans(|span| span.shifted(chunk.start)))
    });
    errors.collect()
}

/// The named patterns, constraints and rewrites of a text, found without reading its includes.
pub fn declared_names(text: &str) -> Vec<(ArcStr, SymbolKind, Span)> {
    let mut names = Vec::new();
    for (span, chunk) in Chunks::default().parse(text, (0..text.len()).into(), None) {
        for declaration in &chunk.declarations {
            let (name, kind) = match declaration {
                Declaration::Include { .. } => continue,
                Declaration::Pattern(pattern) => (&pattern.name, SymbolKind::Pattern),
                Declaration::Callable(callable) => match callable.kind {
                    CallableKind::Constraint => (&callable.name, SymbolKind::Constraint),
                    CallableKind::Rewrite => (&callable.name, SymbolKind::Rewrite),
                },
            };
            let name = name.iter().filter(|name| !name.text.is_empty());
            names.extend(name.map(|it| (it.text.clone(), kind, it.span.shifted(span.start))));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_parses_only_its_declaration() {
        let text = "Constraint A();\nPattern { erase _: Op; }\nRewrite B();\n";
        let edited = text.replace("_:", "root:");
        let (mut before, mut after) = (Chunks::default(), Chunks::default());
        let old = before.parse(text, (0..text.len()).into(), None);
        let new = after.parse(&edited, (0..edited.len()).into(), Some(&before));
        let reused: Vec<_> = old.iter().zip(&new).map(|(a, b)| Arc::ptr_eq(&a.1, &b.1)).collect();
        assert_eq!(reused, [true, false, true]);
    }
}
