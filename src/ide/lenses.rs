//! What can be run or shown from a line.

use super::requests::MOST_ITEMS;
use super::{Snapshot, dumps};
use crate::base::Span;
use crate::lit::Script;
use crate::workspace::Content;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lens {
    RunLine,
    PassDiff,
    /// A pass that changed nothing.
    NoChange,
}

pub fn lenses(snapshot: &Snapshot) -> Vec<(Span, Lens)> {
    let Content::Mlir(file) = &snapshot.analysis.content else { return Vec::new() };
    if file.has_run_lines {
        let runs = Script::parse(&String::from(&snapshot.text)).runs();
        return runs.into_iter().map(|run| (run.span, Lens::RunLine)).take(MOST_ITEMS).collect();
    }
    let lens = |(header, differs)| (header, if differs { Lens::PassDiff } else { Lens::NoChange });
    dumps::comparable(snapshot).map(lens).take(MOST_ITEMS).collect()
}
