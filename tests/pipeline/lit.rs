//! RUN lines and pieces. Each paragraph of a file in `cases/` is one test file.

use mlir_analyzer::lit;

use crate::support::{draw_diagnostics, draw_mentions, environment};

/// Draws every case, which must come out the same with either kind of line break.
pub fn drawn(cases: &str, draw: impl Fn(&str) -> String) -> String {
    let draw_both = |case: &str| {
        let drawing = draw(case);
        assert_eq!(draw(&case.replace('\n', "\r\n")).replace('\r', ""), drawing);
        drawing
    };
    cases.replace('\r', "").split("\n\n").map(draw_both).collect::<Vec<_>>().join("\n")
}

#[test]
fn valid_and_unknowable_run_lines_are_quiet() {
    for case in include_str!("cases/run-lines-valid.txt").replace('\r', "").split("\n\n") {
        assert_eq!(lit::check(case, &environment()).diagnostics, [], "{case}");
    }
}

#[test]
fn run_lines() {
    let draw = |case: &str| draw_diagnostics(case, &lit::check(case, &environment()));
    insta::assert_snapshot!(drawn(include_str!("cases/run-lines.txt"), draw));
}

#[test]
fn mentions() {
    let case = "// RUN: not mlir-opt --canonicalize='top-down' \\\n// RUN: | toy-opt -p 'any(cse)'";
    let draw = |case: &str| draw_mentions(case, &lit::check(case, &environment()));
    insta::assert_snapshot!(drawn(case, draw));
}

#[test]
fn pieces() {
    let draw = |case: &str| {
        let bracketed = lit::pieces(case).into_iter().map(|it| format!("⟦{}⟧", &case[it.range()]));
        bracketed.collect::<String>() + "\n"
    };
    insta::assert_snapshot!(drawn(include_str!("cases/pieces.txt"), draw));
}
