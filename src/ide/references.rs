//! Find references.

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

use super::{Place, Snapshot};
use crate::base::Cancel;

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

const FINDERS: &[Finder] = &[super::filecheck::references, super::pass_references::find];

/// Those in one file are next to each other.
pub fn references(snapshot: &Snapshot, offset: u32, search: &Search) -> Vec<Reference> {
    FINDERS.iter().find_map(|find| find(snapshot, offset, search)).unwrap_or_default()
}
