//! Reads passes from the records of a `Passes.td`.

use super::{PassDef, PassKind, PassOption, Shape, cpp};
use crate::registry::Docs;
use crate::tablegen::{Evaluation, Record};

/// The passes that `evaluation` defines, in order.
///
/// `op_of_class` names the op of a C++ class, as it is written in a pass's base class.
pub fn from_records(
    evaluation: &Evaluation,
    op_of_class: &dyn Fn(&str) -> Option<String>,
) -> Vec<PassDef> {
    let records = evaluation.defs().filter(|record| record.is_a("PassBase"));
    records.map(|record| pass(record, op_of_class)).filter(|pass| !pass.name.is_empty()).collect()
}

fn pass(record: Record, op_of_class: &dyn Fn(&str) -> Option<String>) -> PassDef {
    let options = record.get("options").items().filter_map(|item| item.as_record());
    PassDef {
        name: text(record, "argument").to_owned(),
        record: (!record.is_anonymous()).then(|| record.name().to_owned()),
        kind: PassKind::Pass,
        anchor: cpp::anchor(text(record, "baseClass"), op_of_class),
        options: options.map(option).collect(),
        has_hidden_options: false,
        docs: Docs {
            summary: text(record, "summary").to_owned(),
            description: text(record, "description").to_owned(),
            location: record.location(),
        },
    }
}

fn option(record: Record) -> PassOption {
    let flags = text(record, "additionalOptFlags");
    let (value, default) = cpp::option(text(record, "type"), flags, text(record, "defaultValue"));
    PassOption {
        name: text(record, "argument").to_owned(),
        value,
        shape: if record.is_a("ListOption") { Shape::List } else { Shape::Scalar },
        default,
        parsed_by_pass: false,
        docs: Docs {
            summary: text(record, "description").to_owned(),
            description: String::new(),
            location: record.location(),
        },
    }
}

fn text<'a>(record: Record<'a>, field: &str) -> &'a str {
    record.get(field).as_str().unwrap_or_default()
}
