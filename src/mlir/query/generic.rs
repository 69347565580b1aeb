//! Writes an op in the generic form, abridged.

use std::fmt::Display;

use crate::ir::{AttrId, Listed};
use crate::mlir::language::Traits;
use crate::mlir::unit::{Local, NO_GROUP};
use crate::mlir::view::Op;

const LONGEST_LIST: usize = 16;

/// The first few, with commas between them.
pub(super) fn listed(mut items: impl Iterator<Item = impl Display>) -> String {
    let mut shown: Vec<_> = items.by_ref().take(LONGEST_LIST).map(|it| it.to_string()).collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    Listed(&shown).to_string()
}

/// `None` unless all its parts are known. Attributes that have their default are left out.
pub(super) fn generic_form(op: Op<'_>) -> Option<String> {
    let (info, context) = (op.strict()?.info?, op.context());
    let within = |open: &str, list: String, close: &str| match list.is_empty() {
        true => list,
        false => format!("{open}{list}{close}"),
    };
    let results = op.data.values.of(&op.unit.values);
    let names = results.iter().filter(|it| it.count > 0 && it.name != Local::NONE).map(|it| {
        let name = it.name.spelled('%', context);
        if it.count > 1 { format!("{name}:{}", it.count) } else { name }
    });
    let uses = op.data.uses.of(&op.unit.uses).iter().filter(|it| it.group != NO_GROUP);
    let operands = uses.clone().map(|it| {
        let name = it.name.spelled('%', context);
        if it.span.len() as usize > name.len() { format!("{name}#{}", it.number) } else { name }
    });
    let successors = op.data.successors.of(&op.unit.successors).iter();
    let attrs = |are_own: bool| {
        let all = op.attrs().filter(move |it| info.def.attribute_index(it.0).is_some() == are_own);
        all.map(|(name, attr, _)| match attr.id {
            AttrId::UNIT => name.to_owned(),
            _ => format!("{name} = {attr}"),
        })
    };
    let sizes = info.has(Traits::OPERAND_SEGMENTS).then(|| {
        let size = |group| uses.clone().filter(|it| it.group as usize == group).count();
        format!(
            "operandSegmentSizes = array<i32: {}>",
            listed((0..info.def.operands.len()).map(size))
        )
    });
    let result_types = listed(results.iter().map(|it| context.ty(it.ty)));
    let is_bare = matches!(results, [only] if context.ty(only.ty).signature().is_none());
    Some(format!(
        "{}\"{}\"({}){}{}{}{} : ({}) -> {}",
        within("", listed(names), " = "),
        op.name(),
        listed(operands),
        within("[", listed(successors.map(|it| it.name.spelled('^', context))), "]"),
        within(" <{", listed(attrs(true).chain(sizes)), "}>"),
        within(" (", listed(op.regions().map(|_| "{...}")), ")"),
        within(" {", listed(attrs(false)), "}"),
        listed(uses.map(|it| context.ty(it.ty))),
        if is_bare { result_types } else { format!("({result_types})") },
    ))
}
