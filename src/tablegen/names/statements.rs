//! Resolves the names in statements, with the scopes that the evaluator has.

use std::rc::Rc;
use std::sync::Arc;

use arcstr::ArcStr;

use super::globals::{Origin, Site, plain_name, walk_items, walk_node};
use super::records::{Shape, all_fields, declarations, members_of, parameters_of, parents_of};
use super::values::Mode;
use super::{Expected, Focus, Index, Mention, Reading, Role, Symbol, SymbolKind, Ty};
use crate::base::Span;
use crate::tablegen::Source;
use crate::tablegen::syntax::Variant;
use crate::tablegen::syntax::ast::{
    Binding, Declaration, Expr, Identifier, Item, Node, NodeKind, TypeExpr,
};

pub(super) struct Resolver<'r, 'a> {
    pub index: &'r Index<'a>,
    pub origin: Origin<'r>,
    pub focus: Focus<'r>,
    pub reading: &'r mut Reading,
    pub locals: Vec<Arc<Symbol>>,
    pub record: Option<OpenRecord>,
    pub within: Option<Arc<Symbol>>,
    is_scoped: bool,
    is_in_multiclass: bool,
}

pub(super) struct OpenRecord {
    /// Of the parents so far.
    pub inherited: Vec<Rc<Shape>>,
    pub own: Rc<Shape>,
    /// The locals from here on hide fields, and fields hide those before.
    pub first_local: usize,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(
        index: &'r Index<'a>,
        source: &'r Source,
        focus: Focus<'r>,
        reading: &'r mut Reading,
    ) -> Self {
        let (origin, locals) = (Origin { source, offset: 0 }, Vec::new());
        Self {
            index,
            origin,
            focus,
            reading,
            locals,
            record: None,
            within: None,
            is_scoped: false,
            is_in_multiclass: false,
        }
    }

    pub fn items(&mut self, items: &[Item]) {
        let source = self.origin.source;
        for item @ Item { span, statement, block } in items {
            self.origin.offset = span.start;
            if !self.focus.wants_statement(&source.text, *span) {
                self.pass_over(item);
                continue;
            }
            let Some(block) = block else {
                self.statement(&statement.node);
                continue;
            };
            self.reading.constructs.push(*span);
            if let NodeKind::Let { bindings, .. } = &statement.node.kind {
                self.lets(bindings, || {
                    let mut sites = Vec::new();
                    walk_items(source, block, true, &mut |site, _| sites.push(site));
                    sites
                });
                self.scoped(|this| this.items(block));
            } else {
                self.statement(&statement.node);
                self.items(block);
            }
        }
    }

    /// Later statements may use its variable.
    fn pass_over(&mut self, item: &Item) {
        if self.is_scoped && matches!(item.statement.node.kind, NodeKind::Defvar { .. }) {
            self.origin.offset = item.span.start;
            self.statement(&item.statement.node);
        }
    }

    /// Parses the statements around the cursor anew, with a name at the cursor. The block of
    /// `items` starts at `start`.
    pub fn typed_items(&mut self, variant: &Variant, items: &[Item], start: u32, cursor: u32) {
        let next = items.partition_point(|item| item.span.start <= cursor);
        let (earlier, current) = (&items[..next.saturating_sub(1)], items[..next].last());
        earlier.iter().for_each(|item| self.pass_over(item));
        if let Some(Item { span, statement, block: Some(block) }) = current
            && let header_end = span.start + statement.node.span.end
            && (header_end..span.end).contains(&cursor)
        {
            self.is_scoped |= matches!(statement.node.kind, NodeKind::Let { .. });
            return self.typed_items(variant, block, header_end, cursor);
        }
        let text = &self.origin.source.text[cursor as usize..];
        let line_end = cursor + text.find('\n').unwrap_or(text.len()) as u32;
        // The next statement may be the body of a `let` that has no `in` yet.
        let end = items.get(next).or(current).map_or(line_end, |item| item.span.end.max(line_end));
        self.items(
            &variant
                .guess(Span::new(current.map_or(start, |item| item.span.start), end), Some(cursor)),
        );
    }

    fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        let (count, was_scoped) = (self.locals.len(), std::mem::replace(&mut self.is_scoped, true));
        read(self);
        self.locals.truncate(count);
        self.is_scoped = was_scoped;
    }

    fn statements(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|node| self.statement(node));
    }

    fn statement(&mut self, node: &Node) {
        let is_wanted = self.enter(node.span);
        match &node.kind {
            NodeKind::Defvar { name, value } if self.is_scoped => {
                let ty = self.value(value, &Ty::Unknown, Mode::Value);
                self.declare(name, ty, Some(value));
            }
            _ if !is_wanted => {}
            NodeKind::Defvar { name, value } => {
                self.define(name, self.index.value(&name.text));
                self.visit(value, &Ty::Unknown);
                self.dag_names(node);
            }
            NodeKind::Class { .. }
            | NodeKind::Def { .. }
            | NodeKind::Defm { .. }
            | NodeKind::Multiclass(_) => {
                let outer = self.within.clone();
                self.scoped(|this| this.definition(node));
                self.within = outer;
            }
            NodeKind::Defset { ty, name, body } => {
                self.ty(ty);
                self.define(name, self.index.value(&name.text));
                self.statements(body);
            }
            NodeKind::Deftype { name, ty } => {
                self.define(name, self.index.named_type(&name.text));
                self.ty(ty);
            }
            NodeKind::Foreach { name, sequence, body } => self.scoped(|this| {
                let element = match this.value(sequence, &Ty::Unknown, Mode::Value) {
                    Ty::Int | Ty::Bits(_) => Ty::Int,
                    list => list.element(),
                };
                this.declare(name, element, None);
                this.statements(body);
            }),
            NodeKind::If { condition, consequence, alternative } => {
                self.visit(condition, &Ty::Bit);
                self.scoped(|this| this.statements(consequence));
                self.scoped(|this| this.statements(alternative));
            }
            NodeKind::Let { bindings, body, has_braces } => {
                let origin = self.origin;
                self.lets(bindings, || {
                    let mut sites = Vec::new();
                    body.iter().for_each(|node| {
                        walk_node(Site { origin, node }, true, &mut |site, _| sites.push(site))
                    });
                    sites
                });
                if *has_braces {
                    self.scoped(|this| this.statements(body))
                } else {
                    self.statements(body)
                }
            }
            NodeKind::Assert { condition, message } => {
                self.visit(condition, &Ty::Bit);
                self.visit(message, &Ty::String);
            }
            NodeKind::Dump(message) => self.visit(message, &Ty::Unknown),
            NodeKind::Field(field) => self.field(field),
            NodeKind::Override(binding) => {
                let shapes = self.record.iter().flat_map(|it| it.inherited.iter().chain([&it.own]));
                self.binding(binding, &shapes.cloned().collect::<Vec<_>>());
            }
            NodeKind::Broken(_) => self.expect(node.span, |_| Expected::Statement),
            NodeKind::Include => {}
        }
    }

    /// A class, a def, a multiclass or a `defm`.
    fn definition(&mut self, node: &Node) {
        let site = Site { origin: self.origin, node };
        self.own_name(site);
        let own = Rc::new(self.index.new_shape(site));
        for (declaration, symbol) in parameters_of(node).iter().zip(&own.parameters) {
            self.ty(&declaration.ty);
            self.define(&declaration.name, Some(symbol.clone()));
            declaration.value.iter().for_each(|value| self.visit(value, &symbol.ty));
            self.locals.push(symbol.clone());
        }
        let is_record = matches!(node.kind, NodeKind::Class { .. } | NodeKind::Def { .. });
        let is_defm = matches!(node.kind, NodeKind::Defm { .. });
        self.record = is_record.then(|| OpenRecord {
            inherited: Vec::new(),
            own,
            first_local: self.locals.len(),
        });
        for (position, parent) in parents_of(node).iter().enumerate() {
            let (name, classes) = (&parent.name.text, is_record || is_defm && position > 0);
            self.expect(parent.name.span, |_| Expected::Parent {
                classes,
                multiclasses: !is_record,
            });
            let class = classes.then(|| self.index.class(name)).flatten();
            let template = class.or_else(|| self.index.multiclass(name).filter(|_| !is_record));
            self.call(parent, template, Role::Parent);
            if let Some(record) = &mut self.record {
                record.inherited.extend_from_slice(&self.index.lineage(name));
            }
        }
        self.statements(members_of(node));
        if let Focus::Joins(name) = self.focus
            && parents_of(node).len() > 1
        {
            self.join(declarations(&self.index.shapes_made_by(vec![site]), name));
        }
        self.record = None;
        if let NodeKind::Multiclass(multiclass) = &node.kind {
            self.is_in_multiclass = true;
            self.statements(&multiclass.body);
            self.is_in_multiclass = false;
        } else {
            self.dag_names(node);
        }
    }

    fn own_name(&mut self, site: Site<'_>) {
        let mut own = self.index.symbol_of(site);
        let (span, first) = match &site.node.kind {
            NodeKind::Class { name, .. } => (name.span, self.index.class(&name.text)),
            NodeKind::Multiclass(it) => (it.name.span, self.index.multiclass(&it.name.text)),
            NodeKind::Def { name, .. } | NodeKind::Defm { name, .. } => {
                let Some((text, span)) = plain_name(name)
                    .filter(|(it, span)| *it != "NAME" && self.local(it, *span).is_none())
                else {
                    if let Some(name) = name {
                        self.value(name, &Ty::String, Mode::Spelling);
                    }
                    return;
                };
                if self.is_in_multiclass {
                    let value = own.and_then(|own| own.value);
                    own = Some(Arc::new(Symbol {
                        value,
                        ..self.origin.symbol(SymbolKind::NamePart, text, span)
                    }));
                }
                let is_global = own.as_ref().is_some_and(|own| own.kind == SymbolKind::Def);
                let is_wanted = is_global && self.focus.wants_name(text, self.origin.span(span));
                (span, is_wanted.then(|| self.index.value(text)).flatten())
            }
            _ => return,
        };
        let Some(symbol) = first.or(own) else { return };
        self.within = Some(symbol.clone());
        self.mention(span, &symbol.name.clone(), Some(symbol), Role::Definition);
    }

    fn field(&mut self, Declaration { ty, name, value, .. }: &Declaration) {
        self.ty(ty);
        if let TypeExpr::Named(name) = ty {
            self.expect(name.span, |_| Expected::Member);
        }
        let Some(OpenRecord { inherited, own, .. }) = &self.record else { return };
        let first = declarations(inherited, &name.text)
            .next()
            .or_else(|| own.fields.get(&name.text).cloned());
        self.define(name, first);
        value.iter().for_each(|value| self.visit(value, &self.index.ty(ty)));
    }

    /// The bindings of a `let` around the statements that `body` lists.
    fn lets<'s>(&mut self, bindings: &[Binding], body: impl FnOnce() -> Vec<Site<'s>>) {
        if bindings
            .iter()
            .any(|it| self.focus.touches(self.origin.span(it.name.span.to(it.value.span))))
        {
            let shapes = self.index.shapes_made_by(body());
            bindings.iter().for_each(|binding| self.binding(binding, &shapes));
        }
    }

    fn binding(&mut self, Binding { name, bits, value }: &Binding, shapes: &[Rc<Shape>]) {
        self.expect(name.span, |_| Expected::OneOf(all_fields(shapes)));
        let field = declarations(shapes, &name.text).next();
        let ty = field.as_ref().map(|it| it.ty.clone()).unwrap_or_default();
        self.mention(name.span, &name.text, field, Role::Use);
        if self.focus.wants_name(&name.text, self.origin.span(name.span)) {
            self.join(declarations(shapes, &name.text));
        }
        bits.iter().for_each(|bit| self.visit(bit, &Ty::Int));
        self.visit(value, &ty);
    }

    pub fn ty(&mut self, ty: &TypeExpr) {
        match ty {
            TypeExpr::List(element) => self.ty(element),
            TypeExpr::Named(name) => {
                self.expect(name.span, |_| Expected::Type);
                self.mention(name.span, &name.text, self.index.named_type(&name.text), Role::Use);
            }
            _ => {}
        }
    }

    pub fn declare(&mut self, name: &Identifier, ty: Ty, value: Option<&Expr>) {
        let value = value.map(|value| self.origin.span(value.span));
        let symbol = Arc::new(Symbol {
            ty,
            value,
            ..self.origin.symbol(SymbolKind::Variable, &name.text, name.span)
        });
        self.define(name, Some(symbol.clone()));
        self.locals.push(symbol);
    }

    fn define(&mut self, name: &Identifier, symbol: Option<Arc<Symbol>>) {
        self.mention(name.span, &name.text, symbol, Role::Definition);
    }

    pub fn mention(&mut self, span: Span, name: &ArcStr, symbol: Option<Arc<Symbol>>, role: Role) {
        let span = self.origin.span(span);
        match symbol {
            _ if name.is_empty() => {}
            None => self.reading.unresolved.push((span, name.clone())),
            Some(symbol) if self.focus.wants_name(name, span) => {
                self.reading.mentions.push(Mention {
                    span,
                    symbol,
                    role,
                    within: self.within.clone(),
                });
            }
            Some(_) => {}
        }
    }

    pub fn join(&mut self, mut symbols: impl Iterator<Item = Arc<Symbol>>) {
        let Some(first) = symbols.next() else { return };
        let others = symbols.filter(|other| !other.is(&first));
        self.reading
            .joins
            .extend(others.map(|other| [first.location.clone(), other.location.clone()]));
    }

    /// Takes note of a construct, if it is wanted.
    pub fn enter(&mut self, span: Span) -> bool {
        let span = self.origin.span(span);
        let is_wanted = self.focus.touches(span);
        if is_wanted && matches!(self.focus, Focus::Range(range) if range.is_empty()) {
            self.reading.constructs.push(span);
        }
        is_wanted
    }

    pub fn is_typed(&self, span: Span) -> bool {
        matches!(self.focus, Focus::Typing(cursor) if self.origin.span(span).touches(cursor))
    }

    pub fn expect(&mut self, span: Span, expected: impl FnOnce(&Self) -> Expected) {
        if self.is_typed(span) {
            self.reading.expected = Some(expected(self));
        }
    }
}
