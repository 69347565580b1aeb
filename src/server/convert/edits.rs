//! Quick fixes and edits in the protocol's terms.

use std::collections::HashMap;

use tower_lsp_server::ls_types::{self as lsp, CodeActionKind, Uri};

use crate::base::Edit;
use crate::ide::{self, Place, QuickFix, Snapshot};
use crate::server::positions::Positions;
use crate::server::session::{Files, Session};

pub fn code_actions(
    session: &Session,
    snapshot: &Snapshot,
    uri: &Uri,
    range: lsp::Range,
) -> Vec<lsp::CodeActionOrCommand> {
    let positions = session.positions(&snapshot.text);
    let action = |QuickFix { diagnostic, fix, is_preferred }| lsp::CodeAction {
        title: fix.title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(session.diagnostics(
            uri,
            &snapshot.text,
            std::slice::from_ref(diagnostic),
        )),
        edit: Some(workspace_edit(uri, fix.edits, positions)),
        is_preferred: Some(is_preferred),
        ..Default::default()
    };
    let fixes = ide::quick_fixes(snapshot, positions.span(range));
    fixes.into_iter().map(|fix| action(fix).into()).collect()
}

/// Whether the client asks for quick fixes, and not only for other kinds of action.
pub fn wants_fixes(context: &lsp::CodeActionContext) -> bool {
    let kinds = [CodeActionKind::EMPTY, CodeActionKind::QUICKFIX];
    context.only.as_ref().is_none_or(|only| only.iter().any(|kind| kinds.contains(kind)))
}

fn workspace_edit(uri: &Uri, edits: Vec<Edit>, positions: Positions) -> lsp::WorkspaceEdit {
    let edits = edits.into_iter().map(|it| lsp::TextEdit::new(positions.range(it.span), it.text));
    lsp::WorkspaceEdit::new([(uri.clone(), edits.collect())].into())
}

/// `None` if one of the files cannot be read.
pub fn renaming(edits: Vec<(Place, String)>, mut files: Files) -> Option<lsp::WorkspaceEdit> {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for (place, text) in edits {
        let lsp::Location { uri, range } = files.place(&place)?;
        changes.entry(uri).or_default().push(lsp::TextEdit::new(range, text));
    }
    Some(lsp::WorkspaceEdit::new(changes))
}
