//! Finds where a part of an evaluated record is written.
//!
//! Values do not remember where they came from, which would slow every evaluation. The few that a
//! finding is about are looked for among the literals of the statements that made the record.

use super::model::{self, Place};
use super::syntax::ast::{Expr, ExprKind, Identifier, Item, Node, NodeKind, RecordBody, Reference};
use super::syntax::token_spans;
use super::{Evaluation, Record, Source, Value};
use crate::base::{Location, Span};

/// Where something is written.
pub struct Origin {
    pub location: Location,
    /// It is in the record's own `def` or `defm`, rather than in text that others share.
    pub is_own: bool,
}

/// A statement that may have given a record its values.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub source: &'a Source,
    pub offset: u32,
    pub node: &'a Node,
}

impl<'a> Record<'a> {
    /// The name in the `let` that sets `field`, if the record's own body has one.
    pub fn origin_of_field(self, field: &str) -> Option<Origin> {
        let site = self.evaluation().site_at(self.place())?;
        let mut settings = body(site.node)?.members.iter().rev().filter_map(setting);
        let (name, _) = settings.find(|(name, _)| name.text == field)?;
        Some(Origin { location: site.location(name.span), is_own: true })
    }

    /// The bytes at `span` of the string in `field`.
    pub fn origin_of_text(self, field: &str, span: Span) -> Option<Origin> {
        let whole = self.get(field).as_str()?;
        self.search(field, |site, literals| {
            let covering = literals.iter().filter_map(|expr| {
                let (ExprKind::String(piece) | ExprKind::Code(piece)) = &expr.kind else {
                    return None;
                };
                let starts = whole.match_indices(piece.as_str()).map(|(at, _)| at as u32);
                let start = starts.take_while(|start| *start <= span.start).last()?;
                let length = piece.len() as u32;
                (span.start < start + length).then_some((length, start, expr))
            });
            let (length, start, expr) = covering.rev().max_by_key(|(length, ..)| *length)?;
            let offsets = content_offsets(site.text(expr.span));
            let last = (span.end - start).clamp(span.start - start + 1, length) - 1;
            let (first, last) =
                (offsets.get((span.start - start) as usize)?, offsets.get(last as usize)?);
            Some(Span::new(first.start, last.end).shifted(expr.span.start))
        })
    }

    /// A part of `field`. Each step of `path` is the position of a list's item or a dag's argument.
    /// A record in a list stands for its first dag.
    /// If it has a `$name` and `wants_name` is set, that is the answer.
    pub fn origin_of_part(self, field: &str, path: &[usize], wants_name: bool) -> Option<Origin> {
        let (mut root, mut path) = (self.get(field), path);
        while let (None, [position, rest @ ..]) = (root.dag_operator(), path) {
            let item = root.items().nth(*position)?;
            let first_dag =
                |it: Record<'a>| it.fields().map(|it| it.1).find(|it| it.dag_operator().is_some());
            (root, path) = (item.as_record().and_then(first_dag).unwrap_or(item), rest);
        }
        let exact = self.search(field, |site, literals| {
            let mut part =
                (*literals.iter().find(|it| self.evaluation().is_spelling(it, root.raw()))?, false);
            for position in path {
                let ExprKind::Dag(parts) = &part.0.kind else { return Some(part.0.span) };
                part = parts.get(position + 1).map(|(expr, name)| (expr, name.is_some()))?;
            }
            Some(match (&part.0.kind, part.1) {
                (_, true) if wants_name => site.name_after(part.0),
                (ExprKind::Dag(parts), _) if wants_name && parts[0].1.is_some() => {
                    site.name_after(&parts[0].0)
                }
                (ExprKind::Dag(parts), _) => parts[0].0.span,
                _ => part.0.span,
            })
        });
        exact.or_else(|| self.origin_of_name(field, name_at(root, path)?))
    }

    /// In a dag that was put together from several, only a name tells an argument.
    fn origin_of_name(self, field: &str, name: &str) -> Option<Origin> {
        self.search(field, |site, literals| {
            let mut parts = literals.iter().flat_map(|expr| match &expr.kind {
                ExprKind::Dag(parts) => &parts[..],
                _ => &[],
            });
            parts.rfind(|(_, own)| own.as_deref() == Some(name)).map(|it| site.name_after(&it.0))
        })
    }

    /// Offers `find` the expressions that may be part of `field`, the nearest statement first.
    fn search(
        self,
        field: &str,
        find: impl Fn(Site<'_>, &[&Expr]) -> Option<Span>,
    ) -> Option<Origin> {
        let evaluation = self.evaluation();
        let own = evaluation.site_at(self.place())?;
        let classes = self.superclasses().rev().filter_map(|name| evaluation.class_site(name));
        let sites = [own].into_iter().chain(classes).chain(evaluation.surroundings(self.place()));
        sites.enumerate().find_map(|(position, site)| {
            let mut literals = Vec::new();
            collect(site.node, field, &mut literals);
            let location = site.location(find(site, &literals)?);
            Some(Origin { location, is_own: position == 0 })
        })
    }
}

impl Evaluation {
    /// The innermost class, def or defm around `place`.
    pub(super) fn site_at(&self, place: Place) -> Option<Site<'_>> {
        let (inclusion, item) = self.item(place.statement)?;
        let mut node = &item.statement.node;
        while let Some(inner) = children(node).find(|inner| inner.span.covers(place.span)) {
            node = inner;
        }
        Some(Site { source: &inclusion.source, offset: item.span.start, node })
    }

    pub(super) fn class_site(&self, name: &str) -> Option<Site<'_>> {
        self.site_at(self.results().class(name)?.place)
    }

    /// Whether `expr` is a dag literal that can have given `value`.
    fn is_spelling(&self, expr: &Expr, value: &model::Value) -> bool {
        let (ExprKind::Dag(parts), Some(dag)) = (&expr.kind, value.as_dag()) else { return false };
        let fits = |(part, value): (&Expr, &model::Value)| match (&part.kind, value) {
            (ExprKind::Dag(_), _) => self.is_spelling(part, value),
            (ExprKind::String(text), _) => value.as_text() == Some(text),
            (ExprKind::Name(name), model::Value::Def(def)) => {
                name == def.name() || self.results().def(name).is_none()
            }
            _ => true,
        };
        parts.iter().map(|(_, name)| name).eq(dag.names.iter())
            && parts.iter().map(|(part, _)| part).zip(&dag.parts).all(fits)
    }

    /// The `let` blocks around `place`, and the variables and multiclasses before it in its file.
    fn surroundings(&self, place: Place) -> impl Iterator<Item = Site<'_>> {
        std::iter::once(place).flat_map(move |place| {
            let mut sites = Vec::new();
            let Some((inclusion, offset)) = self.statement_position(place.statement) else {
                return sites;
            };
            inclusion.variant.file().for_each_item(&mut |item: &Item| {
                let node = &item.statement.node;
                let is_relevant = match node.kind {
                    NodeKind::Defvar { .. } | NodeKind::Multiclass(_) => item.span.start < offset,
                    NodeKind::Let { .. } => item.span.touches(offset + place.span.start),
                    _ => false,
                };
                if is_relevant {
                    sites.push(Site { source: &inclusion.source, offset: item.span.start, node });
                }
            });
            sites.reverse();
            sites
        })
    }
}

impl<'a> Site<'a> {
    pub fn location(self, span: Span) -> Location {
        Location { path: self.source.path.clone(), span: span.shifted(self.offset) }
    }

    pub fn text(self, span: Span) -> &'a str {
        &self.source.text[span.shifted(self.offset).range()]
    }

    pub fn class_name(self) -> Option<&'a str> {
        if let NodeKind::Class { name, .. } = &self.node.kind { Some(&name.text) } else { None }
    }

    pub fn parents(self) -> &'a [Reference] {
        parents(self.node)
    }

    /// The `$name` of a dag's part.
    fn name_after(self, part: &Expr) -> Span {
        if self.text(part.span).starts_with('$') {
            return part.span;
        }
        let mut rest = token_spans(&self.source.text, (self.offset + part.span.end) as usize);
        rest.nth(1).map_or(part.span, |name| name.relative_to(self.offset))
    }
}

fn body(node: &Node) -> Option<&RecordBody> {
    match &node.kind {
        NodeKind::Class { record, .. } | NodeKind::Def { record, .. } => Some(record),
        _ => None,
    }
}

fn parents(node: &Node) -> &[Reference] {
    match &node.kind {
        NodeKind::Defm { parents, .. } => parents,
        _ => body(node).map_or(&[], |body| &body.parents),
    }
}

fn children(node: &Node) -> impl Iterator<Item = &Node> {
    let blocks: [&[Node]; 2] = match &node.kind {
        NodeKind::Multiclass(multiclass) => [&multiclass.body, &[]],
        NodeKind::If { consequence, alternative, .. } => [consequence, alternative],
        NodeKind::Defset { body, .. } | NodeKind::Foreach { body, .. } => [body, &[]],
        NodeKind::Let { body, .. } => [body, &[]],
        _ => [&[], &[]],
    };
    blocks.into_iter().flatten()
}

fn setting(member: &Node) -> Option<(&Identifier, &Expr)> {
    match &member.kind {
        NodeKind::Override(binding) => Some((&binding.name, &binding.value)),
        NodeKind::Field(declared) => Some((&declared.name, declared.value.as_ref()?)),
        NodeKind::Defvar { name, value } => Some((name, value)),
        _ => None,
    }
}

/// The expressions in `node` that may end up in `field`: first what sets it, the last `let` first.
fn collect<'a>(node: &'a Node, field: &str, into: &mut Vec<&'a Expr>) {
    const PROSE: [&str; 2] = ["summary", "description"];
    let members = body(node).map_or(std::slice::from_ref(node), |body| &body.members);
    let (own, others): (Vec<_>, Vec<_>) =
        members.iter().rev().filter_map(setting).partition(|(name, _)| name.text == field);
    own.iter().for_each(|(_, value)| flatten(value, into));
    // A literal hides all that the record inherits.
    let is_final = |value: &Expr| matches!(value.kind, ExprKind::String(_) | ExprKind::Code(_));
    if own.first().is_some_and(|(_, value)| is_final(value)) {
        return;
    }
    if let NodeKind::Let { bindings, .. } = &node.kind {
        let own = bindings.iter().filter(|binding| binding.name.text == field);
        own.for_each(|binding| flatten(&binding.value, into));
    }
    let arguments = parents(node).iter().flat_map(|parent| &parent.arguments);
    arguments.for_each(|argument| flatten(&argument.value, into));
    let others = others.iter().filter(|(name, _)| !PROSE.contains(&name.text.as_str()));
    others.for_each(|(_, value)| flatten(value, into));
    match &node.kind {
        NodeKind::Class { parameters, .. } => {
            parameters.iter().flat_map(|it| &it.value).for_each(|value| flatten(value, into));
        }
        NodeKind::Let { .. } => {}
        _ => children(node).for_each(|child| collect(child, field, into)),
    }
}

fn flatten<'a>(expr: &'a Expr, into: &mut Vec<&'a Expr>) {
    into.push(expr);
    match &expr.kind {
        ExprKind::List(parts, _) | ExprKind::Paste(parts) => {
            parts.iter().for_each(|part| flatten(part, into));
        }
        ExprKind::Dag(parts) => parts.iter().for_each(|(part, _)| flatten(part, into)),
        ExprKind::Operation(operation) => {
            operation.operands.iter().for_each(|it| flatten(it, into))
        }
        ExprKind::Instance(class) => class.arguments.iter().for_each(|it| flatten(&it.value, into)),
        ExprKind::Member(member) => flatten(&member.0, into),
        _ => {}
    }
}

fn name_at<'a>(root: Value<'a>, path: &[usize]) -> Option<&'a str> {
    path.iter().try_fold((None, root), |(_, dag), position| dag.dag_args().nth(*position))?.0
}

/// For each byte of the value of a code block or of adjacent strings, where in `written` it is.
fn content_offsets(written: &str) -> Vec<Span> {
    let mut offsets = Vec::with_capacity(written.len());
    for span in token_spans(written, 0) {
        let (start, token) = (span.start as usize, &written[span.range()]);
        let is_code = token.starts_with('[');
        let quote = if is_code { 2 } else { 1 };
        let mut at = quote;
        while at + quote < token.len() {
            let length = match token.as_bytes()[at..] {
                [b'\r', b'\n', ..] if is_code => 2,
                [b'\\', ..] if !is_code => 2,
                _ => 1,
            };
            offsets.push((start + at..start + at + length).into());
            at += length;
        }
    }
    offsets
}
