//! Pipelines that are written in the IR, and anchors that are matched against it.

use std::sync::Arc;

use mlir_analyzer::base::{Cancel, Span};
use mlir_analyzer::lit;
use mlir_analyzer::mlir::{self, Change, Document, Language, PipelineSites};
use mlir_analyzer::pipeline::Environment;
use mlir_analyzer::registry::Registry;
use mlir_analyzer::workspace::pipeline_environment;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::lit::drawn;
use crate::support::{draw_diagnostics, environment};

const EMBEDDED: &str = include_str!("cases/embedded.txt");

#[test]
fn embedded() {
    let draw = |case: &str| {
        draw_diagnostics(case, &PipelineSites::find(case).check(case, &environment(), false))
    };
    insta::assert_snapshot!(drawn(EMBEDDED, draw));
}

#[test]
fn unmatched_anchors() {
    let language = &Arc::new(Language::new(Registry::bundled()));
    let draw = |case: &str| {
        let document = Document::new(language, case, &lit::pieces(case), None, &Cancel::default());
        let input = &document.unwrap();
        let env = Environment { input: Some(input), ..pipeline_environment(language.registry()) };
        draw_diagnostics(case, &lit::check(case, &env))
    };
    insta::assert_snapshot!(drawn(include_str!("cases/unmatched.txt"), draw));
}

proptest! {
    #![proptest_config(Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_edit_leaves_the_sites_that_a_fresh_search_finds(
        [start, source] in [0..EMBEDDED.len(), 0..EMBEDDED.len()],
        [removed, copied] in [0..3_usize, 0..3].prop_map(|it| it.map(|size| [0, 2, 70][size])),
    ) {
        let old = start..EMBEDDED.len().min(start + removed);
        let new = &EMBEDDED[source..EMBEDDED.len().min(source + copied)];
        let text = &format!("{}{new}{}", &EMBEDDED[..old.start], &EMBEDDED[old.end..]);
        let change = Change { old: old.clone().into(), new_len: new.len() as u32 };
        let sites = PipelineSites::find(EMBEDDED).after(change, text);
        prop_assert_eq!(&sites, &PipelineSites::find(text));

        let undo = Change { old: Span::from(start..start + new.len()), new_len: old.len() as u32 };
        prop_assert_eq!(sites.after(undo, EMBEDDED), PipelineSites::find(EMBEDDED));

        for problem in sites.check(text, &environment(), false).diagnostics {
            prop_assert!(!problem.is_error() && text.get(problem.span.range()).is_some());
        }
        mlir::pipeline_prefix(&text[..start], environment().passes);
    }
}
