//! The subcommands other than `check` and `server`.

use crate::folder::{BUNDLED, Folder, installed_mlir};

#[test]
fn pipeline() {
    let folder = Folder::new(&[]);
    assert_eq!(folder.run(&["pipeline", "builtin.module(cse)", BUNDLED]).status, 0);
    let run = folder.run(&["pipeline", "builtin.module(cze)", BUNDLED, "--format=json"]);
    assert_eq!(run.status, 1);
    assert_eq!(run.findings(), ["<pipeline>:1:16 error unknown-pass"]);
}

#[test]
fn describe() {
    let folder = Folder::new(&[]);
    let names = ["arith.cmpi", "!llvm.ptr", "gpu.address_space", "cf", "--inline"];
    let pages = names.map(|name| folder.run(&["describe", BUNDLED, "--", name]).stdout);
    insta::assert_snapshot!(pages.join("\n=====\n\n"));

    let run = folder.run(&["describe", "arith.adddi", BUNDLED]);
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("did you mean `arith.addi`"), "{}", run.stderr);
}

#[test]
fn list() {
    let folder = Folder::new(&[]);
    let kinds = [
        ("dialects", "scf"),
        ("ops", "scf.for"),
        ("types", "!llvm.ptr"),
        ("attributes", "#arith.fastmath"),
        ("passes", "cse"),
    ];
    for (kind, name) in kinds {
        assert!(folder.run(&["list", kind, BUNDLED]).stdout.lines().any(|line| line == name));
    }
    assert_eq!(folder.run(&["list", "ops", BUNDLED]).stdout.lines().count(), 2_633);
}

#[test]
fn records() {
    let folder = Folder::new(&[
        ("a.td", "include \"Base.td\"\n#ifdef WIDE\ndef A : Word<64>;\n#endif\n"),
        (".hidden/Base.td", "class Word<int n> { int size = n; }"),
    ]);
    assert_eq!(folder.run(&["records", "a.td", "-I.hidden", "-DWIDE"]).json()["A"]["size"], 64);
    let run = folder.run(&["records", "a.td"]);
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("cannot find `Base.td`"));
    assert_eq!(folder.run(&["records", "gone.td"]).status, 2);
}

#[test]
fn status() {
    let run = Folder::new(&[]).run(&["status", BUNDLED, "-I", "gone"]);
    for expected in ["(bundled)", "gone (not found)", "\narith ", "%) are parsed strictly"] {
        assert!(run.stdout.contains(expected), "{}", run.stdout);
    }
}

#[test]
fn snapshot() {
    let folder = Folder::new(&[("old.jsonl", "{}\n")]);
    assert_eq!(folder.run(&["snapshot", "old.jsonl", BUNDLED]).status, 2);
    if installed_mlir().is_some() {
        assert_eq!(folder.run(&["snapshot", "old.jsonl", "--check"]).status, 1);
    }
}

#[test]
fn an_installed_mlir_adds_prose() {
    let Some(_) = installed_mlir() else { return };
    let page = Folder::new(&[]).run(&["describe", "arith.addi"]).stdout;
    assert!(
        page.contains("\ninteger addition operation\n") && page.contains("\nPerforms"),
        "{page}"
    );
    assert!(!page.contains("https://"));
}
