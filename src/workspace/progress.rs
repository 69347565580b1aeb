//! Tells a front end that a .td file is being evaluated, for which a request may have to wait.

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub enum Progress {
    Began(Arc<Path>),
    Ended,
}

pub(super) type Observer = OnceLock<Box<dyn Fn(Progress) + Send + Sync>>;

pub(super) struct EndOnDrop<'a>(&'a Observer);

impl Progress {
    pub(super) fn during<'a>(observer: &'a Observer, path: &Arc<Path>) -> EndOnDrop<'a> {
        observer.get().inspect(|tell| tell(Self::Began(path.clone())));
        EndOnDrop(observer)
    }
}

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.get().inspect(|tell| tell(Progress::Ended));
    }
}
