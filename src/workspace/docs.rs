//! Prose and places for the snapshot's facts, read on demand from the installed .td files.

use std::sync::Arc;

use super::{Workspace, disk};
use crate::base::Cancel;
use crate::registry::{Definitions, Item, snapshot};

impl Workspace {
    /// Definitions, with their docs, that hold an item of the snapshot.
    pub fn installed_definitions(&self, item: Item<'_>) -> Option<Arc<Definitions>> {
        let installation = self.installation().filter(|it| it.is_snapshot_release())?;
        let root = snapshot::root_of(item)?;
        if let Some(known) = self.installed_definitions.lock().get(root) {
            return Some(known.clone());
        }
        let source = self.source(&disk::identity(&installation.include.join(root)))?;
        let evaluation = self.evaluate(source, None, &Cancel::default()).ok()?;
        let definitions = Arc::new(Definitions::read(&evaluation, &|_| true));
        self.installed_definitions.lock().insert(root, definitions.clone());
        Some(definitions)
    }
}
