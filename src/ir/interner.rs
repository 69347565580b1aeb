//! Gives equal values one 32-bit id, from any number of threads.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

const RECENT: usize = 1 << 12;
const SHARDS: usize = 16;

pub(super) struct Interner<T> {
    values: boxcar::Vec<T>,
    /// A hash above an id. A file repeats a few values endlessly, which are found without a lock.
    recent: Box<[AtomicU64]>,
    /// Entries are a hash and an id; with the hash at hand, growing reads no values.
    shards: [Mutex<HashTable<(u32, u32)>>; SHARDS],
}

impl<T: Hash + Eq> Interner<T> {
    pub fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            recent: (0..RECENT).map(|_| AtomicU64::new(0)).collect(),
            shards: std::array::from_fn(|_| Mutex::default()),
        }
    }

    pub fn len(&self) -> usize {
        self.values.count()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &T {
        &self.values[id as usize]
    }

    /// The id of the value that `key` borrows from, which `own` makes if it is new.
    #[inline]
    pub fn intern<Q, K>(&self, key: K, own: impl FnOnce(K) -> T) -> u32
    where
        T: Borrow<Q>,
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let hash = FxBuildHasher.hash_one(key.borrow());
        let recent = &self.recent[(hash >> 32) as usize % RECENT];
        let is_key =
            |id: u32| self.values.get(id as usize).is_some_and(|v| v.borrow() == key.borrow());
        let (short, guess) = (hash as u32, recent.load(Ordering::Relaxed));
        if (guess >> 32) as u32 == short && is_key(guess as u32) {
            return guess as u32;
        }
        let spread = |short: u32| u64::from(short).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut table = self.shards[(hash >> 48) as usize % SHARDS].lock();
        match table.find(spread(short), |&(other, id)| other == short && is_key(id)) {
            Some(&(_, id)) => {
                // Only now, so that values which are seen once push out nothing.
                recent.store(u64::from(short) << 32 | u64::from(id), Ordering::Relaxed);
                id
            }
            None => {
                let id = self.values.push(own(key)) as u32;
                table.insert_unique(spread(short), (short, id), |&(short, _)| spread(short));
                id
            }
        }
    }
}
