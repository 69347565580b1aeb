//! The names of aliases, and what they stand for.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::ir::{AttrId, Context, Name};

/// With its `#` or `!`. MLIR numbers the aliases that it prints, and may print one for each op, so
/// only the part before the number is interned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasName {
    stem: Name,
    /// Zero if there is none.
    number: u32,
}

impl AliasName {
    #[inline]
    pub fn new(text: &str, context: &Context) -> Self {
        let digits = text.bytes().rev().take(9).take_while(u8::is_ascii_digit).count();
        let digits = text[text.len() - digits..].trim_start_matches('0');
        Self {
            stem: context.name(&text[..text.len() - digits.len()]),
            number: digits.bytes().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')),
        }
    }

    pub fn spelled(self, context: &Context) -> String {
        match (context.text(self.stem), self.number) {
            (stem, 0) => stem.to_owned(),
            (stem, number) => format!("{stem}{number}"),
        }
    }
}

/// The aliases of a piece that are defined so far.
#[derive(Default)]
pub struct Aliases {
    values: FxHashMap<AliasName, AttrId>,
    /// A hash of `values`.
    digest: u64,
}

impl Aliases {
    #[inline]
    pub fn get(&self, name: AliasName) -> Option<AttrId> {
        self.values.get(&name).copied()
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = AliasName> {
        self.values.keys().copied()
    }

    pub fn define(&mut self, name: AliasName, value: AttrId) {
        self.values.insert(name, value);
        self.digest = rustc_hash::FxBuildHasher.hash_one((self.digest, name, value));
    }
}

/// Remembers with which aliases a test last passed, since most edits change none of them.
pub struct Passed(AtomicU64);

impl Default for Passed {
    fn default() -> Self {
        Self(u64::MAX.into())
    }
}

impl Passed {
    pub fn test(&self, aliases: &Aliases, test: impl FnOnce() -> bool) -> bool {
        let passes = self.0.load(Ordering::Relaxed) == aliases.digest || test();
        if passes {
            self.0.store(aliases.digest, Ordering::Relaxed);
        }
        passes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_spelled_as_it_was_written() {
        let context = &Context::default();
        for text in ["#loc", "#loc0", "#loc007", "#loc70", "#1", "!a1b", "#a12345678901234"] {
            assert_eq!(AliasName::new(text, context).spelled(context), text);
        }
    }
}
