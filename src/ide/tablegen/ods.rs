//! What a def means to MLIR.

use crate::ide::{Block, signature, spelling};
use crate::registry::{Definitions, Item, dialect_of};
use crate::tablegen::{Evaluation, Record};

/// Each kind of definition, with the field that holds the last part of its name.
const NAME_FIELDS: [(&str, &str); 4] = [
    ("Op", "opName"),
    ("AttrOrTypeDef", "mnemonic"),
    ("PassBase", "argument"),
    ("Dialect", "name"),
];

/// Calls `read` if the def is an op, a type, an attribute, a pass or a dialect.
pub(super) fn with_item<T>(
    evaluation: &Evaluation,
    def: Record<'_>,
    read: impl FnOnce(&Definitions, Item<'_>) -> Option<T>,
) -> Option<T> {
    let (_, field) = NAME_FIELDS.iter().find(|(class, _)| def.is_a(class))?;
    let (own, location) = (def.get(field).as_str()?, def.location()?);
    let definitions = Definitions::read(evaluation, &|path| *path == *location.path);
    let item = definitions.items().find(|&item| {
        let is_here =
            || definitions.docs(item).is_some_and(|it| it.location.as_ref() == Some(&location));
        spelling(item).strip_suffix(own).is_some_and(|it| it.is_empty() || it.ends_with('.'))
            && is_here()
    })?;
    read(&definitions, item)
}

/// Its name in MLIR, and its syntax.
pub(super) fn describe(definitions: &Definitions, item: Item<'_>) -> Option<[Block; 2]> {
    let dialect = |name| definitions.dialects.get(dialect_of(name));
    let facts = match item {
        Item::Dialect(name) => signature::dialect(definitions.dialects.get(name)?),
        Item::Op(name) => signature::op(dialect(name)?, dialect(name)?.op(name)?, None),
        Item::Value(kind, name) => {
            signature::value(dialect(name)?, kind, dialect(name)?.value(kind, name)?)
        }
        Item::Pass(name) => {
            let options = &definitions.passes.iter().find(|pass| pass.name == name)?.options;
            options.iter().map(signature::option).collect::<Vec<_>>().join("\n")
        }
    };
    Some([Block::Mlir(spelling(item)), Block::Preformatted(facts)])
}
