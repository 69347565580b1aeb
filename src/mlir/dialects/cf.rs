//! The `cf` dialect.

use super::prelude::*;

pub const MODULE: Module = Module {
    name: "cf",
    directive: |name| (name == "SwitchOpCases").then_some(switch_cases as Directive),
    verify,
    ..Module::EMPTY
};

/// `default: ^a, 1: ^b(%x : i32)`.
fn switch_cases(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [_, default, default_operands, _, values, cases, case_operands, _] = arguments else {
        return Err(Stop::Unknown);
    };
    p.expect_word("default")?;
    p.expect(Kind::Colon)?;
    p.successor_with_operands(default, default_operands)?;
    let mut sizes = Vec::new();
    while p.eat(Kind::Comma) {
        p.integer()?;
        p.expect(Kind::Colon)?;
        sizes.push(p.successor_with_operands(cases, case_operands)? as i64);
    }
    let sizes = p.context.dense_array_attr(&sizes, TypeId::I32);
    p.set_attr("case_operand_segments", sizes);
    p.set_attr(values, AttrId::UNKNOWN);
    Ok(())
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "cond_br" => |op| {
            let weights = op.attr("branch_weights")?.length().filter(|&length| length > 0)?;
            op.require_count("branch weight", weights, 2)
        },
        "switch" => |op| {
            let values = op.attr("case_values")?.ty()?;
            op.require_type("its case values", values.element()?, op.ty("flag")?)?;
            op.require_count(
                "case value",
                values.element_count()? as usize,
                op.successor_count("caseDestinations"),
            )
        },
        _ => return None,
    })
}
