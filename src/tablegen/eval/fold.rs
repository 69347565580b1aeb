//! Computes an operation if its operands allow it: numbers, choices and records.
//!
//! A fold gives `None` when it must wait. If the operation still waits when its def is complete,
//! that is reported then; so a mistake in a branch that is never taken is no error.

use std::cmp::Ordering;
use std::sync::Arc;

use arcstr::ArcStr;
use smallvec::SmallVec;

use super::budget::TERM_STEPS;
use super::problem::describe;
use super::substitute::Stage;
use super::{Eval, Evaluator};
use crate::tablegen::checks;
use crate::tablegen::model::{Def, Free, Head, Place, Term, Type, Value};
use crate::tablegen::syntax::Operator::{self, *};

pub(super) type Operands = SmallVec<[Value; 4]>;
pub(super) type Folded = Eval<Option<Value>>;

impl Evaluator<'_> {
    /// The result of an operation, or a term that stands for it.
    pub(super) fn apply(
        &mut self,
        head: &Head,
        operands: &[Value],
        ty: &Type,
        place: Place,
        stage: Stage<'_>,
    ) -> Eval<Value> {
        let value = match self.fold(head, operands, ty, place, stage)? {
            Some(value) => value,
            None => {
                self.spend(TERM_STEPS)?;
                Term::value(head.clone(), operands.into(), ty.clone(), place)
            }
        };
        self.within_limits(value)
    }

    pub(super) fn fold(
        &mut self,
        head: &Head,
        operands: &[Value],
        ty: &Type,
        place: Place,
        stage: Stage<'_>,
    ) -> Folded {
        match (head, operands) {
            (Head::Operator(operator), _) => {
                self.fold_operator(*operator, operands, ty, place, stage)
            }
            (Head::Instance(call), _) if !operands.iter().any(|it| it.has(Free::VARIABLES)) => {
                self.through([place], |this| this.instantiate(call, operands)).map(Some)
            }
            (Head::Member(name), [Value::Def(def)]) => self.fold_member(def, name, place),
            (Head::Bit(index), [whole]) => Ok(Some(whole.bit(*index))),
            (Head::Test(IsA, ty), [value]) => Ok(is_a(value, ty).map(|it| Value::Int(it.into()))),
            (Head::Test(_, ty), [Value::String(name) | Value::Code(name)]) => {
                self.fold_exists(name, ty, stage)
            }
            (Head::Loop(operator, level), _) => {
                self.fold_loop(*operator, *level, operands, ty, stage)
            }
            (Head::Element | Head::Slice | Head::Through, [left, right]) => {
                self.fold_subscript(head, left, right)
            }
            _ => Ok(None),
        }
    }

    fn fold_operator(
        &mut self,
        operator: Operator,
        operands: &[Value],
        ty: &Type,
        place: Place,
        stage: Stage<'_>,
    ) -> Folded {
        let number = |value: i64| Some(Value::Int(value));
        Ok(match (operator, operands) {
            (Add | And | Div | Mul | Or | Shl | Sra | Srl | Sub | Xor, _) => {
                self.fold_arithmetic(operator, operands, place)?.map(Value::Int)
            }
            (Not, [operand]) => operand.as_int().and_then(|it| number((it == 0).into())),
            (LogTwo, [operand]) => match operand.as_int() {
                Some(value @ ..=0) => {
                    return Err(self.invalid(place, format!("{value} has no logarithm")));
                }
                value => value.and_then(|value| number(value.ilog2().into())),
            },
            (Eq | Ne | Lt | Le | Gt | Ge, [left, right]) => {
                compare(operator, left, right).map(|holds| Value::Bit(holds.into()))
            }
            (If, [condition, then, otherwise]) => {
                condition.as_int().map(|truth| if truth != 0 { then } else { otherwise }.clone())
            }
            (Cond, _) => return self.fold_cond(operands, ty, place),
            (Cast, [operand]) => return self.fold_cast(operand, ty, place, stage),
            (Initialized, [operand]) if operand.is_concrete() => {
                number((!operand.is_unset()).into())
            }
            (Size, [operand]) => size(operand).and_then(|size| number(size as i64)),
            (Empty, [operand]) => size(operand).and_then(|size| number((size == 0).into())),
            (Instances, _) => return self.fold_instances(operands.first(), ty, place, stage),
            (
                Find | Interleave | Match | Repr | StrConcat | Subst | Substr | ToLower | ToUpper,
                _,
            ) => {
                return self.fold_string(operator, operands, place);
            }
            (
                Operator::Head | ListConcat | ListFlatten | ListRemove | ListSplat | Range | Tail,
                _,
            ) => {
                return self.fold_list(operator, operands, ty, place);
            }
            _ => return self.fold_dag(operator, operands, ty, place),
        })
    }

    fn fold_arithmetic(
        &mut self,
        operator: Operator,
        operands: &[Value],
        place: Place,
    ) -> Eval<Option<i64>> {
        let Some(mut result) = operands[0].as_int() else { return Ok(None) };
        for operand in &operands[1..] {
            let Some(right) = operand.as_int() else { return Ok(None) };
            result = match operator {
                Add => result.wrapping_add(right),
                Sub => result.wrapping_sub(right),
                Mul => result.wrapping_mul(right),
                Div if right == 0 => return Err(self.invalid(place, "division by zero")),
                Div => result
                    .checked_div(right)
                    .ok_or_else(|| self.invalid(place, "the quotient overflows"))?,
                And => result & right,
                Or => result | right,
                Xor => result ^ right,
                _ if !(0..64).contains(&right) => {
                    return Err(self.invalid(place, format!("cannot shift by {right} bits")));
                }
                Shl => result << right,
                Sra => result >> right,
                _ => (result.cast_unsigned() >> right).cast_signed(),
            };
        }
        Ok(Some(result))
    }

    fn fold_cond(&mut self, operands: &[Value], ty: &Type, place: Place) -> Folded {
        for [condition, value] in operands.as_chunks().0 {
            match condition.as_int() {
                None => return Ok(None),
                Some(0) => {}
                Some(_) => return Ok(Some(value.converted(ty).unwrap_or_else(|| value.clone()))),
            }
        }
        Err(self.invalid(place, "no condition of `!cond` is true"))
    }

    fn fold_member(&mut self, def: &Def, name: &str, place: Place) -> Folded {
        let Some(body) = def.body() else {
            let message = format!("a def cannot read its own `{name}` through its name");
            return Err(self.invalid(place, message));
        };
        Ok(body.get(name).filter(|value| value.is_concrete()).cloned())
    }

    fn fold_cast(&mut self, operand: &Value, ty: &Type, place: Place, stage: Stage<'_>) -> Folded {
        Ok(match (operand, ty) {
            (Value::Term(term), _) if term.ty == Type::Any => None,
            (Value::Def(def), Type::String) => Some(Value::String(def.name().clone())),
            (Value::Bit(_) | Value::Bits(_) | Value::Int(_), Type::String) => {
                operand.as_int().map(|value| Value::String(arcstr::format!("{value}")))
            }
            (Value::String(name) | Value::Code(name), Type::Record(_)) => {
                match self.def_in_sight(name, stage)?.map(Value::Def) {
                    Some(def) if !def.is_a(ty) => {
                        let message = format!("cannot convert {} to `{ty}`", describe(&def));
                        return Err(self.fail_from(&checks::BAD_CAST, place, message));
                    }
                    None if matches!(stage, Stage::Final(_)) => {
                        return Err(self.no_such_def(name, place));
                    }
                    def => def,
                }
            }
            _ => {
                self.spend_on_conversion(operand, ty)?;
                operand.converted(ty)
            }
        })
    }

    /// A def can name itself once it is complete.
    fn def_in_sight(&mut self, name: &ArcStr, stage: Stage<'_>) -> Eval<Option<Arc<Def>>> {
        Ok(self.def_named(name)?.or_else(|| match stage {
            Stage::Final(Some(record)) if record.def.name() == name => Some(record.def.clone()),
            _ => None,
        }))
    }

    fn fold_exists(&mut self, name: &ArcStr, ty: &Type, stage: Stage<'_>) -> Folded {
        Ok(match (self.def_in_sight(name, stage)?, stage) {
            (Some(def), _) => Some(Value::Int(Value::Def(def).is_a(ty).into())),
            (None, Stage::Final(_)) => self.trust_absence(name).map(|()| Some(Value::Int(0)))?,
            (None, _) => None,
        })
    }

    fn fold_instances(
        &mut self,
        pattern: Option<&Value>,
        ty: &Type,
        place: Place,
        stage: Stage<'_>,
    ) -> Folded {
        let pattern = pattern.map_or(Some(""), |pattern| pattern.as_text().map(ArcStr::as_str));
        let (Some(pattern), Some(class), Stage::Statement | Stage::Final(_)) =
            (pattern, ty.element(), stage)
        else {
            return Ok(None);
        };
        let pattern = self.regex(pattern, place)?;
        let mut members = self.read_members(class)?;
        members.retain(|def| pattern.is_match(def.name()));
        members.sort_by(|a, b| natural_order(a.name(), b.name()));
        let members: Vec<_> = members.into_iter().map(Value::Def).collect();
        Ok(Some(Value::list(members, class.clone())))
    }
}

pub(super) fn compare(operator: Operator, left: &Value, right: &Value) -> Option<bool> {
    let ordering = match (left, right) {
        (Value::Def(_), Value::Def(_)) => return Some((left == right) == (operator == Eq)),
        (Value::String(left) | Value::Code(left), _) => left.cmp(right.as_text()?),
        _ => left.as_int()?.cmp(&right.as_int()?),
    };
    Some(match ordering {
        Ordering::Less => matches!(operator, Ne | Lt | Le),
        Ordering::Equal => matches!(operator, Eq | Le | Ge),
        Ordering::Greater => matches!(operator, Ne | Gt | Ge),
    })
}

/// By bytes, except that a longer run of digits comes later: `r2` is before `r10`.
fn natural_order(a: &str, b: &str) -> Ordering {
    fn keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run))
    }
    keys(a).cmp(keys(b))
}

fn is_a(value: &Value, ty: &Type) -> Option<bool> {
    match (value, value.ty()) {
        (_, Type::Any) => None,
        (_, own) if own.converts_to(ty) => Some(true),
        // It may turn out to be of a subclass.
        (Value::Term(_), _) if matches!(ty, Type::Record(_)) => None,
        _ => Some(false),
    }
}

fn size(value: &Value) -> Option<usize> {
    match value {
        Value::String(text) | Value::Code(text) => Some(text.len()),
        Value::List(list) => Some(list.items.len()),
        Value::Dag(dag) => Some(dag.arguments().len()),
        _ => None,
    }
}
