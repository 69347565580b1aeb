//! The editor's features: a snapshot and a byte offset in, plain structs out.
//!
//! Each language has a folder, with one file a feature, and implements [`Features`].

mod answers;
mod catalog;
mod dumps;
mod features;
mod fixes;
mod formatting;
mod include_paths;
mod layout;
mod lenses;
mod lit;
mod markdown;
mod mlir;
mod page;
mod passes;
mod pdll;
mod requests;
mod signature;
mod tablegen;
mod website;

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

pub use answers::*;
pub use catalog::{Catalog, Topic, spelling};
pub use dumps::pass_diff;
use features::Features;
pub use fixes::{QuickFix, quick_fixes};
pub use formatting::{FORMAT_TRIGGERS, format, format_typed};
pub use lenses::{Lens, lenses};
pub use mlir::unused;
pub use page::{Block, Page};
pub use requests::*;

use crate::base::{Cancel, Location, Span};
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

/// What a search beyond one file needs.
#[derive(Default)]
pub struct Search {
    /// The open documents, which shadow the disk.
    pub buffers: Vec<(Arc<Path>, Rope)>,
    pub cancel: Cancel,
}
