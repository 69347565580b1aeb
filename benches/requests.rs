//! Times every request at a position in a large file, through the real binary.
//!
//!     cargo bench --bench requests [-- FILE.mlir...]
//!
//! With no file, it makes two of 15 MB: one of many functions, and one of a single function.
#![allow(dead_code, reason = "the tests use the rest of their client")]
#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "this is a tool for developers")]

#[path = "../tests/frontends/client.rs"]
mod client;
#[path = "../tests/frontends/folder.rs"]
mod folder;
mod measure;

use std::collections::BTreeMap;
use std::fmt::Write;

use client::{Client, at};
use folder::{BUNDLED, Folder};
use measure::timed;
use serde_json::{Value, json};

const SIZE: usize = 15 << 20;
const POSITIONS: usize = 200;
/// The lines that an editor shows at once.
const SCREEN: u32 = 60;
const AT_POSITION: [&str; 9] = [
    "hover",
    "definition",
    "documentHighlight",
    "references",
    "prepareRename",
    "rename",
    "completion",
    "signatureHelp",
    "prepareCallHierarchy",
];

fn main() {
    let files: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if files.is_empty() {
        run("many functions", &generated(8));
        run("one function", &generated(usize::MAX));
    }
    files.iter().for_each(|file| run(file, &std::fs::read_to_string(file).unwrap()));
}

/// Functions of up to `steps` blocks, each of which calls the function before.
fn generated(steps: usize) -> String {
    let mut text =
        "#map = affine_map<(i) -> (i * 2)>\nfunc.func private @f0(f32) -> f32\n".to_owned();
    let mut function = 0;
    while text.len() < SIZE {
        let callee = function;
        function += 1;
        writeln!(
            text,
            "func.func @f{function}(%v0: f32) -> f32 {{\n  %m0 = memref.alloc() : memref<64xf32>"
        )
        .unwrap();
        let mut step = 0;
        while step < steps && text.len() < SIZE {
            let (last, n) = (step, step + 1);
            write!(
                text,
                "  %m{n} = memref.cast %m{last} : memref<64xf32> to memref<64xf32>
  %size{n} = arith.constant {n} : index
  %sum{n} = scf.for %i = %size{n} to %size{n} step %size{n} iter_args(%sum = %v{last}) -> f32 {{
    %j = affine.apply #map(%i)
    %item = memref.load %m{n}[%j] : memref<64xf32>
    %next = arith.addf %sum, %item fastmath<nnan> : f32
    scf.yield %next : f32
  }}
  %less{n} = arith.cmpf olt, %sum{n}, %v{last} : f32
  %result{n} = call @f{callee}(%sum{n}) : (f32) -> f32
  cf.cond_br %less{n}, ^b{n}(%result{n} : f32), ^b{n}(%sum{n} : f32)
^b{n}(%v{n}: f32):
"
            )
            .unwrap();
            step = n;
        }
        writeln!(text, "  return %v{step} : f32\n}}").unwrap();
    }
    text
}

/// Evenly spread lines, and in each a position just inside one of its words.
fn positions(text: &str) -> Vec<(u32, u32)> {
    let lines: Vec<_> = text.lines().collect();
    let position = |index: usize| {
        let number = (index * lines.len() / POSITIONS + index % 13).min(lines.len() - 1);
        let line = lines[number].as_bytes();
        let is_start =
            |&at: &usize| line[at] != b' ' && (at == 0 || b" ([".contains(&line[at - 1]));
        let starts: Vec<_> =
            (0..line.len()).filter(is_start).filter(|&at| !b":=-{}".contains(&line[at])).collect();
        let column = starts.get(index % starts.len().max(1)).map_or(0, |start| start + 1);
        (number as u32, column as u32)
    };
    (0..POSITIONS).map(position).collect()
}

fn run(name: &str, text: &str) {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), folder.uri("large.mlir"));
    let version = client.open(&uri, text);
    let findings = client.diagnostics(&uri, version).len();
    let mut samples: BTreeMap<&str, Vec<(f64, usize)>> = BTreeMap::new();
    let mut ask = |method: &'static str, params: Value| {
        let full = if method.starts_with("callH") {
            method.into()
        } else {
            format!("textDocument/{method}")
        };
        let (time, mut reply) = timed(|| client.request(&full, params));
        assert!(reply["error"].is_null(), "{method}: {reply}");
        let result = reply["result"].take();
        let size = if result.is_null() { 0 } else { result.to_string().len() };
        // A renaming cannot be cut short, so it takes as long as the name has places.
        let places = result["changes"][&uri].as_array().map_or(0, Vec::len);
        let row = if places > 1_000 { "rename, over 1,000 places" } else { method };
        samples.entry(row).or_default().push((time, size));
        result
    };
    for (line, character) in positions(text) {
        // A server ignores the members that a request does not have.
        let mut params = at(&uri, line, character);
        params["context"] =
            json!({ "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false });
        params["newName"] = json!("renamed");
        params["positions"] = json!([params["position"]]);
        let [start, end] =
            [line, line + SCREEN].map(|line| json!({ "line": line, "character": 0 }));
        params["range"] = json!({ "start": start, "end": end });
        for method in
            AT_POSITION.into_iter().chain(["selectionRange", "inlayHint", "semanticTokens/range"])
        {
            let result = ask(method, params.clone());
            if method == "prepareCallHierarchy" && !result.is_null() {
                ask("callHierarchy/incomingCalls", json!({ "item": result[0] }));
                ask("callHierarchy/outgoingCalls", json!({ "item": result[0] }));
            }
        }
    }
    println!("\n{name}: {:.1} MB, {findings} findings", text.len() as f64 / 1e6);
    println!(
        "{:30}{:>10}{:>10}{:>10}{:>12}{:>14}",
        "", "median ms", "p95 ms", "most ms", "answered", "largest KiB"
    );
    for (method, mut samples) in samples {
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [median, high, most] =
            [50, 95, 100].map(|it| samples[(samples.len() - 1) * it / 100].0);
        let answered =
            format!("{}/{}", samples.iter().filter(|it| it.1 > 2).count(), samples.len());
        let largest = samples.iter().map(|it| it.1).max().unwrap() >> 10;
        println!("{method:30}{median:10.1}{high:10.1}{most:10.1}{answered:>12}{largest:14}");
    }
}
