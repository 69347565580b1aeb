//! The outline.

use crate::ide::{Kind, Symbol};
use crate::mlir::{OutlineItem, OutlineKind};

pub(super) fn symbols(items: Vec<OutlineItem>) -> Vec<Symbol> {
    let symbol = |OutlineItem { name, detail, kind, span, name_span, children }| {
        let kind = match kind {
            OutlineKind::Module => Kind::Module,
            OutlineKind::Function => Kind::Function,
            OutlineKind::Symbol => Kind::Global,
            OutlineKind::Alias => Kind::Alias,
        };
        Symbol { name, detail, kind, span, name_span, children: symbols(children) }
    };
    items.into_iter().map(symbol).collect()
}
