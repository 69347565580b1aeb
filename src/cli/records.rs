//! `records FILE.td`

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use super::common::{Common, obeyed};
use super::output::{self, Checked, text};
use crate::base::Cancel;
use crate::tablegen::Source;
use crate::workspace::disk;

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    #[command(flatten)]
    common: Common,
}

pub fn run(Arguments { file, common }: &Arguments) -> Result<Outcome> {
    let source = Source { text: disk::read_text(file)?.into(), path: disk::identity(file) };
    let workspace = &obeyed(common.sources.workspaces().of(&source.path))?;
    let evaluation = workspace.evaluate(source.clone(), None, &Cancel::default())?;
    let (name, diagnostics) = (&file.to_string_lossy(), &evaluation.diagnostics());
    let checked = Checked { workspace, name, text: &source.text, diagnostics };
    eprint!("{}", text::render(&checked, output::has_colour(std::io::stderr())));
    if evaluation.has_errors() {
        return Ok(Outcome::FoundErrors);
    }
    output::write(|out| evaluation.write_json(out))?;
    Ok(Outcome::Success)
}
