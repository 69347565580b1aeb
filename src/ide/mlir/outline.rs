//! The symbols of one file, and of all.

use crate::base::Location;
use crate::ide::{Node, Search, Symbol};
use crate::mlir::OutlineItem;
use crate::workspace::Workspace;

pub(super) fn symbols(items: Vec<OutlineItem>) -> Vec<Symbol> {
    let symbol = |OutlineItem { name, detail, kind, span, name_span, children }| Symbol {
        name,
        detail,
        kind: kind.into(),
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
    for (path, survey) in workspace.surveys(&search.buffers, None, &search.cancel) {
        let language = std::cell::LazyCell::new(|| workspace.language(&path));
        let wanted = survey.symbols.iter().filter(|symbol| is_wanted(&symbol.name));
        nodes.extend(wanted.take_while(|_| search.cancel.check().is_ok()).filter_map(|symbol| {
            Some(Node {
                kind: symbol.kind(language.registry())?.into(),
                name: symbol.name.to_string(),
                detail: symbol.op.to_string(),
                location: Location { path: path.clone(), span: symbol.span },
            })
        }));
    }
    nodes
}
