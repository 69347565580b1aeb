//! The `ptr` dialect.

use super::Infer;
use super::prelude::*;

pub const MODULE: Module = Module {
    name: "ptr",
    infer: |op, _| (op == "ptr_add").then_some(sum as Infer),
    ..Module::EMPTY
};

/// One pointer with many offsets gives many pointers.
fn sum(p: &mut OpParser<'_, '_>) -> Option<()> {
    let (base, offset) = (p.type_of("base")?, p.type_of("offset")?);
    let ty = if base.shaped().is_some() { base } else { offset.with_element(base.id) };
    p.add_results(0, &[ty.id]);
    Some(())
}
