//! The `irdl` dialect.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::mlir::unit::RegionFlags;
use shapes::clauses;

pub const MODULE: Module = Module {
    name: "irdl",
    directive: |name| match name {
        "AttributesOp" => Some(clauses::named_operands),
        "NamedValueList" | "NamedValueListWithVariadicity" => Some(named_values),
        "SingleBlockRegion" => Some(body),
        _ => None,
    },
    verify,
    ..Module::EMPTY
};

/// A region that has a block even if it is empty or left out.
fn body(p: &mut OpParser<'_, '_>, _: &[Element]) -> Parsed<()> {
    if p.at_region() {
        p.region(0, &[])?;
        p.mark_region(RegionFlags::HAS_ENTRY);
    }
    Ok(())
}

/// `(name: %a, other: optional %b)`.
fn named_values(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, names, variadicity @ ..] = arguments else { return Err(Stop::Unknown) };
    let written = p.list(Kind::LParen, |p| {
        let name = p.word()?;
        p.expect(Kind::Colon)?;
        if !variadicity.is_empty() && p.at(Kind::Word) {
            p.one_of(&["single", "optional", "variadic"])?;
        }
        let operand = p.operand()?;
        p.add_operand(operands, operand, TypeId::UNKNOWN);
        Ok(p.context.string_attr(name))
    })?;
    clauses::set_array(p, names, &written);
    Ok(())
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "operands" | "results" | "parameters" | "regions" => |op| {
            let (mut names, mut seen) = (op.attr("names")?.items()?, FxHashSet::default());
            op.require_count("name", names.len(), op.operands().len())?;
            names.try_for_each(|name| {
                op.require(seen.insert(name.name()?), format_args!("has the name {name} twice"))
            })
        },
        "base" => |op| {
            let has_one = op.attr("base_ref").is_some() != op.attr("base_name").is_some();
            op.require(has_one, "needs either a symbol or a name")?;
            let name = op.attr("base_name")?.string()?;
            op.require(name.starts_with(['!', '#']), "needs a name that starts with `!` or `#`")
        },
        _ => return None,
    })
}
