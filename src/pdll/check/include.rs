//! Follows `#include`.

use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::base::{Cancelled, Diagnostic, Related, Span};
use crate::pdll::checks::{INCLUDE, LIMIT, REDEFINITION};
use crate::pdll::syntax::ast::{Chunk, Declaration, Name};
use crate::pdll::{Include, NESTING_LIMIT, Ods};

/// What each .td file that a file includes defines.
pub(super) type Loaded = FxHashMap<Arc<Path>, Arc<Ods>>;

/// How far a .pdll file has been read.
pub(super) enum Inclusion {
    UnderWay,
    /// With a name that it defines, if there is any.
    Done(Option<ArcStr>),
}

impl Checker<'_> {
    /// All at once, so that they can be evaluated side by side.
    pub(super) fn load_includes(&self, chunks: &[(Span, Arc<Chunk>)]) -> Loaded {
        let host = self.request.host;
        let declarations = chunks.iter().flat_map(|(_, chunk)| &chunk.declarations);
        let paths = declarations.filter_map(|declaration| match declaration {
            Declaration::Include { path, .. } if path.text.ends_with(".td") => {
                host.resolve(&self.path, &path.text)
            }
            _ => None,
        });
        let mut paths: Vec<_> = paths.collect();
        paths.sort();
        paths.dedup();
        let loaded = host.ods(&paths);
        paths.into_iter().zip(loaded).filter_map(|(path, ods)| Some((path, ods?))).collect()
    }

    pub(super) fn include(
        &mut self,
        span: Span,
        name: &Name,
        loaded: &Loaded,
    ) -> Result<(), Cancelled> {
        let host = self.request.host;
        let is_tablegen = name.text.ends_with(".td");
        let is_readable = is_tablegen || name.text.ends_with(".pdll");
        let target = is_readable.then(|| host.resolve(&self.path, &name.text)).flatten();
        if self.is_in_root() {
            let quoted = self.span(name.span);
            let inner = (quoted.len() > 1).then(|| Span::new(quoted.start + 1, quoted.end - 1));
            let (span, name, target) = (self.span(span), inner.unwrap_or(quoted), target.clone());
            self.out.model.includes.push(Include { span, name, target });
        }
        match target {
            Some(path) if is_tablegen && loaded.contains_key(&path) => {
                self.include_ods(name, &path, &loaded[&path]);
            }
            Some(path) if !is_tablegen => self.include_pdll(name, &path)?,
            _ if is_readable => self.report_missing(name),
            _ => {
                self.piece.is_open = true;
                if !self.is_broken {
                    self.complain(&INCLUDE, name.span, "expected the name of a .pdll or .td file");
                }
            }
        }
        Ok(())
    }

    fn report_missing(&mut self, name: &Name) {
        self.piece.is_open = true;
        if self.request.host.is_lack_of_mlir(&name.text) {
            self.out.lacks_mlir = true;
        } else {
            self.complain(&INCLUDE, name.span, format!("cannot find or read `{}`", name.text));
        }
    }

    fn include_ods(&mut self, name: &Name, path: &Arc<Path>, ods: &Arc<Ods>) {
        self.piece.is_open |= ods.error.is_some();
        if ods.missing_includes.iter().any(|it| self.request.host.is_lack_of_mlir(it)) {
            self.out.lacks_mlir = true;
        } else if let Some(error) = &ods.error {
            self.report(seen_from(self.span(name.span), path, error.clone()));
        }
        if self.piece.ods.iter().all(|known| !Arc::ptr_eq(known, ods)) {
            let start = self.via.unwrap_or(self.span(name.span)).end;
            self.out.model.imports.push((Span::new(start, self.piece.span.end), ods.clone()));
            self.piece.ods.push(ods.clone());
        }
    }

    fn include_pdll(&mut self, name: &Name, path: &Arc<Path>) -> Result<(), Cancelled> {
        let (check, message) = match self.piece.included.get(path) {
            Some(Inclusion::UnderWay) => (&INCLUDE, format!("`{}` includes itself", name.text)),
            Some(Inclusion::Done(None)) => return Ok(()),
            Some(Inclusion::Done(Some(defined))) => (
                &REDEFINITION,
                format!("`{}` is already included, and defines `{defined}`", name.text),
            ),
            None if self.piece.depth < NESTING_LIMIT => return self.enter(name, path),
            None => {
                self.piece.is_open = true;
                (&LIMIT, format!("includes are nested more than {NESTING_LIMIT} deep"))
            }
        };
        self.complain(check, name.span, message);
        Ok(())
    }

    fn enter(&mut self, name: &Name, path: &Arc<Path>) -> Result<(), Cancelled> {
        let Some(text) = self.request.host.text(path) else {
            self.report_missing(name);
            return Ok(());
        };
        let outer = (self.path.clone(), self.via, self.piece.depth);
        let declared = self.piece.declared.len();
        self.via = self.via.or(Some(self.span(name.span)));
        self.path = path.clone();
        self.piece.depth += 1;
        self.piece.included.insert(path.clone(), Inclusion::UnderWay);
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        self.file(&text, (start..text.len()).into())?;
        let defined = self.piece.declared.get(declared).map(|it| self.symbol(it.0).name.clone());
        self.piece.included.insert(path.clone(), Inclusion::Done(defined));
        (self.path, self.via, self.piece.depth) = outer;
        Ok(())
    }
}

/// Moves an error in the file at `path` to the directive that includes it.
pub(super) fn seen_from(directive: Span, path: &Arc<Path>, error: Diagnostic) -> Diagnostic {
    let file = path.file_name().unwrap_or_default().display();
    let mut moved = Diagnostic::new(&INCLUDE, directive, format!("in `{file}`: {}", error.message));
    let own = Related { path: None, span: error.span, message: error.message };
    for Related { path: other, span, message } in [own].into_iter().chain(error.related) {
        moved.related.push(Related { path: other.or(Some(path.clone())), span, message });
    }
    moved
}
