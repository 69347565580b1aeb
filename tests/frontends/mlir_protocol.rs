//! The editor's features in MLIR, through the protocol.

use serde_json::{Value, json};

use crate::client::{Client, at, document, edited, place, range};
use crate::folder::{BUNDLED, Folder, installed_mlir};

const TEXT: &str = "func.func private @leaf(i1)
func.func @main(%x: i32) {
  %less = arith.cmpi slt, %x, %x : i32 loc(\"model.py\":2:5)
  %idle = arith.addi %x, %x : i32
  call @leaf(%less) : (i1) -> ()
  return
}
";

struct Editor {
    folder: Folder,
    client: Client,
    uri: String,
}

impl Editor {
    fn new(files: &[(&str, &str)], arguments: &[&str], text: &str) -> Self {
        let folder = Folder::new(files);
        let abilities = json!({ "textDocument": {
            "completion": { "completionItem": { "snippetSupport": true } },
            "publishDiagnostics": { "tagSupport": { "valueSet": [1] } },
        }});
        let mut client = Client::with_capabilities(&folder, arguments, abilities);
        let uri = folder.uri("test/a.mlir");
        client.open(&uri, text);
        Self { folder, client, uri }
    }

    fn plain() -> Self {
        Self::new(&[("model.py", "def f():\n    pass\n")], &[BUNDLED], TEXT)
    }

    /// The whole reply to a request about the document.
    fn reply(&mut self, method: &str, more: Value) -> Value {
        let mut params = document(&self.uri);
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.client.request(&format!("textDocument/{method}"), params)
    }

    fn ask(&mut self, method: &str, more: Value) -> Value {
        self.reply(method, more)["result"].take()
    }

    fn at(&mut self, method: &str, line: u32, character: u32) -> Value {
        self.ask(method, at(&self.uri, line, character))
    }
}

/// One member of each item of a list.
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).cloned()).collect()
}

#[test]
fn references_and_rename() {
    let mut editor = Editor::plain();
    assert_eq!(editor.client.references(&editor.uri, 4, 15), ["a.mlir:2:2-7", "a.mlir:4:13-18"]);
    assert_eq!(each(&editor.at("documentHighlight", 4, 15), "/kind"), json!([3, 2]));
    assert_eq!(editor.at("prepareRename", 4, 9), range(4, [7, 12]));
    let to = |name| json!({ "position": { "line": 4, "character": 9 }, "newName": name });
    let edits = editor.ask("rename", to("twig"));
    let edits = edits["changes"][&editor.uri].as_array().unwrap();
    assert_eq!(edited(TEXT, edits), TEXT.replace("leaf", "twig"));
    assert_eq!(
        editor.reply("rename", to("main"))["error"]["message"],
        "`@main` is already defined on line 2"
    );
}

#[test]
fn call_hierarchy() {
    let mut editor = Editor::plain();
    let leaf = editor.at("prepareCallHierarchy", 4, 9)[0].take();
    let callers = editor.client.request("callHierarchy/incomingCalls", json!({ "item": leaf }));
    let caller = &callers["result"][0];
    assert_eq!(
        (&caller["from"]["name"], &caller["fromRanges"]),
        (&json!("@main"), &json!([range(4, [7, 12])]))
    );
    let callees =
        editor.client.request("callHierarchy/outgoingCalls", json!({ "item": caller["from"] }));
    assert_eq!(each(&callees["result"], "/to/name"), json!(["@leaf"]));
}

#[test]
fn the_index_follows_the_disk_and_buffers() {
    let other =
        "// func.call\nfunc.func @other_leaf() {\n  call @leaf() : () -> ()\n  \"func.call\"()\n}";
    let types = "acme.def @leafy : !llvm.ptr, !llvm<ptr>, #llvm.ptr\nacme.call @leaf";
    let files = [
        ("mlir-analyzer.toml", ""),
        ("b.mlir", other),
        ("c.mlir", types),
        ("test/a.mlir", "func.call"),
    ];
    let mut editor = Editor::new(&files, &[BUNDLED], TEXT);
    let calls = |editor: &mut Editor| editor.client.references(&editor.uri, 4, 3);
    assert_eq!(calls(&mut editor), ["a.mlir:4:2-6", "b.mlir:2:2-6", "b.mlir:3:2-13"]);

    let symbols = editor.client.request("workspace/symbol", json!({ "query": "leaf" }));
    assert_eq!(each(&symbols["result"], "/name"), json!(["@leaf", "@leafy", "@other_leaf"]));

    editor.folder.write("b.mlir", "\nfunc.call @f()");
    assert_eq!(calls(&mut editor), ["a.mlir:4:2-6", "b.mlir:1:0-9"]);
    let other = editor.folder.uri("b.mlir");
    editor.client.open(&other, "func.call @f() : (!llvm.ptr) -> ()");
    assert_eq!(calls(&mut editor), ["a.mlir:4:2-6", "b.mlir:0:0-9"]);
    assert_eq!(
        editor.client.references(&other, 0, 20),
        ["b.mlir:0:18-27", "c.mlir:0:18-27", "c.mlir:0:35-38"]
    );
}

#[test]
fn completion_and_signature_help() {
    let mut editor = Editor::plain();
    editor.client.edit(&editor.uri, 3, [10, 33], "arith.subi");
    let item = editor.at("completion", 3, 20)["items"][0].take();
    assert_eq!(item["textEdit"]["newText"], "arith.subi ${1:%lhs}, ${2:%rhs} : ${3:type}");
    let resolved = editor.client.request("completionItem/resolve", item);
    assert!(resolved["result"]["documentation"]["value"].as_str().unwrap().contains("operands"));

    editor.client.edit(&editor.uri, 3, [20, 20], " %x, %");
    assert_eq!(each(&editor.at("completion", 3, 26)["items"], "/label"), json!(["%x", "%less"]));
    let help = editor.at("signatureHelp", 3, 26);
    let active = help["activeParameter"].as_u64().unwrap() as usize;
    assert_eq!(help["signatures"][0]["parameters"][active]["label"], "%rhs");
}

#[test]
fn hover_and_locations() {
    let mut editor = Editor::plain();
    assert!(
        editor
            .client
            .hover(&editor.uri, 3, 12)
            .contains("%idle = \"arith.addi\"(%x, %x) : (i32, i32) -> i32")
    );
    for character in [40, 46, 56] {
        assert_eq!(place(&editor.client.definition(&editor.uri, 2, character)), "model.py:1:4-4");
    }
}

#[test]
fn hints_tokens_folds_and_selections() {
    let mut editor = Editor::plain();
    let line = json!({ "range": range(2, [0, 30]) });
    assert_eq!(each(&editor.ask("inlayHint", line.clone()), "/label"), json!([": i1"]));
    assert_eq!(editor.ask("semanticTokens/range", line)["data"].as_array().unwrap().len(), 4 * 5);
    assert_eq!(editor.ask("foldingRange", json!({})), json!([{ "startLine": 1, "endLine": 5 }]));
    let selection =
        editor.ask("selectionRange", json!({ "positions": [{ "line": 4, "character": 15 }] }));
    assert_eq!(selection[0]["parent"]["range"], range(4, [12, 19]));

    let full = editor.ask("semanticTokens/full", json!({}));
    editor.client.edit(&editor.uri, 3, [3, 7], "lazier");
    let delta =
        editor.ask("semanticTokens/full/delta", json!({ "previousResultId": full["resultId"] }));
    assert_eq!(each(&delta["edits"], "/deleteCount"), json!([2 * 5]));
}

#[test]
fn only_an_editor_that_can_fade_is_told_of_unused_names() {
    let mut editor = Editor::plain();
    let published = editor.client.wait_for(|it| it["params"]["diagnostics"].is_array());
    let found = &published["params"]["diagnostics"];
    assert_eq!(
        (each(found, "/range"), each(found, "/tags")),
        (json!([range(3, [2, 7])]), json!([[1]]))
    );

    let mut other = Client::start(&editor.folder, &[BUNDLED]);
    let version = other.open(&editor.uri, TEXT);
    assert!(other.diagnostics(&editor.uri, version).is_empty());
    editor.folder.write("a.mlir", TEXT);
    assert!(editor.folder.findings().is_empty());
}

#[test]
fn a_dialect_of_the_project() {
    if installed_mlir().is_none() {
        return;
    }
    let ops = r#"include "mlir/IR/EnumAttr.td"
        include "mlir/IR/OpBase.td"
        def Toy_Dialect : Dialect { let name = "toy"; }
        def Mode : I32EnumAttr<"Mode", "", [I32EnumAttrCase<"loud", 0>, I32EnumAttrCase<"soft", 1>]>;
        def Toy_SayOp : Op<Toy_Dialect, "say"> {
          let summary = "Says a value";
          let arguments = (ins Mode:$mode, F32:$value, I32:$times);
          let assemblyFormat = "$mode $value custom<Pause>($times) `again` attr-dict";
        }"#;
    let text = "func.func @f(%n: i32, %real: f32) {\ntoy.\ntoy.say \ntoy.say loud %\ntoy.say loud %real %n ag\n}";
    let mut editor = Editor::new(&[("Ops.td", ops)], &[], text);
    let op = editor.at("completion", 1, 4)["items"][0].take();
    assert_eq!(op["detail"], "Says a value");
    assert_eq!(op["textEdit"]["newText"], "toy.say ${1:mode} ${2:%value} ${3:%times} again");
    let mut labels =
        |line, character| each(&editor.at("completion", line, character)["items"], "/label");
    assert_eq!(labels(2, 8), json!(["loud", "soft"]));
    assert_eq!(labels(3, 14), json!(["%real", "%n"]));
    assert_eq!(labels(4, 24), json!(["again"]));
    assert!(
        editor.client.references(&editor.uri, 2, 3).iter().any(|it| it.starts_with("Ops.td:4:"))
    );
}
