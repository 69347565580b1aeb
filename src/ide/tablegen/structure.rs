//! Folds, selection ranges and links.

use std::path::Path;

use super::Context;
use crate::base::Span;
use crate::ide::{Fold, Link, layout};
use crate::tablegen::names::Focus;
use crate::tablegen::{DirectiveKind, directives, token_spans};
use crate::workspace::Workspace;

pub(super) fn links(workspace: &Workspace, path: &Path, text: &str) -> Vec<Link> {
    let includes = directives(text).filter(|it| it.kind == DirectiveKind::Include);
    includes
        .filter_map(|it| {
            Some(Link { span: it.name, target: workspace.resolve(path, &text[it.name.range()])? })
        })
        .collect()
}

pub(super) fn folds(text: &str) -> Vec<Fold> {
    let code = layout::brackets(text, token_spans(text, 0)).into_iter().chain(conditionals(text));
    let includes = directives(text).filter(|it| it.kind == DirectiveKind::Include);
    layout::folds(text, token_spans(text, 0), code, includes.map(|it| it.span))
}

pub(super) fn selections(context: &Context<'_>, offset: u32) -> Vec<Span> {
    let reading = context.read(Focus::Range(Span::at(offset)));
    let mut spans = reading.constructs;
    spans.extend(reading.mentions.iter().map(|mention| mention.span));
    if let Some(statement) = spans.iter().copied().max_by_key(|span| span.len()) {
        let (text, start) = (&context.text[..statement.end as usize], statement.start as usize);
        spans.extend(layout::brackets(text, token_spans(text, start)));
        spans.extend(token_spans(text, start).find(|token| token.end > offset));
    }
    spans
}

/// Each ends on the line before its `#else` or `#endif`.
fn conditionals(text: &str) -> Vec<Span> {
    let (mut branches, mut open) = (Vec::new(), Vec::new());
    for directive in directives(text) {
        if matches!(directive.kind, DirectiveKind::Else | DirectiveKind::Endif) {
            let end = text[..directive.span.start as usize].trim_end().len() as u32;
            branches.extend(open.pop().map(|start| Span::new(start, end)));
        }
        if matches!(
            directive.kind,
            DirectiveKind::Ifdef | DirectiveKind::Ifndef | DirectiveKind::Else
        ) {
            open.push(directive.span.start);
        }
    }
    branches
}
