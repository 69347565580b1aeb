//! Features in TableGen.

mod outline;

use super::{Features, Snapshot, Symbol};
use crate::workspace::{Content, TableGenFile};

pub(super) struct TableGen;

impl Features for TableGen {
    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        Some(outline::symbols(snapshot.workspace.tablegen_outline(file(snapshot)?)))
    }
}

fn file(snapshot: &Snapshot) -> Option<&TableGenFile> {
    if let Content::TableGen(file) = &snapshot.analysis.content { Some(file) } else { None }
}
