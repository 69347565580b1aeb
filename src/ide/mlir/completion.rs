//! Completion.

use super::query;
use crate::ide::{Completion, CompletionDocs, Completions, Snapshot, SnippetPart, Topic};
use crate::mlir::{Candidate, Candidates, NameKind, Part};

pub(super) fn completions(snapshot: &Snapshot, offset: u32) -> Option<Completions> {
    let Candidates { span, items, is_incomplete } = query(snapshot)?.candidates(offset)?;
    // The rest of the op may be there already.
    let mut rest = snapshot.text.get_bytes_at(offset as usize)?.take(256);
    let rest = rest.find(|it| !b" \t".contains(it));
    let ends_line = rest.is_none_or(|it| b"\r\n/}".contains(&it));
    let items = items.into_iter().map(|candidate| completion(candidate, ends_line)).collect();
    Some(Completions { span, items, is_incomplete })
}

fn completion(candidate: Candidate, ends_line: bool) -> Completion {
    let Candidate { label, kind, detail, snippet, registered } = candidate;
    let topic = registered.map(|name| match kind {
        NameKind::Dialect => Topic::Dialect(name),
        NameKind::Type => Topic::Type(name),
        NameKind::Attribute => Topic::Attribute(name),
        _ => Topic::Op(name),
    });
    let part = |part| match part {
        Part::Text(text) => SnippetPart::Text(text),
        Part::Blank(text, _) => SnippetPart::Placeholder(text),
    };
    let snippet = snippet.filter(|_| ends_line || kind != NameKind::Op);
    Completion {
        detail,
        snippet: snippet.map(|parts| parts.into_iter().map(part).collect()),
        docs: topic.map(CompletionDocs::Later),
        ..Completion::new(label, kind.into())
    }
}
