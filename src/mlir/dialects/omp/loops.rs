//! The rules of loops and of the ops that wrap them.

use crate::mlir::dialects::prelude::*;

const WRAPPER: &str = "LoopWrapperInterface";

pub fn nest(op: Op<'_>) -> Option<()> {
    let bounds = op.group("loop_lower_bounds");
    op.require(!bounds.is_empty(), "needs at least one loop")?;
    let variables = op.regions().next()?.arguments()?;
    op.require_types("loop variable", &variables, types_of(&bounds), ("its bounds", op.span()))?;
    let collapsed = op.attr("collapse_num_loops").and_then(|count| count.integer()).unwrap_or(0);
    op.require(collapsed <= bounds.len() as i64, "cannot collapse more loops than it has")?;
    let tiled = op.attr("tile_sizes").and_then(|sizes| sizes.length()).unwrap_or(0);
    op.require(tiled <= bounds.len(), "cannot tile more loops than it has")?;
    let parent = op.parent().filter(|parent| parent.info.is_some())?;
    op.require(
        parent.has_trait(WRAPPER),
        "must be directly in a loop wrapper, such as `omp.wsloop`",
    )
}

pub fn canonical(op: Op<'_>) -> Option<()> {
    let (variables, count) = (op.regions().next()?.arguments()?, op.group("tripCount"));
    op.require_types("region argument", &variables, types_of(&count), ("its trip count", op.span()))
}

pub fn tile(op: Op<'_>) -> Option<()> {
    let (loops, generated) = (op.group("applyees").len(), op.group("generatees").len());
    op.require(loops > 0, "needs at least one loop")?;
    op.require_count("size", op.group("sizes").len(), loops)?;
    if generated == 0 { Some(()) } else { op.require_count("generated loop", generated, 2 * loops) }
}

/// A wrapper holds one op: a loop nest or another wrapper. Wrappers that are stacked are marked.
pub fn wrapper(op: Op<'_>) -> Option<()> {
    let statements = op.regions().next()?.statements().filter(|inner| !inner.data.is_label());
    let inner = statements.take(2).map(Op::strict).collect::<Option<Vec<_>>>()?;
    let wanted = "must hold just one op, an `omp.loop_nest` or another loop wrapper";
    let [inner] = inner[..] else { return op.fail(wanted) };
    inner.info?;
    op.require(inner.is("omp.loop_nest") || inner.has_trait(WRAPPER), wanted)?;
    if !matches!(op.name(), "omp.wsloop" | "omp.simd" | "omp.distribute" | "omp.taskloop") {
        return Some(());
    }
    let is_wrapped = matches!(op.name(), "omp.wsloop" | "omp.simd")
        && op.parent().filter(|parent| parent.info.is_some())?.has_trait(WRAPPER);
    match (is_wrapped || inner.has_trait(WRAPPER), op.attr("omp.composite")) {
        (true, None) => {
            op.fail("is stacked with another loop wrapper, so it needs `omp.composite`")
        }
        (false, Some(_)) => {
            op.fail("is the only wrapper of its loop, so it cannot be `omp.composite`")
        }
        _ => Some(()),
    }
}
