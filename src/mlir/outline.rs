//! The symbols, modules and aliases of a document, as a tree.

use super::document::Document;
use super::language::Traits;
use super::mention::symbol_type;
use super::view::Op;
use crate::base::Span;
use crate::ir::AttrId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    pub name: String,
    pub detail: String,
    pub kind: OutlineKind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    Module,
    Function,
    Symbol,
    Alias,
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
                        name: self.context.text(alias.name).to_owned(),
                        detail: self.context.attr(alias.value).to_string(),
                        kind: OutlineKind::Alias,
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
    let symbol = op.attr("sym_name").and_then(|name| name.string());
    let is_item = symbol.is_some() || op.has(Traits::SYMBOL_TABLE);
    let mut children = Vec::new();
    let inner = op.regions().filter(|_| depth < DEEPEST).flat_map(|region| region.statements());
    inner.for_each(|inner| {
        add(inner, depth + usize::from(is_item), if is_item { &mut children } else { &mut *items })
    });
    if !is_item {
        return;
    }
    let kind = match () {
        _ if op.has(Traits::SYMBOL_TABLE) => OutlineKind::Module,
        _ if op.has(Traits::FUNCTION) || op.info.is_none() && op.regions().len() > 0 => {
            OutlineKind::Function
        }
        _ => OutlineKind::Symbol,
    };
    items.push(OutlineItem {
        name: symbol.map_or_else(|| op.name().to_owned(), |name| format!("@{name}")),
        detail: symbol_type(op).or(symbol.map(|_| op.name().to_owned())).unwrap_or_default(),
        kind,
        span: op.absolute(op.data.span),
        name_span: op.attr_span("sym_name"),
        children,
    });
}
