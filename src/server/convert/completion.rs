//! Completions in the protocol's terms.

use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types as lsp;

use super::{kinds, markup};
use crate::ide::{Catalog, Completion, CompletionDocs, Completions, SnippetPart};
use crate::server::positions::Positions;
use crate::server::session::Session;

/// What may start a name in any of the languages, or a part of a pipeline.
const TRIGGERS: &str = "-(,{=\".%@^#!$<:/";

pub fn options() -> lsp::CompletionOptions {
    lsp::CompletionOptions {
        trigger_characters: Some(TRIGGERS.chars().map(String::from).collect()),
        resolve_provider: Some(true),
        ..Default::default()
    }
}

pub fn list(
    completions: Completions,
    path: &Path,
    positions: Positions,
    has_snippets: bool,
) -> lsp::CompletionList {
    let range = positions.range(completions.span);
    let item = |(rank, Completion { label, kind, text, snippet, detail, docs })| {
        let snippet = snippet.filter(|_| has_snippets).map(|parts| self::snippet(&parts));
        lsp::CompletionItem {
            label,
            kind: Some(kinds::of(kind).1),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            sort_text: Some(format!("{rank:05}")),
            insert_text_format: snippet.is_some().then_some(lsp::InsertTextFormat::SNIPPET),
            text_edit: Some(lsp::TextEdit::new(range, snippet.unwrap_or(text)).into()),
            data: docs.and_then(|docs| serde_json::to_value((path, docs)).ok()),
            ..Default::default()
        }
    };
    let items = completions.items.into_iter().enumerate().map(item).collect();
    lsp::CompletionList { is_incomplete: completions.is_incomplete, items }
}

fn snippet(parts: &[SnippetPart]) -> String {
    let escaped = |text: &str| text.replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}");
    let mut number = 0;
    let written = parts.iter().map(|part| match part {
        SnippetPart::Text(text) => escaped(text),
        SnippetPart::Placeholder(text) => {
            number += 1;
            format!("${{{number}:{}}}", escaped(text))
        }
    });
    written.collect()
}

pub fn resolve(session: &Session, mut item: lsp::CompletionItem) -> lsp::CompletionItem {
    let data = item.data.clone().and_then(|data| serde_json::from_value(data).ok());
    let page = data.and_then(|(path, docs): (PathBuf, _)| match docs {
        CompletionDocs::Ready(page) => Some(page),
        CompletionDocs::Later(topic) => {
            let workspace = &session.workspaces.of(&path);
            Catalog { workspace, language: &workspace.language(&path) }.describe_topic(&topic)
        }
    });
    let content = page.map(|page| markup(&page, session.abilities().markdown_in_completion));
    item.documentation = content.map(lsp::Documentation::MarkupContent);
    item
}

#[cfg(test)]
mod tests {
    use super::SnippetPart::{Placeholder, Text};

    #[test]
    fn text_stays_text_in_a_snippet() {
        let parts = [Text("$a {b} \\".into()), Placeholder("${c}".into()), Placeholder("d".into())];
        assert_eq!(super::snippet(&parts), r"\$a {b\} \\${1:\${c\}}${2:d}");
    }
}
