//! Features in pass pipelines, wherever they are written.

mod completion;
mod references;

pub(super) use references::{find as references, uses_of_pass};

use super::{Catalog, Completions, Features, Hover, Place, Reference, Search, Snapshot};
use crate::base::Span;
use crate::pipeline::Named;
use crate::workspace::Content;

pub(super) struct Pipelines;

impl Features for Pipelines {
    fn hover(&self, snapshot: &Snapshot, offset: u32) -> Option<Hover> {
        let (span, named, catalog) = named_at(snapshot, offset)?;
        Some(Hover { span, page: catalog.describe_named(named)? })
    }

    fn definition(&self, snapshot: &Snapshot, offset: u32) -> Option<Place> {
        let (_, named, catalog) = named_at(snapshot, offset)?;
        catalog.location_of(named).map(Place::Elsewhere)
    }

    fn references(
        &self,
        snapshot: &Snapshot,
        offset: u32,
        search: &Search,
    ) -> Option<Vec<Reference>> {
        // TableGen asks for itself, since it has references of its own to add.
        let is_tablegen = matches!(snapshot.analysis.content, Content::TableGen(_));
        if is_tablegen { None } else { references(snapshot, offset, search) }
    }

    fn completions(&self, snapshot: &Snapshot, offset: u32) -> Option<Completions> {
        completion::completions(snapshot, offset)
    }
}

fn named_at(snapshot: &Snapshot, offset: u32) -> Option<(Span, &Named, Catalog<'_>)> {
    let Content::Mlir(file) = &snapshot.analysis.content else { return None };
    let mention = file.pipelines.mention_at(offset)?;
    let catalog = Catalog { workspace: &snapshot.workspace, language: &file.language };
    Some((mention.span, &mention.named, catalog))
}
