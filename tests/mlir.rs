//! Runs the fixtures in `fixtures/mlir`.
//!
//! A comment `//~ code` or `//~ code: some words of the message` expects a finding that starts on
//! its line. Any other error or warning fails the test. `mlir-opt` must refuse exactly the pieces
//! that expect an error, except in a file that starts by saying that `mlir-opt` cannot read it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use mlir_analyzer::base::{Cancel, Diagnostic, LineIndex, Severity};
use mlir_analyzer::lit;
use mlir_analyzer::mlir::{Document, Language};
use mlir_analyzer::registry::Registry;
use rayon::prelude::*;

static LANGUAGE: LazyLock<Arc<Language>> =
    LazyLock::new(|| Arc::new(Language::new(Registry::bundled())));

/// The fixtures whose path contains the variable `FIXTURE`, if that is set.
fn fixtures() -> Vec<(PathBuf, String)> {
    let filter = std::env::var("FIXTURE").unwrap_or_default();
    let paths =
        ignore::Walk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/mlir"));
    let paths = paths.flatten().map(ignore::DirEntry::into_path);
    let chosen = paths.filter(|path| path.is_file() && path.to_string_lossy().contains(&filter));
    let fixtures: Vec<_> = chosen
        .map(|path| (std::fs::read_to_string(&path).expect("a fixture"), path))
        .map(|(text, path)| (path, text))
        .collect();
    assert!(!fixtures.is_empty());
    fixtures
}

fn findings(text: &str) -> Vec<Diagnostic> {
    let document = Document::new(&LANGUAGE, text, &lit::pieces(text), None, &Cancel::default())
        .expect("not cancelled");
    document.diagnostics().iter().filter(|found| found.severity > Severity::Hint).cloned().collect()
}

#[test]
fn findings_are_those_that_fixtures_expect() {
    let mut failures = Vec::new();
    for (path, text) in fixtures() {
        let (lines, mut found) = (LineIndex::new(&text), findings(&text));
        let line_of = |found: &Diagnostic| lines.position(found.span.start).line as usize;
        for (line, expected) in text.lines().enumerate().flat_map(|(line, text)| {
            text.split("//~ ").skip(1).map(move |expected| (line, expected.trim()))
        }) {
            let (code, words) = expected.split_once(": ").unwrap_or((expected, ""));
            match found.iter().position(|found| {
                line_of(found) == line && found.check.code == code && found.message.contains(words)
            }) {
                Some(index) => drop(found.remove(index)),
                None => {
                    failures.push(format!("{}:{}: missing {expected}", path.display(), line + 1))
                }
            }
        }
        let unexpected = |found: &Diagnostic| {
            format!(
                "{}:{}: unexpected {}: {}",
                path.display(),
                line_of(found) + 1,
                found.check.code,
                found.message
            )
        };
        failures.extend(found.iter().map(unexpected));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn fixtures_as_windows_saves_them_have_the_same_findings() {
    for (path, text) in fixtures() {
        let summary = |text: &str| {
            let lines = LineIndex::new(text);
            findings(text)
                .into_iter()
                .map(|found| (lines.position(found.span.start).line, found.message))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            summary(&format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))),
            summary(&text),
            "{}",
            path.display()
        );
    }
}

/// What `mlir-opt` says against `text`, which is nothing if it accepts it.
fn complaint(text: &str) -> std::io::Result<Option<String>> {
    let mut command = Command::new("mlir-opt-22");
    command.args(["--allow-unregistered-dialect", "--mlir-disable-threading"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().expect("piped").write_all(text.as_bytes())?;
    let output = child.wait_with_output()?;
    Ok((!output.status.success()).then(|| {
        String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned()
    }))
}

#[test]
fn mlir_opt_refuses_exactly_the_pieces_with_errors() {
    if complaint("").is_err() {
        assert!(
            std::env::var_os("MLIR_ANALYZER_REQUIRE_LLVM").is_none(),
            "mlir-opt-22 is not installed"
        );
        // Unlike `eprintln!`, this is shown for a test that passes.
        writeln!(
            std::io::stderr(),
            "skipped: comparing the fixtures with mlir-opt-22, which is not installed"
        )
        .expect("standard error");
        return;
    }
    let mut fixtures = fixtures();
    fixtures.retain(|(_, text)| !text.starts_with("// mlir-opt cannot read this"));
    let pieces: Vec<_> = fixtures
        .iter()
        .flat_map(|(path, text)| {
            lit::pieces(text).into_iter().map(move |piece| (path, text, piece))
        })
        .collect();
    let disagreements = pieces.into_par_iter().filter_map(|(path, text, piece)| {
        let (line, piece) =
            (LineIndex::new(text).position(piece.start).line + 1, &text[piece.range()]);
        let said = complaint(piece).expect("mlir-opt runs");
        (said.is_some() != findings(piece).iter().any(Diagnostic::is_error)).then(|| {
            format!(
                "{}:{line}: mlir-opt says {}",
                path.display(),
                said.unwrap_or("nothing".to_owned())
            )
        })
    });
    let disagreements: Vec<_> = disagreements.collect();
    assert!(disagreements.is_empty(), "\n{}", disagreements.join("\n"));
}
