//! Features in TableGen. `docs/tablegen-editing.md` describes them.

mod calls;
mod comments;
mod completion;
mod format_completion;
mod hierarchy;
mod hover;
mod ods;
mod operators;
mod outline;
mod references;
mod structure;

use super::{
    Completions, Features, Fold, Hierarchy, Hover, InlayHint, Kind, Link, Node, Place, Reference,
    Relation, Relative, Renaming, Search, SignatureHelp, Snapshot, Symbol, Token,
};
use crate::base::{Location, Span};
use crate::tablegen::names::{Focus, Index, Mention, Reading, Role, SymbolKind};
use crate::tablegen::{Evaluation, Source};
use crate::workspace::{Content, TableGenFile, Workspace};

pub(super) struct TableGen;

/// A file among those that give its names their meaning.
struct Context<'a> {
    snapshot: &'a Snapshot,
    text: &'a str,
    evaluation: &'a Evaluation,
    index: Index<'a>,
}

impl Features for TableGen {
    fn hover(&self, snapshot: &Snapshot, offset: u32) -> Option<Hover> {
        in_context(snapshot, |context| hover::hover(context, offset))
    }

    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        let named =
            in_context(snapshot, |it| Some(it.place(&it.mention_at(offset)?.symbol.location)));
        named.or_else(|| {
            let link = self.links(snapshot)?.into_iter().find(|link| link.span.touches(offset))?;
            Some(Place::Elsewhere(Location { path: link.target, span: Span::at(0) }))
        })
    }

    fn references(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        search: &Search,
    ) -> Option<Vec<Reference>> {
        in_context(snapshot, |context| references::references(context, offset, search))
    }

    fn highlights(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Reference>> {
        in_context(snapshot, |context| references::highlights(context, offset))
    }

    fn prepare_rename(&self, snapshot: &Snapshot, offset: u32) -> Option<Span> {
        in_context(snapshot, |context| Some(context.mention_at(offset)?.span))
    }

    fn rename(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        name: &str,
        search: &Search,
    ) -> Option<Renaming> {
        in_context(snapshot, |context| references::rename(context, offset, name, search))
    }

    fn completions(&self, snapshot: &Snapshot, offset: u32) -> Option<Completions> {
        in_context(snapshot, |context| completion::completions(context, offset))
    }

    fn signature_help(&self, snapshot: &Snapshot, offset: u32) -> Option<SignatureHelp> {
        in_context(snapshot, |context| calls::signature_help(context, offset))
    }

    fn outline(&self, snapshot: &Snapshot) -> Option<Vec<Symbol>> {
        Some(outline::symbols(snapshot.workspace.tablegen_outline(file(snapshot)?)))
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<InlayHint>> {
        in_context(snapshot, |context| Some(calls::inlay_hints(context, range)))
    }

    fn tokens(&self, snapshot: &Snapshot, range: Span) -> Option<Vec<Token>> {
        let token = |Mention { span, symbol, role, .. }| Token {
            span,
            kind: kind_of(symbol.kind),
            is_definition: role == Role::Definition,
        };
        in_context(snapshot, |it| {
            Some(it.read(Focus::Range(range)).mentions.into_iter().map(token).collect())
        })
    }

    fn folds(&self, snapshot: &Snapshot) -> Option<Vec<Fold>> {
        Some(structure::folds(&file(snapshot)?.source().text))
    }

    fn selections(&self, snapshot: &Snapshot, offset: u32) -> Option<Vec<Span>> {
        in_context(snapshot, |context| Some(structure::selections(context, offset)))
    }

    fn links(&self, snapshot: &Snapshot) -> Option<Vec<Link>> {
        let Source { path, text } = file(snapshot)?.source();
        Some(structure::links(&snapshot.workspace, path, text))
    }

    fn hierarchy_node(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        hierarchy: Hierarchy,
    ) -> Option<Node> {
        in_context(snapshot, |context| {
            hierarchy::node_at(context, offset).filter(|_| hierarchy == Hierarchy::Types)
        })
    }

    fn relatives(
        &self,
        snapshot: &Snapshot,
        node: &Node,
        relation: Relation,
        search: &Search,
    ) -> Option<Vec<Relative>> {
        in_context(snapshot, |context| hierarchy::relatives(context, node, relation, search))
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

fn file(snapshot: &Snapshot) -> Option<&TableGenFile> {
    if let Content::TableGen(file) = &snapshot.analysis.content { Some(file) } else { None }
}

fn in_context<T>(snapshot: &Snapshot, answer: impl FnOnce(&Context<'_>) -> Option<T>) -> Option<T> {
    let file = file(snapshot)?;
    let evaluation = &*snapshot.workspace.tablegen_context(file);
    answer(&Context {
        snapshot,
        text: &file.source().text,
        evaluation,
        index: Index::of(evaluation),
    })
}

impl Context<'_> {
    fn read(&self, focus: Focus<'_>) -> Reading {
        self.index.read(&self.snapshot.path, focus)
    }

    fn mention_at(&self, offset: u32) -> Option<Mention> {
        // The `$` is not a part of the name.
        let is_dollar = self.text.as_bytes().get(offset as usize) == Some(&b'$');
        self.index.mention_at(&self.snapshot.path, offset + u32::from(is_dollar))
    }

    fn place(&self, location: &Location) -> Place {
        if location.path == self.snapshot.path {
            Place::InFile(location.span)
        } else {
            Place::Elsewhere(location.clone())
        }
    }
}

fn kind_of(kind: SymbolKind) -> Kind {
    match kind {
        SymbolKind::Class | SymbolKind::Multiclass => Kind::Class,
        SymbolKind::Def | SymbolKind::Generated | SymbolKind::NamePart => Kind::Record,
        SymbolKind::Defset => Kind::List,
        SymbolKind::Alias => Kind::Type,
        SymbolKind::GlobalVariable | SymbolKind::Variable | SymbolKind::DagName => Kind::Variable,
        SymbolKind::Parameter => Kind::Parameter,
        SymbolKind::Field => Kind::Field,
    }
}
