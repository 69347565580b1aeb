//! Cuts text into tokens, which is all that cutting a file and recovering from errors look at.

use memchr::memmem;

use crate::base::Span;

/// How the parser is given a token: as it is written, or as one of the constants below.
pub type Spelling = &'static str;

pub const NAME: Spelling = "x";
pub const INTEGER: Spelling = "0";
pub const STRING: Spelling = "\"\"";
pub const CODE: Spelling = "[{}]";
pub const INCLUDE: Spelling = "#include";
pub const OTHER_DIRECTIVE: Spelling = "#";
pub const JUNK: Spelling = "?";

pub const CORE_CONSTRAINTS: [Spelling; 6] =
    ["Attr", "Op", "Type", "TypeRange", "Value", "ValueRange"];
pub const STATEMENT_KEYWORDS: [Spelling; 5] = ["let", "erase", "replace", "rewrite", "return"];
/// These three may also name a variable.
pub const SOFT_KEYWORDS: [Spelling; 3] = ["op", "attr", "type"];
const OTHER_KEYWORDS: [Spelling; 8] =
    ["Pattern", "Constraint", "Rewrite", "OpName", "not", "with", "_", INCLUDE];
const PUNCTUATION: [Spelling; 15] =
    ["->", "=>", "=", ":", ";", ",", ".", "(", ")", "{", "}", "[", "]", "<", ">"];

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub spelling: Spelling,
    pub span: Span,
    pub starts_line: bool,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Sound,
    /// A string or a code block without its end.
    Unclosed,
    /// It is next to a mistake.
    Suspect,
    /// Recovery made it up. Its span is the gap in which it is missing.
    Invented,
}

pub fn keywords() -> impl Iterator<Item = Spelling> {
    let lists = [&CORE_CONSTRAINTS[..], &STATEMENT_KEYWORDS, &SOFT_KEYWORDS, &OTHER_KEYWORDS];
    lists.into_iter().flatten().copied()
}

pub fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The tokens of a part of `text`.
pub fn tokens(text: &str, part: Span) -> Vec<Token> {
    let text = &text[..part.end as usize];
    let (mut at, mut starts_line) = (part.start as usize, true);
    let last_code_end = memmem::rfind(&text.as_bytes()[at..], b"}]").map(|end| at + end);
    let mut tokens = Vec::new();
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if matches!(first, ' ' | '\t' | '\n' | '\r' | '\0') {
            starts_line |= first == '\n' || first == '\r';
            at += 1;
        } else if rest.starts_with("//") {
            at += line_length(rest);
        } else {
            let (spelling, length) = first_token(rest, first, last_code_end > Some(at));
            let state = if length.is_some() { State::Sound } else { State::Unclosed };
            let end = at + length.unwrap_or_else(|| line_length(rest));
            let starts_line = std::mem::take(&mut starts_line);
            tokens.push(Token { spelling, span: (at..end).into(), starts_line, state });
            at = end;
        }
    }
    tokens
}

/// There is no length if the token is never closed.
fn first_token(text: &str, first: char, may_close_code: bool) -> (Spelling, Option<usize>) {
    let run = |goes_on: fn(char) -> bool| {
        text[1..].find(|c| !goes_on(c)).map_or(text.len(), |length| length + 1)
    };
    match first {
        '"' => (STRING, string_length(text)),
        '[' if text.starts_with("[{") => {
            (CODE, may_close_code.then(|| text.find("}]")).flatten().map(|end| end + 2))
        }
        '0'..='9' => (INTEGER, Some(run(|c| c.is_ascii_digit()))),
        'a'..='z' | 'A'..='Z' | '_' | '#' => {
            let word = &text[..run(continues_word)];
            let other = if first == '#' { OTHER_DIRECTIVE } else { NAME };
            (keywords().find(|&it| it == word).unwrap_or(other), Some(word.len()))
        }
        _ => match PUNCTUATION.into_iter().find(|it| text.starts_with(it)) {
            Some(spelling) => (spelling, Some(spelling.len())),
            None => (JUNK, Some(first.len_utf8())),
        },
    }
}

fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = true;
    let mut line = text.bytes().take_while(|byte| !matches!(byte, b'\n' | b'\r'));
    let quote = line.position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    Some(quote? + 1)
}

/// What a string or a code block stands for.
#[derive(Debug, Default)]
pub struct Unquoted {
    pub value: String,
    /// For each byte of the value and for its end, the offset in the token.
    pub offsets: Vec<u32>,
    /// In the token.
    pub bad_escape: Option<Span>,
}

pub fn unquote(token: &str) -> Unquoted {
    let (opening, closing) = if token.starts_with('"') { (1, "\"") } else { (2, "}]") };
    let inner = token.get(opening..).unwrap_or_default();
    let inner = inner.strip_suffix(closing).unwrap_or(inner).as_bytes();
    let (mut bytes, mut unquoted, mut at) = (Vec::new(), Unquoted::default(), 0);
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    while at < inner.len() {
        let (byte, length) = match inner[at..] {
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                let byte = digit(high).unwrap_or(0) << 4 | digit(low).unwrap_or(0);
                // A lone byte above ASCII is no character, and its value never matters here.
                (if byte.is_ascii() { byte } else { b'?' }, 3)
            }
            [b'\\', ..] => {
                let escape = opening + at..token.ceil_char_boundary(opening + at + 2);
                unquoted.bad_escape.get_or_insert(escape.into());
                (b'\\', 1)
            }
            _ => (inner[at], 1),
        };
        bytes.push(byte);
        unquoted.offsets.push((opening + at) as u32);
        at += length;
    }
    unquoted.offsets.push((opening + at) as u32);
    Unquoted { value: String::from_utf8(bytes).unwrap_or_default(), ..unquoted }
}
