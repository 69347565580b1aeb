//! Find references.

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

use super::subject::{Referent, Subject};
use super::{Place, Snapshot, definition};
use crate::base::Cancel;
use crate::workspace::Content;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub place: Place,
    pub is_definition: bool,
}

/// What a search beyond one file needs.
#[derive(Default)]
pub struct Search {
    /// The open documents, which shadow the disk.
    pub buffers: Vec<(Arc<Path>, Rope)>,
    pub cancel: Cancel,
}

/// Finds the references to one kind of name. `None` if the cursor is on no such name.
type Finder = fn(&Snapshot, u32, &Search) -> Option<Vec<Reference>>;

const FINDERS: &[Finder] = &[super::filecheck::references, to_pass];

/// Those in one file are next to each other.
pub fn references(snapshot: &Snapshot, offset: u32, search: &Search) -> Vec<Reference> {
    FINDERS.iter().find_map(|find| find(snapshot, offset, search)).unwrap_or_default()
}

fn to_pass(snapshot: &Snapshot, offset: u32, _: &Search) -> Option<Vec<Reference>> {
    let Content::Mlir(file) = &snapshot.analysis.content else { return None };
    let Referent::InRunLine(named) = Subject::at(snapshot, offset)?.referent else { return None };
    let uses = file.run_lines.mentions.iter().filter(|mention| mention.named == named);
    let uses = uses.map(|it| Reference { place: Place::InFile(it.span), is_definition: false });
    let defined =
        definition(snapshot, offset).map(|place| Reference { place, is_definition: true });
    Some(defined.into_iter().chain(uses).collect())
}
