//! Lists of indices, and of loop-carried values.

use smallvec::SmallVec;

use crate::ir::{DYNAMIC, Dims};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{Argument, Key, Operand, Operands};

/// A list of integers and values.
#[derive(Default)]
pub struct Mixed {
    /// With [`DYNAMIC`] in the place of each value.
    pub integers: Dims,
    pub operands: Operands,
    /// The types of the values, if the list has them.
    pub types: crate::ir::TypeList,
    /// 1 for each item in square brackets of its own, else 0.
    pub scalable: Dims,
}

/// `[1, %a, [4]]`, or with `%a : type` if `is_typed`, in the brackets that `open` starts.
pub fn mixed(p: &mut Parser<'_>, open: Kind, is_typed: bool) -> Parsed<Mixed> {
    let mut list = Mixed::default();
    p.list(open, |p| {
        let is_scalable = p.eat(Kind::LSquare);
        list.scalable.push(is_scalable.into());
        if p.at(Kind::Value) {
            list.operands.push(p.operand()?);
            list.integers.push(DYNAMIC);
            if is_typed {
                list.types.push(p.colon_type()?);
            }
        } else if p.at_integer() {
            list.integers.push(p.integer()?);
        } else {
            return p.expected("a value or an integer");
        }
        if is_scalable { p.expect(Kind::RSquare).map(drop) } else { Ok(()) }
    })?;
    Ok(list)
}

/// A mixed list of indices, into a group of operands and a dense array.
pub fn indices(
    p: &mut OpParser<'_, '_>,
    open: Kind,
    operands: impl Key,
    integers: impl Key,
) -> Parsed<Mixed> {
    let (start, list) = (p.span(), mixed(p, open, false)?);
    p.add_operands(operands, &list.operands, TypeId::INDEX);
    let attr = p.context.dense_array_attr(&list.integers, TypeId::I64);
    p.set_attr_since(integers, attr, start);
    Ok(list)
}

/// `custom<DynamicIndexList>($values, $integers)`, then perhaps the scalable flags, the types of
/// the values and the kind of brackets.
pub fn dynamic_index_list(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, integers, rest @ ..] = arguments else { return Err(Stop::Unknown) };
    let (mut open, mut types, mut scalable) = (Kind::LSquare, None, None);
    for argument in rest {
        match argument {
            Element::Code(code) if code.ends_with("::Paren") => open = Kind::LParen,
            Element::Code(code)
                if code.ends_with("::Square") || ["{}", "nullptr"].contains(&&**code) => {}
            Element::Type(_) => types = Some(argument),
            Element::Variable(_) => scalable = Some(argument),
            _ => return Err(Stop::Unknown),
        }
    }
    let (start, list) = (p.span(), mixed(p, open, types.is_some())?);
    p.add_operands(operands, &list.operands, TypeId::UNKNOWN);
    types.inspect(|types| p.add_types(*types, &list.types));
    for (key, values, element) in
        [(Some(integers), &list.integers, TypeId::I64), (scalable, &list.scalable, TypeId::I1)]
    {
        let attr = key.map(|key| (key, p.context.dense_array_attr(values, element)));
        attr.inspect(|&(key, attr)| p.set_attr_since(key, attr, start));
    }
    Ok(())
}

/// Pairs of a region's argument and its initial value.
pub type Assignments = SmallVec<[(Operand, Operand); 4]>;

/// `(%argument = %initial, ...)`.
pub fn assignments(p: &mut Parser<'_>) -> Parsed<Assignments> {
    p.list(Kind::LParen, |p| {
        let argument = p.argument_name()?;
        p.expect(Kind::Equal)?;
        Ok((argument, p.operand()?))
    })
}

/// Adds the initial values as operands with `types`, and gives the arguments.
pub fn carry(
    p: &mut OpParser<'_, '_>,
    key: impl Key,
    assignments: &Assignments,
    types: &[TypeId],
) -> Parsed<Vec<Argument>> {
    let initial: Operands = assignments.iter().map(|&(_, initial)| initial).collect();
    p.add_typed_operands(key, &initial, types)?;
    Ok(assignments.iter().zip(types).map(|(&(argument, _), &ty)| argument.typed(ty)).collect())
}
