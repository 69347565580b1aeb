//! The dialect's types and attributes whose syntax is C++.

use smallvec::smallvec;

use crate::ir::{Attr, Dims, Signedness, Type};
use crate::mlir::checks;
use crate::mlir::dialects::ParseValue;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;
use crate::registry::expr::Datum;

pub fn find(kind: ValueKind, mnemonic: &str) -> Option<ParseValue> {
    Some(match (kind, mnemonic) {
        (ValueKind::Type, "mma_matrix") => matrix,
        (
            ValueKind::Type,
            "async.token"
            | "sparse.dntensor_handle"
            | "sparse.spmat_handle"
            | "sparse.spgemmop_handle",
        ) => |_| Ok(Parameters::new()),
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AddressSpace {
    Global,
    Workgroup,
    Private,
}

impl AddressSpace {
    pub fn of(attr: Attr<'_>) -> Option<Self> {
        attr.dialect_name().filter(|&name| name == "gpu.address_space")?;
        Some(match attr.enum_value()? {
            1 => Self::Global,
            2 => Self::Workgroup,
            3 => Self::Private,
            _ => return None,
        })
    }
}

/// The parameters of `!gpu.mma_matrix`.
pub struct Matrix<'a> {
    pub shape: Dims,
    pub element: Type<'a>,
    /// Which operand of a multiplication it can be: one of [`ROLES`].
    pub role: &'a str,
}

pub const ROLES: [&str; 3] = ["AOp", "BOp", "COp"];

impl<'a> Matrix<'a> {
    pub fn of(ty: Type<'a>) -> Option<Self> {
        ty.dialect_name().filter(|&name| name == "gpu.mma_matrix")?;
        Some(Self {
            shape: ty.parameter(0)?.integers()?,
            element: ty.parameter(1)?.as_type()?,
            role: ty.parameter(2)?.string()?,
        })
    }
}

pub fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let matrix = Matrix::of(arguments.first()?.as_type()?)?;
    (name == "getElementType").then_some(Datum::Type(matrix.element))
}

/// `<16x16xf16, "AOp">`.
fn matrix(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let start = p.span();
    let (shape, element, role) = p.within(Kind::Less, |p| {
        let (shape, element) = shapes::dimensions::static_shape(p)?;
        p.expect(Kind::Comma)?;
        Ok((shape, element, p.string()?))
    })?;
    let element = p.context.ty(element);
    let is_supported =
        matches!(element.integer(), Some((Signedness::Signed | Signedness::Unsigned, 8)))
            || [TypeId::I32, TypeId::F16, TypeId::F32, TypeId::F64, TypeId::UNKNOWN]
                .contains(&element.id);
    let flaw = match () {
        _ if shape.len() != 2 => format!("a matrix has 2 dimensions, not {}", shape.len()),
        _ if !is_supported => {
            format!("a matrix holds `si8`, `ui8`, `i32`, `f16`, `f32` or `f64`, not `{element}`")
        }
        _ if !ROLES.contains(&&*role) => format!("a matrix is `AOp`, `BOp` or `COp`, not `{role}`"),
        _ => {
            let shape = p.context.dense_array_attr(&shape, TypeId::I64);
            return Ok(smallvec![shape, element.to_attr().id, p.context.string_attr(&role)]);
        }
    };
    Err(crate::base::Diagnostic::new(&checks::INVALID_TYPE, p.since(start), flaw).into())
}

/// `bin = "..."`, or only the string for a fat binary.
pub fn object(p: &mut Parser<'_>) -> Parsed<Parameters> {
    // Their values start at 1.
    const FORMATS: [&str; 4] = ["offload", "assembly", "bin", "fatbin"];
    let mut format = FORMATS.len();
    if p.at(Kind::Word) {
        format = p.one_of(&FORMATS)? + 1;
        p.expect(Kind::Equal)?;
    }
    if !p.at(Kind::String) && !p.at(Kind::Hash) {
        return p.expected("a string");
    }
    Ok(smallvec![p.context.integer_attr(format as i64, TypeId::I64), p.attribute()?])
}
