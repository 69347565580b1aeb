//! Hands each request to the languages of a file, and keeps the answers in order and within bounds.

use std::cmp::Reverse;

use super::dumps::Dumps;
use super::lit::FileCheck;
use super::mlir::Mlir;
use super::passes::Pipelines;
use super::pdll::Pdll;
use super::tablegen::TableGen;
use super::{
    Completions, Features, Fold, Hierarchy, Hover, InlayHint, Kind, Link, Node, Place, Reference,
    Relation, Relative, Renaming, Search, SignatureHelp, Snapshot, Symbol, Token,
};
use crate::base::Span;
use crate::workspace::{Content, Workspace};

/// More in one answer would stall the editor, and nobody scrolls through them.
pub(super) const MOST_ITEMS: usize = 20_000;
pub(super) const MOST_TOKENS: usize = 200_000;
const MOST_MATCHES: usize = 500;

fn first<T>(snapshot: &Snapshot, ask: impl Fn(&dyn Features) -> Option<T>) -> Option<T> {
    let own: &dyn Features = match snapshot.analysis.content {
        Content::Mlir(_) => &Mlir,
        Content::TableGen(_) => &TableGen,
        Content::Pdll(_) => &Pdll,
    };
    [&FileCheck as &dyn Features, &Pipelines, &Dumps, own].into_iter().find_map(ask)
}

fn bounded<T>(items: Option<Vec<T>>, most: usize) -> Vec<T> {
    let mut items = items.unwrap_or_default();
    items.truncate(most);
    items
}

pub fn hover(snapshot: &Snapshot, offset: u32) -> Option<Hover> {
    first(snapshot, |it| it.hover(snapshot, offset))
}

pub fn definition(snapshot: &Snapshot, offset: u32) -> Option<Place> {
    first(snapshot, |it| it.definition(snapshot, offset))
}

pub fn references(snapshot: &Snapshot, offset: u32, search: &Search) -> Vec<Reference> {
    bounded(first(snapshot, |it| it.references(snapshot, offset, search)), MOST_ITEMS)
}

pub fn highlights(snapshot: &Snapshot, offset: u32) -> Vec<Reference> {
    bounded(first(snapshot, |it| it.highlights(snapshot, offset)), MOST_ITEMS)
}

pub fn prepare_rename(snapshot: &Snapshot, offset: u32) -> Option<Span> {
    first(snapshot, |it| it.prepare_rename(snapshot, offset))
}

/// Never cut short, since half a renaming would break the files.
pub fn rename(snapshot: &Snapshot, offset: u32, name: &str, search: &Search) -> Option<Renaming> {
    first(snapshot, |it| it.rename(snapshot, offset, name, search))
}

pub fn completions(snapshot: &Snapshot, offset: u32) -> Option<Completions> {
    let found = first(snapshot, |it| it.completions(snapshot, offset))?;
    let is_incomplete = found.is_incomplete || found.items.len() > MOST_ITEMS;
    Some(Completions { items: bounded(Some(found.items), MOST_ITEMS), is_incomplete, ..found })
}

pub fn signature_help(snapshot: &Snapshot, offset: u32) -> Option<SignatureHelp> {
    first(snapshot, |it| it.signature_help(snapshot, offset))
}

pub fn outline(snapshot: &Snapshot) -> Vec<Symbol> {
    let mut symbols = first(snapshot, |it| it.outline(snapshot)).unwrap_or_default();
    prune(&mut symbols, &mut { MOST_ITEMS });
    symbols
}

/// Aliases and inner symbols give way first: a file may have a location alias for every op.
fn prune(symbols: &mut Vec<Symbol>, budget: &mut usize) {
    if symbols.len() > *budget {
        symbols.retain(|symbol| symbol.kind != Kind::Alias);
        symbols.truncate(*budget);
    }
    *budget -= symbols.len();
    symbols.iter_mut().for_each(|symbol| prune(&mut symbol.children, budget));
}

pub fn inlay_hints(snapshot: &Snapshot, range: Span) -> Vec<InlayHint> {
    let mut hints = first(snapshot, |it| it.inlay_hints(snapshot, range)).unwrap_or_default();
    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    bounded(Some(hints), MOST_ITEMS)
}

/// In order, and without overlaps.
pub fn tokens(snapshot: &Snapshot, range: Span) -> Vec<Token> {
    let mut tokens = first(snapshot, |it| it.tokens(snapshot, range)).unwrap_or_default();
    tokens
        .retain(|it| !it.span.is_empty() && range.start < it.span.end && it.span.start < range.end);
    tokens.sort_by_key(|token| token.span);
    tokens.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    bounded(Some(tokens), MOST_TOKENS)
}

/// In order. If there are too many, the largest are kept.
pub fn folds(snapshot: &Snapshot) -> Vec<Fold> {
    let mut folds = first(snapshot, |it| it.folds(snapshot)).unwrap_or_default();
    folds.sort_by_key(|fold| Reverse(fold.span.len()));
    folds.truncate(MOST_ITEMS);
    folds.sort_by_key(|fold| fold.span.start);
    folds
}

/// From the innermost outwards, each inside the next.
pub fn selections(snapshot: &Snapshot, offset: u32) -> Vec<Span> {
    let mut spans = first(snapshot, |it| it.selections(snapshot, offset)).unwrap_or_default();
    spans.retain(|span| span.touches(offset));
    spans.sort_by_key(|span| span.len());
    spans.dedup_by(|outer, inner| outer == inner || !outer.covers(*inner));
    spans
}

pub fn links(snapshot: &Snapshot) -> Vec<Link> {
    bounded(first(snapshot, |it| it.links(snapshot)), MOST_ITEMS)
}

pub fn hierarchy_node(snapshot: &Snapshot, offset: u32, hierarchy: Hierarchy) -> Option<Node> {
    first(snapshot, |it| it.hierarchy_node(snapshot, offset, hierarchy))
}

pub fn relatives(
    snapshot: &Snapshot,
    node: &Node,
    relation: Relation,
    search: &Search,
) -> Vec<Relative> {
    bounded(first(snapshot, |it| it.relatives(snapshot, node, relation, search)), MOST_ITEMS)
}

/// The symbols that have the letters of `query` in order, the closest matches first.
pub fn workspace_symbols<'w>(
    workspaces: impl Iterator<Item = &'w Workspace>,
    query: &str,
    search: &Search,
) -> Vec<Node> {
    let query = query.to_lowercase();
    let is_wanted = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let mut nodes = Vec::new();
    for workspace in workspaces {
        let languages: [&dyn Features; 3] = [&Mlir, &TableGen, &Pdll];
        nodes.extend(
            languages.iter().flat_map(|it| it.workspace_symbols(workspace, &is_wanted, search)),
        );
    }
    nodes.sort_by_cached_key(|Node { name, location, .. }| {
        (!name.to_lowercase().contains(&query), name.len(), location.path.clone(), location.span)
    });
    nodes.dedup();
    bounded(Some(nodes), MOST_MATCHES)
}
