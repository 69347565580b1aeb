//! Searches large texts.

use memchr::memmem;
use rayon::prelude::*;

/// It stays in a core's cache from one needle to the next.
const BLOCK: usize = 128 << 10;

/// Whether any of the needles is in `text`, which is read from memory only once.
pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    let in_block = |block: usize| {
        needles.iter().any(|needle| {
            let end = text.len().min((block + 1) * BLOCK + needle.len());
            memmem::find(&text.as_bytes()[block * BLOCK..end], needle.as_bytes()).is_some()
        })
    };
    match text.len().div_ceil(BLOCK) {
        blocks @ ..16 => (0..blocks).any(in_block),
        blocks => (0..blocks).into_par_iter().any(in_block),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_needle_across_blocks() {
        for blocks in [1, 20] {
            let text = format!("{}needle", " ".repeat(blocks * BLOCK - 2));
            assert!(contains_any(&text, &["thread", "needle"]));
            assert!(!contains_any(&text, &["thread", "needles"]));
        }
    }
}
