//! Elaborates statements other than `class` and `def`.

use std::sync::Arc;

use arcstr::ArcStr;

use super::draft::Assignment;
use super::environment::{Binding, Namespace, set_version};
use super::expand::{Entry, Multiclass};
use super::{Eval, Evaluator, Failed, Problem};
use crate::tablegen::checks;
use crate::tablegen::model::{Assertion, Head, Place, Term, Type, Value, fresh_id};
use crate::tablegen::syntax::Operator;
use crate::tablegen::syntax::ast::{self, Expr, ExprKind, Identifier, Node, NodeKind, TypeExpr};

/// What the enclosing statements put in scope.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// Changes with the content. The empty context of every evaluation has 0.
    pub id: u64,
    pub lets: Vec<Eval<Arc<Assignment>>>,
    pub locals: Vec<Local>,
    /// Where the innermost scope starts in `locals`; `None` in the global scope.
    scope_start: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Local {
    pub name: ArcStr,
    pub value: Eval<Value>,
}

impl Evaluator<'_> {
    pub(super) fn statement(&mut self, node: &Node) {
        self.site = self.place(node.span);
        // A failure has been reported, and the next statement does not depend on it.
        let _ = self.spend(1).and_then(|()| self.deeper(|this| this.try_statement(node)));
    }

    fn try_statement(&mut self, node: &Node) -> Eval<()> {
        match &node.kind {
            NodeKind::Include => {
                self.recording.trace.is_volatile = true;
                self.include(node.span, true);
            }
            NodeKind::Class { name, parameters, record } => {
                self.template_statement(Namespace::Class, name, |this| {
                    this.class_statement(name, parameters, record)
                });
            }
            NodeKind::Multiclass(multiclass) => {
                self.template_statement(Namespace::Multiclass, &multiclass.name, |this| {
                    this.multiclass_statement(multiclass)
                });
            }
            NodeKind::Def { name, record } => self.def_statement(node.span, name.as_ref(), record),
            NodeKind::Defm { name, parents } => self.defm(node.span, name.as_ref(), parents),
            NodeKind::Defset { ty, name, body } => {
                self.recording.trace.is_volatile = true;
                self.defset(ty, name, |this| this.statements(body));
            }
            NodeKind::Deftype { name, ty } => self.deftype(name, ty)?,
            NodeKind::Defvar { name, value } => self.defvar(name, value)?,
            NodeKind::Foreach { name, sequence, body } => self.foreach(name, sequence, body),
            NodeKind::If { condition, consequence, alternative } => {
                let place = self.place(condition.span);
                let condition = self.expression(condition);
                let arms = [consequence, alternative].map(|arm| self.body(arm, None));
                self.add_entry(Entry::Branch { condition, arms, place });
            }
            NodeKind::Let { bindings, body, has_braces } => {
                self.let_in(bindings, body, *has_braces)
            }
            NodeKind::Assert { .. } | NodeKind::Dump(_) => {
                let assertion = self.assertion(node)?;
                self.add_entry(Entry::Assertion(assertion, None));
            }
            NodeKind::Broken(broken) => broken.doubts.iter().for_each(|doubt| self.doubt(doubt)),
            NodeKind::Field(_) | NodeKind::Override(_) => {}
        }
        Ok(())
    }

    fn statements(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|node| self.statement(node));
    }

    /// Sets up the context for the statements of a `let` block.
    pub(super) fn block_header(&mut self, node: &Node) {
        self.site = self.place(node.span);
        if let NodeKind::Let { bindings, .. } = &node.kind {
            self.push_lets(bindings);
        } else {
            self.statement(node);
            self.context_mut().lets.push(Err(Failed));
        }
        self.open_scope();
    }

    fn context_mut(&mut self) -> &mut Context {
        // This pays for the copy and for the searches of the scope. The next step sees a failure.
        let _ = self.spend(2 * (self.context.locals.len() + self.context.lets.len()));
        let context = Arc::make_mut(&mut self.context);
        context.id = fresh_id();
        context
    }

    fn open_scope(&mut self) {
        let context = self.context_mut();
        context.scope_start = Some(context.locals.len());
    }

    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.clone();
        self.open_scope();
        let result = work(self);
        self.context = outer;
        result
    }

    pub(super) fn declare_local(&mut self, name: &Identifier, value: Eval<Value>) -> Eval<()> {
        let scope = &self.context.locals[self.context.scope_start.unwrap_or(0)..];
        if scope.iter().any(|local| local.name == name.text) {
            return Err(self.duplicate(name, None));
        }
        self.context_mut().locals.push(Local { name: name.text.clone(), value });
        Ok(())
    }

    pub(super) fn declare_name_variable(&mut self) -> Value {
        let value = Term::variable(Head::Name, Type::String, self.site);
        let local = Local { name: arcstr::literal!("NAME"), value: Ok(value.clone()) };
        self.context_mut().locals.push(local);
        value
    }

    pub(super) fn duplicate(&mut self, name: &Identifier, first: Option<Place>) -> Failed {
        let (place, message) =
            (self.place(name.span), format!("`{}` is already defined", name.text));
        let problem = Problem::new(&checks::DUPLICATE, place, message);
        self.fail(problem.related(first.unwrap_or(place), "the first definition"))
    }

    fn push_lets(&mut self, bindings: &[ast::Binding]) {
        let mut elaborate = |binding: &ast::Binding| {
            self.demand_own_type(&binding.value)?;
            self.assignment(binding).map(Arc::new)
        };
        let lets: Vec<_> = bindings.iter().map(&mut elaborate).collect();
        self.context_mut().lets.extend(lets);
    }

    fn let_in(&mut self, bindings: &[ast::Binding], body: &[Node], has_braces: bool) {
        let outer = self.context.clone();
        self.push_lets(bindings);
        if has_braces {
            self.open_scope();
        }
        self.statements(body);
        if has_braces || self.context.locals.len() == outer.locals.len() {
            self.context = outer;
        } else {
            self.context_mut().lets.truncate(outer.lets.len());
        }
    }

    /// Binds a class or a multiclass to what `elaborate` makes, or marks it as failed.
    fn template_statement(
        &mut self,
        namespace: Namespace,
        name: &Identifier,
        elaborate: impl FnOnce(&mut Self) -> Eval<Binding>,
    ) {
        self.site = self.place(name.span);
        let first = match self.read(namespace, &name.text) {
            Ok(Some(Binding::Class(class))) if !class.is_declaration() => Some(class.place),
            Ok(Some(Binding::Multiclass(multiclass))) => Some(multiclass.place),
            _ => None,
        };
        // Of two templates with one name, nobody knows which a later statement means: both fail.
        let binding = if first.is_some() {
            Err(self.duplicate(name, first))
        } else if self.open_multiclass.is_some() || !self.open_bodies.is_empty() {
            let message =
                "a class or multiclass cannot be inside a `multiclass`, `foreach` or `if`";
            Err(self.fail_at(&checks::MISPLACED, name.span, message))
        } else {
            self.scoped(elaborate)
        };
        self.bind(namespace, &name.text, binding.unwrap_or(Binding::Failed));
    }

    fn multiclass_statement(&mut self, multiclass: &ast::Multiclass) -> Eval<Binding> {
        let place = self.site;
        if multiclass.body.is_empty() && multiclass.parents.is_empty() {
            return Err(self.fail_at(&checks::SYNTAX, place.span, "a multiclass cannot be empty"));
        }
        let name = self.declare_name_variable();
        let declared = multiclass.parameters.iter().enumerate();
        let parameters: Vec<_> =
            declared.map(|(position, it)| self.parameter(position, it)).collect();
        let mut entries = Vec::new();
        for parent in &multiclass.parents {
            if self.expand_multiclass(parent, &name, false, &mut entries).is_err() {
                entries.push(Entry::Unknown(name.clone()));
            }
        }
        self.open_multiclass = Some(entries);
        self.open_scope();
        self.statements(&multiclass.body);
        let entries = self.open_multiclass.take().unwrap_or_default();
        let parameters = parameters.into_iter().collect::<Eval<_>>()?;
        Ok(Binding::Multiclass(Arc::new(Multiclass { place, parameters, entries })))
    }

    pub(super) fn defset(
        &mut self,
        ty: &TypeExpr,
        name: &Identifier,
        body: impl FnOnce(&mut Self),
    ) {
        // The set is gathered anew each time, so its reads need no trace.
        let (element, _) = self.traced(|this| this.defset_element(ty, name));
        let position = self.position;
        let (first, doubt_count) = (self.environment.records.len(), self.environment.doubts.count);
        body(self);
        self.position = position;
        self.traced(|this| {
            let set = element.and_then(|element| this.defset_members(element, first));
            if this.claim_global(name).is_err() {
                return;
            }
            match set {
                Ok((set, version)) if this.environment.doubts.count == doubt_count => {
                    this.bind_version(
                        Namespace::Variable,
                        &name.text,
                        Binding::Value(set),
                        version,
                    );
                }
                _ => this.bind(Namespace::Variable, &name.text, Binding::Failed),
            }
        });
    }

    fn defset_element(&mut self, ty: &TypeExpr, name: &Identifier) -> Eval<Type> {
        if self.open_multiclass.is_some() {
            let message = "a `defset` cannot be inside a `multiclass`";
            return Err(self.fail_at(&checks::MISPLACED, name.span, message));
        }
        let element = self.ty(ty)?.element().cloned();
        element.ok_or_else(|| {
            self.fail_at(&checks::TYPE_MISMATCH, name.span, "a `defset` must have a list type")
        })
    }

    fn defset_members(&mut self, element: Type, first: usize) -> Eval<(Value, u64)> {
        let members = self.environment.records[first..].iter().filter(|it| !it.is_instance);
        let version = set_version(&element, members.clone().map(|it| &it.body.def));
        let (places, defs): (Vec<_>, Vec<_>) =
            members.map(|it| (it.place, Value::Def(it.body.def.clone()))).unzip();
        let mut verdict = Ok(());
        for (place, def) in places.iter().zip(&defs).filter(|(_, def)| !def.is_a(&element)) {
            let message = format!("a `{}` cannot be in a set of `{element}`", def.ty());
            verdict = Err(self.fail(Problem::new(&checks::TYPE_MISMATCH, *place, message)));
        }
        verdict.map(|()| (Value::list(defs, element), version))
    }

    /// Checks that no def or global variable has `name`.
    fn claim_global(&mut self, name: &Identifier) -> Eval<()> {
        for namespace in [Namespace::Def, Namespace::Variable] {
            if self.read(namespace, &name.text)?.is_some() {
                return Err(self.duplicate(name, None));
            }
        }
        Ok(())
    }

    fn deftype(&mut self, name: &Identifier, ty: &TypeExpr) -> Eval<()> {
        for namespace in [Namespace::Alias, Namespace::Class] {
            if self.read(namespace, &name.text)?.is_some() {
                return Err(self.duplicate(name, None));
            }
        }
        let binding = self.ty(ty).and_then(|ty| match ty {
            Type::Record(_) => {
                Err(self.fail_at(&checks::TYPE_MISMATCH, name.span, "a class cannot have an alias"))
            }
            ty => Ok(Binding::Alias(ty)),
        });
        self.bind(Namespace::Alias, &name.text, binding.unwrap_or(Binding::Failed));
        Ok(())
    }

    fn defvar(&mut self, name: &Identifier, value: &Expr) -> Eval<()> {
        let value = self.standalone(value);
        if self.context.scope_start.is_some() {
            return self.declare_local(name, value);
        }
        self.claim_global(name)?;
        self.bind(Namespace::Variable, &name.text, value.map_or(Binding::Failed, Binding::Value));
        Ok(())
    }

    fn foreach(&mut self, name: &Identifier, sequence: &Expr, body: &[Node]) {
        let place = self.place(sequence.span);
        let sequence = self.sequence(sequence);
        let iterator = fresh_id();
        let element = sequence.as_ref().ok().and_then(|list| list.ty().element().cloned());
        let head = Head::Iterator(iterator, name.text.clone());
        let variable = Term::variable(head, element.unwrap_or(Type::Any), self.place(name.span));
        let body = self.body(body, Some(Local { name: name.text.clone(), value: Ok(variable) }));
        self.add_entry(Entry::Loop { iterator, sequence, body, place });
    }

    fn sequence(&mut self, sequence: &Expr) -> Eval<Value> {
        let pieces = match &sequence.kind {
            ExprKind::Bits(pieces) => pieces,
            ExprKind::Range(_) => std::slice::from_ref(sequence),
            _ => match self.standalone(sequence)? {
                number @ Value::Int(_) => return Ok(Value::list([number], Type::Int)),
                list if list.ty().element().is_some() => return Ok(list),
                other => return Err(self.mismatch(sequence.span, "a list or a range", &other)),
            },
        };
        let numbers: Vec<_> = self.positions(pieces)?.into_iter().map(Value::Int).collect();
        Ok(Value::list(numbers, Type::Int))
    }

    /// Elaborates the body of a `foreach` or an `if` once, for all the times that it will run.
    fn body(&mut self, nodes: &[Node], iterator: Option<Local>) -> Vec<Entry> {
        self.open_bodies.push(Vec::new());
        self.scoped(|this| {
            this.context_mut().locals.extend(iterator);
            this.open_scope();
            this.statements(nodes);
        });
        self.open_bodies.pop().unwrap_or_default()
    }

    pub(super) fn assertion(&mut self, node: &Node) -> Eval<Assertion> {
        let (condition, message) = match &node.kind {
            NodeKind::Assert { condition, message } => (Some(condition), message),
            NodeKind::Dump(message) => (None, message),
            _ => return Err(self.fail_silently()),
        };
        let place = self.place(condition.unwrap_or(message).span);
        let condition = condition.map(|condition| self.expression(condition)).transpose();
        let mut message = self.expression(message)?;
        let condition = condition?;
        if condition.is_none() && matches!(message.ty(), Type::Record(_)) {
            message = self.operate(Operator::Repr, [message], Type::String, place)?;
        }
        Ok(Assertion { condition, message, place })
    }
}
