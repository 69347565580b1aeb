//! Finds the ops that .pdll files name.

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

use super::{FileKind, Workspace, disk};
use crate::base::{Cancel, Location, Span};
use crate::tablegen::token_spans;

impl Workspace {
    /// Each `op<name>` and `Op<name>`, by path and position. `buffers` shadow the disk.
    pub fn op_uses_in_pdll(
        &self,
        op: &str,
        buffers: &[(Arc<Path>, Rope)],
        cancel: &Cancel,
    ) -> Vec<Location> {
        let files = self.scope.search(cancel, |entry, below| {
            let is_open = || buffers.iter().any(|it| *it.0 == *entry.path());
            let is_wanted = self.config.kind_of(below) == Some(FileKind::Pdll) && !is_open();
            Some(spans_of(op, &is_wanted.then(|| disk::read_text(entry.path()))?.ok()?))
        });
        let open = buffers.iter().filter(|(path, _)| FileKind::of(path) == Some(FileKind::Pdll));
        let open = open.map(|(path, text)| (path.clone(), spans_of(op, &String::from(text))));
        let mut files: Vec<_> =
            files.into_iter().map(|(path, spans)| (Arc::from(path), spans)).chain(open).collect();
        files.sort();
        let located = files.into_iter().flat_map(|(path, spans)| {
            spans.into_iter().map(move |span| Location { path: path.clone(), span })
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
