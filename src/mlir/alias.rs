//! The names of aliases, and what they stand for.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxBuildHasher, FxHashMap};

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
    /// It may go on with those of an earlier version of the piece.
    table: Arc<Table>,
    count: usize,
    /// A hash of the first `count`.
    digest: u64,
}

#[derive(Clone, Default)]
struct Table {
    in_order: Vec<(AliasName, AttrId)>,
    places: FxHashMap<AliasName, u32>,
}

impl Aliases {
    /// None yet, but defining the same ones again costs next to nothing.
    pub fn rewound(&self) -> Self {
        Self { table: self.table.clone(), count: 0, digest: 0 }
    }

    #[inline]
    pub fn get(&self, name: AliasName) -> Option<AttrId> {
        Some(self.defined().get(*self.table.places.get(&name)? as usize)?.1)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = AliasName> {
        self.defined().iter().map(|&(name, _)| name)
    }

    fn defined(&self) -> &[(AliasName, AttrId)] {
        &self.table.in_order[..self.count]
    }

    /// `name` must be new.
    pub fn define(&mut self, name: AliasName, value: AttrId) {
        if self.table.in_order.get(self.count) != Some(&(name, value)) {
            let Table { in_order, places } = Arc::make_mut(&mut self.table);
            for (stale, _) in in_order.drain(self.count..) {
                places.remove(&stale);
            }
            in_order.push((name, value));
            places.insert(name, self.count as u32);
        }
        self.count += 1;
        self.digest = FxBuildHasher.hash_one((self.digest, name, value));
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
