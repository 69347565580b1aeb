//! The rules of `affine`'s ops.

use super::scope::{self, Scope};
use crate::base::count;
use crate::ir::{AffineMap, DYNAMIC, Signedness, Type, TypeKind};
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Value;
use shapes::{regions, shaped};

pub fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "apply" => apply,
        "min" | "max" => |op| {
            let map = op.attr("map")?.affine_map()?;
            op.require_count("operand", op.operands().len(), map.inputs())?;
            op.require(!map.results.is_empty(), "needs a map with at least one result")
        },
        "for" => verify_for,
        "if" => verify_if,
        "parallel" => parallel,
        "yield" => verify_yield,
        "load" | "store" => |op| {
            let value = op.ty("result").or(op.ty("value"))?;
            op.require_type("its value", value, op.ty("memref")?.element()?)?;
            access(op)
        },
        "vector_load" | "vector_store" => |op| {
            let vector = op.ty("result").or(op.ty("value"))?;
            op.require_type(
                "the element type of its vector",
                vector.element()?,
                op.ty("memref")?.element()?,
            )?;
            access(op)
        },
        "prefetch" => access,
        "delinearize_index" => |op| {
            let basis = basis(op, "result", op.results().len())?;
            op.require(
                basis.iter().all(|&size| size > 0 || size == DYNAMIC),
                "needs a basis of positive sizes",
            )
        },
        "linearize_index" => |op| basis(op, "subscript", op.group("multi_index").len()).map(drop),
        _ => return None,
    })
}

/// `values` must be the inputs of `map`.
fn takes<'a>(op: Op<'a>, map: &AffineMap, values: &[Value<'a>]) -> Option<()> {
    op.require_count("affine operand", values.len(), map.inputs())?;
    // A prefetch takes a dimension in the place of a symbol too.
    scope::require_valid(op, if op.is("affine.prefetch") { u32::MAX } else { map.dims }, values)
}

fn apply(op: Op<'_>) -> Option<()> {
    let (map, operands) = (op.attr("map")?.affine_map()?, op.operands());
    op.require_count("operand", operands.len(), map.inputs())?;
    op.require(
        map.results.len() == 1,
        format_args!("needs a map with one result, but it has {}", map.results.len()),
    )?;
    // It may also compute with values that are not affine at all.
    let symbols = operands.get(map.dims as usize..).filter(|symbols| !symbols.is_empty())?;
    let scope = Scope::around(op);
    let varies = |&&value: &&Value<'_>| {
        scope.is_symbol(value) == Some(false) && scope.is_dimension(value) == Some(true)
    };
    scope::refuse_symbol(op, *symbols.iter().find(varies)?)
}

fn access(op: Op<'_>) -> Option<()> {
    let map = op.attr("map")?.affine_map()?;
    shaped::require_subscripts(op, op.ty("memref")?, map.results.len())?;
    takes(op, map, &op.group("indices"))
}

/// The basis, which may leave out the size of the outermost of `found` things.
fn basis(op: Op<'_>, noun: &str, found: usize) -> Option<crate::ir::Dims> {
    let basis = shaped::mixed_list(op, "size", "static_basis", "dynamic_basis")?;
    op.require(
        (basis.len()..=basis.len() + 1).contains(&found),
        format_args!(
            "needs {} or one more for its basis, but has {found}",
            count(basis.len(), noun)
        ),
    )?;
    Some(basis)
}

fn verify_yield(op: Op<'_>) -> Option<()> {
    let parent = op.any_parent();
    let may_end = |parent: Op<'_>| {
        parent.info.is_none() && parent.strict().is_none()
            || matches!(parent.name(), "affine.for" | "affine.if" | "affine.parallel")
    };
    op.require(
        parent.is_some_and(may_end),
        "must be directly in `affine.for`, `affine.if` or `affine.parallel`",
    )?;
    let parent = parent?.strict()?;
    let source = (format_args!("its `{}`", parent.name()), parent.span());
    op.require_types("operand", &op.operands(), types_of(&parent.results()), source)
}

/// An `affine.yield` that is written checks itself.
fn yields_if_needed(op: Op<'_>) -> Option<()> {
    let mut open = op.regions().filter(|&region| regions::is_left_open(region));
    let results = Some(op.results()).filter(|results| !results.is_empty())?;
    regions::yields(op, open.next()?, "affine.yield", &results)
}

fn verify_for(op: Op<'_>) -> Option<()> {
    for (key, operands) in
        [("lowerBoundMap", "lowerBoundOperands"), ("upperBoundMap", "upperBoundOperands")]
    {
        let map = op.attr(key)?.affine_map()?;
        op.require(!map.results.is_empty(), "needs bounds with at least one result")?;
        scope::require_valid(op, map.dims, &op.group(operands))?;
    }
    let initial = op.group("inits");
    op.require_types("result", &op.results(), types_of(&initial), ("`iter_args`", op.span()))?;
    let wanted: Vec<_> = [TypeId::INDEX].into_iter().chain(types_of(&initial)).collect();
    let arguments = op.regions().next()?.arguments()?;
    op.require_types("region argument", &arguments, wanted.into_iter(), ("the loop", op.span()))?;
    yields_if_needed(op)
}

fn verify_if(op: Op<'_>) -> Option<()> {
    takes(op, op.attr("condition")?.integer_set()?, &op.operands())?;
    op.require(
        op.results().is_empty() || op.region("elseRegion").is_some_and(|region| !region.is_empty()),
        "has results, so it needs an `else` region",
    )?;
    yields_if_needed(op)
}

fn parallel(op: Op<'_>) -> Option<()> {
    let (variables, operands) = (op.regions().next()?.arguments()?.len(), op.operands());
    op.require_count("step", op.attr("steps")?.length()?, variables)?;
    let mut rest = &operands[..];
    for (noun, map, groups) in [
        ("lower bound", "lowerBoundsMap", "lowerBoundsGroups"),
        ("upper bound", "upperBoundsMap", "upperBoundsGroups"),
    ] {
        let (map, groups) = (op.attr(map)?.affine_map()?, op.attr(groups)?.integers()?);
        op.require_count(noun, groups.len(), variables)?;
        op.require(!groups.contains(&0), format_args!("needs an expression in each {noun}"))?;
        op.require(
            groups.iter().copied().fold(0, i64::wrapping_add) == map.results.len() as i64,
            format_args!("needs the groups of its {noun}s to cover the results of their map"),
        )?;
        let (own, others) = rest.split_at_checked(map.inputs())?;
        scope::require_valid(op, map.dims, own)?;
        rest = others;
    }
    let (reductions, results) = (op.attr("reductions")?.items()?, op.results());
    op.require_count("reduction", reductions.len(), results.len())?;
    for (reduction, result) in reductions.zip(&results) {
        let (kind, ty) = (shapes::atomic::kind(reduction)?, result.ty);
        op.require(can_reduce(kind, ty)?, format_args!("cannot reduce `{ty}` with `{kind}`"))?;
    }
    yields_if_needed(op)
}

fn can_reduce(kind: &str, ty: Type<'_>) -> Option<bool> {
    let signedness = ty.integer().map(|(signedness, _)| signedness);
    Some(match kind {
        _ if matches!(ty.kind(), TypeKind::Unknown | TypeKind::Dialect(_)) => return None,
        "assign" => true,
        "maxnumf" | "minnumf" | "xori" => false,
        "maxs" | "mins" => signedness == Some(Signedness::Signed),
        "maxu" | "minu" => signedness == Some(Signedness::Unsigned),
        _ if kind.ends_with('f') => ty.is_float(),
        _ => ty.is_integer(),
    })
}
