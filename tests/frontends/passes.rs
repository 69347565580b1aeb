//! Features on passes and their options, through the protocol.

use serde_json::json;

use crate::client::{Client, place};
use crate::folder::{BUNDLED, Folder, installed_mlir};

#[test]
fn references_within_a_file() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    client.open(uri, "// RUN: mlir-opt --cse --inline\n// RUN: mlir-opt -p 'any(cse)'\n");
    assert_eq!(client.references(uri, 0, 20), ["a.mlir:0:19-22", "a.mlir:1:25-28"]);
    assert_eq!(client.references(uri, 0, 3), [""; 0]);
}

const COUNT_PASS: &str = r#"struct Count : PassWrapper<Count, OperationPass<func::FuncOp>> {
  StringRef getArgument() const final { return "toy-count"; }
  StringRef getDescription() const final { return "Counts ops"; }
  Option<unsigned> limit{*this, "limit", cl::desc("Where to stop"), cl::init(8)};
};
"#;

#[test]
fn a_pass_in_cpp_is_checked_described_and_watched() {
    let folder = Folder::new(&[("lib/Count.cpp", COUNT_PASS)]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let version = client.open(uri, "// RUN: toy-opt --toy-count='limit=1 depth=2'\n");
    assert_eq!(client.diagnostics(uri, version), ["0:37-42 unknown-pass-option"]);
    let hover = client.hover(uri, 0, 20);
    for part in ["Counts ops", "func.func", "limit: uint32 = 8"] {
        assert!(hover.contains(part), "{hover}");
    }
    assert!(client.hover(uri, 0, 30).contains("Where to stop"));
    assert_eq!(place(&client.definition(uri, 0, 20)), "Count.cpp:1:47-58");
    assert_eq!(place(&client.definition(uri, 0, 30)), "Count.cpp:3:32-39");

    folder.write("lib/Count.cpp", COUNT_PASS.replace("\n};", "\n  MORE_OPTIONS\n};"));
    let changes = json!([{ "uri": folder.uri("lib/Count.cpp"), "type": 2 }]);
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn passes_in_cpp_make_the_version_of_mlir_an_assumption() {
    if installed_mlir().is_none() {
        return;
    }
    let folder = Folder::new(&[("a.mlir", "// RUN: mlir-opt --canonicalize=newer\n")]);
    let findings = || folder.run(&["check", "--format=json"]).findings();
    assert_eq!(findings(), ["a.mlir:1:33 error unknown-pass-option"]);
    folder.write("Count.cpp", COUNT_PASS);
    assert_eq!(findings(), ["a.mlir:1:33 warning unknown-pass-option"]);
    assert_eq!(folder.findings(), ["a.mlir:1:33 error unknown-pass-option"]);
}
