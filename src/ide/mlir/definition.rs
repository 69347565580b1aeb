//! Go to definition.

use super::{catalog, item, query};
use crate::base::Span;
use crate::ide::{Place, Snapshot};
use crate::mlir::SourcePosition;

pub(super) fn definition(snapshot: &Snapshot, offset: u32) -> Option<Place> {
    let query = query(snapshot)?;
    if let Some(span) = query.definition(offset) {
        return Some(Place::InFile(span));
    } else if let Some(position) = query.source_position(offset) {
        return source(snapshot, &position);
    }
    catalog(snapshot)?.location(item(&query.mention_at(offset)?.target)?).map(Place::Elsewhere)
}

fn source(snapshot: &Snapshot, position: &SourcePosition) -> Option<Place> {
    let path = snapshot.workspace.find_source(&snapshot.path, &position.file)?;
    let own = path == snapshot.path;
    let text = if own { snapshot.text.clone() } else { snapshot.workspace.read_source(&path)? };
    let number = (position.line.saturating_sub(1) as usize).min(text.len_lines() - 1);
    let line = text.line(number).bytes().take(position.column.saturating_sub(1) as usize);
    let at = text.line_to_byte(number) + line.take_while(|it| !b"\r\n".contains(it)).count();
    let span = Span::at(at as u32);
    Some(if own {
        Place::InFile(span)
    } else {
        Place::Elsewhere(crate::base::Location { path, span })
    })
}
