//! Functions and launches.

use super::values::AddressSpace;
use crate::base::{Diagnostic, count};
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::language::Traits;
use crate::mlir::view::{Lookup, Value};
use shapes::function::signature_of;

/// Whether `op` has the unit attribute `name`.
fn is_marked(op: Op<'_>, name: &str) -> bool {
    op.attr(name).is_some_and(|attr| [AttrId::UNIT, AttrId::UNKNOWN].contains(&attr.id))
}

pub fn function(op: Op<'_>) -> Option<()> {
    let (inputs, results) = signature_of(op)?;
    op.require(
        results.is_empty() || !is_marked(op, "gpu.kernel"),
        "is a kernel, so it cannot have results",
    )?;
    let body = op.regions().next()?;
    op.require(!body.is_empty(), "needs a body")?;
    attributions(op, &body.arguments()?, inputs.len())
}

/// After the first `fixed` arguments of the body come workgroup buffers, then private ones.
fn attributions(op: Op<'_>, arguments: &[Value<'_>], fixed: usize) -> Option<()> {
    let shared = op.attr("workgroup_attributions").map_or(Some(0), |count| count.integer())?;
    let first_private = fixed.checked_add(usize::try_from(shared).ok()?)?;
    op.require(
        arguments.len() >= first_private,
        format_args!(
            "needs at least {}, but has {}",
            count(first_private, "region argument"),
            arguments.len()
        ),
    )?;
    for (index, buffer) in arguments.iter().enumerate().skip(fixed) {
        let (wanted, word) = match index < first_private {
            true => (AddressSpace::Workgroup, "workgroup"),
            false => (AddressSpace::Private, "private"),
        };
        let ty = buffer.ty.known()?;
        op.require(
            ty.is_memref() && ty.rank().is_some(),
            format_args!("needs its {word} buffers to be ranked memrefs, but one is `{ty}`"),
        )?;
        let space = ty.shaped()?.memory_space.map(|space| op.context().attr(space));
        op.require(
            space.and_then(AddressSpace::of).is_none_or(|space| space == wanted),
            format_args!("needs its {word} buffers in `{word}` memory, but one is `{ty}`"),
        )?;
    }
    Some(())
}

/// How many of the three sizes of a cluster are given.
fn cluster_sizes(op: Op<'_>) -> usize {
    ["clusterSizeX", "clusterSizeY", "clusterSizeZ"].iter().filter_map(|name| op.get(name)).count()
}

pub fn launch(op: Op<'_>) -> Option<()> {
    let clusters = cluster_sizes(op);
    op.require(clusters == 0 || clusters == 3, "needs all three sizes of a cluster, or none")?;
    let body = op.regions().next()?;
    // The body has an id and a size for each axis of the grid, of a block and of a cluster.
    attributions(op, &body.arguments()?, 2 * (6 + clusters))?;
    // Ops that are no terminators, or that belong to another parent, have an error of their own.
    let leaves = |last: &Op<'_>| {
        last.data.successors.is_empty()
            && !last.is("gpu.terminator")
            && last
                .info
                .is_none_or(|info| info.has(Traits::TERMINATOR) && info.def.parents.is_empty())
    };
    let last = body.blocks().iter().filter_map(|block| block.ops.last()?.strict()).find(leaves)?;
    let message = format!("only `gpu.terminator` can leave a `gpu.launch`, not `{}`", last.name());
    op.report(
        Diagnostic::new(&checks::TERMINATOR, last.span(), message).related(op.span(), "the launch"),
    )
}

pub fn launch_function(op: Op<'_>) -> Option<()> {
    const CONTAINER: &str = "gpu.container_module";
    let module = op.ancestors().find(|outer| outer.is("builtin.module"));
    // An op that was not read in full may be a module, or may have the attribute.
    if op.ancestors().any(|outer| outer.info.is_none() && outer.strict().is_none()) {
        return None;
    } else if let Some(module) = module {
        module.strict()?;
    }
    let Some(module) = module.filter(|&module| is_marked(module, CONTAINER)) else {
        return op.fail(format_args!("must be in a module with the attribute `{CONTAINER}`"));
    };
    for size in ["clusterSizeY", "clusterSizeZ"] {
        if let Some((size, first)) = op.ty(size).zip(op.ty("clusterSizeX")) {
            op.require_type("each size of a cluster", size, first)?;
        }
    }
    // MLIR looks the kernel up only for launches directly in one of the module's functions.
    let holder = op.any_parent().filter(|holder| !holder.has(Traits::SYMBOL_TABLE))?;
    holder.any_parent().filter(|outer| outer.at == module.at)?;
    kernel(op, module)
}

fn kernel<'a>(op: Op<'a>, module: Op<'a>) -> Option<()> {
    let reference = op.attr("kernel")?;
    let path = reference.symbol_path()?;
    let find = |path| match op.find_in_table(Some(module), path) {
        Lookup::Found(found) => found.strict().filter(|found| found.info.is_some()),
        Lookup::Unknown => None,
        Lookup::Missing => {
            let message = format!("undefined symbol `{reference}`");
            op.fail_as(&checks::UNDEFINED_SYMBOL, op.attr_span("kernel"), message).and(None)
        }
    };
    let require = |holds: bool, target: Op<'_>, what: &str| match holds {
        true => Some(()),
        false => op.fail_with(
            format_args!("needs `{reference}` to be {what}"),
            target.span(),
            "defined here",
        ),
    };
    // The kernels in a binary cannot be seen.
    let container = find(path.get(..1)?).filter(|container| !container.is("gpu.binary"))?;
    require(container.is("gpu.module"), container, "in a `gpu.module` or a `gpu.binary`")?;
    let kernel = find(path)?;
    require(kernel.has(Traits::FUNCTION), kernel, "a function")?;
    require(is_marked(kernel, "gpu.kernel"), kernel, "marked as a kernel")?;
    // Lowering changes the signature of a kernel before its launches.
    let (inputs, _) = signature_of(kernel).filter(|_| kernel.is("gpu.func"))?;
    let source = (format_args!("`{reference}`"), kernel.attr_span("sym_name"));
    op.require_types("argument", &op.group("kernelOperands"), inputs.iter().copied(), source)
}
