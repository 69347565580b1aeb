//! A file's text as an editor shows it, and the way back to its bytes.

use anyhow::{Context, Result};

use crate::base::Span;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";
const REPLACEMENT: &str = "\u{fffd}";

#[derive(PartialEq, Eq)]
pub struct Saved {
    /// Without a byte order mark, and with a replacement character for bytes that are not UTF-8.
    pub text: String,
    has_mark: bool,
    /// The file's bytes, if they are not UTF-8.
    invalid: Option<Vec<u8>>,
}

impl Saved {
    pub(super) fn decode(bytes: Vec<u8>) -> Self {
        let (mut text, invalid) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                (String::from_utf8_lossy(error.as_bytes()).into_owned(), Some(error.into_bytes()))
            }
        };
        let has_mark = text.starts_with(BYTE_ORDER_MARK);
        if has_mark {
            text.drain(..BYTE_ORDER_MARK.len());
        }
        Self { text, has_mark, invalid }
    }

    /// An edited `text`, saved as this was.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>> {
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let restored = self.invalid.as_ref().map(|saved| restore(saved, text));
        let restored = restored.map(|it| it.context("the change touches text that is not UTF-8"));
        Ok([mark.as_bytes(), restored.transpose()?.as_deref().unwrap_or(text.as_bytes())].concat())
    }
}

/// `text`, with each replacement character as the bytes that it stands for in `saved`.
fn restore(saved: &[u8], text: &str) -> Option<Vec<u8>> {
    let mut originals = saved.utf8_chunks().flat_map(|chunk| {
        let written = chunk.valid().matches(REPLACEMENT).map(str::as_bytes);
        written.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
    });
    let mut parts = text.split(REPLACEMENT);
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        bytes.extend(originals.next()?.iter().chain(part.as_bytes()));
    }
    originals.next().is_none().then_some(bytes)
}

/// An editor may send a byte order mark, which is no part of the first piece.
pub(super) fn without_mark(text: &str, piece: Span) -> Span {
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() as u32 } else { 0 };
    Span::new(mark.clamp(piece.start, piece.end), piece.end)
}
