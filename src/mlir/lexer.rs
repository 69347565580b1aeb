//! MLIR's tokens.

use std::borrow::Cow;

use crate::base::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    End,
    /// A stray character, or a string that is not closed or has a bad escape.
    Invalid,
    Word,
    /// `@name`.
    Symbol,
    /// `#name`.
    Hash,
    /// `!name`.
    Bang,
    /// `%name`.
    Value,
    /// `^name`.
    Label,
    Integer,
    Float,
    String,
    LParen,
    RParen,
    LBrace,
    RBrace,
    LSquare,
    RSquare,
    Less,
    Greater,
    Comma,
    Colon,
    Equal,
    Arrow,
    Minus,
    Plus,
    Star,
    Question,
    Bar,
    Slash,
    Ellipsis,
    MetadataOpen,
    MetadataClose,
}

impl Kind {
    /// How to ask for it in a message.
    pub fn wanted(self) -> &'static str {
        match self {
            Self::End | Self::Invalid => "the end of the file",
            Self::Word => "a keyword",
            Self::Symbol => "a symbol such as `@name`",
            Self::Hash => "an attribute such as `#name`",
            Self::Bang => "a type such as `!name`",
            Self::Value => "a value such as `%name`",
            Self::Label => "a block such as `^name`",
            Self::Integer => "an integer",
            Self::Float => "a floating-point number",
            Self::String => "a string",
            Self::LParen => "`(`",
            Self::RParen => "`)`",
            Self::LBrace => "`{`",
            Self::RBrace => "`}`",
            Self::LSquare => "`[`",
            Self::RSquare => "`]`",
            Self::Less => "`<`",
            Self::Greater => "`>`",
            Self::Comma => "`,`",
            Self::Colon => "`:`",
            Self::Equal => "`=`",
            Self::Arrow => "`->`",
            Self::Minus => "`-`",
            Self::Plus => "`+`",
            Self::Star => "`*`",
            Self::Question => "`?`",
            Self::Bar => "`|`",
            Self::Slash => "`/`",
            Self::Ellipsis => "`...`",
            Self::MetadataOpen => "`{-#`",
            Self::MetadataClose => "`#-}`",
        }
    }

    /// The bracket that closes this one.
    pub fn closer(self) -> Kind {
        match self {
            Self::LParen => Self::RParen,
            Self::LBrace => Self::RBrace,
            Self::LSquare => Self::RSquare,
            Self::Less => Self::Greater,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Whether a line break comes between the token before and this one.
    pub starts_line: bool,
    pub span: Span,
}

const WORD: u8 = 1;
const NAME: u8 = 2;
const DIGIT: u8 = 4;
const HEX: u8 = 8;

/// Which runs each byte can continue.
static CLASSES: [u8; 256] = {
    let (mut classes, mut index) = ([0; 256], 0);
    while index < 256 {
        classes[index] = match index as u8 {
            b'0'..=b'9' => WORD | NAME | DIGIT | HEX,
            b'a'..=b'f' | b'A'..=b'F' => WORD | NAME | HEX,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' | b'$' | b'.' => WORD | NAME,
            b'-' => NAME,
            _ => 0,
        };
        index += 1;
    }
    classes
};

#[inline(always)]
fn run(bytes: &[u8], mut at: usize, class: u8) -> usize {
    while bytes.get(at).is_some_and(|&byte| CLASSES[byte as usize] & class != 0) {
        at += 1;
    }
    at
}

/// The end of the white space and comments at `at`, and whether they hold a line break.
#[inline(always)]
pub fn skip_trivia(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut broke = false;
    loop {
        match bytes.get(at) {
            Some(b' ' | b'\t' | 0) => at += 1,
            Some(b'\n' | b'\r') => (at, broke) = (at + 1, true),
            Some(b'/') if bytes.get(at + 1) == Some(&b'/') => {
                at = memchr::memchr2(b'\n', b'\r', &bytes[at..])
                    .map_or(bytes.len(), |length| at + length);
            }
            Some(0xef) if at == 0 && bytes.starts_with("\u{feff}".as_bytes()) => {
                (at, broke) = (3, true)
            }
            _ => return (at, broke),
        }
    }
}

/// The first token at or after `from`.
#[inline]
pub fn lex(text: &str, from: u32) -> Token {
    let bytes = text.as_bytes();
    let (start, broke) = skip_trivia(bytes, from as usize);
    let next = bytes.get(start + 1).copied().unwrap_or(0);
    let single = |kind| (kind, start + 1);
    let named = |kind| match run(bytes, start + 1, if next.is_ascii_digit() { DIGIT } else { NAME })
    {
        end if end == start + 1 => (Kind::Invalid, end),
        end => (kind, end),
    };
    let (kind, end) = match bytes.get(start) {
        None => (Kind::End, start),
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => (Kind::Word, run(bytes, start + 1, WORD)),
        Some(b'%') => named(Kind::Value),
        Some(b'0'..=b'9') => number(bytes, start),
        Some(b',') => single(Kind::Comma),
        Some(b':') => single(Kind::Colon),
        Some(b'=') => single(Kind::Equal),
        Some(b'(') => single(Kind::LParen),
        Some(b')') => single(Kind::RParen),
        Some(b'<') => single(Kind::Less),
        Some(b'>') => single(Kind::Greater),
        Some(b'[') => single(Kind::LSquare),
        Some(b']') => single(Kind::RSquare),
        Some(b'{') if bytes[start..].starts_with(b"{-#") => (Kind::MetadataOpen, start + 3),
        Some(b'{') => single(Kind::LBrace),
        Some(b'}') => single(Kind::RBrace),
        Some(b'!') => named(Kind::Bang),
        Some(b'^') => named(Kind::Label),
        Some(b'#') if bytes[start..].starts_with(b"#-}") => (Kind::MetadataClose, start + 3),
        Some(b'#') => named(Kind::Hash),
        Some(b'-') if next == b'>' => (Kind::Arrow, start + 2),
        Some(b'-') => single(Kind::Minus),
        Some(b'"') => string(bytes, start + 1, Kind::String),
        Some(b'@') if next == b'"' => string(bytes, start + 2, Kind::Symbol),
        Some(b'@') if next.is_ascii_alphabetic() || next == b'_' => {
            (Kind::Symbol, run(bytes, start + 1, WORD))
        }
        Some(b'+') => single(Kind::Plus),
        Some(b'*') => single(Kind::Star),
        Some(b'?') => single(Kind::Question),
        Some(b'|') => single(Kind::Bar),
        Some(b'/') => single(Kind::Slash),
        Some(b'.') if bytes[start..].starts_with(b"...") => (Kind::Ellipsis, start + 3),
        Some(_) => (Kind::Invalid, text.ceil_char_boundary(start + 1)),
    };
    Token { kind, starts_line: broke || from == 0, span: Span::new(start as u32, end as u32) }
}

fn number(bytes: &[u8], start: usize) -> (Kind, usize) {
    if bytes[start..].starts_with(b"0x") && run(bytes, start + 2, HEX) > start + 2 {
        return (Kind::Integer, run(bytes, start + 2, HEX));
    }
    let whole = run(bytes, start, DIGIT);
    if bytes.get(whole) != Some(&b'.') {
        return (Kind::Integer, whole);
    }
    let fraction = run(bytes, whole + 1, DIGIT);
    let digits = match bytes[fraction..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => fraction + 2,
        [b'e' | b'E', b'0'..=b'9', ..] => fraction + 1,
        _ => fraction,
    };
    (Kind::Float, run(bytes, digits, DIGIT))
}

/// The rest of a string whose opening quote ends at `at`.
pub fn string(bytes: &[u8], mut at: usize, mut kind: Kind) -> (Kind, usize) {
    while let Some(length) = memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..]) {
        at += length;
        match bytes[at..] {
            [b'"', ..] => return (kind, at + 1),
            [b'\n', ..] => return (Kind::Invalid, at - usize::from(bytes[at - 1] == b'\r')),
            [_, b'"' | b'\\' | b'n' | b't', ..] => at += 2,
            [_, high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => at += 3,
            _ => (at, kind) = (at + 1, Kind::Invalid),
        }
    }
    (Kind::Invalid, bytes.len())
}

/// How far it looked, and the end of the brackets that open at `start`, or else one that is never
/// closed. This reads characters, as MLIR does, since a dialect's body need not be made of tokens.
pub fn body(bytes: &[u8], start: u32) -> (usize, Result<u32, usize>) {
    let (mut at, mut open) = (start as usize, Vec::new());
    let outcome = loop {
        let Some(&byte) = bytes.get(at) else { break Err(open.pop()) };
        at += 1;
        match byte {
            b'<' | b'[' | b'(' | b'{' => open.push(at - 1),
            b'-' if bytes.get(at) == Some(&b'>') => at += 1,
            b'"' => at = string(bytes, at, Kind::String).1,
            b'/' if bytes.get(at) == Some(&b'/') => at = skip_trivia(bytes, at - 1).0,
            b'>' | b']' | b')' | b'}' => match open.pop() {
                Some(opener) if bytes[opener] + if byte == b')' { 1 } else { 2 } != byte => {
                    break Err(Some(opener));
                }
                _ if open.is_empty() => break Ok(at as u32),
                _ => {}
            },
            _ => {}
        }
    };
    (at, outcome.map_err(|opener| opener.unwrap_or(start as usize)))
}

/// The tokens of a piece, in which a dialect's type or attribute is one with its body. MLIR keeps
/// that as it is written if it does not know the dialect.
pub fn whole_tokens(text: &str, piece: Span) -> impl Iterator<Item = Token> {
    let (text, mut at) = (&text[..piece.end as usize], piece.start);
    std::iter::from_fn(move || {
        let mut token = lex(text, at);
        if matches!(token.kind, Kind::Hash | Kind::Bang)
            && text.as_bytes().get(token.span.end as usize) == Some(&b'<')
        {
            let (_, end) = body(text.as_bytes(), token.span.end);
            token.span.end = end.unwrap_or_else(|_| text.trim_ascii_end().len() as u32);
        }
        at = token.span.end;
        (token.kind != Kind::End).then_some(token)
    })
}

/// The bytes that a string token, with its quotes, stands for.
pub fn unquote(token: &str) -> Cow<'_, [u8]> {
    let mut rest = &token.as_bytes()[1..token.len() - 1];
    if memchr::memchr(b'\\', rest).is_none() {
        return Cow::Borrowed(rest);
    }
    let digit = |byte: u8| (byte as char).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', high, low, ..] => (digit(high) << 4 | digit(low), 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The text of a string token. One that is not UTF-8 keeps its escapes, so that different
/// strings stay different.
pub fn unquote_text(token: &str) -> Cow<'_, str> {
    let written = Cow::Borrowed(&token[1..token.len() - 1]);
    match unquote(token) {
        Cow::Borrowed(_) => written,
        Cow::Owned(bytes) => String::from_utf8(bytes).map_or(written, Cow::Owned),
    }
}

/// The name in `@name` or `@"name"`.
pub fn symbol_name(token: &str) -> Cow<'_, str> {
    let name = token.strip_prefix('@').unwrap_or(token);
    if name.starts_with('"') { unquote_text(name) } else { name.into() }
}
