//! Gives equal values one 32-bit id, from any number of threads.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

const RECENT: usize = 1 << 12;
const SHARDS: usize = 16;

pub(super) struct Interner<T> {
    values: boxcar::Vec<T>,
    /// Ids by hash. A file repeats a few values endlessly, and these are found without a lock.
    recent: Box<[AtomicU32]>,
    /// Entries are a hash and an id; with the hash at hand, growing reads no values.
    shards: [Mutex<HashTable<(u32, u32)>>; SHARDS],
}

impl<T: Hash + Eq> Interner<T> {
    pub fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            recent: (0..RECENT).map(|_| AtomicU32::new(0)).collect(),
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
        let guess = recent.load(Ordering::Relaxed);
        if is_key(guess) {
            return guess;
        }
        let short = hash as u32;
        let spread = |short: u32| u64::from(short).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut table = self.shards[(hash >> 48) as usize % SHARDS].lock();
        let id = match table.find(spread(short), |&(other, id)| other == short && is_key(id)) {
            Some(&(_, id)) => id,
            None => {
                let id = self.values.push(own(key)) as u32;
                table.insert_unique(spread(short), (short, id), |&(short, _)| spread(short));
                id
            }
        };
        recent.store(id, Ordering::Relaxed);
        id
    }
}
