//! The diagnostics of PDLL, from the command line and as files are edited.

use std::fmt::Write;
use std::process::Command;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::client::Client;
use crate::folder::{BUNDLED, Folder, installed_mlir};

pub const TOY: &str = include_str!("../fixtures/pdll/Toy.td");
pub const HELPERS: &str = include_str!("../fixtures/pdll/Helpers.pdll");
pub const INCLUDES: &str = "#include \"Toy.td\"\n#include \"Helpers.pdll\"\n";
/// Each line is a file of its own, after [`INCLUDES`].
const CASES: &str = include_str!("../fixtures/pdll/cases.txt");

pub fn project() -> Folder {
    Folder::new(&[("Toy.td", TOY), ("Helpers.pdll", HELPERS)])
}

#[test]
fn cases_are_refused_exactly_if_mlir_pdll_refuses_them() {
    let Some(include) = installed_mlir() else { return };
    let folder = project();
    let name = |index| format!("case{index}.pdll");
    for (index, case) in CASES.lines().enumerate() {
        folder.write(&name(index), format!("{INCLUDES}{case}"));
    }
    let all = folder.run(&["check", "--format=json"]).json();
    let mut shown = String::new();
    for (index, case) in CASES.lines().enumerate() {
        let own = |it: &&Value| it["path"] == name(index);
        let found: Vec<_> = all.as_array().unwrap().iter().filter(own).collect();
        writeln!(shown, "{case}").unwrap();
        for finding in &found {
            let [start, end] =
                ["column", "end_column"].map(|it| finding[it].as_u64().unwrap() as usize);
            let [code, message] = ["code", "message"].map(|it| finding[it].as_str().unwrap());
            let carets = "^".repeat((end - start).max(1));
            writeln!(shown, "{}{carets} {code}: {message}", " ".repeat(start - 1)).unwrap();
        }
        let mut reference = Command::new("mlir-pdll-22");
        reference.args(["-I", &include, "-I", ".", &name(index)]).current_dir(folder.path(""));
        if let Ok(verdict) = reference.output() {
            let is_accepted = found.iter().all(|it| it["severity"] != "error");
            assert_eq!(is_accepted, verdict.status.success(), "{case}");
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_broken_declaration_hides_no_mistake_in_another() {
    let text = "Constraint C(v: Value) {\n\
        Pattern {\n  let a = op<x.y>(v: Value\n  let b: Attr\n  erase b0;\n}\n\
        Pattern => erase missing;\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for text in [text, &windows] {
        let expected = [
            "a.pdll:1:24 error pdll-syntax",
            "a.pdll:4:3 error pdll-syntax",
            "a.pdll:4:10 error pdll-syntax",
            "a.pdll:5:9 error pdll-undefined-name",
            "a.pdll:7:18 error pdll-undefined-name",
        ];
        assert_eq!(Folder::new(&[("a.pdll", text)]).findings(), expected);
    }
}

#[test]
fn pieces_are_separate_and_expected_errors_are_excused() {
    let text = "// RUN: mlir-pdll %s -split-input-file -verify-diagnostics\n\
        Constraint C(v: Value);\n// -----\n\
        Constraint C(v: Value);\n// expected-error @below {{undefined}}\nPattern => erase a;\n\
        // -----\nPattern => erase op<>(_: C);\n";
    let found = Folder::new(&[("a.pdll", text)]).findings();
    assert_eq!(found, ["a.pdll:8:26 error pdll-undefined-name"]);
}

#[test]
fn includes_may_be_broken_or_cyclic() {
    let folder = Folder::new(&[
        ("a.pdll", "#include \"b.pdll\"\n"),
        ("b.pdll", "#include \"a.pdll\"\n"),
        ("c.pdll", "#include \"Bad.td\"\nPattern => erase op<>(_: Unseen);\n"),
        ("Bad.td", "def A : ;\n"),
    ]);
    let mut found = folder.findings();
    found.retain(|it| it.contains(".pdll"));
    assert_eq!(found, ["a", "b", "c"].map(|it| format!("{it}.pdll:1:10 error pdll-include")));
}

#[test]
fn without_mlir_there_is_one_message_and_no_error() {
    let folder = project();
    let text = "#include \"mlir/Dialect/Arith/IR/ArithOps.td\"\n#include \"Toy.td\"\n\
        Pattern => replace op<toy.add>(x: Value<_: I32>, y: Value) with (op<arith.addi>(x, y).result);\n";
    folder.write("a.pdll", text);
    let run = folder.run(&["check", BUNDLED, "--format=json", "a.pdll"]);
    assert_eq!(run.findings(), [""; 0]);
    assert_eq!(run.stderr.matches("MLIR's .td files were not found").count(), 1);
}

#[test]
fn includes_are_found_through_flags_and_databases() {
    let folder = Folder::new(&[("far/away/Helpers.pdll", HELPERS)]);
    let (uri, away) = (&folder.uri("src/a.pdll"), folder.path("far/away"));
    folder.write("src/a.pdll", "");
    let entry = format!(
        "--- !FileInfo:\n  filepath: {:?}\n  includes: {away:?}\n",
        folder.path("src/a.pdll")
    );
    folder.write("db.yml", entry);
    for flag in ["--log=error", "--pdll-extra-dir=far/away", "--pdll-compilation-database=db.yml"] {
        let mut client = Client::start(&folder, &[BUNDLED, flag]);
        let version =
            client.open(uri, "#include \"Helpers.pdll\"\nPattern => erase op<>(_: HasOneUse);");
        assert_eq!(client.diagnostics(uri, version).is_empty(), flag.contains("pdll"), "{flag}");
    }
}

#[test]
fn unsaved_includes_are_seen_and_a_half_typed_one_changes_nothing() {
    let Some(_) = installed_mlir() else { return };
    let folder = project();
    let mut client = Client::start(&folder, &[]);
    let [uri, toy, helpers] = &["a.pdll", "Toy.td", "Helpers.pdll"].map(|it| folder.uri(it));
    let version =
        client.open(uri, &format!("{INCLUDES}Pattern => erase op<toy.sum>(_: IsLast);\n"));
    let (op, constraint) = ("2:20-27 pdll-unknown-op", "2:32-38 pdll-undefined-name");
    assert_eq!(client.diagnostics(uri, version), [op, constraint]);

    client.open(helpers, "Constraint IsLast(value: Value);\n");
    assert_eq!(client.diagnostics(uri, version), [op]);
    let renamed = TOY.replace("\"add\"", "\"sum\"");
    client.open(toy, &renamed);
    assert_eq!(client.diagnostics(uri, version), [""; 0]);

    client.change(toy, json!([{ "text": renamed.replace("def Toy_AddOp :", "def Toy_AddOp <") }]));
    let version = client.edit(uri, 3, [0, 0], " ");
    assert_eq!(client.diagnostics(uri, version), [""; 0]);
    assert!(client.hover(uri, 2, 22).contains("Adds two numbers"));
}

#[test]
fn output_comes_from_the_users_tool() {
    let folder = project();
    let uri = &folder.uri("tests/a.pdll");
    folder.write("tests/a.pdll", "");
    let text = "#include \"Helpers.pdll\"\nPattern Unsaved => erase op<>(_: HasOneUse);\n";
    let view = |client: &mut Client, kind| {
        client.request("pdll/viewOutput", json!({ "uri": uri, "kind": kind }))
    };

    let mut client = Client::start(&folder, &[BUNDLED, "--tool=mlir-pdll=no-such-pdll"]);
    assert_eq!(view(&mut client, "ast").get("result"), Some(&Value::Null));
    client.open(uri, text);
    assert!(
        view(&mut client, "ast")["error"]["message"]
            .as_str()
            .unwrap()
            .contains("--tool mlir-pdll=PATH")
    );
    assert_eq!(view(&mut client, "pdf")["error"]["code"], -32602);

    let Some(_) = installed_mlir() else { return };
    let mut client = Client::start(&folder, &[]);
    client.open(uri, text);
    for (kind, part) in
        [("ast", "Name<Unsaved>"), ("mlir", "pdl.pattern @Unsaved"), ("cpp", "struct Unsaved")]
    {
        let answer = view(&mut client, kind);
        assert!(
            answer["result"]["output"].as_str().is_some_and(|it| it.contains(part)),
            "{answer}"
        );
    }
}

#[test]
fn extreme_files_are_survived() {
    let deep = format!("Pattern => erase {}op<>{};", "(".repeat(20_000), ")".repeat(20_000));
    let doubling: String =
        (0..200).map(|it| format!("let t{} = (t{it}, t{it});", it + 1)).collect();
    let folder = Folder::new(&[
        ("deep.pdll", &deep),
        ("doubling.pdll", &format!("Pattern {{ let t0: Op; {doubling} erase t0; }}")),
        ("open.pdll", &format!("Pattern => erase {}", "(".repeat(20_000))),
    ]);
    assert_eq!(
        folder.findings(),
        ["deep.pdll:1:518 warning pdll-limit", "open.pdll:1:518 warning pdll-limit"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_give_what_opening_gives(edits in prop::collection::vec((0..900usize, 0..12usize, "[(){};<>.\"a\n]{0,2}"), 1..8)) {
        let folder = Folder::new(&[]);
        let mut client = Client::start(&folder, &[BUNDLED]);
        let [edited, fresh] = &["a.pdll", "b.pdll"].map(|it| folder.uri(it));
        let mut text = CASES[..1000].replace("; ", ";\n  ");
        let mut version = client.open(edited, &text);
        for (start, length, new) in edits {
            client.diagnostics(edited, version);
            text.replace_range(start..start + length, &new);
            version = client.change(edited, json!([{ "text": text }]));
        }
        let after_edits = client.diagnostics(edited, version);
        let version = client.open(fresh, &text);
        prop_assert!(!after_edits.is_empty());
        prop_assert_eq!(after_edits, client.diagnostics(fresh, version));
    }
}
