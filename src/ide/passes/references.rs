//! References to a pass or an option, from a pipeline or from its definition in TableGen.

use super::named_at;
use crate::base::Location;
use crate::ide::{Catalog, Place, Reference, Search, Snapshot};
use crate::pipeline::Named;
use crate::registry::pass::PassDef;
use crate::registry::{Item, snapshot};
use crate::workspace::{Content, PassUses};

pub fn find(snapshot: &Snapshot, offset: u32, search: &Search) -> Option<Vec<Reference>> {
    let workspace = &snapshot.workspace;
    let (language, wanted) = match &snapshot.analysis.content {
        Content::Mlir(file) => (file.language.clone(), vec![named_at(snapshot, offset)?.1.clone()]),
        Content::TableGen(_) => {
            let language = workspace.language(&snapshot.path);
            let wanted = defined_at(snapshot, offset, Catalog { workspace, language: &language })?;
            (language, wanted)
        }
        Content::Pdll(_) => return None,
    };
    let defined = Catalog { workspace, language: &language }.location_of(wanted.first()?);
    let defined = defined.map(|it| Reference { place: Place::Elsewhere(it), is_definition: true });
    let used =
        places(snapshot, PassUses { wanted: &wanted, registry: language.registry() }, search);
    let used = used.into_iter().map(|place| Reference { place, is_definition: false });
    Some(defined.into_iter().chain(used).collect())
}

pub fn uses_of_pass(snapshot: &Snapshot, pass: &str, search: &Search) -> Vec<Place> {
    let (language, wanted) =
        (snapshot.workspace.language(&snapshot.path), &[Named::Pass(pass.to_owned())]);
    places(snapshot, PassUses { wanted, registry: language.registry() }, search)
}

fn places(snapshot: &Snapshot, uses: PassUses<'_>, search: &Search) -> Vec<Place> {
    let own = uses.in_text(&String::from(&snapshot.text)).into_iter().map(Place::InFile);
    let mut others = Vec::new();
    for (path, text) in search.buffers.iter().filter(|(path, _)| *path != snapshot.path) {
        let spans = uses.in_text(&String::from(text)).into_iter();
        others.extend(spans.map(|span| Location { path: path.clone(), span }));
    }
    let is_open =
        |path: &_| *snapshot.path == *path || search.buffers.iter().any(|it| *it.0 == *path);
    others.extend(uses.on_disk(&snapshot.workspace, is_open, &search.cancel));
    others.sort_by(|a, b| (&a.path, a.span).cmp(&(&b.path, b.span)));
    own.chain(others.into_iter().map(Place::Elsewhere)).collect()
}

/// The cursor may be on a pass's def or argument, or on an option's argument. Several passes may
/// share one option.
fn defined_at(snapshot: &Snapshot, offset: u32, catalog: Catalog) -> Option<Vec<Named>> {
    let word = word_at(snapshot, offset)?;
    let passes = catalog.language.registry().passes().iter();
    let passes = passes.filter(|pass| may_be_defined_in(snapshot, pass));
    let names = passes.flat_map(|pass| {
        let options = pass
            .options
            .iter()
            .map(|option| Named::Option { pass: pass.name.clone(), option: option.name.clone() });
        options.chain([Named::Pass(pass.name.clone())])
    });
    let starts = names.filter_map(|named| {
        let Location { path, span } = catalog.location_of(&named)?;
        let is_meant = span.touches(offset) || (span.start <= offset && named.word() == word);
        (path == snapshot.path && is_meant).then_some((span.start, named))
    });
    let starts: Vec<_> = starts.collect();
    let nearest = starts.iter().map(|(start, _)| *start).max()?;
    Some(starts.into_iter().filter(|it| it.0 == nearest).map(|it| it.1).collect())
}

/// This spares the evaluation of every other file of MLIR's that has passes.
fn may_be_defined_in(snapshot: &Snapshot, pass: &PassDef) -> bool {
    let root = || snapshot::root_of(Item::Pass(&pass.name));
    pass.docs.location.is_some() || root().is_some_and(|root| snapshot.path.ends_with(root))
}

fn word_at(snapshot: &Snapshot, offset: u32) -> Option<String> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let (text, at) = (&snapshot.text, offset as usize);
    let before = text.get_bytes_at(at)?.reversed().take_while(is_name).count();
    let after = text.get_bytes_at(at)?.take_while(is_name).count();
    Some(text.get_byte_slice(at - before..at + after)?.into())
}
