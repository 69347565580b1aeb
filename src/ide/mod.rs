//! The features, one a file: a snapshot and a byte offset in, plain structs out.

mod catalog;
mod definition;
mod hover;
mod markdown;
mod outline;
mod page;
mod signature;
mod subject;
mod website;

use std::sync::Arc;

use ropey::Rope;

pub use catalog::{Catalog, spelling};
pub use definition::{Definition, definition};
pub use hover::{Hover, hover};
pub use outline::{Symbol, SymbolKind, outline};
pub use page::{Block, Page};

use crate::workspace::{Analysis, Workspace};

/// One version of one file.
#[derive(Clone)]
pub struct Snapshot {
    pub workspace: Arc<Workspace>,
    pub text: Rope,
    pub analysis: Arc<Analysis>,
}
