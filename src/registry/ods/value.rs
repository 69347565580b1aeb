//! Reads the definition of a type or an attribute.

use super::classes::{Names, value_class, value_name};
use super::{Reader, assembly, docs, last_segment, text, trait_name, traits};
use crate::registry::expr::{Expr, resolve_class};
use crate::registry::{Constraint, Omitted, Parameter, Syntax, ValueDef, ValueKind};
use crate::tablegen::{Record, Value};

impl<'a> Reader<'a> {
    /// `None` for anything that cannot be written as `dialect.mnemonic`.
    pub(super) fn value(&mut self, record: Record<'a>) -> Option<(ValueKind, ValueDef)> {
        let name = value_name(record).filter(|_| self.dialect.name != "builtin")?;
        let mut names: Vec<_> = traits(record)
            .into_iter()
            .filter_map(trait_name)
            .map(|(name, _)| name.to_owned())
            .collect();
        // The base class brings its interfaces along.
        match last_segment(text(record, "cppBaseClassName")) {
            "TensorType" | "BaseMemRefType" => names.push("ShapedType".to_owned()),
            "LocationAttr" => names.push("IsLocation".to_owned()),
            _ => {}
        }
        names.dedup();
        let parameters = record.get("parameters").dag_args();
        let parameters = parameters
            .map(|(name, value)| self.parameter(name.unwrap_or_default(), value))
            .collect();
        let def = ValueDef {
            name,
            class: value_class(record),
            parameters,
            traits: names,
            assembly: assembly(record),
            docs: docs(record),
        };
        Some((if record.is_a("TypeDef") { ValueKind::Type } else { ValueKind::Attr }, def))
    }

    fn parameter(&mut self, name: &str, value: Value<'a>) -> Parameter {
        let record = value.as_record();
        let field = |field| record.map_or("", |record| text(record, field));
        let cpp_type = [value.as_str().unwrap_or_default(), field("cppType"), field("storageType")];
        let cpp_type = cpp_type.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let is_a = |class| record.is_some_and(|record| record.is_a(class));
        let syntax = match field("parser") {
            "" => self.cpp_syntax(cpp_type),
            _ if is_a("EnumParameter") => self.cpp_syntax(cpp_type),
            parser
                if parser.matches("$_parser.parse").count() == 1
                    && parser.contains("$_parser.parseKeyword(&") =>
            {
                Syntax::Keyword
            }
            _ => Syntax::Unknown,
        };
        let names = Names { classes: self.classes, namespace: &self.dialect.namespace, op: None };
        let predicate = match (
            record.filter(|record| record.is_a("Constraint")),
            resolve_class(cpp_type, &names),
        ) {
            (Some(constraint), _) => self.predicate(constraint, None),
            (None, Some(class)) => Expr::Is(class, Box::new(Expr::This)),
            (None, None) => Expr::Unknown,
        };
        let default = field("defaultValue").trim();
        let omitted = match default {
            _ if is_a("AttributeSelfTypeParameter") => Omitted::SelfType,
            "" => Omitted::Required,
            "true" | "false" => Omitted::Integer((default == "true").into()),
            _ if default.parse::<i64>().is_ok() => {
                Omitted::Integer(default.parse().unwrap_or_default())
            }
            "{}" | "nullptr" | "std::nullopt" => Omitted::Absent,
            _ if default.strip_suffix("()") == Some(field("cppStorageType")) => match syntax {
                Syntax::Integer | Syntax::Bool | Syntax::Enum(_) => Omitted::Integer(0),
                Syntax::Unknown | Syntax::String => Omitted::Unknown,
                _ => Omitted::Absent,
            },
            _ => Omitted::Unknown,
        };
        let label = cpp_type.replace("::mlir::", "").replace("::llvm::", "");
        let constraint = Constraint { name: label, predicate, syntax, ..Constraint::default() };
        Parameter { name: name.to_owned(), constraint: self.dialect.intern(constraint), omitted }
    }
}
