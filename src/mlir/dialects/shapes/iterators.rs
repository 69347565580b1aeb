//! Ops that loop over their operands as `indexing_maps` and `iterator_types` say.

use crate::ir::{AffineExpr, AttrKind};
use crate::mlir::dialects::prelude::*;
use crate::mlir::unit::NamedAttr;

/// The attributes that such an op must have.
pub const TRAITS: [&str; 2] = ["indexing_maps", "iterator_types"];

/// In the order of their values.
const ITERATOR_TYPES: [&str; 2] = ["parallel", "reduction"];

/// A dictionary whose entries become the op's attributes. Gives whether they are known.
/// `iterator` is the name of the dialect's attribute for one of `iterator_types`.
pub fn traits(p: &mut OpParser<'_, '_>, iterator: &str) -> Parsed<bool> {
    let (start, context) = (p.span(), p.context);
    let entries = if p.at(Kind::LBrace) {
        p.dictionary()?
    } else {
        let Some(traits) = context.attr(p.attribute()?).known() else { return Ok(false) };
        let AttrKind::Dictionary(entries) = traits.kind() else {
            return p.fail(p.since(start), format!("expected a dictionary, found `{traits}`"));
        };
        let span = p.since(start);
        entries.iter().map(|&(name, value)| NamedAttr { name, value, span }).collect()
    };
    for entry in entries {
        let key = context.text(entry.name);
        let value =
            if key == "iterator_types" { iterator_types(p, iterator, entry)? } else { entry.value };
        p.set_attr_since(key, value, entry.span);
    }
    Ok(true)
}

/// The custom form has strings where the op has the cases of an enum.
fn iterator_types(p: &OpParser<'_, '_>, iterator: &str, written: NamedAttr) -> Parsed<AttrId> {
    let Some(items) = p.context.attr(written.value).items() else { return Ok(written.value) };
    let mut cases = Vec::new();
    for item in items {
        let Some(word) = item.string() else { return Ok(AttrId::UNKNOWN) };
        let Some(case) = ITERATOR_TYPES.iter().position(|&known| known == word) else {
            let message = format!("an iterator is `parallel` or `reduction`, not `{word}`");
            return p.fail(written.span, message);
        };
        let case = p.context.integer_attr(case as i64, TypeId::I64);
        cases.push(p.context.dialect_attr(iterator, &[case]));
    }
    Ok(p.context.array_attr(&cases))
}

/// After [`traits`] that were not known: neither attribute is then known to be missing.
pub fn assume_traits(p: &mut OpParser<'_, '_>) {
    for key in TRAITS {
        if p.attr(key).is_none() {
            p.set_attr(key, AttrId::UNKNOWN);
        }
    }
}

/// Whether MLIR might fold `expr` to one dimension or to 0, judging by its value at one point.
pub fn may_simplify(expr: &AffineExpr, dims: u32) -> bool {
    const MOST_DIMS: u32 = 64;
    let point: Vec<_> = (1..=i64::from(dims.min(MOST_DIMS))).map(|dim| 1009 * dim * dim).collect();
    expr.evaluate(&point).is_none_or(|value| value == 0 || point.contains(&value))
}
