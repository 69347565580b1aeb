//! The dimensions of vectors, and the sizes of their elements.

use std::fmt;

use smallvec::SmallVec;

use crate::ir::{Container, Context, Shaped, Type, TypeKind};
use crate::mlir::dialects::prelude::*;

/// One dimension of a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Axis {
    pub size: i64,
    pub is_scalable: bool,
}

pub type Axes = SmallVec<[Axis; 4]>;

impl Axis {
    pub const UNIT: Self = Self::fixed(1);

    pub const fn fixed(size: i64) -> Self {
        Self { size, is_scalable: false }
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_scalable { write!(f, "[{}]", self.size) } else { write!(f, "{}", self.size) }
    }
}

/// The dimensions of a vector; `None` for any other type.
pub fn axes(ty: Type<'_>) -> Option<Axes> {
    let shaped = ty.shaped().filter(|_| ty.is_vector())?;
    let axis = |(index, &size)| Axis { size, is_scalable: shaped.is_scalable(index) };
    Some(ty.shape()?.iter().enumerate().map(axis).collect())
}

pub fn vector_of<'a>(context: &'a Context, axes: &[Axis], element: TypeId) -> Type<'a> {
    let shape: Vec<_> = axes.iter().map(|axis| axis.size).collect();
    let scalable = (0..u64::BITS).zip(axes).map(|(bit, axis)| u64::from(axis.is_scalable) << bit);
    let shaped = Shaped::new(Container::Vector, &shape, element);
    context.make_type(TypeKind::Shaped(Shaped { scalable: scalable.sum(), ..shaped }))
}

/// What is left of `vector` with only `axes`: its element type if there are none.
pub fn part_of<'a>(vector: Type<'a>, axes: &[Axis]) -> Type<'a> {
    let element = vector.element_or_self();
    if axes.is_empty() { element } else { vector_of(vector.context, axes, element.id) }
}

/// The bits in a scalar, or in the innermost dimension of a vector.
pub fn row_bits(op: Op<'_>, ty: Type<'_>) -> Option<i64> {
    let element = if ty.is_vector() { ty.element()? } else { ty };
    let has_layout = |op: Op<'_>| op.attr("dlti.dl_spec").is_some();
    let width = match element.width() {
        None if element.is_index() && !op.ancestors().any(has_layout) => 64,
        width => width?,
    };
    i64::from(width).checked_mul(ty.shape().and_then(<[i64]>::last).copied().unwrap_or(1))
}

/// The type of the only result, for ops whose definition gives it no name.
pub fn result_type<'a>(op: Op<'a>) -> Option<Type<'a>> {
    op.results().first()?.ty.known()
}
