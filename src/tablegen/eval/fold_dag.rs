//! Operations on dags.

use arcstr::ArcStr;

use super::fold::Folded;
use super::problem::describe;
use super::{Eval, Evaluator};
use crate::tablegen::checks;
use crate::tablegen::model::{Brief, Dag, Place, Type, Value};
use crate::tablegen::syntax::Operator;

impl Evaluator<'_> {
    pub(super) fn fold_dag(
        &mut self,
        operator: Operator,
        operands: &[Value],
        ty: &Type,
        place: Place,
    ) -> Folded {
        let (dag, rest) = match (operator, operands) {
            (Operator::Con, _) => return self.fold_con(operands, place),
            (Operator::Dag, [head, arguments, names]) => {
                return self.build_dag(head, arguments, names, place);
            }
            (_, [Value::Dag(dag), rest @ ..]) => (dag, rest),
            _ => return Ok(None),
        };
        self.spend(dag.parts.len())?;
        let position = match (operator, rest) {
            (
                Operator::GetDagArg
                | Operator::GetDagName
                | Operator::SetDagArg
                | Operator::SetDagName,
                [key, ..],
            ) => match self.part_position(dag, key, place)? {
                Some(position) => position,
                None => return Ok(None),
            },
            _ => 0,
        };
        let part = &dag.parts[position];
        Ok(match (operator, rest.last()) {
            (Operator::GetDagOp, _) if part.is_a(ty) => Some(part.clone()),
            (Operator::GetDagOp, _) if part.is_concrete() => {
                let message = format!("cannot convert the operator {} to `{ty}`", describe(part));
                return Err(self.fail_from(&checks::BAD_CAST, place, message));
            }
            (Operator::GetDagArg, _) => {
                Some(if part.ty().converts_to(ty) { part.clone() } else { Value::Unset })
            }
            (Operator::GetDagName | Operator::GetDagOpName, _) => {
                Some(dag.names[position].clone().map_or(Value::Unset, Value::String))
            }
            (Operator::SetDagOp, Some(new @ Value::Def(_))) => Some(Value::dag(
                replaced(&dag.parts, 0, new.clone()),
                replaced(&dag.names, 0, None),
            )),
            (Operator::SetDagArg, Some(new)) => {
                Some(Value::dag(replaced(&dag.parts, position, new.clone()), dag.names.clone()))
            }
            (Operator::SetDagName | Operator::SetDagOpName, Some(new)) => as_name(new)
                .map(|name| Value::dag(dag.parts.clone(), replaced(&dag.names, position, name))),
            _ => None,
        })
    }

    /// Where in the parts the argument with an index or a name is.
    fn part_position(&mut self, dag: &Dag, key: &Value, place: Place) -> Eval<Option<usize>> {
        let index = match (key.as_int(), key.as_text()) {
            (Some(index), _) => {
                usize::try_from(index).ok().filter(|it| *it < dag.arguments().len())
            }
            (_, Some(key)) => dag.arguments().position(|(name, _)| name.as_ref() == Some(key)),
            _ => return Ok(None),
        };
        match index {
            Some(index) => Ok(Some(index + 1)),
            None => Err(self.invalid(place, format!("the dag has no argument `{}`", Brief(key)))),
        }
    }

    fn fold_con(&mut self, operands: &[Value], place: Place) -> Folded {
        let dags: Option<Vec<&Dag>> = operands.iter().map(Value::as_dag).collect();
        let Some(dags) = dags else { return Ok(None) };
        let length = self.reserve(dags.iter().map(|dag| dag.parts.len() as u64).sum())?;
        let (mut parts, mut names) = (Vec::with_capacity(length), Vec::with_capacity(length));
        parts.push(Value::Unset);
        names.push(dags.iter().find_map(|dag| dag.names[0].clone()));
        for dag in dags {
            match (&parts[0], dag.operator()) {
                (_, Value::Unset) => {}
                (Value::Unset, own @ Value::Def(_)) => parts[0] = own.clone(),
                (first, own @ Value::Def(_)) if first != own => {
                    let message =
                        format!("`!con` joins dags of `{}` and `{}`", Brief(first), Brief(own));
                    return Err(self.invalid(place, message));
                }
                (_, Value::Def(_)) => {}
                _ => return Ok(None),
            }
            parts.extend_from_slice(&dag.parts[1..]);
            names.extend_from_slice(&dag.names[1..]);
        }
        Ok(Some(Value::dag(parts, names)))
    }

    fn build_dag(
        &mut self,
        head: &Value,
        arguments: &Value,
        names: &Value,
        place: Place,
    ) -> Folded {
        let count = match (arguments, names) {
            (Value::List(a), Value::List(b)) if a.items.len() != b.items.len() => {
                let message =
                    format!("`!dag` has {} arguments and {} names", a.items.len(), b.items.len());
                return Err(self.invalid(place, message));
            }
            (Value::List(list), Value::List(_) | Value::Unset)
            | (Value::Unset, Value::List(list)) => list.items.len(),
            _ => return Ok(None),
        };
        self.spend(2 * count)?;
        let item =
            |list: &Value, index: usize| list.parts().get(index).cloned().unwrap_or_default();
        let names = (0..count).map(|index| as_name(&item(names, index)));
        let names: Option<Vec<_>> = std::iter::once(Some(None)).chain(names).collect();
        let parts =
            std::iter::once(head.clone()).chain((0..count).map(|index| item(arguments, index)));
        Ok(names.map(|names| Value::dag(parts.collect::<Box<_>>(), names)))
    }
}

/// `?` stands for no name.
fn as_name(value: &Value) -> Option<Option<ArcStr>> {
    if value.is_unset() { Some(None) } else { value.as_text().cloned().map(Some) }
}

fn replaced<T: Clone>(items: &[T], position: usize, new: T) -> Vec<T> {
    let mut items = items.to_vec();
    items[position] = new;
    items
}
