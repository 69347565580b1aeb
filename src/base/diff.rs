//! Shows how two texts differ.

use std::time::Duration;

use similar::TextDiff;

/// After this, the rest of a diff is coarser.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// Empty if they are equal.
pub fn unified_diff([old, new]: [&str; 2], [old_name, new_name]: [&str; 2]) -> String {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    diff.unified_diff().header(old_name, new_name).to_string()
}
