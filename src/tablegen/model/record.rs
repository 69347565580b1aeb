//! Classes and defs.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use arcstr::ArcStr;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Lineage, Type, Value, anonymous};
use crate::base::Span;
use crate::tablegen::syntax::ast::StatementId;

/// A span in a statement. Only an evaluation knows where in which file that statement is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub statement: StatementId,
    pub span: Span,
}

/// A number that no other call returns.
pub fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The identity of a def, which values refer to.
pub struct Def {
    name: OnceLock<ArcStr>,
    pub name_hash: u64,
    pub is_anonymous: bool,
    pub lineage: Arc<Lineage>,
    /// Weak, because fields may refer to their own def. The evaluation keeps the body alive.
    body: OnceLock<Weak<Body>>,
}

/// A def with the values of its fields.
pub struct Body {
    pub def: Arc<Def>,
    pub layout: Arc<Layout>,
    pub values: Box<[Value]>,
}

/// The fields of a record. A record that adds none shares its class's layout.
#[derive(Clone, Default)]
pub struct Layout {
    fields: Vec<Field>,
    positions: FxHashMap<ArcStr, u32>,
}

#[derive(Clone)]
pub struct Field {
    pub name: ArcStr,
    pub ty: Type,
    /// Such a field may stay unresolved.
    pub has_field_keyword: bool,
    pub place: Place,
}

pub struct Class {
    pub name: ArcStr,
    pub place: Place,
    pub parameters: Vec<Parameter>,
    /// With the class itself.
    pub lineage: Arc<Lineage>,
    pub layout: Arc<Layout>,
    pub values: Box<[Value]>,
    pub assertions: Vec<Assertion>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: ArcStr,
    pub ty: Type,
    pub default: Option<Value>,
    pub place: Place,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone)]
pub struct Assertion {
    pub condition: Option<Value>,
    pub message: Value,
    pub place: Place,
}

impl Def {
    pub fn named(name: ArcStr, is_anonymous: bool, lineage: Arc<Lineage>) -> Arc<Self> {
        let name_hash = FxBuildHasher.hash_one(&name);
        Arc::new(Self {
            name: name.into(),
            name_hash,
            is_anonymous,
            lineage,
            body: OnceLock::new(),
        })
    }

    /// An instance of a class, whose name is made from `hash` if anyone asks for it.
    pub fn instance(hash: u64, lineage: Arc<Lineage>) -> Arc<Self> {
        let (name, body) = (OnceLock::new(), OnceLock::new());
        Arc::new(Self { name, name_hash: hash, is_anonymous: true, lineage, body })
    }

    pub fn name(&self) -> &ArcStr {
        self.name.get_or_init(|| anonymous::name(self.name_hash))
    }

    /// `None` while the def is being built.
    pub fn body(&self) -> Option<Arc<Body>> {
        self.body.get()?.upgrade()
    }
}

impl Body {
    pub fn new(def: Arc<Def>, layout: Arc<Layout>, values: Box<[Value]>) -> Arc<Self> {
        let body = Arc::new(Self { def, layout, values });
        body.def.body.get_or_init(|| Arc::downgrade(&body));
        body
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.layout.position(field).map(|position| &self.values[position])
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Field, &Value)> {
        self.layout.fields.iter().zip(&self.values)
    }
}

impl Layout {
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).map(|&position| position as usize)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.position(name).map(|position| &self.fields[position])
    }

    pub fn names(&self) -> impl Iterator<Item = &ArcStr> {
        self.fields.iter().map(|field| &field.name)
    }

    pub fn push(&mut self, field: Field) {
        self.positions.insert(field.name.clone(), self.fields.len() as u32);
        self.fields.push(field);
    }
}

impl Class {
    /// Whether a later `class` statement may still define it.
    pub fn is_declaration(&self) -> bool {
        self.parameters.is_empty() && self.values.is_empty() && self.lineage.all.len() == 1
    }
}
