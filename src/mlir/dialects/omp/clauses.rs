//! The `custom<>` directives of the dialect's clauses.

use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{Argument, Key, Operands};
use shapes::clauses::{add_typed, set_array, some, symbol, typed_operand};

pub fn find(name: &str) -> Option<Directive> {
    Some(match name {
        "ClauseAttr" | "CaptureType" => {
            |p, arguments| p.enum_keyword(arguments.first().ok_or(Stop::Unknown)?).map(drop)
        }
        "AlignedClause" => aligned,
        "Copyprivate" => copy_private,
        "AllocateAndAllocator" => allocate,
        "DependVarList" => depend,
        "GrainsizeClause" | "NumTasksClause" => granularity,
        "LinearClause" => linear,
        "OrderClause" => order,
        "ScheduleClause" => schedule,
        "SynchronizationHint" => hint,
        // MLIR passes over a keyword that it does not know.
        "MapClause" => |p, _| p.separated(|p| p.word()).map(drop),
        "MembersIndex" => |p, _| p.separated(|p| some(p, Kind::LSquare, |p| p.integer())).map(drop),
        "LoopTransformClis" => loop_handles,
        "InReductionPrivateReductionRegion"
        | "InReductionPrivateRegion"
        | "PrivateReductionRegion"
        | "PrivateRegion"
        | "TargetOpRegion"
        | "TaskReductionRegion"
        | "UseDeviceAddrUseDevicePtrRegion" => region,
        _ => return None,
    })
}

/// `%a : type -> 32, ...`.
fn aligned(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, _, alignments] = arguments else { return Err(Stop::Unknown) };
    let written = p.separated(|p| {
        typed_operand(p, operands)?;
        p.expect(Kind::Arrow)?;
        p.attribute()
    })?;
    set_array(p, alignments, &written);
    Ok(())
}

/// `%a -> @copy : type, ...`.
fn copy_private(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, _, functions] = arguments else { return Err(Stop::Unknown) };
    let written = p.separated(|p| {
        let operand = p.operand()?;
        p.expect(Kind::Arrow)?;
        let (function, ty) = (symbol(p)?, p.colon_type()?);
        add_typed(p, operands, &[operand], &[ty]).map(|()| function)
    })?;
    set_array(p, functions, &written);
    Ok(())
}

/// `%allocator : type -> %a : type, ...`.
fn allocate(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [variables, _, allocators, _] = arguments else { return Err(Stop::Unknown) };
    let pair = |p: &mut OpParser<'_, '_>| {
        typed_operand(p, allocators)?;
        p.expect(Kind::Arrow)?;
        typed_operand(p, variables)
    };
    p.separated(pair).map(drop)
}

/// `taskdependin -> %a : type, ...`.
fn depend(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    const KINDS: &[&str] = &[
        "taskdependin",
        "taskdependout",
        "taskdependinout",
        "taskdependmutexinoutset",
        "taskdependinoutset",
    ];
    let operands = arguments.first().ok_or(Stop::Unknown)?;
    let dependence = |p: &mut OpParser<'_, '_>| {
        p.one_of(KINDS)?;
        p.expect(Kind::Arrow)?;
        typed_operand(p, operands)
    };
    p.separated(dependence).map(drop)
}

/// `strict, %a : type`.
fn granularity(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [modifier, operand, _] = arguments else { return Err(Stop::Unknown) };
    if p.at(Kind::Word) {
        p.enum_keyword(modifier)?;
        p.expect(Kind::Comma)?;
    }
    typed_operand(p, operand)
}

/// `%a = %step : type, ...`, where the type is that of `%a`.
fn linear(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [variables, _, steps] = arguments else { return Err(Stop::Unknown) };
    let pair = |p: &mut OpParser<'_, '_>| {
        let variable = p.operand()?;
        p.expect(Kind::Equal)?;
        let (step, ty) = (p.operand()?, p.colon_type()?);
        p.add_operand(steps, step, TypeId::UNKNOWN);
        add_typed(p, variables, &[variable], &[ty])
    };
    p.separated(pair).map(drop)
}

/// `reproducible:concurrent`.
fn order(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [order, modifier] = arguments else { return Err(Stop::Unknown) };
    if p.peek() == Kind::Colon {
        p.enum_keyword(modifier)?;
        p.bump();
    }
    p.enum_keyword(order).map(drop)
}

/// `dynamic = %chunk : type, monotonic, simd`.
fn schedule(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [kind, modifier, simd, chunk, _] = arguments else { return Err(Stop::Unknown) };
    if matches!(p.enum_keyword(kind)?, "static" | "dynamic" | "guided") && p.eat(Kind::Equal) {
        typed_operand(p, chunk)?;
    }
    if p.eat(Kind::Comma) && p.enum_keyword(modifier)? != "simd" && p.eat(Kind::Comma) {
        p.expect_word("simd")?;
        p.set_attr(simd, AttrId::UNIT);
    }
    Ok(())
}

/// The synchronization hints, in the order of their bits.
pub const HINTS: [&str; 4] = ["uncontended", "contended", "nonspeculative", "speculative"];

fn hint(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    p.parse_attr(arguments.first().ok_or(Stop::Unknown)?, |p| {
        let bits = if p.eat_word("none") {
            Default::default()
        } else {
            p.separated(|p| p.one_of(&HINTS))?
        };
        Ok(p.context.integer_attr(bits.iter().fold(0, |all, bit| all | 1 << bit), TypeId::I64))
    })
    .map(drop)
}

/// `(%generated) <- (%applied)`.
fn loop_handles(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [generated, applied] = arguments else { return Err(Stop::Unknown) };
    if !p.at(Kind::Less) {
        let handles = p.operands_in(Kind::LParen)?;
        p.add_operands(generated, &handles, TypeId::UNKNOWN);
    }
    p.expect(Kind::Less)?;
    p.expect(Kind::Minus)?;
    let handles = p.operands_in(Kind::LParen)?;
    p.add_operands(applied, &handles, TypeId::UNKNOWN);
    Ok(())
}

/// The clauses that give a region its arguments, in the order that they must have. Each has its
/// keyword and the stem of the names of its operands and attributes.
const BINDING_CLAUSES: [(&str, &str); 9] = [
    ("has_device_addr", "has_device_addr"),
    ("host_eval", "host_eval"),
    ("in_reduction", "in_reduction"),
    ("map_entries", "map"),
    ("private", "private"),
    ("reduction", "reduction"),
    ("task_reduction", "task_reduction"),
    ("use_device_addr", "use_device_addr"),
    ("use_device_ptr", "use_device_ptr"),
];

/// Those of [`BINDING_CLAUSES`] whose operands the directive is given, then the region.
fn region(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let (def, mut bound) = (p.def(), Vec::new());
    for (keyword, stem) in BINDING_CLAUSES {
        let is_its_group = |argument: &&Element| {
            argument
                .slot(def)
                .is_some_and(|slot| def.slot_name(slot).strip_suffix("_vars") == Some(stem))
        };
        let Some(operands) = arguments.iter().find(is_its_group) else { continue };
        if p.eat_word(keyword) {
            p.within(Kind::LParen, |p| bindings(p, stem, operands, &mut bound))?;
            if stem == "private" {
                p.eat_flag("private_barrier", "private_needs_barrier");
            }
        }
    }
    p.region(arguments.first().ok_or(Stop::Unknown)?, &bound)
}

/// `mod: task, byref @symbol %a -> %argument [map_idx = 0], ... : type, ...`, or as much of that
/// as the op has attributes for.
fn bindings(
    p: &mut OpParser<'_, '_>,
    stem: &str,
    group: &Element,
    bound: &mut Vec<Argument>,
) -> Parsed<()> {
    let def = p.def();
    let [modifier, by_reference, symbols, maps] =
        ["_mod", "_byref", "_syms", "_maps"].map(|suffix| {
            let mut names = def.attributes.iter().map(|attribute| attribute.name.as_str());
            names.find(|name| name.strip_prefix(stem) == Some(suffix))
        });
    if let Some(modifier) = modifier.filter(|_| p.eat_word("mod")) {
        p.expect(Kind::Colon)?;
        p.enum_keyword(modifier)?;
        p.expect(Kind::Comma)?;
    }
    let (start, mut operands, mut references) = (p.span(), Operands::new(), Vec::new());
    let names = p.separated(|p| {
        if by_reference.is_some() {
            p.eat_word("byref");
        }
        if symbols.is_some() {
            references.push(symbol(p)?);
        }
        operands.push(p.operand()?);
        p.expect(Kind::Arrow)?;
        let name = p.argument_name()?;
        if maps.is_some() && p.eat(Kind::LSquare) {
            p.expect_word("map_idx")?;
            p.expect(Kind::Equal)?;
            p.integer()?;
            p.expect(Kind::RSquare)?;
        }
        Ok(name)
    })?;
    if let Some(symbols) = symbols {
        let references = p.context.array_attr(&references);
        p.set_attr_since(symbols, references, start);
    }
    p.expect(Kind::Colon)?;
    let types = p.types()?;
    bound.extend(names.iter().zip(&types).map(|(name, &ty)| name.typed(ty)));
    add_typed(p, group, &operands, &types)
}
