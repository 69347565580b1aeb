//! The features, one a file: a snapshot and a byte offset in, plain structs out.

mod catalog;
mod completion;
mod definition;
mod expect;
mod filecheck;
mod fixes;
mod hover;
mod markdown;
mod outline;
mod page;
mod pass_references;
mod references;
mod signature;
mod subject;
mod website;

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

pub use catalog::{Catalog, spelling};
pub use completion::{Completion, Completions, completion_docs, completions};
pub use definition::definition;
pub use filecheck::{prepare_rename, rename};
pub use fixes::{QuickFix, quick_fixes};
pub use hover::{Hover, hover};
pub use outline::{Symbol, SymbolKind, outline};
pub use page::{Block, Page};
pub use references::{Reference, Search, references};

use crate::base::{Location, Span};
use crate::workspace::{Analysis, Workspace};

/// One version of one file.
#[derive(Clone)]
pub struct Snapshot {
    pub workspace: Arc<Workspace>,
    pub path: Arc<Path>,
    pub text: Rope,
    pub analysis: Arc<Analysis>,
}

/// Where a feature leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the text of the snapshot.
    InFile(Span),
    Elsewhere(Location),
}
