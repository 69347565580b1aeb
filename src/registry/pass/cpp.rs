//! Reads the fragments of C++ in a pass's TableGen: base class, option types, defaults, enum cases.

use super::{Anchor, ValueType};

/// The anchor that a base class such as `::mlir::OperationPass<func::FuncOp>` implies.
pub(super) fn anchor(base_class: &str, op_of_class: &dyn Fn(&str) -> Option<String>) -> Anchor {
    let parts = base_class.trim().strip_suffix('>').and_then(|rest| rest.split_once('<'));
    let Some((template, argument)) = parts else { return Anchor::Unknown };
    match (unqualified(template), argument.trim()) {
        ("OperationPass", "" | "void") => Anchor::Any,
        ("OperationPass", class) => op_of_class(class).map_or(Anchor::Unknown, Anchor::Op),
        ("InterfacePass", class) => Anchor::Interface(unqualified(class).to_owned()),
        _ => Anchor::Unknown,
    }
}

/// An option's type and its default, spelt as in a pipeline.
pub(super) fn option(cpp_type: &str, flags: &str, default: &str) -> (ValueType, Option<String>) {
    let default = default.trim();
    if flags.contains("ValueOptional") {
        return (ValueType::Unknown, None);
    }
    if let Some(value) = builtin_type(cpp_type) {
        let default = literal(&value, default);
        return (value, default);
    }
    let Some(cases) = enum_cases(flags) else { return (ValueType::Unknown, None) };
    let default = cases.iter().find(|case| unqualified(case.constant) == unqualified(default));
    let names = cases.iter().map(|case| case.name.to_owned()).collect();
    (ValueType::Enum(names), default.map(|case| case.name.to_owned()))
}

fn builtin_type(cpp_type: &str) -> Option<ValueType> {
    let name = cpp_type.trim().trim_start_matches("::");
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
        ValueType::String => string_literal(expression).map(str::to_owned),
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
    constant: &'a str,
    name: &'a str,
}

/// The cases in `llvm::cl::values(...)`. `None` unless every one of them can be read.
fn enum_cases(flags: &str) -> Option<Vec<EnumCase<'_>>> {
    let (_, after) = flags.split_once("cl::values")?;
    arguments(after)?.into_iter().map(enum_case).collect()
}

fn enum_case(call: &str) -> Option<EnumCase<'_>> {
    let (callee, rest) = call.split_at(call.find('(')?);
    match (callee.trim(), arguments(rest)?.as_slice()) {
        ("clEnumValN", &[constant, name, _]) => {
            Some(EnumCase { constant, name: string_literal(name)? })
        }
        ("clEnumVal", &[constant, _]) => Some(EnumCase { constant, name: constant }),
        _ => None,
    }
}

/// The trimmed arguments in the parentheses that `text` starts with.
fn arguments(text: &str) -> Option<Vec<&str>> {
    let text = text.trim_start().strip_prefix('(')?;
    let mut arguments = Vec::new();
    let (mut start, mut depth, mut in_string) = (0, 0_usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            _ if in_string => {}
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b',' | b')' if depth == 0 => {
                arguments.push(text[start..at].trim());
                start = at + 1;
                if byte == b')' {
                    return Some(arguments);
                }
            }
            _ => {}
        }
    }
    None
}

/// The content of one string literal without escapes.
fn string_literal(expression: &str) -> Option<&str> {
    let content = expression.strip_prefix('"')?.strip_suffix('"')?;
    (!content.contains(['"', '\\'])).then_some(content)
}

fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name).trim()
}
