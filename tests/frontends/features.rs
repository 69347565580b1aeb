//! Hover, definition and outline, on fixtures in which each `‸` is a cursor.

use std::fmt::Write;
use std::sync::Arc;

use mlir_analyzer::base::{Cancel, Span};
use mlir_analyzer::ide::{self, Place, Snapshot, Symbol};
use mlir_analyzer::workspace::{MlirChoice, Settings, Workspaces};

use crate::folder::Folder;

pub const CURSOR: &str = "‸";

pub fn snapshot(name: &str, text: &str) -> Snapshot {
    let settings = Settings { mlir: Some(MlirChoice::Bundled), ..Settings::default() };
    let (path, cancel) = (Arc::from(Folder::new(&[]).path(name)), &Cancel::default());
    let workspace = Workspaces::new(settings).of(&path);
    let analysis = match name.ends_with(".td") {
        true => workspace.analyze_tablegen(&path, text, None, cancel),
        false => workspace.analyze_mlir(&path, text, None, cancel),
    };
    Snapshot { workspace, path, text: text.into(), analysis: Arc::new(analysis.unwrap()) }
}

/// The line of `span`, with brackets around it.
pub fn marked(text: &str, span: Span) -> String {
    let before = text[..span.start as usize].rsplit('\n').next().unwrap().trim_start();
    let after = text[span.end as usize..].split('\n').next().unwrap();
    format!("{before}⟦{}⟧{after}", &text[span.range()])
}

pub fn at_cursors(fixture: &str) -> String {
    let text = &fixture.replace(CURSOR, "");
    let (snapshot, mut shown) = (snapshot("a.mlir", text), String::new());
    for (count, (at, _)) in fixture.match_indices(CURSOR).enumerate() {
        let offset = (at - count * CURSOR.len()) as u32;
        let hover = ide::hover(&snapshot, offset);
        let span = hover.as_ref().map_or(Span::at(offset), |hover| hover.span);
        writeln!(shown, "at       {}", marked(text, span)).unwrap();
        if let Some(Place::InFile(span)) = ide::definition(&snapshot, offset) {
            writeln!(shown, "goes to  {}", marked(text, span)).unwrap();
        }
        let page = hover.map(|hover| hover.page.plain_text()).unwrap_or_default();
        for line in page.lines().filter(|line| !line.is_empty()) {
            writeln!(shown, "       | {line}").unwrap();
        }
        shown.push('\n');
    }
    shown
}

fn outline(name: &str, text: &str) -> String {
    fn draw(symbols: &[Symbol], depth: usize) -> String {
        let lines = symbols.iter().map(|Symbol { name, detail, kind, children, .. }| {
            let line = format!("{}{kind:?} {name} {detail}", "  ".repeat(depth));
            format!("{}\n{}", line.trim_end(), draw(children, depth + 1))
        });
        lines.collect()
    }
    draw(&ide::outline(&snapshot(name, text)), 0)
}

#[test]
fn names_defined_in_the_file() {
    insta::assert_snapshot!(at_cursors(
        "!word = i32
        #one = 1 : i32
        func.func private @pair(!wo‸rd) -> (i32, f32)
        func.func @f(%‸x: i32) -> i32 {
          %pair:2 = call @pa‸ir(%x‸) : (i32) -> (i32, f32)
          %one = arith.constant #o‸ne
          %sum = arith.addi %pa‸ir#0, %one : i32
          cf.br ^ex‸it(%s‸um : i32)
        ^exit(%result: i32):
          return %res‸ult : i32   ‸
        }"
    ));
}

#[test]
fn names_from_the_registry() {
    insta::assert_snapshot!(at_cursors(
        "// RUN: mlir-opt --pass-pipeline='builtin.module(c‸se,canonicalize{max-iter‸ations=1})'
        func.func @f(%p: !llvm.p‸tr) attributes {a = #arith.fast‸math<nnan>} {
          ret‸urn
        }"
    ));
}

#[test]
fn outlines() {
    let mlir = "#map = affine_map<(i) -> (i)>
        module @outer {
          memref.global @table : memref<4xf32>
          func.func private @f(i32) -> f32
        }";
    let tablegen = "class Word<int n> { int size = n; }\ndef Byte : Word<8>;";
    insta::assert_snapshot!(outline("a.mlir", mlir) + &outline("a.td", tablegen));
}
