//! Severities from `mlir-analyzer.toml` and from comments.

use crate::client::{Client, document};
use crate::folder::{BUNDLED, Folder, UNDEFINED};

const SETTINGS: &str = "mlir-analyzer.toml";

#[test]
fn the_nearest_settings_apply_and_later_overrides_win() {
    let settings = r#"
        [severity]
        undefined-value = "warning"

        [[override]]
        paths = ["old", "*-draft.mlir"]
        severity = { undefined-value = "off" }

        [[override]]
        paths = ["**/kept.mlir"]
        severity = { undefined-value = "hint" }
    "#;
    let names = ["a-draft.mlir", "new/b-draft.mlir", "old/c.mlir", "old/kept.mlir", "own/d.mlir"];
    let folder = Folder::new(&names.map(|name| (name, UNDEFINED)));
    folder.write(SETTINGS, settings);
    folder.write("own/mlir-analyzer.toml", "");
    let expected = [
        "new/b-draft.mlir:2:10 warning undefined-value",
        "old/kept.mlir:2:10 hint undefined-value",
        "own/d.mlir:2:10 error undefined-value",
    ];
    assert_eq!(folder.findings(), expected);
    assert_eq!(folder.run(&["check", BUNDLED, "new"]).status, 0);
}

#[test]
fn a_mistake_in_the_settings_is_told_once_with_its_line() {
    let cases = [
        ("\n[severty]", ":2: unknown field `severty`"),
        (
            "[severity]\n\ntd-sintax = 'off'",
            ":3: unknown code `td-sintax`; did you mean `td-syntax`?",
        ),
        ("[severity]\ntd-syntax = 'loud'", ":2: unknown severity `loud`"),
        ("[[override]]\npaths = ['a[']\nseverity = {}", ":2: error parsing glob"),
        ("\n\n[severity", ":3: "),
    ];
    for (settings, message) in cases {
        let run = Folder::new(&[(SETTINGS, settings), ("a.td", ""), ("b.td", "")]).run(&["check"]);
        assert_eq!((run.status, run.stderr.lines().count()), (2, 1));
        assert!(run.stderr.contains(&format!("{SETTINGS}{message}")), "{}", run.stderr);
    }
}

#[test]
fn the_server_shows_a_mistake_and_follows_its_mending() {
    let folder = Folder::new(&[(SETTINGS, "colour = 1")]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    let version = client.open(uri, UNDEFINED);
    client.wait_for(|message| message["params"]["message"].to_string().contains(".toml:1: "));
    assert_eq!(client.diagnostics(uri, version).len(), 1);
    folder.write(SETTINGS, "severity.undefined-value = 'off'");
    client.notify("textDocument/didSave", document(&folder.uri(SETTINGS)));
    assert_eq!(client.diagnostics(uri, version).len(), 0);
}

#[test]
fn a_comment_governs_its_line_or_if_alone_the_next() {
    let tablegen = r#"def A : Missing1; // mlir-analyzer: td-unknown-class=off
def B : Missing2;
// mlir-analyzer: td-syntax=off, td-unknown-class=hint // Generated later.
def C : Missing3;
def D : Missing4 { string s = "// mlir-analyzer: td-unknown-class=off"; }
// mlir-analyzer: td-unknown-class, nothing=off
include "Empty.td"
"#;
    let mlir =
        UNDEFINED.replace("  return", "  // mlir-analyzer: undefined-value=error\r\n  return");
    let folder = Folder::new(&[("a.td", tablegen), ("Empty.td", ""), ("b.mlir", &mlir)]);
    folder.write(SETTINGS, "severity.undefined-value = 'off'");
    let expected = [
        "a.td:2:9 error td-unknown-class",
        "a.td:4:9 hint td-unknown-class",
        "a.td:5:9 error td-unknown-class",
        "a.td:6:19 warning invalid-severity-comment",
        "a.td:6:37 warning invalid-severity-comment",
        "b.mlir:3:10 error undefined-value",
    ];
    assert_eq!(folder.findings(), expected);
}
