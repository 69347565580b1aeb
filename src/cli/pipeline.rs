//! `pipeline TEXT`

use anyhow::Result;

use super::Outcome;
use super::common::Common;
use super::output::{self, Checked, Report};
use crate::workspace::pipeline_environment;

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as `builtin.module(func.func(cse),canonicalize{max-iterations=2})`
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    common: Common,
}

pub fn run(Arguments { text, common }: &Arguments) -> Result<Outcome> {
    let (workspace, here) = &common.sources.workspace_here()?;
    let language = workspace.language(here);
    let diagnostics =
        &crate::pipeline::check(text, &pipeline_environment(language.registry())).diagnostics;
    let report =
        Report::new(common.format, &Checked { workspace, name: "<pipeline>", text, diagnostics });
    output::print_reports(common.format, &[report])
}
