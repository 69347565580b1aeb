//! The names in MLIR's C++ API whose meaning we know.

use super::{Class, Expr, Fact, Operator, Scope, folded};
use crate::ir::{DYNAMIC, FloatKind};

#[derive(Default)]
pub struct Path {
    pub name: String,
    pub templates: Vec<String>,
}

/// Stand-ins for `$_op`, `$_builder` and the context while a call on them is compiled.
const OP: &str = "$op";
const BUILDER: &str = "$builder";
const CONTEXT: &str = "$context";

fn marker(name: &str) -> Expr {
    Expr::Helper(name.to_owned(), Vec::new())
}

/// A name without the namespaces that every MLIR file opens.
fn unqualified(name: &str) -> &str {
    let name = name.trim_start_matches("::");
    ["mlir::", "llvm::", "std::"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name)
}

/// A builtin or dialect class. A bare name that could be either is neither.
pub fn class(path: &str, scope: &dyn Scope) -> Option<Class> {
    match (builtin_class(unqualified(path)), scope.class(path)) {
        (Some(_), Some(Class::Def(_))) if !path.contains("::") => None,
        (builtin, other) => builtin.or(other),
    }
}

fn builtin_class(name: &str) -> Option<Class> {
    let dense_array = |keyword: &str| Class::DenseArrayAttr(Some(keyword.to_ascii_lowercase()));
    Some(match name {
        "Type" | "Attribute" => Class::Any,
        "IntegerType" => Class::Integer(None),
        "FloatType" => Class::AnyFloat,
        "IndexType" => Class::Index,
        "NoneType" => Class::None,
        "ComplexType" => Class::Complex,
        "TupleType" => Class::Tuple,
        "FunctionType" => Class::Function,
        "ShapedType" => Class::Shaped,
        "TensorType" => Class::Tensor,
        "RankedTensorType" => Class::RankedTensor,
        "UnrankedTensorType" => Class::UnrankedTensor,
        "BaseMemRefType" => Class::AnyMemRef,
        "MemRefType" => Class::MemRef,
        "UnrankedMemRefType" => Class::UnrankedMemRef,
        "VectorType" => Class::Vector,
        "FixedVectorType" => Class::FixedVector,
        "ScalableVectorType" => Class::ScalableVector,
        "ValueSemantics" => Class::ValueSemantics,
        "BFloat16Type" => float("bf16")?,
        "FloatTF32Type" => float("tf32")?,
        "IntegerAttr" => Class::IntegerAttr,
        "BoolAttr" => Class::BoolAttr,
        "FloatAttr" => Class::FloatAttr,
        "StringAttr" => Class::StringAttr,
        "TypeAttr" => Class::TypeAttr,
        "UnitAttr" => Class::UnitAttr,
        "ArrayAttr" => Class::ArrayAttr,
        "DictionaryAttr" => Class::DictionaryAttr,
        "SymbolRefAttr" => Class::SymbolRefAttr,
        "FlatSymbolRefAttr" => Class::FlatSymbolRefAttr,
        "DenseArrayAttr" => Class::DenseArrayAttr(None),
        "DenseBoolArrayAttr" => dense_array("i1"),
        "DenseI8ArrayAttr" | "DenseI16ArrayAttr" | "DenseI32ArrayAttr" | "DenseI64ArrayAttr"
        | "DenseF32ArrayAttr" | "DenseF64ArrayAttr" => {
            dense_array(name.strip_prefix("Dense")?.strip_suffix("ArrayAttr")?)
        }
        "ElementsAttr" => Class::ElementsAttr,
        "DenseElementsAttr" => Class::DenseElementsAttr,
        "DenseIntElementsAttr" => Class::DenseIntElementsAttr,
        "DenseFPElementsAttr" => Class::DenseFloatElementsAttr,
        "AffineMapAttr" => Class::AffineMapAttr,
        "IntegerSetAttr" => Class::IntegerSetAttr,
        "StridedLayoutAttr" => Class::StridedLayoutAttr,
        "LocationAttr" | "Location" => Class::LocationAttr,
        "TypedAttr" => Class::TypedAttr,
        _ => float(&format!("f{}", name.strip_prefix("Float")?.strip_suffix("Type")?))?,
    })
}

/// The float whose keyword this is, in any case.
fn float(keyword: &str) -> Option<Class> {
    let kind = FloatKind::all().find(|kind| kind.keyword().eq_ignore_ascii_case(keyword))?;
    Some(Class::Float(kind.keyword().to_owned()))
}

pub fn constant(path: &Path, scope: &dyn Scope) -> Expr {
    match unqualified(&path.name) {
        "true" => Expr::Bool(true),
        "false" => Expr::Bool(false),
        "$_self" => Expr::This,
        "$_op" | "this" => marker(OP),
        "$_builder" => marker(BUILDER),
        "$_ctxt" => marker(CONTEXT),
        "ShapedType::kDynamic" => Expr::Int(DYNAMIC),
        name => name
            .strip_prefix('$')
            .and_then(|name| scope.slot(&folded(name)))
            .map_or(Expr::Unknown, Expr::Slot),
    }
}

pub fn function(path: &Path, arguments: Vec<Expr>, scope: &dyn Scope) -> Expr {
    let name = unqualified(&path.name);
    if let Some(class_name) = path.name.strip_suffix("::get") {
        return make(class(class_name, scope), arguments);
    }
    let get = |fact| Expr::Get(fact, arguments.clone());
    match (name, &arguments[..]) {
        ("isa" | "isa_and_nonnull" | "isa_and_present", [subject]) => {
            is_any(&path.templates, subject, scope)
        }
        ("cast" | "static_cast" | "ArrayRef" | "SmallVector" | "Type", [same]) => same.clone(),
        ("SmallVector", [_, _]) => get(Fact::Repeat),
        ("bool", [value]) => Expr::Not(Box::new(Expr::Not(Box::new(value.clone())))),
        ("APInt", [_, value]) => value.clone(),
        ("getElementTypeOrSelf", [_]) => get(Fact::ElementOrSelf),
        ("is_contained", [_, _]) => get(Fact::Contains),
        ("is_sorted", [_]) => get(Fact::IsSorted),
        ("equal_to" | "equal", [a, b]) => Expr::binary(Operator::Eq, a.clone(), b.clone()),
        ("all_of", [_, Expr::Unknown]) => Expr::Unknown,
        ("all_of", [list, test]) => Expr::All(Box::new([list.clone(), test.clone()])),
        ("ShapedType::isDynamic", [size]) => {
            Expr::binary(Operator::Eq, size.clone(), Expr::Int(DYNAMIC))
        }
        ("getContext", []) => marker(CONTEXT),
        (_, []) => op_method(name, arguments, scope),
        _ if arguments.iter().all(is_plain) => Expr::Helper(name.to_owned(), arguments),
        _ => Expr::Unknown,
    }
}

/// Whether it stands for a value, as against the op, the builder or something unknown.
fn is_plain(expr: &Expr) -> bool {
    !matches!(expr, Expr::Unknown)
        && !matches!(expr, Expr::Helper(name, _) if name.starts_with('$'))
}

pub fn method(subject: Expr, path: &Path, arguments: Vec<Expr>, scope: &dyn Scope) -> Expr {
    let name = path.name.as_str();
    match &subject {
        _ if name == "getContext" => return marker(CONTEXT),
        Expr::Unknown => return Expr::Unknown,
        Expr::Helper(marker, _) if marker == OP => return op_method(name, arguments, scope),
        Expr::Helper(marker, _) if marker == BUILDER => {
            return builder_method(path, arguments, scope);
        }
        _ => {}
    }
    let get = |fact| Expr::get(fact, subject.clone());
    let get_with = |fact, of: Expr, argument: &Expr| Expr::Get(fact, vec![of, argument.clone()]);
    let is = |class| Expr::Is(class, Box::new(subject.clone()));
    let either = |classes: &[Class]| Expr::junction(false, classes.iter().cloned().map(is));
    let compare = |operator, value| Expr::binary(operator, subject.clone(), Expr::Int(value));
    let width = match arguments[..] {
        [Expr::Int(width)] => u32::try_from(width).ok(),
        _ => None,
    };
    let sized = arguments.is_empty() || width.is_some();
    match (name, &arguments[..]) {
        ("isa" | "hasTrait" | "hasPromiseOrImplementsInterface", []) => {
            is_any(&path.templates, &subject, scope)
        }
        ("cast" | "getZExtValue" | "getSExtValue", []) => subject,
        ("isInteger", _) if sized => is(Class::Integer(width)),
        ("isSignlessInteger", _) if sized => is(Class::Signless(width)),
        ("isSignedInteger", _) if sized => is(Class::Signed(width)),
        ("isUnsignedInteger", _) if sized => is(Class::Unsigned(width)),
        ("isIndex", []) => is(Class::Index),
        ("isFloat", []) => is(Class::AnyFloat),
        ("isSignlessIntOrIndex", []) => either(&[Class::Signless(None), Class::Index]),
        ("isSignlessIntOrFloat", []) => either(&[Class::Signless(None), Class::AnyFloat]),
        ("isSignlessIntOrIndexOrFloat", []) => {
            either(&[Class::Signless(None), Class::Index, Class::AnyFloat])
        }
        ("isIntOrIndex", []) => either(&[Class::Integer(None), Class::Index]),
        ("isIntOrFloat", []) => either(&[Class::Integer(None), Class::AnyFloat]),
        ("isIntOrIndexOrFloat", []) => {
            either(&[Class::Integer(None), Class::Index, Class::AnyFloat])
        }
        ("isScalable", []) => is(Class::ScalableVector),
        ("allDimsScalable", []) => Expr::Not(Box::new(get_with(
            Fact::Contains,
            get(Fact::ScalableDims),
            &Expr::Bool(false),
        ))),
        ("getType" | "getTypes", []) => get(Fact::Type),
        ("getElementType", []) => get(Fact::Element),
        ("getShape", []) => get(Fact::Shape),
        ("getRank", []) => get(Fact::Rank),
        ("hasRank", []) => get(Fact::HasRank),
        ("hasStaticShape", []) => get(Fact::HasStaticShape),
        ("getNumElements", []) => get(Fact::ElementCount),
        ("getScalableDims", []) => get(Fact::ScalableDims),
        ("getDimSize", [index]) => get_with(Fact::Item, get(Fact::Shape), index),
        ("getWidth" | "getIntOrFloatBitWidth", []) => get(Fact::Width),
        ("getElementTypeBitWidth", []) => Expr::get(Fact::Width, get(Fact::Element)),
        ("getInputs", []) => get(Fact::Inputs),
        ("getResults", []) => get(Fact::Outputs),
        ("clone", [element @ Expr::Make(..)]) => get_with(Fact::WithElement, subject, element),
        ("cloneWith", [Expr::List(shape), element]) if shape.is_empty() => {
            get_with(Fact::WithElement, subject, element)
        }
        ("getValue" | "getInt" | "asArrayRef", []) => get(Fact::Content),
        ("size", []) => get(Fact::Length),
        ("empty", []) => Expr::binary(Operator::Eq, get(Fact::Length), Expr::Int(0)),
        ("front", []) => get_with(Fact::Item, subject, &Expr::Int(0)),
        ("back", []) => get_with(Fact::Item, subject, &Expr::Int(-1)),
        ("drop_front", []) => get(Fact::DropFront),
        ("drop_back", []) => get(Fact::DropBack),
        ("eq", [other]) => Expr::binary(Operator::Eq, subject, other.clone()),
        ("isNegative", []) => compare(Operator::Lt, 0),
        ("isStrictlyPositive", []) => compare(Operator::Gt, 0),
        ("isPowerOf2", []) => get(Fact::IsPowerOfTwo),
        (_, []) => match (name.strip_prefix("is").and_then(float), name.strip_prefix("get")) {
            (Some(class), _) => is(class),
            (_, Some(parameter)) => Expr::Parameter(folded(parameter), Box::new(subject)),
            _ => Expr::Helper(name.to_owned(), vec![subject]),
        },
        _ => Expr::Unknown,
    }
}

fn is_any(classes: &[String], subject: &Expr, scope: &dyn Scope) -> Expr {
    let test = |path: &String| match class(path, scope) {
        Some(Class::Any) => Expr::Bool(true),
        Some(class) if is_plain(subject) => Expr::Is(class, Box::new(subject.clone())),
        _ => Expr::Unknown,
    };
    if classes.is_empty() { Expr::Unknown } else { Expr::junction(false, classes.iter().map(test)) }
}

fn op_method(name: &str, arguments: Vec<Expr>, scope: &dyn Scope) -> Expr {
    // An attribute's getter converts it, so only operands and results are read this way.
    let slot = name.strip_prefix("get").and_then(|name| scope.slot(&folded(name)));
    let slot = slot.filter(|slot| !matches!(slot, crate::registry::Slot::Attr(_)));
    match (name, &arguments[..], slot) {
        (_, [], Some(slot)) => Expr::Slot(slot),
        ("getOperand", [index], _) => Expr::Get(Fact::Item, vec![Expr::Operands, index.clone()]),
        ("getResult", [index], _) => Expr::Get(Fact::Item, vec![Expr::Results, index.clone()]),
        ("getNumOperands", [], _) => Expr::get(Fact::Length, Expr::Operands),
        ("getNumResults", [], _) => Expr::get(Fact::Length, Expr::Results),
        _ => Expr::Unknown,
    }
}

fn builder_method(path: &Path, arguments: Vec<Expr>, scope: &dyn Scope) -> Expr {
    let class = match path.name.strip_prefix("get").and_then(|name| name.strip_suffix("Type")) {
        Some("") => path.templates.first().and_then(|path| class(path, scope)),
        Some(name) => match name.strip_prefix('I').and_then(|width| width.parse().ok()) {
            Some(width) => Some(Class::Signless(Some(width))),
            None => float(name).or_else(|| builtin_class(&format!("{name}Type"))),
        },
        None => None,
    };
    make(class, arguments)
}

fn make(class: Option<Class>, mut arguments: Vec<Expr>) -> Expr {
    arguments.retain(|argument| *argument != marker(CONTEXT));
    let sized = |class: fn(Option<u32>) -> Class, width: i64| {
        u32::try_from(width)
            .map_or(Expr::Unknown, |width| Expr::Make(class(Some(width)), Vec::new()))
    };
    match (class, &arguments[..]) {
        (Some(Class::Integer(None)), &[Expr::Int(width)]) => sized(Class::Signless, width),
        (Some(Class::Integer(None)), &[Expr::Int(width), Expr::Bool(true)]) => {
            sized(Class::Signed, width)
        }
        (Some(Class::Integer(None)), &[Expr::Int(width), Expr::Bool(false)]) => {
            sized(Class::Unsigned, width)
        }
        (Some(class), _) => Expr::Make(class, arguments),
        (None, _) => Expr::Unknown,
    }
}
