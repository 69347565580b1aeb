//! URIs and paths.
//!
//! Some clients send URIs with raw brackets, spaces or non-ASCII, which the protocol's types refuse.
//! Those travel inside the server wrapped in a valid URI, and go back out as they came.

use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

const WRAPPER: &str = "as-sent:";

pub fn wrap_invalid(message: &mut Value) {
    for_each_uri(message, &|uri| {
        if uri.parse::<Uri>().is_err() {
            *uri = format!("{WRAPPER}{}", utf8_percent_encode(uri, NON_ALPHANUMERIC));
        }
    });
}

pub fn unwrap_invalid(message: &mut Value) {
    for_each_uri(message, &|uri| *uri = as_sent(uri));
}

fn for_each_uri(value: &mut Value, change: &dyn Fn(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_uri(item, change)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value {
            Value::String(uri) if key == "uri" || key.ends_with("Uri") => change(uri),
            // The edits of a `WorkspaceEdit` are keyed by URI.
            Value::Object(edits) if key == "changes" => {
                let entries = std::mem::take(edits).into_iter().map(|(mut uri, edits)| {
                    change(&mut uri);
                    (uri, edits)
                });
                *edits = entries.collect();
            }
            _ => for_each_uri(value, change),
        }),
        _ => {}
    }
}

pub fn as_sent(uri: &str) -> String {
    uri.strip_prefix(WRAPPER).map_or_else(|| uri.to_owned(), decoded)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// `None` for other schemes, such as `untitled:`.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let is_file = as_sent(uri.as_str()).split_once(':')?.0.eq_ignore_ascii_case("file");
    to_path_in_any_scheme(uri).filter(|_| is_file)
}

/// Editors open bytecode under a scheme of their own.
pub fn to_path_in_any_scheme(uri: &Uri) -> Option<PathBuf> {
    let uri = as_sent(uri.as_str());
    let (_, rest) = uri.split_once(':')?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = decoded(path);
    Some(PathBuf::from(match host {
        "" | "localhost" if cfg!(windows) => path.trim_start_matches('/').to_owned(),
        "" | "localhost" => path,
        _ => format!("//{host}{path}"),
    }))
}

pub fn from_path(path: &Path) -> Option<Uri> {
    // Canonical Windows paths start with this, which no client understands.
    Uri::from_file_path(path.to_str()?.trim_start_matches(r"\\?\"))
}
