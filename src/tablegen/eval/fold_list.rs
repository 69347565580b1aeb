//! Operations on lists, and the loops `!foreach`, `!filter` and `!foldl`.

use super::fold::{Folded, compare};
use super::substitute::{Stage, Substitution};
use super::{Eval, Evaluator};
use crate::tablegen::model::{Dag, Head, Place, Type, Value};
use crate::tablegen::syntax::Operator;

/// The body of a loop, with the level of its first variable.
#[derive(Clone, Copy)]
struct Step<'a> {
    body: &'a Value,
    level: u32,
    stage: Stage<'a>,
}

impl Evaluator<'_> {
    pub(super) fn fold_list(
        &mut self,
        operator: Operator,
        operands: &[Value],
        ty: &Type,
        place: Place,
    ) -> Folded {
        let element = || ty.element().cloned().unwrap_or(Type::Any);
        Ok(match (operator, operands) {
            (Operator::Head, [Value::List(list)]) => list.items.first().cloned(),
            (Operator::Tail, [Value::List(list)]) if !list.items.is_empty() => {
                self.spend(list.items.len())?;
                Some(Value::list(&list.items[1..], list.element.clone()))
            }
            (Operator::ListConcat, lists) => self.concatenated(lists, element())?,
            (Operator::ListFlatten, [Value::List(list)]) => match &list.element {
                Type::List(_) | Type::Any => self.concatenated(&list.items, element())?,
                _ => Some(operands[0].clone()),
            },
            (Operator::ListRemove, [Value::List(list), Value::List(unwanted)]) => {
                self.spend(list.items.len().saturating_mul(1 + unwanted.items.len() / 4))?;
                let is_wanted = |item: &&Value| {
                    unwanted.items.iter().all(|it| compare(Operator::Eq, item, it) != Some(true))
                };
                let kept: Vec<_> = list.items.iter().filter(is_wanted).cloned().collect();
                Some(Value::list(kept, list.element.clone()))
            }
            (Operator::ListSplat, [item, count]) => match count.as_int().map(u64::try_from) {
                None => None,
                Some(Err(_)) => return Err(self.invalid(place, "the count is negative")),
                Some(Ok(count)) => {
                    let element = if item.is_unset() { element() } else { item.ty() };
                    Some(Value::list(vec![item.clone(); self.reserve(count)?], element))
                }
            },
            (Operator::Range, _) => return self.fold_range(operands, place),
            _ => None,
        })
    }

    fn concatenated(&mut self, lists: &[Value], element: Type) -> Folded {
        let lengths = lists.iter().map(|list| Some(list.as_list()?.len() as u64));
        let Some(length) = lengths.sum() else { return Ok(None) };
        let mut items = Vec::with_capacity(self.reserve(length)?);
        lists.iter().for_each(|list| items.extend_from_slice(list.parts()));
        Ok(Some(Value::list(items, element)))
    }

    fn fold_range(&mut self, operands: &[Value], place: Place) -> Folded {
        let numbers: Option<Vec<i64>> = match operands {
            [Value::List(list)] => Some(vec![list.items.len() as i64]),
            _ => operands.iter().map(Value::as_int).collect(),
        };
        let (start, end, step) = match numbers.as_deref() {
            Some(&[end]) => (0, end, 1),
            Some(&[start, end]) => (start, end, 1),
            Some(&[_, _, 0]) => return Err(self.invalid(place, "the step of `!range` is 0")),
            Some(&[start, end, step]) => (start, end, step),
            _ => return Ok(None),
        };
        let distance = if (start < end) == (step > 0) { start.abs_diff(end) } else { 0 };
        let count = self.reserve(distance.div_ceil(step.unsigned_abs()))? as i64;
        let number = |index: i64| Value::Int(start.wrapping_add(index.wrapping_mul(step)));
        Ok(Some(Value::list((0..count).map(number).collect::<Box<_>>(), Type::Int)))
    }

    pub(super) fn fold_subscript(&mut self, head: &Head, left: &Value, right: &Value) -> Folded {
        let item =
            |index: &Value| left.as_list()?.get(usize::try_from(index.as_int()?).ok()?).cloned();
        Ok(match (head, left, right) {
            (Head::Element, ..) => item(right),
            (Head::Slice, Value::List(list), Value::List(indices)) => {
                self.spend(indices.items.len())?;
                let items: Option<Box<_>> = indices.items.iter().map(item).collect();
                items.map(|items| Value::list(items, list.element.clone()))
            }
            (Head::Through, ..) => {
                let Some((first, last)) = left.as_int().zip(right.as_int()) else {
                    return Ok(None);
                };
                self.reserve(first.abs_diff(last))?;
                Some(Value::list(
                    through(first, last).map(Value::Int).collect::<Box<_>>(),
                    Type::Int,
                ))
            }
            _ => None,
        })
    }

    pub(super) fn fold_loop(
        &mut self,
        operator: Operator,
        level: u32,
        operands: &[Value],
        ty: &Type,
        stage: Stage<'_>,
    ) -> Folded {
        let Some((body, inputs)) = operands.split_last() else { return Ok(None) };
        let step = Step { body, level, stage };
        Ok(Some(match (operator, inputs) {
            (Operator::Foreach, [Value::Dag(dag)]) => self.map_dag(dag, step)?,
            (Operator::Foreach, [Value::List(list)]) => {
                let mut items = Vec::with_capacity(list.items.len());
                for item in &list.items {
                    items.push(self.step(step, &[item])?);
                }
                Value::list(items, ty.element().cloned().unwrap_or(Type::Any))
            }
            (Operator::Filter, [Value::List(list)]) => {
                let mut items = Vec::new();
                for item in &list.items {
                    match self.step(step, &[item])?.as_int() {
                        None => return Ok(None),
                        Some(0) => {}
                        Some(_) => items.push(item.clone()),
                    }
                }
                Value::list(items, ty.element().cloned().unwrap_or(Type::Any))
            }
            (Operator::Foldl, [start, Value::List(list)]) => list
                .items
                .iter()
                .try_fold(start.clone(), |sum, item| self.step(step, &[&sum, item]))?,
            _ => return Ok(None),
        }))
    }

    fn step(&mut self, step: Step<'_>, values: &[&Value]) -> Eval<Value> {
        self.spend(1)?;
        self.substitute(step.body, &Substitution::of_bound(step.level, values, step.stage))
    }

    /// Maps the operator and the arguments, and goes into the arguments that are dags.
    fn map_dag(&mut self, dag: &Dag, step: Step<'_>) -> Eval<Value> {
        let parts = dag.parts.iter().enumerate().map(|(position, part)| match part {
            Value::Dag(inner) if position > 0 => self.deeper(|this| this.map_dag(inner, step)),
            _ => self.step(step, &[part]),
        });
        Ok(Value::dag(parts.collect::<Eval<Box<_>>>()?, dag.names.clone()))
    }
}

/// Counts up or down, and includes both ends.
pub(super) fn through(first: i64, last: i64) -> impl Iterator<Item = i64> {
    let direction = if first <= last { 1 } else { -1 };
    std::iter::successors(Some(first), move |&number| (number != last).then(|| number + direction))
}
