//! The layouts of memrefs, as strides and an offset.

use std::fmt::{self, Display, Formatter};

use crate::ir::{AffineExpr, AffineMap, AffineOp, AttrKind, DYNAMIC, Dims, Shape, Size, Type};
use crate::registry::expr::Datum;

#[derive(Clone, PartialEq, Eq)]
pub struct Strided {
    pub strides: Dims,
    pub offset: i64,
}

impl Display for Strided {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "strided<{}", Shape(&self.strides))?;
        if self.offset == 0 {
            f.write_str(">")
        } else {
            write!(f, ", offset: {}>", Size(self.offset))
        }
    }
}

/// The product of two sizes or strides. Zero wins over `?`.
pub fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.wrapping_mul(b),
    }
}

pub fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.wrapping_add(b) }
}

/// Whether two sizes, strides or offsets can be equal at run time.
pub fn may_be_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// The strides and offset of a ranked memref, if it is known to have them.
pub fn strided(ty: Type<'_>) -> Option<Strided> {
    let (shaped, shape) = (ty.shaped().filter(|_| ty.is_memref())?, ty.shape()?);
    match shaped.layout.map(|layout| ty.context.attr(layout).kind()) {
        None => Some(contiguous(shape)),
        Some(AttrKind::Strided { strides, offset }) => {
            Some(Strided { strides: strides.clone(), offset: *offset })
        }
        Some(AttrKind::AffineMap(map)) if map.is_identity() => Some(contiguous(shape)),
        Some(AttrKind::AffineMap(map)) => {
            let [expr] = &map.results[..] else { return None };
            let mut layout = Strided { strides: Dims::from_elem(0, shape.len()), offset: 0 };
            add_terms(expr, 1, &mut layout).map(|()| layout)
        }
        Some(_) => None,
    }
}

fn contiguous(shape: &[i64]) -> Strided {
    let (mut strides, mut stride) = (Dims::from_elem(1, shape.len()), 1);
    for (slot, &size) in strides.iter_mut().zip(shape).rev() {
        *slot = stride;
        stride = if size > 0 { times(stride, size) } else { DYNAMIC };
    }
    Strided { strides, offset: 0 }
}

fn add_terms(expr: &AffineExpr, factor: i64, layout: &mut Strided) -> Option<()> {
    let (sum, term) = match expr {
        AffineExpr::Dim(position) => (layout.strides.get_mut(*position as usize)?, factor),
        AffineExpr::Symbol(_) => (&mut layout.offset, DYNAMIC),
        AffineExpr::Constant(value) => (&mut layout.offset, times(factor, *value)),
        AffineExpr::Binary(AffineOp::Add, sides) => {
            return sides.iter().try_for_each(|side| add_terms(side, factor, layout));
        }
        AffineExpr::Binary(AffineOp::Mul, sides) => {
            return match &**sides {
                [other, AffineExpr::Constant(value)] | [AffineExpr::Constant(value), other] => {
                    // Terms with symbols may cancel out once one of them is negative.
                    let is_symbolic = |leaf: &AffineExpr| matches!(leaf, AffineExpr::Symbol(_));
                    let may_cancel = *value < 0 && other.any_leaf(&mut { is_symbolic });
                    add_terms(Some(other).filter(|_| !may_cancel)?, times(factor, *value), layout)
                }
                [other, AffineExpr::Symbol(_)] | [AffineExpr::Symbol(_), other] => {
                    add_terms(other, DYNAMIC, layout)
                }
                _ => None,
            };
        }
        AffineExpr::Binary(..) => return None,
    };
    *sum = plus(*sum, term);
    Some(())
}

/// Whether a ranked memref's layout is the identity map, however it is written.
pub fn is_identity(ty: Type<'_>) -> Option<bool> {
    let Some(layout) = ty.shaped()?.layout else { return Some(true) };
    match ty.context.attr(layout).kind() {
        AttrKind::Strided { strides, offset } => Some(strides[..] == [1] && *offset == 0),
        AttrKind::AffineMap(map) => {
            map.same(&AffineMap { symbols: map.symbols, ..AffineMap::identity(map.dims) })
        }
        _ => None,
    }
}

/// Whether a ranked memref's layout can be written as strides.
pub fn is_strided(ty: Type<'_>) -> Option<bool> {
    if strided(ty).is_some() {
        return Some(true);
    }
    let map = ty.context.attr(ty.shaped()?.layout?).affine_map()?;
    (map.results.len() != 1 && !is_identity(ty)?).then_some(false)
}

/// How many symbols a ranked memref's layout takes.
pub fn symbol_count(ty: Type<'_>) -> Option<usize> {
    if is_identity(ty) == Some(true) {
        return Some(0);
    }
    match ty.context.attr(ty.shaped()?.layout?).kind() {
        AttrKind::Strided { strides, offset } => {
            Some(strides.iter().chain([offset]).filter(|&&value| value == DYNAMIC).count())
        }
        AttrKind::AffineMap(map) if map.symbols == 0 || !is_identity(ty)? => {
            Some(map.symbols as usize)
        }
        _ => None,
    }
}

/// `isStrided`, for the predicates of any dialect.
pub fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    is_strided(arguments.first().filter(|_| name == "isStrided")?.as_type()?).map(Datum::Bool)
}
