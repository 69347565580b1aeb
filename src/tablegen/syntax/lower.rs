//! Lowers the statements of an error-free tree-sitter tree.

use arcstr::ArcStr;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use tree_sitter::{Node as Tree, TreeCursor};

use super::ast::*;
use super::kind::{self, Kind};
use super::skeleton::Skeleton;
use crate::base::{Diagnostic, Span};
use crate::tablegen::{checks, limits};

pub(super) type Lowered<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Lowering<'a, 't> {
    pub source: &'a str,
    pub skeleton: &'a Skeleton,
    /// Equal names in a file share one allocation.
    pub strings: &'a mut FxHashSet<ArcStr>,
    pub cursor: TreeCursor<'t>,
    /// Where the tree's text starts in the skeleton.
    pub tree_start: usize,
    /// Where the statement starts in the source.
    pub origin: u32,
    pub depth: u32,
}

/// The named children of a node that are not yet lowered.
pub(super) struct Children<'t> {
    nodes: SmallVec<[(Kind, Tree<'t>); 4]>,
    next: usize,
}

impl<'t> Children<'t> {
    pub fn optional(&mut self, kind: Kind) -> Option<Tree<'t>> {
        self.next_if(|next| next == kind)
    }

    pub fn next_if(&mut self, accepts: impl Fn(Kind) -> bool) -> Option<Tree<'t>> {
        self.nodes.get(self.next).filter(|next| accepts(next.0))?;
        self.next()
    }

    /// A child that the grammar guarantees.
    pub fn required(&mut self) -> Lowered<Tree<'t>> {
        self.next().ok_or_else(|| syntax_error(Span::at(0), "incomplete statement"))
    }

    pub fn remaining(&self) -> usize {
        self.nodes.len() - self.next
    }

    pub fn map_all<T>(self, mut lower: impl FnMut(Tree<'t>) -> Lowered<T>) -> Lowered<Box<[T]>> {
        let mut lowered = Vec::with_capacity(self.remaining());
        for node in self {
            lowered.push(lower(node)?);
        }
        Ok(lowered.into())
    }
}

impl<'t> Iterator for Children<'t> {
    type Item = Tree<'t>;

    fn next(&mut self) -> Option<Tree<'t>> {
        let (_, node) = *self.nodes.get(self.next)?;
        self.next += 1;
        Some(node)
    }
}

pub(super) fn syntax_error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(&checks::SYNTAX, span, message))
}

impl<'a, 't> Lowering<'a, 't> {
    /// For a header, the block is left out: its statements are items of their own.
    pub fn statement_kind(&mut self, node: Tree<'t>, is_header: bool) -> Lowered<NodeKind> {
        let mut children = self.children(node);
        let children = &mut children;
        Ok(match Kind::of(node) {
            Kind::Class => NodeKind::Class {
                name: self.identifier(children.required()?)?,
                parameters: self.parameters(children)?,
                record: self.record_body(children)?,
            },
            Kind::Def => {
                NodeKind::Def { name: self.name(children)?, record: self.record_body(children)? }
            }
            Kind::Multiclass => NodeKind::Multiclass(Box::new(Multiclass {
                name: self.identifier(children.required()?)?,
                parameters: self.parameters(children)?,
                parents: self.parents(children)?,
                body: self.block(children.next())?,
            })),
            Kind::Defm => {
                NodeKind::Defm { name: self.name(children)?, parents: self.parents(children)? }
            }
            Kind::Defset => NodeKind::Defset {
                ty: self.ty(children.required()?)?,
                name: self.identifier(children.required()?)?,
                body: self.block(children.next().filter(|_| !is_header))?,
            },
            Kind::Deftype => NodeKind::Deftype {
                name: self.identifier(children.required()?)?,
                ty: self.ty(children.required()?)?,
            },
            Kind::Defvar => NodeKind::Defvar {
                name: self.identifier(children.required()?)?,
                value: self.value(children.required()?)?,
            },
            Kind::Foreach => NodeKind::Foreach {
                name: self.identifier(children.required()?)?,
                sequence: self.value(children.required()?)?,
                body: self.block(children.next())?,
            },
            Kind::If => NodeKind::If {
                condition: self.value(children.required()?)?,
                consequence: self.block(children.next())?,
                alternative: self.block(children.next())?,
            },
            Kind::Let => {
                let bindings = std::iter::from_fn(|| children.optional(Kind::Binding));
                let bindings = bindings.map(|node| self.binding(node)).collect::<Lowered<_>>()?;
                let body = children.required()?;
                let has_braces = Kind::of(body) == Kind::Block;
                let body = self.block((!is_header).then_some(body))?;
                NodeKind::Let { bindings, body, has_braces }
            }
            Kind::Assert => NodeKind::Assert {
                condition: self.value(children.required()?)?,
                message: self.value(children.required()?)?,
            },
            Kind::Dump => NodeKind::Dump(self.value(children.required()?)?),
            Kind::Declaration => NodeKind::Field(self.declaration(children)?),
            Kind::Override => NodeKind::Override(self.binding_from(children)?),
            Kind::Include => NodeKind::Include,
            _ => return Err(syntax_error(self.span(node), "expected a statement")),
        })
    }

    fn statement(&mut self, node: Tree<'t>) -> Lowered<Node> {
        let kind = self.nested(node, |this| this.statement_kind(node, false))?;
        Ok(Node { span: self.span(node), kind })
    }

    /// The statements in braces, or the one without.
    fn block(&mut self, node: Option<Tree<'t>>) -> Lowered<Block> {
        match node {
            None => Ok(Block::default()),
            Some(node) if matches!(Kind::of(node), Kind::Block | Kind::Body) => {
                self.children(node).map_all(|child| self.statement(child))
            }
            Some(node) => Ok(Box::new([self.statement(node)?])),
        }
    }

    fn name(&mut self, children: &mut Children<'t>) -> Lowered<Option<Expr>> {
        let name = children.next_if(|kind| !matches!(kind, Kind::Parents | Kind::Body));
        name.map(|name| self.value(name)).transpose()
    }

    fn record_body(&mut self, children: &mut Children<'t>) -> Lowered<RecordBody> {
        Ok(RecordBody { parents: self.parents(children)?, members: self.block(children.next())? })
    }

    fn parents(&mut self, children: &mut Children<'t>) -> Lowered<Box<[Reference]>> {
        let Some(parents) = children.optional(Kind::Parents) else { return Ok(Box::default()) };
        self.children(parents).map_all(|parent| self.reference(parent))
    }

    fn parameters(&mut self, children: &mut Children<'t>) -> Lowered<Box<[Declaration]>> {
        let Some(list) = children.optional(Kind::Parameters) else { return Ok(Box::default()) };
        self.children(list).map_all(|parameter| {
            let mut children = self.children(parameter);
            self.declaration(&mut children)
        })
    }

    fn declaration(&mut self, children: &mut Children<'t>) -> Lowered<Declaration> {
        Ok(Declaration {
            has_field_keyword: children.optional(Kind::FieldModifier).is_some(),
            ty: self.ty(children.required()?)?,
            name: self.identifier(children.required()?)?,
            value: children.next().map(|value| self.value(value)).transpose()?,
        })
    }

    fn binding(&mut self, node: Tree<'t>) -> Lowered<Binding> {
        let mut children = self.children(node);
        self.binding_from(&mut children)
    }

    fn binding_from(&mut self, children: &mut Children<'t>) -> Lowered<Binding> {
        Ok(Binding {
            name: self.identifier(children.required()?)?,
            bits: match children.optional(Kind::BitRanges) {
                Some(ranges) => self.values(ranges)?,
                None => Box::default(),
            },
            value: self.value(children.required()?)?,
        })
    }

    pub fn ty(&mut self, node: Tree<'t>) -> Lowered<TypeExpr> {
        Ok(match Kind::of(node) {
            Kind::PrimitiveType => match self.text(node) {
                "bit" => TypeExpr::Bit,
                "dag" => TypeExpr::Dag,
                "int" => TypeExpr::Int,
                _ => TypeExpr::String,
            },
            Kind::BitsType => {
                let width = self.children(node).required()?;
                match u32::try_from(self.integer(width)?) {
                    Ok(width @ ..=limits::BITS_WIDTH) => TypeExpr::Bits(width),
                    _ => {
                        let message = format!("the width must be 0 to {}", limits::BITS_WIDTH);
                        return Err(
                            Diagnostic::new(&checks::LIMIT, self.span(width), message).into()
                        );
                    }
                }
            }
            Kind::ListType => {
                let element = self.children(node).required()?;
                TypeExpr::List(Box::new(self.nested(node, |this| this.ty(element))?))
            }
            _ => TypeExpr::Named(self.identifier(node)?),
        })
    }

    pub fn identifier(&mut self, node: Tree<'t>) -> Lowered<Identifier> {
        let span = self.span(node);
        Ok(Identifier { span, text: self.name_at(span)? })
    }

    pub fn name_at(&mut self, span: Span) -> Lowered<ArcStr> {
        let text = self.text_at(span);
        if kind::is_keyword(text) {
            return Err(syntax_error(span, format!("unexpected keyword `{text}`")));
        }
        Ok(self.intern(text))
    }

    pub fn intern(&mut self, text: &str) -> ArcStr {
        if let Some(known) = self.strings.get(text) {
            return known.clone();
        }
        let text = ArcStr::from(text);
        self.strings.insert(text.clone());
        text
    }

    pub fn nested<T>(
        &mut self,
        node: Tree<'t>,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        if self.depth >= limits::SYNTAX_DEPTH {
            let message = format!("this is nested more than {} deep", limits::SYNTAX_DEPTH);
            return Err(Diagnostic::new(&checks::LIMIT, self.span(node), message).into());
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    pub fn children(&mut self, node: Tree<'t>) -> Children<'t> {
        let mut nodes = SmallVec::new();
        self.cursor.reset(node);
        let mut has_child = self.cursor.goto_first_child();
        while has_child {
            let child = self.cursor.node();
            match Kind::of(child) {
                Kind::Anonymous => {}
                kind => nodes.push((kind, child)),
            }
            has_child = self.cursor.goto_next_sibling();
        }
        Children { nodes, next: 0 }
    }

    pub fn span(&self, node: Tree<'t>) -> Span {
        let range = self.tree_start + node.start_byte()..self.tree_start + node.end_byte();
        self.skeleton.source_span(range).relative_to(self.origin)
    }

    pub fn text(&self, node: Tree<'t>) -> &'a str {
        self.text_at(self.span(node))
    }

    pub fn text_at(&self, span: Span) -> &'a str {
        &self.source[span.shifted(self.origin).range()]
    }
}
