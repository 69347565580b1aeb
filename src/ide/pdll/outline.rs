//! Lists what a file, or the project, declares.

use rustc_hash::FxHashMap;

use super::{File, hover, kind_of};
use crate::base::{Location, Span};
use crate::ide::{Node, Search, Symbol};
use crate::pdll::{self, SymbolKind, Target};
use crate::workspace::Workspace;

/// The patterns, constraints and rewrites that are written in the file.
pub(super) fn declarations<'a>(file: &'a File<'_>) -> impl Iterator<Item = &'a pdll::Symbol> {
    file.model.symbols.iter().filter(|it| !it.extent.is_empty() && name_span(file, it).is_some())
}

fn name_span(file: &File<'_>, symbol: &pdll::Symbol) -> Option<Span> {
    symbol.location.as_ref().filter(|it| it.path == file.snapshot.path).map(|it| it.span)
}

pub(super) fn outline(file: &File<'_>) -> Vec<Symbol> {
    // An owner comes before what it owns, so going backwards finds its children complete.
    let mut by_owner = FxHashMap::<_, Vec<_>>::default();
    for id in file.model.symbol_ids().rev() {
        let symbol = file.model.symbol(id);
        let Some(name_span) = name_span(file, symbol) else { continue };
        let (name, detail) = match symbol.kind {
            SymbolKind::Parameter | SymbolKind::Label => continue,
            SymbolKind::Variable if symbol.name.is_empty() => continue,
            SymbolKind::Variable => ("", symbol.ty.to_string()),
            SymbolKind::Pattern => ("Pattern", ops_in(file, symbol.extent)),
            SymbolKind::Constraint => ("Constraint", hover::declaration(symbol)),
            SymbolKind::Rewrite => ("Rewrite", hover::declaration(symbol)),
        };
        let name = if symbol.name.is_empty() { name } else { &symbol.name }.to_owned();
        let span = if symbol.extent.is_empty() { name_span } else { symbol.extent };
        let mut children = by_owner.remove(&Some(id)).unwrap_or_default();
        children.reverse();
        let item = Symbol { name, detail, kind: kind_of(symbol.kind), span, name_span, children };
        by_owner.entry(symbol.owner).or_default().push(item);
    }
    by_owner.remove(&None).into_iter().flatten().rev().collect()
}

/// Most patterns have no name, and are known by their ops.
fn ops_in(file: &File<'_>, extent: Span) -> String {
    const MOST: usize = 3;
    let mentions = &file.model.mentions;
    let first = mentions.partition_point(|mention| mention.span.start < extent.start);
    let inside = mentions[first..].iter().take_while(|mention| extent.covers(mention.span));
    let ops = inside.filter_map(|mention| match &mention.target {
        Target::Op(name) => Some(name.as_str()),
        _ => None,
    });
    ops.take(MOST).collect::<Vec<_>>().join(", ")
}

pub(super) fn workspace_symbols(
    workspace: &Workspace,
    is_wanted: &dyn Fn(&str) -> bool,
    search: &Search,
) -> Vec<Node> {
    let mut nodes = Vec::new();
    for source in workspace.pdll_files_with("", &search.cancel) {
        for (name, kind, span) in pdll::declared_names(&source.text) {
            let location = Location { path: source.path.clone(), span };
            let node = || Node {
                name: name.to_string(),
                detail: String::new(),
                kind: kind_of(kind),
                location,
            };
            nodes.extend(is_wanted(&name).then(node));
        }
    }
    nodes
}
