//! Describes what a name means.

use super::File;
use crate::ide::catalog::unindented;
use crate::ide::{Block, Hover, Page, layout, signature};
use crate::pdll::{Element, Symbol, SymbolKind, Target, Type};
use crate::registry::{Dialect, Group, Item, OpDef, Slot};

/// Each with how it is written, and what it means.
pub(super) const BUILTINS: [(&str, &str, &str); 8] = [
    ("Attr", "Attr<type>", "An attribute. The argument, if any, constrains its type."),
    ("Op", "Op<dialect.name>", "An operation. The argument, if any, is its name."),
    ("Type", "Type", "A type."),
    ("TypeRange", "TypeRange", "Any number of types."),
    ("Value", "Value<type>", "A value. The argument, if any, constrains its type."),
    (
        "ValueRange",
        "ValueRange<types>",
        "Any number of values. The argument, if any, constrains their types.",
    ),
    (
        "benefit",
        "benefit(number)",
        "Patterns with a higher benefit are tried first. The default is the number of ops that are matched.",
    ),
    (
        "recursion",
        "recursion",
        "The pattern may be applied to its own result, and will come to an end.",
    ),
];

pub(super) fn hover(file: &File<'_>, offset: u32) -> Option<Hover> {
    let Some(mention) = file.model.mention_at(offset) else {
        let include = file.model.includes.iter().find(|include| include.name.touches(offset))?;
        let path = include.target.as_ref()?.display().to_string();
        return Some(Hover { span: include.name, page: Page::new([Block::Text(path)]) });
    };
    let page = match &mention.target {
        Target::Symbol(id) => symbol(file, file.model.symbol(*id)),
        Target::Op(name) => match file.model.op_at(name, offset) {
            Some((dialect, def)) => op(dialect, def),
            None => file.catalog().describe(Item::Op(name))?,
        },
        Target::Part(name, slot) => {
            let (dialect, def) = file.model.op_at(name, offset)?;
            part(dialect, def, *slot)?
        }
        Target::Builtin(word) => {
            let (_, written, meaning) = BUILTINS.iter().find(|builtin| builtin.0 == *word)?;
            Page::new([Block::Pdll((*written).to_owned()), Block::Text((*meaning).to_owned())])
        }
    };
    Some(Hover { span: mention.span, page })
}

pub(super) fn symbol(file: &File<'_>, symbol: &Symbol) -> Page {
    let mut blocks = vec![Block::Pdll(declaration(symbol))];
    blocks.extend(documentation(file, symbol).0);
    if let Type::Op(Some(name)) = &symbol.ty {
        let def = file.model.op_at(name, symbol.visible.start);
        blocks.extend(def.map(|(_, def)| Block::Text(def.docs.summary.clone())));
    }
    Page::new(blocks)
}

pub(super) fn documentation(file: &File<'_>, symbol: &Symbol) -> Page {
    if let Some(docs) = &symbol.docs {
        return Page::new([
            Block::Text(docs.summary.clone()),
            Block::Prose(unindented(&docs.description)),
        ]);
    }
    let comment = symbol.location.as_ref().and_then(|location| {
        let is_own = location.path == file.snapshot.path;
        let other = (!is_own).then(|| file.snapshot.workspace.pdll_text(&location.path)).flatten();
        let text = if is_own { &file.text } else { other.as_deref()? };
        // The comment above a line is about what that line starts with.
        let line = text.get(..location.span.start as usize)?.rsplit('\n').next()?;
        let is_first = matches!(line.trim(), "" | "let" | "Pattern" | "Constraint" | "Rewrite");
        is_first.then(|| layout::comment_above(text, location.span.start))
    });
    Page::new(comment.map(Block::Prose))
}

/// In PDLL's notation.
pub(super) fn declaration(symbol: &Symbol) -> String {
    let Symbol { name, ty, .. } = symbol;
    match (symbol.kind, &symbol.signature) {
        (SymbolKind::Pattern, _) => format!("Pattern {name}"),
        (SymbolKind::Variable, _) => format!("let {name}: {ty}"),
        (SymbolKind::Parameter | SymbolKind::Label, _) => format!("{name}: {ty}"),
        (_, None) => format!("{ty} {name}"),
        (_, Some(signature)) => {
            let parameters: Vec<_> = signature.parameters.iter().map(Element::to_string).collect();
            format!("{ty} {name}({}){}", parameters.join(", "), arrow(&signature.result))
        }
    }
}

pub(super) fn arrow(result: &Type) -> String {
    match result {
        Type::Tuple(elements) if elements.is_empty() => String::new(),
        _ => format!(" -> {result}"),
    }
}

pub(super) fn op(dialect: &Dialect, def: &OpDef) -> Page {
    let list = |groups: &[Group], ty: fn(&Group) -> Type| {
        groups.iter().map(|it| typed(&it.name, &ty(it))).collect::<Vec<_>>().join(", ")
    };
    let (operands, results) =
        (list(&def.operands, Type::of_values), list(&def.results, Type::of_types));
    Page::new([
        Block::Pdll(format!("op<{}>({operands}) -> ({results})", def.name)),
        Block::Text(def.docs.summary.clone()),
        Block::Preformatted(signature::op(dialect, def, None)),
        Block::Prose(unindented(&def.docs.description)),
    ])
}

/// ODS may leave an operand or result without a name.
pub(super) fn typed(name: &str, ty: &Type) -> String {
    format!("{}: {ty}", if name.is_empty() { "_" } else { name })
}

fn part(dialect: &Dialect, def: &OpDef, slot: Slot) -> Option<Page> {
    let (noun, ty, constraint) = match slot {
        Slot::Attr(index) => {
            ("Attribute", Type::Attr, def.attributes.get(index as usize)?.constraint)
        }
        _ => def.group(slot).map(|group| ("Result", Type::of_values(group), group.constraint))?,
    };
    let constraint = dialect.constraint(constraint).description();
    Some(Page::new([
        Block::Pdll(typed(def.slot_name(slot), &ty)),
        Block::Text(format!("{noun} of {}: {constraint}", def.name)),
    ]))
}
