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
    InPipeline(Named),
}

impl<'a> Subject<'a> {
    pub fn at(snapshot: &'a Snapshot, offset: u32) -> Option<Self> {
        let Content::Mlir(file) = &snapshot.analysis.content else { return None };
        let (span, referent) = match file.pipelines.mention_at(offset) {
            Some(mention) => (mention.span, Referent::InPipeline(mention.named.clone())),
            None => {
                file.document.mention_at(offset).map(|it| (it.span, Referent::InIr(it.target)))?
            }
        };
        let catalog = Catalog { workspace: &snapshot.workspace, language: &file.language };
        Some(Self { span, referent, catalog })
    }
}

impl Referent {
    /// The entry of the registry that a name in the IR stands for, if it is not defined in the file.
    pub fn item(&self) -> Option<Item<'_>> {
        match self {
            Self::InIr(Target::Op(op)) => Some(Item::Op(op)),
            Self::InIr(Target::Def(kind, name)) => Some(Item::Value(*kind, name)),
            _ => None,
        }
    }
}
