//! The dialect's types. The first parameter of each is the type that it holds, or for a struct
//! the list of them.

use smallvec::smallvec;

use super::attributes::{STORAGE_CLASS, keyword};
use crate::ir::{DYNAMIC, Dims, Type, TypeKind};
use crate::mlir::checks;
use crate::mlir::dialects::ParseValue;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;

pub const POINTER: &str = "spirv.ptr";
pub const STRUCT: &str = "spirv.struct";
pub const TENSOR: &str = "spirv.arm.tensor";

pub fn find(mnemonic: &str) -> Option<ParseValue> {
    Some(match mnemonic {
        "array" => |p| p.within(Kind::Less, array),
        "rtarray" => |p| p.within(Kind::Less, |p| Ok(smallvec![element(p)?, stride(p)?])),
        "ptr" => |p| p.within(Kind::Less, |p| with_cases(p, &[STORAGE_CLASS])),
        "image" => |p| p.within(Kind::Less, |p| with_cases(p, IMAGE_CASES)),
        "sampled_image" => |p| p.within(Kind::Less, sampled_image),
        "matrix" => |p| p.within(Kind::Less, matrix),
        "coopmatrix" => |p| p.within(Kind::Less, cooperative_matrix),
        "struct" => |p| p.within(Kind::Less, structure),
        "arm.tensor" => |p| p.within(Kind::Less, tensor),
        _ => return None,
    })
}

const IMAGE_CASES: &[&str] = &[
    "spirv.dim",
    "spirv.image_depth_info",
    "spirv.image_arrayed_info",
    "spirv.image_sampling_info",
    "spirv.image_sampler_use_info",
    "spirv.image_format",
];

/// A pointer to `pointee` in the storage class `class`, which is the number of its case.
pub fn pointer(p: &Parser<'_>, pointee: TypeId, class: AttrId) -> Parsed<TypeId> {
    let (pointee, classes) = (p.context.ty(pointee), p.wrapped_enum(STORAGE_CLASS)?);
    let word = p.context.attr(class).integer().and_then(|class| classes.keyword(class));
    let body = format!("<{pointee}, {}>", word.unwrap_or_default());
    Ok(shapes::values::spelled(p.context, POINTER, &[pointee.to_attr().id, class], &body).id)
}

/// The type of the member at `index`. It is `Some(None)` if there is no such member.
pub fn member(ty: Type<'_>, index: i64) -> Option<Option<Type<'_>>> {
    let within = |length: i64| (0..length).contains(&index);
    Some(match ty.known()?.dialect_name() {
        None if ty.is_vector() => ty.element().filter(|_| ty.element_count().is_some_and(within)),
        Some(STRUCT) => match ty.parameter(0)?.items()?.nth(index as usize) {
            Some(member) => Some(member.as_type()?),
            None => None,
        },
        Some("spirv.array" | "spirv.matrix") => {
            within(ty.parameter(1)?.integer()?).then_some(ty.parameter(0)?.as_type()?)
        }
        Some("spirv.rtarray" | "spirv.coopmatrix" | TENSOR) => Some(ty.parameter(0)?.as_type()?),
        _ => None,
    })
}

fn is_scalar(ty: Type<'_>) -> bool {
    ty.is_float() || matches!(ty.integer(), Some((_, 1 | 8 | 16 | 32 | 64)))
}

/// A type that `fits`; `wanted` says which do.
fn checked(p: &mut Parser<'_>, wanted: &str, fits: fn(Type<'_>) -> bool) -> Parsed<AttrId> {
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    if ty.known().is_some() && !fits(ty) {
        p.report(&checks::INVALID_TYPE, p.since(start), format!("expected {wanted}, found `{ty}`"));
        return Ok(AttrId::UNKNOWN);
    }
    Ok(ty.to_attr().id)
}

fn element(p: &mut Parser<'_>) -> Parsed<AttrId> {
    checked(p, "a scalar, a vector of 2 to 4 elements or a SPIR-V type", |ty| match ty.kind() {
        TypeKind::Dialect(_) => ty.dialect_name().is_some_and(|name| name.starts_with("spirv.")),
        _ => is_scalar(ty) || is_short_vector(ty),
    })
}

fn is_short_vector(ty: Type<'_>) -> bool {
    ty.is_vector() && matches!(ty.shape(), Some([2..=4]))
}

/// A type, then a keyword of each of the enums `names`.
fn with_cases(p: &mut Parser<'_>, names: &[&str]) -> Parsed<Parameters> {
    let mut parameters: Parameters = smallvec![element(p)?];
    for name in names {
        p.expect(Kind::Comma)?;
        parameters.push(keyword(p, name)?);
    }
    Ok(parameters)
}

/// `N` sizes, each followed by `x`.
fn sizes<const N: usize>(p: &mut Parser<'_>) -> Parsed<[i64; N]> {
    let (start, (sizes, _)) = (p.span(), p.dimensions(false)?);
    match <[i64; N]>::try_from(&sizes[..]) {
        Ok(sizes) if !sizes.contains(&DYNAMIC) => Ok(sizes),
        _ => p.fail(
            start,
            format!("expected {} before the type", crate::base::count(N, "fixed size")),
        ),
    }
}

/// `, stride=4`, if it is there.
fn stride(p: &mut Parser<'_>) -> Parsed<AttrId> {
    if !p.eat(Kind::Comma) {
        return Ok(AttrId::ABSENT);
    }
    p.expect_word("stride")?;
    p.expect(Kind::Equal)?;
    match (p.span(), p.integer()?) {
        (span, 0) => p.fail(span, "a stride cannot be 0"),
        (_, stride) => Ok(p.context.integer_attr(stride, TypeId::I64)),
    }
}

/// `4 x f32, stride=4`.
fn array(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let (start, [length]) = (p.span(), sizes(p)?);
    if length == 0 {
        return p.fail(start, "an array needs at least one element");
    }
    Ok(smallvec![element(p)?, p.context.integer_attr(length, TypeId::I64), stride(p)?])
}

/// `3 x vector<4xf32>`.
fn matrix(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let (start, [columns]) = (p.span(), sizes(p)?);
    if !(2..=4).contains(&columns) {
        return p.fail(start, "a matrix has 2, 3 or 4 columns");
    }
    let column = checked(p, "a vector of 2 to 4 floats", |ty| {
        is_short_vector(ty) && ty.element_or_self().known().is_none_or(Type::is_float)
    })?;
    Ok(smallvec![column, p.context.integer_attr(columns, TypeId::I64)])
}

/// `8x16xi32, Subgroup, MatrixA`.
fn cooperative_matrix(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let shape = sizes::<2>(p)?;
    let mut parameters = with_cases(p, &["spirv.scope", "spirv.coop_matrix_use_khr"])?;
    parameters.push(p.context.dense_array_attr(&shape, TypeId::I64));
    Ok(parameters)
}

fn sampled_image(p: &mut Parser<'_>) -> Parsed<Parameters> {
    Ok(smallvec![checked(p, "a `!spirv.image`", |ty| ty.dialect_name() == Some("spirv.image"))?])
}

/// `2x?xi32` or `*xi32`.
fn tensor(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let start = p.span();
    let shape = if p.at(Kind::Star) {
        p.dimension_separator(start.end).map(|()| Dims::new())?
    } else {
        match p.dimensions(false)?.0 {
            shape if shape.is_empty() || shape.contains(&0) => {
                return p.fail(start, "a tensor needs at least one size, and none of 0");
            }
            shape if shape.contains(&DYNAMIC) && shape.iter().any(|&size| size != DYNAMIC) => {
                return p.fail(start, "either all the sizes of a tensor are `?` or none is");
            }
            shape => shape,
        }
    };
    Ok(smallvec![element(p)?, p.context.dense_array_attr(&shape, TypeId::I64)])
}

/// `name, (f32 [0, NonWritable], i32 [4]), Block`, or `name` alone inside itself. The parameters
/// are the members, the name, the offsets and the decorations.
fn structure(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let mut name = AttrId::ABSENT;
    if p.at(Kind::Word) {
        name = p.context.string_attr(p.word()?);
        if p.at(Kind::Greater) {
            return Ok(smallvec![AttrId::UNKNOWN, name, AttrId::UNKNOWN, AttrId::UNKNOWN]);
        }
        p.expect(Kind::Comma)?;
    }
    let (start, mut offsets, mut is_decorated) = (p.span(), Dims::new(), false);
    let members = p.list(Kind::LParen, |p| {
        let (member, mut is_first) = (shapes::values::type_attr(p)?, true);
        if p.at(Kind::LSquare) {
            p.list(Kind::LSquare, |p| {
                if std::mem::take(&mut is_first) && p.at_integer() {
                    return p.integer().map(|offset| offsets.push(offset));
                }
                is_decorated = true;
                decoration(p)
            })?;
        }
        Ok(member)
    })?;
    if !offsets.is_empty() && offsets.len() != members.len() {
        return p
            .fail(p.since(start), "either all the members of a struct have an offset or none has");
    }
    while p.eat(Kind::Comma) {
        is_decorated = true;
        decoration(p)?;
    }
    // Their order does not matter, so two lists of decorations are not compared.
    let decorations = if is_decorated { AttrId::UNKNOWN } else { AttrId::ABSENT };
    let offsets = p.context.dense_array_attr(&offsets, TypeId::I64);
    Ok(smallvec![p.context.array_attr(&members), name, offsets, decorations])
}

fn decoration(p: &mut Parser<'_>) -> Parsed<()> {
    keyword(p, "spirv.decoration")?;
    if p.eat(Kind::Equal) { p.attribute().map(drop) } else { Ok(()) }
}
