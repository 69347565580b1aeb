//! References to a FileCheck variable, and its renaming.

use super::{Place, Reference, Search, Snapshot};
use crate::base::{Edit, Span};
use crate::lit::RenameError;

pub(super) fn references(snapshot: &Snapshot, offset: u32, _: &Search) -> Option<Vec<Reference>> {
    let variables = &snapshot.analysis.variables;
    variables.name_at(offset)?;
    let reference = |span| Reference {
        place: Place::InFile(span),
        is_definition: variables.is_definition(span),
    };
    Some(variables.occurrences(offset).into_iter().map(reference).collect())
}

/// The name at the cursor, if it can be renamed.
pub fn prepare_rename(snapshot: &Snapshot, offset: u32) -> Option<Span> {
    snapshot.analysis.variables.name_at(offset)
}

pub fn rename(
    snapshot: &Snapshot,
    offset: u32,
    name: &str,
) -> Option<Result<Vec<Edit>, RenameError>> {
    prepare_rename(snapshot, offset)?;
    Some(snapshot.analysis.variables.rename(&String::from(&snapshot.text), offset, name))
}
