//! Reads the fragments of C++ that describe a pass: base class, option types, defaults, enum cases.

use super::syntax::{self, Tokens, TypeName};
use crate::registry::cpp_lexer::tokens;
use crate::registry::pass::{Anchor, ValueType};

/// The anchor that a base class such as `::mlir::OperationPass<func::FuncOp>` implies.
pub fn anchor(base_class: &str) -> Anchor {
    TypeName::parse(&tokens(base_class)).map_or(Anchor::Unknown, |it| anchor_of(&it))
}

pub(super) fn anchor_of(base: &TypeName) -> Anchor {
    match (base.name, &base.arguments[..]) {
        ("OperationPass", [] | [["void"]]) => Anchor::Any,
        ("OperationPass", [class]) => Anchor::Class(syntax::spelling(class)),
        ("InterfacePass", [[.., interface]]) => Anchor::Interface((*interface).to_owned()),
        _ => Anchor::Unknown,
    }
}

/// An option's type and its default, spelt as in a pipeline.
pub fn option(cpp_type: &str, flags: &str, default: &str) -> (ValueType, Option<String>) {
    option_of(&tokens(cpp_type), &tokens(flags), &tokens(default))
}

pub(super) fn option_of(
    cpp_type: Tokens,
    flags: Tokens,
    default: Tokens,
) -> (ValueType, Option<String>) {
    if flags.contains(&"ValueOptional") {
        return (ValueType::Unknown, None);
    }
    if let Some(value) = builtin_type(&syntax::spelling(cpp_type)) {
        let default = match value {
            ValueType::String => syntax::string(default),
            _ => literal(&value, &syntax::spelling(default)),
        };
        return (value, default);
    }
    let Some(cases) = enum_cases(flags) else { return (ValueType::Unknown, None) };
    let default = cases.iter().find(|case| case.constant.last() == default.last());
    let default = default.map(|case| case.name.clone());
    (ValueType::Enum(cases.into_iter().map(|case| case.name).collect()), default)
}

fn builtin_type(cpp_type: &str) -> Option<ValueType> {
    let name = cpp_type.trim_start_matches("::");
    let name = name.strip_prefix("std::").or(name.strip_prefix("mlir::")).unwrap_or(name);
    Some(match name {
        "bool" => ValueType::Bool,
        "int" | "int32_t" => ValueType::Signed(32),
        "long" | "long long" | "int64_t" => ValueType::Signed(64),
        "unsigned" | "unsigned int" | "uint32_t" => ValueType::Unsigned(32),
        "unsigned long" | "unsigned long long" | "uint64_t" | "size_t" => ValueType::Unsigned(64),
        "float" | "double" => ValueType::Float,
        "string" => ValueType::String,
        "OpPassManager" => ValueType::Pipeline,
        _ => return None,
    })
}

fn literal(value: &ValueType, expression: &str) -> Option<String> {
    match value {
        ValueType::Bool => match expression {
            "true" | "1" => Some("true".to_owned()),
            "false" | "0" => Some("false".to_owned()),
            _ => None,
        },
        ValueType::Float => {
            let number = expression.trim_end_matches(['f', 'F']);
            number.parse::<f64>().is_ok_and(f64::is_finite).then(|| number.to_owned())
        }
        _ => integer_literal(value, expression).map(|number| number.to_string()),
    }
}

fn integer_literal(value: &ValueType, expression: &str) -> Option<i128> {
    let range = value.range()?;
    let digits = expression.trim_end_matches(['u', 'U', 'l', 'L']);
    let is_decimal = digits == "0" || !digits.trim_start_matches('-').starts_with('0');
    let number = digits.parse::<i128>().ok().filter(|_| is_decimal)?;
    // `-1u` is the usual way to write the largest `unsigned`.
    let wraps = number < 0 && *value == ValueType::Unsigned(32);
    Some(if wraps { number + (1 << 32) } else { number }).filter(|number| range.contains(number))
}

struct EnumCase<'a> {
    constant: Tokens<'a>,
    name: String,
}

/// The cases in `llvm::cl::values(...)`. `None` unless every one of them can be read.
fn enum_cases(flags: Tokens<'_>) -> Option<Vec<EnumCase<'_>>> {
    syntax::split(syntax::passed_to("values", flags)?, false).into_iter().map(enum_case).collect()
}

fn enum_case(call: Tokens<'_>) -> Option<EnumCase<'_>> {
    let (&callee, rest) = call.split_first()?;
    let arguments = syntax::bracketed(rest).filter(|inside| inside.len() + 2 == rest.len())?;
    match (callee, &syntax::split(arguments, false)[..]) {
        ("clEnumValN", &[constant, name, _]) => {
            Some(EnumCase { constant, name: syntax::string(name)? })
        }
        ("clEnumVal", &[constant, _]) => {
            Some(EnumCase { constant, name: syntax::spelling(constant) })
        }
        _ => None,
    }
}
