//! Go to definition.

use super::Snapshot;
use super::subject::{Referent, Subject};
use crate::base::{Location, Span};
use crate::mlir::Target;
use crate::pipeline::Named;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    InFile(Span),
    InTableGen(Location),
}

pub fn definition(snapshot: &Snapshot, offset: u32) -> Option<Definition> {
    let Subject { referent, catalog, .. } = Subject::at(snapshot, offset)?;
    match &referent {
        Referent::InIr(
            Target::Value { definition, .. }
            | Target::Block { definition }
            | Target::Symbol { definition, .. }
            | Target::Alias { definition, .. },
        ) => Some(Definition::InFile(*definition)),
        Referent::InRunLine(Named::Option { pass, option }) => {
            catalog.option_location(pass, option).map(Definition::InTableGen)
        }
        _ => catalog.location(referent.item()?).map(Definition::InTableGen),
    }
}
