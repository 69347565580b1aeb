//! The hints of a prefetch.

use crate::mlir::dialects::prelude::*;

/// `, read, locality<3>, data`.
pub fn hints(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    choice(p, "isWrite", ["read", "write"])?;
    p.expect(Kind::Comma)?;
    p.expect_word("locality")?;
    p.within(Kind::Less, |p| p.declared_attr("localityHint"))?;
    choice(p, "isDataCache", ["instr", "data"])
}

fn choice(p: &mut OpParser<'_, '_>, key: &str, words: [&str; 2]) -> Parsed<()> {
    p.expect(Kind::Comma)?;
    p.parse_attr(key, |p| Ok([AttrId::FALSE, AttrId::TRUE][p.one_of(&words)?])).map(drop)
}
