//! `list KIND`

use anyhow::Result;

use super::common::Common;
use super::{Outcome, output};
use crate::ide::{Catalog, spelling};
use crate::registry::{Item, ValueKind};

#[derive(clap::Args)]
pub struct Arguments {
    kind: Kind,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    Dialects,
    Ops,
    Types,
    Attributes,
    Passes,
}

pub fn run(Arguments { kind, common }: &Arguments) -> Result<Outcome> {
    let (workspace, here) = &common.sources.workspace_here()?;
    let catalog = Catalog { workspace, language: &workspace.language(here) };
    let items = catalog.items().filter(|&item| kind_of(item) == *kind);
    let names: Vec<_> = items.map(spelling).collect();
    let lines: String = names.iter().flat_map(|name| [name, "\n"]).collect();
    output::print(common.format, &names, &lines)?;
    Ok(Outcome::Success)
}

fn kind_of(item: Item<'_>) -> Kind {
    match item {
        Item::Dialect(_) => Kind::Dialects,
        Item::Op(_) => Kind::Ops,
        Item::Value(ValueKind::Type, _) => Kind::Types,
        Item::Value(ValueKind::Attr, _) => Kind::Attributes,
        Item::Pass(_) => Kind::Passes,
    }
}
