//! What an editor's user sees.

use serde_json::json;

use crate::client::{Client, document, range};
use crate::folder::{BUNDLED, Folder, UNDEFINED, VALID};

const THREE_MISTAKES: &str = "\
func.func @f(%lhs: i32, %rhs: i32) -> i32 {
  %a = arith.addi %lhs, %rhs : i32
  %b = arith.addi %lsh, %a : i32
  %c = arith.subi %a, %b : i32
  %d = arith.mulli %c, %c : i32
  %e = arith.subi %c, %a : i32
  %f = arith.addi %e %d : i32
  %g = arith.xori %e, %f : i32
  return %g : i32
}
";

#[test]
fn three_mistakes_give_three_errors_and_disable_nothing() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let version = client.open(uri, THREE_MISTAKES);
    let published = client.wait_for(|message| message["params"]["version"] == version);
    let found = published["params"]["diagnostics"].as_array().unwrap().iter();
    let found: Vec<_> =
        found.map(|it| json!([it["range"]["start"]["line"], it["severity"]])).collect();
    assert_eq!(found, [json!([2, 1]), json!([4, 1]), json!([6, 1])]);

    let uses = [
        (1, "%lhs", range(0, [13, 17])),
        (3, "%a", range(1, [2, 4])),
        (5, "%c", range(3, [2, 4])),
        (7, "%e", range(5, [2, 4])),
    ];
    for (line, name, defined) in uses {
        let hover = client.hover(uri, line, 19);
        assert!(hover.contains(&format!("{name} : i32")), "{hover}");
        assert!(client.hover(uri, line, 10).contains("lhs: "));
        assert_eq!(client.definition(uri, line, 19), json!({ "uri": uri, "range": defined }));
    }

    let version = client.edit(uri, 2, [18, 22], "%lhs");
    assert_eq!(client.diagnostics(uri, version).len(), 2);
    let version = client.edit(uri, 4, [15, 16], "");
    assert_eq!(client.diagnostics(uri, version).len(), 1);
    let version = client.edit(uri, 6, [20, 20], ",");
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn columns_follow_the_agreed_encoding() {
    let line = "func.func @f(%x: i32) attributes {a = \"日本😀é\"} { %0 = arith.addi %x, %y : i32";
    let before = &line[..line.find("%y").unwrap()];
    for (encoding, column) in [("utf-16", before.encode_utf16().count()), ("utf-8", before.len())] {
        let (folder, column) = (Folder::new(&[]), column as u32);
        let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
        let mut client = Client::with_capabilities(&folder, &[BUNDLED], capabilities);
        assert_eq!(client.capabilities["positionEncoding"], encoding);

        let uri = &folder.uri("a.mlir");
        let version = client.open(uri, &format!("\u{feff}\r\n{line}\r\nreturn }}"));
        let expected = format!("1:{column}-{} undefined-value", column + 2);
        assert_eq!(client.diagnostics(uri, version), [expected]);
        let version = client.edit(uri, 1, [column + 1, column + 2], "x");
        assert_eq!(client.diagnostics(uri, version), [""; 0]);
        assert_eq!(client.definition(uri, 1, column + 1)["range"], range(1, [13, 15]));
    }
}

#[test]
fn a_burst_of_edits_ends_as_a_fresh_open_does() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let text = format!(
        "// RUN: mlir-opt %s --split-input-file --cze\n{THREE_MISTAKES}// -----\n{UNDEFINED}{}",
        "// Over a thousand keystrokes in all.\n".repeat(27)
    );
    let mut version = client.open(uri, "");
    for character in text.chars() {
        version = client.edit(uri, u32::MAX, [0, 0], &character.to_string());
    }
    let fresh = client.open("untitled:fresh", &text);
    let expected = client.diagnostics("untitled:fresh", fresh);
    assert_eq!(expected.len(), 5);
    assert_eq!(client.diagnostics(uri, version), expected);

    let version = client
        .change(uri, json!([{ "text": UNDEFINED }, { "range": range(1, [10, 11]), "text": "x" }]));
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
}

#[test]
fn comments_typed_into_a_file_without_any_take_effect() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let cases = [
        ("// RUN mlir-opt --cze", [6, 6], ":", format!("\n{VALID}"), 1),
        ("// mlir-analyzer x", [16, 16], ":", format!("\n{VALID}"), 1),
    ];
    for (line, columns, typed, rest, count) in cases {
        let version = client.open(uri, &format!("{line}{rest}"));
        assert_eq!(client.diagnostics(uri, version).len(), 0);
        let version = client.edit(uri, 0, columns, typed);
        assert_eq!(client.diagnostics(uri, version).len(), count, "{line}");
    }
    let version = client.open(uri, &format!("{VALID}// ----\n{VALID}"));
    assert_eq!(client.diagnostics(uri, version).len(), 1);
    let version = client.edit(uri, 3, [7, 7], "-");
    assert_eq!(client.diagnostics(uri, version).len(), 0);
}

#[test]
fn the_outline_is_nested_only_for_clients_that_can_show_it() {
    let (folder, text) = (Folder::new(&[]), format!("module @m {{\n{VALID}}}"));
    let uri = &folder.uri("a.mlir");
    let mut client = Client::start(&folder, &[BUNDLED]);
    client.open(uri, &text);
    assert_eq!(client.outline(uri)[0]["children"][0]["selectionRange"], range(1, [10, 12]));

    let mut client = Client::with_capabilities(&folder, &[BUNDLED], json!({}));
    client.open(uri, &text);
    let flat = client.outline(uri);
    assert_eq!(flat[1]["containerName"], flat[0]["name"]);
    assert!(!client.hover(uri, 2, 10).contains("```"));
}

#[test]
fn tablegen_sees_unsaved_includes() {
    let base = "class Register;\n";
    let folder = Folder::new(&[("lib/Base.td", base)]);
    let extra = format!("--tablegen-extra-dir={}", folder.path("lib").display());
    let mut client = Client::start(&folder, &[BUNDLED, &extra]);
    let (main, included) = (&folder.uri("Main.td"), &folder.uri("lib/Base.td"));
    let version = client.open(main, "include \"Base.td\"\ndef R0 : Register;\n");
    assert_eq!(client.diagnostics(main, version), [""; 0]);
    assert_eq!(client.outline(main)[0]["name"], "R0");

    client.open(included, base);
    client.edit(included, 0, [6, 14], "Other");
    assert_eq!(client.diagnostics(main, version), ["1:9-17 td-unknown-class"]);
    client.notify("textDocument/didClose", document(included));
    assert_eq!(client.diagnostics(main, version), [""; 0]);
}

#[test]
fn closing_a_file_clears_its_diagnostics() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let version = client.open(uri, UNDEFINED);
    assert_eq!(client.diagnostics(uri, version), ["1:9-11 undefined-value"]);
    client.notify("textDocument/didClose", document(uri));
    client.wait_for(|message| message["params"] == json!({ "uri": uri, "diagnostics": [] }));
    assert_eq!(client.hover(uri, 0, 14), "");
}
