//! The files that locations in the IR name.

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

use super::{Workspace, disk};

impl Workspace {
    /// A relative `name` is tried from the folder of the file `from`, and from each folder above.
    pub fn find_source(&self, from: &Path, name: &str) -> Option<Arc<Path>> {
        let folders = from.ancestors().skip(1).chain([self.root()]);
        folders.map(|it| it.join(name)).find(|it| it.is_file()).map(|it| disk::identity(&it))
    }

    pub fn read_source(&self, path: &Path) -> Option<Rope> {
        Some(disk::read_text(path).ok()?.into())
    }
}
