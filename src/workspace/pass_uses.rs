//! Finds the tests that use a pass or an option.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use super::{Workspace, disk, pipeline_environment};
use crate::base::{Cancel, Location, Span};
use crate::lit;
use crate::mlir::PipelineSites;
use crate::pipeline::Named;
use crate::registry::Registry;

/// A larger file among the tests is their data, unless it is MLIR.
const LARGEST_OTHER_TEST: u64 = 4 << 20;

/// One search for the places that name any of `wanted`.
#[derive(Clone, Copy)]
pub struct PassUses<'a> {
    pub wanted: &'a [Named],
    pub registry: &'a Registry,
}

impl PassUses<'_> {
    pub fn in_text(self, text: &str) -> Vec<Span> {
        let is_written = |it: &Named| memmem::find(text.as_bytes(), it.word().as_bytes()).is_some();
        if !self.wanted.iter().any(is_written) {
            return Vec::new();
        }
        let env = pipeline_environment(self.registry);
        let mut found = lit::check(text, &env);
        found.extend(PipelineSites::find(text).check(text, &env, true));
        let uses = found.mentions.into_iter().filter(|it| self.wanted.contains(&it.named));
        uses.map(|mention| mention.span).collect()
    }

    /// In the workspace's tests on disk, but for those that `is_open` accepts.
    pub fn on_disk(
        self,
        workspace: &Workspace,
        is_open: impl Fn(&Path) -> bool + Sync,
        cancel: &Cancel,
    ) -> Vec<Location> {
        let files = workspace.scope.search(cancel, |entry, below| {
            let is_small = || entry.metadata().is_ok_and(|it| it.len() <= LARGEST_OTHER_TEST);
            let is_wanted =
                workspace.config.kind_of(below).is_some() || (is_among_tests(below) && is_small());
            let text = (is_wanted && !is_open(entry.path())).then(|| disk::read_text(entry.path()));
            Some(self.in_text(&text?.ok()?)).filter(|spans| !spans.is_empty())
        });
        let located = files.into_iter().flat_map(|(path, spans)| {
            let path: Arc<Path> = path.into();
            spans.into_iter().map(move |span| Location { path: path.clone(), span })
        });
        located.collect()
    }
}

/// Lit runs files in any language, such as Python or FIRRTL.
fn is_among_tests(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().contains("test")
}
