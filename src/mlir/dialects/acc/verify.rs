//! The rules of constructs, loops, routines and recipes.

use super::data;
use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use shapes::{atomic_constructs, recipes};

const MAPPED: &[&str] = &[
    "acc.attach",
    "acc.copyin",
    "acc.create",
    "acc.deviceptr",
    "acc.getdeviceptr",
    "acc.nocreate",
    "acc.present",
];
const DECLARED: &[&str] = &[
    "acc.copyin",
    "acc.create",
    "acc.declare_device_resident",
    "acc.declare_link",
    "acc.deviceptr",
    "acc.getdeviceptr",
    "acc.present",
];

pub fn find(op: &str, def: &OpDef) -> Option<Verify> {
    Some(match op {
        "parallel" | "serial" | "kernels" => compute,
        "loop" => verify_loop,
        "routine" => routine,
        "data" => |op| {
            let is_idle = op.operands().is_empty() && op.attr("defaultAttr").is_none();
            op.require(!is_idle, "needs an operand or a `defaultAttr`")?;
            recipes::defined_by(op, "dataClauseOperands", MAPPED)
        },
        "enter_data" => |op| {
            waits(op)?;
            data_operands(op, &["acc.attach", "acc.copyin", "acc.create"])
        },
        "exit_data" => |op| waits(op).and_then(|()| has_data(op)),
        "wait" => waits,
        "update" => |op| data_operands(op, &["acc.getdeviceptr", "acc.update_device"]),
        "host_data" => |op| data_operands(op, &["acc.use_device"]),
        "declare" | "declare_enter" => |op| data_operands(op, DECLARED),
        "declare_exit" => |op| match op.get("token") {
            Some(_) => recipes::defined_by(op, "dataClauseOperands", DECLARED),
            None => data_operands(op, DECLARED),
        },
        "bounds" => |op| {
            let end = op.get("extent").or(op.get("upperbound"));
            op.require(end.is_some(), "needs an `extent` or an `upperbound`")
        },
        "init" | "shutdown" | "set" => outside_compute,
        "private.recipe" | "firstprivate.recipe" | "reduction.recipe" => recipe,
        _ if def.attribute_index("dataClause").is_some() => data::verify,
        _ => return atomic_constructs::verify(op),
    })
}

fn has_data(op: Op<'_>) -> Option<()> {
    op.require(op.get("dataClauseOperands").is_some(), "needs at least one data operand")
}

fn data_operands(op: Op<'_>, sources: &[&str]) -> Option<()> {
    has_data(op)?;
    recipes::defined_by(op, "dataClauseOperands", sources)
}

fn waits(op: Op<'_>) -> Option<()> {
    for (flag, group) in [("async", "asyncOperand"), ("wait", "waitOperands")] {
        let has_both = op.attr(flag).is_some() && op.get(group).is_some();
        op.require(!has_both, format_args!("has `{flag}` both with and without a value"))?;
    }
    let is_stray = op.get("waitDevnum").is_some() && op.get("waitOperands").is_none();
    op.require(!is_stray, "has `wait_devnum`, so it needs values to wait for")
}

fn outside_compute(op: Op<'_>) -> Option<()> {
    let is_compute = |outer: &Op<'_>| {
        matches!(outer.name(), "acc.parallel" | "acc.serial" | "acc.kernels" | "acc.loop")
    };
    let outer = op.ancestors().find(is_compute)?;
    op.fail_with(
        format_args!("cannot be inside `{}`", outer.name()),
        outer.span(),
        "it starts here",
    )
}

fn privatized(op: Op<'_>) -> Option<()> {
    recipes::defined_by(op, "privateOperands", &["acc.private"])?;
    recipes::defined_by(op, "firstprivateOperands", &["acc.firstprivate"])?;
    recipes::defined_by(op, "reductionOperands", &["acc.reduction"])
}

fn compute(op: Op<'_>) -> Option<()> {
    if !op.is("acc.kernels") {
        privatized(op)?;
    }
    let gangs = op.attr("numGangsSegments").and_then(|sizes| sizes.integers()).unwrap_or_default();
    op.require(gangs.iter().all(|&size| size <= 3), "takes at most 3 values in `num_gangs`")?;
    recipes::defined_by(op, "dataClauseOperands", MAPPED)
}

/// The types of device in some attributes, one bit each. The lowest is for any device.
fn devices(op: Op<'_>, names: &[&str]) -> Option<u64> {
    let mut bits = 0;
    for list in names.iter().filter_map(|name| op.attr(name)) {
        for device in list.items()? {
            bits |= 1u64.checked_shl(device.enum_value()?.try_into().ok()?)?;
        }
    }
    Some(bits)
}

fn overlap(sets: &[u64]) -> bool {
    let all = sets.iter().fold(0, |all, set| all | set);
    sets.iter().map(|set| set.count_ones()).sum::<u32>() > all.count_ones()
}

fn verify_loop(op: Op<'_>) -> Option<()> {
    let loops = op.group("upperbound").len();
    if let Some(flags) = op.attr("inclusiveUpperbound").filter(|_| loops > 0) {
        op.require_count("`inclusiveUpperbound` flag", flags.length()?, loops)?;
    }
    if let Some(counts) = op.attr("collapse") {
        let found = op.attr("collapseDeviceType").map_or(Some(0), |devices| devices.length())?;
        op.require_count("`collapseDeviceType` item", found, counts.length()?)?;
    }
    let modes = [devices(op, &["auto_"])?, devices(op, &["independent"])?, devices(op, &["seq"])?];
    op.require(
        !overlap(&modes),
        "can have only one of `auto_`, `independent` and `seq` for a device",
    )?;
    op.require(
        modes.iter().any(|mode| mode & 1 == 1),
        "needs one of `auto_`, `independent` and `seq` for `#acc.device_type<none>`",
    )?;
    let levels = [
        "gang",
        "worker",
        "vector",
        "gangOperandsDeviceType",
        "workerNumOperandsDeviceType",
        "vectorOperandsDeviceType",
    ];
    op.require(
        devices(op, &levels)? & modes[2] == 0,
        "is `seq`, so it cannot have `gang`, `worker` or `vector`",
    )?;
    privatized(op)?;
    op.require(!op.regions().next()?.is_empty(), "needs a body")?;
    let is_counted = loops > 0 && op.attr("unstructured").is_some();
    op.require(!is_counted, "is `unstructured`, so it cannot have `control`")
}

fn routine(op: Op<'_>) -> Option<()> {
    let levels = [
        devices(op, &["gang", "gangDimDeviceType"])?,
        devices(op, &["worker"])?,
        devices(op, &["vector"])?,
        devices(op, &["seq"])?,
    ];
    let is_overridden =
        levels.iter().any(|level| level & 1 == 1) && levels.iter().any(|&level| level > 1);
    op.require(
        !overlap(&levels) && !is_overridden,
        "can have only one of `gang`, `worker`, `vector` and `seq` for a device",
    )
}

fn recipe(op: Op<'_>) -> Option<()> {
    let ty = op.attr("type")?.as_type()?;
    starts_with(op, "initRegion", 1, 1, ty)?;
    if op.is("acc.firstprivate.recipe") {
        starts_with(op, "copyRegion", 2, 1, ty)?;
    }
    if op.is("acc.reduction.recipe") {
        starts_with(op, "combinerRegion", 2, 2, ty)?;
        return recipes::yields(op, "combinerRegion", "acc.yield", ty);
    }
    op.region("destroyRegion").filter(|region| !region.is_empty())?;
    starts_with(op, "destroyRegion", 1, 1, ty)
}

/// The region needs `least` arguments or more, of which the first `typed` have the type `ty`.
fn starts_with(op: Op<'_>, region: &str, least: usize, typed: usize, ty: Type<'_>) -> Option<()> {
    let arguments = recipes::arguments(op, region)?;
    let wanted = crate::base::count(least, "argument");
    op.require(arguments.len() >= least, format_args!("needs at least {wanted} in `{region}`"))?;
    recipes::all_of_type(op, region, arguments.get(..typed)?, ty)
}
