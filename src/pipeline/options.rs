//! Cuts the text between a pass's braces into keys, values and list elements.

use super::Text;

pub(super) struct Setting<'a> {
    /// Empty in the second half of `key =value`.
    pub(super) key: Text<'a>,
    /// `None` without `=`.
    pub(super) value: Option<Text<'a>>,
}

/// The settings in `text`. Only spaces separate them.
pub(super) fn settings(text: Text) -> Vec<Setting> {
    let mut settings = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let mut end = rest.str.find([' ', '=']).unwrap_or(rest.len());
        let key = unwrapped(rest.take(end));
        let mut value = None;
        if rest.str[end..].starts_with('=') {
            rest = rest.skip(end + 1);
            end = value_length(rest.str, false);
            value = Some(unwrapped(rest.take(end)));
        }
        rest = rest.skip(end).trim_start();
        settings.push(Setting { key, value });
    }
    settings
}

/// The elements of a list value.
pub(super) fn elements(list: Text) -> Vec<Text> {
    let mut elements = Vec::new();
    let mut rest = list;
    while let Some(comma) = find_outside_brackets(rest.str, b',') {
        elements.push(unwrapped(rest.take(comma)));
        rest = rest.skip(comma + 1);
    }
    if !list.is_empty() {
        elements.push(unwrapped(rest));
    }
    elements
}

/// The length of a value that is being typed, whose quote may be closed after the end of `text`.
pub(super) fn open_value_length(text: &str) -> usize {
    value_length(text, true)
}

/// A value ends at a space outside quotes and braces. An unclosed quote is an ordinary character.
fn value_length(text: &str, is_cut_short: bool) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b' ' if depth == 0 => break,
            b'"' | b'\'' => match closing_quote(bytes, at) {
                None if is_cut_short => return text.len(),
                closing => at = closing.unwrap_or(at),
            },
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    at
}

/// Trims, and removes one pair of quotes or braces.
fn unwrapped(text: Text) -> Text {
    let text = text.trim();
    let is_wrapped = match text.str.as_bytes() {
        [first @ (b'"' | b'\''), .., last] => first == last,
        [b'{', .., b'}'] => find_outside_brackets(&text.str[1..], b'}') == Some(text.len() - 2),
        _ => false,
    };
    if is_wrapped { text.slice(1..text.len() - 1).trim() } else { text }
}

/// Here an unclosed bracket or quote hides all that follows it.
pub(super) fn find_outside_brackets(text: &str, wanted: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut closers = Vec::new();
    let mut at = 0;
    loop {
        match *bytes.get(at)? {
            byte if byte == wanted && closers.is_empty() => return Some(at),
            byte if closers.last() == Some(&byte) => _ = closers.pop(),
            b'{' => closers.push(b'}'),
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'"' | b'\'' => at = closing_quote(bytes, at)?,
            _ => {}
        }
        at += 1;
    }
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    memchr::memchr(bytes[opening], &bytes[opening + 1..]).map(|offset| opening + 1 + offset)
}
