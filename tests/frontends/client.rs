//! A small client that drives the real server over standard input and output.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::Folder;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub process: Child,
    incoming: Receiver<Value>,
    /// What arrived while something else was awaited.
    unread: Vec<Value>,
    /// Of requests and of versions.
    counter: i64,
    pub capabilities: Value,
}

impl Client {
    pub fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let text = json!({
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        });
        Self::with_capabilities(folder, arguments, json!({ "textDocument": text }))
    }

    pub fn with_capabilities(folder: &Folder, arguments: &[&str], capabilities: Value) -> Self {
        Self::initialized(
            folder,
            arguments,
            json!({ "rootUri": folder.uri(""), "capabilities": capabilities }),
        )
    }

    pub fn initialized(folder: &Folder, arguments: &[&str], params: Value) -> Self {
        Self::of_command(folder.command(arguments), params)
    }

    pub fn of_command(mut command: Command, params: Value) -> Self {
        let mut process = command.spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it))
        });
        let mut client =
            Self { process, incoming, unread: Vec::new(), counter: 0, capabilities: Value::Null };
        client.capabilities = client.request("initialize", params)["result"]["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &str) {
        self.process.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Sends a request, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.counter += 1;
        let id = self.counter;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        id
    }

    pub fn answer(&mut self, id: i64) -> Value {
        self.wait_for(|message| message["id"] == id && message.get("method").is_none())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.answer(id)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            let message = self.incoming.recv_timeout(PATIENCE);
            self.unread.push(message.unwrap_or_else(|error| panic!("{error}: {:#?}", self.unread)));
        }
    }

    /// Returns the version.
    pub fn open(&mut self, uri: &str, text: &str) -> i64 {
        self.counter += 1;
        let item = json!({ "uri": uri, "languageId": "", "version": self.counter, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.counter
    }

    /// Replaces columns of a line, and returns the new version.
    pub fn edit(&mut self, uri: &str, line: u32, columns: [u32; 2], text: &str) -> i64 {
        self.change(uri, json!([{ "range": range(line, columns), "text": text }]))
    }

    pub fn change(&mut self, uri: &str, changes: Value) -> i64 {
        self.counter += 1;
        let document = json!({ "uri": uri, "version": self.counter });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
        self.counter
    }

    /// The next diagnostics for this version, each as `line:start-end code`, counting from 0.
    pub fn diagnostics(&mut self, uri: &str, version: i64) -> Vec<String> {
        let message =
            self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        let line = |it: &Value| {
            let (start, end) = (&it["range"]["start"], &it["range"]["end"]);
            let code = it["code"].as_str().unwrap();
            format!("{}:{}-{} {code}", start["line"], start["character"], end["character"])
        };
        message["params"]["diagnostics"].as_array().unwrap().iter().map(line).collect()
    }

    pub fn hover(&mut self, uri: &str, line: u32, character: u32) -> String {
        let answer = self.request("textDocument/hover", at(uri, line, character));
        answer["result"]["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub fn definition(&mut self, uri: &str, line: u32, character: u32) -> Value {
        self.request("textDocument/definition", at(uri, line, character))["result"][0].clone()
    }

    /// Each as `file:line:start-end`, counting from 0.
    pub fn references(&mut self, uri: &str, line: u32, character: u32) -> Vec<String> {
        let mut params = at(uri, line, character);
        params["context"] = json!({ "includeDeclaration": true });
        let answer = self.request("textDocument/references", params);
        answer["result"].as_array().unwrap().iter().map(place).collect()
    }

    /// The title of each quick fix at a position, and what it makes of the ASCII `text`.
    pub fn fixes(&mut self, uri: &str, text: &str, line: u32, character: u32) -> Vec<[String; 2]> {
        let mut params = document(uri);
        params["range"] = range(line, [character; 2]);
        params["context"] = json!({ "diagnostics": [] });
        let answer = self.request("textDocument/codeAction", params);
        let outcome = |action: &Value| {
            let edits = action["edit"]["changes"][uri].as_array().unwrap();
            [action["title"].as_str().unwrap().to_owned(), edited(text, edits)]
        };
        answer["result"].as_array().unwrap().iter().map(outcome).collect()
    }

    pub fn outline(&mut self, uri: &str) -> Value {
        self.request("textDocument/documentSymbol", document(uri))["result"].take()
    }

    /// In MiB. Only Linux tells.
    #[allow(dead_code, reason = "the benchmarks use it")]
    pub fn peak_memory(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let kib = |status: String| {
            status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
        };
        status.ok().and_then(kib).map_or(f64::NAN, |kib| kib / 1024.0)
    }

    pub fn close_input(&mut self) {
        self.process.stdin = None;
    }

    /// Leaves standard input as it is.
    pub fn exit_status(mut self) -> Option<i32> {
        let _input = self.process.stdin.take();
        let ending =
            std::iter::repeat_with(|| self.incoming.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(ending, Some(RecvTimeoutError::Disconnected), "the server did not exit");
        self.process.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read_message(output: &mut BufReader<impl Read>) -> Option<Value> {
    let header = output.lines().next()?.ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.parse::<usize>().ok()? + 2];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn document(uri: &str) -> Value {
    json!({ "textDocument": { "uri": uri } })
}

pub fn at(uri: &str, line: u32, character: u32) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } })
}

pub fn range(line: u32, columns: [u32; 2]) -> Value {
    let [start, end] = columns.map(|character| json!({ "line": line, "character": character }));
    json!({ "start": start, "end": end })
}

/// A location as `file:line:start-end`, counting from 0.
pub fn place(location: &Value) -> String {
    let file = location["uri"].as_str().unwrap().rsplit('/').next().unwrap();
    let (start, end) = (&location["range"]["start"], &location["range"]["end"]);
    format!("{file}:{}:{}-{}", start["line"], start["character"], end["character"])
}

/// Applies text edits to an ASCII text.
pub fn edited(text: &str, edits: &[Value]) -> String {
    let offset = |position: &Value| {
        let [line, column] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
    };
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    edits.iter().rfold(text.to_owned(), |mut result, edit| {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
        result
    })
}
