//! The outline of a file.

use super::Snapshot;
use crate::base::Span;
use crate::workspace::Content;
use crate::{mlir, tablegen};

/// More would stall the editor, and nobody scrolls through them.
const MOST_SYMBOLS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub kind: SymbolKind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Mlir(mlir::OutlineKind),
    TableGen(tablegen::OutlineKind),
}

pub fn outline(snapshot: &Snapshot) -> Vec<Symbol> {
    let mut symbols = match &snapshot.analysis.content {
        Content::Mlir(file) => of_mlir(file.document.outline()),
        Content::TableGen(file) => of_tablegen(snapshot.workspace.tablegen_outline(file)),
        Content::Pdll => Vec::new(),
    };
    prune(&mut symbols, &mut { MOST_SYMBOLS });
    symbols
}

fn of_mlir(items: Vec<mlir::OutlineItem>) -> Vec<Symbol> {
    let symbol = |mlir::OutlineItem { name, detail, kind, span, name_span, children }| {
        let (kind, children) = (SymbolKind::Mlir(kind), of_mlir(children));
        Symbol { name, detail, kind, span, name_span, children }
    };
    items.into_iter().map(symbol).collect()
}

fn of_tablegen(items: Vec<tablegen::OutlineItem>) -> Vec<Symbol> {
    let symbol = |tablegen::OutlineItem { name, kind, span, name_span, children }| {
        let (kind, children) = (SymbolKind::TableGen(kind), of_tablegen(children));
        Symbol { name, detail: String::new(), kind, span, name_span, children }
    };
    items.into_iter().map(symbol).collect()
}

/// Aliases and inner symbols give way first: a file may have a location alias for every op.
fn prune(symbols: &mut Vec<Symbol>, budget: &mut usize) {
    if symbols.len() > *budget {
        symbols.retain(|symbol| symbol.kind != SymbolKind::Mlir(mlir::OutlineKind::Alias));
        symbols.truncate(*budget);
    }
    *budget -= symbols.len();
    symbols.iter_mut().for_each(|symbol| prune(&mut symbol.children, budget));
}
