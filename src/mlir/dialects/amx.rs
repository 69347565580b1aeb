//! The `amx` dialect.

use smallvec::smallvec;

use super::prelude::*;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "amx",
    value: |kind, name| ((kind, name) == (ValueKind::Type, "tile")).then_some(tile),
    ..Module::EMPTY
};

/// `<16x32xbf16>`.
fn tile(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let (shape, element) = p.within(Kind::Less, shapes::dimensions::static_shape)?;
    let shape = p.context.dense_array_attr(&shape, TypeId::I64);
    Ok(smallvec![shape, p.context.ty(element).to_attr().id])
}
