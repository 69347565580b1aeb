//! What a language can offer an editor.

use super::{
    Completions, Fold, Hierarchy, Hover, InlayHint, Link, Node, Place, Reference, Relation,
    Relative, Renaming, Search, SignatureHelp, Snapshot, Symbol, Token,
};
use crate::base::Span;
use crate::workspace::Workspace;

/// `None` leaves a request to the next of a file's languages. `requests` sorts and bounds the answers.
#[expect(unused_variables, reason = "the names document the parameters")]
pub(super) trait Features: Sync {
    fn hover(&self, snapshot: &Snapshot, offset: u32) -> Option<Hover> {
        None
    }

    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        None
    }

    /// Those in one file are next to each other.
    fn references(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        search: &Search,
    ) -> Option<Vec<Reference>> {
        None
    }

    /// The references in this file, found without a search.
    fn highlights(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Reference>> {
        None
    }

    /// The name at the cursor, if it can be renamed.
    fn prepare_rename(&self, snapshot: &Snapshot, offset: u32) -> Option<Span> {
        None
    }

    fn rename(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        name: &str,
        search: &Search,
    ) -> Option<Renaming> {
        None
    }

    fn completions(&self, snapshot: &Snapshot, offset: u32) -> Option<Completions> {
        None
    }

    fn signature_help(&self, snapshot: &Snapshot, offset: u32) -> Option<SignatureHelp> {
        None
    }

    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        None
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<InlayHint>> {
        None
    }

    fn tokens(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<Token>> {
        None
    }

    fn folds(&self, snapshot: &Snapshot) -> Option<Vec<Fold>> {
        None
    }

    /// The constructs around the cursor.
    fn selections(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Span>> {
        None
    }

    fn links(&self, snapshot: &Snapshot) -> Option<Vec<Link>> {
        None
    }

    fn hierarchy_node(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        hierarchy: Hierarchy,
    ) -> Option<Node> {
        None
    }

    /// `snapshot` is of the file in which the hierarchy was opened, and `node` may be in another.
    fn relatives(
        &self,
        snapshot: &Snapshot,
        node: &Node,
        relation: Relation,
        search: &Search,
    ) -> Option<Vec<Relative>> {
        None
    }

    /// The symbols in the workspace's files of this language whose names `is_wanted` accepts.
    fn workspace_symbols(
        &self,
        workspace: &Workspace,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
        search: &Search,
    ) -> Vec<Node> {
        Vec::new()
    }
}
