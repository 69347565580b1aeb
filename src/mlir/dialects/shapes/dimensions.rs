//! Lists of sizes, as in `4x?x2`.

use crate::ir::{DYNAMIC, Dims};
use crate::mlir::dialects::prelude::*;

/// `4x8xf32`, with no `?`.
pub fn static_shape(p: &mut Parser<'_>) -> Parsed<(Dims, TypeId)> {
    let (start, (shape, _)) = (p.span(), p.dimensions(false)?);
    if shape.contains(&DYNAMIC) {
        return p.fail(p.since(start), "expected a shape without `?`");
    }
    Ok((shape, p.ty()?))
}

/// `custom<DimensionList>($sizes)`: `4x?x2`, or `[]` for none.
pub fn list(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [key] = arguments else { return Err(Stop::Unknown) };
    let parsed = p.parse_attr(key, |p| {
        let sizes = match p.eat(Kind::LSquare) {
            true => p.expect(Kind::RSquare).map(|_| Dims::new())?,
            false => p.dimension_list()?,
        };
        Ok(p.context.dense_array_attr(&sizes, TypeId::I64))
    });
    parsed.map(drop)
}
