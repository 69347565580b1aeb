//! Elaborates `class`, `def` and `defm`.

use std::sync::Arc;

use arcstr::ArcStr;

use super::arguments::Arguments;
use super::budget::FIELD_STEPS;
use super::draft::{Assignment, Draft};
use super::environment::{Binding, Namespace};
use super::expand::Entry;
use super::statement::Local;
use super::substitute::Substitution;
use super::{Eval, Evaluator};
use crate::base::Span;
use crate::tablegen::checks;
use crate::tablegen::model::{Class, Field, Free, Head, Lineage, Parameter, Term, Type, Value};
use crate::tablegen::syntax::Operator;
use crate::tablegen::syntax::ast::{
    Declaration, Expr, Identifier, Node, NodeKind, RecordBody, Reference,
};

/// The class or def whose text is being read.
pub(super) struct OpenRecord {
    pub draft: Draft,
    pub locals: Vec<Local>,
    class: Option<(ArcStr, Vec<Parameter>)>,
}

impl OpenRecord {
    fn to_class(&self) -> Option<Class> {
        let (name, parameters) = self.class.clone()?;
        let Draft { place, lineage, layout, values, assertions, .. } = self.draft.clone();
        // A class that names itself among its parameters has no parents yet.
        let lineage =
            Lineage::of_class(&name, &lineage, lineage.all.is_empty() && values.is_empty());
        Some(Class { name, place, parameters, lineage, layout, values: values.into(), assertions })
    }
}

impl Evaluator<'_> {
    pub(super) fn class_statement(
        &mut self,
        name: &Identifier,
        parameters: &[Declaration],
        body: &RecordBody,
    ) -> Eval<Binding> {
        let draft = Draft::new(self.declare_name_variable(), self.site);
        let class = Some((name.text.clone(), Vec::new()));
        self.record = Some(OpenRecord { draft, locals: Vec::new(), class });
        for (position, declaration) in parameters.iter().enumerate() {
            let parameter = self.parameter(position, declaration);
            match (parameter, &mut self.record) {
                (Ok(parameter), Some(OpenRecord { class: Some((_, declared)), .. })) => {
                    declared.push(parameter);
                }
                _ => self.with_draft(|_, draft| draft.has_failed = true),
            }
        }
        self.record_body(body);
        let record = self.record.take().filter(|record| !record.draft.has_failed);
        let class =
            record.and_then(|record| record.to_class()).ok_or_else(|| self.fail_silently())?;
        Ok(Binding::Class(Arc::new(class)))
    }

    /// Makes the open class visible as far as it has been read, if `name` is its own.
    pub(super) fn publish_open_class(&mut self, name: &ArcStr) {
        if let Some(record @ OpenRecord { class: Some((own, _)), .. }) = &self.record
            && own == name
        {
            let class = record.to_class().filter(|_| !record.draft.has_failed);
            let class = class.filter(|class| self.spend(FIELD_STEPS * class.values.len()).is_ok());
            let binding = class.map_or(Binding::Failed, |class| Binding::Class(Arc::new(class)));
            self.bind(Namespace::Class, name, binding);
        }
    }

    pub(super) fn def_statement(&mut self, span: Span, name: Option<&Expr>, body: &RecordBody) {
        let keyword = Span::new(span.start, span.start + "def".len() as u32);
        let place = self.place(name.map_or(keyword, |name| name.span));
        self.site = place;
        let name = self.record_name(name);
        let own_name = match &name {
            Ok(Some(name)) => name.clone(),
            _ => Term::variable(Head::OwnName, Type::String, place),
        };
        let mut draft = Draft::new(own_name, place);
        draft.has_failed = name.is_err();
        self.record = Some(OpenRecord { draft, locals: Vec::new(), class: None });
        self.record_body(body);
        match (name, self.record.take()) {
            (Ok(_), Some(record)) => self.add_entry(Entry::Record(record.draft)),
            _ => self.add_entry(Entry::Unknown(Value::Unset)),
        }
    }

    /// `None` for an anonymous record.
    fn record_name(&mut self, name: Option<&Expr>) -> Eval<Option<Value>> {
        let Some(name) = name else { return Ok(None) };
        match self.name_expression(name)? {
            Value::Unset => Ok(None),
            value if value.is_a(&Type::String) => self.qualified(value).map(Some),
            value => Err(self.mismatch(name.span, "a string for the name", &value)),
        }
    }

    /// In a multiclass, a name that does not mention `NAME` starts with it.
    fn qualified(&mut self, name: Value) -> Eval<Value> {
        if self.open_multiclass.is_none() || name.has(Free::NAME) {
            return Ok(name);
        }
        let prefix = Term::variable(Head::Name, Type::String, self.site);
        self.operate(Operator::StrConcat, [prefix, name], Type::String, self.site)
    }

    /// Lends out the open record's draft. Meanwhile no expression may be elaborated.
    fn try_with_draft<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Draft) -> Eval<T>,
    ) -> Eval<T> {
        let mut record = self.record.take().ok_or_else(|| self.fail_silently())?;
        let result = work(self, &mut record.draft);
        self.record = Some(record);
        result
    }

    fn with_draft(&mut self, work: impl FnOnce(&mut Self, &mut Draft)) {
        if let Some(mut record) = self.record.take() {
            work(self, &mut record.draft);
            self.record = Some(record);
        }
    }

    fn record_body(&mut self, body: &RecordBody) {
        let site = self.site;
        for parent in &body.parents {
            let Ok(class) = self.class(&parent.name) else {
                self.with_draft(|_, draft| draft.mark_partial());
                continue;
            };
            let arguments = self.arguments(parent, &class.parameters);
            let arguments = arguments.map(|given| Arguments::new(&class.parameters, given));
            self.site = self.place(parent.name.span);
            let arguments = arguments.as_ref().map_err(|failed| *failed);
            self.with_draft(|this, draft| this.inherit(draft, &class, arguments));
            self.site = site;
        }
        self.with_draft(Self::apply_lets);
        for member in &body.members {
            if self.member(member).is_err() {
                self.with_draft(|_, draft| draft.has_failed = true);
            }
        }
    }

    fn member(&mut self, member: &Node) -> Eval<()> {
        match &member.kind {
            NodeKind::Field(declaration) => self.declare_field(declaration),
            NodeKind::Override(binding) => {
                let (name, place) = (&binding.name.text, self.place(binding.name.span));
                let exists =
                    self.try_with_draft(|this, draft| this.field_position(draft, name, place));
                let assignment = exists.and(self.assignment(binding))?;
                self.try_with_draft(|this, draft| this.assign(draft, &assignment))
            }
            NodeKind::Defvar { name, value } => self.declare_record_local(name, value),
            NodeKind::Include => {
                self.with_draft(|_, draft| draft.mark_partial());
                let message =
                    "an `include` inside a record is not evaluated; the record is skipped";
                Err(self.fail_at(&checks::UNSUPPORTED, member.span, message))
            }
            _ => {
                let assertion = self.assertion(member)?;
                self.with_draft(|_, draft| draft.assertions.push(assertion));
                Ok(())
            }
        }
    }

    fn declare_field(&mut self, declaration: &Declaration) -> Eval<()> {
        let Declaration { has_field_keyword, ty, name, value } = declaration;
        if name.text == "NAME" {
            return Err(self.fail_at(&checks::DUPLICATE, name.span, "`NAME` is reserved"));
        }
        let ty = self.ty(ty);
        let place = self.place(name.span);
        let has_field_keyword = *has_field_keyword;
        let unset = Assignment {
            name: name.text.clone(),
            name_place: place,
            bits: Vec::new(),
            value: Value::Unset,
            value_place: place,
        };
        // Declaring an inherited field again keeps its type, and unsets it.
        self.try_with_draft(|this, draft| {
            if draft.layout.position(&name.text).is_none() {
                let (name, ty) = (name.text.clone(), ty.clone().unwrap_or(Type::Any));
                this.add_field(draft, Field { name, ty, has_field_keyword, place }, Value::Unset)?;
            }
            this.assign(draft, &unset)
        })?;
        if let Some(value) = value {
            let (value_place, value) = (self.place(value.span), self.expression(value)?);
            let assignment = Assignment { value, value_place, ..unset };
            self.try_with_draft(|this, draft| this.assign(draft, &assignment))?;
        }
        ty.map(drop)
    }

    fn declare_record_local(&mut self, name: &Identifier, value: &Expr) -> Eval<()> {
        let value = self.standalone(value);
        let Some(record) = &mut self.record else { return Ok(()) };
        let field = record.draft.layout.field(&name.text).map(|field| field.place);
        if field.is_some() || record.locals.iter().any(|local| local.name == name.text) {
            return Err(self.duplicate(name, field));
        }
        record.locals.push(Local { name: name.text.clone(), value: value.clone() });
        value.map(drop)
    }

    pub(super) fn defm(&mut self, span: Span, name: Option<&Expr>, parents: &[Reference]) {
        let keyword = Span::new(span.start, span.start + "defm".len() as u32);
        let place = self.place(name.map_or(keyword, |name| name.span));
        self.site = place;
        let name = self.record_name(name).and_then(|name| match name {
            Some(name) => Ok(name),
            None => {
                let name = Value::String(self.anonymous_name());
                self.qualified(name)
            }
        });
        let Ok(name) = name else { return self.add_entry(Entry::Unknown(Value::Unset)) };
        let is_final = self.open_multiclass.is_none() && self.open_bodies.is_empty();
        let mut entries = Vec::new();
        let mut has_seen_class = false;
        for (position, parent) in parents.iter().enumerate() {
            has_seen_class |=
                position > 0 && !matches!(self.find_class(&parent.name.text), Ok(None));
            if has_seen_class {
                self.inherit_in_all(&mut entries, parent);
            } else if self.expand_multiclass(parent, &name, is_final, &mut entries).is_err() {
                // The name may have been meant for a class, whose fields a `let` then sets.
                Entry::for_each_draft(&mut entries, &mut Draft::mark_partial);
                entries.push(Entry::Unknown(name.clone()));
            }
        }
        Entry::relocate(&mut entries, place);
        Entry::for_each_draft(&mut entries, &mut |draft| self.apply_lets(draft));
        entries.into_iter().for_each(|entry| self.add_entry(entry));
    }

    pub(super) fn expand_multiclass(
        &mut self,
        reference: &Reference,
        name: &Value,
        is_final: bool,
        entries: &mut Vec<Entry>,
    ) -> Eval<()> {
        let multiclass = self.multiclass(&reference.name)?;
        let given = self.arguments(reference, &multiclass.parameters)?;
        let arguments = Arguments::new(&multiclass.parameters, given);
        let substitution = Substitution::of_template(&arguments, Some(name));
        self.expand(&multiclass.entries, &substitution, is_final, &mut Some(entries))
    }

    fn inherit_in_all(&mut self, entries: &mut [Entry], parent: &Reference) {
        let Ok(class) = self.class(&parent.name) else {
            return Entry::for_each_draft(entries, &mut Draft::mark_partial);
        };
        let given = self.arguments(parent, &class.parameters);
        Entry::for_each_draft(entries, &mut |draft| {
            // Defaults may mention `NAME`, so each record has its own.
            let arguments = given.clone().map(|given| Arguments::new(&class.parameters, given));
            self.inherit(draft, &class, arguments.as_ref().map_err(|failed| *failed));
        });
    }
}
