//! The outline, and the symbols of the workspace.

use crate::base::Location;
use crate::ide::{Kind, Node, Search, Symbol};
use crate::tablegen::{OutlineItem, OutlineKind};
use crate::workspace::Workspace;

pub(super) fn symbols(items: Vec<OutlineItem>) -> Vec<Symbol> {
    let symbol = |OutlineItem { name, kind, span, name_span, children }| Symbol {
        name,
        detail: String::new(),
        kind: kind_of(kind),
        span,
        name_span,
        children: symbols(children),
    };
    items.into_iter().map(symbol).collect()
}

pub(super) fn workspace_symbols(
    workspace: &Workspace,
    is_wanted: &dyn Fn(&str) -> bool,
    search: &Search,
) -> Vec<Node> {
    let mut nodes = Vec::new();
    for (path, mut items) in workspace.tablegen_outlines(&search.cancel) {
        while let Some(OutlineItem { name, kind, name_span, children, .. }) = items.pop() {
            if kind == OutlineKind::Defset {
                items.extend(children);
            }
            let is_anonymous = name.starts_with("def :") || name.starts_with("defm :");
            if !is_anonymous && is_wanted(&name) {
                let location = Location { path: path.clone(), span: name_span };
                nodes.push(Node { name, detail: String::new(), kind: kind_of(kind), location });
            }
        }
    }
    nodes
}

fn kind_of(kind: OutlineKind) -> Kind {
    match kind {
        OutlineKind::Class | OutlineKind::Multiclass => Kind::Class,
        OutlineKind::Def | OutlineKind::Defm => Kind::Record,
        OutlineKind::Defset => Kind::List,
        OutlineKind::TypeAlias => Kind::Type,
        OutlineKind::Parameter => Kind::Parameter,
        OutlineKind::Variable => Kind::Variable,
        OutlineKind::Field => Kind::Field,
    }
}
