//! Features in a dump of IR between passes.

use rustc_hash::FxHashMap;

use super::{Features, Kind, Snapshot, Symbol, mlir::Mlir};
use crate::base::{Span, unified_diff};
use crate::lit::Section;
use crate::workspace::Content;

pub(super) struct Dumps;

impl Features for Dumps {
    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        let steps = steps(snapshot)?;
        let mut inner = Mlir.outline(snapshot)?.into_iter().peekable();
        let symbols = steps.into_iter().map(|step| {
            let Section { header, title, body, .. } = *step.section;
            let before_end = std::iter::from_fn(|| inner.next_if(|it| it.span.start < body.end));
            let children = before_end.filter(|symbol| body.covers(symbol.span)).collect();
            let mark = if step.is_unchanged(snapshot) { " (no change)" } else { "" };
            let name = format!("{}{mark}", text(snapshot, title));
            Symbol {
                name,
                detail: step.op,
                kind: Kind::Pass,
                span: header.to(body),
                name_span: title,
                children,
            }
        });
        Some(symbols.collect())
    }
}

/// A section, and what it can be compared with.
struct Step<'a> {
    section: &'a Section,
    /// Such as `func.func @main`.
    op: String,
    /// The last section of the same op, if this one is printed after a pass.
    previous: Option<&'a Section>,
}

impl Step<'_> {
    fn is_unchanged(&self, snapshot: &Snapshot) -> bool {
        let ir = |section: &Section| snapshot.text.get_byte_slice(section.body.range());
        self.previous.is_some_and(|previous| ir(previous) == ir(self.section))
    }
}

fn steps(snapshot: &Snapshot) -> Option<Vec<Step<'_>>> {
    let Content::Mlir(file) = &snapshot.analysis.content else { return None };
    let mut latest = FxHashMap::default();
    let steps = file.dump.sections.iter().map(|section| {
        let op = op_of(&text(snapshot, section.first_line));
        let previous = latest.insert(op.clone(), section);
        Step {
            previous: previous.filter(|_| text(snapshot, section.title).starts_with("After")),
            section,
            op,
        }
    });
    (!file.dump.is_empty()).then(|| steps.collect())
}

/// The name of the op that starts on this line, and of its symbol.
fn op_of(line: &str) -> String {
    let name = line.trim_start_matches('"').split([' ', '"']).next().unwrap_or_default();
    let quoted = |rest: &str| Some(rest.strip_prefix('"')?.split('"').next()?.to_owned());
    let symbol = match line.starts_with('"') {
        true => line.split_once("sym_name = ").and_then(|(_, rest)| quoted(rest)),
        false => line.split(['(', '{']).next().and_then(|head| head.split_once(" @")).and_then(
            |(_, rest)| quoted(rest).or_else(|| Some(rest.split(' ').next()?.to_owned())),
        ),
    };
    symbol.map_or_else(|| name.to_owned(), |symbol| format!("{name} @{symbol}"))
}

fn text(snapshot: &Snapshot, span: Span) -> String {
    snapshot.text.get_byte_slice(span.range()).map(String::from).unwrap_or_default()
}

/// The headers of the sections that can be compared with an earlier one, and whether they differ.
pub(super) fn comparable(snapshot: &Snapshot) -> impl Iterator<Item = (Span, bool)> {
    let steps = steps(snapshot).into_iter().flatten().filter(|step| step.previous.is_some());
    steps.map(|step| (step.section.header, !step.is_unchanged(snapshot)))
}

/// What the pass whose header is at `offset` changed, as a unified diff.
pub fn pass_diff(snapshot: &Snapshot, offset: u32) -> Option<String> {
    let step = steps(snapshot)?.into_iter().find(|step| step.section.header.touches(offset))?;
    let [old, new] = [step.previous?, step.section];
    let [old_ir, new_ir] =
        [old, new].map(|it| text(snapshot, it.body).trim_start().to_owned() + "\n");
    let [old_title, new_title] = [old, new].map(|it| text(snapshot, it.title));
    Some(unified_diff([&old_ir, &new_ir], [&old_title, &new_title]))
}
