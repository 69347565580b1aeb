//! Ops that hold other transform ops or patterns.

use super::consumption;
use super::handles::Handle;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::{Region, Value};

const TOP_LEVEL: &str = "PossibleTopLevelTransformOpTrait";

pub fn find(op: &str) -> Option<Verify> {
    Some(match op {
        "alternatives" => |op| takes_payload(op).and_then(|()| yields_results(op)),
        "apply_conversion_patterns" => |op| {
            holds_only(op, "patterns", "ConversionPatternDescriptorOpInterface")?;
            let name = "default_type_converter_region";
            let converters = op.region(name).filter(|region| !region.is_empty())?;
            op.require_count("type converter", children(converters)?.len(), 1)?;
            holds_only(op, name, "TypeConverterBuilderOpInterface")
        },
        "apply_patterns" => |op| holds_only(op, "patterns", "PatternDescriptorOpInterface"),
        "foreach" => |op| {
            let targets = op.group("targets");
            receives(op, op.regions().next()?, &targets).and_then(|()| yields_results(op))
        },
        "func.cast_and_call" => |op| {
            holds_only(op, "conversions", "TypeConverterBuilderOpInterface")?;
            op.require(
                op.get("function").is_some() != op.attr("function_name").is_some(),
                "needs either a handle to the function or its name",
            )
        },
        "irdl.collect_matching" => |op| {
            let children = children(op.regions().next()?)?;
            op.require(
                matches!(children[..], [only] if only.is("irdl.dialect")),
                "needs one `irdl.dialect` in its body, and nothing else",
            )
        },
        "match.structured" => |op| {
            let arguments = op.regions().next()?.arguments()?;
            op.require_count("region argument", arguments.len(), 1)?;
            Handle::Operations.require(op, "its region's argument", arguments[0].ty)?;
            holds_only(op, "body_region", "MatchOpInterface")
        },
        "sequence" => sequence,
        "smt.constrain_params" => |op| {
            let arguments = op.regions().next()?.arguments()?;
            op.require_count("region argument", arguments.len(), op.operands().len())
        },
        "structured.replace" => {
            |op| op.require_count("op in its body", children(op.regions().next()?)?.len(), 1)
        }
        "tune.alternatives" => |op| {
            yields_results(op);
            let index = op.attr("selected_region_attr")?.integer()?;
            op.require(
                (0..op.regions().len() as i64).contains(&index),
                format_args!("has no region #{index} to select"),
            )
        },
        "with_pdl_patterns" => with_pdl_patterns,
        _ => return None,
    })
}

/// The ops directly in a region, if it is sure where each one ends.
fn children(region: Region<'_>) -> Option<Vec<Op<'_>>> {
    region.statements().filter(|child| !child.data.is_label()).map(Op::strict).collect()
}

/// Each op in the region `name`, but for its terminator, must implement `interface`.
fn holds_only(op: Op<'_>, name: &str, interface: &str) -> Option<()> {
    let is_wrong = |child: &Op<'_>| {
        child.info.is_some() && !child.has_trait(interface) && !child.has_trait("IsTerminator")
    };
    match op.regions_named(name).flat_map(Region::statements).find(is_wrong) {
        Some(child) => op.fail_with(
            format_args!("can hold only ops with `{interface}`, which `{}` lacks", child.name()),
            child.span(),
            "that op",
        ),
        None => Some(()),
    }
}

fn yields_results(op: Op<'_>) -> Option<()> {
    op.regions()
        .try_for_each(|body| shapes::regions::yields(op, body, "transform.yield", &op.results()))
}

fn receives<'a>(op: Op<'a>, body: Region<'a>, operands: &[Value<'a>]) -> Option<()> {
    let source = ("passing its operands", op.span());
    op.require_types("region argument", &body.arguments()?, types_of(operands), source)
}

/// An op that may start a script gets the payload, from the interpreter or else from an operand.
fn takes_payload(op: Op<'_>) -> Option<()> {
    let (arguments, operands) = (op.regions().next()?.arguments()?, op.operands());
    op.require(!arguments.is_empty(), "needs a region argument for the payload")?;
    let what = "its region's first argument";
    Handle::Operations.require(op, what, arguments[0].ty)?;
    if let Some(root) = operands.first() {
        op.require_type(what, arguments[0].ty, root.ty)?;
    }
    for Value { ty, .. } in &arguments {
        op.require(
            Handle::of(op, *ty) != Some(Handle::Other),
            format_args!("needs its region's arguments to be handles or parameters, not `{ty}`"),
        )?;
    }
    let outer = op.ancestors().find(|outer| outer.has_trait(TOP_LEVEL));
    match outer.filter(|_| operands.len() != arguments.len()) {
        Some(outer) => op.fail_with(
            format_args!("is inside `{}`, so it needs an operand for each argument", outer.name()),
            outer.span(),
            "that op",
        ),
        None => Some(()),
    }
}

fn sequence(op: Op<'_>) -> Option<()> {
    let (body, operands) = (op.regions().next()?, op.operands());
    takes_payload(op)?;
    if !operands.is_empty() {
        receives(op, body, &operands)?;
    }
    holds_only(op, "body", "TransformOpInterface")?;
    yields_results(op)?;
    consumption::consumes_once(op, body)
}

fn with_pdl_patterns(op: Op<'_>) -> Option<()> {
    takes_payload(op)?;
    let mut scripts = children(op.regions().next()?)?;
    scripts.retain(|child| !child.is("pdl.pattern"));
    scripts.iter().try_for_each(|script| script.info.map(drop))?;
    op.require(
        matches!(scripts[..], [only] if only.has_trait(TOP_LEVEL)),
        "needs one op such as `transform.sequence` in its body, besides `pdl.pattern`",
    )
}
