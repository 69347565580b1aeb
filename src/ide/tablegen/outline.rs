//! The outline.

use crate::ide::{Kind, Symbol};
use crate::tablegen::{OutlineItem, OutlineKind};

pub(super) fn symbols(items: Vec<OutlineItem>) -> Vec<Symbol> {
    let symbol = |OutlineItem { name, kind, span, name_span, children }| {
        let kind = match kind {
            OutlineKind::Class | OutlineKind::Multiclass => Kind::Class,
            OutlineKind::Def | OutlineKind::Defm => Kind::Record,
            OutlineKind::Defset => Kind::List,
            OutlineKind::TypeAlias => Kind::Type,
            OutlineKind::Parameter => Kind::Parameter,
            OutlineKind::Variable => Kind::Variable,
            OutlineKind::Field => Kind::Field,
        };
        Symbol { name, detail: String::new(), kind, span, name_span, children: symbols(children) }
    };
    items.into_iter().map(symbol).collect()
}
