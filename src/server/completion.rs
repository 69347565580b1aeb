//! Completions in the protocol's terms.

use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::{self as lsp, CompletionItemKind};

use super::convert;
use super::positions::Positions;
use super::session::Session;
use crate::ide::{self, Completion, Completions};
use crate::pipeline::Named;

/// What may start a flag, a pass, an option or a value.
const TRIGGERS: [&str; 6] = ["-", "(", ",", "{", "=", "\""];

pub fn options() -> lsp::CompletionOptions {
    lsp::CompletionOptions {
        trigger_characters: Some(TRIGGERS.map(str::to_owned).into()),
        resolve_provider: Some(true),
        ..Default::default()
    }
}

pub fn list(completions: Completions, path: &Path, positions: Positions) -> lsp::CompletionList {
    let range = positions.range(completions.span);
    let item = |(rank, Completion { label, text, detail, named })| lsp::CompletionItem {
        label,
        kind: Some(match named {
            Some(Named::Pass(_)) => CompletionItemKind::FUNCTION,
            Some(Named::Anchor(_)) => CompletionItemKind::MODULE,
            Some(Named::Option { .. } | Named::Flag(_)) => CompletionItemKind::PROPERTY,
            None => CompletionItemKind::ENUM_MEMBER,
        }),
        detail: Some(detail).filter(|detail| !detail.is_empty()),
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(lsp::TextEdit::new(range, text).into()),
        data: named.and_then(|named| serde_json::to_value((path, named)).ok()),
        ..Default::default()
    };
    let items = completions.items.into_iter().enumerate().map(item).collect();
    lsp::CompletionList { is_incomplete: completions.is_incomplete, items }
}

pub fn resolve(session: &Session, mut item: lsp::CompletionItem) -> lsp::CompletionItem {
    let named = item.data.clone().and_then(|data| serde_json::from_value(data).ok());
    let docs = |(path, named): (PathBuf, Named)| {
        ide::completion_docs(&session.workspaces.of(&path), &path, &named)
    };
    if let Some(page) = named.and_then(docs) {
        let content = convert::markup(&page, session.abilities().markdown_in_completion);
        item.documentation = Some(lsp::Documentation::MarkupContent(content));
    }
    item
}
