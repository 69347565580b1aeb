//! `pipeline TEXT`

use anyhow::Result;

use super::Outcome;
use super::common::Sources;
use super::output::{Checked, Reporting};
use crate::workspace::pipeline_environment;

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as `builtin.module(func.func(cse),canonicalize{max-iterations=2})`
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(Arguments { text, reporting, sources }: &Arguments) -> Result<Outcome> {
    let (workspace, here) = &sources.workspace_here()?;
    let language = workspace.language(here);
    let diagnostics =
        &crate::pipeline::check(text, &pipeline_environment(language.registry())).diagnostics;
    let report = reporting.report(&Checked { workspace, name: "<pipeline>", text, diagnostics });
    reporting.print(&[report], &[])
}
