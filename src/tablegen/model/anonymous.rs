//! The names of anonymous records.
//!
//! The number in one is a hash of what made the record. A running count would change whenever an
//! earlier statement does, and then no later statement could be reused.

use std::ops::Range;

use arcstr::ArcStr;

pub const PREFIX: &str = "anonymous_";
/// The width is fixed, so that a name can be found again after more digits are pasted to it.
const DIGITS: usize = 20;

pub fn name(number: u64) -> ArcStr {
    arcstr::format!("{PREFIX}{number:0DIGITS$}")
}

pub fn number_of(name: &str) -> Option<u64> {
    name.strip_prefix(PREFIX).filter(|digits| digits.len() == DIGITS)?.parse().ok()
}

/// The numbers of the anonymous names in a text, each with its range.
pub fn numbers_in(text: &str) -> impl Iterator<Item = (Range<usize>, u64)> {
    text.match_indices(PREFIX).filter_map(|(offset, _)| {
        let digits = offset + PREFIX.len()..offset + PREFIX.len() + DIGITS;
        Some((digits.clone(), text.get(digits)?.parse().ok()?))
    })
}
