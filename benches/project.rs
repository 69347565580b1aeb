//! Times the real binary on a project with its own dialects.
//!
//!     cargo bench --bench project -- PROJECT TEST.mlir OP
//!
//! `OP` is an op of the project that the test uses. Its mnemonic is edited in its .td file.
#![allow(dead_code, reason = "the tests use the rest of their client")]
#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "this is a tool for developers")]

#[path = "../tests/frontends/client.rs"]
mod client;
#[path = "../tests/frontends/folder.rs"]
mod folder;
mod measure;

use std::path::{Path, PathBuf};

use client::Client;
use folder::Folder;
use measure::{median, timed};
use serde_json::json;

const ROUNDS: usize = 7;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audio");
    let (root, test, op) = match &arguments[..] {
        [root, test, op] => (root.as_str(), test.as_str(), op.as_str()),
        _ => (example, "test/simplify.mlir", "audio.reverse"),
    };
    let root = Path::new(root).canonicalize().unwrap();
    let project = Project { test: root.join(test), root, op };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| project.round()).collect();
    for (index, (name, _)) in rounds[0].iter().enumerate() {
        println!("{name:44}{:8.0}", median(rounds.iter().map(|round| round[index].1)));
    }
}

struct Project<'a> {
    root: PathBuf,
    test: PathBuf,
    op: &'a str,
}

impl Project<'_> {
    fn round(&self) -> [(&'static str, f64); 5] {
        let home = Folder::new(&[]);
        let (cold, _) = timed(|| self.open(&home));
        let (warm, mut client) = timed(|| self.open(&home));
        let edit = self.edit(&mut client);
        let check = || home.command(&["check", "."]).current_dir(&self.root).output().unwrap();
        check();
        [
            ("first diagnostics, empty cache (ms)", cold),
            ("first diagnostics, warm cache (ms)", warm),
            ("an edit to the .td shows in the test (ms)", edit),
            ("check ., warm cache (ms)", timed(check).0),
            ("the server's peak memory (MiB)", client.peak_memory()),
        ]
    }

    fn open(&self, home: &Folder) -> Client {
        let params = json!({ "rootUri": uri(&self.root), "capabilities": {} });
        let mut client = Client::initialized(home, &[], params);
        let version = client.open(&uri(&self.test), &std::fs::read_to_string(&self.test).unwrap());
        client.diagnostics(&uri(&self.test), version);
        client
    }

    /// The slower of the first edit and the one that takes it back.
    fn edit(&self, client: &mut Client) -> f64 {
        let (test, text) = (uri(&self.test), std::fs::read_to_string(&self.test).unwrap());
        let (line, column) = find(&text, &format!(" {} ", self.op), 0);
        let definition = client.definition(&test, line, column + 1);
        let file = definition["uri"].as_str().unwrap();
        let text = std::fs::read_to_string(file.strip_prefix("file://").unwrap()).unwrap();
        let opened = client.open(file, &text);
        client.diagnostics(file, opened);

        let mnemonic = format!("\"{}\"", self.op.split_once('.').unwrap().1);
        let (line, quote) =
            find(&text, &mnemonic, definition["range"]["start"]["line"].as_u64().unwrap() as usize);
        let mut keystroke = |columns, text| {
            client.edit(file, line, columns, text);
            client.wait_for(|message| message["params"]["uri"] == test);
        };
        let broken = timed(|| keystroke([quote + 1, quote + 1], "q")).0;
        broken.max(timed(|| keystroke([quote + 1, quote + 2], "")).0)
    }
}

/// The line and column of `wanted`, outside comments and from line `first` on.
fn find(text: &str, wanted: &str, first: usize) -> (u32, u32) {
    let code = (0..).zip(text.lines().map(|line| line.split("//").next().unwrap()));
    code.skip(first).find_map(|(line, text)| Some((line, text.find(wanted)? as u32))).unwrap()
}

fn uri(path: &Path) -> String {
    format!("file://{}", path.display())
}
