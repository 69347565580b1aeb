//! The hierarchy of classes, multiclasses and defs.

use super::{Context, kind_of};
use crate::ide::{Node, Relation, Relative, Search};
use crate::tablegen::names::{Role, Symbol, SymbolKind};

pub(super) fn node_at(context: &Context<'_>, offset: u32) -> Option<Node> {
    let symbol = context.mention_at(offset)?.symbol;
    matches!(
        symbol.kind,
        SymbolKind::Class | SymbolKind::Multiclass | SymbolKind::Def | SymbolKind::NamePart
    )
    .then(|| node(&symbol))
}

pub(super) fn relatives(
    context: &Context<'_>,
    of: &Node,
    relation: Relation,
    search: &Search,
) -> Option<Vec<Relative>> {
    let (workspace, evaluation) = (&context.snapshot.workspace, context.evaluation);
    let nodes: Vec<_> = match relation {
        Relation::Supertypes => {
            let mentions =
                workspace.tablegen_statement(evaluation, &of.location, &of.name, &search.cancel);
            mentions
                .iter()
                .filter(|it| it.role == Role::Parent)
                .map(|it| node(&it.symbol))
                .collect()
        }
        Relation::Subtypes => {
            let class =
                Symbol::new(SymbolKind::Class, &of.name.as_str().into(), of.location.clone());
            let uses = workspace.tablegen_uses(evaluation, &class, &search.cancel);
            let heirs = uses.iter().filter(|it| it.mention.role == Role::Parent);
            heirs.filter_map(|it| it.mention.within.as_deref().map(node)).collect()
        }
        Relation::Callers | Relation::Callees => return None,
    };
    Some(nodes.into_iter().map(|node| Relative { node, calls: Vec::new() }).collect())
}

fn node(Symbol { name, kind, location, .. }: &Symbol) -> Node {
    Node {
        name: name.to_string(),
        detail: String::new(),
        kind: kind_of(*kind),
        location: location.clone(),
    }
}
