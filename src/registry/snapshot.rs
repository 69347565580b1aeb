//! The facts of one MLIR release, bundled so that the binary works alone.
//!
//! The file has one JSON value on each line, for readable diffs. Its first line gives the length
//! of each section, so only the sections in use are ever read.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::definitions::op_of_class;
use super::pass::{Anchor, PassDef, ToolFacts};
use super::{Constraint, Definitions, Dialect, Item, OpDef, Provider, ValueDef, ValueKind};

const TEXT: &str = include_str!("snapshot.jsonl");

const DIALECT: &str = "dialect ";
const PASSES: &str = "passes";
const TOOL: &str = "tool";
const ROOTS: &str = "roots";

#[derive(Default, Serialize, Deserialize)]
struct Header {
    release: String,
    sections: Vec<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Dialect(Dialect),
    Constraint(Constraint),
    Op(OpDef),
    Type(ValueDef),
    Attr(ValueDef),
}

static HEADER: LazyLock<Header> = LazyLock::new(|| values(TEXT).next().unwrap_or_default());

/// A test decodes the whole file, so nothing is lost by ending at a line that does not decode.
fn values<T: DeserializeOwned>(text: &'static str) -> impl Iterator<Item = T> {
    text.lines().map_while(|line| serde_json::from_str(line).ok())
}

fn section(name: &str) -> Option<&'static str> {
    let mut start = TEXT.find('\n')? + 1;
    for (known, length) in &HEADER.sections {
        if known == name {
            return TEXT.get(start..start + length);
        }
        start += length;
    }
    None
}

/// The version of MLIR that the facts are from, such as `22.1.8`.
pub fn release() -> &'static str {
    &HEADER.release
}

/// The snapshot as a source of definitions.
pub(super) struct Snapshot;

impl Provider for Snapshot {
    fn dialect_names(&self) -> Vec<String> {
        let sections = HEADER.sections.iter();
        sections.filter_map(|(name, _)| Some(name.strip_prefix(DIALECT)?.to_owned())).collect()
    }

    fn dialect(&self, name: &str) -> Option<Dialect> {
        let mut dialect = Dialect::default();
        for line in values(section(&format!("{DIALECT}{name}"))?) {
            match line {
                Line::Dialect(head) => dialect = head,
                Line::Constraint(constraint) => dialect.constraints.push(constraint),
                Line::Op(op) => dialect.ops.push(op),
                Line::Type(def) => dialect.types.push(def),
                Line::Attr(def) => dialect.attrs.push(def),
            }
        }
        Some(dialect)
    }

    fn passes(&self) -> Vec<PassDef> {
        values(section(PASSES).unwrap_or_default()).collect()
    }

    fn dialects_with_class(&self, name: &str) -> Vec<String> {
        let (mut names, written) = (self.dialect_names(), format!("::{name}\","));
        names.retain(|name| {
            section(&format!("{DIALECT}{name}")).is_some_and(|it| it.contains(&written))
        });
        names
    }
}

pub(super) fn tool_facts() -> ToolFacts {
    values(section(TOOL).unwrap_or_default()).next().unwrap_or_default()
}

/// The file to evaluate for an item's prose and place, as a path under MLIR's include folder.
pub fn root_of(item: Item<'_>) -> Option<&'static str> {
    static ROOT_KEYS: LazyLock<Vec<(String, Vec<String>)>> =
        LazyLock::new(|| values(section(ROOTS).unwrap_or_default()).collect());
    let key = key(item);
    ROOT_KEYS.iter().find(|(_, keys)| keys.contains(&key)).map(|(root, _)| root.as_str())
}

fn key(item: Item<'_>) -> String {
    match item {
        Item::Dialect(name) => format!("{name}."),
        Item::Op(name) => name.to_owned(),
        Item::Value(kind, name) => format!("{}{name}", ValueKind::sigil(kind)),
        Item::Pass(name) => format!("--{name}"),
    }
}

/// The text of a snapshot of what `roots` define.
pub fn write(release: &str, roots: &[(String, Definitions)], tool: &ToolFacts) -> String {
    let mut all = Definitions::default();
    let mut root_by_key = BTreeMap::new();
    for (root, definitions) in roots {
        let mut facts = definitions.clone();
        facts.strip();
        all.extend(&facts);
        for item in definitions.items() {
            root_by_key.entry(key(item)).or_insert(root);
        }
    }
    let mut keys_by_root: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (key, root) in root_by_key {
        keys_by_root.entry(root).or_default().push(key);
    }
    let mut passes = std::mem::take(&mut all.passes);
    for pass in &mut passes {
        if let Anchor::Class(class) = &pass.anchor {
            let ops = all.dialects.values().flat_map(|dialect| &dialect.ops);
            pass.anchor = op_of_class(class, ops).map_or(Anchor::Unknown, Anchor::Op);
        }
    }
    let mut tool = tool.clone();
    tool.passes.iter_mut().for_each(PassDef::strip);
    passes.sort_by(|a, b| a.name.cmp(&b.name));

    let mut sections: Vec<_> = all
        .dialects
        .into_iter()
        .map(|(name, dialect)| (format!("{DIALECT}{name}"), dialect_lines(dialect)))
        .collect();
    sections.push((PASSES.to_owned(), lines(passes)));
    sections.push((TOOL.to_owned(), lines([tool])));
    sections.push((ROOTS.to_owned(), lines(keys_by_root)));
    let lengths = sections.iter().map(|(name, text)| (name.clone(), text.len())).collect();
    let header = lines([Header { release: release.to_owned(), sections: lengths }]);
    std::iter::once(header).chain(sections.into_iter().map(|(_, text)| text)).collect()
}

fn dialect_lines(mut dialect: Dialect) -> String {
    use std::mem::take;
    let body: Vec<_> = (take(&mut dialect.constraints).into_iter().map(Line::Constraint))
        .chain(take(&mut dialect.ops).into_iter().map(Line::Op))
        .chain(take(&mut dialect.types).into_iter().map(Line::Type))
        .chain(take(&mut dialect.attrs).into_iter().map(Line::Attr))
        .collect();
    lines(std::iter::once(Line::Dialect(dialect)).chain(body))
}

fn lines<T: Serialize>(values: impl IntoIterator<Item = T>) -> String {
    let line =
        |value| serde_json::to_string(&value).expect("definitions have only string keys") + "\n";
    values.into_iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_no_prose_and_no_paths() {
        assert!(["\"docs\":", "\"summary\":"].iter().all(|key| !TEXT.contains(key)));
    }

    #[test]
    fn every_line_decodes() {
        let lines = |name: &str| section(name).unwrap().lines().count();
        assert!(Snapshot.dialect_names().len() > 40);
        for name in &Snapshot.dialect_names() {
            let Dialect { constraints, ops, types, attrs, .. } = Snapshot.dialect(name).unwrap();
            let decoded = 1 + constraints.len() + ops.len() + types.len() + attrs.len();
            assert_eq!(decoded, lines(&format!("{DIALECT}{name}")), "{name}");
        }
        assert_eq!(Snapshot.passes().len(), lines(PASSES));
        assert!(!tool_facts().flags.is_empty());
        assert_eq!(root_of(Item::Op("arith.addi")), Some("mlir/Dialect/Arith/IR/ArithOps.td"));
    }
}
