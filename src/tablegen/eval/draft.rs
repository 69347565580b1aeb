//! A record under construction: inheriting fields and setting them.

use std::sync::{Arc, LazyLock};

use arcstr::ArcStr;
use smallvec::SmallVec;

use super::arguments::Arguments;
use super::budget::FIELD_STEPS;
use super::problem::describe;
use super::substitute::Substitution;
use super::{Eval, Evaluator, Failed, Problem};
use crate::base::suggest;
use crate::tablegen::model::{Assertion, Class, Field, Head, Layout, Lineage, Place, Type, Value};
use crate::tablegen::syntax::ast::Binding;
use crate::tablegen::{checks, limits};

#[derive(Clone)]
pub(super) struct Draft {
    /// What `NAME` stands for in the parents. It is unset in an instance.
    pub name: Value,
    pub is_anonymous: bool,
    pub place: Place,
    /// Its `def`, and the `defm`s that it came through before the one at `place`.
    pub earlier_places: SmallVec<[Place; 2]>,
    pub lineage: Arc<Lineage>,
    pub layout: Arc<Layout>,
    pub values: Vec<Value>,
    pub assertions: Vec<Assertion>,
    pub has_failed: bool,
    /// Whether fields may be missing, because a parent or a declaration failed.
    pub is_partial: bool,
}

/// An elaborated `let`.
pub(super) struct Assignment {
    pub name: ArcStr,
    pub name_place: Place,
    /// The least significant first; empty for the whole field.
    pub bits: Vec<i64>,
    pub value: Value,
    pub value_place: Place,
}

impl Draft {
    pub fn new(name: Value, place: Place) -> Self {
        static NO_FIELDS: LazyLock<Arc<Layout>> = LazyLock::new(Arc::default);
        Self {
            is_anonymous: name.as_term().is_some_and(|term| term.head == Head::OwnName),
            name,
            place,
            earlier_places: SmallVec::new(),
            lineage: Lineage::empty(),
            layout: NO_FIELDS.clone(),
            values: Vec::new(),
            assertions: Vec::new(),
            has_failed: false,
            is_partial: false,
        }
    }

    pub fn mark_partial(&mut self) {
        (self.has_failed, self.is_partial) = (true, true);
    }
}

impl Evaluator<'_> {
    /// Without `arguments`, or if they lead to an error, the draft fails but still gets the fields.
    pub(super) fn inherit(
        &mut self,
        draft: &mut Draft,
        class: &Class,
        arguments: Eval<&Arguments<'_>>,
    ) {
        if draft.lineage.all.len() + class.lineage.all.len() > limits::SUPERCLASSES {
            draft.mark_partial();
            self.exceed(format!("there are more than {} superclasses", limits::SUPERCLASSES));
            return;
        }
        if draft.lineage.contains(&class.name) {
            let message = format!("`{}` is already a superclass", class.name);
            draft.has_failed = true;
            self.fail(Problem::new(&checks::DUPLICATE, self.site, message));
            return;
        }
        draft.lineage = draft.lineage.extended(&class.lineage);
        let values = arguments.and_then(|arguments| {
            self.spend(draft.lineage.all.len() / 2)?;
            let name = Some(&draft.name).filter(|name| !name.is_unset());
            let substitution = Substitution::of_template(arguments, name).in_record();
            for assertion in &class.assertions {
                draft.assertions.push(self.substitute_assertion(assertion, &substitution)?);
            }
            self.substitute_fields(&class.layout, &class.values, &substitution)
        });
        let mut verdict = values.as_ref().map(drop).map_err(|failed| *failed);
        let values = values.unwrap_or_else(|_| vec![Value::Unset; class.values.len()]);
        if draft.values.is_empty() {
            (draft.layout, draft.values) = (class.layout.clone(), values);
        } else {
            for (field, value) in class.layout.fields().iter().zip(values) {
                verdict = verdict.and(self.merge_field(draft, field, value));
            }
        }
        draft.has_failed |= verdict.is_err();
    }

    pub(super) fn add_field(&mut self, draft: &mut Draft, field: Field, value: Value) -> Eval<()> {
        let copied = if Arc::strong_count(&draft.layout) > 1 { draft.values.len() } else { 0 };
        Arc::make_mut(&mut draft.layout).push(field);
        draft.values.push(value);
        self.spend((1 + copied) * FIELD_STEPS)
    }

    fn merge_field(&mut self, draft: &mut Draft, field: &Field, value: Value) -> Eval<()> {
        let Some(position) = draft.layout.position(&field.name) else {
            return self.add_field(draft, field.clone(), value);
        };
        let first = &draft.layout.fields()[position];
        draft.values[position] = value.cast_for_field(&first.ty, field.place).map_err(|_| {
            let message = format!(
                "`{}` is inherited both as `{}` and as `{}`",
                field.name, first.ty, field.ty
            );
            let problem = Problem::new(&checks::TYPE_MISMATCH, self.site, message);
            self.fail(problem.related(first.place, "one field").related(field.place, "the other"))
        })?;
        Ok(())
    }

    pub(super) fn assignment(&mut self, binding: &Binding) -> Eval<Assignment> {
        let bits = self.positions(&binding.bits);
        let value = self.expression(&binding.value)?;
        Ok(Assignment {
            name: binding.name.text.clone(),
            name_place: self.place(binding.name.span),
            bits: bits?.into_iter().rev().collect(),
            value,
            value_place: self.place(binding.value.span),
        })
    }

    /// Applies the enclosing `let` statements.
    pub(super) fn apply_lets(&mut self, draft: &mut Draft) {
        if self.context.lets.is_empty() {
            return;
        }
        for assignment in &self.context.clone().lets {
            let verdict = match assignment {
                Ok(assignment) => self.assign(draft, assignment),
                Err(_) => Err(self.fail_silently()),
            };
            draft.has_failed |= verdict.is_err();
        }
    }

    pub(super) fn assign(&mut self, draft: &mut Draft, assignment: &Assignment) -> Eval<()> {
        let Assignment { name, bits, value, value_place, .. } = assignment;
        let position = self.field_position(draft, name, assignment.name_place)?;
        let field = &draft.layout.fields()[position];
        if !bits.is_empty() {
            draft.values[position] =
                self.with_bits_set(field, &draft.values[position], assignment)?;
            return Ok(());
        }
        if value.as_term().is_some_and(|term| matches!(&term.head, Head::Field(it) if it == name)) {
            let message = format!("`{name}` is set to itself");
            return Err(self.fail(Problem::new(&checks::UNRESOLVED, *value_place, message)));
        }
        self.spend_on_conversion(value, &field.ty)?;
        let cast = value.clone().cast_for_field(&field.ty, *value_place);
        draft.values[position] = cast.map_err(|_| self.misfit(field, &field.ty, assignment))?;
        Ok(())
    }

    pub(super) fn field_position(
        &mut self,
        draft: &Draft,
        name: &str,
        place: Place,
    ) -> Eval<usize> {
        draft.layout.position(name).ok_or_else(|| {
            if draft.is_partial {
                return self.fail_silently();
            }
            let mut problem =
                Problem::new(&checks::UNKNOWN_FIELD, place, format!("unknown field `{name}`"));
            if place.statement != draft.place.statement {
                problem = problem.related(draft.place, "this record does not inherit it");
            }
            self.fail(problem.suggesting(suggest::nearest(name, draft.layout.names()).cloned()))
        })
    }

    fn with_bits_set(
        &mut self,
        field: &Field,
        old: &Value,
        assignment: &Assignment,
    ) -> Eval<Value> {
        let Assignment { name, name_place, bits, value, value_place } = assignment;
        let mut refuse = |check, message| Err(self.fail(Problem::new(check, *name_place, message)));
        let Type::Bits(width) = field.ty else {
            let message = format!("`{name}` has type `{}`, which has no bits to set", field.ty);
            return refuse(&checks::TYPE_MISMATCH, message);
        };
        let mut is_set = vec![false; width as usize];
        for &bit in bits {
            match is_set.get_mut(bit as usize).map(|is_set| std::mem::replace(is_set, true)) {
                Some(false) => {}
                Some(true) => return refuse(&checks::DUPLICATE, format!("bit {bit} is set twice")),
                None => {
                    let message = format!("`{name}` of type `{}` has no bit {bit}", field.ty);
                    return refuse(&checks::INVALID_OPERATION, message);
                }
            }
        }
        let ty = Type::Bits(bits.len() as u32);
        let new =
            value.cast(&ty, *value_place).ok_or_else(|| self.misfit(field, &ty, assignment))?;
        self.spend(width as usize / 4)?;
        self.spend_on_bits(&new, bits.len())?;
        let mut merged: Vec<_> = (0..width).map(|index| old.bit(index)).collect();
        for (index, &bit) in bits.iter().enumerate() {
            merged[bit as usize] = new.bit(index as u32);
        }
        Ok(Value::bits(merged))
    }

    fn misfit(&mut self, field: &Field, ty: &Type, assignment: &Assignment) -> Failed {
        let found = describe(&assignment.value);
        let message = format!("expected `{ty}` for `{}`, found {found}", field.name);
        let problem = Problem::new(&checks::TYPE_MISMATCH, assignment.value_place, message);
        if field.place == assignment.name_place {
            return self.fail(problem);
        }
        self.fail(problem.related(field.place, "the field is declared here"))
    }
}
