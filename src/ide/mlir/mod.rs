//! Features in MLIR. `mlir::Query` knows the language; these files put its answers in editors' terms.

mod completion;
mod definition;
mod hierarchy;
mod hints;
mod hover;
mod outline;
mod ranges;
mod references;
mod unused;

pub use unused::unused;

use super::{
    Catalog, Completions, Features, Fold, Hierarchy, Hover, InlayHint, Kind, Node, Place,
    Reference, Relation, Relative, Renaming, Search, SignatureHelp, Snapshot, Symbol, Token,
};
use crate::base::Span;
use crate::mlir::{NameKind, Query, Target};
use crate::registry::Item;
use crate::workspace::{Content, MlirFile, Workspace};

pub(super) struct Mlir;

impl Features for Mlir {
    fn hover(&self, snapshot: &Snapshot, offset: u32) -> Option<Hover> {
        hover::hover(snapshot, offset)
    }

    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        definition::definition(snapshot, offset)
    }

    fn references(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        search: &Search,
    ) -> Option<Vec<Reference>> {
        references::references(snapshot, offset, search)
    }

    fn highlights(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Reference>> {
        references::highlights(snapshot, offset)
    }

    fn prepare_rename(&self, snapshot: &Snapshot, offset: u32) -> Option<Span> {
        query(snapshot)?.renamable(offset)
    }

    fn rename(&self, snapshot: &Snapshot, offset: u32, name: &str, _: &Search) -> Option<Renaming> {
        let edits = query(snapshot)?.rename(offset, name)?;
        Some(
            edits.map(|edits| {
                edits.into_iter().map(|it| (Place::InFile(it.span), it.text)).collect()
            }),
        )
    }

    fn completions(&self, snapshot: &Snapshot, offset: u32) -> Option<Completions> {
        completion::completions(snapshot, offset)
    }

    fn signature_help(&self, snapshot: &Snapshot, offset: u32) -> Option<SignatureHelp> {
        hints::signature_help(snapshot, offset)
    }

    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        Some(outline::symbols(file(snapshot)?.document.outline()))
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<InlayHint>> {
        hints::inlay_hints(snapshot, range)
    }

    fn tokens(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<Token>> {
        ranges::tokens(snapshot, range)
    }

    fn folds(&self, snapshot: &Snapshot) -> Option<Vec<Fold>> {
        ranges::folds(snapshot)
    }

    fn selections(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Span>> {
        Some(query(snapshot)?.enclosing(offset))
    }

    fn hierarchy_node(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        hierarchy: Hierarchy,
    ) -> Option<Node> {
        hierarchy::node_at(snapshot, offset).filter(|_| hierarchy == Hierarchy::Calls)
    }

    fn relatives(
        &self,
        snapshot: &Snapshot,
        node: &Node,
        relation: Relation,
        _: &Search,
    ) -> Option<Vec<Relative>> {
        hierarchy::relatives(snapshot, node, relation)
    }

    fn workspace_symbols(
        &self,
        workspace: &Workspace,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
        search: &Search,
    ) -> Vec<Node> {
        outline::workspace_symbols(workspace, is_wanted, search)
    }
}

fn file(snapshot: &Snapshot) -> Option<&MlirFile> {
    if let Content::Mlir(file) = &snapshot.analysis.content { Some(file) } else { None }
}

fn query(snapshot: &Snapshot) -> Option<Query<'_>> {
    Some(file(snapshot)?.document.query(&snapshot.text))
}

fn catalog(snapshot: &Snapshot) -> Option<Catalog<'_>> {
    Some(Catalog { workspace: &snapshot.workspace, language: &file(snapshot)?.language })
}

/// The entry of the registry that a name stands for, if it is not defined in the file.
fn item(target: &Target) -> Option<Item<'_>> {
    match target {
        Target::Op { name, .. } => Some(Item::Op(name)),
        Target::Def(kind, name) => Some(Item::Value(*kind, name)),
        Target::Local { .. } => None,
    }
}

impl From<NameKind> for Kind {
    fn from(kind: NameKind) -> Self {
        match kind {
            NameKind::Dialect => Self::Dialect,
            NameKind::Op => Self::Op,
            NameKind::Result => Self::Variable,
            NameKind::Argument => Self::Parameter,
            NameKind::Block => Self::Block,
            NameKind::Module => Self::Module,
            NameKind::Function => Self::Function,
            NameKind::Global => Self::Global,
            NameKind::Alias => Self::Alias,
            NameKind::Type => Self::Type,
            NameKind::Attribute => Self::Attribute,
            NameKind::Key => Self::Field,
            NameKind::Case => Self::Case,
            NameKind::Keyword => Self::Keyword,
        }
    }
}
