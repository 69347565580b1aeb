//! The element types of ops whose body is not written: the ops that it stands for must take them.

use super::indexing::is_quantized;
use super::mnemonic;
use super::structured::{operands, scalar};
use crate::base::{Span, count};
use crate::ir::{Type, TypeKind};
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::language::Traits;
use crate::registry::expr::Datum;
use crate::registry::{Arity, ValueKind};

/// Where the op in `linalg.map { arith.addf }` is kept. No attribute in the text has this name.
pub const PAYLOAD: &str = "";

/// The types that some arithmetic takes.
#[derive(Clone, Copy)]
enum Domain {
    Any,
    Numbers,
    NumbersButBooleans,
    Ordered,
    Unsigned,
    Floats,
}

/// How the body makes an output from the inputs.
#[derive(Clone, Copy)]
enum Body {
    /// From this many inputs, which have the type of the output.
    Same(usize, Domain),
    Select,
    /// From this many inputs, which it converts to the type of the output.
    Converts(usize, Domain),
    /// As `Converts`, from one input; the second only gives the window its size.
    Pools(Domain),
    Fill,
    Random,
}

/// The body of an op of this name, or of this kind of `linalg.elementwise`.
fn pointwise(name: &str) -> Option<Body> {
    Some(match name {
        "abs" | "ceil" | "erf" | "exp" | "floor" | "log" | "negf" | "reciprocal" | "round"
        | "rsqrt" | "sqrt" | "square" | "tanh" => Body::Same(1, Domain::Floats),
        "add" | "mul" => Body::Same(2, Domain::Numbers),
        "sub" | "div" => Body::Same(2, Domain::NumbersButBooleans),
        "max" | "min" | "max_signed" | "min_signed" => Body::Same(2, Domain::Ordered),
        "div_unsigned" | "max_unsigned" | "min_unsigned" => Body::Same(2, Domain::Unsigned),
        "powf" => Body::Same(2, Domain::Floats),
        "select" => Body::Select,
        "copy" => Body::Converts(1, Domain::Any),
        "fill" => Body::Fill,
        _ => return None,
    })
}

pub fn is_pointwise(name: &str) -> bool {
    pointwise(name).is_some()
}

fn body(op: Op<'_>) -> Option<Body> {
    Some(match mnemonic(op) {
        "elementwise" => pointwise(kind(op)?)?,
        "broadcast" | "transpose" => Body::Same(1, Domain::Any),
        "fill_rng_2d" => Body::Random,
        name if is_quantized(name) => Body::Converts(4, Domain::NumbersButBooleans),
        name if name.starts_with("pooling_") => Body::Pools(match name.rsplit('_').next()? {
            "sum" => Domain::Numbers,
            "unsigned" => Domain::Unsigned,
            _ => Domain::Ordered,
        }),
        _ if op.has_trait("ContractionOpInterface") || op.has_trait("ConvolutionOpInterface") => {
            Body::Converts(2, Domain::Numbers)
        }
        name => pointwise(name)?,
    })
}

/// The keyword of the `kind` of `linalg.elementwise`.
fn kind<'a>(op: Op<'a>) -> Option<&'a str> {
    let attr = op.attr("kind")?;
    let info = op.world.language.find_value(ValueKind::Attr, attr.dialect_name()?)?;
    let def = info.dialect.constraint(info.def.parameters.first()?.constraint).syntax.as_enum()?;
    let value = attr.enum_value()?;
    def.cases.iter().find(|(_, case)| *case == value).map(|(keyword, _)| &**keyword)
}

pub fn verify(op: Op<'_>) -> Option<()> {
    if op.attr(PAYLOAD).is_some() {
        return payload(op);
    }
    let (body, (inputs, outputs)) = (body(op).filter(|_| !op.is_generic())?, operands(op));
    let wanted = match body {
        Body::Same(inputs, _) | Body::Converts(inputs, _) => inputs,
        Body::Fill => 1,
        Body::Pools(_) => 2,
        Body::Select | Body::Random => 3,
    };
    op.require_count("input", inputs.len(), wanted)?;
    op.require_count("output", outputs.len(), 1)?;
    let (output, element) =
        (scalar(outputs[0].ty).known()?, |index: usize| scalar(inputs[index].ty));
    let is = |index, wanted| {
        op.require_type(format_args!("the element type of input #{index}"), element(index), wanted)
    };
    let converts = |from: Type<'_>| {
        require(
            op,
            may_convert(from, output),
            format_args!("cannot convert `{from}` to `{output}`, the element type of its output"),
        )
    };
    match body {
        Body::Same(_, domain) => {
            (0..wanted).try_for_each(|index| is(index, output))?;
            domain.require(op, output)
        }
        Body::Select => {
            let condition = element(0);
            if !condition.is_vector() {
                is(0, op.context().ty(TypeId::I1))?;
            }
            (1..wanted).try_for_each(|index| is(index, output))
        }
        Body::Converts(_, domain) => {
            domain.require(op, output)?;
            (0..wanted).map(element).try_for_each(converts)
        }
        Body::Pools(domain) => domain.require(op, output).and_then(|()| converts(element(0))),
        Body::Fill => op.require_type("the value that it fills with", inputs[0].ty, output),
        Body::Random => {
            let bound = op.context().ty(TypeId::F64);
            is(0, bound).and_then(|()| is(1, bound))?;
            is(2, op.context().ty(TypeId::I32))?;
            converts(bound)
        }
    }
}

/// As `Op::require`, but points at the operands, and at attributes such as `cast` before them.
fn require(op: Op<'_>, holds: bool, message: std::fmt::Arguments<'_>) -> Option<()> {
    if holds {
        return Some(());
    }
    let attrs = op.attrs().filter(|&(name, ..)| name != "indexing_maps").map(|(.., span)| span);
    let span = op.operands().iter().map(|operand| operand.span).chain(attrs).reduce(Span::to)?;
    op.fail_as(&checks::INVALID_OP, span, format_args!("`{}` {message}", op.name()))
}

impl Domain {
    fn require(self, op: Op<'_>, ty: Type<'_>) -> Option<()> {
        let (is_integer, is_float) = (ty.is_signless_integer(), ty.is_float());
        let is_number = is_integer || is_float || is_complex(ty);
        let (fits, wanted) = match self {
            Self::Any => return Some(()),
            Self::Numbers => (is_number, "signless integers, floats or complex numbers"),
            Self::NumbersButBooleans => (
                is_number && ty.id != TypeId::I1,
                "signless integers other than `i1`, floats or complex numbers",
            ),
            Self::Ordered => (is_integer || is_float, "signless integers or floats"),
            Self::Unsigned => {
                (is_integer && ty.id != TypeId::I1, "signless integers other than `i1`")
            }
            Self::Floats => (is_float, "floats"),
        };
        require(
            op,
            fits || ty.dialect_name().is_some(),
            format_args!("computes with {wanted}, not with `{ty}`"),
        )
    }
}

/// The `complex` dialect computes only with parts that are floats.
fn is_complex(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Complex(part) if !ty.context.ty(*part).is_integer())
}

fn may_convert(from: Type<'_>, to: Type<'_>) -> bool {
    let is_real = from.is_signless_integer() || from.is_float();
    match to.kind() {
        _ if !from.differs(to) || from.dialect_name().or(to.dialect_name()).is_some() => true,
        TypeKind::Integer(..) => to.is_signless_integer() && (is_real || from.is_index()),
        // No op converts between floats of one width, such as `f16` and `bf16`.
        TypeKind::Float(_) => is_real && !(from.is_float() && from.width() == to.width()),
        TypeKind::Complex(_) => is_complex(to) && (is_real || is_complex(from)),
        _ => false,
    }
}

/// The one op of a short `linalg.map` or `linalg.reduce` takes the elements of the inputs, after
/// the running value of a reduction, and gives an element of the output.
fn payload(op: Op<'_>) -> Option<()> {
    let info = op.world.language.find_op(op.attr(PAYLOAD)?.string()?)?;
    let (def, (mut taken, outputs)) = (info.def, operands(op));
    let [output] = outputs[..] else { return None };
    if mnemonic(op) == "reduce" {
        taken.insert(0, output);
    }
    let (name, groups) = (&def.name, def.operands.iter().chain(&def.results));
    if def.results.len() != 1 || groups.clone().any(|group| group.arity != Arity::One) {
        return None;
    }
    op.require(
        taken.len() == def.operands.len(),
        format_args!(
            "passes {} to `{name}`, which takes {}",
            count(taken.len(), "value"),
            def.operands.len()
        ),
    )?;
    let result = scalar(output.ty);
    let facts = crate::mlir::language::Facts { module: info.module, slots: None, ..op.facts(&op) };
    for (group, ty) in groups.zip(taken.iter().map(|value| scalar(value.ty)).chain([result])) {
        let constraint = info.dialect.constraint(group.constraint);
        if constraint.predicate.holds(Datum::Type(ty), &facts) == Some(false) {
            let (part, wanted) = (&group.name, constraint.description());
            op.fail(format_args!("uses `{name}`, whose `{part}` must be {wanted}, not `{ty}`"))?;
        }
        op.require(
            !info.has(Traits::SAME_TYPE) || !ty.element_or_self().differs(result.element_or_self()),
            format_args!("uses `{name}`, which cannot turn `{ty}` into `{result}`"),
        )?;
    }
    Some(())
}
