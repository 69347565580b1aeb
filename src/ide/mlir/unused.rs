//! Names that editors show faded.

use super::query;
use crate::base::Diagnostic;
use crate::ide::Snapshot;

/// Finding them visits the whole file, which a keystroke in a larger one cannot wait for.
const LARGEST_FILE: usize = 1 << 20;
/// Each goes to the editor again with every keystroke.
const MOST_UNUSED: usize = 200;

/// The unused aliases and results of pure ops; none in a file that is large, or not MLIR.
pub fn unused(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let query = query(snapshot).filter(|_| snapshot.text.len_bytes() <= LARGEST_FILE);
    query.into_iter().flat_map(|query| query.unused()).take(MOST_UNUSED).collect()
}
