//! The traits of `OpBase.td` that tie the types of all operands and results together.

use crate::ir::{DYNAMIC, Shape, Type, TypeKind};
use crate::mlir::checks;
use crate::mlir::language::{OpInfo, Traits};
use crate::mlir::view::Op;

const TYPE_TRAITS: Traits = Traits::SAME_TYPE_OPERANDS
    .union(Traits::SAME_TYPE)
    .union(Traits::SAME_OPERAND_SHAPE)
    .union(Traits::SAME_SHAPE)
    .union(Traits::SAME_OPERAND_ELEMENT)
    .union(Traits::SAME_ELEMENT)
    .union(Traits::SAME_RANK)
    .union(Traits::ELEMENTWISE)
    .union(Traits::BROADCASTABLE)
    .union(Traits::FLOAT_RESULTS);

pub fn check<'a>(op: Op<'a>, info: OpInfo<'a>) -> Option<()> {
    if !info.has(TYPE_TRAITS) {
        return Some(());
    }
    let (uses, values) = (op.data.uses.of(&op.unit.uses), op.data.values.of(&op.unit.values));
    let ids = uses.iter().map(|used| used.ty).chain(values.iter().map(|value| value.ty));
    if !info.has(Traits::FLOAT_RESULTS)
        && uses.first().is_some_and(|first| ids.clone().all(|ty| ty == first.ty))
    {
        return Some(());
    }
    // A dialect's own type may be shaped in ways that we cannot see.
    let all: Vec<_> = ids.map(|ty| op.context().ty(ty)).collect();
    let is_opaque = |ty: &Type<'_>| matches!(ty.kind(), TypeKind::Dialect(_) | TypeKind::Unknown);
    let (operands, results) = all.split_at(uses.len());
    let agree = |traits, types: &[Type<'a>], what: &str, clash: fn(Type<'a>, Type<'a>) -> bool| {
        let pairs =
            types.iter().take(4).flat_map(|&first| types.iter().map(move |&other| (first, other)));
        let Some((a, b)) = pairs.filter(|_| info.has(traits)).find(|&(a, b)| clash(a, b)) else {
            return Some(());
        };
        let parts = if types.len() == operands.len() { "operands" } else { "operands and results" };
        op.fail_as(
            &checks::TYPE_MISMATCH,
            op.span(),
            format!(
                "the {parts} of `{}` must have the same {what}, but `{a}` and `{b}` differ",
                op.name()
            ),
        )
    };
    agree(Traits::SAME_TYPE_OPERANDS, operands, "type", Type::differs)?;
    if all.iter().any(is_opaque) {
        let is_plain = |ty: &Type<'_>| {
            crate::registry::expr::Class::Shaped.has_type(*ty, &op.facts(&op)) == Some(false)
        };
        return if all.iter().all(is_plain) {
            agree(Traits::SAME_TYPE, &all, "type", Type::differs)
        } else {
            Some(())
        };
    }
    agree(Traits::SAME_TYPE, &all, "type", |a, b| elements_clash(a, b) || shapes_clash(a, b))?;
    agree(Traits::SAME_OPERAND_SHAPE, operands, "shape", shapes_clash)?;
    agree(Traits::SAME_SHAPE, &all, "shape", shapes_clash)?;
    agree(Traits::SAME_OPERAND_ELEMENT, operands, "element type", elements_clash)?;
    agree(Traits::SAME_ELEMENT, &all, "element type", elements_clash)?;
    agree(Traits::SAME_RANK, &all, "rank", |a, b| {
        a.rank().zip(b.rank()).is_some_and(|(a, b)| a != b)
    })?;
    if let Some(other) = results
        .iter()
        .find(|ty| info.has(Traits::FLOAT_RESULTS) && !ty.element_or_self().is_float())
    {
        return op.fail_as(
            &checks::TYPE_CONSTRAINT,
            op.span(),
            format!("the results of `{}` must be floats, but one is `{other}`", op.name()),
        );
    }
    if info.has(Traits::ELEMENTWISE) {
        let is_mapped = |ty: &&Type<'_>| ty.is_tensor() || ty.is_vector();
        let mapped: Vec<_> = all.iter().filter(is_mapped).copied().collect();
        let (has_operand, mapped_results) =
            (operands.iter().any(|ty| is_mapped(&ty)), results.iter().filter(is_mapped).count());
        if !mapped.is_empty()
            && (!has_operand || mapped_results != results.len() || results.is_empty())
        {
            let message = format!(
                "`{}` is elementwise, so its results are vectors or tensors exactly if an operand is",
                op.name()
            );
            return op.fail_as(&checks::TYPE_MISMATCH, op.span(), message);
        }
        agree(Traits::ELEMENTWISE, &mapped, "shape", |a, b| {
            (a.container(), a.rank().is_some()) != (b.container(), b.rank().is_some())
                || shapes_clash(a, b)
        })?;
    }
    if info.has(Traits::BROADCASTABLE) { broadcast(op, operands, results) } else { Some(()) }
}

fn elements_clash(a: Type<'_>, b: Type<'_>) -> bool {
    a.element_or_self().differs(b.element_or_self())
}

/// Whether two types can never have one shape: `?` and `*` fit anything.
pub fn shapes_clash(a: Type<'_>, b: Type<'_>) -> bool {
    match (a.shape(), b.shape()) {
        (Some(a), Some(b)) => {
            a.len() != b.len()
                || a.iter().zip(b).any(|(&a, &b)| a != b && a != DYNAMIC && b != DYNAMIC)
        }
        _ => a.shaped().is_some() != b.shaped().is_some(),
    }
}

fn broadcast(op: Op<'_>, operands: &[Type<'_>], results: &[Type<'_>]) -> Option<()> {
    // Innermost dimension first, since that is where shapes are aligned.
    let mut joint: Vec<i64> = Vec::new();
    for shape in operands.iter().filter_map(|ty| ty.shape()) {
        joint.resize(joint.len().max(shape.len()), 1);
        for (known, &size) in joint.iter_mut().zip(shape.iter().rev()) {
            *known = match (*known, size) {
                (1, other) | (other, 1) | (DYNAMIC, other) | (other, DYNAMIC) => other,
                (a, b) if a == b => a,
                (a, b) => {
                    return op.fail_as(
                        &checks::TYPE_MISMATCH,
                        op.span(),
                        format!("`{}` cannot broadcast sizes {a} and {b}", op.name()),
                    );
                }
            };
        }
    }
    let fits = |shape: &[i64]| {
        shape.len() >= joint.len()
            && shape.iter().rev().zip(&joint).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
    };
    let wrong = results.iter().find(|ty| ty.shape().is_some_and(|shape| !fits(shape)))?;
    joint.reverse();
    op.fail_as(
        &checks::TYPE_MISMATCH,
        op.span(),
        format!(
            "the operands of `{}` broadcast to {}, but its result is `{wrong}`",
            op.name(),
            Shape(&joint)
        ),
    )
}
