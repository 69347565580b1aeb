//! `check` as CI and commit hooks run it.

use serde_json::json;

use crate::folder::{BUNDLED, Folder, UNDEFINED, VALID};

const WARNING: &str = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: module\n// CHECK return\n";
const MENDABLE: &str = "\
// RUN: mlir-opt %s -p 'cse canonicalize'
func.func @declared()
%0 = arith.constant 1 : f32
%1 = arith.adf %0, %0 : f32
";
const MENDED: &str = "\
// RUN: mlir-opt %s -p 'builtin.module(cse, canonicalize)'
func.func private @declared()
%0 = arith.constant 1.0 : f32
%1 = arith.adf %0, %0 : f32
";

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::new(&[("a.mlir", WARNING), ("b.mlir", "other.op")]);
    let status = |arguments: &[&str]| folder.run(&[&["check", BUNDLED], arguments].concat()).status;
    assert_eq!(status(&[]), 0);
    assert_eq!(status(&["--deny-warnings"]), 1);
    assert_eq!(status(&["--deny-warnings", "b.mlir"]), 0);
}

#[cfg(unix)]
#[test]
fn workflow_commands_keep_names_and_messages_as_text() {
    let folder = Folder::new(&[("a,b:\n::c.mlir", UNDEFINED), ("w.mlir", WARNING)]);
    let run = folder.run(&["check", BUNDLED, "--format=github", ".", "gone\n::x"]);
    assert_eq!((run.status, run.stderr.as_str()), (2, ""));
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn sarif_has_rules_places_and_fixes() {
    let text = "/* é😀 */ class Word; def A : Wrod;\ndef B { int x = }";
    let folder = Folder::new(&[("a b/é.td", text), ("clean.mlir", VALID)]);
    let run = folder.run(&["check", BUNDLED, "--format=sarif"]);
    assert_eq!((run.status, run.stderr.as_str()), (1, "2 errors in 2 files\n"));
    let mut log = run.json()["runs"][0].take();
    assert_eq!(log["tool"]["driver"]["semanticVersion"].take(), json!(env!("CARGO_PKG_VERSION")));
    insta::assert_snapshot!(serde_json::to_string_pretty(&log).unwrap());
}

#[test]
fn fixing_guesses_at_nothing_unless_asked() {
    let folder = Folder::new(&[("a.mlir", MENDABLE)]);
    let check = |arguments: &[&str]| {
        let run = folder.run(&[&["check", BUNDLED], arguments].concat());
        let text = std::fs::read_to_string(folder.path("a.mlir")).unwrap();
        (run.status, run.stdout.lines().last().unwrap().to_owned(), text)
    };
    assert_eq!(check(&[]), (1, "5 errors; `--fix` may mend 4".into(), MENDABLE.into()));
    assert_eq!(check(&["--fix"]), (1, "1 error; 4 fixed".into(), MENDED.into()));
    let guessed = MENDED.replace("adf", "addf");
    assert_eq!(check(&["--fix", "--unsafe-fixes"]), (0, "No findings; 1 fixed".into(), guessed));
    assert_eq!(folder.pipe("", &["check", BUNDLED, "--fix", "-"]).status, 2);
}

#[test]
fn a_fix_that_does_not_mend_its_line_is_taken_back() {
    let run_line = |value: &str| format!("// RUN: mlir-opt %s --pass-pipeline={value}\n");
    let cases = [
        ("'builtin.module(cse),symbol-dce'", None),
        ("'module(canonicalize)'", None),
        ("'builtin.module(canonicalize max-iterations=1)'", None),
        ("cse", Some("'builtin.module(cse)'")),
    ];
    for (value, mended) in cases {
        let folder = Folder::new(&[("a.mlir", &(run_line(value) + VALID))]);
        let status = folder.run(&["check", BUNDLED, "--fix"]).status;
        let text = std::fs::read_to_string(folder.path("a.mlir")).unwrap();
        assert_eq!(
            (status, text),
            (mended.is_none().into(), run_line(mended.unwrap_or(value)) + VALID)
        );
    }
}

#[test]
fn fixing_keeps_how_a_file_was_saved() {
    let saved = |text: &str| {
        [b"\xef\xbb\xbf// caf\xe9 \xef\xbf\xbd\r\n", text.replace('\n', "\r\n").as_bytes()].concat()
    };
    let folder = Folder::new(&[]);
    folder.write("a.mlir", saved(MENDABLE));
    folder.run(&["check", BUNDLED, "--fix"]);
    assert_eq!(std::fs::read(folder.path("a.mlir")).unwrap(), saved(MENDED));
}

#[test]
fn a_hook_can_skip_excluded_files_that_it_is_given() {
    let settings = ("mlir-analyzer.toml", "exclude = ['old']");
    let folder = Folder::new(&[settings, ("old/a.mlir", UNDEFINED)]);
    assert_eq!(folder.run(&["check", BUNDLED, "old/a.mlir"]).status, 1);
    assert_eq!(folder.run(&["check", BUNDLED, "--force-exclude", "old/a.mlir"]).status, 0);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Folder::new(&[]).run(&["completions", shell]).stdout.contains("deny-warnings"));
    }
}
