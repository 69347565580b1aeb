//! Parallel work that a job of rayon's may wait for.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::STACK_SIZE;

/// Loading happens under a lock. A rayon job that waits takes up other jobs, which could need that
/// lock; so the work goes to a pool of its own, through a thread that takes up nothing.
pub(super) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        ThreadPoolBuilder::new().stack_size(STACK_SIZE).panic_handler(drop).build().ok()
    });
    let Some(pool) = (items.len() > 1).then(|| POOL.as_ref()).flatten() else {
        return items.iter().map(work).collect();
    };
    let in_pool = || pool.install(|| items.par_iter().map(work).collect());
    let done = std::thread::scope(|scope| scope.spawn(in_pool).join());
    done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
