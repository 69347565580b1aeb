//! Writes messages to standard output, from any thread.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Response;
use tower_lsp_server::ls_types::notification::Notification;

use super::{Wire, uri};

#[derive(Clone, Copy)]
pub struct Output(pub Wire);

impl Output {
    pub fn notify<N: Notification>(self, params: N::Params) {
        self.write(json!({ "jsonrpc": "2.0", "method": N::METHOD, "params": params }));
    }

    pub fn respond(self, response: Response) {
        let (id, body) = response.into_parts();
        let mut message = json!({ "jsonrpc": "2.0", "id": id });
        match body {
            Ok(result) => message["result"] = result,
            Err(error) => message["error"] = json!(error),
        }
        self.write(message);
    }

    pub fn send(self, message: impl Serialize) {
        self.write(json!(message));
    }

    fn write(self, mut message: Value) {
        uri::unwrap_invalid(&mut message);
        let encode =
            if self.0.is_pretty { serde_json::to_string_pretty } else { serde_json::to_string };
        let Ok(body) = encode(&message) else { return };
        if self.0.is_logged {
            eprintln!("--> {body}");
        }
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut out = std::io::stdout().lock();
        // If the client is gone, the end of standard input stops the server.
        let _ = out.write_all(frame.as_bytes()).and_then(|()| out.flush());
    }
}
