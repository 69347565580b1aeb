//! Kinds of types and attributes: what C++ asks with `isa<>`.

use serde::{Deserialize, Serialize};

use super::Environment;
use crate::ir::{
    Attr, AttrKind, Container, ElementsForm, FloatKind, Signedness, Type, TypeId, TypeKind,
};
use crate::registry::ValueKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Class {
    Any,
    /// Integer types, of one width if it is given.
    Integer(Option<u32>),
    Signless(Option<u32>),
    Signed(Option<u32>),
    Unsigned(Option<u32>),
    AnyFloat,
    /// The builtin float with this keyword.
    Float(String),
    Index,
    None,
    Complex,
    Tuple,
    Function,
    Shaped,
    Tensor,
    RankedTensor,
    UnrankedTensor,
    AnyMemRef,
    MemRef,
    UnrankedMemRef,
    Vector,
    FixedVector,
    ScalableVector,
    /// Tensors and vectors, as against memrefs.
    ValueSemantics,
    IntegerAttr,
    BoolAttr,
    FloatAttr,
    StringAttr,
    TypeAttr,
    UnitAttr,
    ArrayAttr,
    DictionaryAttr,
    SymbolRefAttr,
    FlatSymbolRefAttr,
    /// Of the element type with this keyword, if it is given.
    DenseArrayAttr(Option<String>),
    ElementsAttr,
    DenseElementsAttr,
    DenseIntElementsAttr,
    DenseFloatElementsAttr,
    AffineMapAttr,
    IntegerSetAttr,
    StridedLayoutAttr,
    LocationAttr,
    TypedAttr,
    /// A dialect's type or attribute, by its name in MLIR.
    Def(String),
    /// An interface or a trait. Any type may gain one in C++, so the answer is never "no".
    Trait(String),
}

impl Class {
    pub fn has_type(&self, ty: Type<'_>, environment: &dyn Environment<'_>) -> Option<bool> {
        let kind = ty.known()?.kind();
        if let TypeKind::Dialect(value) = kind {
            let name = ty.context.text(value.name);
            let declares = |interface| {
                Some(environment.definition(ValueKind::Type, name)?.has_trait(interface))
            };
            return match self {
                Self::Shaped => declares("ShapedType"),
                Self::AnyFloat => declares("FloatType"),
                // Dialects' own shaped types can join these families.
                Self::Tensor | Self::AnyMemRef => (!declares("ShapedType")?).then_some(false),
                Self::ValueSemantics => declares("ValueSemantics"),
                _ => self.has_dialect_value(name, &declares),
            };
        }
        let integer = |wanted: Option<Signedness>, width: &Option<u32>| {
            ty.integer().is_some_and(|(signedness, actual)| {
                wanted.is_none_or(|wanted| wanted == signedness)
                    && width.is_none_or(|width| width == actual)
            })
        };
        let (container, ranked) = (ty.container(), ty.shape().is_some());
        let scalable = ty.shaped().is_some_and(|shaped| shaped.scalable != 0);
        Some(match self {
            Self::Any => true,
            Self::Integer(width) => integer(None, width),
            Self::Signless(width) => integer(Some(Signedness::Signless), width),
            Self::Signed(width) => integer(Some(Signedness::Signed), width),
            Self::Unsigned(width) => integer(Some(Signedness::Unsigned), width),
            Self::AnyFloat => ty.is_float(),
            Self::Float(keyword) => {
                matches!(kind, TypeKind::Float(float) if float.keyword() == keyword)
            }
            Self::Index => ty.is_index(),
            Self::None => ty.id == TypeId::NONE,
            Self::Complex => matches!(kind, TypeKind::Complex(_)),
            Self::Tuple => matches!(kind, TypeKind::Tuple(_)),
            Self::Function => ty.signature().is_some(),
            Self::Shaped => container.is_some(),
            Self::Tensor => ty.is_tensor(),
            Self::RankedTensor => ty.is_tensor() && ranked,
            Self::UnrankedTensor => ty.is_tensor() && !ranked,
            Self::AnyMemRef => ty.is_memref(),
            Self::MemRef => ty.is_memref() && ranked,
            Self::UnrankedMemRef => ty.is_memref() && !ranked,
            Self::Vector => ty.is_vector(),
            Self::FixedVector => ty.is_vector() && !scalable,
            Self::ScalableVector => scalable,
            Self::ValueSemantics => {
                matches!(container, Some(Container::Tensor | Container::Vector))
            }
            Self::Trait(_) => return None,
            _ => false,
        })
    }

    pub fn has_attr(&self, attr: Attr<'_>, environment: &dyn Environment<'_>) -> Option<bool> {
        let kind = attr.known()?.kind();
        if let AttrKind::Dialect { value, .. } = kind {
            let name = attr.context.text(value.name);
            let def = environment.definition(ValueKind::Attr, name);
            let declares = |interface: &str| Some(def?.has_trait(interface));
            return match self {
                Self::ElementsAttr => declares("ElementsAttr"),
                Self::LocationAttr => declares("IsLocation"),
                Self::TypedAttr => declares("TypedAttr")?.then_some(true),
                _ => self.has_dialect_value(name, &declares),
            };
        }
        let dense = match kind {
            AttrKind::Elements(elements)
                if matches!(elements.form, ElementsForm::Dense | ElementsForm::Splat) =>
            {
                Some(attr.context.ty(elements.ty).element())
            }
            _ => None,
        };
        Some(match (self, kind) {
            (Self::Any, _) => true,
            (Self::Trait(_), _) => return None,
            (Self::BoolAttr, AttrKind::Integer { ty, .. }) => {
                attr.context.ty(*ty).known()?.id == TypeId::I1
            }
            (Self::FlatSymbolRefAttr, AttrKind::SymbolRef(path)) => path.len() == 1,
            (Self::DenseArrayAttr(wanted), AttrKind::DenseArray { element, .. }) => {
                wanted.as_deref().is_none_or(|keyword| scalar_type(keyword) == Some(*element))
            }
            (Self::DenseElementsAttr, _) => dense.is_some(),
            (Self::DenseIntElementsAttr, _) if dense.is_some() => {
                dense?.map(|ty| ty.is_integer() || ty.is_index())?
            }
            (Self::DenseFloatElementsAttr, _) if dense.is_some() => dense??.is_float(),
            (Self::IntegerAttr | Self::TypedAttr, AttrKind::Integer { .. })
            | (Self::FloatAttr | Self::TypedAttr, AttrKind::Float { .. })
            | (Self::StringAttr | Self::TypedAttr, AttrKind::String { .. })
            | (Self::ElementsAttr | Self::TypedAttr, AttrKind::Elements(_))
            | (Self::TypeAttr, AttrKind::Type(_))
            | (Self::UnitAttr, AttrKind::Unit)
            | (Self::ArrayAttr, AttrKind::Array(_))
            | (Self::DictionaryAttr, AttrKind::Dictionary(_))
            | (Self::SymbolRefAttr, AttrKind::SymbolRef(_))
            | (Self::AffineMapAttr, AttrKind::AffineMap(_))
            | (Self::IntegerSetAttr, AttrKind::IntegerSet(_))
            | (Self::StridedLayoutAttr, AttrKind::Strided { .. })
            | (Self::LocationAttr, AttrKind::Location) => true,
            _ => false,
        })
    }

    fn has_dialect_value<'a>(
        &'a self,
        name: &str,
        declares: &dyn Fn(&'a str) -> Option<bool>,
    ) -> Option<bool> {
        match self {
            Self::Any => Some(true),
            Self::Def(wanted) => Some(wanted == name),
            Self::Trait(interface) => declares(interface)?.then_some(true),
            _ => Some(false),
        }
    }
}

/// The signless integer or float with this keyword, among those that dense arrays hold.
pub fn scalar_type(keyword: &str) -> Option<TypeId> {
    Some(match keyword {
        "i1" => TypeId::I1,
        "i8" => TypeId::I8,
        "i16" => TypeId::I16,
        "i32" => TypeId::I32,
        "i64" => TypeId::I64,
        _ => TypeId::float(FloatKind::from_keyword(keyword)?),
    })
}
