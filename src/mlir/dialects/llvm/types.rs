//! What the dialect's types hold, and which types it can use.

use crate::ir::{Attr, AttrId, Context, FloatKind, Signedness, Type, TypeId, TypeKind, all};
use crate::mlir::dialects::shapes::values::spelled;
use crate::mlir::parser::Parameters;
use crate::registry::expr::Datum;

pub const ARRAY: &str = "llvm.array";
pub const FUNC: &str = "llvm.func";
pub const LABEL: &str = "llvm.label";
pub const METADATA: &str = "llvm.metadata";
pub const PPC_FP128: &str = "llvm.ppc_fp128";
pub const PTR: &str = "llvm.ptr";
pub const STRUCT: &str = "llvm.struct";
pub const TARGET: &str = "llvm.target";
pub const TOKEN: &str = "llvm.token";
pub const VOID: &str = "llvm.void";
pub const X86_AMX: &str = "llvm.x86_amx";

pub fn is(ty: Type<'_>, name: &str) -> bool {
    ty.dialect_name() == Some(name)
}

/// Types as one parameter.
pub fn type_list(context: &Context, types: &[TypeId]) -> AttrId {
    let items: Parameters = types.iter().map(|&ty| context.ty(ty).to_attr().id).collect();
    context.array_attr(&items)
}

fn listed<'a>(list: Attr<'a>) -> Option<impl ExactSizeIterator<Item = Type<'a>> + Clone + use<'a>> {
    Some(list.items()?.map(|item| item.as_type().unwrap_or(item.context.ty(TypeId::UNKNOWN))))
}

pub fn flag(value: bool) -> AttrId {
    if value { AttrId::TRUE } else { AttrId::FALSE }
}

/// The type of a string of `length` bytes.
pub fn byte_array(context: &Context, length: u32) -> Type<'_> {
    let parameters =
        [context.ty(TypeId::I8).to_attr().id, context.integer_attr(length.into(), TypeId::I64)];
    spelled(context, ARRAY, &parameters, &format!("<{length} x i8>"))
}

pub fn address_space(ty: Type<'_>) -> Option<i64> {
    is(ty, PTR).then_some(())?;
    ty.parameter(0)?.integer()
}

/// The name of a target's own type.
pub fn target_name(ty: Type<'_>) -> Option<&str> {
    is(ty, TARGET).then_some(())?;
    ty.parameter(0)?.string()
}

/// The element type and the length of an array.
pub fn array(ty: Type<'_>) -> Option<(Type<'_>, u64)> {
    is(ty, ARRAY).then_some(())?;
    Some((ty.parameter(0)?.as_type()?, ty.parameter(1)?.integer()? as u64))
}

/// The fields of a struct that is neither opaque nor a reference to itself.
pub fn fields<'a>(
    ty: Type<'a>,
) -> Option<impl ExactSizeIterator<Item = Type<'a>> + Clone + use<'a>> {
    is(ty, STRUCT).then_some(())?;
    listed(ty.parameter(1)?)
}

/// An `!llvm.func` type.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// `None` for `!llvm.void`.
    pub result: Option<Type<'a>>,
    pub is_variadic: bool,
    inputs: Attr<'a>,
}

impl<'a> Function<'a> {
    pub fn of(ty: Type<'a>) -> Option<Self> {
        is(ty, FUNC).then_some(())?;
        let result = Some(ty.parameter(0)?.as_type()?).filter(|&result| !is(result, VOID));
        Some(Self { result, inputs: ty.parameter(1)?, is_variadic: ty.parameter(2)?.boolean()? })
    }

    pub fn inputs(self) -> Option<impl ExactSizeIterator<Item = Type<'a>> + Clone + use<'a>> {
        listed(self.inputs)
    }

    pub fn parameters(
        context: &Context,
        result: TypeId,
        inputs: &[TypeId],
        is_variadic: bool,
    ) -> [AttrId; 3] {
        [context.ty(result).to_attr().id, type_list(context, inputs), flag(is_variadic)]
    }
}

pub fn is_float(ty: Type<'_>) -> bool {
    match *ty.kind() {
        TypeKind::Float(kind) => {
            matches!(FloatKind::keyword(kind), "f32" | "f64" | "f16" | "bf16" | "f80" | "f128")
        }
        _ => is(ty, PPC_FP128),
    }
}

pub fn is_scalable(ty: Type<'_>) -> bool {
    ty.shaped().is_some_and(|shaped| shaped.scalable != 0)
}

/// Whether the dialect can use the type, whatever is nested in it.
pub fn is_compatible_outside(ty: Type<'_>) -> Option<bool> {
    Some(match ty.kind() {
        TypeKind::Unknown => return None,
        TypeKind::Integer(signedness, _) => *signedness == Signedness::Signless,
        TypeKind::Float(_) => is_float(ty),
        TypeKind::Shaped(_) => ty.is_vector() && ty.rank() == Some(1),
        // It depends on the memory space.
        TypeKind::Dialect(_) if is(ty, "ptr.ptr") => return None,
        TypeKind::Dialect(_) => ty.dialect_name()?.starts_with("llvm."),
        _ => false,
    })
}

/// Whether the dialect can use the type and all that is nested in it.
pub fn is_compatible(ty: Type<'_>) -> Option<bool> {
    fn within(ty: Type<'_>, steps_left: &mut u32) -> Option<bool> {
        // Aliases can describe a type of exponential size.
        *steps_left = steps_left.checked_sub(1)?;
        if !is_compatible_outside(ty)? {
            return Some(false);
        }
        match ty.dialect_name() {
            Some(ARRAY) => within(array(ty)?.0, steps_left),
            Some(STRUCT) => all(fields(ty)?.map(|field| within(field, steps_left))),
            Some(FUNC) => {
                let function = Function::of(ty)?;
                all(function.inputs()?.chain(function.result).map(|ty| within(ty, steps_left)))
            }
            _ => ty.element().map_or(Some(true), |element| within(element, steps_left)),
        }
    }
    within(ty, &mut 256)
}

pub fn is_compatible_vector(ty: Type<'_>) -> Option<bool> {
    if !ty.is_vector() || ty.rank() != Some(1) {
        return Some(false);
    }
    let element = ty.element()?.known().filter(|&element| !is(element, "ptr.ptr"))?;
    Some(element.is_signless_integer() || is_float(element) || is(element, PTR))
}

pub fn is_loadable(ty: Type<'_>) -> Option<bool> {
    match ty.dialect_name() {
        Some(VOID | FUNC) => Some(false),
        Some(STRUCT) => Some(ty.parameter(1)?.id != AttrId::ABSENT),
        Some(TARGET) => {
            let name = target_name(ty)?;
            Some(name.starts_with("spirv.") || name == "aarch64.svcount")
        }
        _ => is_compatible_outside(ty),
    }
}

/// The result of comparing values of the type.
pub fn comparison(ty: Type<'_>) -> Type<'_> {
    if ty.is_vector() { ty.with_element(TypeId::I1) } else { ty.context.ty(TypeId::I1) }
}

/// The type of a member of an array or a struct. The error says why there is none.
pub fn member(ty: Type<'_>, index: i64) -> Option<Result<Type<'_>, String>> {
    let (found, length) = match ty.known()?.dialect_name() {
        Some(ARRAY) => {
            let (element, length) = array(ty)?;
            (u64::try_from(index).is_ok_and(|index| index < length).then_some(element), length)
        }
        Some(STRUCT) => {
            let (mut fields, index) = (fields(ty)?, usize::try_from(index).unwrap_or(usize::MAX));
            let length = fields.len() as u64;
            (fields.nth(index), length)
        }
        _ => return Some(Err(format!("`{ty}` is not an array or a struct, so it has no members"))),
    };
    Some(found.ok_or_else(|| format!("position {index} is outside `{ty}`, which holds {length}")))
}

/// As [`member`], through several levels.
pub fn nested_member<'a>(mut ty: Type<'a>, position: &[i64]) -> Option<Result<Type<'a>, String>> {
    for &index in position {
        match member(ty, index)? {
            Ok(inner) => ty = inner,
            error => return Some(error),
        }
    }
    Some(Ok(ty))
}

pub(super) fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let ty = arguments.first()?.as_type()?.known()?;
    Some(match name {
        "isCompatibleOuterType" => Datum::Bool(is_compatible_outside(ty)?),
        "isCompatibleType" => Datum::Bool(is_compatible(ty)?),
        "isCompatibleFloatingPointType" => Datum::Bool(is_float(ty)),
        "isCompatibleVectorType" => Datum::Bool(is_compatible_vector(ty)?),
        "isLoadableType" => Datum::Bool(is_loadable(ty)?),
        "isScalableVectorType" if ty.is_vector() => Datum::Bool(is_scalable(ty)),
        "getVectorNumElements" if !is_scalable(ty) => Datum::Int(ty.element_count()?),
        "getI1SameShape" => Datum::Type(comparison(ty)),
        "getValAndBoolStructType" => {
            let fields = type_list(ty.context, &[ty.id, TypeId::I1]);
            let parameters = [AttrId::ABSENT, fields, AttrId::FALSE];
            Datum::Type(spelled(ty.context, STRUCT, &parameters, &format!("<({ty}, i1)>")))
        }
        _ => return None,
    })
}
