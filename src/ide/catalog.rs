//! Looks up dialects, ops, types, attributes and passes by name, and describes them.

use serde::{Deserialize, Serialize};

use super::{Block, Page, signature, website};
use crate::base::{Location, suggest};
use crate::mlir::Language;
use crate::pipeline::Named;
use crate::registry::{Docs, Item, ValueKind};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    pub workspace: &'a Workspace,
    pub language: &'a Language,
}

/// Something that the catalog can describe, by a name that outlives a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    InPipeline(Named),
    Dialect(String),
    Op(String),
    Type(String),
    Attribute(String),
}

impl<'a> Catalog<'a> {
    pub fn describe_topic(self, topic: &Topic) -> Option<Page> {
        self.describe(match topic {
            Topic::InPipeline(named) => return self.describe_named(named),
            Topic::Dialect(name) => Item::Dialect(name),
            Topic::Op(name) => Item::Op(name),
            Topic::Type(name) => Item::Value(ValueKind::Type, name),
            Topic::Attribute(name) => Item::Value(ValueKind::Attr, name),
        })
    }

    pub fn items(self) -> impl Iterator<Item = Item<'a>> {
        let registry = self.language.registry();
        let dialects = registry.all_dialects().into_iter();
        let defined = dialects.flat_map(|dialect| {
            let ops = dialect.ops.iter().map(|op| Item::Op(&op.name));
            let values = [ValueKind::Type, ValueKind::Attr].into_iter().flat_map(|kind| {
                dialect.values(kind).iter().map(move |def| Item::Value(kind, &def.name))
            });
            [Item::Dialect(&dialect.name)].into_iter().chain(ops).chain(values)
        });
        defined.chain(registry.passes().iter().map(|pass| Item::Pass(&pass.name)))
    }

    /// Everything of this name. A leading `!`, `#` or `--` narrows it to one kind. A pass also
    /// goes by the name of its def, and of the functions that create it.
    pub fn describe_name(self, written: &str) -> Vec<Page> {
        let name = written.trim_start_matches(['!', '#', '-']);
        let [ty, attr] = [ValueKind::Type, ValueKind::Attr].map(|kind| Item::Value(kind, name));
        let items = match written.chars().next() {
            Some('!') => vec![ty],
            Some('#') => vec![attr],
            Some('-') => vec![Item::Pass(name)],
            _ => vec![Item::Op(name), Item::Dialect(name), ty, attr, Item::Pass(name)],
        };
        let passes = self.language.registry().passes();
        let by_record = passes.by_record(written).into_iter().filter(|pass| pass.name != written);
        let items = items.into_iter().chain(by_record.map(|pass| Item::Pass(&pass.name)));
        let mut pages: Vec<_> = items.filter_map(|item| self.describe(item)).collect();
        pages.extend(written.starts_with('-').then(|| self.describe_flag(name)).flatten());
        pages
    }

    /// The nearest name, then those that hold `written`, shortest first.
    pub fn similar_names(self, written: &str) -> Vec<String> {
        const MOST: usize = 5;
        let mut names: Vec<_> = self.items().map(spelling).collect();
        let records = self.language.registry().passes().iter().flat_map(|pass| &pass.record);
        let nearest = suggest::nearest(written, names.iter().chain(records)).cloned();
        names.retain(|name| name.contains(written) && Some(name) != nearest.as_ref());
        names.sort_by_key(String::len);
        nearest.into_iter().chain(names).take(MOST).collect()
    }

    pub fn describe(self, item: Item<'_>) -> Option<Page> {
        let registry = self.language.registry();
        let facts = match item {
            Item::Dialect(name) => signature::dialect(registry.dialect(name)?),
            Item::Op(name) => {
                let (dialect, op) = registry.op(name)?;
                signature::op(dialect, op, self.language.hand_written_format(name))
            }
            Item::Value(kind, name) => {
                let (dialect, def) = registry.value(kind, name)?;
                signature::value(dialect, kind, def)
            }
            Item::Pass(name) => {
                let pass = registry.passes().get(name)?;
                signature::pass(pass, registry.anchor(pass))
            }
        };
        let docs = self.docs(item);
        let link = docs.is_none().then(|| website::address(registry, item)).flatten();
        let docs = docs.unwrap_or_default();
        Some(Page::new([
            Block::Mlir(spelling(item)),
            Block::Text(docs.summary),
            Block::Preformatted(facts),
            Block::Prose(unindented(&docs.description)),
            Block::Link(link.unwrap_or_default()),
        ]))
    }

    pub fn describe_named(self, named: &Named) -> Option<Page> {
        match named {
            Named::Pass(pass) => self.describe(Item::Pass(pass)),
            Named::Option { pass, option } => self.describe_option(pass, option),
            Named::Anchor(op) => self.describe(Item::Op(op)),
            Named::Flag(flag) => self.describe_flag(flag),
        }
    }

    fn describe_flag(self, name: &str) -> Option<Page> {
        let flag = self.language.registry().passes().flag(name)?;
        Some(Page::new([
            Block::Preformatted(format!("{name}: {}", signature::flag_type(flag))),
            Block::Text("Flag of mlir-opt".to_owned()),
        ]))
    }

    fn describe_option(self, pass: &str, name: &str) -> Option<Page> {
        let option = self.language.registry().passes().get(pass)?.option(name)?;
        let docs = self.option_docs(pass, name).unwrap_or_default();
        Some(Page::new([
            Block::Preformatted(signature::option(option)),
            Block::Text(format!("Option of {pass}")),
            Block::Text(docs.summary),
            Block::Prose(unindented(&docs.description)),
        ]))
    }

    pub fn location(self, item: Item<'_>) -> Option<Location> {
        self.docs(item)?.location
    }

    pub fn location_of(self, named: &Named) -> Option<Location> {
        match named {
            Named::Pass(pass) => self.location(Item::Pass(pass)),
            Named::Option { pass, option } => {
                let own = self.option_docs(pass, option).and_then(|docs| docs.location);
                own.or_else(|| self.location(Item::Pass(pass)))
            }
            Named::Anchor(op) => self.location(Item::Op(op)),
            Named::Flag(_) => None,
        }
    }

    fn docs(self, item: Item<'_>) -> Option<Docs> {
        let own = match item {
            Item::Dialect(name) => &self.language.registry().dialect(name)?.docs,
            Item::Op(name) => &self.language.registry().op(name)?.1.docs,
            Item::Value(kind, name) => &self.language.registry().value(kind, name)?.1.docs,
            Item::Pass(name) => &self.language.registry().passes().get(name)?.docs,
        };
        written(own).or_else(|| self.workspace.installed_definitions(item)?.docs(item).cloned())
    }

    fn option_docs(self, pass: &str, name: &str) -> Option<Docs> {
        written(&self.language.registry().passes().get(pass)?.option(name)?.docs).or_else(|| {
            let installed = self.workspace.installed_definitions(Item::Pass(pass))?;
            written(&installed.passes.iter().find(|def| def.name == pass)?.option(name)?.docs)
        })
    }
}

/// The snapshot's definitions have empty docs.
fn written(docs: &Docs) -> Option<Docs> {
    (*docs != Docs::default()).then(|| docs.clone())
}

/// The name as it is written in MLIR or in a pipeline.
pub fn spelling(item: Item<'_>) -> String {
    match item {
        Item::Value(kind, name) => format!("{}{name}", kind.sigil()),
        Item::Dialect(name) | Item::Op(name) | Item::Pass(name) => name.to_owned(),
    }
}

/// A description is indented like the code around it, but for what follows its `[{`.
pub(super) fn unindented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let common = filled.map(indent).min().unwrap_or_default();
    let lines: Vec<_> =
        text.lines().map(|line| line[indent(line).min(common)..].trim_end()).collect();
    lines.join("\n").trim().to_owned()
}
