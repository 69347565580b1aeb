//! The `shard` dialect.

use smallvec::smallvec;

use super::prelude::*;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "shard",
    value: |kind, name| ((kind, name) == (ValueKind::Attr, "axisarray")).then_some(axis_lists),
    verify,
    ..Module::EMPTY
};

/// `[[0, 1], []]`.
fn axis_lists(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let lists =
        p.within(Kind::LSquare, |p| p.separated(|p| p.bracketed_dense_array(TypeId::I16)))?;
    Ok(smallvec![p.context.array_attr(&lists)])
}

fn verify(_: &str, def: &OpDef) -> Option<Verify> {
    let names_grid =
        def.attribute_index("grid").is_some() && def.implements("SymbolUserOpInterface");
    names_grid.then_some(|op| op.symbol_of("grid", &["shard.grid"]).map(drop))
}
