//! Reads messages from standard input. A malformed one costs only itself.

use std::io::{self, BufRead, Read};

use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::{Wire, uri};

const LENGTH_HEADER: &str = "content-length:";
const DELIMITER: &str = "// -----";
/// A header's word is not taken for more memory than this.
const MOST_RESERVED: u64 = 256 << 20;

pub enum Incoming {
    /// Or a notification.
    Request(Request),
    Response(Response),
    /// With the answer to it.
    Malformed(Response),
}

/// The channel closes when standard input does.
pub fn start(wire: Wire) -> io::Result<UnboundedReceiver<Incoming>> {
    let (sender, receiver) = unbounded_channel();
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        let read = if wire.is_delimited { read_delimited } else { read_framed };
        while let Ok(Some(body)) = read(&mut input) {
            if wire.is_logged {
                eprintln!("<-- {}", String::from_utf8_lossy(&body));
            }
            if sender.send(decode(body)).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// Skips whatever precedes a length, so that it finds its feet again after a wrong one.
fn read_framed(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    while let Some(line) = read_line(input)? {
        if let Some((_, value)) = line.to_ascii_lowercase().rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::with_capacity(length.min(MOST_RESERVED) as usize);
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
    Ok(None)
}

fn read_delimited(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut body = String::new();
    while let Some(line) = read_line(input)? {
        match line.trim() {
            DELIMITER if !body.is_empty() => break,
            comment if comment.starts_with("//") => {}
            content => body.push_str(content),
        }
    }
    Ok((!body.is_empty()).then(|| body.into_bytes()))
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let count = input.read_until(b'\n', &mut line)?;
    Ok((count > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}

fn decode(body: Vec<u8>) -> Incoming {
    let parsed = serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&repaired(&body)));
    let Ok(mut message): Result<Value, _> = parsed else {
        return Incoming::Malformed(Response::from_error(Id::Null, Error::parse_error()));
    };
    uri::wrap_invalid(&mut message);
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    // Deserialising a `Request` would rebuild its parameters, which may be a whole file.
    let params = message.get_mut("params").map(Value::take);
    if let Some(method) = message.get("method").and_then(Value::as_str) {
        let mut request = Request::build(method.to_owned());
        if let Some(id) = id {
            request = request.id::<Id>(id);
        }
        return Incoming::Request(params.into_iter().fold(request, |it, p| it.params(p)).finish());
    }
    let invalid = || Response::from_error(id.unwrap_or(Id::Null), Error::invalid_request());
    serde_json::from_value(message)
        .map_or_else(|_| Incoming::Malformed(invalid()), Incoming::Response)
}

/// Replaces invalid UTF-8, and escaped surrogates without a partner, which editors' buffers may
/// hold. The replacement character is one UTF-16 unit too, so later edits still land right.
fn repaired(body: &[u8]) -> String {
    const ESCAPE: usize = r"\ud800".len();
    let mut text = String::from_utf8_lossy(body).into_owned();
    let unit = |text: &str, at: usize| {
        u16::from_str_radix(text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok()
    };
    let mut from = 0;
    while let Some(found) = text.as_bytes().get(from..).and_then(|it| memchr::memchr(b'\\', it)) {
        let at = from + found;
        from = match (unit(&text, at), unit(&text, at + ESCAPE)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at + 2 * ESCAPE,
            (Some(0xd800..=0xdfff), _) => {
                text.replace_range(at..at + ESCAPE, r"\ufffd");
                at + ESCAPE
            }
            _ => at + 2,
        };
    }
    text
}
