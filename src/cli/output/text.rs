//! Findings as annotated source.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::Checked;
use crate::base::{Diagnostic, LineIndex, Severity, Span};

/// Lines with more bytes than this hold data, and are only pointed at.
const LONGEST_EXCERPT: u32 = 20_000;
const MOST_LINES: u32 = 4;

pub fn render(checked: &Checked, has_colour: bool) -> String {
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    let file = File::new(checked.name, checked.text);
    let rendered = checked.diagnostics.iter().map(|it| render_one(&renderer, checked, &file, it));
    rendered.map(|text| text + "\n\n").collect()
}

fn render_one(renderer: &Renderer, checked: &Checked, file: &File, found: &Diagnostic) -> String {
    let level = match found.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let title = level.primary_title(&found.message).id(found.check.code);
    let mut groups = vec![title.element(file.excerpt(found.span, AnnotationKind::Primary))];
    for related in &found.related {
        let kind = AnnotationKind::Context;
        let excerpt = match &related.path {
            None => Some(file.excerpt(related.span, kind)),
            Some(path) => (checked.workspace.source(path))
                .map(|it| File::new(&path.to_string_lossy(), &it.text).excerpt(related.span, kind)),
        };
        groups.push(Level::NOTE.primary_title(&related.message).elements(excerpt));
    }
    renderer.render(&groups)
}

struct File<'a> {
    name: &'a str,
    text: &'a str,
    lines: LineIndex<'a>,
}

impl<'a> File<'a> {
    fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, lines: LineIndex::new(text) }
    }

    /// Only the span's own lines, since the renderer reads all that it is given.
    fn excerpt(&self, span: Span, kind: AnnotationKind) -> Element<'static> {
        let (start, end) = (self.lines.position(span.start), self.lines.position(span.end));
        let last = if end.line - start.line < MOST_LINES { end.line } else { start.line };
        let shown = Span::new(self.lines.line_start(start.line), self.lines.line_start(last + 1));
        let (name, line) = (self.name.to_owned(), start.line as usize + 1);
        let text = self.text[shown.range()].trim_end_matches(['\r', '\n']);
        if shown.len() > LONGEST_EXCERPT || text.is_empty() {
            return Origin::path(name).line(line).char_column(start.column as usize + 1).into();
        }
        let inside = |offset: u32| text.floor_char_boundary((offset - shown.start) as usize);
        let annotation = kind.span(inside(span.start)..inside(span.end));
        Snippet::source(text.to_owned()).path(name).line_start(line).annotation(annotation).into()
    }
}
