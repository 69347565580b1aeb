//! Completes the path on an `include` line of TableGen or PDLL.

use super::{Completion, Completions, Kind, Snapshot};
use crate::base::Span;
use crate::workspace::FileKind;

/// `None` unless the cursor is in the quotes after `keyword`.
pub(super) fn completions(
    snapshot: &Snapshot,
    text: &str,
    offset: u32,
    keyword: &str,
    kinds: &[FileKind],
) -> Option<Completions> {
    let line = text.get(..offset as usize)?.rsplit('\n').next()?;
    let typed = line
        .trim_start()
        .strip_prefix(keyword)?
        .trim_start()
        .strip_prefix('"')
        .filter(|it| !it.contains('"'))?;
    let (folder, name) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let item = |name: String| {
        let kind = if name.ends_with('/') { Kind::Folder } else { Kind::File };
        Completion::new(name, kind)
    };
    let items = snapshot
        .workspace
        .include_names(&snapshot.path, folder, kinds)
        .into_iter()
        .map(item)
        .collect();
    Some(Completions {
        span: Span::new(offset - name.len() as u32, offset),
        items,
        is_incomplete: false,
    })
}
