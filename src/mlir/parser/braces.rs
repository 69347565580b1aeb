//! Finds braces without parsing, at the speed of `memchr`.

use crate::mlir::lexer::{self, Kind};

/// The offsets of the braces in a range that are in no string or comment, with +1 for each `{`
/// and -1 for each `}`.
pub fn scan(text: &str, start: u32, end: u32) -> impl Iterator<Item = (u32, i32)> {
    let bytes = &text.as_bytes()[..text.len().min(end as usize)];
    let (mut at, mut slash) = (start as usize, 0);
    std::iter::from_fn(move || {
        loop {
            let next = at + memchr::memchr3(b'{', b'}', b'"', bytes.get(at..)?)?;
            while slash < next {
                slash = at.max(slash);
                slash += memchr::memchr(b'/', &bytes[slash..]).unwrap_or(bytes.len() - slash);
                if slash < next && bytes[slash + 1] == b'/' {
                    break;
                }
                slash += usize::from(slash < next);
            }
            if slash < next {
                at = lexer::skip_trivia(bytes, slash).0;
                slash = at;
                continue;
            }
            at = next + 1;
            match bytes[next] {
                b'"' => at = lexer::string(bytes, at, Kind::String).1,
                brace => return Some((next as u32, if brace == b'{' { 1 } else { -1 })),
            }
        }
    })
}

/// How many more braces a range opens than it closes.
pub fn balance(text: &str, start: u32, end: u32) -> i32 {
    scan(text, start, end).map(|(_, step)| step).sum()
}

/// The `}` before `limit` that closes a region which is open at `start`.
pub fn closing(text: &str, start: u32, limit: u32) -> Option<u32> {
    let mut depth = 1;
    let closes = |&(_, step): &(u32, i32)| {
        depth += step;
        depth == 0
    };
    scan(text, start, limit).find(closes).map(|(at, _)| at)
}

#[cfg(test)]
mod tests {
    #[test]
    fn skips_strings_and_comments() {
        let text = "a/b { \"}//\" // } \"\n { / } \"\\\"{\" } }";
        let steps: Vec<_> = super::scan(text, 0, u32::MAX).map(|(_, step)| step).collect();
        assert_eq!(steps, [1, 1, -1, -1, -1]);
    }
}
