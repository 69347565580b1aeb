//! `--pass-pipeline` values. Each line of a file in `cases/` is one.

use mlir_analyzer::pipeline::{self, Environment};

use crate::support::{draw_diagnostics, draw_mentions, environment};

fn drawn(cases: &str, env: &Environment) -> String {
    let draw = |case| draw_diagnostics(case, &pipeline::check(case, env));
    cases.lines().map(draw).collect::<Vec<_>>().join("\n")
}

#[test]
fn valid_pipelines_are_quiet() {
    for case in include_str!("cases/valid.txt").lines() {
        assert_eq!(pipeline::check(case, &environment()).diagnostics, [], "{case}");
    }
}

#[test]
fn syntax() {
    insta::assert_snapshot!(drawn(include_str!("cases/syntax.txt"), &environment()));
}

#[test]
fn options() {
    insta::assert_snapshot!(drawn(include_str!("cases/options.txt"), &environment()));
}

#[test]
fn anchors() {
    insta::assert_snapshot!(drawn(include_str!("cases/anchors.txt"), &environment()));
}

#[test]
fn an_assumed_version_lowers_only_what_a_version_can_change() {
    let case = "builtin.module(cze,canonicalize{new level=new top-down=2},affine-loop-tile,)";
    insta::assert_snapshot!(drawn(case, &Environment { assumed: true, ..environment() }));
}

#[test]
fn mentions() {
    let case = "builtin.module(cze,inline{op-pipelines='func.func(canonicalize{top-down})'})";
    insta::assert_snapshot!(draw_mentions(case, &pipeline::check(case, &environment())));
}
