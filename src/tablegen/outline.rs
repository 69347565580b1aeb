//! What a file defines, as a tree. It needs no evaluation.

use super::syntax::ast::{Declaration, Expr, Item, Node, NodeKind};
use super::{ParseCache, Source, syntax};
use crate::base::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    pub name: String,
    pub kind: OutlineKind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    Class,
    Def,
    Defm,
    Multiclass,
    Defset,
    TypeAlias,
    Variable,
    Parameter,
    /// Declared, or set with `let`.
    Field,
}

/// What is inside `let`, `foreach` and `if` is listed in their place.
pub fn outline(source: &Source, cache: &ParseCache) -> Vec<OutlineItem> {
    let mut outline = Vec::new();
    for inclusion in syntax::preprocess(source, &[], None, cache) {
        add_items(&source.text, inclusion.variant.mended_items(), &mut outline);
    }
    outline
}

fn add_items(text: &str, items: &[Item], outline: &mut Vec<OutlineItem>) {
    for item in items {
        let count = outline.len();
        Outliner { text, offset: item.span.start }.add(&item.statement.node, outline);
        let Some(block) = &item.block else { continue };
        match outline.get_mut(count) {
            Some(defset) => {
                defset.span = item.span;
                add_items(text, block, &mut defset.children);
            }
            None => add_items(text, block, outline),
        }
    }
}

#[derive(Clone, Copy)]
struct Outliner<'a> {
    text: &'a str,
    /// Where the statement starts.
    offset: u32,
}

impl Outliner<'_> {
    fn add(self, node: &Node, outline: &mut Vec<OutlineItem>) {
        let name_or = |name: &Option<Expr>, keyword: &str| match name {
            Some(name) => name.span,
            None => Span::new(node.span.start, node.span.start + keyword.len() as u32),
        };
        let (kind, name, children) = match &node.kind {
            NodeKind::Class { name, parameters, record } => {
                (OutlineKind::Class, name.span, self.children(parameters, &record.members))
            }
            NodeKind::Multiclass(it) => {
                (OutlineKind::Multiclass, it.name.span, self.children(&it.parameters, &it.body))
            }
            NodeKind::Def { name, record } => {
                (OutlineKind::Def, name_or(name, "def"), self.children(&[], &record.members))
            }
            NodeKind::Defm { name, .. } => (OutlineKind::Defm, name_or(name, "defm"), Vec::new()),
            NodeKind::Defset { name, body, .. } => {
                (OutlineKind::Defset, name.span, self.children(&[], body))
            }
            NodeKind::Deftype { name, .. } => (OutlineKind::TypeAlias, name.span, Vec::new()),
            NodeKind::Defvar { name, .. } => (OutlineKind::Variable, name.span, Vec::new()),
            NodeKind::Field(field) => (OutlineKind::Field, field.name.span, Vec::new()),
            NodeKind::Override(binding) => (OutlineKind::Field, binding.name.span, Vec::new()),
            NodeKind::Foreach { body, .. } | NodeKind::Let { body, .. } => {
                return outline.extend(self.children(&[], body));
            }
            NodeKind::If { consequence, alternative, .. } => {
                return consequence.iter().chain(alternative).for_each(|it| self.add(it, outline));
            }
            _ => return,
        };
        let mut item = self.item(kind, node.span, name, children);
        if let NodeKind::Def { name: None, record: syntax::ast::RecordBody { parents, .. } }
        | NodeKind::Defm { name: None, parents } = &node.kind
            && let Some(parent) = parents.first()
        {
            item.name = format!("{} : {}", item.name, parent.name.text);
        }
        outline.extend(Some(item).filter(|item| !item.name.is_empty()));
    }

    fn children(self, parameters: &[Declaration], nodes: &[Node]) -> Vec<OutlineItem> {
        let names = parameters.iter().map(|it| it.name.span).filter(|name| !name.is_empty());
        let mut children =
            names.map(|name| self.item(OutlineKind::Parameter, name, name, Vec::new())).collect();
        nodes.iter().for_each(|node| self.add(node, &mut children));
        children
    }

    fn item(
        self,
        kind: OutlineKind,
        span: Span,
        name: Span,
        children: Vec<OutlineItem>,
    ) -> OutlineItem {
        let (span, name_span) = (span.shifted(self.offset), name.shifted(self.offset));
        let name = self.text[name_span.range()].split_whitespace().collect::<Vec<_>>().join(" ");
        OutlineItem { name, kind, span, name_span, children }
    }
}
