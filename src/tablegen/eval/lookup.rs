//! Finds what a name means, and reports the names that mean nothing.

use std::hash::BuildHasher;
use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxBuildHasher;

use super::environment::{Binding, Namespace};
use super::expand::Multiclass;
use super::statement::Local;
use super::{Eval, Evaluator, Failed, Problem};
use crate::base::{Span, suggest};
use crate::tablegen::model::{Class, Def, Head, Term, Type, Value, anonymous};
use crate::tablegen::syntax::ast::{Doubt, Identifier, TypeExpr};
use crate::tablegen::{checks, limits};

impl Evaluator<'_> {
    /// A name from any scope but the global one.
    pub(super) fn local(&mut self, name: &ArcStr, span: Span) -> Eval<Option<Value>> {
        let find = |locals: &[Local]| {
            locals.iter().rfind(|local| local.name == *name).map(|local| local.value.clone())
        };
        let in_record = || {
            let record = self.record.as_ref()?;
            find(&record.locals).or_else(|| {
                let field = record.draft.layout.field(name)?;
                let head = Head::Field(name.clone());
                Some(Ok(Term::variable(head, field.ty.clone(), self.place(span))))
            })
        };
        let found = find(&self.bound).or_else(in_record).or_else(|| find(&self.context.locals));
        found.transpose().map_err(|_| self.fail_silently())
    }

    pub(super) fn global(&mut self, name: &ArcStr, span: Span) -> Eval<Value> {
        for namespace in [Namespace::Def, Namespace::Variable] {
            if let Some(Binding::Value(value)) = self.read(namespace, name)? {
                return Ok(value);
            }
        }
        if let Some(record) = &self.record {
            if record.draft.name.as_text() == Some(name) {
                let ty = Type::Record(record.draft.lineage.clone());
                return Ok(Term::variable(Head::Own, ty, self.place(span)));
            }
            if record.draft.is_partial {
                return Err(self.fail_silently());
            }
        }
        Err(self.unknown_value(name, span))
    }

    #[cold]
    fn unknown_value(&mut self, name: &ArcStr, span: Span) -> Failed {
        if self.environment.doubts.cover(Namespace::Def, name) {
            return self.fail_silently();
        }
        if self.environment.table(Namespace::Class).contains_key(name) {
            let message =
                format!("`{name}` is a class; write `{name}<...>` to make a record of it");
            return self.fail_at(&checks::UNKNOWN_NAME, span, message);
        }
        let mut candidates: Vec<ArcStr> =
            self.bound.iter().chain(&self.context.locals).map(|it| it.name.clone()).collect();
        if let Some(record) = &self.record {
            candidates.extend(record.locals.iter().map(|local| local.name.clone()));
            candidates.extend(record.draft.layout.names().cloned());
        }
        candidates.extend(self.similar(Namespace::Def, name));
        candidates.extend(self.similar(Namespace::Variable, name));
        let message = format!("unknown def, field or variable `{name}`");
        let problem = Problem::new(&checks::UNKNOWN_NAME, self.place(span), message);
        self.fail(problem.suggesting(suggest::nearest(name, candidates)))
    }

    /// The def that a string names.
    pub(super) fn def_named(&mut self, name: &ArcStr) -> Eval<Option<Arc<Def>>> {
        if let Some(Binding::Value(Value::Def(def))) = self.read(Namespace::Def, name)? {
            return Ok(Some(def));
        }
        let Some(hash) = anonymous::number_of(name) else {
            return Ok(None);
        };
        self.recording.trace.is_volatile = true;
        let instance = self.environment.instances.find(hash, |instance| instance.hash == hash);
        Ok(instance.map(|instance| instance.body.def.clone()))
    }

    pub(super) fn find_class(&mut self, name: &ArcStr) -> Eval<Option<Arc<Class>>> {
        self.publish_open_class(name);
        Ok(match self.read(Namespace::Class, name)? {
            Some(Binding::Class(class)) => Some(class),
            _ => None,
        })
    }

    pub(super) fn class(&mut self, name: &Identifier) -> Eval<Arc<Class>> {
        self.find_class(&name.text)?.ok_or_else(|| self.unknown_template(Namespace::Class, name))
    }

    pub(super) fn multiclass(&mut self, name: &Identifier) -> Eval<Arc<Multiclass>> {
        match self.read(Namespace::Multiclass, &name.text)? {
            Some(Binding::Multiclass(multiclass)) => Ok(multiclass),
            _ => Err(self.unknown_template(Namespace::Multiclass, name)),
        }
    }

    #[cold]
    fn unknown_template(&mut self, namespace: Namespace, name: &Identifier) -> Failed {
        let Identifier { text, span } = name;
        if self.environment.doubts.cover(namespace, text) {
            return self.fail_silently();
        }
        let noun = |namespace| match namespace {
            Namespace::Class => "class",
            Namespace::Multiclass => "multiclass",
            _ => "def",
        };
        let other = [Namespace::Class, Namespace::Multiclass, Namespace::Def]
            .into_iter()
            .find(|other| self.environment.table(*other).contains_key(text));
        let message = match other {
            Some(other) => format!("`{text}` is a {}, not a {}", noun(other), noun(namespace)),
            None => format!("unknown {} `{text}`", noun(namespace)),
        };
        let problem = Problem::new(&checks::UNKNOWN_CLASS, self.place(*span), message);
        let suggestion = self.similar(namespace, text);
        self.fail(problem.suggesting(suggestion))
    }

    pub(super) fn ty(&mut self, ty: &TypeExpr) -> Eval<Type> {
        Ok(match ty {
            TypeExpr::Bit => Type::Bit,
            TypeExpr::Bits(width) => Type::Bits(*width),
            TypeExpr::Int => Type::Int,
            TypeExpr::String => Type::String,
            TypeExpr::Dag => Type::Dag,
            TypeExpr::List(element) => Type::list_of(self.ty(element)?),
            TypeExpr::Named(name) => match self.read(Namespace::Alias, &name.text)? {
                Some(Binding::Alias(ty)) => ty,
                _ => Type::Record(self.class(name)?.lineage.clone()),
            },
        })
    }

    /// The global name that was probably meant.
    pub(super) fn similar(&mut self, namespace: Namespace, name: &ArcStr) -> Option<ArcStr> {
        let key = (namespace, name.clone());
        if !self.suggestions.contains_key(&key) && self.suggestions.len() < limits::SUGGESTIONS {
            // Each edit changes at most two of the letters in use, which rules out most names cheaply.
            let letters = |text: &str| text.bytes().fold(0_u32, |set, byte| set | 1 << (byte % 32));
            let own = letters(name);
            let names = self.environment.table(namespace).keys();
            let close = names.filter(|other| {
                other.len().abs_diff(name.len()) <= 3 && (letters(other) ^ own).count_ones() <= 6
            });
            self.suggestions.insert(key.clone(), suggest::nearest(name, close).cloned());
        }
        self.suggestions.get(&key).cloned().flatten()
    }

    pub(super) fn doubt(&mut self, doubt: &Doubt) {
        self.fail_silently();
        let doubts = &mut self.environment.doubts;
        doubts.count += 1;
        match doubt {
            Doubt::Name(name) => drop(doubts.names.insert(name.clone())),
            Doubt::DefsContaining(part) => drop(doubts.def_fragments.insert(part.clone())),
            Doubt::Everything => doubts.is_total = true,
            Doubt::Class(name) => {
                if let Ok(Some(Binding::Class(class))) = self.read(Namespace::Class, name)
                    && class.is_declaration()
                {
                    self.bind(Namespace::Class, name, Binding::Failed);
                }
            }
        }
    }

    /// A name that depends on the statement's text, not on how many anonymous records came before.
    pub(super) fn anonymous_name(&mut self) -> ArcStr {
        let digest = self.position.digest;
        let counter = arcstr::format!("{digest}");
        let count = match self.read(Namespace::Counter, &counter) {
            Ok(Some(Binding::Value(Value::Int(count)))) => count + 1,
            _ => 1,
        };
        let binding = Binding::Value(Value::Int(count));
        self.bind_version(Namespace::Counter, &counter, binding, count.cast_unsigned());
        anonymous::name(FxBuildHasher.hash_one((digest, count)))
    }
}
