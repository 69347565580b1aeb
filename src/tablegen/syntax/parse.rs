//! Runs tree-sitter, and keeps every statement whose text did not change.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use arcstr::ArcStr;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Point, Tree};

use super::ast::{Broken, File, Item, Node, NodeKind, Statement, StatementId};
use super::kind::{Kind, LANGUAGE};
use super::lower::{Lowered, Lowering};
use super::recover;
use super::skeleton::Skeleton;
use crate::base::Span;
use crate::tablegen::{Source, limits};

pub struct Input<'a> {
    pub source: &'a Source,
    pub active: &'a [Span],
    pub is_truncated: bool,
    pub earlier: Option<&'a File>,
    pub trees: Option<&'a RecentTrees>,
}

/// The last error-free trees of a few files. A tree is many times the size of its text.
#[derive(Default)]
pub struct RecentTrees(Mutex<VecDeque<(Arc<Path>, String, Tree)>>);

impl RecentTrees {
    const CAPACITY: usize = 4;

    /// The tree of `path`, told of the edit that leads to `text`.
    fn edited(&self, path: &Path, text: &str) -> Option<Tree> {
        let trees = self.0.lock();
        let (_, old_text, tree) = trees.iter().find(|entry| *entry.0 == *path)?;
        let mut tree = tree.clone();
        tree.edit(&edit_between(old_text.as_bytes(), text.as_bytes()));
        Some(tree)
    }

    fn keep(&self, path: &Arc<Path>, text: String, tree: Tree) {
        let mut trees = self.0.lock();
        trees.retain(|entry| entry.0 != *path);
        trees.truncate(Self::CAPACITY - 1);
        trees.push_front((path.clone(), text, tree));
    }
}

fn edit_between(old: &[u8], new: &[u8]) -> InputEdit {
    let same = |(a, b): &(&u8, &u8)| a == b;
    let prefix = old.iter().zip(new).take_while(same).count();
    let suffix =
        old[prefix..].iter().rev().zip(new[prefix..].iter().rev()).take_while(same).count();
    let point = |text: &[u8], offset: usize| {
        let line_start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
        Point::new(memchr::memchr_iter(b'\n', &text[..offset]).count(), offset - line_start)
    };
    InputEdit {
        start_byte: prefix,
        old_end_byte: old.len() - suffix,
        new_end_byte: new.len() - suffix,
        start_position: point(old, prefix),
        old_end_position: point(old, old.len() - suffix),
        new_end_position: point(new, new.len() - suffix),
    }
}

pub fn parse(input: &Input<'_>) -> File {
    let skeleton = Skeleton::new(&input.source.text, input.active);
    if skeleton.text.is_empty() {
        return File::default();
    }
    let path = &input.source.path;
    let mut assembler = Assembler::new(&input.source.text, &skeleton, input.earlier);
    let old_tree = input.trees.and_then(|trees| trees.edited(path, &skeleton.text));
    let Some(tree) = parse_without_errors(&skeleton.text, old_tree.as_ref()) else {
        return recover::parse_in_pieces(&mut assembler, input.is_truncated);
    };
    let items = assembler.items(tree.root_node(), 0);
    if let Some(trees) = input.trees {
        trees.keep(path, skeleton.text, tree);
    }
    File { items, errors: Vec::new() }
}

/// Gives up at the first error: tree-sitter's recovery can be slow, can lose many statements, and
/// depends on the edits that led to the text.
pub(super) fn parse_without_errors(text: &str, old_tree: Option<&Tree>) -> Option<Tree> {
    let tree = parse_while(Parser::new(), text, old_tree, |state| !state.has_error())?;
    (!tree.root_node().has_error()).then_some(tree)
}

pub(super) fn parse_while(
    mut parser: Parser,
    text: &str,
    old_tree: Option<&Tree>,
    mut goes_on: impl FnMut(&ParseState) -> bool,
) -> Option<Tree> {
    parser.set_language(&LANGUAGE).ok()?;
    let mut progress = |state: &ParseState| {
        if goes_on(state) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        old_tree,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )
}

/// Makes the items of one file.
pub(super) struct Assembler<'a> {
    pub source: &'a str,
    pub skeleton: &'a Skeleton,
    /// By digest; statements with the same text in order.
    earlier: FxHashMap<u64, VecDeque<&'a Arc<Statement>>>,
    strings: FxHashSet<ArcStr>,
}

impl<'a> Assembler<'a> {
    fn new(source: &'a str, skeleton: &'a Skeleton, earlier_file: Option<&'a File>) -> Self {
        let mut earlier = FxHashMap::<_, VecDeque<_>>::default();
        if let Some(file) = earlier_file {
            file.for_each_item(&mut |item| {
                earlier.entry(item.statement.digest).or_default().push_back(&item.statement);
            });
        }
        Self { source, skeleton, earlier, strings: FxHashSet::default() }
    }

    fn items(&mut self, parent: tree_sitter::Node<'_>, depth: u32) -> Vec<Item> {
        let mut cursor = parent.walk();
        let nodes = parent.children(&mut cursor).filter(|node| node.is_named());
        nodes.map(|node| self.item(node, depth)).collect()
    }

    fn item(&mut self, node: tree_sitter::Node<'_>, depth: u32) -> Item {
        let opens_block = matches!(Kind::of(node), Kind::Let | Kind::Defset);
        let block = (opens_block && depth < limits::SYNTAX_DEPTH)
            .then(|| node.child_by_field_name("body"))
            .flatten()
            .filter(|body| Kind::of(*body) == Kind::Block);
        let range = node.start_byte()..block.map_or(node.end_byte(), |it| it.start_byte() + 1);
        let statement = self.statement(range.clone(), |assembler| {
            assembler.lower(node, range.clone(), 0, block.is_some())
        });
        Item {
            span: self.skeleton.source_span(node.byte_range()),
            statement,
            block: block.map(|block| self.items(block, depth + 1)),
        }
    }

    /// The statement in `range` of the skeleton: an earlier one with that text, or a new one.
    pub fn statement(
        &mut self,
        range: Range<usize>,
        lower: impl FnOnce(&mut Self) -> Lowered<NodeKind>,
    ) -> Arc<Statement> {
        let span = self.skeleton.source_span(range.clone());
        let text = &self.skeleton.text[range];
        let mut hasher = DefaultHasher::new();
        hasher.write(&self.source.as_bytes()[span.range()]);
        hasher.write(text.as_bytes());
        let digest = hasher.finish();
        if let Some(earlier) = self.earlier.get_mut(&digest).and_then(VecDeque::pop_front) {
            return earlier.clone();
        }
        let kind = lower(self).unwrap_or_else(|error| {
            NodeKind::Broken(Broken { error: Some(error), doubts: recover::doubts(text) })
        });
        new_statement(digest, span, kind)
    }

    /// Lowers `node`, which covers `range` of the skeleton in a tree that starts at `tree_start`.
    pub fn lower(
        &mut self,
        node: tree_sitter::Node<'_>,
        range: Range<usize>,
        tree_start: usize,
        is_header: bool,
    ) -> Lowered<NodeKind> {
        let span = self.skeleton.source_span(range);
        let mut lowering = Lowering {
            source: self.source,
            skeleton: self.skeleton,
            strings: &mut self.strings,
            cursor: node.walk(),
            tree_start,
            origin: span.start,
            depth: 0,
        };
        lowering.statement_kind(node, is_header)
    }
}

pub(super) fn new_statement(digest: u64, span: Span, kind: NodeKind) -> Arc<Statement> {
    static NEXT_ID: AtomicU32 = AtomicU32::new(1);
    let id = StatementId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    Arc::new(Statement { id, digest, node: Node { span: span.relative_to(span.start), kind } })
}
