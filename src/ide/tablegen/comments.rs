//! The comment that documents a definition.

/// The `//` lines just above the line of `offset`, or else the one that ends it.
pub(super) fn documentation(text: &str, offset: u32) -> String {
    let (before, after) = text.split_at(offset as usize);
    let above = before.rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix("//"));
    let mut lines: Vec<_> = above.map(content).take_while(|line| !is_rule(line)).collect();
    if lines.is_empty() {
        let line = after.lines().next().unwrap_or_default();
        let last = crate::tablegen::token_spans(line, 0).last().unwrap_or_default();
        lines.extend(line[last.end as usize..].trim().strip_prefix("//").map(content));
    }
    lines.reverse();
    lines.join("\n").trim_matches('\n').to_owned()
}

fn content(comment: &str) -> &str {
    let comment = comment.trim_start_matches('/');
    comment.strip_prefix(' ').unwrap_or(comment)
}

/// A line of a banner, which heads a whole section.
fn is_rule(line: &str) -> bool {
    line.starts_with("===") || line.starts_with("---")
}
