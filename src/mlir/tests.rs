//! Properties of reuse. Under test, units are a few lines long, so these files have many.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::Index;

use super::{Change, Document, Language};
use crate::base::{Cancel, Span};
use crate::registry::Registry;

static LANGUAGE: LazyLock<Arc<Language>> =
    LazyLock::new(|| Arc::new(Language::new(Registry::bundled())));

const SAMPLES: [&str; 6] = [
    include_str!("../../tests/fixtures/samples/locations.mlir"),
    include_str!("../../tests/fixtures/mlir/core/tour.mlir"),
    include_str!("../../tests/fixtures/mlir/core/loose.mlir"),
    include_str!("../../tests/fixtures/mlir/core/names.mlir"),
    include_str!("../../tests/fixtures/mlir/core/recovery.mlir"),
    include_str!("../../tests/fixtures/mlir/scf.mlir"),
];

const INSERTIONS: [&str; 20] = [
    "",
    "q",
    "1",
    " ",
    "\n",
    "{",
    "}",
    "\n}\n",
    "(",
    ")",
    "<",
    "\"",
    "%",
    "//",
    "é",
    "i64",
    "\n// -----\n",
    "\n^next:\n",
    "\n#map = unit\n",
    "\nmodule {\n",
];

fn analyse(text: &str, previous: Option<(&Document, Change)>) -> Document {
    let markers = text.match_indices("// -----\n").map(|(at, _)| at as u32);
    let edges: Vec<_> = [0].into_iter().chain(markers).chain([text.len() as u32]).collect();
    let pieces: Vec<_> = edges.windows(2).map(|edge| Span::new(edge[0], edge[1])).collect();
    Document::new(&LANGUAGE, text, &pieces, previous, &Cancel::default()).unwrap()
}

/// Replaces a few bytes, or removes or repeats a line.
fn edit(text: &mut String, (kind, at, length, insertion): (u8, Index, usize, usize)) -> Change {
    let start = text.floor_char_boundary(at.index(text.len() + 1));
    let line = text[..start].rfind('\n').map_or(0, |at| at + 1)
        ..text[start..].find('\n').map_or(text.len(), |at| start + at + 1);
    let (range, new) = match kind {
        0 => (line, String::new()),
        1 => (line.start..line.start, text[line].to_owned()),
        _ => (
            start..text.ceil_char_boundary((start + length).min(text.len())),
            INSERTIONS[insertion].to_owned(),
        ),
    };
    text.replace_range(range.clone(), &new);
    Change { old: range.into(), new_len: new.len() as u32 }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_give_what_a_fresh_open_does(
        sample in 0..SAMPLES.len(),
        edits in prop::collection::vec(prop::collection::vec((0..5u8, any::<Index>(), 0..3usize, 0..INSERTIONS.len()), 1..3), 1..5),
        cursors in prop::collection::vec(any::<Index>(), 30),
    ) {
        let mut text = SAMPLES[sample].to_owned();
        let mut document = analyse(&text, None);
        for batch in edits {
            let change = batch.into_iter().map(|one| edit(&mut text, one)).reduce(Change::then).unwrap();
            document = analyse(&text, Some((&document, change)));
            let fresh = analyse(&text, None);
            prop_assert_eq!(document.diagnostics(), fresh.diagnostics(), "{}", text);
            prop_assert_eq!(document.outline(), fresh.outline());
            let rope = ropey::Rope::from_str(&text);
            for (count, offset) in cursors.iter().map(|cursor| cursor.index(text.len() + 1)).enumerate() {
                let offset = text.floor_char_boundary(offset) as u32;
                let [edited, fresh] = [&document, &fresh].map(|it| {
                    let query = it.query(&rope);
                    // These parse text again, which is slow without optimisation.
                    let costly = (count < 3).then(|| {
                        (query.mention_at(offset), query.usage(offset), query.candidates(offset).map(|it| it.span))
                    });
                    (query.definition(offset), query.rename(offset, "x"), costly)
                });
                prop_assert_eq!(edited, fresh, "at {} of {}", offset, text);
            }
        }
    }
}

#[test]
fn an_edit_parses_only_the_units_around_it() {
    let body: String =
        (1..400).map(|n| format!("  %{n} = arith.addi %{}, %0 : i32\n", n - 1)).collect();
    let mut text = format!("func.func @f(%0: i32) {{\n{body}  return\n}}\n");
    let before = analyse(&text, None);
    let at = text.find("%199, ").unwrap() + 1;
    text.insert(at, 'q');
    let after = analyse(&text, Some((&before, Change { old: Span::at(at as u32), new_len: 1 })));
    let parsed =
        after.tree.placed.iter().filter(|placed| before.tree.index_of(placed.unit.id).is_none());
    assert!(after.tree.placed.len() > 100 && parsed.count() <= 4);
    let messages: Vec<_> = after.diagnostics().iter().map(|error| &error.message).collect();
    assert_eq!(messages, ["undefined value `%q199`; did you mean `%199`?"]);
}

#[test]
fn a_location_that_another_thread_guessed_at_is_still_checked() {
    let messages = |text: &str| {
        analyse(text, None).diagnostics().iter().map(|it| it.message.clone()).collect::<Vec<_>>()
    };
    assert_eq!(messages(SAMPLES[0]), [""; 0]);
    let too_early = messages(&SAMPLES[0].replace("(#loc11 at", "(#loc14 at"));
    assert!(matches!(&too_early[..], [it] if it.starts_with("undefined alias `#loc14`")));
    let twice = messages(&SAMPLES[0].replace("#loc13 =", "#loc4 ="));
    assert_eq!(twice, ["the alias `#loc4` is already defined"]);
}

#[test]
fn edits_do_not_pile_up_names() {
    let mut text = String::new();
    let mut document = analyse(&text, None);
    for count in 0..10_000 {
        let old = (0..text.len()).into();
        text = format!("module @name{count} {{}}");
        document = analyse(&text, Some((&document, Change { old, new_len: text.len() as u32 })));
        assert!(document.context.size() < 9_000);
    }
}

#[test]
fn cancelled_work_gives_no_document() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(Document::new(&LANGUAGE, "module {}", &[Span::new(0, 9)], None, &cancel).is_err());
}
