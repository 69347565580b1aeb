//! Dumps of the IR between passes.

use std::process::Command;

use serde_json::json;

use crate::client::{Client, document};
use crate::folder::{BUNDLED, Folder, installed_mlir};

const MIXED: &str = include_str!("../fixtures/dumps/mixed.txt");

#[test]
fn only_a_whole_module_must_have_its_symbols() {
    let folder = Folder::new(&[("a.mlir", MIXED), ("b.mlir", &MIXED.replace('\n', "\r\n"))]);
    assert_eq!(
        folder.findings(),
        ["a.mlir:34:10 error undefined-symbol", "b.mlir:34:10 error undefined-symbol"]
    );
    let folder = Folder::new(&[("a.mlir", &MIXED.replacen("return %2", "return %9", 1))]);
    assert_eq!(folder.findings()[0], "a.mlir:7:10 error undefined-value");
}

#[test]
fn the_outline_and_the_lenses_show_what_each_pass_did() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    client.open(uri, MIXED);
    let mut shown = String::new();
    for section in client.outline(uri).as_array().unwrap() {
        let children = section["children"].as_array().unwrap().iter().map(|it| &it["name"]);
        shown += &format!(
            "{} {} {}\n",
            section["name"],
            section["detail"],
            json!(Vec::from_iter(children))
        );
    }
    for lens in client.request("textDocument/codeLens", document(uri))["result"].as_array().unwrap()
    {
        let diff = client.request("workspace/executeCommand", lens["command"].clone());
        let (line, diff) =
            (&lens["range"]["start"]["line"], diff["result"]["output"].as_str().unwrap());
        shown += &format!("\nline {line}: {}\n{diff}", lens["command"]["title"]);
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_real_dump_has_no_errors() {
    let Some(_) = installed_mlir() else { return };
    let folder = Folder::new(&[]);
    let caller = "\nfunc.func @caller(%f: f32) -> f32 {\n  %0 = call @outside(%f) : (f32) -> f32\n  return %0 : f32\n}\n\
        func.func private @outside(f32) -> f32\n";
    folder.write("input", include_str!("../../examples/dot.mlir").to_owned() + caller);
    let pipeline = format!(
        "--pass-pipeline=builtin.module({}convert-scf-to-cf,convert-to-llvm)",
        "func.func(cse,canonicalize),sccp,".repeat(7)
    );
    for scope in
        ["--mlir-print-debuginfo", "--mlir-print-ir-module-scope", "--mlir-print-op-generic"]
    {
        let mut opt = Command::new("mlir-opt-22");
        opt.args([
            &pipeline,
            scope,
            "--mlir-print-ir-after-all",
            "--mlir-disable-threading",
            "--mlir-timing",
        ]);
        let dump = opt.arg(folder.path("input")).output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&dump).matches("IR Dump").count() > 20);
        folder.write("dump.mlir", dump);
        assert_eq!(folder.findings(), [""; 0], "{scope}");
    }
}
