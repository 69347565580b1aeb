//! No input panics, overflows the stack or yields a span outside the text.

use mlir_analyzer::lit;
use mlir_analyzer::pipeline::{self, Analysis, NESTING_LIMIT};
use mlir_analyzer::registry::pass::ToolFacts;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::environment;

/// Separated by `~`.
const FRAGMENTS: &str = "(~)~{~}~,~=~ ~\"~'~[~\\~\n~\r\n~é~\0~-~0x~1~%~%{a}~%if ~%if a %{~%else %{~%{~%}~$~`~|~>~cse~\
    builtin.module(~func.func(~canonicalize{~skip=~level=~inline{op-pipelines=~Passes:~\
    composite-fixed-point-pass{pipeline=~\n// RUN: mlir-opt ~ \\\n// RUN:~ -p ~ --canonicalize=~\
    \n// DEFINE: %{a} =~\n// REDEFINE: %{a} =~ \\\n// DEFINE:~ --split-input-file=~// -----";

fn soup() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('~').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..24).prop_map(|fragments| fragments.concat())
}

fn assert_spans_are_in(text: &str, analysis: &Analysis) {
    let mut spans: Vec<_> = analysis.mentions.iter().map(|mention| mention.span).collect();
    for problem in &analysis.diagnostics {
        spans.push(problem.span);
        spans.extend(problem.related.iter().map(|related| related.span));
        spans.extend(problem.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span));
    }
    assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{text:?}: {spans:?}");
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_pipeline(soup in soup()) {
        for text in [format!("any(canonicalize{{{soup}}})"), format!("any({soup})"), soup] {
            assert_spans_are_in(&text, &pipeline::check(&text, &environment()));
        }
    }

    #[test]
    fn any_file(soup in soup()) {
        ToolFacts::parse(&soup, &soup);
        let quoted = format!("DEFINE: %{{a}} = é,cse\nRUN: mlir-opt -p '{soup}'");
        for text in [quoted, format!("RUN: mlir-opt -{soup}"), soup] {
            assert_spans_are_in(&text, &lit::check(&text, &environment()));
            for (offset, _) in text.char_indices().step_by(3) {
                lit::prefix(&text, offset as u32, environment().passes);
            }
            let pieces = lit::pieces(&text);
            prop_assert!(pieces.is_sorted());
            prop_assert!(pieces.iter().all(|piece| text.get(piece.range()).is_some()));
        }
    }
}

#[test]
fn deep_nesting_is_no_error() {
    let nest = |opener: &str, closer: &str, depth| {
        let text = format!("any({}cse{})", opener.repeat(depth), closer.repeat(depth));
        pipeline::check(&text, &environment()).diagnostics
    };
    assert_eq!(nest("any(", ")", NESTING_LIMIT - 1), []);
    for (opener, closer) in [
        ("any(", ")"),
        ("inline{op-pipelines=any(", ")}"),
        ("composite-fixed-point-pass{pipeline=", "}"),
    ] {
        assert!(!nest(opener, closer, 2000).iter().any(|problem| problem.is_error()));
    }
}

#[test]
fn definitions_that_double_the_text_are_cut_short() {
    let mut text = "DEFINE: %{a0} = --cse\n".to_owned();
    for level in 0..100 {
        text += &format!("DEFINE: %{{a{}}} = %{{a{level}}}%{{a{level}}}\n", level + 1);
    }
    text += "RUN: mlir-opt %{a100}";
    assert_eq!(lit::check(&text, &environment()).diagnostics, []);
}

#[test]
fn many_conditions_on_a_line_are_cut_short() {
    let conditions: String = (0..2000).map(|it| format!("%if a{it} %{{ --cse %}} ")).collect();
    let nested = "%if a %{ ".repeat(2000) + &"%} ".repeat(2000);
    for text in [conditions, nested] {
        assert_eq!(lit::check(&format!("RUN: mlir-opt {text}"), &environment()).diagnostics, []);
    }
}
