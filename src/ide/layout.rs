//! Brackets, comments and includes, which TableGen and PDLL lay out alike.

use super::{Fold, FoldKind};
use crate::base::Span;

pub(super) fn folds(
    text: &str,
    tokens: impl Iterator<Item = Span>,
    code: impl Iterator<Item = Span>,
    includes: impl Iterator<Item = Span>,
) -> Vec<Fold> {
    let code = code.map(|span| (span, FoldKind::Code));
    let comments = comments(text, tokens).into_iter().map(|span| (span, FoldKind::Comment));
    let includes = runs_of(text, includes).into_iter().map(|span| (span, FoldKind::Includes));
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |offset: u32| breaks.partition_point(|&it| it < offset as usize);
    let tall = code.chain(comments).chain(includes).filter(|(it, _)| line(it.start) < line(it.end));
    tall.map(|(span, kind)| Fold { span, kind }).collect()
}

/// The pairs of brackets and the code blocks. An unclosed bracket ends with the one around it.
pub(super) fn brackets(text: &str, tokens: impl Iterator<Item = Span>) -> Vec<Span> {
    let (mut pairs, mut open) = (Vec::new(), <[Vec<u32>; 4]>::default());
    for token in tokens {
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

fn runs_of(text: &str, includes: impl Iterator<Item = Span>) -> Vec<Span> {
    let mut runs = Vec::<Span>::new();
    for span in includes {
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
fn comments(text: &str, tokens: impl Iterator<Item = Span>) -> Vec<Span> {
    let (mut runs, mut gap_start) = (Vec::<Span>::new(), 0);
    for token in tokens.chain([Span::at(text.len() as u32)]) {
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

/// The `//` lines just above the line of `offset`.
pub(super) fn comment_above(text: &str, offset: u32) -> String {
    let before = text[..offset as usize].rsplit('\n').skip(1);
    let above = before.map_while(|line| line.trim().strip_prefix("//"));
    let mut lines: Vec<_> = above.map(comment_content).take_while(|line| !is_rule(line)).collect();
    lines.reverse();
    lines.join("\n").trim_matches('\n').to_owned()
}

pub(super) fn comment_content(comment: &str) -> &str {
    let comment = comment.trim_start_matches('/');
    comment.strip_prefix(' ').unwrap_or(comment)
}

/// A line of a banner, which heads a whole section.
fn is_rule(line: &str) -> bool {
    line.starts_with("===") || line.starts_with("---")
}
