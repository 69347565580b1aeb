//! `fmt`, and formatting through the protocol.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::{Client, at, document, edited};
use crate::folder::{BUNDLED, Folder, VALID};

const FIXTURES: [(&str, &str); 4] = [
    ("ops.mlir", include_str!("../fixtures/format/ops.mlir")),
    ("test.mlir", include_str!("../fixtures/format/test.mlir")),
    ("records.td", include_str!("../fixtures/format/records.td")),
    ("patterns.pdll", include_str!("../fixtures/format/patterns.pdll")),
];
const MESSY: &str = "func.func @f(%x: i32)->i32 {\nreturn %x:i32  \n   }";

fn formatted(name: &str, text: &str) -> String {
    let run = Folder::new(&[]).pipe(text, &["fmt", BUNDLED, "-", "--stdin-name", name]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn the_fixtures_format_once_and_for_all_however_they_were_saved() {
    for (name, text) in FIXTURES {
        let once = formatted(name, text);
        insta::assert_snapshot!(name, once.replace(" \n", "·\n") + "<end>");
        assert_eq!(formatted(name, &once), once);
        let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(formatted(name, &from_windows(text)), from_windows(&once));
    }
}

#[test]
fn checking_prints_a_diff_and_changes_nothing() {
    let folder = Folder::new(&[("a.mlir", MESSY), ("b.mlir", VALID)]);
    let run = folder.run(&["fmt", BUNDLED, "--check"]);
    assert_eq!((run.status, run.stderr.as_str()), (1, "1 of 2 files would change\n"));
    assert!(run.stdout.starts_with("--- a.mlir\n+++ a.mlir\n"), "{}", run.stdout);
    assert!(run.stdout.contains("\n+  return %x : i32\n"));
    assert_eq!(std::fs::read_to_string(folder.path("a.mlir")).unwrap(), MESSY);
    assert_eq!(folder.run(&["fmt", BUNDLED]).status, 0);
    assert_eq!(std::fs::read_to_string(folder.path("a.mlir")).unwrap(), VALID);
    assert_eq!(folder.run(&["fmt", BUNDLED, "--check"]).status, 0);
}

#[test]
fn what_does_not_parse_is_left_alone() {
    let cases = [
        ("a.mlir", "module   {\n// -----\nmodule   {}\n", "module   {\n// -----\nmodule {}\n"),
        ("a.td", "def   A\ndef   B;", "def   A\ndef   B;"),
        ("a.pdll", "Pattern   => erase;", "Pattern   => erase;"),
    ];
    for (name, text, expected) in cases {
        let run = Folder::new(&[]).pipe(text, &["fmt", BUNDLED, "-", "--stdin-name", name]);
        assert_eq!((run.status, run.stdout.as_str()), (1, expected));
        assert!(run.stderr.starts_with(&format!("error: {name}:1:")), "{}", run.stderr);
    }
}

#[test]
fn nothing_is_changed_that_was_not_meant() {
    let makefile = "all:\n\techo  hi\n";
    let folder = Folder::new(&[("Makefile", makefile), ("a.mlir", MESSY)]);
    assert_eq!(folder.run(&["fmt", BUNDLED, "Makefile"]).status, 2);
    assert_eq!(folder.pipe("def   A;", &["fmt", "--stdin-name", "a.td"]).stdout, "def A;\n");
    assert_eq!(folder.pipe("def   A", &["fmt", BUNDLED, "-"]).stdout, "def   A");
    for (name, text) in [("Makefile", makefile), ("a.mlir", MESSY)] {
        assert_eq!(std::fs::read_to_string(folder.path(name)).unwrap(), text);
    }
}

#[test]
fn a_test_keeps_the_places_that_it_names() {
    let tests = [
        "// RUN: not llvm-tblgen %s 2>&1 | FileCheck %s\n// CHECK: def A:B<1,2>\ndef A:B<1,2>;\n",
        "// RUN: tool %s | FileCheck %s\n\n\n// CHECK: [[FILE]]:5:3\n  def A;\n",
        "// RUN: tool %s | FileCheck %s\n\n\n// CHECK: :5:3\n  def A;\n",
        "/* clang-format off */\n  def   A;\n",
    ];
    tests.into_iter().for_each(|text| assert_eq!(formatted("a.td", text), text));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_link_and_permissions_and_is_untouched_if_clean() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = Folder::new(&[("real.txt", MESSY), ("clean.mlir", VALID), ("locked.mlir", MESSY)]);
    let metadata = |name| folder.path(name).symlink_metadata().unwrap();
    symlink("real.txt", folder.path("link.mlir")).unwrap();
    for (name, mode) in [("real.txt", 0o751), ("locked.mlir", 0o444)] {
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    let clean = metadata("clean.mlir").ino();
    let run = folder.run(&["fmt", BUNDLED]);
    assert!(run.status == 2 && run.stderr.contains("`locked.mlir`: it is read-only"));
    assert_eq!(std::fs::read_to_string(folder.path("real.txt")).unwrap(), VALID);
    assert!(metadata("link.mlir").is_symlink());
    assert_eq!((metadata("real.txt").mode() & 0o777, metadata("clean.mlir").ino()), (0o751, clean));
}

fn after(client: &mut Client, method: &str, params: Value, text: &str) -> String {
    let mut params = params;
    params["options"] = json!({ "tabSize": 4, "insertSpaces": true });
    let answer = client.request(&format!("textDocument/{method}"), params);
    edited(text, answer["result"].as_array().unwrap())
}

#[test]
fn the_server_formats_a_document_a_range_and_what_was_typed() {
    let folder = Folder::new(&[]);
    let (client, uri) = (&mut Client::start(&folder, &[BUNDLED]), &folder.uri("a.mlir"));
    client.open(uri, MESSY);
    assert_eq!(after(client, "formatting", document(uri), MESSY), VALID);

    let second_line = MESSY.replace("return %x:i32  ", "  return %x : i32");
    let mut params = document(uri);
    params["range"] =
        json!({ "start": at(uri, 1, 0)["position"], "end": at(uri, 2, 0)["position"] });
    assert_eq!(after(client, "rangeFormatting", params, MESSY), second_line);

    for (typed, column, expected) in [("\n", 0, second_line), ("}", 4, MESSY.replace("   }", "}"))]
    {
        let mut params = at(uri, 2, column);
        params["ch"] = typed.into();
        assert_eq!(after(client, "onTypeFormatting", params, MESSY), expected);
    }

    let (list, td) = ("  defvar a = [1,\n              2];\n  def A;\n", &folder.uri("a.td"));
    client.open(td, list);
    let mut params = document(td);
    params["range"] = crate::client::range(1, [0, 0]);
    let moved = "defvar a = [1,\n            2];\n  def A;\n";
    assert_eq!(after(client, "rangeFormatting", params, list), moved);

    client.open(uri, "module   {");
    assert_eq!(after(client, "formatting", document(uri), "module   {"), "module   {");
    let message = client.wait_for(|it| it["method"] == "window/showMessage");
    assert_eq!(message["params"]["message"], "Not formatted, for a syntax error in line 1");
}

#[test]
fn added_white_space_leaves_the_same_tokens_and_a_stable_result() {
    const SAMPLES: [(&str, &str); 3] =
        [("a.mlir", include_str!("../fixtures/samples/locations.mlir")), FIXTURES[2], FIXTURES[3]];
    let folder = Folder::new(&[]);
    let client = std::cell::RefCell::new(Client::start(&folder, &[BUNDLED]));
    let format = |name: &str, text: &str| {
        let (client, uri) = (&mut *client.borrow_mut(), &folder.uri(name));
        client.open(uri, text);
        after(client, "formatting", document(uri), text)
    };
    let blanks = prop::sample::select(&[" ", "   ", "\t", "\n", "\n\n\n ", " \n    "][..]);
    let samples = prop::sample::select([&SAMPLES[..], &[FIXTURES[0]]].concat());
    let cases = (samples, prop::collection::vec((any::<Index>(), blanks), 1..30));
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |((name, text), additions)| {
        // Beside a space that is there, and where a line break would end no comment or string.
        let is_free = |&at: &usize| {
            let line = text[..at].rsplit('\n').next().unwrap();
            !line.contains("//")
                && !line.contains("#if")
                && !line.contains("#def")
                && line.matches('"').count() % 2 == 0
        };
        let places: Vec<_> =
            text.match_indices([' ', '\n']).map(|(at, _)| at).filter(is_free).collect();
        let mut additions: Vec<_> =
            additions.iter().map(|(at, blank)| (*at.get(&places), blank)).collect();
        additions.sort();
        let mut spaced = format!("\n\n\n{text}");
        additions.iter().rev().for_each(|&(at, blank)| spaced.insert_str(at + 3, blank));

        let once = format(name, &spaced);
        prop_assert_ne!(&once, &spaced);
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(squeezed(&once), squeezed(text));
        prop_assert_eq!(tokens(name, &once), tokens(name, &spaced));
        prop_assert_eq!(format(name, &once), once);
        Ok(())
    });
    outcome.unwrap();
}

fn tokens<'a>(name: &str, text: &'a str) -> Vec<&'a str> {
    let whole = (0..text.len()).into();
    let spans: Vec<_> = match name.rsplit('.').next() {
        Some("td") => mlir_analyzer::tablegen::token_spans(text, 0).collect(),
        Some("pdll") => {
            mlir_analyzer::pdll::token::tokens(text, whole).iter().map(|it| it.span).collect()
        }
        _ => mlir_analyzer::mlir::whole_tokens(text, whole).map(|it| it.span).collect(),
    };
    spans.iter().map(|span| &text[span.range()]).collect()
}
