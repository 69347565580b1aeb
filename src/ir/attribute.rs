//! Attributes.

use smallvec::SmallVec;

use super::{AffineMap, Context, DialectValue, Dims, Name, Type, TypeId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    /// Something broken, or not understood.
    Unknown,
    /// An optional parameter of a type or attribute that was left out.
    Absent,
    Unit,
    /// Locations are checked as they are read; nothing needs their content afterwards.
    Location,
    /// `value` is `None` if it needs more than 64 bits. Booleans are of type `i1`.
    Integer {
        value: Option<i64>,
        ty: TypeId,
    },
    /// `bits` are those of an `f64`; `None` if the literal was a bit pattern.
    Float {
        bits: Option<u64>,
        ty: TypeId,
    },
    /// `value` is `None` for a string too long to be worth keeping.
    String {
        value: Option<Name>,
        length: u32,
        ty: TypeId,
    },
    Type(TypeId),
    Array(SmallVec<[AttrId; 4]>),
    /// Sorted by key.
    Dictionary(Box<[(Name, AttrId)]>),
    /// The root, then the nested names.
    SymbolRef(SmallVec<[Name; 4]>),
    /// `values` are kept for integers, unless there are very many.
    DenseArray {
        element: TypeId,
        length: u32,
        values: Option<Dims>,
    },
    Elements(Elements),
    AffineMap(Box<AffineMap>),
    /// Each result of the map is one constraint.
    IntegerSet(Box<AffineMap>),
    Strided {
        strides: Dims,
        offset: i64,
    },
    Distinct(i64),
    /// `ty` is the type after a colon, or `none`.
    Dialect {
        value: DialectValue,
        ty: TypeId,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Elements {
    pub form: ElementsForm,
    pub ty: TypeId,
    /// The elements of a small integer literal; a single one for a splat.
    pub integers: Option<Box<[i64]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementsForm {
    Dense,
    /// Dense, with one value written for all elements.
    Splat,
    Sparse,
    Resource,
}

impl AttrId {
    pub const UNKNOWN: Self = Self(0);
    pub const ABSENT: Self = Self(1);
    pub const UNIT: Self = Self(2);
    pub const LOCATION: Self = Self(3);
    pub const FALSE: Self = Self(4);
    pub const TRUE: Self = Self(5);

    /// What every context interns first, in the order of the constants above.
    pub(super) fn predefined() -> [AttrKind; 6] {
        let boolean = |value| AttrKind::Integer { value: Some(value), ty: TypeId::I1 };
        [
            AttrKind::Unknown,
            AttrKind::Absent,
            AttrKind::Unit,
            AttrKind::Location,
            boolean(0),
            boolean(1),
        ]
    }
}

impl Context {
    pub fn integer_attr(&self, value: i64, ty: TypeId) -> AttrId {
        self.make_attr(AttrKind::Integer { value: Some(value), ty }).id
    }

    pub fn string_attr(&self, text: &str) -> AttrId {
        let (value, length) = (Some(self.name(text)), text.len() as u32);
        self.make_attr(AttrKind::String { value, length, ty: TypeId::NONE }).id
    }

    pub fn array_attr(&self, items: &[AttrId]) -> AttrId {
        self.make_attr(AttrKind::Array(items.into())).id
    }

    pub fn dense_array_attr(&self, values: &[i64], element: TypeId) -> AttrId {
        let length = values.len() as u32;
        self.make_attr(AttrKind::DenseArray { element, length, values: Some(values.into()) }).id
    }

    pub fn affine_map_attr(&self, map: AffineMap) -> AttrId {
        self.make_attr(AttrKind::AffineMap(Box::new(map))).id
    }

    /// A dialect's attribute, such as `arith.fastmath`, from all of its parameters.
    pub fn dialect_attr(&self, name: &str, parameters: &[AttrId]) -> AttrId {
        let (name, parameters) = (self.name(name), Some(parameters.into()));
        let value = DialectValue { name, parameters, spelling: None };
        self.make_attr(AttrKind::Dialect { value, ty: TypeId::NONE }).id
    }
}

/// An attribute with its context. Compare with [`Attr::same`].
#[derive(Clone, Copy)]
pub struct Attr<'a> {
    pub context: &'a Context,
    pub id: AttrId,
}

impl<'a> Attr<'a> {
    #[inline]
    pub fn kind(self) -> &'a AttrKind {
        self.context.attr_kind(self.id)
    }

    pub fn known(self) -> Option<Self> {
        (self.id != AttrId::UNKNOWN).then_some(self)
    }

    pub fn integer(self) -> Option<i64> {
        match *self.kind() {
            AttrKind::Integer { value, .. } => value,
            _ => None,
        }
    }

    pub fn boolean(self) -> Option<bool> {
        [AttrId::FALSE, AttrId::TRUE].contains(&self.id).then_some(self.id == AttrId::TRUE)
    }

    /// The interned text of a string.
    pub fn name(self) -> Option<Name> {
        match *self.kind() {
            AttrKind::String { value, .. } => value,
            _ => None,
        }
    }

    pub fn string(self) -> Option<&'a str> {
        Some(self.context.text(self.name()?))
    }

    /// The type that a type attribute holds.
    pub fn as_type(self) -> Option<Type<'a>> {
        match *self.kind() {
            AttrKind::Type(ty) => self.context.ty(ty).known(),
            _ => None,
        }
    }

    /// The type of a typed attribute, such as the `i32` of `1 : i32`.
    pub fn ty(self) -> Option<Type<'a>> {
        match *self.kind() {
            AttrKind::Integer { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::String { ty, .. }
            | AttrKind::Elements(Elements { ty, .. }) => self.context.ty(ty).known(),
            AttrKind::Dialect { ty, .. } if ty != TypeId::NONE => self.context.ty(ty).known(),
            _ => None,
        }
    }

    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Attr<'a>> + Clone + use<'a>> {
        match self.kind() {
            AttrKind::Array(items) => Some(items.iter().map(move |&id| self.context.attr(id))),
            _ => None,
        }
    }

    /// The number of items of an array or a dense array.
    pub fn length(self) -> Option<usize> {
        match self.kind() {
            AttrKind::Array(items) => Some(items.len()),
            AttrKind::DenseArray { length, .. } => Some(*length as usize),
            _ => None,
        }
    }

    /// The integers of a dense array, an array or small dense elements.
    pub fn integers(self) -> Option<Dims> {
        match self.kind() {
            AttrKind::DenseArray { values, .. } => values.clone(),
            AttrKind::Array(_) => self.items()?.map(Attr::integer).collect(),
            AttrKind::Elements(Elements { form: ElementsForm::Splat, ty, integers }) => {
                let count =
                    self.context.ty(*ty).element_count().filter(|&count| count <= 1 << 12)?;
                Some(Dims::from_elem(*integers.as_ref()?.first()?, count as usize))
            }
            AttrKind::Elements(elements) => elements.integers.as_deref().map(Dims::from_slice),
            _ => None,
        }
    }

    /// An entry of a dictionary.
    pub fn entry(self, key: &str) -> Option<Attr<'a>> {
        let AttrKind::Dictionary(entries) = self.kind() else { return None };
        let (_, value) = entries.iter().find(|(name, _)| self.context.text(*name) == key)?;
        Some(self.context.attr(*value))
    }

    pub fn symbol_path(self) -> Option<&'a [Name]> {
        match self.kind() {
            AttrKind::SymbolRef(path) => Some(path),
            _ => None,
        }
    }

    pub fn affine_map(self) -> Option<&'a AffineMap> {
        match self.kind() {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    /// The constraints of an integer set, as the results of a map.
    pub fn integer_set(self) -> Option<&'a AffineMap> {
        match self.kind() {
            AttrKind::IntegerSet(set) => Some(set),
            _ => None,
        }
    }

    /// The name of a dialect's attribute, as in `arith.fastmath`.
    pub fn dialect_name(self) -> Option<&'a str> {
        match self.kind() {
            AttrKind::Dialect { value, .. } => Some(self.context.text(value.name)),
            _ => None,
        }
    }

    /// A parameter of a dialect's attribute, by its place in the definition.
    pub fn parameter(self, index: usize) -> Option<Attr<'a>> {
        let AttrKind::Dialect { value, .. } = self.kind() else { return None };
        self.context.attr(*value.parameters.as_ref()?.get(index)?).known()
    }

    /// The number of an enum's case, whether stored bare or wrapped in a dialect's attribute.
    pub fn enum_value(self) -> Option<i64> {
        self.integer().or_else(|| self.parameter(0)?.integer())
    }
}
