//! The owner of a document's names, types and attributes.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::interner::Interner;
use super::{Attr, AttrId, AttrKind, Type, TypeId, TypeKind};

/// An interned string. Ids are dense, so a table by name can be an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    pub const EMPTY: Name = Name(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

/// A type or an attribute of a dialect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DialectValue {
    /// The dialect and the mnemonic, as in `llvm.ptr`.
    pub name: Name,
    /// In the order of the definition; `None` if the body was not understood.
    pub parameters: Option<SmallVec<[AttrId; 4]>>,
    /// The text after the name, for display. `None` if it was too long, or never written.
    pub spelling: Option<Name>,
}

pub struct Context {
    names: Interner<CompactString>,
    types: Interner<TypeKind>,
    attrs: Interner<AttrKind>,
}

impl Default for Context {
    fn default() -> Self {
        let context =
            Self { names: Interner::new(), types: Interner::new(), attrs: Interner::new() };
        context.name("");
        for kind in TypeId::predefined() {
            context.make_type(kind);
        }
        for kind in AttrId::predefined() {
            context.make_attr(kind);
        }
        context
    }
}

impl Context {
    #[inline]
    pub fn name(&self, text: &str) -> Name {
        Name(self.names.intern::<str, _>(text, CompactString::from))
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        self.names.get(name.0)
    }

    #[inline]
    pub fn ty(&self, id: TypeId) -> Type<'_> {
        Type { context: self, id }
    }

    #[inline]
    pub fn attr(&self, id: AttrId) -> Attr<'_> {
        Attr { context: self, id }
    }

    pub fn make_type(&self, kind: TypeKind) -> Type<'_> {
        self.ty(TypeId(self.types.intern::<TypeKind, _>(kind, |kind| kind)))
    }

    pub fn make_attr(&self, kind: AttrKind) -> Attr<'_> {
        self.attr(AttrId(self.attrs.intern::<AttrKind, _>(kind, |kind| kind)))
    }

    #[inline]
    pub(super) fn type_kind(&self, id: TypeId) -> &TypeKind {
        self.types.get(id.0)
    }

    #[inline]
    pub(super) fn attr_kind(&self, id: AttrId) -> &AttrKind {
        self.attrs.get(id.0)
    }

    pub fn name_count(&self) -> usize {
        self.names.len()
    }

    /// How many values are held. Nothing is ever removed, so the owner starts afresh when edits
    /// have left too many behind.
    pub fn size(&self) -> usize {
        self.names.len() + self.types.len() + self.attrs.len()
    }
}
