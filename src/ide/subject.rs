//! What the cursor is on.

use super::{Catalog, Snapshot};
use crate::base::Span;
use crate::mlir::Target;
use crate::pipeline::Named;
use crate::registry::Item;
use crate::workspace::Content;

pub(super) struct Subject<'a> {
    pub span: Span,
    pub referent: Referent,
    pub catalog: Catalog<'a>,
}

pub(super) enum Referent {
    InIr(Target),
    InRunLine(Named),
}

impl<'a> Subject<'a> {
    pub fn at(snapshot: &'a Snapshot, offset: u32) -> Option<Self> {
        let Content::Mlir(file) = &snapshot.analysis.content else { return None };
        let (span, referent) = match file.run_lines.mention_at(offset) {
            Some(mention) => (mention.span, Referent::InRunLine(mention.named.clone())),
            None => {
                file.document.mention_at(offset).map(|it| (it.span, Referent::InIr(it.target)))?
            }
        };
        let catalog = Catalog { workspace: &snapshot.workspace, language: &file.language };
        Some(Self { span, referent, catalog })
    }
}

impl Referent {
    /// The entry of the registry that it names, if it is not defined in the file.
    pub fn item(&self) -> Option<Item<'_>> {
        match self {
            Self::InIr(Target::Op(op)) | Self::InRunLine(Named::Anchor(op)) => Some(Item::Op(op)),
            Self::InIr(Target::Def(kind, name)) => Some(Item::Value(*kind, name)),
            Self::InRunLine(Named::Pass(pass)) => Some(Item::Pass(pass)),
            _ => None,
        }
    }
}
