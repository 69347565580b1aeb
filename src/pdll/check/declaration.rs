//! Checks patterns, constraints and rewrites.

use std::sync::Arc;

use super::{Checker, Context};
use crate::base::Span;
use crate::pdll::checks::{METADATA, STRUCTURE};
use crate::pdll::syntax::ast::{
    Body, Callable, CallableKind, ConstraintKind, Name, Parameter, Pattern, StatementKind,
};
use crate::pdll::{Element, Signature, SymbolId, SymbolKind, Target, Type};

const BENEFIT: &str = "benefit";
const RECURSION: &str = "recursion";

impl Checker<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pattern) {
        let Pattern { span, keyword, name, metadata, body, is_damaged } = pattern;
        let head = (name.as_ref(), *keyword, *span);
        self.owning(head, SymbolKind::Pattern, Type::Unknown, *is_damaged, |this, _| {
            this.metadata(metadata);
            this.within(Context::Pattern, |this| this.pattern_body(*keyword, body));
        });
    }

    /// Checks the inside of a declaration, and only then brings its name into scope.
    fn owning(
        &mut self,
        (name, keyword, span): (Option<&Name>, Span, Span),
        kind: SymbolKind,
        ty: Type,
        is_damaged: bool,
        check: impl FnOnce(&mut Self, SymbolId),
    ) -> SymbolId {
        let name = name.cloned().unwrap_or(Name { span: keyword, ..Name::default() });
        let id = self.new_symbol(&name, kind, ty);
        self.symbol_mut(id).extent = self.span(span);
        self.construct(span);
        self.muted_if(self.is_muted || is_damaged, |this| {
            let outer = (this.owner.replace(id), this.is_head_damaged);
            // Nothing in the head of a pattern bears on its statements.
            this.is_head_damaged |= is_damaged && kind != SymbolKind::Pattern;
            this.scoped(span.end, |this| check(this, id));
            (this.owner, this.is_head_damaged) = outer;
            this.declare(id, &name, span.end);
        });
        id
    }

    fn metadata(&mut self, metadata: &[(Name, Option<Name>)]) {
        let mut seen = Vec::new();
        for (name, value) in metadata {
            let Some(known) = [BENEFIT, RECURSION].into_iter().find(|&it| name.text == it) else {
                let message = format!("expected `benefit` or `recursion`, found `{}`", name.text);
                let found = self.finding(&METADATA, name.span, message);
                self.report(found.suggest(&name.text, [BENEFIT, RECURSION]));
                continue;
            };
            self.mention(name.span, Target::Builtin(known), false);
            let (span, message) = match (known, value) {
                _ if seen.contains(&known) => (name.span, format!("`{known}` is given twice")),
                (BENEFIT, None) => (name.span, "expected a number, as in `benefit(1)`".to_owned()),
                (BENEFIT, Some(value)) if value.text.parse::<u16>().is_err() => {
                    (value.span, format!("expected a benefit of at most {}", u16::MAX))
                }
                (RECURSION, Some(value)) => (value.span, "`recursion` takes no value".to_owned()),
                _ => {
                    seen.push(known);
                    continue;
                }
            };
            self.complain(&METADATA, span, message);
        }
    }

    fn pattern_body(&mut self, keyword: Span, body: &Body) {
        const MUST_END: &str = "expected the pattern to end in `erase`, `replace` or `rewrite`";
        let (statements, place) = match body {
            Body::Block(block) => (&block.statements[..], keyword),
            Body::Lambda(statement) => (std::slice::from_ref(&**statement), statement.head),
            Body::Native => return,
        };
        self.statements_without_return(statements);
        match statements.iter().position(|statement| statement.rewrites()) {
            _ if self.is_broken => {}
            None => self.complain(&STRUCTURE, place, MUST_END),
            Some(last) => self.expect_last(statements, last, "the rewrite that ends the pattern"),
        }
    }

    pub(super) fn callable(&mut self, callable: &Callable) -> SymbolId {
        let (kind, ty, context) = match callable.kind {
            CallableKind::Constraint => {
                (SymbolKind::Constraint, Type::Constraint, Context::Constraint)
            }
            CallableKind::Rewrite => (SymbolKind::Rewrite, Type::Rewrite, Context::Rewrite),
        };
        let head = (callable.name.as_ref(), callable.keyword, callable.span);
        self.owning(head, kind, ty, callable.is_damaged, |this, id| {
            let signature = this.within(context, |this| this.signature(callable));
            this.symbol_mut(id).signature = (!callable.is_damaged).then(|| Arc::new(signature));
        })
    }

    fn signature(&mut self, callable: &Callable) -> Signature {
        // Results do not see the parameters, and the body does not see the results.
        let start = callable.keyword.end;
        let parameters = self.parameters(&callable.parameters, SymbolKind::Parameter, start);
        let mut results = self.parameters(&callable.results, SymbolKind::Label, start);
        if let [Parameter { name: Some(name), .. }] = &callable.results[..] {
            self.complain(&STRUCTURE, name.span, "a single result cannot have a name");
        }
        for (_, id) in parameters.iter().filter_map(|parameter| parameter.label.as_ref()) {
            self.expose(*id, start);
        }
        let declared = match results.len() {
            0 => None,
            1 => results.pop().map(|result| result.ty),
            _ => Some(Type::tuple(results)),
        };
        let returned = self.callable_body(callable, declared.as_ref());
        let result = declared.or(returned).unwrap_or_else(|| Type::tuple(Vec::new()));
        Signature { parameters, result, is_native: matches!(callable.body, Body::Native) }
    }

    fn parameters(&mut self, list: &[Parameter], kind: SymbolKind, start: u32) -> Vec<Element> {
        let element = |this: &mut Self, Parameter { name, constraint }: &Parameter| {
            if let ConstraintKind::Core { of_type: Some(of_type), .. } = &constraint.kind {
                let message = "the type of a parameter or result cannot be constrained here";
                this.complain(&STRUCTURE, of_type.span, message);
            }
            let ty = this.constraints(std::slice::from_ref(constraint));
            let label = name.as_ref().filter(|name| !name.text.is_empty()).map(|name| {
                let id = this.new_symbol(name, kind, ty.clone());
                this.declare(id, name, start);
                (name.text.clone(), id)
            });
            Element { label, ty }
        };
        self.scoped(start, |this| list.iter().map(|it| element(this, it)).collect())
    }

    /// The type of what it returns, if it returns anything.
    fn callable_body(&mut self, callable: &Callable, declared: Option<&Type>) -> Option<Type> {
        let (returned, end) = match &callable.body {
            Body::Native => return None,
            Body::Lambda(statement) => {
                let returned = self.statement(statement, declared);
                let may_rewrite = callable.kind == CallableKind::Rewrite;
                match statement.kind {
                    StatementKind::Expression(_) => {}
                    StatementKind::Let { .. } | StatementKind::Return(_) => {
                        let or = if may_rewrite { ", `erase`, `replace` or `rewrite`" } else { "" };
                        let message = format!("expected an expression{or} after `=>`");
                        self.complain(&STRUCTURE, statement.head, message);
                        return Some(Type::Unknown);
                    }
                    _ if !may_rewrite => return Some(Type::Unknown),
                    _ => {}
                }
                (returned, callable.keyword)
            }
            Body::Block(block) => {
                let mut returned = None;
                for (index, statement) in block.statements.iter().enumerate() {
                    let is_return = matches!(statement.kind, StatementKind::Return(_));
                    let ty = self.statement(statement, declared.filter(|_| is_return));
                    if is_return && returned.is_none() {
                        returned = ty;
                        self.expect_last(&block.statements, index, "`return`");
                    }
                }
                (returned, Span::new(block.span.end.saturating_sub(1), block.span.end))
            }
        };
        match (returned, declared) {
            _ if self.is_broken => Some(Type::Unknown),
            (None, Some(declared)) => {
                self.complain(&STRUCTURE, end, format!("expected a `return` of `{declared}`"));
                None
            }
            (returned, _) => returned,
        }
    }
}
