//! The symbols, modules and aliases of a document, as a tree.

use super::document::Document;
use super::language::Traits;
use super::query::NameKind;
use super::view::Op;
use crate::base::Span;
use crate::ir::AttrId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    pub name: String,
    pub detail: String,
    pub kind: NameKind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<OutlineItem>,
}

/// Deeper items are left out, since clients read the reply recursively.
const DEEPEST: usize = 32;

impl Document {
    pub fn outline(&self) -> Vec<OutlineItem> {
        let (world, mut items) = (self.world(), Vec::new());
        for placed in self.tree.pieces.iter().flat_map(|piece| self.tree.siblings(piece.clone())) {
            let here = self.tree.get(placed);
            // Files with debug information have one location alias for each op.
            items.extend(
                here.unit.aliases.iter().filter(|alias| alias.value != AttrId::LOCATION).map(
                    |alias| OutlineItem {
                        name: alias.name.spelled(&self.context),
                        detail: self.context.attr(alias.value).to_string(),
                        kind: NameKind::Alias,
                        span: here.shift.span(alias.span),
                        name_span: here.shift.span(alias.name_span),
                        children: Vec::new(),
                    },
                ),
            );
            for at in self.tree.statements(placed..placed + 1) {
                add(world.op(at), 0, &mut items);
            }
        }
        items
    }
}

fn add(op: Op<'_>, depth: usize, items: &mut Vec<OutlineItem>) {
    let symbol = op.symbol_name();
    let is_item = symbol.is_some() || op.has(Traits::SYMBOL_TABLE);
    let mut children = Vec::new();
    let inner = op.regions().filter(|_| depth < DEEPEST).flat_map(|region| region.statements());
    inner.for_each(|inner| {
        add(inner, depth + usize::from(is_item), if is_item { &mut children } else { &mut *items })
    });
    if !is_item {
        return;
    }
    items.push(OutlineItem {
        name: symbol.map_or_else(|| op.name().to_owned(), |name| format!("@{name}")),
        detail: op
            .symbol_type()
            .map(|ty| ty.to_string())
            .or(symbol.map(|_| op.name().to_owned()))
            .unwrap_or_default(),
        kind: op.symbol_kind(),
        span: op.extent(),
        name_span: op.attr_span("sym_name"),
        children,
    });
}
