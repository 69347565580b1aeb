//! `check`

use serde_json::json;

use crate::folder::{BUNDLED, Folder, UNDEFINED, VALID};

#[test]
fn the_examples_are_what_they_say() {
    let folder = Folder::new(&[
        ("dot.mlir", include_str!("../../examples/dot.mlir")),
        ("mistakes.mlir", include_str!("../../examples/mistakes.mlir")),
    ]);
    let clean = folder.run(&["check", BUNDLED, "dot.mlir"]);
    assert_eq!((clean.status, clean.stdout.as_str()), (0, "No findings\n"));
    let run = folder.run(&["check", BUNDLED]);
    assert_eq!(run.status, 1);
    assert!(run.stdout.ends_with("4 errors in 2 files\n"), "{}", run.stdout);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn json_counts_characters_from_one() {
    let folder = Folder::new(&[("a.td", "class Word;\n/* é😀 */ def A : Wrod;")]);
    let run = folder.run(&["check", "a.td", "--format", "json"]);
    let edit = json!({ "line": 2, "column": 18, "end_line": 2, "end_column": 22, "text": "Word" });
    let expected = json!([{
        "path": "a.td", "line": 2, "column": 18, "end_line": 2, "end_column": 22,
        "severity": "error", "code": "td-unknown-class",
        "message": "unknown class `Wrod`; did you mean `Word`?",
        "fix": { "title": "Change to `Word`", "safe": false, "edits": [edit] },
    }]);
    assert_eq!((run.status, run.json()), (1, expected));
}

#[test]
fn folders_are_checked_in_order_without_what_git_ignores() {
    let names = ["b.mlir", "a/z.mlir", "c.mlir", "build/x.mlir", "notes.txt"];
    let folder = Folder::new(&names.map(|name| (name, UNDEFINED)));
    folder.write(".git/HEAD", "");
    folder.write(".gitignore", "build");
    let at = |name| format!("{name}:2:10 error undefined-value");
    assert_eq!(folder.findings(), ["a/z.mlir", "b.mlir", "c.mlir"].map(at));
    let run = folder.run(&["check", BUNDLED, "--format=json", "notes.txt", "c.mlir", "."]);
    assert_eq!(run.findings(), ["notes.txt", "c.mlir", "a/z.mlir", "b.mlir"].map(at));
}

#[test]
fn a_folder_that_is_given_is_one_project_as_if_one_were_in_it() {
    let files = [
        ("all/parts/Base.td", "class Base;"),
        ("all/uses/A.td", "include \"parts/Base.td\"\ndef A : Base;"),
    ];
    let (elsewhere, folder) = (Folder::new(&[]), Folder::new(&files));
    let run = elsewhere.run(&["check", BUNDLED, folder.path("all").to_str().unwrap()]);
    assert_eq!(run.stdout, "No findings in 2 files\n");
}

#[test]
fn standard_input_is_mlir_unless_named() {
    let folder = Folder::new(&[]);
    let run = folder.pipe(UNDEFINED, &["check", "-", BUNDLED, "--format=json"]);
    assert_eq!(run.findings(), ["<stdin>:2:10 error undefined-value"]);
    let run = folder.pipe("def A : B;", &["check", "-", "--stdin-name=a.td", "--format=json"]);
    assert_eq!(run.findings(), ["a.td:1:9 error td-unknown-class"]);
}

#[test]
fn a_job_that_cannot_be_done_exits_with_two() {
    let folder = Folder::new(&[("a.mlir", UNDEFINED), ("b.mlir", VALID)]);
    let run = folder.run(&["check", BUNDLED, "gone.mlir", "a.mlir"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.starts_with("error: cannot read `gone.mlir`: "), "{}", run.stderr);
    assert!(run.stdout.contains("undefined-value"));

    let run = folder.run(&["check", "b.mlir", "--mlir", "nowhere"]);
    assert_eq!((run.status, run.stderr.contains("nowhere` holds no")), (2, true));
    assert_eq!(folder.run(&["check", "--no-such-flag"]).status, 2);
}

#[test]
fn how_a_file_was_saved_changes_no_finding() {
    let files = [
        ("a.mlir", include_str!("../../examples/mistakes.mlir")),
        ("b.mlir", "func.fnuc @f()\n"),
        ("c.td", "def A : B;\ndef C {\n"),
    ];
    let folder = Folder::new(&files);
    let clean = folder.findings();
    for (name, text) in files {
        folder.write(name, format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    }
    assert_eq!(folder.findings(), clean);
    assert_eq!(folder.run(&["check", BUNDLED]).status, 1);

    let latin = Folder::new(&[]);
    latin.write("a.mlir", [b"// caf\xe9\n", VALID.as_bytes()].concat());
    assert_eq!(latin.findings(), [""; 0]);
}

#[test]
fn a_fragment_is_checked_as_part_of_its_includer() {
    let folder = Folder::new(&[
        ("Main.td", "class Op { int size = 0; }\ninclude \"parts/Ops.td\"\n"),
        ("parts/Ops.td", "def A : Op;\ndef B : Op;\ndef C : Op { let sise = 1; }\n"),
    ]);
    let expected =
        ["Main.td:2:1 error td-unknown-field", "parts/Ops.td:3:18 error td-unknown-field"];
    assert_eq!(folder.findings(), expected);
}

#[test]
fn what_cannot_be_evaluated_gets_syntax_checks_and_one_remark() {
    let defs = "def A : Op;\ndef B : Type;\ndef C : Pass;\ndef D { int x = 1 }\n";
    let includes = "include \"mlir/IR/OpBase.td\"\ninclude \"mlir/Pass/PassBase.td\"\n";
    let folder = Folder::new(&[("Fragment.td", defs), ("Ops.td", &format!("{includes}{defs}"))]);
    let without_column = |found: &String| {
        let (place, what) = found.split_once(' ').unwrap();
        format!("{} {what}", place.rsplit_once(':').unwrap().0)
    };
    let expected = [
        "Fragment.td:1 warning td-unknown-class",
        "Fragment.td:4 error td-syntax",
        "Ops.td:6 error td-syntax",
    ];
    assert_eq!(folder.findings().iter().map(without_column).collect::<Vec<_>>(), expected);
}

#[test]
fn what_is_no_source_file_gets_one_clear_message() {
    let folder = Folder::new(&[("me.td", "include \"me.td\"")]);
    folder.write("program.mlir", b"\x7fELF\x02\x01\0\0\0");
    folder.write("wide.td", b"\xff\xfed\0e\0f\0");
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", folder.path("again")).unwrap();
    let run = folder.run(&["check", BUNDLED, "--format=json"]);
    assert_eq!(run.findings(), ["me.td:1:10 error td-include-cycle"]);
    assert_eq!((run.status, run.stderr.matches("it is binary").count()), (2, 2), "{}", run.stderr);
}
