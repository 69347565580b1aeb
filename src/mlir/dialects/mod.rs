//! What MLIR's own dialects leave to C++: syntax, inferred types and rules. One module a dialect.

mod acc;
mod affine;
mod amdgpu;
mod amx;
mod arith;
mod arm_sve;
mod asynchronous;
mod bufferization;
mod builtin;
mod cf;
mod complex;
mod dlti;
mod emitc;
mod func;
mod gpu;
mod irdl;
mod linalg;
mod llvm;
mod memref;
mod ml_program;
mod nvvm;
mod omp;
mod pdl;
mod pdl_interp;
mod ptr;
mod quant;
mod rocdl;
mod scf;
mod shape;
mod shapes;
mod shard;
mod smt;
mod sparse_tensor;
mod spirv;
mod tensor;
mod tosa;
mod transform;
mod vector;
mod wasmssa;
mod xegpu;

use super::parser::{OpParser, Parameters, Parsed, Parser};
use super::view::Op;
use crate::base::Span;
use crate::ir::{Attr, AttrId};
use crate::registry::expr::Datum;
use crate::registry::format::Element;
use crate::registry::{OpDef, ValueKind};

/// What a dialect's module imports.
mod prelude {
    pub(super) use super::HandWritten::{Code, Format};
    pub(super) use super::{Attached, Directive, HandWritten, Module, UnknownOps, Verify, shapes};
    pub(super) use crate::ir::{AttrId, TypeId};
    pub(super) use crate::mlir::lexer::Kind;
    pub(super) use crate::mlir::parser::{OpParser, Parsed, Parser, Stop};
    pub(super) use crate::mlir::verify::types_of;
    pub(super) use crate::mlir::view::Op;
    pub(super) use crate::registry::OpDef;
    pub(super) use crate::registry::format::Element;
}

const MODULES: &[&Module] = &[
    &acc::MODULE,
    &affine::MODULE,
    &amdgpu::MODULE,
    &amx::MODULE,
    &arith::MODULE,
    &arm_sve::MODULE,
    &asynchronous::MODULE,
    &bufferization::MODULE,
    &builtin::MODULE,
    &cf::MODULE,
    &complex::MODULE,
    &dlti::MODULE,
    &emitc::MODULE,
    &func::MODULE,
    &gpu::MODULE,
    &irdl::MODULE,
    &linalg::MODULE,
    &llvm::MODULE,
    &memref::MODULE,
    &ml_program::MODULE,
    &nvvm::MODULE,
    &omp::MODULE,
    &pdl::MODULE,
    &pdl_interp::MODULE,
    &ptr::MODULE,
    &quant::MODULE,
    &rocdl::MODULE,
    &scf::MODULE,
    &shape::MODULE,
    &shard::MODULE,
    &smt::MODULE,
    &sparse_tensor::MODULE,
    &spirv::MODULE,
    &tensor::MODULE,
    &tosa::MODULE,
    &transform::MODULE,
    &vector::MODULE,
    &wasmssa::MODULE,
    &xegpu::MODULE,
];

/// Parses an op from after its name.
pub type ParseOp = fn(&mut OpParser<'_, '_>) -> Parsed<()>;

/// Parses a `custom<>` directive of an op's format, given its arguments.
pub type Directive = fn(&mut OpParser<'_, '_>, &[Element]) -> Parsed<()>;

/// Parses the body of a type or an attribute, or the parameters of one of its directives.
pub type ParseValue = fn(&mut Parser<'_>) -> Parsed<Parameters>;

/// Parses one parameter of a type or an attribute.
pub type ParseParameter = fn(&mut Parser<'_>) -> Parsed<AttrId>;

/// Adds the results that a format leaves to C++. With `None`, their types stay unknown.
pub type Infer = fn(&mut OpParser<'_, '_>) -> Option<()>;

/// Checks an op that has passed all that its definition declares. See `verify::report`.
pub type Verify = fn(Op<'_>) -> Option<()>;

/// An attribute that is named after a dialect, and that an op of any dialect may carry.
#[derive(Clone, Copy)]
pub struct Attached<'a> {
    /// With the dialect, as in `transform.readonly`.
    pub name: &'a str,
    pub value: Attr<'a>,
    pub span: Span,
    /// It is on an argument of the op, which is then a function.
    pub is_on_argument: bool,
}

#[derive(Clone, Copy)]
pub enum HandWritten {
    /// In the language of `assemblyFormat`, which is preferred.
    Format(&'static str),
    Code(ParseOp),
}

/// Which ops a dialect accepts beyond those in its TableGen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownOps {
    None,
    /// Any, in the generic form.
    Generic,
    /// Those of extensions, which we may not see.
    Extensions,
}

/// What is known by hand of one dialect. Ops, types and attributes go by their mnemonic.
pub struct Module {
    pub name: &'static str,
    /// For ops whose syntax is C++.
    pub syntax: fn(&str, &OpDef) -> Option<HandWritten>,
    pub directive: fn(&str) -> Option<Directive>,
    pub infer: fn(&str, &OpDef) -> Option<Infer>,
    pub verify: fn(&str, &OpDef) -> Option<Verify>,
    pub verify_attached: for<'a> fn(Op<'a>, Attached<'a>) -> Option<()>,
    /// For ops whose default dialect is named in C++.
    pub default_dialect: fn(&str) -> Option<&'static str>,
    /// For types and attributes whose syntax is C++, whether or not TableGen has them.
    pub value: fn(ValueKind, &str) -> Option<ParseValue>,
    /// Whether TableGen and `value` between them have all its types, or all its attributes.
    pub lists_all: fn(ValueKind) -> bool,
    /// The directives in the formats of its types and attributes.
    pub parameter_directive: fn(&str) -> Option<ParseValue>,
    /// For parameters whose syntax is C++, by their name and C++ type.
    pub parameter: fn(&str, &str) -> Option<ParseParameter>,
    /// The C++ functions that its predicates call.
    pub helper: for<'a> fn(&str, &[Datum<'a>]) -> Option<Datum<'a>>,
    pub unknown_ops: UnknownOps,
    /// Ops that are defined in C++ alone, with their syntax. Their parts have no names.
    pub native_ops: &'static [(&'static str, ParseOp)],
}

impl Module {
    pub const EMPTY: Module = Module {
        name: "",
        syntax: |_, _| None,
        directive: |_| None,
        infer: |_, _| None,
        verify: |_, _| None,
        verify_attached: |_, _| None,
        default_dialect: |_| None,
        value: |_, _| None,
        lists_all: |_| false,
        parameter_directive: |_| None,
        parameter: |_, _| None,
        helper: |_, _| None,
        unknown_ops: UnknownOps::None,
        native_ops: &[],
    };

    /// The syntax of one of its `native_ops`, by the full name.
    pub fn native_op(&self, name: &str) -> Option<ParseOp> {
        let (_, mnemonic) = name.split_once('.')?;
        self.native_ops.iter().find(|(known, _)| *known == mnemonic).map(|&(_, parse)| parse)
    }

    /// The dialect's own directive, or one that MLIR offers to all.
    pub fn find_directive(&self, name: &str) -> Option<Directive> {
        (self.directive)(name).or_else(|| shapes::directive(name))
    }
}

pub fn module(dialect: &str) -> Option<&'static Module> {
    MODULES.iter().copied().find(|module| module.name == dialect)
}

/// The syntax that an op with an unknown C++ parser probably starts with.
pub fn likely_syntax(def: &OpDef) -> Option<ParseOp> {
    def.implements("FunctionOpInterface").then_some(shapes::function::parse)
}

/// Whether an op that declares no syntax may still get a parser from a trait or its dialect.
pub fn may_parse_by_hand(def: &OpDef) -> bool {
    !def.class.starts_with("mlir::")
}
