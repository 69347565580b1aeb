//! Features in the comments of a lit test.

pub(super) mod expect;

use super::{Features, Place, Reference, Renaming, Search, Snapshot};
use crate::base::Span;

/// FileCheck's variables.
pub(super) struct FileCheck;

impl Features for FileCheck {
    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        snapshot.analysis.variables.definition(offset).map(Place::InFile)
    }

    fn references(&self, snapshot: &Snapshot, offset: u32, _: &Search) -> Option<Vec<Reference>> {
        self.highlights(snapshot, offset)
    }

    fn highlights(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Reference>> {
        let variables = &snapshot.analysis.variables;
        variables.name_at(offset)?;
        let reference = |span| Reference {
            place: Place::InFile(span),
            is_definition: variables.is_definition(span),
        };
        Some(variables.occurrences(offset).into_iter().map(reference).collect())
    }

    fn prepare_rename(&self, snapshot: &Snapshot, offset: u32) -> Option<Span> {
        snapshot.analysis.variables.name_at(offset)
    }

    fn rename(&self, snapshot: &Snapshot, offset: u32, name: &str, _: &Search) -> Option<Renaming> {
        self.prepare_rename(snapshot, offset)?;
        Some(
            match snapshot.analysis.variables.rename(&String::from(&snapshot.text), offset, name) {
                Ok(edits) => {
                    Ok(edits.into_iter().map(|it| (Place::InFile(it.span), it.text)).collect())
                }
                Err(refusal) => Err(refusal.to_string()),
            },
        )
    }
}
