//! Input past a stated limit gets a finding or a message that names it.

use crate::folder::{BUNDLED, Folder};

const DEPTH: usize = 20_000;

/// A file's name, and its text as a head, an opener, a core, a closer and a tail.
const NESTED: [(&str, [&str; 5], &str); 13] = [
    ("a.mlir", ["", "module {\n", "", "}\n", ""], "2000"),
    ("a.mlir", ["", "\"a.b\"() ({", "", "}) : () -> ()", ""], "2000"),
    ("a.mlir", ["func.func private @f(", "tuple<", "i1", ">", ")"], "2000"),
    ("a.mlir", ["func.func private @f(", "(", "i1", ") -> ()", ")"], "2000"),
    ("a.mlir", ["module attributes {a.b = ", "[", "", "]", "} {}"], "2000"),
    ("a.mlir", ["#map = affine_map<(d) -> (", "(", "d", ")", ")>"], "2000"),
    ("a.mlir", ["module {} loc(", "\"a\"(", "unknown", ")", ")"], "2000"),
    ("a.mlir", ["// RUN: mlir-opt -p '", "builtin.module(", "", ")", "'"], "64"),
    ("a.td", ["defvar a = ", "[", "1", "]", ";"], "1000"),
    ("a.td", ["defvar a = ", "!not(", "1", ")", ";"], "1000"),
    ("a.td", ["", "if 0 then def A; else ", "def B;", "", ""], "1000"),
    ("a.pdll", ["Pattern => erase ", "op<a.b>(", "", ")", ";"], "500"),
    ("a.pdll", ["Pattern => erase op<a.b>(op<a.c>", ".0", "", "", ");"], "500"),
];

const RUNAWAY: [(&str, &str, &str); 5] = [
    ("a.td", "class A<int n> { int v = A<!add(n, 1)>.v; } def : A<0>;", "more than 5000 deep"),
    ("a.td", "foreach i = 0...100000000 in def A#i;", "more than 4194304 parts"),
    ("a.td", "def o; defvar d = !foldl((o), !range(9999), a, b, (o a));", "more than 5000 deep"),
    ("a.td", "include \"a.td\"", "`a.td` includes itself"),
    ("a.pdll", "#include \"a.pdll\"", "`a.pdll` includes itself"),
];

fn assert_reports(name: &str, text: &str, wanted: &str) {
    let run = Folder::new(&[(name, text)]).run(&["check", BUNDLED, "--format=json"]);
    assert!(run.json().to_string().contains(wanted), "{}: {}", &text[..16], run.stdout);
}

#[test]
fn deep_nesting_names_its_limit() {
    for (name, [head, opener, core, closer, tail], limit) in NESTED {
        let text = [head, &opener.repeat(DEPTH), core, &closer.repeat(DEPTH), tail].concat();
        assert_reports(name, &text, &format!("than {limit} "));
    }
}

#[test]
fn runaway_evaluation_names_its_cause() {
    RUNAWAY.into_iter().for_each(|(name, text, wanted)| assert_reports(name, text, wanted));
}

#[test]
fn a_file_that_is_too_large_is_refused() {
    let folder = Folder::new(&[("a.td", "include \"huge.td\"")]);
    for (name, limit) in [("huge.mlir", 1024), ("huge.td", 64), ("huge.pdll", 64)] {
        // Sparse, so it takes no room.
        std::fs::File::create(folder.path(name)).unwrap().set_len((limit << 20) + 1).unwrap();
        let run = folder.run(&["check", BUNDLED, name]);
        let message = format!("error: cannot read `{name}`: it is larger than {limit} MiB\n");
        assert_eq!((run.status, run.stderr), (2, message));
    }
    assert!(folder.run(&["check", BUNDLED, "a.td"]).stdout.contains("larger than 64 MiB"));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_not_followed() {
    let folder = Folder::new(&[("deep/a.mlir", crate::folder::UNDEFINED)]);
    std::os::unix::fs::symlink("..", folder.path("deep/up")).unwrap();
    std::os::unix::fs::symlink("loop.td", folder.path("loop.td")).unwrap();
    assert_eq!(folder.findings(), ["deep/a.mlir:2:10 error undefined-value"]);
    let run = folder.run(&["check", BUNDLED, "loop.td"]);
    assert!(run.status == 2 && run.stderr.contains("symbolic links"), "{}", run.stderr);
}
