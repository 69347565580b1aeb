//! Expectations and FileCheck directives. Each paragraph of a file in `cases/` is one test file.

use std::path::Path;
use std::sync::LazyLock;

use mlir_analyzer::base::{Cancel, Diagnostic};
use mlir_analyzer::lit::Script;
use mlir_analyzer::pipeline::Analysis;
use mlir_analyzer::workspace::{MlirChoice, Settings, Workspaces};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::lit::drawn;
use crate::support::draw_diagnostics;

fn dead_lines(case: &str) -> Vec<Diagnostic> {
    Script::parse(case).annotations().diagnostics
}

fn all_findings(case: &str) -> Vec<Diagnostic> {
    static WORKSPACES: LazyLock<Workspaces> = LazyLock::new(|| {
        Workspaces::new(Settings { mlir: Some(MlirChoice::Bundled), ..Settings::default() })
    });
    let path = Path::new("a.mlir");
    let analysis = WORKSPACES.of(path).analyze_mlir(path, case, None, &Cancel::default());
    analysis.expect("it is small, and nothing cancels it").diagnostics
}

fn draw(cases: &str, find: fn(&str) -> Vec<Diagnostic>) -> String {
    drawn(cases, |case| {
        draw_diagnostics(case, &Analysis { diagnostics: find(case), ..Analysis::default() })
    })
}

#[test]
fn dead_directives() {
    insta::assert_snapshot!(draw(include_str!("cases/dead-directives.txt"), dead_lines));
}

#[test]
fn dead_expectations() {
    insta::assert_snapshot!(draw(include_str!("cases/dead-expectations.txt"), dead_lines));
}

#[test]
fn variables() {
    insta::assert_snapshot!(draw(include_str!("cases/variables.txt"), dead_lines));
}

#[test]
fn expected_errors() {
    insta::assert_snapshot!(draw(include_str!("cases/expected-errors.txt"), all_findings));
}

#[test]
fn prose_and_deliberate_or_unknowable_lines_are_quiet() {
    for case in include_str!("cases/annotations-valid.txt").replace('\r', "").split("\n\n") {
        assert_eq!(dead_lines(case), [], "{case}");
    }
}

#[test]
fn a_fix_leaves_one_finding_fewer() {
    let cases =
        [include_str!("cases/dead-directives.txt"), include_str!("cases/dead-expectations.txt")];
    for case in cases.join("\n").replace('\r', "").split("\n\n") {
        let found = dead_lines(case);
        for edit in found.iter().flat_map(|it| &it.fix).flat_map(|fix| &fix.edits) {
            let mut mended = case.to_owned();
            mended.replace_range(edit.span.range(), &edit.text);
            assert_eq!(dead_lines(&mended).len(), found.len() - 1, "{mended}");
        }
    }
}

const FRAGMENTS: &[&str] = &[
    "\n// ",
    "\n// CHECK: ",
    "\n// expected-error",
    "\n//--- ",
    "\r",
    "CHECK",
    "-NOT",
    "-DAG",
    "-LABEL",
    "-COUNT-",
    "{LITERAL}",
    ":",
    " ",
    "[[",
    "]]",
    "[",
    "]",
    "{{",
    "}}",
    "{",
    "}",
    "#",
    "%",
    ",",
    "$",
    "@",
    "X",
    "X:",
    "é",
    "\\",
    "\"",
    "+1",
    "-99999999999",
    "below",
    "expected-",
    "a.mlir",
    "// -----",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 512,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_comments(soup in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..40)) {
        let soup = soup.concat();
        for run in ["mlir-opt --verify-diagnostics %s | FileCheck %s\n", "split-file %s %t\n", "FileCheck -D"] {
            let text = format!("// RUN: {run}{soup}");
            for found in all_findings(&text) {
                let edits = found.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
                prop_assert!(edits.chain([found.span]).all(|span| text.get(span.range()).is_some()));
            }
            let variables = Script::parse(&text).annotations().variables;
            for offset in (0..text.len() as u32).filter(|&at| variables.name_at(at).is_some()) {
                let _ = variables.rename(&text, offset, "Y");
            }
        }
    }
}
