//! The rules of constructs and their clauses.

use super::clauses::HINTS;
use super::{loops, recipes};
use crate::mlir::dialects::prelude::*;
use shapes::atomic_constructs;
use shapes::recipes::defined_by;

pub fn find(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "declare_reduction" => recipes::reduction,
        "private" => recipes::privatizer,
        "loop_nest" => loops::nest,
        "canonical_loop" => loops::canonical,
        "tile" => loops::tile,
        "wsloop" | "simd" | "distribute" | "taskloop" | "loop" | "workshare.loop_wrapper" => {
            |op| clauses(op).and_then(|()| loops::wrapper(op))
        }
        "parallel" => |op| {
            recipes::references(op, "private", &["omp.private"])?;
            clauses(op)
        },
        "sections" => sections,
        "teams" | "task" | "taskgroup" | "single" | "critical.declare" => clauses,
        "target" | "target_enter_data" | "target_exit_data" | "target_update" => {
            |op| defined_by(op, "map_vars", &["omp.map.info"])
        }
        "target_data" => |op| {
            let groups = ["map_vars", "use_device_addr_vars", "use_device_ptr_vars"];
            op.require(
                groups.iter().any(|group| op.get(group).is_some()),
                "needs `map_entries`, `use_device_addr` or `use_device_ptr`",
            )?;
            defined_by(op, "map_vars", &["omp.map.info"])
        },
        "map.info" => |op| {
            atomic_constructs::addresses(op, &["var_ptr", "var_ptr_ptr", "omp_ptr"])?;
            defined_by(op, "members", &["omp.map.info"])?;
            op.symbol_of("mapper_id", &["omp.declare_mapper"]).map(drop)
        },
        "map.bounds" => |op| {
            let end = op.get("extent").or(op.get("upper_bound"));
            op.require(end.is_some(), "needs an `extent` or an `upper_bound`")
        },
        "critical" => |op| op.symbol_of("name", &["omp.critical.declare"]).map(drop),
        _ if op.starts_with("atomic.") => {
            |op| hint(op).and_then(|()| atomic_constructs::verify(op.info?.mnemonic())?(op))
        }
        _ => return None,
    })
}

/// The rules of whichever of these clauses the op has.
fn clauses(op: Op<'_>) -> Option<()> {
    hint(op)?;
    atomic_constructs::addresses(
        op,
        &["reduction_vars", "in_reduction_vars", "task_reduction_vars"],
    )?;
    for stem in ["reduction", "in_reduction", "task_reduction"] {
        // `omp.simd` leaves its reductions unchecked.
        if !op.is("omp.simd") {
            recipes::references(op, stem, &["omp.declare_reduction"])?;
        }
    }
    recipes::references(op, "copyprivate", &["func.func", "llvm.func"])?;
    let has_both = op.get("grainsize").and(op.get("num_tasks")).is_some();
    op.require(!has_both, "cannot have both `grainsize` and `num_tasks`")?;
    if let Some((length, safe)) = op.attr("simdlen").zip(op.attr("safelen")) {
        op.require(
            length.integer()? <= safe.integer()?,
            "needs `simdlen` to be at most `safelen`",
        )?;
    }
    if let Some(lower) = op.ty("num_teams_lower") {
        op.require(op.get("num_teams_upper").is_some(), "needs an upper bound in `num_teams`")?;
        op.require_type("the upper bound of `num_teams`", op.ty("num_teams_upper")?, lower)?;
    }
    Some(())
}

/// Hints come in pairs of opposites.
fn hint(op: Op<'_>) -> Option<()> {
    let bits = op.attr("hint").and_then(|hint| hint.integer()).unwrap_or(0);
    [0, 2].into_iter().try_for_each(|pair: usize| {
        let (one, other) = (HINTS[pair], HINTS[pair + 1]);
        op.require(bits >> pair & 3 != 3, format_args!("cannot be both `{one}` and `{other}`"))
    })
}

fn sections(op: Op<'_>) -> Option<()> {
    clauses(op)?;
    let statements = op.regions().next()?.statements().filter(|inner| !inner.data.is_label());
    let stray = statements
        .filter_map(Op::strict)
        .find(|inner| !inner.is("omp.section") && !inner.is("omp.terminator"))?;
    op.fail_with(
        "can hold only `omp.section` ops and a terminator",
        stray.span(),
        "this is neither",
    )
}
