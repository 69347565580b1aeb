//! Just enough lexing to find directives and includes, and to skip comments, strings and code.

use memchr::{memchr, memchr2};

use crate::base::Span;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy)]
pub struct Directive {
    pub kind: DirectiveKind,
    pub span: Span,
    /// The macro, or the included path without its quotes.
    pub name: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DirectiveKind {
    Define,
    Ifdef,
    Ifndef,
    Else,
    Endif,
    Include,
    UnclosedComment,
    UnclosedCode,
}

/// The paths on the `include` lines of a text, whether or not an `#ifdef` hides them.
pub fn included_names(text: &str) -> Vec<&str> {
    let includes = directives(text).filter(|directive| directive.kind == DirectiveKind::Include);
    includes.map(|directive| &text[directive.name.range()]).collect()
}

/// All of them, as if no text were inactive.
pub fn directives(text: &str) -> impl Iterator<Item = Directive> {
    let first = next_directive(text, content_start(text));
    std::iter::successors(first, |last| next_directive(text, last.span.end as usize))
}

/// The words, strings, code blocks and punctuation of a text, active or not.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    token_spans(text, 0).filter_map(|span| text.get(span.range()))
}

/// Where [`tokens`] are, from an offset that is between two.
pub fn token_spans(text: &str, mut at: usize) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    std::iter::from_fn(move || {
        let start = trivia_end(bytes, at);
        at = match bytes[start..] {
            [] => return None,
            [b'"', ..] => string_end(bytes, start),
            [b'[', b'{', ..] => code_end(bytes, start).unwrap_or(bytes.len()),
            [first, ..] if is_word(first) || b"$!".contains(&first) => word_end(bytes, start + 1),
            _ => text.ceil_char_boundary(start + 1),
        };
        Some((start..at).into())
    })
}

pub fn content_start(text: &str) -> usize {
    if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

/// The first directive of active text, from an offset that is between tokens.
pub fn next_directive(text: &str, from: usize) -> Option<Directive> {
    let bytes = text.as_bytes();
    let unclosed = |kind, at| {
        Some(Directive { kind, span: (at..bytes.len()).into(), name: (at..at + 2).into() })
    };
    let mut starts_line = from == content_start(text);
    let mut at = from;
    while let Some(&byte) = bytes.get(at) {
        let started_line = std::mem::take(&mut starts_line);
        at = match (byte, bytes.get(at + 1)) {
            (b'\n' | b'\r' | b' ' | b'\t', _) => {
                starts_line = started_line || matches!(byte, b'\n' | b'\r');
                at + 1
            }
            (b'/', Some(b'/')) => line_end(bytes, at),
            (b'/', Some(b'*')) => {
                starts_line = started_line;
                match block_comment_end(bytes, at) {
                    Some(end) => end,
                    None => return unclosed(DirectiveKind::UnclosedComment, at),
                }
            }
            (b'[', Some(b'{')) => match code_end(bytes, at) {
                Some(end) => end,
                None => return unclosed(DirectiveKind::UnclosedCode, at),
            },
            (b'"', _) => string_end(bytes, at),
            (b'#', _) if started_line => match directive_at(bytes, at) {
                Some(directive) => return Some(directive),
                None => at + 1,
            },
            _ if is_word(byte) || byte == b'$' => {
                let end = word_end(bytes, at + 1);
                if &bytes[at..end] == b"include"
                    && let Some(include) = include_at(bytes, at, end)
                {
                    return Some(include);
                }
                end
            }
            _ => at + 1,
        };
    }
    None
}

/// The first directive on a later line of inactive text, which need not consist of tokens.
pub fn next_inactive_directive(text: &str, from: usize) -> Option<Directive> {
    let bytes = text.as_bytes();
    let mut at = from;
    while at < bytes.len() {
        at = trivia_end(bytes, line_end(bytes, at));
        if bytes.get(at) == Some(&b'#')
            && let Some(directive) = directive_at(bytes, at)
        {
            return Some(directive);
        }
    }
    None
}

fn directive_at(bytes: &[u8], hash: usize) -> Option<Directive> {
    let keyword_end = word_end(bytes, hash + 1);
    let kind = match &bytes[hash + 1..keyword_end] {
        b"define" => DirectiveKind::Define,
        b"ifdef" => DirectiveKind::Ifdef,
        b"ifndef" => DirectiveKind::Ifndef,
        b"else" => DirectiveKind::Else,
        b"endif" => DirectiveKind::Endif,
        _ => return None,
    };
    let name = if matches!(kind, DirectiveKind::Else | DirectiveKind::Endif) {
        keyword_end..keyword_end
    } else {
        let blanks = bytes[keyword_end..].iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
        let start = keyword_end + blanks.count();
        start..word_end(bytes, start)
    };
    Some(Directive { kind, span: (hash..name.end).into(), name: name.into() })
}

fn include_at(bytes: &[u8], start: usize, keyword_end: usize) -> Option<Directive> {
    let quote = trivia_end(bytes, keyword_end);
    if bytes.get(quote) != Some(&b'"') {
        return None;
    }
    let end = string_end(bytes, quote);
    (end > quote + 1 && bytes[end - 1] == b'"').then(|| Directive {
        kind: DirectiveKind::Include,
        span: (start..end).into(),
        name: (quote + 1..end - 1).into(),
    })
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| is_word(byte)).count()
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

/// Skips white space and comments.
pub fn trivia_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = match bytes[at..] {
            [b' ' | b'\t' | b'\n' | b'\r', ..] => at + 1,
            [b'/', b'/', ..] => line_end(bytes, at),
            [b'/', b'*', ..] => block_comment_end(bytes, at).unwrap_or(bytes.len()),
            _ => return at,
        };
    }
}

pub fn block_comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut depth = 1;
    let mut at = start + 2;
    while depth > 0 {
        at += memchr2(b'*', b'/', &bytes[at..])?;
        match bytes[at..] {
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

/// As in LLVM, a `}` hides the character after it, so `}}]` does not end the block.
pub fn code_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 2;
    loop {
        at += memchr(b'}', &bytes[at..])? + 2;
        if *bytes.get(at - 1)? == b']' {
            return Some(at);
        }
    }
}

/// Just past the closing quote, or the end of the line if there is none.
pub fn string_end(bytes: &[u8], quote: usize) -> usize {
    let mut at = quote + 1;
    loop {
        at += match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}
