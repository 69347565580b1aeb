//! `describe NAME`

use anyhow::Result;

use super::common::Common;
use super::{Outcome, output};
use crate::ide::{Catalog, Page};

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as `arith.addi`, `!llvm.ptr`, `#gpu.address_space`, `scf`, `canonicalize` or `CSE`
    #[arg(allow_hyphen_values = true)]
    name: String,
    #[command(flatten)]
    common: Common,
}

pub fn run(Arguments { name, common }: &Arguments) -> Result<Outcome> {
    let (workspace, here) = &common.sources.workspace_here()?;
    let catalog = Catalog { workspace, language: &workspace.language(here) };
    let pages = catalog.describe_name(name);
    if pages.is_empty() {
        let similar = catalog.similar_names(name).join("`, `");
        let hint =
            if similar.is_empty() { similar } else { format!("; did you mean `{similar}`?") };
        eprintln!("error: no op, type, attribute, dialect or pass is named `{name}`{hint}");
        return Ok(Outcome::FoundErrors);
    }
    let texts: Vec<_> = pages.iter().map(Page::plain_text).collect();
    output::print(common.format, &pages, &(texts.join("\n\n---\n\n") + "\n"))?;
    Ok(Outcome::Success)
}
