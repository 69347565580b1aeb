//! Named things in any file: matches of a search, and the steps of a hierarchy.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::convert::kinds;
use super::session::{Files, Session};
use crate::base::{Location, Span};
use crate::ide::{Kind, Node, Relative};

/// What an item carries, so that a later request can go on from it.
#[derive(Serialize, Deserialize)]
pub struct Trail {
    /// The document in which the hierarchy was opened.
    pub origin: Uri,
    name: String,
    path: PathBuf,
    span: Span,
}

impl Trail {
    pub fn read(data: Option<Value>) -> Option<Self> {
        serde_json::from_value(data?).ok()
    }

    pub fn node(&self) -> Node {
        let location = Location { path: self.path.as_path().into(), span: self.span };
        Node { name: self.name.clone(), detail: String::new(), kind: Kind::Global, location }
    }
}

impl Files<'_> {
    pub fn call_item(&mut self, node: Node, origin: &Uri) -> Option<lsp::CallHierarchyItem> {
        let Node { name, detail, kind, location: Location { path, span } } = node;
        let lsp::Location { uri, range } = self.locate(&path, span)?;
        let trail =
            Trail { origin: origin.clone(), name: name.clone(), path: path.to_path_buf(), span };
        Some(lsp::CallHierarchyItem {
            name,
            kind: kinds::of(kind).0,
            tags: None,
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            uri,
            range,
            selection_range: range,
            data: serde_json::to_value(trail).ok(),
        })
    }

    pub fn type_item(&mut self, node: Node, origin: &Uri) -> Option<lsp::TypeHierarchyItem> {
        let lsp::CallHierarchyItem { name, kind, detail, uri, range, data, .. } =
            self.call_item(node, origin)?;
        Some(lsp::TypeHierarchyItem {
            name,
            kind,
            tags: None,
            detail,
            uri,
            range,
            selection_range: range,
            data,
        })
    }

    /// `caller` is the function that has the calls, if that is not the relative itself.
    pub fn calls(
        &mut self,
        relative: Relative,
        caller: Option<&Node>,
        origin: &Uri,
    ) -> Option<(lsp::CallHierarchyItem, Vec<lsp::Range>)> {
        let path = &caller.unwrap_or(&relative.node).location.path;
        let ranges = relative
            .calls
            .iter()
            .filter_map(|&span| Some(self.locate(path, span)?.range))
            .collect();
        Some((self.call_item(relative.node, origin)?, ranges))
    }
}

impl Session {
    #[expect(deprecated, reason = "the field `deprecated` has to be given")]
    pub fn symbol_list(&self, nodes: Vec<Node>) -> Vec<lsp::SymbolInformation> {
        let mut files = self.files(None);
        let converted = nodes.into_iter().filter_map(|Node { name, detail, kind, location }| {
            Some(lsp::SymbolInformation {
                location: files.locate(&location.path, location.span)?,
                name,
                kind: kinds::of(kind).0,
                tags: None,
                deprecated: None,
                container_name: Some(detail).filter(|detail| !detail.is_empty()),
            })
        });
        converted.collect()
    }
}
