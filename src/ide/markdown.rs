//! Renders a page as Markdown, in which the user's text stays text.

use super::{Block, Page};

impl Page {
    pub fn markdown(&self) -> String {
        let blocks = self.0.iter().map(|block| match block {
            Block::Mlir(code) => fenced("mlir", code),
            Block::TableGen(code) => fenced("tablegen", code),
            Block::Pdll(code) => fenced("pdll", code),
            Block::Preformatted(text) => fenced("text", text),
            Block::Text(text) => escaped(text),
            Block::Prose(prose) => tamed(prose),
            Block::Link(address) => format!("<{address}>"),
        });
        blocks.collect::<Vec<_>>().join("\n\n")
    }
}

fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        if "\\`*_[]<>&~|$#".contains(c) || (escaped.is_empty() && "-+".contains(c)) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Keeps Markdown, but not HTML, which would swallow `tensor<f32>`, nor images, which are fetched.
fn tamed(prose: &str) -> String {
    let mut tamed = String::new();
    let mut paragraph = String::new();
    let mut open_fence = None;
    for line in prose.split_inclusive('\n') {
        let fence = fence_of(line);
        if open_fence.is_none() && fence.is_none() && !line.trim().is_empty() {
            paragraph.push_str(line);
            continue;
        }
        tame_paragraph(&std::mem::take(&mut paragraph), &mut tamed);
        tamed.push_str(line);
        open_fence = match open_fence {
            Some(open) => Some(open).filter(|&open| !fence.is_some_and(|it| it.starts_with(open))),
            None => fence,
        };
    }
    tame_paragraph(&paragraph, &mut tamed);
    tamed
}

fn fence_of(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let fence = run_of(line, '`').max(run_of(line, '~'));
    (fence.len() >= 3 && !line[fence.len()..].contains('`')).then_some(fence)
}

fn tame_paragraph(mut rest: &str, tamed: &mut String) {
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '`' => code_span_length(rest),
            '\\' => rest.ceil_char_boundary(2),
            _ => first.len_utf8(),
        };
        let is_link = rest.starts_with("<http://") || rest.starts_with("<https://");
        if (first == '<' && !is_link) || rest.starts_with("![") {
            tamed.push('\\');
        }
        tamed.push_str(&rest[..length]);
        rest = &rest[length..];
    }
}

/// Backticks without an equally long partner are just text.
fn code_span_length(text: &str) -> usize {
    let opening = run_of(text, '`').len();
    let mut at = opening;
    while let Some(found) = text[at..].find('`') {
        let closing = run_of(&text[at + found..], '`').len();
        at += found + closing;
        if closing == opening {
            return at;
        }
    }
    opening
}

fn run_of(text: &str, repeated: char) -> &str {
    &text[..text.len() - text.trim_start_matches(repeated).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn markdown(block: Block) -> String {
        Page(vec![block]).markdown()
    }

    #[test]
    fn code_cannot_close_its_fence() {
        assert_eq!(markdown(Block::Mlir("@\"```\"".into())), "````mlir\n@\"```\"\n````");
    }

    #[test]
    fn text_is_never_markup() {
        assert_eq!(markdown(Block::Text("- *a*\n\n<b> [c](d)".into())), r"\- \*a\* \<b\> \[c\](d)");
    }

    #[test]
    fn prose_keeps_its_code_and_loses_html_and_images() {
        let prose = "A *tensor<f32>*, `a<b>` ![x](y) ` <i>\n```mlir\nc<d>\n\ne<f>\n```\ng<h>";
        let tamed =
            "A *tensor\\<f32>*, `a<b>` \\![x](y) ` \\<i>\n```mlir\nc<d>\n\ne<f>\n```\ng\\<h>";
        assert_eq!(markdown(Block::Prose(prose.into())), tamed);
    }
}
