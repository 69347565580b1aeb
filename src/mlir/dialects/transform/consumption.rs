//! Ops that consume a handle, which nothing may use afterwards.

use rustc_hash::FxHashMap;

use super::attached::{CONSUMED, READ_ONLY};
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::{Lookup, Origin, Region, Value, Values};

/// Whether an argument of a named sequence has the attribute `mark`.
pub fn is_marked(sequence: Op<'_>, argument: usize, mark: &str) -> Option<bool> {
    let Some(all) = sequence.attr("arg_attrs") else { return Some(false) };
    let crate::ir::AttrKind::Array(all) = all.kind() else { return None };
    Some(sequence.context().attr(*all.get(argument)?).known()?.entry(mark).is_some())
}

/// The operands that an op is known to consume.
fn consumed(op: Op<'_>) -> Option<Values<'_>> {
    let mut operands = op.strict()?.operands();
    let count = match op.name().strip_prefix("transform.")? {
        "include" => {
            let Lookup::Found(callee) = op.find_symbol(op.attr("target")?.symbol_path()?) else {
                return None;
            };
            let is_consumed = |&(index, _): &_| is_marked(callee, index, CONSUMED) == Some(true);
            let marked = operands.into_iter().enumerate().filter(is_consumed);
            return Some(marked.map(|(_, operand)| operand).collect());
        }
        "apply_conversion_patterns" => op.attr("preserve_handles").is_none().into(),
        "structured.bufferize_to_allocation" => {
            op.attr("bufferize_destination_only").is_none().into()
        }
        "split_handle" => 0,
        "loop.fuse_sibling" | "structured.pack_transpose" => 2,
        "affine.simplify_bounded_affine_ops"
        | "affine.simplify_min_max_affine_ops"
        | "apply_registered_pass"
        | "foreach_match"
        | "func.deduplicate_func_args"
        | "func.replace_func_signature"
        | "loop.promote_if_one_iteration"
        | "memref.alloca_to_global"
        | "nvgpu.create_async_groups"
        | "structured.fuse"
        | "structured.fuse_into_containing_op"
        | "structured.pack"
        | "structured.pack_greedily"
        | "structured.replace"
        | "structured.split"
        | "structured.tile_using_for"
        | "structured.tile_using_forall"
        | "structured.vectorize"
        | "xegpu.set_desc_layout" => 1,
        _ => op.has_trait("FunctionalStyleTransformOpTrait").into(),
    };
    operands.truncate(count);
    Some(operands)
}

/// The uses that consume a handle, among the ops directly in `body`.
fn consuming_uses(body: Region<'_>) -> impl Iterator<Item = (Op<'_>, Value<'_>)> {
    let uses = |op| consumed(op).into_iter().flatten().map(move |operand| (op, operand));
    body.statements().flat_map(uses)
}

/// A named sequence cannot consume an argument that it promises only to read.
pub fn keeps_read_only<'a>(sequence: Op<'a>, body: Region<'a>) -> Option<()> {
    for (consumer, operand) in consuming_uses(body) {
        let Some(Origin::Argument(owner, index)) = operand.origin() else { continue };
        if owner.at == sequence.at && is_marked(sequence, index, READ_ONLY)? {
            let message = format_args!(
                "marks argument #{index} as `{READ_ONLY}`, but `{}` consumes it",
                consumer.name()
            );
            sequence.fail_with(message, operand.span, "consumed here")?;
        }
    }
    Some(())
}

/// Of the values that the body of `transform.sequence` defines, none may be consumed twice.
pub fn consumes_once<'a>(sequence: Op<'a>, body: Region<'a>) -> Option<()> {
    let mut by_definition: FxHashMap<_, Values<'a>> = FxHashMap::default();
    for (_, operand) in consuming_uses(body) {
        let definition = match operand.origin() {
            Some(Origin::Argument(owner, _)) if owner.at == sequence.at => owner,
            Some(Origin::Result(op)) if op.any_parent().is_some_and(|up| up.at == sequence.at) => {
                op
            }
            _ => continue,
        };
        let earlier = by_definition.entry(definition.at).or_default();
        if let Some(first) = earlier.iter().find(|first| first.is_same(operand) == Some(true)) {
            let error = crate::base::Diagnostic::new(
                &crate::mlir::checks::INVALID_OP,
                definition.span(),
                "this op defines a handle that is consumed twice",
            );
            let error = error.related(first.span, "first here").related(operand.span, "then here");
            return sequence.report(error);
        }
        earlier.push(operand);
    }
    Some(())
}
