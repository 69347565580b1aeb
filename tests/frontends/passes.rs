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

    folder.write("lib/Count.cpp", "");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert_eq!(client.hover(uri, 0, 20), "");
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

const PASSES_TD: &str = r#"include "mlir/Pass/PassBase.td"
def Shrink : Pass<"toy-shrink", "mlir::func::FuncOp"> {
  let summary = "Makes toys smaller";
  let options = [Option<"factor", "by", "int", "2", "How much">];
}
def Grow : Pass<"toy-grow"> {
  let options = [Option<"factor", "by", "int", "2", "How much">];
}
"#;
const PASS_BASE_TD: &str = r#"class Option<string c, string name, string cppType, string initial, string help> {
  string argument = name;
  string type = cppType;
  string defaultValue = initial;
  string description = help;
}
class PassBase { string summary = ""; list<Option> options = []; }
class Pass<string name, string op = ""> : PassBase {
  string argument = name;
  string baseClass = "OperationPass<" # op # ">";
}
"#;
const REPRODUCER: &str =
    "{-# external_resources: { mlir_reproducer: {\npipeline: \"any(toy-shrink{by=3})\" } } #-}\n";
const TRANSFORM: &str =
    "transform.apply_registered_pass \"toy-shrink\"\nwith options = {\"by\" = 3} to %h\n";

fn project() -> Folder {
    Folder::new(&[
        ("mlir/Pass/PassBase.td", PASS_BASE_TD),
        ("Passes.td", PASSES_TD),
        ("test/flag.mlir", "// RUN: toy-opt --toy-shrink=by=1 --toy-grow=by=1\n// toy-shrink\n"),
        ("test/other.py", "# RUN: python %s | toy-opt --toy-shrink\n"),
        ("test/reproducer.mlir", REPRODUCER),
        ("test/transform.mlir", TRANSFORM),
        ("docs/guide.md", "RUN: toy-opt --toy-shrink\n"),
    ])
}

#[test]
fn hover_and_definition_in_every_kind_of_place() {
    let folder = project();
    let mut client = Client::start(&folder, &[BUNDLED]);
    let places = [
        ("flag", (0, 20), (0, 30)),
        ("reproducer", (1, 20), (1, 27)),
        ("transform", (0, 35), (1, 18)),
    ];
    for (name, pass, option) in places {
        let name = &format!("test/{name}.mlir");
        let uri = &folder.uri(name);
        client.open(uri, &std::fs::read_to_string(folder.path(name)).unwrap());
        let hover = client.hover(uri, pass.0, pass.1);
        for part in ["Makes toys smaller", "runs on     func.func", "by: int32 = 2"] {
            assert!(hover.contains(part), "{name}: {hover}");
        }
        assert!(client.hover(uri, option.0, option.1).contains("How much"));
        assert_eq!(place(&client.definition(uri, pass.0, pass.1)), "Passes.td:1:4-10");
        assert_eq!(place(&client.definition(uri, option.0, option.1)), "Passes.td:3:35-37");
    }
}

#[test]
fn references_reach_every_test_and_prefer_buffers() {
    let folder = project();
    let (mut client, td) = (Client::start(&folder, &[BUNDLED]), &folder.uri("Passes.td"));
    client.open(td, PASSES_TD);
    let of_pass = [
        "Passes.td:1:4-10",
        "flag.mlir:0:18-28",
        "other.py:0:29-39",
        "reproducer.mlir:1:15-25",
        "transform.mlir:0:33-43",
    ];
    assert_eq!(client.references(td, 1, 6), of_pass);
    assert_eq!(client.references(td, 1, 22), of_pass);
    let of_option = [
        "Passes.td:3:35-37",
        "flag.mlir:0:29-31",
        "reproducer.mlir:1:26-28",
        "transform.mlir:1:17-19",
    ];
    assert_eq!(client.references(td, 3, 36), of_option);
    assert_eq!(client.references(td, 6, 35), ["Passes.td:6:35-37", "flag.mlir:0:45-47"]);
    assert_eq!(client.references(td, 2, 3), [""; 0]);

    let unsaved = &folder.uri("test/unsaved.mlir");
    client.open(unsaved, "// RUN: toy-opt -toy-shrink=by=4\n");
    client.open(&folder.uri("test/flag.mlir"), "\n// RUN: toy-opt --toy-shrink=by=1\n");
    client.open(&folder.uri("test/transform.mlir"), "");
    let of_option = [
        "Passes.td:3:35-37",
        "unsaved.mlir:0:28-30",
        "flag.mlir:1:29-31",
        "reproducer.mlir:1:26-28",
    ];
    assert_eq!(client.references(unsaved, 0, 29), of_option);
}

#[test]
fn a_pipeline_in_the_ir_is_checked_as_it_is_typed() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let text = "\n{-# external_resources: { mlir_reproduce: {\npipeline: \"any(cze)\" } } #-}\n";
    client.open(uri, text);
    let version = client.edit(uri, 1, [40, 40], "r");
    assert_eq!(client.diagnostics(uri, version), ["2:15-18 unknown-pass"]);
    let version = client.edit(uri, 0, [0, 0], "module {}\n");
    assert_eq!(client.diagnostics(uri, version), ["3:15-18 unknown-pass"]);
    let version = client.edit(uri, 3, [16, 17], "s");
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn describe_knows_a_pass_by_each_of_its_names() {
    let folder = Folder::new(&[]);
    let described = |name| folder.run(&["describe", BUNDLED, name]).stdout;
    let page = described("convert-arith-to-llvm");
    assert!(page.contains("index-bitwidth"), "{page}");
    for name in [
        "ArithToLLVMConversionPass",
        "createArithToLLVMConversionPass",
        "mlirCreateConversionArithToLLVMConversionPass",
        "mlirRegisterConversionArithToLLVMConversionPass",
    ] {
        assert_eq!(described(name), page, "{name}");
    }
    assert_eq!(described("LLVMConversionPass"), "");
}
