//! Checks the pipelines of a .mlir file, wherever in it they are written.

use crate::lit::Script;
use crate::mlir::checks::UNKNOWN_DIALECT;
use crate::mlir::{Document, PipelineSites};
use crate::pipeline::{Analysis, Environment};
use crate::registry::Registry;
use crate::workspace::pipeline_environment;

/// What is found in the RUN lines, and what in the IR. Passes are loaded only if there are any.
pub(super) fn check(
    text: &str,
    script: Option<&Script>,
    sites: &PipelineSites,
    document: &Document,
    registry: &Registry,
) -> [Analysis; 2] {
    if script.is_none() && sites.is_empty() {
        return Default::default();
    }
    let env = pipeline_environment(registry);
    let run_lines = script.map(|it| it.check(&Environment { input: Some(document), ..env }));
    // A dialect that we lack comes with passes that we lack.
    let is_open = script.is_some_and(Script::may_use_other_passes)
        || document.diagnostics().iter().any(|found| *found.check == UNKNOWN_DIALECT);
    [run_lines.unwrap_or_default(), sites.check(text, &env, is_open)]
}
