//! Passes as read from C++.

use std::path::Path;
use std::sync::Arc;

use mlir_analyzer::registry::pass::{self, CppFile, PassDef};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{definitions, described};

// Under C++ names, these would count as this project's own passes for commands run in it.
const PASSES: &str = include_str!("fixtures/passes-cpp.txt");
const OPTIONS: &str = include_str!("fixtures/options-h.txt");

fn linked(texts: &[&str]) -> Vec<PassDef> {
    let scan = |text: &&str| Arc::new(CppFile::scan(&Path::new("a.cpp").into(), text));
    pass::link(&texts.iter().map(scan).collect::<Vec<_>>(), &definitions())
}

#[test]
fn classes_and_registrations() {
    let passes = linked(&[PASSES, OPTIONS]);
    insta::assert_snapshot!(described(&passes));
    assert!(passes.iter().all(|it| it.has_hidden_options == it.name.starts_with("hidden-")));

    let [passes_crlf, options_crlf] = [PASSES, OPTIONS].map(|it| it.replace('\n', "\r\n"));
    assert_eq!(described(&linked(&[&passes_crlf, &options_crlf])), described(&passes));
}

#[test]
fn descriptions_and_places() {
    let passes = linked(&[PASSES]);
    let count = passes.iter().find(|pass| pass.name == "count").unwrap();
    let shown = [&count.docs, &count.options[0].docs]
        .map(|docs| (docs.summary.as_str(), &PASSES[docs.location.as_ref().unwrap().span.range()]));
    assert_eq!(shown, [("Counts ops", "\"count\""), ("At most", "\"limit\"")]);
}

#[test]
fn two_classes_of_one_name_accept_what_either_does() {
    let class = |op, options| {
        let name = "StringRef getArgument() const { return \"twin\"; }";
        format!("struct A : OperationPass<{op}> {{ {name} {options} }};")
    };
    let first = class("func::FuncOp", "Option<int> a{*this, \"a\"};");
    let second = class("", "Option<bool> a{*this, \"a\"}; Option<bool> b{*this, \"b\"};");
    let expected = "twin: Pass on Unknown, record None\n  a: Unknown of value = None\n  b: Scalar of bool = None\n";
    assert_eq!(described(&linked(&[&first, &second])), expected);
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_file_with_a_part_cut_out_is_read(start in 0..PASSES.len(), length in 0..400_usize) {
        let end = PASSES.len().min(start + length);
        for text in [PASSES[..start].to_owned(), format!("{}{}", &PASSES[..start], &PASSES[end..])] {
            for location in linked(&[&text]).iter().filter(|it| it.record.is_none()).flat_map(|it| &it.docs.location) {
                prop_assert!(text.get(location.span.range()).is_some());
            }
        }
    }
}
