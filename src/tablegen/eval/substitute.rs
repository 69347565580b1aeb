//! Puts values in the place of unknowns, and computes what that makes computable.

use smallvec::SmallVec;

use super::arguments::Arguments;
use super::complete::Completion;
use super::problem::describe;
use super::{Eval, Evaluator};
use crate::tablegen::checks;
use crate::tablegen::model::{Assertion, Field, Free, Head, Layout, Term, Value};
use crate::tablegen::syntax::Operator;

/// All replacements are made at once: a value that is put in is not searched again.
#[derive(Clone, Copy, Default)]
pub(super) struct Substitution<'a> {
    unknowns: Free,
    arguments: Option<&'a Arguments<'a>>,
    name: Option<&'a Value>,
    pub iterators: &'a [(u64, &'a Value)],
    /// The level of the first bound variable, and the values of that one and the next.
    bound: (u32, &'a [&'a Value]),
    stage: Stage<'a>,
}

/// How long a look-up of other defs may be put off.
#[derive(Clone, Copy, Default)]
pub(super) enum Stage<'a> {
    /// Outside any record.
    #[default]
    Statement,
    /// In a record that is not complete.
    Record,
    /// This is the last chance.
    Final(Option<&'a Completion<'a>>),
}

impl<'a> Substitution<'a> {
    pub fn of_template(arguments: &'a Arguments<'a>, name: Option<&'a Value>) -> Self {
        let unknowns = if name.is_some() { Free::PARAMETER | Free::NAME } else { Free::PARAMETER };
        Self { unknowns, arguments: Some(arguments), name, ..Self::default() }
    }

    /// The body of a bang operator's loop is never final: what it cannot find may be in a branch
    /// that is not taken.
    pub fn of_bound(level: u32, values: &'a [&'a Value], stage: Stage<'_>) -> Self {
        let stage = if let Stage::Statement = stage { Stage::Statement } else { Stage::Record };
        let unknowns = Free::bound(level, values.len() as u32);
        Self { unknowns, bound: (level, values), stage, ..Self::default() }
    }

    pub fn with_iterators(self, iterators: &'a [(u64, &'a Value)]) -> Self {
        Self { unknowns: self.unknowns | Free::ITERATOR, iterators, ..self }
    }

    pub fn in_record(self) -> Self {
        Self { stage: Stage::Record, ..self }
    }

    pub fn finally(self, record: Option<&'a Completion<'a>>) -> Self {
        let unknowns = self.unknowns | Free::DEFERRED | Free::FIELD;
        Self { unknowns, stage: Stage::Final(record), ..self }
    }

    pub fn affects(&self, value: &Value) -> bool {
        value.has(self.unknowns)
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn substitute(&mut self, value: &Value, with: &Substitution<'_>) -> Eval<Value> {
        if with.affects(value) { self.substitute_inside(value, with) } else { Ok(value.clone()) }
    }

    fn substitute_inside(&mut self, value: &Value, with: &Substitution<'_>) -> Eval<Value> {
        self.spend(1 + value.parts().len())?;
        self.deeper(|this| {
            let new = match value {
                Value::Term(term) if term.operands.is_empty() => {
                    return Ok(this.replacement(term, with)?.unwrap_or_else(|| value.clone()));
                }
                Value::Term(term) => return this.substitute_term(term, with),
                Value::Bits(bits) => this.substitute_bits(&bits.items, with)?,
                Value::List(list) => {
                    Value::list(this.substitute_all(&list.items, with)?, list.element.clone())
                }
                Value::Dag(dag) => {
                    Value::dag(this.substitute_all(&dag.parts, with)?, dag.names.clone())
                }
                _ => value.clone(),
            };
            this.within_limits(new)
        })
    }

    fn substitute_all(&mut self, values: &[Value], with: &Substitution<'_>) -> Eval<Vec<Value>> {
        let mut new = Vec::with_capacity(values.len());
        for value in values {
            new.push(self.substitute(value, with)?);
        }
        Ok(new)
    }

    /// The value of a term without operands.
    fn replacement(&mut self, term: &Term, with: &Substitution<'_>) -> Eval<Option<Value>> {
        Ok(match (&term.head, with.stage) {
            (Head::Parameter(position, _), _) => return self.argument(*position as usize, with),
            (Head::Name, _) => with.name.cloned(),
            (Head::Iterator(id, _), _) => {
                with.iterators.iter().rfind(|(own, _)| own == id).map(|&(_, value)| value.clone())
            }
            (Head::Bound(level, _), _) => {
                let (first, values) = with.bound;
                values.get(level.wrapping_sub(first) as usize).map(|&value| value.clone())
            }
            (Head::Field(name), Stage::Final(Some(record))) => {
                return self.field_value(record, name);
            }
            (Head::Own, Stage::Final(Some(record))) => Some(Value::Def(record.def.clone())),
            (Head::OwnName, Stage::Final(Some(record))) => {
                Some(Value::String(record.def.name().clone()))
            }
            (head, stage) => return self.fold(head, &[], &term.ty, term.place, stage),
        })
    }

    fn argument(&mut self, position: usize, with: &Substitution<'_>) -> Eval<Option<Value>> {
        let Some(arguments) = with.arguments else { return Ok(None) };
        let Some(slot) = arguments.values.get(position) else { return Ok(None) };
        if let (None, Some(default)) = (slot.get(), &arguments.parameters[position].default) {
            let value = self.substitute(default, with)?;
            slot.get_or_init(|| value);
        }
        Ok(slot.get().cloned())
    }

    fn substitute_term(&mut self, term: &Term, with: &Substitution<'_>) -> Eval<Value> {
        let mut operands = SmallVec::<[Value; 4]>::with_capacity(term.operands.len());
        let first = self.substitute(&term.operands[0], with)?;
        // What is not needed is not computed: it may be an error, or recur without end.
        match (&term.head, first.as_int()) {
            (Head::Operator(Operator::If), Some(truth)) => {
                return self.substitute(&term.operands[if truth != 0 { 1 } else { 2 }], with);
            }
            (Head::Operator(Operator::And), Some(0)) => return Ok(Value::Int(0)),
            (Head::Operator(Operator::Or), Some(-1)) => return Ok(Value::Int(-1)),
            _ => operands.push(first),
        }
        for operand in &term.operands[1..] {
            operands.push(self.substitute(operand, with)?);
        }
        self.apply(&term.head, operands, &term.ty, term.place, with.stage)
    }

    fn substitute_bits(&mut self, bits: &[Value], with: &Substitution<'_>) -> Eval<Value> {
        let mut new = Vec::with_capacity(bits.len());
        // Neighbouring bits mostly come from one value.
        let mut last: Option<(&Value, Value)> = None;
        for bit in bits {
            let (whole, index) = match bit.as_term() {
                Some(Term { head: Head::Bit(index), operands, .. }) => (&operands[0], *index),
                _ => (bit, 0),
            };
            let known = last.take().filter(|(known, _)| *known == whole);
            let (_, replaced) = last.insert(match known {
                Some(known) => known,
                None => (whole, self.substitute(whole, with)?),
            });
            new.push(match replaced.bit(index) {
                // A def keeps its references to the unset bits of its fields.
                Value::Unset if matches!(with.stage, Stage::Final(Some(_))) => bit.clone(),
                replaced => replaced,
            });
        }
        Ok(Value::bits(new))
    }

    pub(super) fn substitute_fields(
        &mut self,
        layout: &Layout,
        values: &[Value],
        with: &Substitution<'_>,
    ) -> Eval<Vec<Value>> {
        self.spend(values.len())?;
        let mut new = Vec::with_capacity(values.len());
        for (field, value) in layout.fields().iter().zip(values) {
            new.push(match with.affects(value) {
                true => self.substitute_field(field, value, with)?,
                false => value.clone(),
            });
        }
        Ok(new)
    }

    pub(super) fn substitute_field(
        &mut self,
        field: &Field,
        value: &Value,
        with: &Substitution<'_>,
    ) -> Eval<Value> {
        self.substitute_inside(value, with)?.cast_for_field(&field.ty, field.place).map_err(
            |value| {
                let message = format!(
                    "expected `{}` for `{}`, found {}",
                    field.ty,
                    field.name,
                    describe(&value)
                );
                self.fail_from(&checks::TYPE_MISMATCH, field.place, message)
            },
        )
    }

    pub(super) fn substitute_assertion(
        &mut self,
        assertion: &Assertion,
        with: &Substitution<'_>,
    ) -> Eval<Assertion> {
        let Assertion { condition, message, place } = assertion;
        let condition = condition.as_ref().map(|it| self.substitute(it, with)).transpose()?;
        Ok(Assertion { condition, message: self.substitute(message, with)?, place: *place })
    }
}
