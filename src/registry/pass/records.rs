//! Reads passes from the records of a `Passes.td`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{PassDef, PassKind, PassOption, Shape, cpp};
use crate::base::{Location, Span};
use crate::registry::Docs;
use crate::tablegen::{Evaluation, Record};

/// The passes that `evaluation` defines, in order.
pub fn from_records(evaluation: &Evaluation) -> Vec<PassDef> {
    let records = evaluation.defs().filter(|record| record.is_a("PassBase"));
    let mut passes: Vec<_> = records.map(pass).collect();
    passes.retain(|pass| !pass.name.is_empty());
    locate_options(&mut passes, evaluation);
    passes
}

/// Equal options of two passes are one record, whose place is in the first. So each option is moved
/// to its name, if that is written between its pass and the next.
fn locate_options(passes: &mut [PassDef], evaluation: &Evaluation) {
    let places = passes.iter().filter_map(|pass| pass.docs.location.clone());
    let starts: BTreeSet<_> = places.map(|it| (it.path, it.span.start)).collect();
    let texts: FxHashMap<_, _> = evaluation.sources().map(|it| (&it.path, &it.text)).collect();
    for PassDef { docs, options, .. } in passes {
        let Some(Location { path, span }) = &docs.location else { continue };
        let Some(text) = texts.get(path) else { continue };
        let next = starts.range((path.clone(), span.end)..).next().filter(|next| next.0 == *path);
        let def = text.get(span.end as usize..next.map_or(text.len(), |next| next.1 as usize));
        for option in options {
            if let Some(name) = def.and_then(|def| argument_span(def, &option.name)) {
                let span = name.shifted(span.end);
                option.docs.location = Some(Location { path: path.clone(), span });
            }
        }
    }
}

/// Where `name` stands in `Option<"variable", "name", ...>`.
fn argument_span(def: &str, name: &str) -> Option<Span> {
    def.match_indices("Option<").find_map(|(at, _)| {
        let (_, rest) = def[at..].split_once(',')?;
        let rest = rest.trim_start().strip_prefix('"')?;
        let start = def.len() - rest.len();
        rest.strip_prefix(name)?.starts_with('"').then(|| (start..start + name.len()).into())
    })
}

fn pass(record: Record) -> PassDef {
    let options = record.get("options").items().filter_map(|item| item.as_record());
    PassDef {
        name: text(record, "argument").to_owned(),
        record: (!record.is_anonymous()).then(|| record.name().to_owned()),
        kind: PassKind::Pass,
        anchor: cpp::anchor(text(record, "baseClass")),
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
