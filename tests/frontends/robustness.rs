//! What must hold of any text and any edits, in all three languages.

use std::path::Path;
use std::sync::Arc;

use mlir_analyzer::base::{Cancel, STACK_SIZE, Span};
use mlir_analyzer::ide::{self, Hierarchy, Search, Snapshot};
use mlir_analyzer::workspace::{MlirChoice, Settings, Workspaces};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::Client;
use crate::folder::{BUNDLED, Folder};

const SAMPLES: [(&str, &str); 3] = [
    ("a.mlir", include_str!("../fixtures/samples/sample.mlir")),
    ("a.td", include_str!("../fixtures/samples/sample.td")),
    ("a.pdll", include_str!("../fixtures/samples/sample.pdll")),
];

const DUMP: (&str, &str) = ("dump.mlir", include_str!("../fixtures/samples/dump.mlir"));

const INSERTIONS: [&str; 16] = [
    "",
    "x",
    "\n",
    "\r\n",
    "{",
    "}",
    "\"",
    "(",
    "<",
    ";",
    "%",
    "// ",
    "/*",
    "[{",
    "é😀",
    "\n// -----\n",
];

#[test]
fn the_samples_are_clean() {
    assert_eq!(Folder::new(&SAMPLES).findings(), [""; 0]);
}

fn ask_everything(snapshot: &Snapshot, offsets: impl Iterator<Item = u32>) {
    let (whole, search) = (Span::from(0..snapshot.text.len_bytes()), &Search::default());
    let mut spans: Vec<_> = snapshot.analysis.diagnostics.iter().map(|it| it.span).collect();
    spans.extend(ide::outline(snapshot).iter().map(|it| it.span));
    spans.extend(ide::tokens(snapshot, whole).iter().map(|it| it.span));
    spans.extend(ide::folds(snapshot).iter().map(|it| it.span));
    spans.extend(ide::links(snapshot).iter().map(|it| it.span));
    spans.extend(ide::lenses(snapshot).iter().map(|it| it.0));
    spans.extend(ide::inlay_hints(snapshot, whole).iter().map(|it| Span::at(it.offset)));
    drop(ide::quick_fixes(snapshot, whole));
    for offset in offsets {
        spans.extend(ide::hover(snapshot, offset).map(|it| it.span));
        spans.extend(ide::completions(snapshot, offset).map(|it| it.span));
        spans.extend(ide::prepare_rename(snapshot, offset));
        spans.extend(ide::selections(snapshot, offset));
        drop((ide::definition(snapshot, offset), ide::signature_help(snapshot, offset)));
        drop((ide::highlights(snapshot, offset), ide::references(snapshot, offset, search)));
        drop(ide::rename(snapshot, offset, "other", search));
        drop(
            [Hierarchy::Calls, Hierarchy::Types]
                .map(|it| ide::hierarchy_node(snapshot, offset, it)),
        );
    }
    for span in spans {
        assert!(
            snapshot.text.get_byte_slice(span.range()).is_some(),
            "{span:?} in {}",
            snapshot.text
        );
    }
}

#[test]
fn every_request_is_answered_wherever_a_file_is_cut_off() {
    let test = |(name, text): (&str, &str)| {
        // Files in the temporary folder belong to no project, so nothing else is searched.
        let path: Arc<Path> = std::env::temp_dir().join(name).into();
        let workspace =
            Workspaces::new(Settings { mlir: Some(MlirChoice::Bundled), ..Settings::default() })
                .of(&path);
        for end in text.char_indices().map(|(at, _)| at).chain([text.len()]) {
            let (cut, cancel) = (&text[..end], &Cancel::default());
            let analysis = match name {
                "a.mlir" => workspace.analyze_mlir(&path, cut, None, cancel),
                "a.td" => workspace.analyze_tablegen(&path, cut, None, cancel),
                _ => workspace.analyze_pdll(&path, cut, None, cancel),
            };
            let (workspace, path, analysis) =
                (workspace.clone(), path.clone(), Arc::new(analysis.unwrap()));
            // Each cut is asked about near its end, and some at every position.
            let first = if end % 499 == 0 || end == text.len() { 0 } else { end.saturating_sub(1) };
            let offsets = (first..=end).filter(|&at| cut.is_char_boundary(at)).map(|at| at as u32);
            ask_everything(&Snapshot { workspace, path, text: cut.into(), analysis }, offsets);
        }
    };
    let threads = SAMPLES.map(|it| {
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || test(it)).unwrap()
    });
    threads.into_iter().for_each(|thread| thread.join().unwrap());
}

/// Applies an edit to `text`, and gives it as the protocol does.
fn change(text: &mut String, (at, length, insertion): &(Index, usize, &str)) -> Value {
    let position = |at: usize| {
        let line = text[..at].rsplit('\n').next().unwrap();
        json!({ "line": text[..at].matches('\n').count(), "character": line.encode_utf16().count() })
    };
    let boundary = |at: usize| {
        let at = text.floor_char_boundary(at);
        at - usize::from(text[..at].ends_with('\r'))
    };
    let start = boundary(at.index(text.len() + 1));
    let end = boundary(start + length).max(start);
    let change =
        json!([{ "range": { "start": position(start), "end": position(end) }, "text": insertion }]);
    text.replace_range(start..end, insertion);
    change
}

#[test]
fn any_edits_end_as_a_fresh_open_does() {
    let folder = Folder::new(&[]);
    let client = std::cell::RefCell::new(Client::start(&folder, &[BUNDLED]));
    let edit = (any::<Index>(), 0..12usize, prop::sample::select(&INSERTIONS[..]));
    let cases =
        (prop::sample::select([&SAMPLES[..], &[DUMP]].concat()), prop::collection::vec(edit, 1..6));
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |((name, text), edits)| {
        let (client, uri) = (&mut *client.borrow_mut(), &folder.uri(name));
        let mut text = text.to_owned();
        let version = client.open(uri, &text);
        let mut found = client.diagnostics(uri, version);
        for edit in &edits {
            let version = client.change(uri, change(&mut text, edit));
            found = client.diagnostics(uri, version);
        }
        let outline = client.outline(uri);
        client.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
        let version = client.open(uri, &text);
        prop_assert_eq!(
            (found, outline),
            (client.diagnostics(uri, version), client.outline(uri)),
            "{}",
            text
        );
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn how_a_file_was_saved_changes_no_finding_in_any_language() {
    let mistakes =
        [("%half, %half", "%half, %hlaf"), ("Shape<3", "Shpae<3"), ("with input", "with inptu")];
    for ((name, text), (right, wrong)) in SAMPLES.into_iter().zip(mistakes) {
        let broken = text.replace(right, wrong);
        let findings = |text: &str| Folder::new(&[(name, text)]).findings();
        let expected = findings(&broken);
        assert_eq!(expected.len(), 1, "{expected:?}");
        let saved = [
            broken.replace('\n', "\r\n"),
            format!("\u{feff}{broken}"),
            broken.trim_end().to_owned(),
            broken.replace("\n  ", "\n\t\t"),
        ];
        saved.iter().for_each(|text| assert_eq!(findings(text), expected, "{text:?}"));
    }
}
