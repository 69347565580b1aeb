//! Reads dialects from the records of MLIR's operation definition specification (ODS).

mod classes;
mod constraint;
pub(super) mod lint;
mod op;
mod syntax;
mod value;

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Assembly, ConstraintId, Dialect, Docs, ValueKind};
use crate::tablegen::{Evaluation, Record};
use classes::Classes;

pub fn read_dialects(
    evaluation: &Evaluation,
    keep: &dyn Fn(&Path) -> bool,
) -> BTreeMap<String, Dialect> {
    let classes = Classes::new(evaluation);
    let mut readers = BTreeMap::new();
    for record in evaluation.defs() {
        let owner = match () {
            _ if record.is_a("Op") => record.get("opDialect").as_record(),
            _ if record.is_a("AttrOrTypeDef") => record.get("dialect").as_record(),
            _ => record.is_a("Dialect").then_some(record),
        };
        let Some(owner) = owner.filter(|owner| !text(*owner, "name").is_empty()) else { continue };
        if !record.location().is_some_and(|location| keep(&location.path)) {
            continue;
        }
        let reader = readers
            .entry(text(owner, "name").to_owned())
            .or_insert_with(|| Reader::new(owner, &classes));
        if record.is_a("Op") {
            let op = reader.op(record);
            reader.dialect.ops.push(op);
        } else if let Some((kind, def)) = reader.value(record) {
            match kind {
                ValueKind::Type => reader.dialect.types.push(def),
                ValueKind::Attr => reader.dialect.attrs.push(def),
            }
        }
    }
    let incomplete = evaluation.has_errors();
    let finish = |(name, Reader { mut dialect, .. })| {
        dialect.incomplete = incomplete;
        dialect.sort();
        (name, dialect)
    };
    readers.into_iter().map(finish).collect()
}

/// Builds one dialect.
struct Reader<'a> {
    dialect: Dialect,
    classes: &'a Classes<'a>,
    /// By the id of the record: most ops share a few constraints.
    constraints: FxHashMap<usize, ConstraintId>,
}

impl<'a> Reader<'a> {
    fn new(record: Record<'a>, classes: &'a Classes<'a>) -> Self {
        let dialect = Dialect {
            name: text(record, "name").to_owned(),
            namespace: namespace(record).to_owned(),
            extensible: flag(record, "isExtensible"),
            lists_all_types: flag(record, "useDefaultTypePrinterParser"),
            lists_all_attrs: flag(record, "useDefaultAttributePrinterParser"),
            docs: docs(record),
            ..Dialect::default()
        };
        Self { dialect, classes, constraints: FxHashMap::default() }
    }
}

fn text<'a>(record: Record<'a>, field: &str) -> &'a str {
    record.get(field).as_str().unwrap_or_default()
}

fn flag(record: Record<'_>, field: &str) -> bool {
    record.get(field).as_bool().unwrap_or(false)
}

fn records<'a>(record: Record<'a>, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
    record.get(field).items().filter_map(|item| item.as_record()).collect::<Vec<_>>().into_iter()
}

fn namespace(record: Record<'_>) -> &str {
    text(record, "cppNamespace").trim().trim_start_matches("::")
}

fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}::{name}") }
}

fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path).trim()
}

fn op_name(op: Record<'_>) -> String {
    let dialect = op.get("opDialect").as_record().map_or("", |owner| text(owner, "name"));
    format!("{dialect}.{}", text(op, "opName"))
}

/// The def `Arith_AddIOp` becomes the class `AddIOp`.
fn op_class(op: Record<'_>) -> String {
    let class = op.name().split_once('_').filter(|(prefix, _)| !prefix.is_empty());
    qualified(namespace(op), class.map_or(op.name(), |(_, class)| class))
}

/// The constraint that an argument or a result stands for.
fn undecorated(record: Record<'_>) -> Record<'_> {
    record.get("constraint").as_record().filter(|_| record.is_a("OpVariable")).unwrap_or(record)
}

pub fn docs(record: Record<'_>) -> Docs {
    let (summary, description) =
        (text(record, "summary").to_owned(), text(record, "description").to_owned());
    Docs { summary, description, location: record.location() }
}

fn assembly(record: Record<'_>) -> Assembly {
    match record.get("assemblyFormat").as_str() {
        Some(format) => Assembly::Format(format.split_whitespace().collect::<Vec<_>>().join(" ")),
        None if flag(record, "hasCustomAssemblyFormat") => Assembly::Native,
        None => Assembly::None,
    }
}

/// The traits of an op, type or attribute, with lists opened and base interfaces added.
fn traits(record: Record<'_>) -> Vec<Record<'_>> {
    let (mut found, mut stack): (Vec<Record<'_>>, Vec<_>) =
        (Vec::new(), records(record, "traits").collect());
    stack.reverse();
    while let Some(next) = stack.pop() {
        let inner = if next.is_a("TraitList") { "traits" } else { "baseInterfaces" };
        if found.iter().all(|known| known.id() != next.id()) {
            stack.extend(records(next, inner).collect::<Vec<_>>().into_iter().rev());
            found.push(next);
        }
    }
    found.retain(|found| !found.is_a("TraitList"));
    found
}

/// The name of a native trait or an interface, and the text of its template arguments.
fn trait_name(record: Record<'_>) -> Option<(&str, &str)> {
    if record.is_a("Interface") {
        return Some((text(record, "cppInterfaceName"), ""));
    }
    let path = record.get("trait").as_str()?;
    let (name, arguments) = path.split_once('<').unwrap_or((path, ""));
    let arguments = arguments.rsplit_once('>').map_or("", |(arguments, _)| arguments);
    Some((last_segment(name.trim_end_matches("::Trait")), arguments))
}
