//! Names the operands, results and arguments in a list: as signature help, and as inlay hints.

use super::{File, hover};
use crate::base::Span;
use crate::ide::{Block, InlayHint, Page, SignatureHelp};
use crate::pdll::{List, ListKind, Type, token};
use crate::registry::Group;

/// What a list should hold.
struct Expected {
    before: String,
    /// Each with its name, which may be empty.
    items: Vec<(String, Type)>,
    after: String,
    /// What a single range stands for, where that may replace all items.
    whole: Option<&'static str>,
}

fn expected(file: &File<'_>, list: &List) -> Option<Expected> {
    let of_op = |name: &str, infix, whole, groups: &[Group], ty: fn(&Group) -> Type| Expected {
        before: format!("op<{name}>{infix}("),
        items: groups.iter().map(|group| (group.name.clone(), ty(group))).collect(),
        after: ")".to_owned(),
        whole: Some(whole),
    };
    let op = |name| file.op(name, list.inside.start).map(|(_, def)| def);
    Some(match &list.kind {
        ListKind::Operands(name) => {
            of_op(name, "", "operands", &op(name)?.operands, Type::of_values)
        }
        ListKind::Types(name) => of_op(name, " -> ", "results", &op(name)?.results, Type::of_types),
        ListKind::Attributes(_) => return None,
        ListKind::Arguments(id) => {
            let symbol = file.model.symbol(*id);
            let signature = symbol.signature.as_ref()?;
            let items = signature.parameters.iter().map(|parameter| {
                let name = parameter.label.as_ref().map(|(name, _)| name.to_string());
                (name.unwrap_or_default(), parameter.ty.clone())
            });
            Expected {
                before: format!("{}(", symbol.name),
                items: items.collect(),
                after: format!("){}", hover::arrow(&signature.result)),
                whole: None,
            }
        }
    })
}

pub(super) fn signature_help(file: &File<'_>, offset: u32) -> Option<SignatureHelp> {
    let list = file.model.list_at(offset)?;
    let Expected { before: mut label, items, after, .. } = expected(file, list)?;
    let mut parameters = Vec::new();
    for (name, ty) in &items {
        label += if parameters.is_empty() { "" } else { ", " };
        let start = label.len();
        label += &hover::typed(name, ty);
        parameters.push(Span::from(start..label.len()));
    }
    let position = list.commas.partition_point(|&comma| comma < offset);
    let docs = match &list.kind {
        ListKind::Arguments(id) => hover::documentation(file, file.model.symbol(*id)),
        ListKind::Operands(name) | ListKind::Types(name) | ListKind::Attributes(name) => {
            let (dialect, def) = file.op(name, offset)?;
            let is_operand = matches!(list.kind, ListKind::Operands(_));
            let group = if is_operand { &def.operands } else { &def.results }.get(position);
            let about = group.map(|it| {
                format!("{}: {}", it.name, dialect.constraint(it.constraint).description())
            });
            Page::new([def.docs.summary.clone()].into_iter().chain(about).map(Block::Text))
        }
    };
    let active = (position < items.len()).then_some(position);
    Some(SignatureHelp { label: label + &after, parameters, active, docs })
}

pub(super) fn inlay_hints(file: &File<'_>, range: Span) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    let is_shown = |list: &&List| list.inside.start <= range.end && range.start <= list.inside.end;
    for list in file.model.lists.iter().filter(is_shown) {
        let Some(Expected { items, whole, .. }) = expected(file, list) else { continue };
        let names: Vec<_> = match whole {
            Some(whole) if list.items.len() == 1 && items.len() > 1 => vec![whole],
            _ => items.iter().map(|(name, _)| name.as_str()).collect(),
        };
        for (item, name) in list.items.iter().zip(names) {
            let written = &file.text[item.range()];
            let first_word = written.split(|c| !token::continues_word(c)).next();
            // An item that recovery made up starts with a space, or is empty.
            let is_real = written.starts_with(|c: char| !c.is_whitespace());
            if is_real && !name.is_empty() && first_word != Some(name) {
                hints.push(InlayHint {
                    offset: item.start,
                    label: format!("{name}:"),
                    is_type: false,
                });
            }
        }
    }
    let inferred = file.model.symbols.iter().filter(|it| it.is_inferred && it.ty != Type::Unknown);
    hints.extend(inferred.filter_map(|symbol| {
        let location = symbol.location.as_ref().filter(|it| it.path == file.snapshot.path)?;
        Some(InlayHint {
            offset: location.span.end,
            label: format!(": {}", symbol.ty),
            is_type: true,
        })
    }));
    hints
}
