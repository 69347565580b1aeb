//! The call hierarchy, which stays within one file as symbols do.

use super::query;
use crate::base::Location;
use crate::ide::{Node, Relation, Relative, Snapshot};
use crate::mlir::Callable;

pub(super) fn node_at(snapshot: &Snapshot, offset: u32) -> Option<Node> {
    Some(node(snapshot, query(snapshot)?.callable_at(offset)?))
}

pub(super) fn relatives(
    snapshot: &Snapshot,
    of: &Node,
    relation: Relation,
) -> Option<Vec<Relative>> {
    let (query, offset) = (query(snapshot)?, of.location.span.start);
    let found = match relation {
        Relation::Callers => query.callers(offset)?,
        Relation::Callees => query.callees(offset)?,
        Relation::Supertypes | Relation::Subtypes => return None,
    };
    Some(
        found.into_iter().map(|(it, calls)| Relative { node: node(snapshot, it), calls }).collect(),
    )
}

fn node(snapshot: &Snapshot, Callable { name, detail, kind, span }: Callable) -> Node {
    Node {
        name,
        detail,
        kind: kind.into(),
        location: Location { path: snapshot.path.clone(), span },
    }
}
