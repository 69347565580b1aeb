//! Ops that pick operands, results or dimensions, and the tests inside `match.structured`.

use super::handles::Handle;
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Origin;

pub fn find(op: &str, def: &OpDef) -> Option<Verify> {
    Some(match op {
        "get_operand" | "get_result" => |op| positions(op, "raw_position_list"),
        "match.structured.body" => |op| {
            is_predicate(op);
            exclusive(op, &["reduction_position", "passthrough", "elementwise", "contraction"])?;
            op.require_count("op name in `contraction`", op.attr("contraction")?.length()?, 2)
        },
        "match.structured.dim" => |op| {
            is_predicate(op);
            exclusive(op, &["parallel", "reduction"])?;
            positions(op, "raw_dim_list")
        },
        "match.structured.init" | "match.structured.input" => |op| {
            is_predicate(op);
            exclusive(op, &["permutation", "projected_permutation"])?;
            positions(op, "raw_position_list")?;
            op.require(
                op.results().is_empty() || op.attr("raw_position_list")?.length()? <= 1,
                "can have a result only if it lists one position",
            )
        },
        "match.structured.result" => |op| {
            is_predicate(op);
            exclusive(op, &["any", "single"])?;
            let picks_user = op.attr("any").or(op.attr("single")).is_some();
            let kind = if picks_user { Handle::Operations } else { Handle::Values };
            let what = if picks_user { "with" } else { "without" };
            kind.require(
                op,
                format_args!("its result, {what} `any` or `single`,"),
                op.ty("result")?,
            )
        },
        _ if def.has_trait("StructuredOpPredicateOpTrait") => is_predicate,
        _ => return None,
    })
}

/// It must test the op that the `match.structured` around it has matched.
fn is_predicate(op: Op<'_>) -> Option<()> {
    let parent = op.parent().filter(|parent| parent.info.is_some())?;
    if !parent.is("transform.match.structured") {
        let message = format_args!(
            "`{}` must be directly in `transform.match.structured`, but it is in `{}`",
            op.name(),
            parent.name()
        );
        return op.fail_as(&checks::WRONG_PARENT, op.span(), message);
    }
    let origin = op.operands().first()?.origin()?;
    op.require(
        matches!(origin, Origin::Argument(owner, 0) if owner.at == parent.at),
        "can test only the argument of the `transform.match.structured` around it",
    )
}

fn exclusive(op: Op<'_>, names: &[&str]) -> Option<()> {
    let mut present = names.iter().filter(|name| op.attr(name).is_some());
    match (present.next(), present.next()) {
        (Some(first), Some(second)) => {
            op.fail(format_args!("cannot have both `{first}` and `{second}`"))
        }
        _ => Some(()),
    }
}

fn positions(op: Op<'_>, name: &str) -> Option<()> {
    exclusive(op, &["is_all", "is_inverted"])?;
    let list = op.attr(name)?.integers()?;
    op.require(
        list.is_empty() == op.attr("is_all").is_some(),
        "needs either `all` or a list of positions",
    )?;
    // MLIR notices a repeat only between neighbours.
    match list.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => op.fail(format_args!("lists the position {} twice", pair[0])),
        None => Some(()),
    }
}
