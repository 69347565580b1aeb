//! Types.

use smallvec::SmallVec;

use super::{Attr, AttrId, AttrKind, Context, DialectValue, FloatKind};

/// A `?` in a shape, a stride or an offset.
pub const DYNAMIC: i64 = i64::MIN;

pub type Dims = SmallVec<[i64; 4]>;
pub type TypeList = SmallVec<[TypeId; 4]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// The type of something broken, or one that only C++ could infer.
    Unknown,
    None,
    Index,
    Integer(Signedness, u32),
    Float(FloatKind),
    Complex(TypeId),
    Tuple(TypeList),
    Function {
        inputs: TypeList,
        results: TypeList,
    },
    Shaped(Shaped),
    Dialect(DialectValue),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    Tensor,
    MemRef,
    Vector,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shaped {
    pub container: Container,
    /// `None` if unranked.
    pub shape: Option<Dims>,
    /// Bit `n` is set if dimension `n` of a vector is scalable.
    pub scalable: u64,
    pub element: TypeId,
    /// A memref's layout unless it is the identity, or a tensor's encoding.
    pub layout: Option<AttrId>,
    pub memory_space: Option<AttrId>,
}

impl Shaped {
    pub fn new(container: Container, shape: &[i64], element: TypeId) -> Self {
        let shape = Some(Dims::from_slice(shape));
        Self { container, shape, scalable: 0, element, layout: None, memory_space: None }
    }

    pub fn is_scalable(&self, dimension: usize) -> bool {
        dimension < 64 && self.scalable >> dimension & 1 == 1
    }
}

const INTEGER_WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];

impl TypeId {
    pub const UNKNOWN: Self = Self(0);
    pub const NONE: Self = Self(1);
    pub const INDEX: Self = Self(2);
    pub const I1: Self = Self(3);
    pub const I8: Self = Self(4);
    pub const I16: Self = Self(5);
    pub const I32: Self = Self(6);
    pub const I64: Self = Self(7);
    pub const F16: Self = Self::float(FloatKind::F16);
    pub const F32: Self = Self::float(FloatKind::F32);
    pub const F64: Self = Self::float(FloatKind::F64);

    pub const fn float(kind: FloatKind) -> Self {
        Self(8 + kind.index() as u32)
    }

    /// What every context interns first, in the order of the constants above.
    pub(super) fn predefined() -> impl Iterator<Item = TypeKind> {
        [TypeKind::Unknown, TypeKind::None, TypeKind::Index]
            .into_iter()
            .chain(INTEGER_WIDTHS.map(|width| TypeKind::Integer(Signedness::Signless, width)))
            .chain(FloatKind::all().map(TypeKind::Float))
    }
}

impl Context {
    pub fn integer_type(&self, width: u32) -> Type<'_> {
        self.make_type(TypeKind::Integer(Signedness::Signless, width))
    }

    pub fn shaped_type(&self, container: Container, shape: &[i64], element: TypeId) -> Type<'_> {
        self.make_type(TypeKind::Shaped(Shaped::new(container, shape, element)))
    }

    pub fn function_type(&self, inputs: &[TypeId], results: &[TypeId]) -> Type<'_> {
        self.make_type(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    /// A dialect's type, such as `llvm.ptr`, from all of its parameters.
    pub fn dialect_type(&self, name: &str, parameters: &[AttrId]) -> Type<'_> {
        let (name, parameters) = (self.name(name), Some(parameters.into()));
        self.make_type(TypeKind::Dialect(DialectValue { name, parameters, spelling: None }))
    }
}

/// A type with its context. It has no `==`: two spellings of one type have different ids, and
/// some comparisons have no answer. Use [`Type::same`] and [`Type::differs`].
#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub context: &'a Context,
    pub id: TypeId,
}

impl<'a> Type<'a> {
    #[inline]
    pub fn kind(self) -> &'a TypeKind {
        self.context.type_kind(self.id)
    }

    pub fn known(self) -> Option<Self> {
        (self.id != TypeId::UNKNOWN).then_some(self)
    }

    pub fn is_index(self) -> bool {
        self.id == TypeId::INDEX
    }

    pub fn integer(self) -> Option<(Signedness, u32)> {
        match *self.kind() {
            TypeKind::Integer(signedness, width) => Some((signedness, width)),
            _ => None,
        }
    }

    pub fn is_integer(self) -> bool {
        self.integer().is_some()
    }

    pub fn is_signless_integer(self) -> bool {
        matches!(self.integer(), Some((Signedness::Signless, _)))
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind(), TypeKind::Float(_))
    }

    /// The width of an integer or a float.
    pub fn width(self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer(_, width) => Some(width),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    pub fn shaped(self) -> Option<&'a Shaped> {
        match self.kind() {
            TypeKind::Shaped(shaped) => Some(shaped),
            _ => None,
        }
    }

    pub fn container(self) -> Option<Container> {
        Some(self.shaped()?.container)
    }

    pub fn is_tensor(self) -> bool {
        self.container() == Some(Container::Tensor)
    }

    pub fn is_memref(self) -> bool {
        self.container() == Some(Container::MemRef)
    }

    pub fn is_vector(self) -> bool {
        self.container() == Some(Container::Vector)
    }

    pub fn shape(self) -> Option<&'a [i64]> {
        self.shaped()?.shape.as_deref()
    }

    pub fn rank(self) -> Option<usize> {
        Some(self.shape()?.len())
    }

    /// The product of a static shape.
    pub fn element_count(self) -> Option<i64> {
        self.shape()?
            .iter()
            .try_fold(1i64, |count, &size| count.checked_mul((size >= 0).then_some(size)?))
    }

    /// The element type of a tensor, memref, vector or complex.
    pub fn element(self) -> Option<Self> {
        match self.kind() {
            TypeKind::Shaped(Shaped { element, .. }) | TypeKind::Complex(element) => {
                Some(self.context.ty(*element))
            }
            _ => None,
        }
    }

    /// The element type of a tensor, memref or vector; otherwise the type itself.
    pub fn element_or_self(self) -> Self {
        self.shaped().map_or(self, |shaped| self.context.ty(shaped.element))
    }

    /// A shaped type with `element` in place of its own; otherwise `element` itself.
    pub fn with_element(self, element: TypeId) -> Self {
        match self.kind() {
            TypeKind::Unknown => self,
            TypeKind::Shaped(shaped) => {
                self.context.make_type(TypeKind::Shaped(Shaped { element, ..shaped.clone() }))
            }
            _ => self.context.ty(element),
        }
    }

    /// The inputs and results of a function type.
    pub fn signature(self) -> Option<(&'a [TypeId], &'a [TypeId])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The name of a dialect's type, as in `llvm.ptr`.
    pub fn dialect_name(self) -> Option<&'a str> {
        match self.kind() {
            TypeKind::Dialect(value) => Some(self.context.text(value.name)),
            _ => None,
        }
    }

    /// A parameter of a dialect's type, by its place in the definition.
    pub fn parameter(self, index: usize) -> Option<Attr<'a>> {
        let TypeKind::Dialect(value) = self.kind() else { return None };
        self.context.attr(*value.parameters.as_ref()?.get(index)?).known()
    }

    pub fn to_attr(self) -> Attr<'a> {
        self.context.make_attr(AttrKind::Type(self.id))
    }
}
