//! Lit tests in the editor: FileCheck's variables, expectations and dead lines.

use serde_json::{Value, json};

use crate::client::{Client, at, edited, place, range};
use crate::folder::{BUNDLED, Folder, UNDEFINED};

const VARIABLES: &str = "\
// RUN: tool %s | FileCheck %s --check-prefixes=CHECK,A -DTYPE=i32
// RUN: tool %s | FileCheck %s --check-prefixes=CHECK,B -D TYPE=i64
// A: [[X:.*]] = one
// B: [[X:.*]] = other
// CHECK: [[Y:.*]] = use [[X]] : [[TYPE]]
// CHECK: use [[Y]], [[X]]
// CHECK: [[X:.*]] = again
// CHECK: use [[X]] [[#N:]] [[#N+1]]
";

fn start(name: &str, text: &str) -> (Folder, Client, String) {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), folder.uri(name));
    client.open(&uri, text);
    (folder, client, uri)
}

fn rename(client: &mut Client, uri: &str, [line, column]: [u32; 2], name: &str) -> Value {
    let mut params = at(uri, line, column);
    params["newName"] = name.into();
    client.request("textDocument/rename", params)
}

#[test]
fn a_variable_leads_to_the_definition_that_it_sees_in_every_language() {
    for name in ["a.mlir", "a.td", "a.pdll"] {
        let (_folder, mut client, uri) = start(name, VARIABLES);
        let mut definition = |line, column| place(&client.definition(&uri, line, column));
        assert_eq!(definition(5, 16), format!("{name}:4:12-13"));
        assert_eq!(definition(7, 16), format!("{name}:6:12-13"));
        assert_eq!(definition(7, 31), format!("{name}:7:23-24"));
        assert_eq!(definition(4, 36), format!("{name}:0:58-62"));
    }
}

#[test]
fn references_join_the_definitions_that_share_a_use() {
    let (_folder, mut client, uri) = start("a.mlir", VARIABLES);
    let expected = ["a.mlir:2:8-9", "a.mlir:3:8-9", "a.mlir:4:27-28", "a.mlir:5:23-24"];
    assert_eq!(client.references(&uri, 2, 8), expected);
    assert_eq!(client.references(&uri, 6, 12), ["a.mlir:6:12-13", "a.mlir:7:16-17"]);

    let mut params = at(&uri, 6, 12);
    params["context"] = json!({ "includeDeclaration": false });
    let uses = client.request("textDocument/references", params)["result"].take();
    assert_eq!(uses.as_array().unwrap().iter().map(place).collect::<Vec<_>>(), ["a.mlir:7:16-17"]);
}

#[test]
fn rename_changes_one_variable_and_no_namesake() {
    let (_folder, mut client, uri) = start("a.mlir", VARIABLES);
    assert_eq!(client.capabilities["renameProvider"]["prepareProvider"], true);
    let mut prepare = |line, column| {
        client.request("textDocument/prepareRename", at(&uri, line, column))["result"].take()
    };
    assert_eq!(prepare(4, 37), range(4, [35, 39]));
    assert!(prepare(4, 22).is_null());

    let mut renamed = |position, name| {
        let answer = rename(&mut client, &uri, position, name);
        edited(VARIABLES, answer["result"]["changes"][&uri].as_array().unwrap())
    };
    assert_eq!(renamed([5, 23], "FIRST"), VARIABLES.replacen("[[X", "[[FIRST", 4));
    assert_eq!(renamed([4, 36], "T"), VARIABLES.replace("TYPE", "T"));
}

#[test]
fn rename_refuses_what_would_break_the_test() {
    let (_folder, mut client, uri) = start("a.mlir", VARIABLES);
    let mut refusal = |name| rename(&mut client, &uri, [4, 12], name)["error"]["message"].take();
    assert!(refusal("X").as_str().unwrap().contains("different definition"));
    assert!(refusal("1st").as_str().unwrap().contains("digit"));
    assert!(refusal("N").is_null(), "numeric variables have names of their own");
}

#[test]
fn a_fix_expects_the_error_and_keeps_other_expectations_on_their_lines() {
    let before = "\
// RUN: mlir-opt %s --verify-diagnostics
// expected-note @+3 {{here}}
func.func @f() -> i32 {
  %0 = arith.constnat 1 : i32
  return %0 : i32
}
// expected-remark @-4 {{there}}
";
    let after = before
        .replace("  %0 =", "  // expected-error @below {{}}\n  %0 =")
        .replace("@+3", "@+4")
        .replace("@-4", "@-5");
    for line_break in ["\n", "\r\n"] {
        let [before, after] = [before, &after].map(|text| text.replace('\n', line_break));
        let (_folder, mut client, uri) = start("a.mlir", &before);
        let fixes = client.fixes(&uri, &before, 3, 10);
        assert_eq!(fixes[1], ["Expect this error", &after]);
        let version = client.change(&uri, json!([{ "text": after }]));
        assert_eq!(client.diagnostics(&uri, version), [""; 0]);
    }
}

#[test]
fn no_expectation_is_offered_where_nothing_would_verify_it() {
    let text = format!("// RUN: mlir-opt %s\n{UNDEFINED}");
    let (_folder, mut client, uri) = start("a.mlir", &text);
    let titles: Vec<_> = client.fixes(&uri, &text, 2, 10).into_iter().map(|[it, _]| it).collect();
    assert_eq!(titles, ["Change to `%x`"]);
}

#[test]
fn an_expectation_typed_into_a_plain_file_takes_effect() {
    let (_folder, mut client, uri) = start("a.mlir", UNDEFINED);
    let mut edit = |columns, text| {
        let version = client.edit(&uri, 1, columns, text);
        client.diagnostics(&uri, version)
    };
    assert_eq!(edit([17, 17], " // expected-error {{}"), ["1:9-11 undefined-value"]);
    assert_eq!(edit([39, 39], "}"), [""; 0]);
    assert_eq!(edit([0, 1], " "), [""; 0]);
    assert_eq!(edit([21, 22], ""), ["1:9-11 undefined-value"]);
}

#[test]
fn tests_in_tablegen_and_pdll_have_dead_lines_and_deliberate_failures() {
    let dead = "// RUN: tool %s | FileCheck %s\n// CHECK: one\n// CHECK-NEXT two\n";
    let parts = "// RUN: split-file %s %t\n//--- a.td\nclass A;\n//--- b.td\nclass A;\n";
    let folder = Folder::new(&[
        ("dead.pdll", &format!("{dead}Pattern => erase op<>;\n")),
        ("dead.td", dead),
        ("fails.td", "// RUN: not mlir-tblgen %s\ndef A : Missing;\n"),
        ("parts.td", parts),
    ]);
    let expected = ["pdll", "td"].map(|it| format!("dead.{it}:3:4 warning check-missing-colon"));
    assert_eq!(folder.findings(), expected);
}
