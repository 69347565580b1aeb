//! Inlay hints and signature help.

use super::query;
use crate::base::Span;
use crate::ide::{Block, InlayHint, MOST_ITEMS, Page, SignatureHelp, Snapshot};
use crate::mlir::Usage;

/// A longer type would push the code out of sight. Hover has all of it.
const LONGEST_TYPE: usize = 48;

pub(super) fn inlay_hints(snapshot: &Snapshot, range: Span) -> Option<Vec<InlayHint>> {
    let query = query(snapshot)?;
    let types = query.unwritten_types(range, MOST_ITEMS).into_iter().map(|(offset, mut ty)| {
        if ty.len() > LONGEST_TYPE {
            ty.replace_range(ty.floor_char_boundary(LONGEST_TYPE).., "...");
        }
        InlayHint { offset, label: format!(": {ty}"), is_type: true }
    });
    let names = query.operand_names(range, MOST_ITEMS).into_iter();
    let names =
        names.map(|(offset, name)| InlayHint { offset, label: format!("{name}:"), is_type: false });
    Some(types.chain(names).collect())
}

pub(super) fn signature_help(snapshot: &Snapshot, offset: u32) -> Option<SignatureHelp> {
    let Usage { label, blanks, active, facts } = query(snapshot)?.usage(offset)?;
    let docs = Page::new(facts.into_iter().map(Block::Text));
    Some(SignatureHelp { label, parameters: blanks, active, docs })
}
