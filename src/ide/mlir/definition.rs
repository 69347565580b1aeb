//! Go to definition.

use super::{catalog, file, item};
use crate::ide::{Place, Snapshot};
use crate::mlir::Target;

pub(super) fn definition(snapshot: &Snapshot, offset: u32) -> Option<Place> {
    match file(snapshot)?.document.mention_at(offset)?.target {
        Target::Value { definition, .. }
        | Target::Block { definition }
        | Target::Symbol { definition, .. }
        | Target::Alias { definition, .. } => Some(Place::InFile(definition)),
        target => catalog(snapshot)?.location(item(&target)?).map(Place::Elsewhere),
    }
}
