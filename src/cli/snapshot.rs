//! `snapshot FILE`

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use super::common::Sources;
use crate::workspace::disk;

#[derive(clap::Args)]
pub struct Arguments {
    /// The bundled one is `src/registry/snapshot.jsonl`
    file: PathBuf,
    /// Write nothing, and exit with 1 if the file would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(Arguments { file, check, sources }: &Arguments) -> Result<Outcome> {
    let snapshot = sources.workspace_here()?.0.generate_snapshot()?;
    if !check {
        disk::write_text(file, &snapshot)?;
    } else if disk::read_text(file)? != snapshot {
        eprintln!("error: `{}` is stale; run this again without `--check`", file.display());
        return Ok(Outcome::FoundErrors);
    }
    Ok(Outcome::Success)
}
