//! The `dlti` dialect.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::ParseValue;
use super::prelude::*;
use crate::base::Diagnostic;
use crate::mlir::checks;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

pub const MODULE: Module = Module { name: "dlti", value, ..Module::EMPTY };

const ENTRY: &str = "dlti.dl_entry";

fn value(kind: ValueKind, mnemonic: &str) -> Option<ParseValue> {
    Some(match (kind, mnemonic) {
        (ValueKind::Attr, "dl_entry") => |p| p.within(Kind::Less, |p| pair(p, Kind::Comma)),
        (ValueKind::Attr, "dl_spec" | "map") => |p| entries(p, true),
        (ValueKind::Attr, "target_device_spec" | "target_system_spec") => |p| entries(p, false),
        _ => return None,
    })
}

/// A key, which is a type or a string, and its value.
fn pair(p: &mut Parser<'_>, separator: Kind) -> Parsed<Parameters> {
    let key = match p.kind() {
        Kind::String => p.context.string_attr(&p.string()?),
        _ if p.at_type() => shapes::values::type_attr(p)?,
        _ => return p.expected("a type or a string"),
    };
    p.expect(separator)?;
    Ok(smallvec![key, p.attribute()?])
}

/// `<key = value, #dlti.dl_entry<key, value>, ...>`.
fn entries(p: &mut Parser<'_>, has_type_keys: bool) -> Parsed<Parameters> {
    let mut seen = FxHashMap::default();
    let entries = p.list(Kind::Less, |p| {
        let (start, context) = (p.span(), p.context);
        let entry = context.attr(match p.kind() {
            Kind::Hash => p.attribute()?,
            _ => context.dialect_attr(ENTRY, &pair(p, Kind::Equal)?),
        });
        let key = entry.parameter(0).filter(|_| entry.dialect_name() == Some(ENTRY));
        let Some(key) = key.filter(|key| key.string().is_some() || key.as_type().is_some()) else {
            return Ok(entry.id);
        };
        let span = p.since(start);
        if key.string() == Some("") {
            return p.fail(span, "a key cannot be empty");
        } else if key.as_type().is_some() && !has_type_keys {
            return p.fail(span, "a key here must be a string");
        } else if let Some(first) = seen.insert(key.id, span) {
            let message = format!("the key `{key}` is given twice");
            let error = Diagnostic::new(&checks::REDEFINITION, span, message);
            return Err(error.related(first, "first given here").into());
        }
        Ok(entry.id)
    })?;
    Ok(smallvec![p.context.array_attr(&entries)])
}
