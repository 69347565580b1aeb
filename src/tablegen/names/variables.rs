//! The `$names` of a record: bound in dags, and used in later dags, in formats and in other strings.
//!
//! TableGen gives them no meaning, so this follows what the backends do. A record is one scope,
//! which its superclasses and the dags that it borrows extend. `Class<...>` in a value, such as a
//! builder or a method, has a scope of its own.

use std::rc::Rc;
use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::{Origin, Site};
use super::records::{Shape, members_of, parameters_of, parents_of};
use super::statements::Resolver;
use super::{Expected, Focus, Index, Role, Symbol, SymbolKind};
use crate::base::Span;
use crate::tablegen::syntax::ast::{Binding, Declaration, Expr, ExprKind, Node, NodeKind};
use crate::tablegen::token_spans;

/// The scope of the record itself.
const RECORD: u32 = 0;

/// The `$names` in one statement.
#[derive(Default)]
pub(super) struct Variables {
    written: Vec<Written>,
    /// The first binding in each scope.
    bound: FxHashMap<(u32, ArcStr), Arc<Symbol>>,
    /// The first use of each variable in a format, which a subclass may bind.
    in_format: FxHashMap<ArcStr, Arc<Symbol>>,
    /// The same for other strings. There a name may mean anything, unless a subclass does bind it.
    in_strings: FxHashMap<ArcStr, Arc<Symbol>>,
    /// The literals of its `assemblyFormat`.
    formats: Vec<Span>,
    /// The globals whose dags may become part of its own.
    borrowed: Vec<ArcStr>,
}

struct Written {
    name: ArcStr,
    /// Without the `$`.
    span: Span,
    scope: u32,
    is_in_dag: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Parent,
    /// Inside a `Class<...>` among the parents' arguments. Traits name operands without `$`.
    Trait,
    Format,
    Other,
}

struct Collector<'a> {
    origin: Origin<'a>,
    owner: Option<ArcStr>,
    found: Variables,
    scope_count: u32,
}

impl Variables {
    fn of(Site { origin, node }: Site<'_>, owner: Option<ArcStr>) -> Self {
        let mut collector = Collector { origin, owner, found: Self::default(), scope_count: 0 };
        for default in parameters_of(node).iter().filter_map(|it| it.value.as_ref()) {
            collector.value(default, RECORD, Position::Other);
        }
        for argument in parents_of(node).iter().flat_map(|parent| &parent.arguments) {
            collector.value(&argument.value, RECORD, Position::Parent);
        }
        for member in members_of(node).iter().chain([node]) {
            let (NodeKind::Field(Declaration { name, value: Some(value), .. })
            | NodeKind::Override(Binding { name, value, .. })
            | NodeKind::Defvar { name, value }) = &member.kind
            else {
                continue;
            };
            match name.text.as_str() {
                "summary" | "description" => {}
                "assemblyFormat" => collector.value(value, RECORD, Position::Format),
                _ => collector.value(value, RECORD, Position::Other),
            }
        }
        collector.found
    }

    fn of_record(&self, name: &ArcStr) -> Option<&Arc<Symbol>> {
        self.bound.get(&(RECORD, name.clone()))
    }
}

impl Collector<'_> {
    fn value(&mut self, expr: &Expr, scope: u32, position: Position) {
        let mut each = |exprs: &[Expr]| exprs.iter().for_each(|it| self.value(it, scope, position));
        match &expr.kind {
            ExprKind::List(parts, _) | ExprKind::Paste(parts) => each(parts),
            ExprKind::Operation(operation) => each(&operation.operands),
            ExprKind::Member(member) => match &member.0.kind {
                ExprKind::Instance(class) => self.found.borrowed.push(class.name.text.clone()),
                _ => self.value(&member.0, scope, position),
            },
            ExprKind::Name(name) if scope == RECORD && position != Position::Format => {
                self.found.borrowed.push(name.clone())
            }
            ExprKind::Instance(reference) => {
                self.scope_count += 1;
                let (scope, position) = (
                    self.scope_count,
                    if position == Position::Parent { Position::Trait } else { position },
                );
                reference.arguments.iter().for_each(|it| self.value(&it.value, scope, position));
            }
            ExprKind::Dag(parts) => {
                for (value, name) in parts {
                    name.iter().for_each(|name| self.binding(value, name, expr.span, scope));
                    if !matches!(value.kind, ExprKind::Name(_) | ExprKind::String(_)) {
                        self.value(value, scope, Position::Other);
                    }
                }
            }
            ExprKind::String(text)
                if position == Position::Trait
                    && expr.span.len() as usize == text.len() + 2
                    && !text.contains('$') =>
            {
                let span = Span::new(expr.span.start + 1, expr.span.end - 1);
                self.in_string(text.clone(), span, scope, position);
            }
            ExprKind::String(_) | ExprKind::Code(_) => self.string(expr.span, scope, position),
            _ => {}
        }
    }

    fn binding(&mut self, value: &Expr, name: &ArcStr, dag: Span, scope: u32) {
        let is_bare = self.origin.text(value.span).starts_with('$');
        let from = if is_bare { value.span.start } else { value.span.end };
        let rest = self.origin.text(Span::new(from, dag.end));
        let Some(token) = token_spans(rest, 0).find(|it| rest[it.range()].starts_with('$')) else {
            return;
        };
        // In a rewrite pattern, `$op__1` is a result of `$op`.
        let whole = name
            .rsplit_once("__")
            .filter(|(_, index)| index.parse::<u32>().is_ok())
            .map(|it| ArcStr::from(it.0));
        let name = whole
            .filter(|it| self.found.bound.contains_key(&(scope, it.clone())))
            .unwrap_or_else(|| name.clone());
        let span = Span::new(1, 1 + name.len() as u32).shifted(from + token.start);
        // `$_` binds nothing.
        if name != "_" {
            let symbol = self.symbol(&name, span, (!is_bare).then_some(value.span));
            self.found.bound.entry((scope, name.clone())).or_insert(symbol);
            self.found.written.push(Written { name, span, scope, is_in_dag: true });
        }
    }

    fn string(&mut self, literal: Span, scope: u32, position: Position) {
        let text = self.origin.text(literal);
        for (dollar, _) in text.match_indices('$') {
            let start = dollar + 1 + usize::from(text[dollar + 1..].starts_with('{'));
            let length = text[start..]
                .bytes()
                .take_while(|it| it.is_ascii_alphanumeric() || *it == b'_')
                .count();
            let (name, span) = (
                ArcStr::from(&text[start..start + length]),
                Span::from(start..start + length).shifted(literal.start),
            );
            self.in_string(name, span, scope, position);
        }
        self.found.formats.extend((position == Position::Format).then_some(literal));
    }

    fn in_string(&mut self, name: ArcStr, span: Span, scope: u32, position: Position) {
        if !self.found.bound.contains_key(&(scope, name.clone())) {
            let symbol = self.symbol(&name, span, None);
            let Variables { in_format, in_strings, .. } = &mut self.found;
            let first_uses = if position == Position::Format { in_format } else { in_strings };
            first_uses.entry(name.clone()).or_insert(symbol);
        }
        self.found.written.push(Written { name, span, scope, is_in_dag: false });
    }

    fn symbol(&self, name: &ArcStr, span: Span, value: Option<Span>) -> Arc<Symbol> {
        let (owner, value) = (self.owner.clone(), value.map(|it| self.origin.span(it)));
        Arc::new(Symbol { owner, value, ..self.origin.symbol(SymbolKind::DagName, name, span) })
    }
}

impl Index<'_> {
    /// The superclasses of a record and what it borrows dags from, with their variables found.
    fn lenders(&self, node: &Node, own: &Variables) -> Vec<Rc<Shape>> {
        let (mut lenders, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = own.borrowed.clone();
        pending.extend(parents_of(node).iter().map(|parent| parent.name.text.clone()));
        while let Some(name) = pending.pop() {
            let site = self
                .templates()
                .classes
                .get(name.as_str())
                .or_else(|| self.values().get(name.as_str()));
            let Some(site) = site.filter(|_| seen.insert(name.clone())) else { continue };
            let shape = self.shape(*site);
            let variables = shape.variables.get_or_init(|| Variables::of(*site, Some(name)));
            pending.extend(variables.borrowed.iter().chain(&shape.parents).cloned());
            lenders.push(shape);
        }
        lenders
    }
}

impl Resolver<'_, '_> {
    pub fn dag_names(&mut self, node: &Node) {
        let own = Variables::of(
            Site { origin: self.origin, node },
            self.within.as_ref().map(|it| it.name.clone()),
        );
        let wanted = own
            .written
            .iter()
            .filter(|it| self.focus.wants_name(&it.name, self.origin.span(it.span)));
        let wanted: Vec<_> = wanted.collect();
        let format = own.formats.iter().find(|literal| self.is_typed(**literal));
        if wanted.is_empty() && format.is_none() && !matches!(self.focus, Focus::Joins(_)) {
            return;
        }
        let lenders = self.index.lenders(node, &own);
        let all: Vec<_> =
            [&own].into_iter().chain(lenders.iter().filter_map(|it| it.variables.get())).collect();
        let is_search = matches!(self.focus, Focus::Word(_) | Focus::Joins(_));
        let of_record = |name: &ArcStr| {
            let bound = all.iter().filter_map(|it| it.of_record(name));
            let in_formats = all.iter().filter_map(|it| it.in_format.get(name));
            let in_strings =
                all.iter().filter_map(|it| it.in_strings.get(name)).filter(|_| is_search);
            bound.chain(in_formats).chain(in_strings).cloned().collect::<Vec<_>>()
        };
        let visible = |scope: u32| {
            let mut symbols = Vec::new();
            for (variables, scope) in
                all.iter().zip([scope].into_iter().chain(std::iter::repeat(RECORD)))
            {
                let first = symbols.len();
                symbols.extend(
                    variables.bound.iter().filter(|it| it.0.0 == scope).map(|it| it.1.clone()),
                );
                symbols[first..].sort_by_key(|it| it.location.span);
            }
            symbols
        };
        for Written { name, span, scope, is_in_dag } in wanted {
            let inner =
                own.bound.get(&(*scope, name.clone())).filter(|_| *scope != RECORD).cloned();
            let symbols = inner.map_or_else(|| of_record(name), |inner| vec![inner]);
            let place = self.origin.span(*span);
            self.expect(*span, |_| {
                Expected::OneOf(
                    visible(*scope).into_iter().filter(|it| it.location.span != place).collect(),
                )
            });
            if let Some(symbol) = symbols.first() {
                let role = if *is_in_dag && symbol.location.span == place {
                    Role::Definition
                } else {
                    Role::Use
                };
                self.mention(*span, name, Some(symbol.clone()), role);
            }
            self.join(symbols.into_iter());
        }
        if let Focus::Joins(name) = self.focus {
            self.join(of_record(&name.into()).into_iter());
        }
        if let Some(literal) = format {
            let is_of_op = lenders.iter().all(|it| it.name.as_deref() != Some("AttrOrTypeDef"));
            self.expect(*literal, |this| Expected::Format {
                literal: this.origin.span(*literal),
                variables: visible(RECORD),
                is_of_op,
            });
        }
    }
}
