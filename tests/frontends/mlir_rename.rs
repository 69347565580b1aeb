//! Renaming in MLIR: what is refused, and that `mlir-opt` sees the same IR afterwards.

use std::collections::BTreeSet;
use std::process::Command;

use mlir_analyzer::base::Span;
use mlir_analyzer::ide::{self, Place, Search, Snapshot};
use regex_lite::Regex;

use crate::features::{CURSOR, snapshot};
use crate::folder::{Folder, installed_mlir};

/// A folder of valid .mlir files, to rename in as well.
const CORPUS: &str = "MLIR_ANALYZER_RENAME_CORPUS";
const FRESH: &str = "quite_new";
const SEPARATOR: &str = "// -----\n";

fn renamed(snapshot: &Snapshot, offset: usize, name: &str) -> Option<Result<String, String>> {
    let edits = ide::rename(snapshot, offset as u32, name, &Search::default())?;
    Some(edits.map(|edits| {
        edits.into_iter().rfold(String::from(&snapshot.text), |mut text, (place, new)| {
            let Place::InFile(span) = place else { panic!("{place:?}") };
            text.replace_range(Span::range(span), &new);
            text
        })
    }))
}

/// The new name, and the text with its cursor.
const CASES: &[(&str, &str)] = &[
    ("%pair", "%‸r:2 = acme.two  acme.use %r#0, %r#1"),
    ("b", "%a = acme.one  %b = acme.one  acme.use %‸a"),
    ("b", "%b = acme.one  scf.execute_region { %‸a = acme.one }"),
    ("b", "%‸a = acme.one  scf.execute_region { %b = acme.one }"),
    ("b", "%b = scf.execute_region -> i1 { %‸a = acme.one }"),
    ("b", "func.func @f(%‸a: i1) { return }  func.func @g(%b: i1) { return }"),
    ("b", "\"a.use\"(%b) : (i1) -> ()  scf.execute_region { %‸a = acme.one }  %b = acme.one"),
    ("typo", "%‸a = acme.one  acme.use %typo"),
    ("1x", "%‸a = acme.one"),
    ("j", "acme.loop %i { acme.use %‸i } else { acme.use %i }"),
    (
        "done",
        "func.func @f() { cf.br ^‸a  ^a: return }  func.func @g() { cf.br ^done  ^done: return }",
    ),
    ("b", "func.func @f() { cf.br ^‸a  ^a: return  ^b: return }"),
    ("b", "func.func @f() { cf.br ^‸a  ^a: cf.br ^b }"),
    ("a \"b\"", "\"a.def\"() {sym_name = \"f\"} : () -> ()  \"a.use\"() {to = @‸f} : () -> ()"),
    (
        "@\"g\"",
        "module @m { func.func private @\"‸a b\"() }  acme.call @m::@\"a b\", #acme.ref<@m::@\"a b\">",
    ),
    ("g", "func.func private @‸f()  func.func private @g()"),
    ("g", "func.func private @‸f()  module { func.func private @g() }"),
    ("g", "func.func private @‸f()  module { func.func private @g()  acme.call @f }"),
    ("g", "func.func private @g()  module { func.func private @‸f()  acme.call @g }"),
    ("g", "module @m { func.func private @‸f() }  acme.call @m::@g"),
    ("g", "acme.table @t { acme.entry @‸f { acme.end } }  acme.call @f"),
    ("", "func.func private @‸f()"),
    ("#b", "#‸a = 1  !b = i1  acme.use #a, #acme.wrap<#a>  // -----  #a = 2"),
    ("b", "!a = i1  !b = i1  acme.use !‸a"),
    ("b.c", "!‸a = i1"),
    ("b", "acme.u‸se"),
];

#[test]
fn renames_or_refuses() {
    let shown = CASES.iter().map(|(name, fixture)| {
        // Two spaces stand for a line break.
        let lines = fixture.replace("  ", "\n");
        let snapshot = snapshot("a.mlir", &lines.replace(CURSOR, ""));
        let outcome = match renamed(&snapshot, lines.find(CURSOR).unwrap(), name) {
            Some(Ok(text)) => text.replace('\n', "  "),
            Some(Err(reason)) => format!("refused: {reason}"),
            None => "no name".to_owned(),
        };
        format!("{fixture}\n  to {name:?}\n{outcome}\n\n")
    });
    insta::assert_snapshot!(shown.collect::<String>());
}

const VALID: &str = r#"
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @"the kernel"(%x: f32) kernel { gpu.return }
  }
  memref.global "private" @table : memref<4xf32>
  "func.func"() <{sym_name = "pair", sym_visibility = "private", function_type = () -> (i1, f32)}> ({}) : () -> ()
  func.func @main(%n: index) -> f32 {
    %r:2 = call @pair() : () -> (i1, f32)
    %table = memref.get_global @table : memref<4xf32>
    %sum = scf.for %i = %n to %n step %n iter_args(%x = %r#1) -> f32 {
      %y = affine.load %table[symbol(%n) + symbol(%n) * 2] : memref<4xf32>
      %z = arith.addf %x, %y : f32
      scf.yield %z : f32
    }
    gpu.launch_func @kernels::@"the kernel" blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%sum : f32)
    cf.cond_br %r#0, ^define, ^exit(%sum : f32)
  ^use:
    cf.br ^exit(%late : f32)
  ^define:
    %late = arith.negf %sum : f32
    cf.br ^use
  ^exit(%result: f32):
    return %result : f32
  }
}
"#;

/// Each name is changed to a fresh one. Each value and block also tries the names beside it, which
/// must be refused or harmless.
#[test]
fn mlir_sees_the_same_ir() {
    let Some(include) = installed_mlir() else { return };
    let tool = std::path::Path::new(&include).join("../bin/mlir-opt");
    let corpus = std::env::var_os(CORPUS).into_iter().flat_map(|it| std::fs::read_dir(it).unwrap());
    let pieces = corpus.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
    let (mut count, mut refused, mut failures) = (0, 0, Vec::new());
    for text in std::iter::once(VALID.to_owned()).chain(pieces) {
        let trial = Trial::of(&text);
        (count, refused) = (count + trial.variants.len(), refused + trial.refused);
        let texts = std::iter::once(&text).chain(trial.variants.iter().map(|it| &it.text));
        let batch: Vec<_> = texts.map(|text| format!("{text}\n")).collect();
        let folder = Folder::new(&[("all.mlir", &batch.join(SEPARATOR))]);
        let flags =
            ["--split-input-file", "--mlir-print-op-generic", "--allow-unregistered-dialect"];
        let output = Command::new(&tool).args(flags).arg(folder.path("all.mlir")).output().unwrap();
        let output = String::from_utf8_lossy(&output.stdout).replace('"', "");
        let printed: Vec<_> = output.split(SEPARATOR).map(str::trim).collect();
        assert!(printed.len() == batch.len() && !printed[0].is_empty(), "not valid: {text}");
        for (Variant { old, text }, after) in trial.variants.iter().zip(&printed[1..]) {
            if after.replace(FRESH, &old[1..].replace('"', "")) != printed[0] {
                failures.push(format!("renaming {old} changed the IR:\n{text}"));
            }
        }
        failures.extend(trial.missed.iter().map(|name| format!("{name} has no name in:\n{text}")));
    }
    eprintln!("{count} renamings, {refused} refusals, {} failures", failures.len());
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(count > 0 && refused > 0);
}

#[derive(Default)]
struct Trial {
    variants: Vec<Variant>,
    refused: usize,
    /// Values and blocks that cannot be renamed at all.
    missed: Vec<String>,
}

struct Variant {
    old: String,
    text: String,
}

impl Trial {
    fn of(text: &str) -> Self {
        let tokens = Regex::new(r#"//.*|@?"(\\.|[^"\\])*"|[%^@][\w$.]+"#).unwrap();
        let names = tokens.find_iter(text).filter(|it| !it.as_str().starts_with('/'));
        let names: Vec<_> = names.collect();
        let (snapshot, mut trial, mut seen) =
            (snapshot("a.mlir", text), Self::default(), BTreeSet::new());
        for (index, name) in names.iter().enumerate() {
            let (old, is_local) = (name.as_str(), name.as_str().starts_with(['%', '^']));
            let Some(fresh) = renamed(&snapshot, name.start(), FRESH) else {
                trial.missed.extend(is_local.then(|| old.to_owned()));
                continue;
            };
            let fresh = fresh.unwrap();
            if !seen.insert(fresh.clone()) {
                continue;
            }
            let is_rival = |it: &&regex_lite::Match| {
                is_local && it.as_str() != old && it.as_str()[..1] == old[..1]
            };
            let rivals =
                [names[..index].iter().rfind(is_rival), names[index..].iter().find(is_rival)];
            let others = rivals
                .into_iter()
                .flatten()
                .flat_map(|it| renamed(&snapshot, name.start(), it.as_str()));
            for outcome in others.chain([Ok(fresh)]) {
                let old = if old.starts_with('"') { format!("@{old}") } else { old.to_owned() };
                match outcome {
                    Ok(text) => trial.variants.push(Variant { old, text }),
                    Err(_) => trial.refused += 1,
                }
            }
        }
        trial
    }
}
