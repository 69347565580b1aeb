//! Cuts a C++ expression into tokens.

/// Names, `$` placeholders, numbers, strings with their quotes, and punctuation.
pub fn tokens(mut text: &str) -> Vec<&str> {
    const PAIRS: [&str; 8] = ["::", "&&", "||", "==", "!=", "<=", ">=", "->"];
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return tokens };
        let through = |from: usize, end: &str| {
            text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
        };
        let length = match first {
            '/' if text.starts_with("//") || text.starts_with("/*") => {
                text = &text[through(2, if text.starts_with("//") { "\n" } else { "*/" })..];
                continue;
            }
            '"' => through(1, "\""),
            _ if is_word(first) => text.find(|c| !is_word(c)).unwrap_or(text.len()),
            _ if PAIRS.iter().any(|pair| text.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}
