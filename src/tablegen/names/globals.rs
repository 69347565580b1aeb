//! Finds the statement that defines a global name.

use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::statements::Resolver;
use super::{Focus, Index, Reading, Symbol, SymbolKind, Ty};
use crate::base::{Location, Span};
use crate::tablegen::Source;
use crate::tablegen::syntax::ast::{Expr, ExprKind, Item, Node, NodeKind, TypeExpr};

/// A longer chain of variables, each defined by the next, has no type.
const LONGEST_CHAIN: u32 = 64;

/// What the spans of a statement are relative to.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub source: &'a Source,
    pub offset: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub origin: Origin<'a>,
    pub node: &'a Node,
}

#[derive(Default)]
pub(super) struct Templates<'a> {
    pub classes: FxHashMap<&'a str, Site<'a>>,
    pub multiclasses: FxHashMap<&'a str, Site<'a>>,
    pub aliases: FxHashMap<&'a str, Site<'a>>,
}

impl<'a> Origin<'a> {
    pub fn span(self, span: Span) -> Span {
        span.shifted(self.offset)
    }

    pub fn text(self, span: Span) -> &'a str {
        &self.source.text[self.span(span).range()]
    }

    pub fn symbol(self, kind: SymbolKind, name: &ArcStr, span: Span) -> Symbol {
        Symbol::new(kind, name, Location { path: self.source.path.clone(), span: self.span(span) })
    }
}

/// The name of a def, if it is one word.
pub(super) fn plain_name(name: &Option<Expr>) -> Option<(&ArcStr, Span)> {
    match name {
        Some(Expr { kind: ExprKind::Name(name), span }) => Some((name, *span)),
        _ => None,
    }
}

/// Visits the statements outside records and multiclasses. The flag tells of an enclosing scope.
pub(super) fn walk_items<'a>(
    source: &'a Source,
    items: &'a [Item],
    is_scoped: bool,
    visit: &mut impl FnMut(Site<'a>, bool),
) {
    for Item { span, statement, block } in items {
        let node = &statement.node;
        walk_node(Site { origin: Origin { source, offset: span.start }, node }, is_scoped, visit);
        if let Some(block) = block {
            walk_items(
                source,
                block,
                is_scoped || matches!(node.kind, NodeKind::Let { .. }),
                visit,
            );
        }
    }
}

pub(super) fn walk_node<'a>(
    site: Site<'a>,
    is_scoped: bool,
    visit: &mut impl FnMut(Site<'a>, bool),
) {
    visit(site, is_scoped);
    let (blocks, opens_scope): ([&[Node]; 2], _) = match &site.node.kind {
        NodeKind::Let { body, has_braces, .. } => ([body, &[]], *has_braces),
        NodeKind::Defset { body, .. } => ([body, &[]], false),
        NodeKind::Foreach { body, .. } => ([body, &[]], true),
        NodeKind::If { consequence, alternative, .. } => ([consequence, alternative], true),
        _ => return,
    };
    for node in blocks.into_iter().flatten() {
        walk_node(Site { node, ..site }, is_scoped || opens_scope, visit);
    }
}

impl<'a> Index<'a> {
    fn walk(&self, mut visit: impl FnMut(Site<'a>, bool)) {
        self.readings()
            .for_each(|it| walk_items(&it.source, it.variant.mended_items(), false, &mut visit));
    }

    pub(super) fn templates(&self) -> &Templates<'a> {
        self.templates.get_or_init(|| {
            let mut all = Templates::default();
            self.walk(|site, _| {
                let (table, name) = match &site.node.kind {
                    NodeKind::Class { name, .. } => (&mut all.classes, name),
                    NodeKind::Multiclass(it) => (&mut all.multiclasses, &it.name),
                    NodeKind::Deftype { name, .. } => (&mut all.aliases, name),
                    _ => return,
                };
                let known = table.entry(&name.text).or_insert(site);
                if is_forward_declaration(known.node) {
                    *known = site;
                }
            });
            all
        })
    }

    /// Apart from the templates, since there may be a hundred times as many.
    pub(super) fn values(&self) -> &FxHashMap<&'a str, Site<'a>> {
        self.values.get_or_init(|| {
            let mut values = FxHashMap::default();
            self.walk(|site, is_scoped| {
                let name = match &site.node.kind {
                    NodeKind::Def { name, .. } => plain_name(name).map(|(name, _)| name),
                    NodeKind::Defset { name, .. } => Some(&name.text),
                    NodeKind::Defvar { name, .. } if !is_scoped => Some(&name.text),
                    _ => None,
                };
                if let Some(name) = name {
                    values.entry(name.as_str()).or_insert(site);
                }
            });
            values
        })
    }

    pub fn class(&self, name: &str) -> Option<Arc<Symbol>> {
        self.symbol_of(*self.templates().classes.get(name)?)
    }

    pub(super) fn multiclass(&self, name: &str) -> Option<Arc<Symbol>> {
        self.symbol_of(*self.templates().multiclasses.get(name)?)
    }

    pub(super) fn named_type(&self, name: &str) -> Option<Arc<Symbol>> {
        self.templates()
            .aliases
            .get(name)
            .map_or_else(|| self.class(name), |it| self.symbol_of(*it))
    }

    /// A def, a defset or a global variable.
    pub fn value(&self, name: &str) -> Option<Arc<Symbol>> {
        if let Some(site) = self.values().get(name) {
            return self.symbol_of(*site);
        }
        let (location, name) = (self.evaluation?.def(name)?.location()?, ArcStr::from(name));
        Some(Arc::new(Symbol {
            ty: Ty::Def(name.clone()),
            ..Symbol::new(SymbolKind::Generated, &name, location)
        }))
    }

    /// Every class, multiclass and type alias whose name `is_wanted` accepts.
    pub fn all_templates(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Arc<Symbol>> {
        let Templates { classes, multiclasses, aliases } = self.templates();
        let sites = classes.iter().chain(multiclasses).chain(aliases);
        sites
            .filter(|(name, _)| is_wanted(name))
            .filter_map(|(_, site)| self.symbol_of(*site))
            .collect()
    }

    pub fn all_values(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Arc<Symbol>> {
        let defs =
            self.evaluation.iter().flat_map(|it| it.defs()).filter(|def| !def.is_anonymous());
        let generated = defs.map(|def| def.name()).filter(|name| !self.values().contains_key(name));
        let names = self.values().keys().copied().chain(generated);
        names.filter(|name| is_wanted(name)).filter_map(|name| self.value(name)).collect()
    }

    pub(super) fn symbol_of(&self, Site { origin, node }: Site<'_>) -> Option<Arc<Symbol>> {
        use SymbolKind::*;
        let (kind, (name, span), ty) = match &node.kind {
            NodeKind::Class { name, .. } => {
                (Class, (&name.text, name.span), Ty::Class(name.text.clone()))
            }
            NodeKind::Multiclass(it) => (Multiclass, (&it.name.text, it.name.span), Ty::Unknown),
            NodeKind::Def { name, .. } => {
                (Def, plain_name(name)?, Ty::Def(plain_name(name)?.0.clone()))
            }
            NodeKind::Defm { name, .. } => (NamePart, plain_name(name)?, Ty::Unknown),
            NodeKind::Defset { ty, name, .. } => (Defset, (&name.text, name.span), self.ty(ty)),
            NodeKind::Deftype { name, ty } => (Alias, (&name.text, name.span), self.ty(ty)),
            NodeKind::Defvar { name, value } => (
                GlobalVariable,
                (&name.text, name.span),
                self.variable_type(&name.text, origin, value),
            ),
            _ => return None,
        };
        let value = match &node.kind {
            NodeKind::Defvar { value, .. } => Some(value.span),
            _ => parents_span(origin, node),
        };
        let value = value.map(|span| origin.span(span));
        (!name.is_empty())
            .then(|| Arc::new(Symbol { ty, value, ..origin.symbol(kind, name, span) }))
    }

    fn variable_type(&self, name: &ArcStr, origin: Origin<'_>, value: &Expr) -> Ty {
        if let Some(known) = self.variable_types.borrow().get(name) {
            return known.clone();
        }
        let ty = self.deeper(|| {
            let mut reading = Reading::default();
            Resolver::new(self, origin.source, Focus::Word(""), &mut reading)
                .type_at(origin.offset, value)
        });
        self.variable_types.borrow_mut().insert(name.clone(), ty.clone());
        ty
    }

    pub(super) fn ty(&self, ty: &TypeExpr) -> Ty {
        match ty {
            TypeExpr::Bit => Ty::Bit,
            TypeExpr::Bits(width) => Ty::Bits(*width),
            TypeExpr::Int => Ty::Int,
            TypeExpr::String => Ty::String,
            TypeExpr::Dag => Ty::Dag,
            TypeExpr::List(element) => Ty::list_of(self.ty(element)),
            TypeExpr::Named(name) => {
                match self.templates().aliases.get(name.text.as_str()).map(|it| &it.node.kind) {
                    Some(NodeKind::Deftype { ty, .. }) => self.deeper(|| self.ty(ty)),
                    _ => Ty::Class(name.text.clone()),
                }
            }
        }
    }

    fn deeper(&self, find: impl FnOnce() -> Ty) -> Ty {
        let depth = self.depth.replace(self.depth.get() + 1);
        let ty = if depth < LONGEST_CHAIN { find() } else { Ty::Unknown };
        self.depth.set(depth);
        ty
    }
}

fn is_forward_declaration(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Class { parameters, record, .. }
        if parameters.is_empty() && record.parents.is_empty() && record.members.is_empty())
}

fn parents_span(origin: Origin<'_>, node: &Node) -> Option<Span> {
    let parents = super::records::parents_of(node);
    let (first, last) = (parents.first()?, parents.last()?);
    let end = last.arguments.last().map_or(last.name.span, |it| it.value.span).end;
    let rest = origin.text(Span::new(end, node.span.end.max(end)));
    let closing =
        crate::tablegen::token_spans(rest, 0).next().filter(|it| &rest[it.range()] == ">");
    Some(Span::new(first.name.span.start, end + closing.map_or(0, |it| it.end)))
}
