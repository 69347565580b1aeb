//! Finds the name that was probably meant.

/// The candidate nearest to `written`, if it is near enough to be a slip of the hand.
pub fn nearest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    nearest_within(written, candidates, (written.len() / 3).clamp(1, 3))
}

/// The candidate nearest to `written`, at most `limit` edits away. Ties go to the first by name,
/// so that the answer does not depend on the order of a hash map.
pub fn nearest_within<S: AsRef<str>>(
    written: &str,
    candidates: impl IntoIterator<Item = S>,
    limit: usize,
) -> Option<S> {
    let own_letters = letters(written);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let name = candidate.as_ref();
            if name == written || name.len().abs_diff(written.len()) > limit {
                return None;
            }
            // Each letter that only one of them has takes an edit.
            let other = letters(name);
            let lacking =
                (own_letters & !other).count_ones().max((other & !own_letters).count_ones());
            if lacking as usize > limit {
                return None;
            }
            let distance = distance(written, name);
            (distance <= limit).then_some((distance, candidate))
        })
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}

/// The ASCII characters of a name as a set, in which some share a bit.
fn letters(name: &str) -> u64 {
    let ascii = name.bytes().filter(u8::is_ascii);
    ascii.fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
}

fn distance(a: &str, b: &str) -> usize {
    // The comparison is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 200;
    if a.eq_ignore_ascii_case(b) {
        0
    } else if a.len() > LONGEST {
        usize::MAX
    } else {
        strsim::osa_distance(a, b)
    }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_and_nothing_else() {
        assert_eq!(nearest("%lsh", ["%rhs", "%lhs"]), Some("%lhs"));
        assert_eq!(nearest("CSE", ["cse", "CSS"]), Some("cse"));
        assert_eq!(nearest("inline", ["canonicalize", "cse"]), None);
        assert_eq!(nearest("cse", ["cse"]), None);
    }
}
