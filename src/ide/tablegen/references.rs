//! References, highlights and renaming.

use super::{Context, ods};
use crate::ide::{Place, Reference, Renaming, Search, passes};
use crate::registry::Item;
use crate::tablegen::names::{Focus, Role, Symbol, SymbolKind, Ty};

pub(super) fn references(
    context: &Context<'_>,
    offset: u32,
    search: &Search,
) -> Option<Vec<Reference>> {
    let Some(mention) = context.mention_at(offset) else {
        // The cursor may be on the string that names a pass or an option.
        return passes::references(context.snapshot, offset, search);
    };
    let uses = context.snapshot.workspace.tablegen_uses(
        context.evaluation,
        &mention.symbol,
        &search.cancel,
    );
    let mut found: Vec<_> = uses
        .iter()
        .map(|it| Reference {
            place: context.place(&it.location),
            is_definition: it.mention.role == Role::Definition,
        })
        .collect();
    if mention.symbol.kind == SymbolKind::Generated {
        found.insert(
            0,
            Reference { place: context.place(&mention.symbol.location), is_definition: true },
        );
    }
    let others = in_other_languages(context, &mention.symbol, search).into_iter().flatten();
    found.extend(others.map(|place| Reference { place, is_definition: false }));
    Some(found)
}

fn in_other_languages(
    context: &Context<'_>,
    symbol: &Symbol,
    search: &Search,
) -> Option<Vec<Place>> {
    let Ty::Def(name) = &symbol.ty else { return None };
    let def = context.evaluation.def(name).filter(|_| *name == symbol.name)?;
    let (workspace, Search { buffers, cancel }) = (&context.snapshot.workspace, search);
    ods::with_item(context.evaluation, def, |_, item| {
        let locations = match item {
            Item::Pass(pass) => return Some(passes::uses_of_pass(context.snapshot, pass, search)),
            Item::Dialect(_) => return None,
            Item::Op(op) => {
                [workspace.uses(item, buffers, None, cancel), workspace.op_uses_in_pdll(op, cancel)]
                    .concat()
            }
            Item::Value(..) => workspace.uses(item, buffers, None, cancel),
        };
        Some(locations.into_iter().map(Place::Elsewhere).collect())
    })
}

pub(super) fn highlights(context: &Context<'_>, offset: u32) -> Option<Vec<Reference>> {
    let symbol = context.mention_at(offset)?.symbol;
    let mentions = context
        .read(Focus::Word(&symbol.name))
        .mentions
        .into_iter()
        .filter(|it| it.symbol.is(&symbol));
    Some(
        mentions
            .map(|it| Reference {
                place: Place::InFile(it.span),
                is_definition: it.role == Role::Definition,
            })
            .collect(),
    )
}

pub(super) fn rename(
    context: &Context<'_>,
    offset: u32,
    name: &str,
    search: &Search,
) -> Option<Renaming> {
    let symbol = context.mention_at(offset)?.symbol;
    let name =
        name.strip_prefix('$').filter(|_| symbol.kind == SymbolKind::DagName).unwrap_or(name);
    let places = context.snapshot.workspace.rename_in_tablegen(
        context.evaluation,
        &symbol,
        name,
        &search.cancel,
    );
    Some(
        places.map(|places| places.iter().map(|it| (context.place(it), name.to_owned())).collect()),
    )
}
