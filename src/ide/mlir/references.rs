//! References and highlights.

use super::{catalog, item, query};
use crate::ide::{Place, Reference, Search, Snapshot};
use crate::mlir::{Occurrence, Reach};
use crate::workspace::MOST_USES_IN_FILE;

pub(super) fn highlights(snapshot: &Snapshot, offset: u32) -> Option<Vec<Reference>> {
    in_file(snapshot, offset, Reach::NEARBY)
}

pub(super) fn references(
    snapshot: &Snapshot,
    offset: u32,
    search: &Search,
) -> Option<Vec<Reference>> {
    let query = query(snapshot)?;
    // Values, blocks, symbols and aliases end with their file.
    if query.definition(offset).is_some() {
        return in_file(snapshot, offset, Reach::LIST);
    }
    let mut found = in_file(snapshot, offset, Reach::first(MOST_USES_IN_FILE))?;
    let target = query.mention_at(offset)?.target;
    let item = item(&target)?;
    let defined = catalog(snapshot)?.location(item).map(|it| (it, true));
    let used = snapshot.workspace.uses(item, &search.buffers, Some(&snapshot.path), &search.cancel);
    let all = defined.into_iter().chain(used.into_iter().map(|it| (it, false)));
    found.extend(
        all.map(|(it, is_definition)| Reference { place: Place::Elsewhere(it), is_definition }),
    );
    Some(found)
}

fn in_file(snapshot: &Snapshot, offset: u32, reach: Reach) -> Option<Vec<Reference>> {
    let reference = |Occurrence { span, is_definition }| Reference {
        place: Place::InFile(span),
        is_definition,
    };
    Some(query(snapshot)?.occurrences(offset, reach)?.into_iter().map(reference).collect())
}
