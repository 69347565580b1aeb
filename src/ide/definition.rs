//! Go to definition.

use super::subject::{Referent, Subject};
use super::{Place, Snapshot};
use crate::mlir::Target;

pub fn definition(snapshot: &Snapshot, offset: u32) -> Option<Place> {
    if let Some(definition) = snapshot.analysis.variables.definition(offset) {
        return Some(Place::InFile(definition));
    }
    let Subject { referent, catalog, .. } = Subject::at(snapshot, offset)?;
    match &referent {
        Referent::InIr(
            Target::Value { definition, .. }
            | Target::Block { definition }
            | Target::Symbol { definition, .. }
            | Target::Alias { definition, .. },
        ) => Some(Place::InFile(*definition)),
        Referent::InPipeline(named) => catalog.location_of(named).map(Place::Elsewhere),
        _ => catalog.location(referent.item()?).map(Place::Elsewhere),
    }
}
