//! The editor's features in PDLL. Every file has a syntax error before and after the cursor.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::client::{Client, at, document, edited, place};
use crate::folder::{Folder, installed_mlir};
use crate::pdll::{HELPERS, INCLUDES, project};

const BROKEN: &str = "Pattern => erase op<toy.print>(;\n";
const BODY: &str = "\
// Both halves,
// by name.
Constraint Halves(whole: Value) -> (lo: Value, hi: Value) {
  let split = op<toy.split>(whole);
  return (split.low, split.high);
}
Pattern Fold with benefit(2) {
  let halves = Halves(input: [Value<_: Toy_Number>, HasOneUse]);
  let unused = ;
  let root = op<toy.add>(halves.lo, halves.1) {wraps} -> (_: Type);
  replace root with Widen(input, type<\"i64\">);
}
Pattern =>
  erase op<arith.addi>(_: ValueRange);
";

struct Editor {
    client: Client,
    uri: String,
    text: String,
    folder: Folder,
}

impl Editor {
    fn new() -> Option<Self> {
        installed_mlir()?;
        let folder = project();
        folder.write(
            "other.pdll",
            "#include \"Helpers.pdll\"\nPattern => erase op<toy.add>(taken: HasOneUse);\n",
        );
        let (client, uri) = (Client::start(&folder, &[]), folder.uri("a.pdll"));
        let mut editor = Self { client, uri, text: String::new(), folder };
        editor.show(BODY);
        Some(editor)
    }

    fn show(&mut self, body: &str) {
        self.text = format!("{INCLUDES}{BROKEN}{body}\n{BROKEN}");
        self.client.open(&self.uri, &self.text);
    }

    /// `spot` is a piece of the text, with `|` for the cursor.
    fn position(&self, spot: &str) -> Value {
        let offset = self.text.find(&spot.replace('|', "")).unwrap() + spot.find('|').unwrap();
        let before = &self.text[..offset];
        at(
            &self.uri,
            before.matches('\n').count() as u32,
            before.rsplit('\n').next().unwrap().len() as u32,
        )
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut answer = self.client.request(&format!("textDocument/{method}"), params);
        answer
            .get_mut("result")
            .map(Value::take)
            .unwrap_or_else(|| answer["error"]["message"].take())
    }

    fn ask_at(&mut self, method: &str, spot: &str) -> Value {
        let mut params = self.position(spot);
        params["context"] =
            json!({ "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false });
        self.ask(method, params)
    }

    fn rename(&mut self, spot: &str, name: &str) -> Value {
        let mut params = self.position(spot);
        params["newName"] = name.into();
        self.ask("rename", params)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("nothing")
}

fn places(list: &Value) -> String {
    items(list).map(place).collect::<Vec<_>>().join(" ")
}

#[test]
fn hovers() {
    let Some(mut editor) = Editor::new() else { return };
    let spots = [
        "= |Halves",
        "|split.low",
        "split.|high",
        "halves.|lo",
        "toy.|add",
        "|wraps",
        "|Toy_Number",
        "|HasOneUse",
        "|benefit",
        "|ValueRange",
        "|Fold",
    ];
    let mut hover = |spot| text(&editor.ask_at("hover", spot)["contents"]["value"]).to_owned();
    let shown = spots.map(|spot| format!("== {spot}\n{}\n", hover(spot))).concat();
    insta::assert_snapshot!(shown);
    assert!(hover("arith.|addi").contains("integer addition"));
}

#[test]
fn definitions_and_references() {
    let Some(mut editor) = Editor::new() else { return };
    let spots = [
        "Widen(|input",
        "(|whole)",
        "halves.|lo",
        "split.|high",
        "|wraps",
        "toy.|add",
        "|Toy_Number",
        "|HasOneUse",
    ];
    let mut shown = String::new();
    for spot in spots {
        let [definition, references] =
            ["definition", "references"].map(|it| places(&editor.ask_at(it, spot)));
        writeln!(shown, "{spot}\n  defined at {definition}\n  used at {references}").unwrap();
    }
    insta::assert_snapshot!(shown);
    assert!(places(&editor.ask_at("definition", "arith.|addi")).starts_with("ArithOps.td:"));
    assert_eq!(items(&editor.ask_at("documentHighlight", "|split.low")).count(), 3);
}

#[test]
fn renaming() {
    let Some(mut editor) = Editor::new() else { return };
    let changed = |answer: &Value, uri: &str, text: &str| {
        edited(text, answer["changes"][uri].as_array().unwrap())
    };
    let answer = editor.rename("halves.|lo", "first");
    let expected = editor.text.replace("(lo:", "(first:").replace("halves.lo", "halves.first");
    assert_eq!(changed(&answer, &editor.uri, &editor.text), expected);

    let answer = editor.rename("|HasOneUse", "IsLast");
    assert_eq!(answer["changes"].as_object().unwrap().len(), 3);
    assert_eq!(
        changed(&answer, &editor.folder.uri("Helpers.pdll"), HELPERS),
        HELPERS.replace("HasOneUse", "IsLast")
    );

    for (spot, name, reason) in [
        ("Widen(|input", "root", "`root` is already defined"),
        ("Widen(|input", "I32", "`I32` is already defined"),
        ("|HasOneUse", "taken", "`taken` is already defined"),
        ("Widen(|input", "erase", "`erase` is a keyword"),
        ("Widen(|input", "a b", "`a b` is not an identifier"),
    ] {
        assert_eq!(editor.rename(spot, name), reason);
    }
    assert!(editor.rename("Widen(|input", "whole").is_object());
    assert_eq!(editor.ask_at("prepareRename", "|Toy_Number"), Value::Null);

    editor.show("Pattern { let a: Op; op<x.y>(? ? a); erase a; }");
    let answer = editor.rename("let |a", "b");
    assert!(
        changed(&answer, &editor.uri, &editor.text).contains("let b: Op; op<x.y>(? ? b); erase b;")
    );
}

#[test]
fn structure() {
    let Some(mut editor) = Editor::new() else { return };
    let mut shown = String::new();
    for symbol in items(&editor.client.outline(&editor.uri)) {
        let children: Vec<_> = items(&symbol["children"]).map(|it| text(&it["name"])).collect();
        writeln!(shown, "{} ({}) {children:?}", text(&symbol["name"]), text(&symbol["detail"]))
            .unwrap();
    }
    for link in items(&editor.ask("documentLink", document(&editor.uri))) {
        writeln!(
            shown,
            "link {}",
            place(&json!({ "uri": link["target"], "range": link["range"] }))
        )
        .unwrap();
    }
    for fold in items(&editor.ask("foldingRange", document(&editor.uri))) {
        writeln!(shown, "fold {}-{} {}", fold["startLine"], fold["endLine"], fold["kind"]).unwrap();
    }
    let found = editor.client.request("workspace/symbol", json!({ "query": "Widen" }));
    let own = items(&found["result"]).filter(|it| it["name"] == "Widen");
    writeln!(shown, "search {:?}", own.map(|it| place(&it["location"])).collect::<Vec<_>>())
        .unwrap();

    let legend =
        editor.client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let tokens = editor.ask("semanticTokens/full", document(&editor.uri));
    let numbers: Vec<_> = items(&tokens["data"]).map(|it| it.as_u64().unwrap() as usize).collect();
    let (lines, mut line, mut column) = (editor.text.lines().collect::<Vec<_>>(), 0, 0);
    for token in numbers.chunks(5) {
        (line, column) =
            (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let separator = if token[0] == 0 { ' ' } else { '\n' };
        write!(
            shown,
            "{separator}{}={}",
            &lines[line][column..][..token[2]],
            text(&legend[token[3]])
        )
        .unwrap();
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn completions() {
    let Some(mut editor) = Editor::new() else { return };
    let cases = [
        "#include \"|",
        "Pat|",
        "Pattern P with benefit(1), |",
        "Pattern => erase op<|",
        "Pattern => erase op<toy.|",
        "Pattern {\n  let a: Op<toy.sp|\n  erase a;\n}",
        "Pattern => erase op<cf.|>;",
        "Pattern => erase op<toy.add> {|",
        "Pattern => erase op<toy.add> {wraps, |};",
        "Pattern {\n  let a = op<toy.split>;\n  op<>(a.|\n  erase a;\n}",
        "Pattern => erase op<>(op<toy.add>.s|);",
        "Pattern { let t = (a = _: Op, _: Attr); erase t.|",
        "Pattern { let v: [Value, |",
        "Constraint C(v: Value) -> (|",
        "Pattern { let gone: Op; erase gone; }\nPattern {\n  let early: Op;\n  |\n  let late: Op;\n}",
        "Rewrite R(given: Value) => op<toy.print>(|",
        "Pattern { // op<toy.|\n}",
        "Rewrite R() [{\n  root.|\n}];",
    ];
    let mut shown = String::new();
    for case in cases {
        editor.show(&case.replace('|', ""));
        let spot = format!("{BROKEN}{case}");
        let answer = editor.ask_at("completion", &spot);
        let labels: Vec<_> = items(&answer["items"]).map(|it| text(&it["label"])).collect();
        let mut first = labels.clone();
        // Which folders there are depends on the machine.
        first.retain(|it| !it.ends_with('/'));
        first.truncate(if labels.len() > 20 { 9 } else { 20 });
        writeln!(shown, "{case}\n    -> {}", first.join(" ")).unwrap();
        assert_eq!(labels.contains(&"Toy_Number"), labels.contains(&"HasOneUse"), "{case}");
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn signatures_and_hints() {
    let Some(mut editor) = Editor::new() else { return };
    let mut params = document(&editor.uri);
    params["range"] =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let edit = |hint: &Value| {
        let range = json!({ "start": hint["position"], "end": hint["position"] });
        json!({ "range": range, "newText": format!("/{}/", text(&hint["label"])) })
    };
    let edits: Vec<_> = items(&editor.ask("inlayHint", params)).map(edit).collect();
    let mut shown = edited(&editor.text, &edits);
    for case in [
        "Pattern => erase op<toy.add>(|",
        "Pattern {\n  let a = op<toy.call>(x: Value, |\n  erase a;\n}",
        "Pattern => erase op<toy.split> -> (_: Type, |);",
        "Pattern => replace r: Op with Widen(op<toy.add>(r, r), |",
        "Pattern => erase op<toy.add>()|;",
    ] {
        editor.show(&case.replace('|', ""));
        let help = editor.ask_at("signatureHelp", &format!("{BROKEN}{case}"));
        let signature = &help["signatures"][0];
        let active =
            [&help, signature].map(|it| &it["activeParameter"]).into_iter().find_map(Value::as_u64);
        writeln!(shown, "{case}\n    -> {} at {active:?}", text(&signature["label"])).unwrap();
    }
    insta::assert_snapshot!(shown);
}
