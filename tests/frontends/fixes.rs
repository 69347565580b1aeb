//! Quick fixes, through the protocol.

use serde_json::json;

use crate::client::{Client, document, range};
use crate::folder::{BUNDLED, Folder};

const MISSPELT_VALUE: &str = "func.func @f(%lhs: i32) -> i32 {\n  return %lsh : i32\n}\n";

/// Each text has one mistake, at the first `wrong`. Its first fix must put `right` there.
#[test]
fn a_fix_mends_its_finding_in_every_language() {
    let nesting = "// RUN: mlir-opt -p 'builtin.module(cse,affine-loop-tile{tile-size=2})'\n";
    let cases = [
        ("a.mlir", MISSPELT_VALUE, "%lsh", "%lhs"),
        ("not [a] uri.mlir", MISSPELT_VALUE, "%lsh", "%lhs"),
        ("b.td", "class Shape;\ndef A : Shpae;\n", "Shpae", "Shape"),
        ("c.mlir", "// RUN: mlir-opt --canonicalise\n", "canonicalise", "canonicalize"),
        (
            "d.mlir",
            nesting,
            "affine-loop-tile{tile-size=2}",
            "func.func(affine-loop-tile{tile-size=2})",
        ),
    ];
    let folder = Folder::new(&[]);
    let mut client = Client::start(&folder, &[BUNDLED]);
    for (name, text, wrong, right) in cases {
        let uri = &folder.uri(name);
        client.open(uri, text);
        let mut places = text.lines().zip(0..);
        let (column, line) = places.find_map(|(it, line)| Some((it.find(wrong)?, line))).unwrap();
        let [_, mended] = &client.fixes(uri, text, line, column as u32 + 1)[0];
        assert_eq!(*mended, text.replace(wrong, right));
        assert!(client.fixes(uri, text, 0, 0).is_empty());

        let version = client.change(uri, json!([{ "text": mended }]));
        assert_eq!(client.diagnostics(uri, version), [""; 0]);
    }
}

#[test]
fn a_fix_names_its_finding_and_its_kind() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    client.open(uri, MISSPELT_VALUE);
    let mut actions = |kind| {
        let mut params = document(uri);
        params["range"] = range(1, [0, 19]);
        params["context"] = json!({ "diagnostics": [], "only": [kind] });
        client.request("textDocument/codeAction", params)["result"].take()
    };
    assert_eq!(actions("quickfix")[0]["diagnostics"][0]["code"], "undefined-value");
    assert!(actions("refactor").is_null());
}
