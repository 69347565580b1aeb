//! The registry of the tests, and findings drawn under their source.

use std::path::Path;
use std::sync::LazyLock;

use mlir_analyzer::base::{Cancel, Diagnostic, LineIndex, Span, suggest};
use mlir_analyzer::pipeline::{Analysis, Environment, Ops};
use mlir_analyzer::registry::pass::{self, Anchor, PassDef, Passes, ToolFacts};
use mlir_analyzer::tablegen::{self, Includes, ParseCache, Request, Source};

pub fn environment() -> Environment<'static> {
    static PASSES: LazyLock<Passes> = LazyLock::new(|| Passes::new(definitions(), tool_facts()));
    Environment { passes: &PASSES, ops: &FewOps, assumed: false, input: None }
}

pub fn definitions() -> Vec<PassDef> {
    let text = include_str!("fixtures/passes.td");
    let request = Request {
        root: Source { path: Path::new("passes.td").into(), text: text.into() },
        defines: &[],
        includes: &NoIncludes,
        cache: &ParseCache::default(),
        previous: None,
        cancel: &Cancel::default(),
    };
    let evaluation = tablegen::evaluate(request).expect("nothing cancels it");
    assert!(!evaluation.has_errors(), "{:?}", evaluation.diagnostics());
    pass::from_records(&evaluation)
}

pub fn tool_facts() -> ToolFacts {
    let help = include_str!("fixtures/help-hidden.txt");
    let mut facts = ToolFacts::parse(help, include_str!("fixtures/list-passes.txt"));
    assert_eq!(facts.list_probe(), ["--jobs=1,1", "--sizes=1,1", "--verify-diagnostics=all,all"]);
    facts
        .mark_lists("opt: for the --jobs option: no\nopt: for the --verify-diagnostics option: no");
    facts
}

pub fn described(passes: &[PassDef]) -> String {
    let mut text = String::new();
    for PassDef { name, record, kind, anchor, options, .. } in passes {
        text += &format!("{name}: {kind:?} on {anchor:?}, record {record:?}\n");
        for it in options {
            text += &format!("  {}: {:?} of {} = {:?}\n", it.name, it.shape, it.value, it.default);
        }
    }
    text
}

struct NoIncludes;

impl Includes for NoIncludes {
    fn include(&self, _: &Path, _: &str) -> Option<Source> {
        None
    }
}

struct FewOps;

const OPS: [&str; 4] = ["builtin.module", "func.func", "gpu.module", "scf.for"];

impl Ops for FewOps {
    fn anchor<'a>(&'a self, pass: &'a PassDef) -> &'a Anchor {
        static KNOWN: LazyLock<[(Anchor, Anchor); 2]> = LazyLock::new(|| {
            [("func::FuncOp", "func.func"), ("::mlir::ModuleOp", "builtin.module")]
                .map(|(class, op)| (Anchor::Class(class.to_owned()), Anchor::Op(op.to_owned())))
        });
        KNOWN.iter().find(|(class, _)| *class == pass.anchor).map_or(&pass.anchor, |(_, op)| op)
    }

    fn exists(&self, op: &str) -> Option<bool> {
        (!op.starts_with("other.")).then(|| OPS.contains(&op))
    }

    fn is_isolated(&self, op: &str) -> Option<bool> {
        OPS.contains(&op).then_some(op != "scf.for")
    }

    fn implements(&self, op: &str, interface: &str) -> Option<bool> {
        OPS.contains(&op).then_some((op, interface) == ("func.func", "FunctionOpInterface"))
    }

    fn nearest(&self, op: &str) -> Option<String> {
        suggest::nearest(op, OPS).map(str::to_owned)
    }
}

pub fn draw_diagnostics(text: &str, analysis: &Analysis) -> String {
    let label = |problem: &Diagnostic| {
        let Diagnostic { severity, check, message, fix, .. } = problem;
        let mut label = format!("{}[{}] {message}", severity.name(), check.code);
        for edit in fix.iter().flat_map(|fix| &fix.edits) {
            label += &format!(" ⟨{} → {}⟩", &text[edit.span.range()], edit.text);
        }
        (problem.span, label)
    };
    draw(text, analysis.diagnostics.iter().map(label).collect())
}

pub fn draw_mentions(text: &str, analysis: &Analysis) -> String {
    draw(text, analysis.mentions.iter().map(|it| (it.span, format!("{:?}", it.named))).collect())
}

fn draw(text: &str, labels: Vec<(Span, String)>) -> String {
    let index = LineIndex::new(text);
    let mut drawing = String::new();
    for (number, line) in text.lines().enumerate() {
        drawing += &format!("{line}\n");
        for (span, label) in &labels {
            let start = index.position(span.start);
            if start.line as usize == number {
                let width = text[span.range()].lines().next().unwrap_or("").chars().count();
                let indent = " ".repeat(start.column as usize);
                drawing += &format!("{indent}{} {label}\n", "^".repeat(width.max(1)));
            }
        }
    }
    drawing
}
