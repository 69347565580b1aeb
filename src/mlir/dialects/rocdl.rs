//! The `rocdl` dialect.

use super::prelude::*;
use crate::ir::Container;

pub const MODULE: Module = Module {
    name: "rocdl",
    syntax: |op, _| op.starts_with("raw.buffer.").then_some(Code(buffer_access)),
    unknown_ops: UnknownOps::Generic,
    ..Module::EMPTY
};

/// `%data, %resource, %offset, %scalar_offset, %flags : type`. A load has no data, and the type is
/// that of its result.
fn buffer_access(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (def, mut operands) = (p.def(), Vec::new());
    for group in &def.operands {
        if !operands.is_empty() {
            p.expect(Kind::Comma)?;
        }
        operands.push((group.name.as_str(), p.operand()?));
    }
    let data = p.colon_type()?;
    for (key, operand) in operands {
        let ty = match key {
            "vdata" => data,
            "rsrc" => p.context.shaped_type(Container::Vector, &[4], TypeId::I32).id,
            _ => TypeId::I32,
        };
        p.add_operand(key, operand, ty);
    }
    if !def.results.is_empty() {
        p.add_results(0, &[data]);
    }
    Ok(())
}
