//! Plans the renaming of a TableGen symbol, and tries it out before anything is changed.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::tablegen_uses::{Home, TableGenUse, Tree, reachable};
use crate::base::{Cancel, Diagnostic, LineIndex, Location, Span};
use crate::tablegen::names::{Focus, Role, Symbol, SymbolKind};
use crate::tablegen::{Evaluation, ParseCache, is_name};

impl Workspace {
    /// The places at which to write `name`, or why the files would then mean something else.
    pub fn rename_in_tablegen(
        &self,
        context: &Evaluation,
        symbol: &Symbol,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Vec<Location>, String> {
        let old = &symbol.name;
        check_name(symbol, name)?;
        let is_editable = self.editable_files(context);
        let outside = |path: &Path, verb| {
            format!("`{old}` is {verb} outside the workspace, in `{}`", path.display())
        };
        if !is_editable(&symbol.location.path) {
            return Err(outside(&symbol.location.path, "defined"));
        }
        let before = self.tree(context, cancel);
        let uses =
            before.uses(Home { evaluation: context, is_current: true }, symbol, focus(symbol));
        if uses.iter().all(|it| it.mention.role != Role::Definition) {
            return Err(format!("the definition of `{old}` was not found"));
        }
        let places: Vec<_> = uses.into_iter().map(|it| it.location).collect();
        if let Some(place) = places.iter().find(|it| !is_editable(&it.path)) {
            return Err(outside(&place.path, "also used"));
        }
        if name == old.as_str() {
            return Ok(places);
        }

        let cache = ParseCache::default();
        let mut after = Tree { edited: before.edited.clone(), cache: &cache, ..before };
        let moved = apply(&mut after, &places, name).ok_or("one of the files has changed")?;
        let position = places.iter().position(|it| *it == symbol.location);
        let location = moved[position.ok_or("one of the files has changed")?].clone();
        let renamed = Symbol { name: name.into(), location, ..symbol.clone() };
        let found =
            after.uses(Home { evaluation: context, is_current: false }, &renamed, focus(&renamed));
        if let Some(place) = first_difference(&moved, &found) {
            let line = after
                .source(&place.path)
                .map(|it| LineIndex::new(&it.text).position(place.span.start).line + 1);
            let place = format!("{}:{}", file_name(&place.path), line.unwrap_or_default());
            return Err(format!("`{name}` would clash with another `{name}` at {place}"));
        }
        let broken = self.first_new_error(&before, &after, &places);
        cancel.check().map_err(|it| it.to_string())?;
        broken.map_or(Ok(places), Err)
    }

    fn editable_files(&self, context: &Evaluation) -> impl Fn(&Arc<Path>) -> bool + use<> {
        let mut own: FxHashSet<_> = self.tablegen_paths().into_iter().collect();
        own.extend(context.sources().take(1).map(|root| root.path.clone()));
        let foreign = self.installation().filter(|it| !it.is_source_tree);
        let foreign = foreign.map(|it| it.own_folders()).unwrap_or_default();
        move |path| own.contains(path) && !foreign.iter().any(|folder| path.starts_with(folder))
    }

    /// Evaluates the outermost files that see an edit. This finds the names that are computed.
    fn first_new_error(
        &self,
        before: &Tree<'_>,
        after: &Tree<'_>,
        places: &[Location],
    ) -> Option<String> {
        let mut paths = self.tablegen_paths();
        paths.extend(before.edited.keys().cloned());
        let includers = paths
            .iter()
            .flat_map(|path| self.included_by(path).into_iter().map(|it| (it, path.clone())));
        let includers: Vec<_> = includers.collect();
        let affected =
            reachable(places.iter().map(|it| it.path.clone()), includers.iter().cloned());
        let included: FxHashSet<_> = includers.iter().map(|(included, _)| included).collect();
        let mut roots: Vec<_> = affected.iter().filter(|it| !included.contains(it)).collect();
        roots.sort();
        let errors = |it: &Evaluation| {
            it.diagnostics().into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>()
        };
        let mut previous = None;
        roots.into_iter().find_map(|root| {
            let evaluation = after.evaluate(after.source(root)?, previous.as_ref()).ok()?;
            let now = Some(errors(previous.insert(evaluation))).filter(|it| !it.is_empty())?;
            let known = errors(&before.evaluate(before.source(root)?, None).ok()?);
            let new = now.iter().find(|it| known.iter().all(|known| known.message != it.message));
            let new = new.filter(|_| now.len() > known.len())?;
            Some(format!("this would break `{}`: {}", file_name(root), new.message))
        })
    }
}

fn check_name(symbol: &Symbol, name: &str) -> Result<(), String> {
    let is_valid = match symbol.kind {
        SymbolKind::Generated | SymbolKind::NamePart => {
            return Err(format!("`{}` is, or is part of, a computed name", symbol.name));
        }
        // After `$` a keyword is fine, and a digit is not.
        SymbolKind::DagName => {
            name.starts_with(|it: char| !it.is_ascii_digit()) && is_name(&format!("_{name}"))
        }
        _ => is_name(name) && name != "NAME",
    };
    if is_valid { Ok(()) } else { Err(format!("`{name}` cannot be a name in TableGen")) }
}

fn focus(symbol: &Symbol) -> Focus<'_> {
    match symbol.kind {
        SymbolKind::Field | SymbolKind::DagName => Focus::Joins(&symbol.name),
        _ => Focus::Word(&symbol.name),
    }
}

/// Writes `name` at the sorted `places`, and tells where they are then.
fn apply(tree: &mut Tree<'_>, places: &[Location], name: &str) -> Option<Vec<Location>> {
    let mut moved = Vec::with_capacity(places.len());
    for in_file in places.chunk_by(|a, b| a.path == b.path) {
        let source = tree.source(&in_file[0].path)?;
        let (mut text, mut copied) = (String::with_capacity(source.text.len()), 0);
        for Location { path, span } in in_file {
            text.push_str(source.text.get(copied..span.start as usize)?);
            moved.push(Location {
                path: path.clone(),
                span: Span::from(text.len()..text.len() + name.len()),
            });
            text.push_str(name);
            copied = span.end as usize;
        }
        text.push_str(source.text.get(copied..)?);
        tree.edited.insert(source.path, text.into());
    }
    Some(moved)
}

/// A place that has come to mean the symbol, or else one that no longer does.
fn first_difference<'a>(
    expected: &'a [Location],
    found: &'a [TableGenUse],
) -> Option<&'a Location> {
    let found = || found.iter().map(|it| &it.location);
    let (wanted, present): (FxHashSet<_>, FxHashSet<_>) =
        (expected.iter().collect(), found().collect());
    found()
        .find(|it| !wanted.contains(it))
        .or_else(|| expected.iter().find(|it| !present.contains(it)))
}

fn file_name(path: &Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}
