//! Features in MLIR.

mod definition;
mod hover;
mod outline;

use super::{Catalog, Features, Hover, Place, Snapshot, Symbol};
use crate::mlir::Target;
use crate::registry::Item;
use crate::workspace::{Content, MlirFile};

pub(super) struct Mlir;

impl Features for Mlir {
    fn hover(&self, snapshot: &Snapshot, offset: u32) -> Option<Hover> {
        hover::hover(snapshot, offset)
    }

    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        definition::definition(snapshot, offset)
    }

    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        Some(outline::symbols(file(snapshot)?.document.outline()))
    }
}

fn file(snapshot: &Snapshot) -> Option<&MlirFile> {
    if let Content::Mlir(file) = &snapshot.analysis.content { Some(file) } else { None }
}

fn catalog(snapshot: &Snapshot) -> Option<Catalog<'_>> {
    Some(Catalog { workspace: &snapshot.workspace, language: &file(snapshot)?.language })
}

/// The entry of the registry that a name stands for, if it is not defined in the file.
fn item(target: &Target) -> Option<Item<'_>> {
    match target {
        Target::Op(op) => Some(Item::Op(op)),
        Target::Def(kind, name) => Some(Item::Value(*kind, name)),
        _ => None,
    }
}
