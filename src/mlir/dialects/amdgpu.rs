//! The `amdgpu` dialect.

use super::prelude::*;
use crate::ir::DYNAMIC;

pub const MODULE: Module = Module {
    name: "amdgpu",
    directive: |name| (name == "MNKDimensionList").then_some(matrix_sizes as Directive),
    ..Module::EMPTY
};

/// `16x16x4`, into three attributes.
fn matrix_sizes(p: &mut OpParser<'_, '_>, keys: &[Element]) -> Parsed<()> {
    let (start, sizes) = (p.span(), p.dimension_list()?);
    if sizes.len() != keys.len() || sizes.contains(&DYNAMIC) {
        return p.fail(p.since(start), "expected three sizes, as in `16x16x4`");
    }
    for (key, size) in keys.iter().zip(sizes) {
        let size = p.context.integer_attr(size, TypeId::I32);
        p.set_attr_since(key, size, start);
    }
    Ok(())
}
