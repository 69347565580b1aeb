//! Times the real binary beside LLVM 22's servers and tools, on inputs that it makes itself.
//!
//!     cargo bench --bench race [-- INPUT...]
#![allow(dead_code, reason = "the tests use the rest of their client")]
#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "this is a tool for developers")]

#[path = "../../tests/frontends/client.rs"]
mod client;
#[path = "../../tests/frontends/folder.rs"]
mod folder;
mod inputs;
#[path = "../measure.rs"]
mod measure;

use std::process::{Command, Stdio};

use client::{Client, at, range};
use folder::Folder;
use inputs::{INPUTS, Input};
use measure::{median, timed};
use serde_json::{Value, json};

/// `mlir-lsp-server` is not, and takes the whole text for each keystroke.
const INCREMENTAL: u8 = 2;
const ROUNDS: usize = 3;
const SCALES: [usize; 2] = [1, 10];
const FIGURES: [&str; 4] = ["open (ms)", "edit (ms)", "memory (MiB)", "check (ms)"];
const REQUESTS: [&str; 20] = [
    "documentSymbol",
    "semanticTokens/full",
    "semanticTokens/range",
    "foldingRange",
    "codeLens",
    "documentLink",
    "inlayHint",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "completion",
    "signatureHelp",
    "selectionRange",
    "codeAction",
    "prepareCallHierarchy",
    "prepareRename",
    "rename",
    "rangeFormatting",
    "formatting",
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let include = folder::installed_mlir().expect("the other runner is LLVM 22");
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    for input in INPUTS.iter().filter(|it| is_wanted(it.name)) {
        let [small, large] = SCALES.map(|scale| Race::new(input, scale, &include).run());
        let growth = FIGURES.iter().zip(small.iter().zip(large));
        let growth: Vec<_> =
            growth.map(|(name, (small, large))| format!("{name} {:.1}x", large / small)).collect();
        println!("  ten times the input: {}\n", growth.join(", "));
    }
    if is_wanted("commands") {
        commands(&include);
        many_files();
    }
    if is_wanted("edits") {
        memory_over_edits();
    }
}

struct Race<'a> {
    input: &'a Input,
    include: &'a str,
    folder: Folder,
    file: String,
    text: String,
}

impl<'a> Race<'a> {
    fn new(input: &'a Input, scale: usize, include: &'a str) -> Self {
        let (file, text) = (format!("input.{}", input.extension), (input.make)(scale));
        Self { input, include, folder: Folder::new(&[(&file, &text)]), file, text }
    }

    /// Prints both sides, and gives ours.
    fn run(&self) -> [f64; 4] {
        println!("{}, {:.2} MB", self.input.name, self.text.len() as f64 / 1e6);
        let theirs = || if self.input.is_raced { self.round(self.theirs()) } else { [f64::NAN; 4] };
        let rounds = [(); ROUNDS].map(|()| [self.round(self.ours()), theirs()]);
        let [ours, theirs] = [0, 1].map(|side| {
            std::array::from_fn::<_, 4, _>(|it| median(rounds.iter().map(|round| round[side][it])))
        });
        for (name, (ours, theirs)) in FIGURES.iter().zip(ours.iter().zip(theirs)) {
            println!("  {name:14}{ours:9.1} against {theirs:9.1} {:7.1}x", theirs / ours);
        }
        let format = |_| timed(|| self.folder.run(&["fmt", "--check", &self.file])).0;
        println!("  fmt (ms)      {:9.1}", median((0..ROUNDS).map(format)));
        self.requests();
        ours
    }

    /// The server and the checker.
    fn ours(&self) -> [Command; 2] {
        [self.folder.command(&[]), self.folder.command(&["check", &self.file])]
    }

    fn theirs(&self) -> [Command; 2] {
        let [include, tablegen, pdll] = ["-I", "--tablegen-extra-dir=", "--pdll-extra-dir="]
            .map(|flag| format!("{flag}{}", self.include));
        let [server, checker]: [&[&str]; 2] = match self.input.extension {
            "td" => [
                &["tblgen-lsp-server-22", &tablegen],
                &["mlir-tblgen-22", "-gen-op-defs", &include],
            ],
            "pdll" => [&["mlir-pdll-lsp-server-22", &pdll], &["mlir-pdll-22", &include]],
            _ => [&["mlir-lsp-server-22"], &["mlir-opt-22", "--split-input-file"]],
        };
        let [server, mut checker] = [server, checker].map(|words| {
            let mut command = Command::new(words[0]);
            command
                .args(&words[1..])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            command
        });
        checker.arg(self.folder.path(&self.file)).args(["-o", "/dev/null"]);
        [server, checker]
    }

    fn round(&self, [server, mut checker]: [Command; 2]) -> [f64; 4] {
        let _ = std::fs::remove_dir_all(self.folder.path(folder::CACHE));
        let (open, mut client) = self.open(server);
        let mut version = 0;
        let mut keystroke = |typed| {
            version += 1;
            let message = self.keystroke(&client, version, typed);
            timed(|| {
                client.send(&message);
                published(&mut client, version)
            })
        };
        let pairs = [(); ROUNDS].map(|()| [keystroke("q"), keystroke("")]);
        assert!(
            pairs.iter().all(|[broken, mended]| broken.1 > 0 && mended.1 == 0),
            "a keystroke had no effect"
        );
        let [broken, mended] = [0, 1].map(|which| median(pairs.iter().map(|pair| pair[which].0)));
        let memory = client.peak_memory();
        drop(client);
        [
            open,
            broken.max(mended),
            memory,
            timed(|| checker.stdout(Stdio::null()).status().unwrap()).0,
        ]
    }

    /// The message that types a letter at the spot, or with none, deletes it again.
    fn keystroke(&self, client: &Client, version: i64, typed: &str) -> String {
        let ((line, column), sync) = (self.spot(), &client.capabilities["textDocumentSync"]);
        let change = if sync["change"] == INCREMENTAL {
            json!({ "range": range(line, [column, column + u32::from(typed.is_empty())]), "text": typed })
        } else {
            let (before, after) = self.text.split_at(self.offset());
            json!({ "text": ([before, typed, after].concat()) })
        };
        let document = json!({ "uri": self.folder.uri(&self.file), "version": version });
        let params = json!({ "textDocument": document, "contentChanges": [change] });
        json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params })
            .to_string()
    }

    /// From starting the process to the diagnostics, less the time to encode the text.
    fn open(&self, server: Command) -> (f64, Client) {
        let item = json!({ "uri": self.folder.uri(&self.file), "languageId": "", "version": 0, "text": self.text });
        let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": item } }).to_string();
        timed(|| {
            let mut client = Client::of_command(server, json!({ "capabilities": {} }));
            client.send(&message);
            published(&mut client, 0);
            client
        })
    }

    fn requests(&self) {
        let [server, _] = self.ours();
        let (mut client, uri, (line, column)) =
            (self.open(server).1, self.folder.uri(&self.file), self.spot());
        // Each request takes the fields that it knows.
        let mut params = at(&uri, line, column - 1);
        params["positions"] = json!([params["position"]]);
        params["range"] = range(line, [0, column]);
        params["newName"] = "renamed".into();
        params["context"] = json!({ "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false });
        params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
        let times = REQUESTS.map(|method| {
            let (time, answer) =
                timed(|| client.request(&format!("textDocument/{method}"), params.clone()));
            assert_ne!(answer["error"]["code"], -32602, "{method}: {answer}");
            format!("{method} {time:.1}")
        });
        println!("  requests (ms): {}", times.join(", "));
    }

    /// After a name in use, near the middle if there is one.
    fn offset(&self) -> usize {
        let (text, middle) = (&self.text, self.text.len() / 2);
        let start = text[middle..]
            .find(self.input.spot)
            .map(|at| middle + at)
            .or(text.find(self.input.spot));
        start.unwrap() + self.input.spot.len()
    }

    /// The same as a line and a column.
    fn spot(&self) -> (u32, u32) {
        let before = &self.text[..self.offset()];
        (before.matches('\n').count() as u32, before.rsplit('\n').next().unwrap().len() as u32)
    }
}

/// How many errors there are in this version.
fn published(client: &mut Client, version: i64) -> usize {
    let message = client.wait_for(|it| it["params"]["version"] == version);
    let is_error = |found: &&Value| found["severity"] == 1;
    message["params"]["diagnostics"].as_array().unwrap().iter().filter(is_error).count()
}

fn commands(include: &str) {
    let (folder, ops) = (Folder::new(&[]), format!("{include}/mlir/Dialect/Arith/IR/ArithOps.td"));
    let commands: [&[&str]; 5] = [
        &["pipeline", "builtin.module(func.func(cse))"],
        &["describe", "arith.addi"],
        &["list", "ops"],
        &["records", &ops],
        &["status"],
    ];
    for words in commands {
        let times = (0..ROUNDS).map(|_| timed(|| folder.run(words)).0);
        println!("{:10}{:7.1} ms", words[0], median(times));
    }
}

/// A folder of small tests, which `mlir-opt` takes one process each for, two at a time.
fn many_files() {
    let (folder, text) = (Folder::new(&[]), (INPUTS[0].make)(3));
    let names: Vec<_> = (0..500).map(|index| format!("{index}.mlir")).collect();
    names.iter().for_each(|name| folder.write(name, &text));
    let ours =
        median((0..ROUNDS).map(|_| timed(|| assert_eq!(folder.run(&["check"]).status, 0)).0));
    let check = |name: &String| {
        let mut command = Command::new("mlir-opt-22");
        assert!(
            command.arg(folder.path(name)).args(["-o", "/dev/null"]).status().unwrap().success()
        );
    };
    let (first, second) = names.split_at(names.len() / 2);
    let (theirs, _) =
        timed(|| rayon::join(|| first.iter().for_each(check), || second.iter().for_each(check)));
    println!(
        "check of {} files: {ours:.1} ms against {theirs:.1}, {:.1}x",
        names.len(),
        theirs / ours
    );
}

/// Each edit brings new names, which are long so that keeping them would show.
fn memory_over_edits() {
    let lines = [
        ("a.mlir", "func.func private @NAME(!a.b<NAME>) attributes {NAME = \"NAME\"}"),
        ("a.td", "class NAME { string NAME_field = \"NAME\"; } def NAME_def : NAME;"),
        ("a.pdll", "Pattern NAME => erase op<a.NAME> {NAME = attr<\"@NAME\">};"),
    ];
    let folder = Folder::new(&[]);
    for (name, line) in lines {
        let (mut client, uri) = (Client::start(&folder, &[]), &folder.uri(name));
        client.open(uri, "");
        let peaks = [0, 1, 2, 3].map(|quarter| {
            for count in quarter * 2_500..(quarter + 1) * 2_500 {
                let text = line.replace("NAME", &format!("{}{count}", "N".repeat(1_000)));
                let version = client.edit(uri, 0, [0, u32::MAX], &text);
                published(&mut client, version);
            }
            client.peak_memory()
        });
        println!("{name}, peak memory after each 2,500 edits (MiB): {peaks:.1?}");
    }
}
