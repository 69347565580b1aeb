//! Completion in pipelines, through the protocol. Each `‸` is a cursor.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::client::{Client, at, edited};
use crate::folder::{BUNDLED, Folder, installed_mlir};

/// The label that is picked, and the text. A label after `!` must not be offered.
const CASES: &[(&str, &str)] = &[
    ("canonicalize", "// RUN: mlir-opt %s --cano‸"),
    ("cse", "// RUN: not toy-opt %s ‸ | FileCheck %s"),
    ("mlir-timing-display", "// RUN: mlir-opt -‸"),
    ("!aarch64-redzone", "// RUN: mlir-opt -‸"),
    ("aarch64-redzone", "// RUN: mlir-opt -aar‸"),
    ("tree", "// RUN: mlir-opt --mlir-timing-display=‸"),
    ("list", "// RUN: mlir-opt --mlir-timing-display l‸"),
    ("inline", "// RUN: mlir-opt --mlir-print-ir-after=cse,in‸"),
    ("top-down", "// RUN: mlir-opt --canonicalize='max-iterations=1 t‸"),
    ("!max-iterations", "// RUN: mlir-opt --canonicalize='max-iterations=1 ‸'"),
    ("aggressive", "// RUN: mlir-opt --canonicalize=region-simplify=‸"),
    ("builtin.module", "// RUN: toy-opt -p '‸"),
    ("!cse", "// RUN: mlir-opt --pass-pipeline=‸"),
    ("func.func", "// RUN: mlir-opt -p \"builtin.module(cse, \\\n// RUN:   func.‸)\""),
    ("!scf.for", "// RUN: mlir-opt -p 'builtin.module(‸"),
    ("affine-loop-tile", "// RUN: mlir-opt -p 'builtin.module(func.func(cse),aff‸)'"),
    ("affine-loop-tile", "// RUN: mlir-opt -p 'builtin.module(func.func(cse{},aff‸"),
    ("!affine-loop-tile", "// RUN: mlir-opt -p 'builtin.module(gpu.module(‸"),
    ("!cse", "// RUN: mlir-opt -p 'builtin.module(func.func(cse)‸"),
    ("max-iterations", "// RUN: mlir-opt -p 'any(canonicalize{disable-patterns=\"a b\" ‸})'"),
    (
        "false",
        "// RUN: mlir-opt -p 'any(inline{op-pipelines={any(cse), any(canonicalize{top-down=‸",
    ),
    ("cse", "// RUN: mlir-opt --inline='default-pipeline=\"inline, c‸"),
    ("cse", "// DEFINE: %{passes} = inline,c‸\r\n// RUN: mlir-opt -p 'any(%{passes})'"),
    ("!cse", "// RUN: mlir-opt %s | FileCheck --c‸"),
    ("!cse", "// mlir-opt --c‸"),
    ("cse", "{-# external_resources: { mlir_reproducer: {\n  pipeline: \"any(c‸"),
    ("cse", "transform.apply_registered_pass \"c‸\" to %h"),
    ("cse", "transform.apply_registered_pass ‸"),
    ("top-down", "transform.apply_registered_pass \"canonicalize\" with options = {\"t‸\""),
    ("max-iterations", "transform.apply_registered_pass \"canonicalize\" with options = {max-‸}"),
    ("true", "transform.apply_registered_pass \"canonicalize\"\nwith options = {\"top-down\" = ‸}"),
    ("!cse", "transform.apply_registered_pass \"cse\" to %h : (i1) -> i1\n\"c‸"),
];

/// The text without its cursor, and the item of this label there.
fn offered(client: &mut Client, uri: &str, fixture: &str, label: &str) -> (String, Option<Value>) {
    let (before, after) = fixture.split_once('‸').unwrap();
    let (line, column) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap().len());
    let text = format!("{before}{after}");
    client.open(uri, &text);
    let answer = client.request("textDocument/completion", at(uri, line as u32, column as u32));
    assert!(answer["error"].is_null(), "{answer}");
    let mut items = answer["result"]["items"].as_array().into_iter().flatten();
    (text, items.find(|item| item["label"] == label).cloned())
}

#[test]
fn everywhere_that_a_pipeline_is_written() {
    let folder = Folder::new(&[]);
    let (mut client, mut shown) = (Client::start(&folder, &[BUNDLED]), String::new());
    for (label, fixture) in CASES {
        let (text, item) =
            offered(&mut client, &folder.uri("a.mlir"), fixture, label.trim_start_matches('!'));
        assert_eq!(item.is_none(), label.starts_with('!'), "{label} in {fixture}");
        if let Some(item) = item {
            let completed = edited(&text, &[item["textEdit"].clone()]);
            writeln!(shown, "{fixture}\n{completed}\n    {}\n", item["detail"]).unwrap();
        }
    }
    insta::assert_snapshot!(shown.replace('\r', ""));
}

#[test]
fn descriptions_come_when_an_item_is_resolved() {
    let cpp = "void f() { PassPipelineRegistration<>(\"toy-lower\", \"Lowers *toys*\", build); }";
    let folder = Folder::new(&[("Pipelines.cpp", cpp)]);
    let item = json!({ "completionItem": { "documentationFormat": ["markdown"] } });
    let capabilities = json!({ "textDocument": { "completion": item } });
    let mut client = Client::with_capabilities(&folder, &[], capabilities);
    assert_eq!(client.capabilities["completionProvider"]["resolveProvider"], true);
    let mut documentation = |label| {
        let (_, item) = offered(&mut client, &folder.uri("a.mlir"), "// RUN: toy-opt -‸", label);
        assert!(item.as_ref().unwrap()["documentation"].is_null());
        let resolved = client.request("completionItem/resolve", item.unwrap());
        resolved["result"]["documentation"]["value"].as_str().unwrap().to_owned()
    };
    assert!(documentation("toy-lower").contains(r"Lowers \*toys\*"));
    assert!(documentation("verify-diagnostics").contains("only-expected"));
    if installed_mlir().is_some() {
        assert!(documentation("cse").contains("sub-expression"));
    }
}
