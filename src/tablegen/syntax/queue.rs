//! Parses files on other threads, ahead of the evaluator.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Inclusion;
use super::ast::File;
use super::cache::Variant;

/// The files that nobody has started on, the next one last. Dropping it stops the helpers.
pub struct ParseQueue(Arc<Mutex<Vec<Arc<Variant>>>>);

impl ParseQueue {
    pub fn start(inclusions: &[Inclusion]) -> Self {
        let mut waiting: Vec<_> = inclusions.iter().filter(|it| !it.variant.is_parsed()).collect();
        waiting.sort_by_key(|inclusion| std::cmp::Reverse(inclusion.entry_order));
        let helper_count = rayon::current_num_threads().min(waiting.len()).saturating_sub(1);
        let queue = Arc::new(Mutex::new(waiting.iter().map(|it| it.variant.clone()).collect()));
        for _ in 0..helper_count {
            let queue = queue.clone();
            rayon::spawn(move || while parse_next(&queue) {});
        }
        Self(queue)
    }

    /// Rather than wait for a helper to finish `variant`, parses later files.
    pub fn file<'a>(&self, variant: &'a Variant) -> &'a File {
        while !variant.is_parsed() && parse_next(&self.0) {}
        variant.file()
    }
}

impl Drop for ParseQueue {
    fn drop(&mut self) {
        self.0.lock().clear();
    }
}

fn parse_next(queue: &Mutex<Vec<Arc<Variant>>>) -> bool {
    let next = queue.lock().pop();
    next.inspect(|variant| {
        variant.file();
    })
    .is_some()
}
