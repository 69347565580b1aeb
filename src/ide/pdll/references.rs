//! Definitions, references and renaming.

use std::path::Path;
use std::sync::Arc;

use super::File;
use crate::base::{Location, Span};
use crate::ide::{Place, Reference, Renaming, Search};
use crate::pdll::{Model, Symbol, SymbolId, SymbolKind, Target, token};
use crate::registry::{Item, OpDef, Slot};
use crate::workspace::Content;

pub(super) fn definition(file: &File<'_>, offset: u32) -> Option<Place> {
    let Some(mention) = file.model.mention_at(offset) else {
        let include = file.model.includes.iter().find(|include| include.name.touches(offset))?;
        return Some(file.place(Location { path: include.target.clone()?, span: Span::at(0) }));
    };
    let included = |name| file.model.op_at(name, offset).map(|(_, def)| def);
    let location = match &mention.target {
        Target::Symbol(id) => file.model.symbol(*id).location.clone(),
        Target::Op(name) => match included(name) {
            Some(def) => def.docs.location.clone(),
            None => file.catalog().location(Item::Op(name)),
        },
        Target::Part(name, slot) => {
            let def = included(name)?;
            part_location(file, def, *slot).or_else(|| def.docs.location.clone())
        }
        Target::Builtin(_) => None,
    };
    Some(file.place(location?))
}

/// The `:$name` in the op's own def. One that comes from a class is not found.
fn part_location(file: &File<'_>, def: &OpDef, slot: Slot) -> Option<Location> {
    let Location { path, span } = def.docs.location.clone()?;
    let source = file.snapshot.workspace.source(&path)?;
    let rest = source.text.get(span.end as usize..)?;
    let body = rest.split("\ndef ").next()?.split("\nclass ").next()?;
    let variable = format!("${}", def.slot_name(slot));
    let (at, _) = body.match_indices(&variable).find(|&(at, _)| {
        body[..at].trim_end().ends_with(':')
            && !body[at + variable.len()..].starts_with(token::continues_word)
    })?;
    Some(Location { path, span: Span::from(at + 1..at + variable.len()).shifted(span.end) })
}

pub(super) fn in_file(file: &File<'_>, offset: u32) -> Option<Vec<Reference>> {
    let target = &file.model.mention_at(offset)?.target;
    let mentions = file.model.mentions.iter().filter(|mention| mention.target == *target);
    let references = mentions
        .map(|it| Reference { place: Place::InFile(it.span), is_definition: it.is_definition });
    Some(references.collect())
}

pub(super) fn everywhere(file: &File<'_>, offset: u32, search: &Search) -> Option<Vec<Reference>> {
    let target = &file.model.mention_at(offset)?.target;
    let mut found = Vec::new();
    each_model(file, target, search, |path, model, target| found.extend(uses(path, model, target)));
    if let Target::Op(name) = target {
        let in_mlir =
            file.snapshot.workspace.uses(Item::Op(name), &search.buffers, None, &search.cancel);
        found.extend(in_mlir);
    }
    let defined = definition(file, offset);
    let mut places = distinct(file, found);
    places.extend(defined.clone().filter(|defined| !places.contains(defined)));
    let reference = |place| Reference { is_definition: Some(&place) == defined.as_ref(), place };
    Some(places.into_iter().map(reference).collect())
}

/// Those of the file itself come first.
fn distinct(file: &File<'_>, mut locations: Vec<Location>) -> Vec<Place> {
    locations.sort_by_cached_key(|it| (it.path != file.snapshot.path, it.path.clone(), it.span));
    locations.dedup();
    locations.into_iter().map(|location| file.place(location)).collect()
}

fn uses(path: &Arc<Path>, model: &Model, target: &Target) -> Vec<Location> {
    let own = model.mentions.iter().filter(|mention| mention.target == *target);
    let included = model.included_mentions.iter().filter(|(_, it)| it == target);
    let own = own.map(|mention| Location { path: path.clone(), span: mention.span });
    own.chain(included.map(|(location, _)| location.clone())).collect()
}

/// Visits each file that may mention `target`, with what stands for it there.
fn each_model(
    file: &File<'_>,
    target: &Target,
    search: &Search,
    mut visit: impl FnMut(&Arc<Path>, &Model, &Target),
) {
    let symbol = match target {
        Target::Symbol(id) => Some(file.model.symbol(*id)),
        _ => None,
    };
    let mut visit_model = |path: &Arc<Path>, model: &Model| match symbol {
        // Each piece of a file that includes it has a symbol of its own.
        Some(symbol) => {
            let same =
                model.symbol_ids().filter(|&id| model.symbol(id).location == symbol.location);
            same.for_each(|id| visit(path, model, &Target::Symbol(id)));
        }
        None => visit(path, model, target),
    };
    visit_model(&file.snapshot.path, file.model);
    let word = match (target, symbol) {
        (Target::Op(name) | Target::Part(name, _), _) => name,
        (_, Some(symbol)) if symbol.owner.is_none() || symbol.kind == SymbolKind::Label => {
            &symbol.name
        }
        _ => return,
    };
    let workspace = &file.snapshot.workspace;
    let others = workspace.pdll_files_with(word, &search.cancel);
    for source in others.iter().filter(|source| source.path != file.snapshot.path) {
        let analysis = workspace.analyze_pdll(&source.path, &source.text, None, &search.cancel);
        if let Ok(Content::Pdll(document)) = analysis.map(|analysis| analysis.content) {
            visit_model(&source.path, &document.model);
        }
    }
}

/// What a .td file defines is renamed there.
pub(super) fn renamable<'a>(file: &File<'a>, offset: u32) -> Option<(Span, SymbolId)> {
    let mention = file.model.mention_at(offset)?;
    let Target::Symbol(id) = mention.target else { return None };
    file.model.symbol(id).docs.is_none().then_some((mention.span, id))
}

pub(super) fn rename(
    file: &File<'_>,
    offset: u32,
    name: &str,
    search: &Search,
) -> Option<Renaming> {
    let (_, id) = renamable(file, offset)?;
    if let Some(reason) = objection(file.model.symbol(id), name) {
        return Some(Err(format!("`{name}` {reason}")));
    }
    let (mut found, mut is_taken) = (Vec::new(), false);
    each_model(file, &Target::Symbol(id), search, |path, model, target| {
        found.extend(uses(path, model, target));
        is_taken |= matches!(target, Target::Symbol(id) if clashes(model, *id, name));
    });
    if is_taken {
        return Some(Err(format!("`{name}` is already defined")));
    }
    Some(Ok(distinct(file, found).into_iter().map(|place| (place, name.to_owned())).collect()))
}

fn objection(symbol: &Symbol, name: &str) -> Option<&'static str> {
    let may_be_soft = symbol.extent.is_empty();
    match token::tokens(name, (0..name.len()).into())[..] {
        [only] if only.span.len() as usize == name.len() => match only.spelling {
            token::NAME => None,
            soft if may_be_soft && token::SOFT_KEYWORDS.contains(&soft) => None,
            word if token::keywords().any(|it| it == word) => Some("is a keyword"),
            _ => Some("is not an identifier"),
        },
        _ => Some("is not an identifier"),
    }
}

/// PDLL has no shadowing, so two names clash wherever both are visible.
fn clashes(model: &Model, id: SymbolId, name: &str) -> bool {
    let symbol = model.symbol(id);
    let is_label = |it: &Symbol| it.kind == SymbolKind::Label;
    let meets = |other: &Symbol| match is_label(symbol) && is_label(other) {
        true => other.owner == symbol.owner,
        false => {
            other.visible.start < symbol.visible.end && symbol.visible.start < other.visible.end
        }
    };
    let others = model.symbol_ids().filter(|&other| other != id).map(|other| model.symbol(other));
    others.filter(|other| other.name == name).any(meets)
        || model.ods_at(symbol.visible.end).any(|ods| ods.constraints.contains_key(name))
}
