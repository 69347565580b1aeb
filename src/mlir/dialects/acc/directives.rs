//! The clauses of the dialect's ops. Most may be given once for each type of device.

use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Key;
use shapes::clauses::{self, set_array, some, typed_operand, typed_operands};

pub fn find(name: &str) -> Option<Directive> {
    Some(match name {
        "Var" => variable,
        "VarPtrType" => variable_type,
        "AccVar" => |p, arguments| {
            p.one_of(&["accPtr", "accVar"])?;
            p.within(Kind::LParen, |p| typed_operand(p, first(arguments)?))
        },
        "RecipeSym" => |p, arguments| p.parse_attr(first(arguments)?, clauses::symbol).map(drop),
        "DeviceTypeOperands" => {
            |p, arguments| per_device(p, arguments.get(2), |p| typed_operand(p, first(arguments)?))
        }
        "NumGangs" | "DeviceTypeOperandsWithSegment" => segments,
        "DeviceTypeOperandsWithKeywordOnly" => |p, arguments| {
            let [operands, _, devices, bare] = arguments else { return Err(Stop::Unknown) };
            clause(p, bare, Some(devices), |p| typed_operand(p, operands))
        },
        "OperandWithKeywordOnly" => {
            |p, arguments| optional_values(p, arguments, |p, key| typed_operand(p, key))
        }
        "OperandsWithKeywordOnly" => {
            |p, arguments| optional_values(p, arguments, |p, key| typed_operands(p, key).map(drop))
        }
        "WaitClause" => wait,
        "GangClause" => gang,
        "RoutineGangClause" => routine_gang,
        "DeviceTypeArrayAttr" => |p, arguments| {
            let devices = match p.at(Kind::LParen) {
                true => p.within(Kind::LParen, |p| some(p, Kind::LSquare, |p| device(p)))?,
                false => vec![any_device(p)],
            };
            set_array(p, first(arguments)?, &devices);
            Ok(())
        },
        "BindName" => |p, _| per_device(p, None, |p| p.attribute().map(drop)),
        "CombinedConstructsLoop" => |p, _| p.one_of(&["kernels", "parallel", "serial"]).map(drop),
        "LoopControl" => loop_control,
        _ => return None,
    })
}

fn first(arguments: &[Element]) -> Parsed<&Element> {
    arguments.first().ok_or(Stop::Unknown)
}

/// `varPtr(%a`. The format has the colon, and [`variable_type`] the rest.
fn variable(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    p.one_of(&["varPtr", "var"])?;
    p.expect(Kind::LParen)?;
    let operand = p.operand()?;
    p.add_operand(first(arguments)?, operand, TypeId::UNKNOWN);
    Ok(())
}

/// `type) varType(type)`.
fn variable_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [variable, pointee] = arguments else { return Err(Stop::Unknown) };
    let ty = p.ty()?;
    p.add_types(variable, &[ty]);
    p.expect(Kind::RParen)?;
    if p.eat_word("varType") {
        p.parse_attr(pointee, |p| {
            Ok(p.context.ty(p.within(Kind::LParen, Parser::ty)?).to_attr().id)
        })?;
    }
    Ok(())
}

fn device(p: &mut Parser<'_>) -> Parsed<AttrId> {
    clauses::attribute_of_kind(p, "an `#acc.device_type`", |attr| {
        attr.dialect_name() == Some("acc.device_type")
    })
}

/// `#acc.device_type<none>`, which a clause is for unless it names a device.
fn any_device(p: &Parser<'_>) -> AttrId {
    p.context.dialect_attr("acc.device_type", &[p.context.integer_attr(0, TypeId::I64)])
}

/// `item [device], item`. The devices go into the attribute `devices`.
fn per_device(
    p: &mut OpParser<'_, '_>,
    devices: Option<&Element>,
    mut item: impl FnMut(&mut OpParser<'_, '_>) -> Parsed<()>,
) -> Parsed<()> {
    let written = p.separated(|p| {
        item(p)?;
        if p.at(Kind::LSquare) { p.within(Kind::LSquare, |p| device(p)) } else { Ok(any_device(p)) }
    })?;
    devices.inspect(|&devices| set_array(p, devices, &written));
    Ok(())
}

/// `([device, device], item [device], item)`, or nothing. The devices at the start are those for
/// which the clause has no value; they go into the attribute `bare`.
fn clause(
    p: &mut OpParser<'_, '_>,
    bare: &Element,
    devices: Option<&Element>,
    item: impl FnMut(&mut OpParser<'_, '_>) -> Parsed<()>,
) -> Parsed<()> {
    if !p.eat(Kind::LParen) {
        let any = any_device(p);
        set_array(p, bare, &[any]);
        return Ok(());
    }
    if p.at(Kind::LSquare) {
        let written = some(p, Kind::LSquare, |p| device(p))?;
        set_array(p, bare, &written);
        // Only a loop's `gang` may end here.
        if p.def().name == "acc.loop"
            && bare.attribute_name(p.def()) == Some("gang")
            && p.eat(Kind::RParen)
        {
            return Ok(());
        }
        p.expect(Kind::Comma)?;
    }
    per_device(p, devices, item)?;
    p.expect(Kind::RParen).map(drop)
}

/// Values in parentheses, or else a unit attribute.
fn optional_values(
    p: &mut OpParser<'_, '_>,
    arguments: &[Element],
    values: fn(&mut OpParser<'_, '_>, &Element) -> Parsed<()>,
) -> Parsed<()> {
    let [operands, _, bare] = arguments else { return Err(Stop::Unknown) };
    if p.at(Kind::LParen) {
        return p.within(Kind::LParen, |p| values(p, operands));
    }
    p.set_attr(bare, AttrId::UNIT);
    Ok(())
}

/// `{%a : type, %b : type} [device], {...}`.
fn segments(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, _, devices, sizes] = arguments else { return Err(Stop::Unknown) };
    let mut written = Vec::new();
    per_device(p, Some(devices), |p| {
        written.push(some(p, Kind::LBrace, |p| typed_operand(p, operands))?.len() as i64);
        Ok(())
    })?;
    let written = p.context.dense_array_attr(&written, TypeId::I32);
    p.set_attr(sizes, written);
    Ok(())
}

/// Each item is `{devnum: %a : type, %b : type}`.
fn wait(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, _, devices, _, _, bare] = arguments else { return Err(Stop::Unknown) };
    clause(p, bare, Some(devices), |p| {
        p.within(Kind::LBrace, |p| {
            if p.eat_word("devnum") {
                p.expect(Kind::Colon)?;
            }
            p.separated(|p| typed_operand(p, operands)).map(drop)
        })
    })
}

/// Each item is `{num = %a : type, dim = %b : type, static = %c : type}`.
fn gang(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    const KINDS: [&str; 3] = ["num", "dim", "static"];
    let [operands, _, _, devices, _, bare] = arguments else { return Err(Stop::Unknown) };
    // Values in the order of `KINDS` need no commas between them.
    let run = |p: &mut OpParser<'_, '_>| {
        let mut kind = Some(p.one_of(&KINDS)?);
        while let Some(current) = kind {
            p.expect(Kind::Equal)?;
            typed_operand(p, operands)?;
            kind = (current + 1..KINDS.len()).find(|&next| p.eat_word(KINDS[next]));
        }
        Ok(())
    };
    clause(p, bare, Some(devices), |p| some(p, Kind::LBrace, run).map(drop))
}

/// Each item is `dim: 1`.
fn routine_gang(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [bare, dimensions, devices] = arguments else { return Err(Stop::Unknown) };
    let mut written = Vec::new();
    clause(p, bare, Some(devices), |p| {
        p.expect_word("dim")?;
        p.expect(Kind::Colon)?;
        p.attribute().map(|dimension| written.push(dimension))
    })?;
    if !written.is_empty() {
        set_array(p, dimensions, &written);
    }
    Ok(())
}

/// `control(%i : type) = (%a : type) to (%b : type) step (%c : type) {...}`, or just the region.
fn loop_control(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [region, lower, _, upper, _, step, _] = arguments else { return Err(Stop::Unknown) };
    let mut variables = Vec::new();
    if p.eat_word("control") {
        variables = some(p, Kind::LParen, |p| p.argument())?;
        for (word, key) in [("=", lower), ("to", upper), ("step", step)] {
            p.expect_word(word)?;
            let (start, found) = (p.span(), p.within(Kind::LParen, |p| typed_operands(p, key))?);
            clauses::one_for_each_variable(p, start, found, variables.len())?;
        }
    }
    p.region(region, &variables)
}
