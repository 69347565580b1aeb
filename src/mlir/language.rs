//! The registry joined with what `dialects` knows by hand: all that is known of each op.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::dialects::{self, HandWritten, Infer, Module, ParseOp, Verify};
use crate::ir::Context;
use crate::registry::expr::{Datum, Environment};
use crate::registry::format::{self, Element, Inference, Typed};
use crate::registry::{
    self, Assembly, Dialect, OpDef, Registry, Slot, ValueDef, ValueKind, dialect_of,
};

pub struct Language {
    registry: Registry,
    dialect_by_name: FxHashMap<Box<str>, u16>,
    dialects: Vec<OnceLock<DialectRules>>,
}

struct DialectRules {
    module: &'static Module,
    op_by_mnemonic: FxHashMap<Box<str>, u16>,
    ops: Vec<OnceLock<OpRules>>,
    types: Vec<OnceLock<Option<Vec<Element>>>>,
    attrs: Vec<OnceLock<Option<Vec<Element>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct OpId {
    dialect: u16,
    op: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DefaultDialect {
    #[default]
    None,
    Known(u16),
    Unknown,
}

pub(super) struct OpRules {
    pub syntax: OpSyntax,
    pub is_hand_written: bool,
    /// Whether an attribute that its syntax did not set is truly missing.
    pub sets_all_attributes: bool,
    pub infer: Option<Infer>,
    pub verify: Option<Verify>,
    pub traits: Traits,
    pub default_dialect: DefaultDialect,
}

pub(super) enum OpSyntax {
    GenericOnly,
    Format(Format),
    Code(ParseOp),
    /// A common shape that a project's op probably has. If it does not fit, the op is loose.
    Tentative(ParseOp),
    Loose,
}

pub(super) struct Format {
    pub elements: Vec<Element>,
    pub plan: Vec<Inference>,
    /// What it has type directives for.
    pub typed: Vec<Typed>,
}

macro_rules! traits {
    ($($flag:ident = $name:literal,)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($flag),+ }

        bitflags::bitflags! {
            /// The traits and interfaces that are asked about for every op.
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(super) struct Traits: u32 { $(const $flag = 1 << Bit::$flag as u32;)+ }
        }

        impl Traits {
            fn of(def: &OpDef) -> Self {
                let mut traits = Self::empty();
                $(traits.set(Self::$flag, def.has_trait($name) || def.implements($name));)+
                traits
            }
        }
    };
}

traits! {
    TERMINATOR = "IsTerminator",
    NO_TERMINATOR = "NoTerminator",
    ISOLATED = "IsIsolatedFromAbove",
    SINGLE_BLOCK = "SingleBlock",
    NO_REGION_ARGUMENTS = "NoRegionArguments",
    SYMBOL = "SymbolOpInterface",
    SYMBOL_TABLE = "SymbolTable",
    FUNCTION = "FunctionOpInterface",
    BRANCH = "BranchOpInterface",
    OPERAND_SEGMENTS = "AttrSizedOperandSegments",
    RESULT_SEGMENTS = "AttrSizedResultSegments",
    SAME_TYPE_OPERANDS = "SameTypeOperands",
    SAME_TYPE = "SameOperandsAndResultType",
    SAME_OPERAND_SHAPE = "SameOperandsShape",
    SAME_SHAPE = "SameOperandsAndResultShape",
    SAME_OPERAND_ELEMENT = "SameOperandsElementType",
    SAME_ELEMENT = "SameOperandsAndResultElementType",
    SAME_RANK = "SameOperandsAndResultRank",
    ELEMENTWISE = "Elementwise",
    BROADCASTABLE = "ResultsBroadcastableShape",
    FLOAT_RESULTS = "ResultsAreFloatLike",
}

/// All that is known of one op.
#[derive(Clone, Copy)]
pub(super) struct OpInfo<'a> {
    pub id: OpId,
    pub dialect: &'a Dialect,
    pub module: &'static Module,
    pub def: &'a OpDef,
    pub rules: &'a OpRules,
}

/// All that is known of one type or attribute.
#[derive(Clone, Copy)]
pub(super) struct ValueInfo<'a> {
    pub dialect: &'a Dialect,
    pub def: &'a ValueDef,
    /// `None` if its syntax is C++.
    pub format: Option<&'a [Element]>,
}

impl Language {
    pub fn new(registry: Registry) -> Self {
        let dialect_by_name: FxHashMap<_, _> =
            registry.dialect_names().map(Box::from).zip(0..u16::MAX).collect();
        let dialects = dialect_by_name.keys().map(|_| OnceLock::new()).collect();
        Self { registry, dialect_by_name, dialects }
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// How many of a dialect's ops are parsed with no guessing.
    pub fn strict_ops(&self, dialect: &str) -> usize {
        let ops = self.registry.dialect(dialect).map_or(&[][..], |dialect| &dialect.ops);
        ops.iter().filter_map(|def| self.find_op(&def.name)).filter(|op| op.is_strict()).count()
    }

    /// The syntax of an op that upstream parses in C++, where we have it as a format.
    pub fn hand_written_format(&self, op: &str) -> Option<&str> {
        let op = self.find_op(op)?;
        match (op.module.syntax)(op.mnemonic(), op.def)? {
            HandWritten::Format(format) => Some(format),
            HandWritten::Code(_) => None,
        }
    }

    pub(super) fn find_dialect(&self, name: &str) -> Option<u16> {
        self.dialect_by_name.get(name).copied()
    }

    pub(super) fn dialect(&self, index: u16) -> (&Dialect, &'static Module) {
        (self.registry.dialect_at(index as usize), self.rules(index).module)
    }

    fn rules(&self, index: u16) -> &DialectRules {
        self.dialects[index as usize].get_or_init(|| {
            let dialect = self.registry.dialect_at(index as usize);
            let module = dialects::module(&dialect.name).filter(|_| dialect.is_upstream);
            let mnemonics =
                dialect.ops.iter().map(|op| Box::from(&op.name[dialect.name.len() + 1..]));
            DialectRules {
                module: module.unwrap_or(&Module::EMPTY),
                op_by_mnemonic: mnemonics.zip(0..u16::MAX).collect(),
                ops: dialect.ops.iter().map(|_| OnceLock::new()).collect(),
                types: dialect.types.iter().map(|_| OnceLock::new()).collect(),
                attrs: dialect.attrs.iter().map(|_| OnceLock::new()).collect(),
            }
        })
    }

    pub(super) fn find_op(&self, name: &str) -> Option<OpInfo<'_>> {
        let dot = name.bytes().position(|byte| byte == b'.')?;
        self.find_op_in(self.find_dialect(&name[..dot])?, &name[dot + 1..])
    }

    pub(super) fn find_op_in(&self, dialect: u16, mnemonic: &str) -> Option<OpInfo<'_>> {
        Some(self.op(OpId { dialect, op: *self.rules(dialect).op_by_mnemonic.get(mnemonic)? }))
    }

    #[inline]
    pub(super) fn op(&self, id: OpId) -> OpInfo<'_> {
        let (dialect, known) =
            (self.registry.dialect_at(id.dialect as usize), self.rules(id.dialect));
        let def = &dialect.ops[id.op as usize];
        let rules =
            known.ops[id.op as usize].get_or_init(|| self.op_rules(dialect, known.module, def));
        OpInfo { id, dialect, module: known.module, def, rules }
    }

    #[cold]
    fn op_rules(&self, dialect: &Dialect, module: &Module, def: &OpDef) -> OpRules {
        let mnemonic = &def.name[dialect.name.len() + 1..];
        let compile = |text: &str| match format::compile_op(text, def) {
            Some(elements) => {
                let plan = format::plan_inference(&elements, def, dialect);
                OpSyntax::Format(Format { typed: format::typed(&elements), plan, elements })
            }
            None => OpSyntax::Loose,
        };
        let hand_written =
            (def.assembly == Assembly::Native).then(|| (module.syntax)(mnemonic, def)).flatten();
        let syntax = match (&def.assembly, hand_written) {
            (_, Some(HandWritten::Format(text))) => compile(text),
            (_, Some(HandWritten::Code(parse))) => OpSyntax::Code(parse),
            (Assembly::Format(text), _) => compile(text),
            (Assembly::Native, _) => {
                dialects::likely_syntax(def).map_or(OpSyntax::Loose, OpSyntax::Tentative)
            }
            (Assembly::None, _) if dialects::may_parse_by_hand(def) => OpSyntax::Loose,
            (Assembly::None, _) => OpSyntax::GenericOnly,
        };
        let named = |name: &str| {
            self.find_dialect(name).map_or(DefaultDialect::Unknown, DefaultDialect::Known)
        };
        let default_dialect = match (&def.default_dialect, (module.default_dialect)(mnemonic)) {
            (_, Some(name)) => named(name),
            (registry::DefaultDialect::Named(name), _) => named(name),
            (registry::DefaultDialect::None, _) => DefaultDialect::None,
            (registry::DefaultDialect::Unknown, _) => DefaultDialect::Unknown,
        };
        let mut sets_all_attributes = hand_written.is_none();
        if let OpSyntax::Format(format) = &syntax {
            let mut note = |element: &Element| {
                sets_all_attributes &= !matches!(element, Element::Custom { .. })
            };
            format.elements.iter().for_each(|element| element.walk(&mut note));
        }
        OpRules {
            syntax,
            sets_all_attributes,
            is_hand_written: hand_written.is_some(),
            infer: (module.infer)(mnemonic, def),
            verify: (module.verify)(mnemonic, def),
            traits: Traits::of(def),
            default_dialect,
        }
    }

    pub(super) fn find_value(&self, kind: ValueKind, name: &str) -> Option<ValueInfo<'_>> {
        let index = self.find_dialect(dialect_of(name))?;
        let (dialect, rules) = (self.registry.dialect_at(index as usize), self.rules(index));
        let index = dialect.value_index(kind, name)?;
        let def = &dialect.values(kind)[index];
        let formats = if kind == ValueKind::Type { &rules.types } else { &rules.attrs };
        let format = formats[index].get_or_init(|| match &def.assembly {
            Assembly::None => Some(Vec::new()),
            Assembly::Format(text) => format::compile_value(text, def),
            Assembly::Native => None,
        });
        Some(ValueInfo { dialect, def, format: format.as_deref() })
    }
}

impl<'a> OpInfo<'a> {
    pub fn mnemonic(self) -> &'a str {
        &self.def.name[self.dialect.name.len() + 1..]
    }

    pub fn has(self, traits: Traits) -> bool {
        self.rules.traits.intersects(traits)
    }

    fn is_strict(self) -> bool {
        let OpSyntax::Format(format) = &self.rules.syntax else {
            return matches!(self.rules.syntax, OpSyntax::GenericOnly | OpSyntax::Code(_));
        };
        let mut strict = true;
        for element in &format.elements {
            element.walk(&mut |element| {
                if let Element::Custom { name, .. } = element {
                    strict &= self.module.find_directive(name).is_some();
                }
            });
        }
        strict
    }
}

/// What predicates see of the language. `slots` gives the parts of the op in question.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a, 's> {
    pub language: &'a Language,
    pub context: &'a Context,
    pub module: &'static Module,
    pub slots: Option<&'s dyn Slots<'a>>,
}

pub(super) trait Slots<'a> {
    fn slot(&self, slot: Slot) -> Option<Datum<'a>>;
    fn types(&self, results: bool) -> Vec<Datum<'a>>;
}

impl<'a> Environment<'a> for Facts<'a, '_> {
    fn context(&self) -> &'a Context {
        self.context
    }

    fn definition(&self, kind: ValueKind, name: &str) -> Option<&'a ValueDef> {
        Some(self.language.registry.value(kind, name)?.1)
    }

    fn helper(&self, name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
        // A qualified name belongs to the dialect of that namespace, whoever uses it.
        match name.rsplit_once("::") {
            Some((namespace, name)) => {
                (dialects::module(&namespace.to_ascii_lowercase())?.helper)(name, arguments)
            }
            None => (self.module.helper)(name, arguments),
        }
    }

    fn slot(&self, slot: Slot) -> Option<Datum<'a>> {
        self.slots?.slot(slot)
    }

    fn types(&self, results: bool) -> Option<Vec<Datum<'a>>> {
        Some(self.slots?.types(results))
    }
}
