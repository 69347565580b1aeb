//! Works out how a variable of a format is written, as `mlir-tblgen` does from its C++ type.

use super::classes::{Generated, Names, is_enum, value_name};
use super::{Reader, assembly, flag, records, text};
use crate::registry::expr::{Class, resolve_class};
use crate::registry::{Assembly, EnumDef, Syntax};
use crate::tablegen::Record;

impl<'a> Reader<'a> {
    pub(super) fn type_syntax(&self, constraint: Record<'a>) -> Syntax {
        match self.cpp_syntax(text(constraint, "cppType")) {
            Syntax::Unknown => Syntax::ForeignType,
            short @ (Syntax::TypeBody(_) | Syntax::ForeignType) => short,
            _ => Syntax::Type,
        }
    }

    pub(super) fn attr_syntax(&self, constraint: Record<'a>) -> Syntax {
        let base =
            std::iter::successors(Some(constraint), |attr| attr.get("baseAttr").as_record()).last();
        let base = base.unwrap_or(constraint);
        if is_enum(base) {
            return Syntax::Enum(Box::new(enum_def(base)));
        }
        match base.name() {
            "SymbolNameAttr" => Syntax::SymbolName,
            "UnitAttr" => Syntax::UnitAttr,
            _ => match self
                .cpp_syntax(constraint.get("storageType").as_str().unwrap_or("Attribute"))
            {
                Syntax::Unknown => Syntax::ForeignAttr,
                syntax => syntax,
            },
        }
    }

    pub(super) fn property_syntax(&self, property: Record<'a>) -> Syntax {
        let is = |classes: &[&str]| classes.iter().any(|class| property.is_a(class));
        let inner = |field| property.get(field).as_record().map(|base| self.property_syntax(base));
        let cases =
            property.get("enum").as_record().map(|def| Syntax::Enum(Box::new(enum_def(def))));
        let syntax = match (cases, property.get("mnemonic").as_str()) {
            (Some(cases), Some(keyword)) => {
                Some(Syntax::Tagged(keyword.to_owned(), Box::new(cases)))
            }
            (Some(cases), None) => Some(cases),
            _ if is(&["DefaultValuedProp", "ConfinedProp"]) => inner("baseProperty"),
            // Unless it hands over to its base's parser, it has a syntax of its own.
            _ if is(&["OptionalProp"]) && !text(property, "parser").contains("\"some\"") => {
                Some(self.cpp_syntax(text(property, "storageType")))
            }
            _ if is(&["_cls_UnitProp"]) || property.name() == "UnitProp" => {
                Some(Syntax::UnitProperty)
            }
            _ if is(&["_cls_StringProp"]) || property.name() == "StringProp" => {
                Some(Syntax::String)
            }
            _ if is(&["IntProp"]) => Some(self.cpp_syntax(text(property, "storageType"))),
            _ if is(&["ArrayProp"]) => match self.cpp_syntax(text(property, "storageType")) {
                Syntax::List(item) => Some(Syntax::Bracketed(item)),
                _ => None,
            },
            _ => None,
        };
        syntax.unwrap_or_default()
    }

    /// What MLIR's `FieldParser` reads for a C++ type.
    pub(super) fn cpp_syntax(&self, cpp_type: &str) -> Syntax {
        let written = cpp_type.trim().trim_start_matches("const ");
        let bare = written.trim_start_matches("::");
        let bare = ["mlir::", "llvm::", "std::"]
            .iter()
            .find_map(|prefix| bare.strip_prefix(prefix))
            .unwrap_or(bare);
        if let Some((container, rest)) = bare.split_once('<') {
            let item = rest.strip_suffix('>').unwrap_or(rest);
            let item = item
                .rsplit_once(',')
                .filter(|(_, size)| size.trim().parse::<u32>().is_ok())
                .map_or(item, |(item, _)| item);
            return match (container, self.cpp_syntax(item)) {
                (_, Syntax::Unknown) => Syntax::Unknown,
                ("ArrayRef" | "SmallVector" | "vector", item) => Syntax::List(Box::new(item)),
                ("optional", item) => Syntax::Optional(Box::new(item)),
                _ => Syntax::Unknown,
            };
        }
        match bare {
            "bool" => return Syntax::Bool,
            "int" | "unsigned" | "unsigned int" | "long" | "unsigned long" | "size_t" | "APInt" => {
                return Syntax::Integer;
            }
            "int8_t" | "int16_t" | "int32_t" | "int64_t" => return Syntax::Integer,
            "uint8_t" | "uint16_t" | "uint32_t" | "uint64_t" => return Syntax::Integer,
            "string" | "StringRef" => return Syntax::String,
            "AffineMap" => return Syntax::AffineMap,
            "Attribute" | "DistinctAttr" | "FusedLoc" | "FileLineColLoc" => return Syntax::Attr,
            _ => {}
        }
        let names = Names { classes: self.classes, namespace: &self.dialect.namespace, op: None };
        match (resolve_class(written, &names), self.classes.find(written, &self.dialect.namespace))
        {
            (Some(Class::ArrayAttr), _) => Syntax::ArrayAttr,
            (Some(Class::StringAttr), _) => Syntax::StringAttr,
            (Some(Class::SymbolRefAttr | Class::FlatSymbolRefAttr), _) => Syntax::SymbolRefAttr,
            (Some(Class::DenseArrayAttr(Some(element))), _) => Syntax::DenseArray(element),
            (Some(Class::Def(_) | Class::Trait(_)) | None, Some(generated)) => {
                generated_syntax(generated)
            }
            (Some(_), _) if bare.ends_with("Type") => Syntax::Type,
            (Some(_), _) => Syntax::Attr,
            (None, None) => Syntax::Unknown,
        }
    }
}

fn generated_syntax(class: Generated<'_>) -> Syntax {
    match class {
        // Its dialect parses it by hand, and may have given it a short form too.
        Generated::Value(def) if def.is_a("TypeDef") && is_parsed_by_dialect(def) => {
            Syntax::ForeignType
        }
        Generated::Value(def) => {
            match (value_name(def).filter(|_| assembly(def) != Assembly::None), def.is_a("TypeDef"))
            {
                (Some(name), true) => Syntax::TypeBody(name),
                (Some(name), false) => Syntax::AttrBody(name),
                (None, true) => Syntax::Type,
                (None, false) => Syntax::Attr,
            }
        }
        Generated::Interface(def) if def.is_a("TypeInterface") => Syntax::Type,
        Generated::Interface(_) | Generated::EnumAttr => Syntax::Attr,
        Generated::Enum(def) => Syntax::Enum(Box::new(enum_def(def))),
        Generated::Native(_) => Syntax::Unknown,
    }
}

fn is_parsed_by_dialect(def: Record<'_>) -> bool {
    let is_generated =
        def.get("dialect").as_record().is_some_and(|it| flag(it, "useDefaultTypePrinterParser"));
    value_name(def).is_none() || !is_generated && assembly(def) == Assembly::None
}

fn enum_def(record: Record<'_>) -> EnumDef {
    let case = |case| {
        (text(case, "str").to_owned(), Record::get(case, "value").as_int().unwrap_or_default())
    };
    let separator = record.get("separator").as_str();
    EnumDef {
        name: text(record, "className").to_owned(),
        width: record.get("bitwidth").as_int().map_or(32, |width| width as u32),
        cases: records(record, "enumerants").map(case).collect(),
        separator: separator.map(|separator| if separator.contains('|') { '|' } else { ',' }),
    }
}
