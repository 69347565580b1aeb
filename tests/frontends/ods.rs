//! Findings in definitions of ops, types, attributes, passes and patterns. These need MLIR's files.

use std::path::{Path, PathBuf};
use std::process::Command;

use mlir_analyzer::base::{Cancel, Diagnostic, STACK_SIZE};
use mlir_analyzer::registry::Lint;
use mlir_analyzer::tablegen::{self, Evaluation, Includes, ParseCache, Request, Source};

use crate::client::Client;
use crate::common::show_diagnostics;
use crate::folder::{Folder, installed_mlir};

/// After the first, each line of these is a case of its own.
const CASES: [&str; 4] = ["op_formats", "ops", "values", "patterns"];
const PRELUDE: &str = "include \"prelude.inc\"\n";
const DIALECT: &str = "include \"mlir/IR/OpBase.td\"\ndef Toy : Dialect { let name = \"toy\"; }\n";

/// The versions of one file.
struct Session {
    folders: Folders,
    cache: ParseCache,
    last: Option<(Evaluation, Lint)>,
}

struct Folders([PathBuf; 2]);

impl Includes for Folders {
    fn include(&self, _: &Path, name: &str) -> Option<Source> {
        let text = self.0.iter().find_map(|it| std::fs::read_to_string(it.join(name)).ok())?;
        Some(Source { path: Path::new(name).into(), text: text.into() })
    }
}

impl Session {
    fn run(test: impl FnOnce(Self) + Send + 'static) {
        let Some(include) = installed_mlir() else { return };
        let folders = Folders([fixtures(), include.into()]);
        let session = Self { folders, cache: ParseCache::default(), last: None };
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| test(session));
        thread.unwrap().join().unwrap();
    }

    /// The findings of ODS, and how many records were checked for them.
    fn check(&mut self, text: &str) -> (Vec<Diagnostic>, usize) {
        let root = Source { path: Path::new("main.td").into(), text: text.into() };
        let (previous, lint) = self.last.as_ref().map(|(a, b)| (a, b)).unzip();
        let request = Request {
            root: root.clone(),
            defines: &[],
            includes: &self.folders,
            cache: &self.cache,
            previous,
            cancel: &Cancel::default(),
        };
        let evaluation = tablegen::evaluate(request).unwrap();
        assert_eq!(evaluation.diagnostics(), []);
        let (lint, found) = Lint::run(&evaluation, &root.path, lint);
        (found, self.last.insert((evaluation, lint)).1.checked_records())
    }
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/ods")
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixtures().join(format!("{name}.td"))).unwrap()
}

#[test]
fn findings_in_fixtures() {
    Session::run(|mut session| {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(fixtures());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        for name in CASES.into_iter().chain(["places"]) {
            let text = fixture(name);
            let shown = show_diagnostics(&text, &session.check(&text).0);
            settings.bind(|| insta::assert_snapshot!(name, shown));
        }
    });
}

#[test]
#[ignore = "runs mlir-tblgen hundreds of times"]
fn mlir_tblgen_refuses_the_cases_that_have_errors() {
    Session::run(|mut session| {
        let program = std::env::var("MLIR_TBLGEN").unwrap_or_else(|_| "mlir-tblgen".into());
        let folder = Folder::new(&[]);
        for name in CASES {
            for case in fixture(name).lines().skip(1) {
                let generator = match name {
                    "patterns" => "-gen-rewriters",
                    "values" if case.contains(" : At<") => "-gen-attrdef-defs",
                    "values" => "-gen-typedef-defs",
                    _ if case.contains(" : Pass<") => "-gen-pass-decls",
                    _ => "-gen-op-defs",
                };
                let text = format!("{PRELUDE}{case}\n");
                folder.write("case.td", &text);
                let mut command = Command::new(&program);
                command.arg(generator).arg(folder.path("case.td"));
                command.args(session.folders.0.iter().map(|it| format!("-I{}", it.display())));
                let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").output().unwrap();
                let has_error = session.check(&text).0.iter().any(Diagnostic::is_error);
                assert_eq!(has_error, !output.status.success(), "{case}");
            }
        }
    });
}

#[test]
fn line_endings_and_a_byte_order_mark_move_no_finding() {
    Session::run(|mut session| {
        let mut marked = |text: &str| -> Vec<_> {
            let found = session.check(text).0.into_iter();
            found.map(|it| (text[it.span.range()].to_owned(), it.message)).collect()
        };
        let text = fixture("places");
        assert_eq!(marked(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), marked(&text));
    });
}

#[test]
fn only_changed_records_are_checked_again() {
    Session::run(|mut session| {
        let mut text = format!(
            "{PRELUDE}class Unary : O {{ let assemblyFormat = \"$x attr-dict\"; }}
            def First : Unary {{ let arguments = (ins I32:$x); }}
            def Second : Unary {{ let arguments = (ins I64:$x); }}
            def Wrong : Fm<\"$y attr-dict\">;
            def : Pat<(First $x), (Second $x)>;"
        );
        assert_eq!(session.check(&text).1, 4);
        for (old, new, count, marked) in [
            ("class", "// Everything moves.\nclass", 0, &["$y"][..]),
            ("$y", "$z", 1, &["$z"]),
            ("I64:$x", "I64:$x, UnitAttr:$flag", 2, &["$z", "Second"]),
            ("\"$x attr", "\"attr", 3, &["First", "Second", "$z", "Second"]),
        ] {
            text = text.replacen(old, new, 1);
            let (found, checked) = session.check(&text);
            let found: Vec<_> = found.iter().map(|it| &text[it.span.range()]).collect();
            assert_eq!((checked, &found[..]), (count, marked), "{new}");
        }
    });
}

#[test]
fn a_record_is_reported_in_its_own_file_alone() {
    let Some(include) = installed_mlir() else { return };
    let main = format!("{DIALECT}include \"Part.td\"\ndef Again : Op<Toy, \"a\">;\n");
    let part = "def A : Op<Toy, \"a\"> { let assemblyFormat = \"$x attr-dict\"; }\n";
    let folder = Folder::new(&[("Main.td", &main), ("Part.td", part)]);
    assert_eq!(
        folder.run(&["check", "--format=json", &format!("-I{include}")]).findings(),
        ["Main.td:4:5 warning ods-duplicate", "Part.td:1:46 error ods-format-variable"]
    );
}

#[test]
fn rules_that_a_release_may_change_are_lowered_when_it_is_assumed() {
    let Some(include) = installed_mlir() else { return };
    let ops = r#"def A : Op<Toy, "a"> { let assemblyFormat = "`|` attr-dict"; }
def B : Op<Toy, "b"> { let assemblyFormat = "$x attr-dict"; }
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def : Pat<(Arith_XOrIOp $x), (replaceWithValue $x)>;
def : Pat<(A $x), (A)>;"#;
    let folder = Folder::new(&[("Ops.td", &format!("{DIALECT}{ops}"))]);
    for (flag, severity) in [(format!("-I{include}"), "error"), ("-DNOTHING".into(), "warning")] {
        let literal = format!("Ops.td:3:46 {severity} ods-format-element");
        let upstream = format!("Ops.td:7:12 {severity} ods-pattern-arguments");
        let [variable, own] =
            ["Ops.td:4:46 error ods-format-variable", "Ops.td:8:12 error ods-pattern-arguments"];
        let expected = [&literal, variable, &upstream, own];
        assert_eq!(folder.run(&["check", "--format=json", &flag]).findings(), expected);
    }
}

#[test]
fn a_half_typed_format_leaves_the_last_good_definitions() {
    let Some(_) = installed_mlir() else { return };
    let op = "def A : Op<Toy, \"a\"> { let assemblyFormat =\n\"`now` attr-dict\"; }\n";
    let (text, uses) = (format!("{DIALECT}{op}"), "toy.a now\n");
    let folder = Folder::new(&[("Ops.td", &text), ("a.mlir", uses)]);
    let (ops, uri) = (&folder.uri("Ops.td"), &folder.uri("a.mlir"));
    let mut client = Client::start(&folder, &[]);
    let version = client.open(ops, &text);
    assert_eq!(client.diagnostics(ops, version), [""; 0]);
    client.open(uri, uses);
    // An error, one that is lowered to a warning, and then none.
    let mut length = "`now` attr-dict".len();
    for (format, is_good) in
        [("`at`", false), ("`at` `|` attr-dict", false), ("`at` attr-dict", true)]
    {
        let version = client.edit(ops, 3, [1, 1 + length as u32], format);
        length = format.len();
        assert_eq!(client.diagnostics(ops, version).is_empty(), is_good);
        let version = client.edit(uri, 1, [0, 0], " ");
        assert_eq!(client.diagnostics(uri, version).is_empty(), !is_good, "{format}");
    }
}
