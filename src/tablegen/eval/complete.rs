//! Turns a draft into a def: resolves its fields against each other and checks the result.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxBuildHasher;

use super::arguments::Arguments;
use super::budget::RECORD_STEPS;
use super::draft::Draft;
use super::environment::{Binding, Namespace};
use super::problem::describe;
use super::substitute::Substitution;
use super::trace::Instance;
use super::{Eval, Evaluator, Failed, Problem};
use crate::tablegen::model::{
    Assertion, Body, Brief, Call, Def, Free, Head, Layout, Place, Term, Type, Value,
};
use crate::tablegen::syntax::Operator;
use crate::tablegen::{checks, limits};

/// A def whose fields are being resolved.
pub(super) struct Completion<'a> {
    pub def: &'a Arc<Def>,
    layout: &'a Layout,
    fields: RefCell<Vec<Value>>,
    progress: RefCell<Vec<Progress>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Started,
    Done,
}

impl Evaluator<'_> {
    pub(super) fn complete_def(&mut self, draft: Draft) {
        let outer_site = std::mem::replace(&mut self.site, draft.place);
        if let Ok(name) = self.free_name(&draft) {
            let (place, def) =
                (draft.place, Def::named(name.clone(), draft.is_anonymous, draft.lineage.clone()));
            let links = draft.earlier_places.clone().into_iter().rev();
            match self.through(links, |this| this.complete(def, draft, true)) {
                Ok(body) => self.define(body, place),
                Err(_) => {
                    self.environment.doubts.count += 1;
                    self.bind(Namespace::Def, &name, Binding::Failed);
                }
            }
        }
        self.site = outer_site;
    }

    fn free_name(&mut self, draft: &Draft) -> Eval<ArcStr> {
        if draft.is_anonymous {
            return Ok(self.anonymous_name());
        }
        let name = self.substitute(&draft.name, &Substitution::default().finally(None));
        let name = name.and_then(|name| match name.as_text() {
            Some(text) => Ok(text.clone()),
            None => Err(self.explain_unresolved(&name, draft.place, "the name")),
        });
        let name = name.inspect_err(|_| self.doubt_defs_like(&draft.name))?;
        if !self.environment.table(Namespace::Def).contains_key(&name) {
            return Ok(name);
        }
        // The search is slow, and of no use in a flood of errors.
        let first = self
            .environment
            .def(&name)
            .filter(|_| self.problems.len() < limits::FINDINGS)
            .and_then(|def| {
                self.environment.records.iter().find(|listed| Arc::ptr_eq(&listed.body.def, def))
            });
        let first = first.map_or(draft.place, |listed| listed.place);
        self.environment.doubts.count += 1;
        let message = format!("`{name}` is already defined");
        let problem = Problem::new(&checks::DUPLICATE, draft.place, message);
        Err(self.fail(problem.related(first, "the first definition")))
    }

    /// The record for `Class<arguments>` in a value.
    pub(super) fn instantiate(&mut self, call: &Arc<Call>, arguments: &[Value]) -> Eval<Value> {
        self.spend(arguments.iter().map(|argument| argument.summary().size as usize / 4).sum())?;
        let hash = FxBuildHasher.hash_one((call, arguments));
        if let Some(known) = self.known_instance(hash, call, arguments) {
            return Ok(self.use_instance(known));
        }
        self.budget.instance_depth += 1;
        let (body, trace) = self.traced(|this| this.instance_body(hash, call, arguments));
        self.budget.instance_depth -= 1;
        self.recording.trace.is_volatile |= trace.is_volatile;
        self.check_instance_depth(trace.height)?;
        let instance =
            Instance { call: call.clone(), arguments: arguments.into(), hash, body: body?, trace };
        let instance = Arc::new(instance);
        self.environment.add_instance(&instance, self.site);
        Ok(self.use_instance(instance))
    }

    fn instance_body(&mut self, hash: u64, call: &Call, arguments: &[Value]) -> Eval<Arc<Body>> {
        self.spend(RECORD_STEPS)?;
        self.check_instance_depth(self.budget.instance_depth)?;
        let Some(Binding::Class(class)) = self.read(Namespace::Class, &call.class)? else {
            return Err(self.fail_silently());
        };
        let given = call.positions.iter().copied().zip(arguments.iter().cloned());
        let mut draft = Draft::new(Value::Unset, self.site);
        self.inherit(&mut draft, &class, Ok(&Arguments::new(&class.parameters, given)));
        // Only the fields that someone reads need a value.
        self.complete(Def::instance(hash, class.lineage.clone()), draft, false)
    }

    fn check_instance_depth(&mut self, depth: u32) -> Eval<()> {
        if depth <= limits::INSTANCE_DEPTH {
            return Ok(());
        }
        Err(self.exceed(format!("classes recur more than {} deep", limits::INSTANCE_DEPTH)))
    }

    fn complete(&mut self, def: Arc<Def>, draft: Draft, must_resolve: bool) -> Eval<Arc<Body>> {
        let Draft { layout, values, assertions, has_failed, .. } = draft;
        if has_failed {
            return Err(self.fail_silently());
        }
        let start = |value: &Value| match value.has(Free::FIELD | Free::DEFERRED) {
            true => Progress::Waiting,
            false => Progress::Done,
        };
        let progress = RefCell::new(values.iter().map(start).collect());
        let record = Completion { def: &def, layout: &layout, fields: values.into(), progress };
        for position in 0..layout.fields().len() {
            // The field is not marked as started, so that some of its bits can refer to others.
            if record.progress.borrow()[position] == Progress::Waiting {
                self.resolve_field(&record, position, Progress::Waiting)?;
            }
        }
        let finally = Substitution::default().finally(Some(&record));
        let assertions = assertions.iter().map(|it| self.substitute_assertion(it, &finally));
        let assertions = assertions.collect::<Eval<Vec<_>>>()?;
        let values = record.fields.take();
        if must_resolve {
            self.check_resolved(&layout, &values)?;
        }
        assertions.iter().for_each(|assertion| self.check_assertion(assertion));
        let body = Body::new(def, layout, values.into());
        self.budget.keep(&body);
        Ok(body)
    }

    /// `None` if the field is unset, or if it is needed to compute itself.
    pub(super) fn field_value(
        &mut self,
        record: &Completion<'_>,
        name: &str,
    ) -> Eval<Option<Value>> {
        let Some(position) = record.layout.position(name) else { return Ok(None) };
        let progress = record.progress.borrow()[position];
        match progress {
            Progress::Waiting => {
                self.deeper(|this| this.resolve_field(record, position, Progress::Started))?
            }
            Progress::Started => return Ok(None),
            Progress::Done => {}
        }
        Ok(Some(record.fields.borrow()[position].clone()).filter(|value| !value.is_unset()))
    }

    fn resolve_field(
        &mut self,
        record: &Completion<'_>,
        position: usize,
        meanwhile: Progress,
    ) -> Eval<()> {
        record.progress.borrow_mut()[position] = meanwhile;
        let old = record.fields.borrow()[position].clone();
        let finally = Substitution::default().finally(Some(record));
        let new = self.substitute_field(&record.layout.fields()[position], &old, &finally)?;
        record.fields.borrow_mut()[position] = new;
        record.progress.borrow_mut()[position] = Progress::Done;
        Ok(())
    }

    fn check_resolved(&mut self, layout: &Layout, values: &[Value]) -> Eval<()> {
        let is_field =
            |value: &Value| matches!(value.as_term(), Some(Term { head: Head::Field(_), .. }));
        // Encodings refer to the bits of operands, which stay unset.
        let is_bit_of_field = |bit: &Value| match bit.as_term() {
            Some(Term { head: Head::Bit(_), operands, .. }) => is_field(&operands[0]),
            _ => is_field(bit),
        };
        for (field, value) in layout.fields().iter().zip(values) {
            let unresolved = match value {
                _ if value.is_concrete() || field.has_field_keyword => None,
                Value::Bits(bits) => {
                    bits.items.iter().find(|bit| !bit.is_concrete() && !is_bit_of_field(bit))
                }
                _ => Some(value),
            };
            if let Some(value) = unresolved {
                return Err(self.explain_unresolved(
                    value,
                    field.place,
                    &format!("`{}`", field.name),
                ));
            }
        }
        Ok(())
    }

    pub(super) fn check_assertion(&mut self, assertion: &Assertion) {
        let Assertion { condition, message, place } = assertion;
        let text = || message.as_text().map_or_else(|| message.to_string(), ArcStr::to_string);
        match condition.as_ref().map(|condition| (condition, condition.as_int())) {
            None if message.as_text().is_none() => {
                self.explain_unresolved(message, *place, "the string to dump")
            }
            None => self.fail_from(&checks::DUMP, *place, text()),
            Some((_, Some(0))) => self.fail_from(
                &checks::ASSERT_FAILED,
                *place,
                format!("assertion failed: {}", text()),
            ),
            Some((condition, None)) => self.explain_unresolved(condition, *place, "the condition"),
            Some(_) => return,
        };
    }

    /// Reports the innermost computation that keeps `value` from being what `subject` needs.
    #[cold]
    pub(super) fn explain_unresolved(
        &mut self,
        value: &Value,
        place: Place,
        subject: &str,
    ) -> Failed {
        let mut value = value.clone();
        while let Some(inner) = blocking_part(&value) {
            value = inner;
        }
        let Some(term) = value.as_term() else {
            let message = format!("{subject} cannot be {}", describe(&value));
            return self.fail_from(&checks::TYPE_MISMATCH, place, message);
        };
        let reason = match (&term.head, &term.operands[..]) {
            (Head::Operator(Operator::Cast), [Value::String(name) | Value::Code(name)])
                if matches!(term.ty, Type::Record(_)) =>
            {
                return self.no_such_def(name, term.place);
            }
            (Head::Operator(Operator::Cast), [operand]) => {
                let message = format!("cannot convert {} to `{}`", describe(operand), term.ty);
                return self.fail_from(&checks::BAD_CAST, term.place, message);
            }
            (Head::Operator(Operator::Head | Operator::Tail), [Value::List(_)]) => {
                "the list is empty".to_owned()
            }
            (Head::Element | Head::Slice, [Value::List(list), index]) => {
                format!("a list of {} has no index `{}`", list.items.len(), Brief(index))
            }
            (Head::Field(name), _) => format!("`{name}` is unset, or depends on itself"),
            _ => format!("`{}` has no value", Brief(&value)),
        };
        self.fail_from(
            &checks::UNRESOLVED,
            term.place,
            format!("cannot compute {subject}: {reason}"),
        )
    }

    pub(super) fn no_such_def(&mut self, name: &ArcStr, origin: Place) -> Failed {
        if let Err(failed) = self.def_named(name).and_then(|_| self.trust_absence(name)) {
            return failed;
        }
        let advice = self.similar(Namespace::Def, name).map(|it| format!("; did you mean `{it}`?"));
        let message = format!("no def is named `{name}`{}", advice.unwrap_or_default());
        self.fail_from(&checks::BAD_CAST, origin, message)
    }
}

fn blocking_part(value: &Value) -> Option<Value> {
    let parts = match (value.as_term().map(|term| &term.head), value.parts()) {
        (Some(Head::Member(name)), [Value::Def(def)]) => return def.body()?.get(name).cloned(),
        (Some(Head::Operator(Operator::If)), [condition, ..]) => std::slice::from_ref(condition),
        (Some(Head::Loop(..)), [inputs @ .., _body]) => inputs,
        (_, parts) => parts,
    };
    parts.iter().find(|part| !part.is_concrete()).cloned()
}
