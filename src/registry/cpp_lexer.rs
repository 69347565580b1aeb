//! Cuts C++ into tokens, each of which is a slice of the text.

use std::ops::Range;

const PAIRS: [&[u8]; 8] = [b"::", b"&&", b"||", b"==", b"!=", b"<=", b">=", b"->"];

/// Names, `$` placeholders, numbers, literals with their quotes, and punctuation. A preprocessor
/// directive is one token, and `>>` is two.
pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (length, is_token) = match rest.as_bytes() {
            [b'/', b'/', ..] => (line_length(rest), false),
            [b'/', b'*', ..] => (length_through(rest, 2, "*/"), false),
            [b'\\', b'\r' | b'\n', ..] => (1, false),
            _ => (token_length(rest), true),
        };
        tokens.extend(is_token.then(|| &rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Where a token of `text` stands in it.
pub fn range_of(token: &str, text: &str) -> Range<usize> {
    let start = token.as_ptr() as usize - text.as_ptr() as usize;
    start..start + token.len()
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| !c.is_ascii_digit()) && token.bytes().all(is_word)
}

/// The text that a string literal stands for. `None` for any other token.
pub fn string_value(token: &str) -> Option<String> {
    if let Some(raw) = token.strip_prefix("R\"") {
        let (delimiter, rest) = raw.split_once('(')?;
        let content = rest.strip_suffix('"')?.strip_suffix(delimiter)?.strip_suffix(')')?;
        return Some(content.replace("\r\n", "\n"));
    }
    let mut chars = token.strip_prefix('"')?.strip_suffix('"')?.chars().filter(|&c| c != '\r');
    let mut value = String::new();
    while let Some(c) = chars.next() {
        match (c, (c == '\\').then(|| chars.next()).flatten()) {
            (_, Some('\n')) => {}
            (_, Some('n')) => value.push('\n'),
            (_, Some('t')) => value.push('\t'),
            (_, Some(escaped)) => value.push(escaped),
            (c, None) => value.push(c),
        }
    }
    Some(value)
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    match bytes[0] {
        b'#' => directive_length(text),
        b'"' | b'\'' => quoted_length(bytes),
        b'0'..=b'9' => number_length(bytes),
        first if is_word(first) => {
            let length = bytes.iter().take_while(|&&byte| is_word(byte)).count();
            let is_raw = matches!(&text[..length], "R" | "LR" | "uR" | "UR" | "u8R");
            is_raw.then(|| raw_string_length(text, length)).flatten().unwrap_or(length)
        }
        _ if PAIRS.iter().any(|pair| bytes.starts_with(pair)) => 2,
        _ => text.ceil_char_boundary(1),
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

fn length_through(text: &str, from: usize, end: &str) -> usize {
    text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
}

/// Up to the first line break that no backslash hides.
fn line_length(text: &str) -> usize {
    let mut breaks = memchr::memchr_iter(b'\n', text.as_bytes());
    breaks.find(|&at| !text[..at].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}

/// A directive stops before a comment that runs on past its line.
fn directive_length(text: &str) -> usize {
    let line = &text[..line_length(text)];
    let opens_comment = |&at: &usize| !line[at..].contains("*/") && !line[..at].contains('"');
    line.rfind("/*").filter(opens_comment).unwrap_or(line.len())
}

/// A literal that is not closed ends with its line.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match bytes[at..] {
            [] | [b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [byte, ..] if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
}

/// The `'` in `1'000` opens no literal.
fn number_length(bytes: &[u8]) -> usize {
    let continues = |at: usize| match bytes[at] {
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
        byte => byte == b'.' || is_word(byte),
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

fn raw_string_length(text: &str, prefix: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let rest = text[prefix..].strip_prefix('"')?;
    let opener = rest.bytes().take(LONGEST_DELIMITER + 1).position(|byte| byte == b'(')?;
    Some(length_through(text, prefix + opener + 2, &format!("){}\"", &rest[..opener])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_comments_and_directives_hide_their_content() {
        let cases: [(&str, &[&str]); 7] = [
            (r#"a "b\"}" '"' 1'000 1.5e-3f"#, &["a", r#""b\"}""#, "'\"'", "1'000", "1.5e-3f"]),
            (r#"R"x(a)" })x" R "b""#, &[r#"R"x(a)" })x""#, "R", "\"b\""]),
            ("a // b \\\r\n c\n d /* } */ e", &["a", "d", "e"]),
            ("#define A \\\n {\nb", &["#define A \\\n {", "b"]),
            ("#endif /* a\n } */ b", &["#endif ", "b"]),
            ("\"open\nA<B<c::d>>", &["\"open", "A", "<", "B", "<", "c", "::", "d", ">", ">"]),
            ("é '\\é", &["é", "'\\é"]),
        ];
        for (text, expected) in cases {
            assert_eq!(tokens(text), expected);
        }
    }

    #[test]
    fn strings_are_unescaped() {
        assert_eq!(string_value(r#""a\"\\\n""#).unwrap(), "a\"\\\n");
        assert_eq!(string_value(r#"R"x(a\n)x""#).unwrap(), "a\\n");
        assert_eq!(string_value("'a'"), None);
    }
}
