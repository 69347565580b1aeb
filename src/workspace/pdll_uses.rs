//! Finds the ops that .pdll files name.

use super::Workspace;
use crate::base::{Cancel, Location, Span};
use crate::tablegen::{Source, token_spans};

impl Workspace {
    /// Each `op<name>` and `Op<name>`, by path and position.
    pub fn op_uses_in_pdll(&self, op: &str, cancel: &Cancel) -> Vec<Location> {
        let located =
            self.pdll_files_with(op, cancel).into_iter().flat_map(|Source { path, text }| {
                spans_of(op, &text)
                    .into_iter()
                    .map(move |span| Location { path: path.clone(), span })
            });
        located.collect()
    }
}

/// PDLL's comments, strings and code blocks are those of TableGen.
fn spans_of(op: &str, text: &str) -> Vec<Span> {
    let tokens: Vec<_> = token_spans(text, 0).collect();
    let named = tokens.windows(3).filter_map(|it| {
        let rest = text[it[2].start as usize..].strip_prefix(op)?;
        let is_op = matches!(&text[it[0].range()], "op" | "Op") && &text[it[1].range()] == "<";
        (is_op && rest.trim_start().starts_with('>'))
            .then(|| Span::new(0, op.len() as u32).shifted(it[2].start))
    });
    named.collect()
}
