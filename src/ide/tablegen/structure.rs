//! Folds, selection ranges and links.

use std::path::Path;

use super::Context;
use crate::base::Span;
use crate::ide::{Fold, FoldKind, Link};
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
    let is_tall = |span: &Span| text[span.range()].contains('\n');
    let code =
        brackets(text, 0).into_iter().chain(conditionals(text)).map(|span| (span, FoldKind::Code));
    let comments = comments(text).into_iter().map(|span| (span, FoldKind::Comment));
    let includes = includes(text).into_iter().map(|span| (span, FoldKind::Includes));
    code.chain(comments)
        .chain(includes)
        .filter(|it| is_tall(&it.0))
        .map(|(span, kind)| Fold { span, kind })
        .collect()
}

pub(super) fn selections(context: &Context<'_>, offset: u32) -> Vec<Span> {
    let reading = context.read(Focus::Range(Span::at(offset)));
    let mut spans = reading.constructs;
    spans.extend(reading.mentions.iter().map(|mention| mention.span));
    if let Some(statement) = spans.iter().copied().max_by_key(|span| span.len()) {
        let (text, start) = (&context.text[..statement.end as usize], statement.start as usize);
        spans.extend(brackets(text, start));
        spans.extend(token_spans(text, start).find(|token| token.end > offset));
    }
    spans
}

/// The pairs of brackets and the code blocks. An unclosed bracket ends with the one around it.
fn brackets(text: &str, from: usize) -> Vec<Span> {
    let (mut pairs, mut open) = (Vec::new(), <[Vec<u32>; 4]>::default());
    for token in token_spans(text, from) {
        let written = &text[token.range()];
        let kind_among = |brackets: [&str; 4]| brackets.iter().position(|it| *it == written);
        if written.starts_with("[{") {
            pairs.push(token);
        } else if let Some(kind) = kind_among(["{", "[", "(", "<"]) {
            open[kind].push(token.start);
        } else if let Some(start) =
            kind_among(["}", "]", ")", ">"]).and_then(|kind| open[kind].pop())
        {
            open.iter_mut().for_each(|it| it.truncate(it.partition_point(|&inner| inner < start)));
            pairs.push(Span::new(start, token.end));
        }
    }
    pairs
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

fn includes(text: &str) -> Vec<Span> {
    let mut runs = Vec::<Span>::new();
    for span in directives(text).filter(|it| it.kind == DirectiveKind::Include).map(|it| it.span) {
        match runs.last_mut() {
            Some(run) if text[run.end as usize..span.start as usize].trim().is_empty() => {
                run.end = span.end
            }
            _ => runs.push(span),
        }
    }
    runs
}

/// Runs of lines that lie between tokens and are not blank.
fn comments(text: &str) -> Vec<Span> {
    let (mut runs, mut gap_start) = (Vec::<Span>::new(), 0);
    for token in token_spans(text, 0).chain([Span::at(text.len() as u32)]) {
        let (mut start, mut is_continued) = (gap_start, false);
        for line in text[gap_start as usize..token.start as usize].split_inclusive('\n') {
            let follows_token = start == gap_start && start > 0;
            let content = Span::new(start, start + line.trim_end().len() as u32);
            let is_comment = !content.is_empty() && !follows_token;
            match runs.last_mut() {
                Some(run) if is_comment && is_continued => run.end = content.end,
                _ => runs.extend(is_comment.then_some(content)),
            }
            (start, is_continued) = (start + line.len() as u32, is_comment);
        }
        gap_start = token.end;
    }
    runs
}
