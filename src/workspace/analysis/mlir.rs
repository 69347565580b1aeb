//! Analyses a .mlir file: its RUN lines and its IR.

use std::path::Path;
use std::sync::Arc;

use super::{Analysis, Content, Refusal, admit, pipelines};
use crate::base::{Cancel, Span, contains_any, lines_around};
use crate::lit::{self, Annotations, Dump, Script};
use crate::mlir::{Change, Document, Language, PipelineSites};
use crate::pipeline;
use crate::workspace::saved::without_mark;
use crate::workspace::severity::Comments;
use crate::workspace::{FileKind, Workspace};

pub struct MlirFile {
    pub language: Arc<Language>,
    pub document: Document,
    pub pieces: Vec<Span>,
    /// Those in the RUN lines, and then those in the IR.
    pub pipelines: pipeline::Analysis,
    pub pipeline_sites: PipelineSites,
    pub dump: Dump,
    pub has_run_lines: bool,
    /// It has no RUN line, split marker, expectation or severity comment, like most large files.
    /// It may be a dump.
    is_plain: bool,
}

impl Workspace {
    /// `previous` is an analysis of the same file, with the change that leads from it to `text`.
    pub fn analyze_mlir(
        &self,
        path: &Path,
        text: &str,
        previous: Option<(&Analysis, Change)>,
        cancel: &Cancel,
    ) -> Result<Analysis, Refusal> {
        admit(text, FileKind::Mlir)?;
        let language = &self.language(path);
        let previous = previous.and_then(|(analysis, change)| match &analysis.content {
            Content::Mlir(file) => Some((file, change)),
            Content::TableGen(_) | Content::Pdll(_) => None,
        });
        let margins = previous.and_then(|(file, change)| Margins::after(file, change, text));
        let margins = margins.unwrap_or_else(|| Margins::read(text));
        let is_plain = margins.is_plain();
        let Margins { script, mut pieces, comments, annotations, dump } = margins;
        if let Some(first) = pieces.first_mut() {
            *first = without_mark(text, *first);
        }

        let pipeline_sites = match previous {
            Some((file, change)) => file.pipeline_sites.after(change, text),
            None => PipelineSites::find(text),
        };

        let previous = previous.map(|(file, change)| (&file.document, change));
        let document = Document::new(language, text, &pieces, previous, cancel)?;
        let [mut pipelines, embedded] = pipelines::check(
            text,
            script.as_ref(),
            &pipeline_sites,
            &document,
            language.registry(),
        );
        let mut diagnostics = [document.diagnostics(), &embedded.diagnostics].concat();
        dump.excuse(&mut diagnostics);
        annotations.expectations.excuse(text, &pieces, &mut diagnostics);
        diagnostics.extend_from_slice(&pipelines.diagnostics);
        pipelines.extend(embedded);
        let language = language.clone();
        let file = MlirFile {
            language,
            document,
            pieces,
            pipelines,
            pipeline_sites,
            dump,
            has_run_lines: script.is_some(),
            is_plain,
        };
        Ok(self.analysis(path, Content::Mlir(file.into()), diagnostics, &comments, annotations))
    }
}

fn has_markers(text: &str) -> bool {
    contains_any(text, &[&lit::MARKERS[..], &[Comments::MARKER]].concat())
}

/// What the comments of a text say.
struct Margins<'a> {
    /// Only if there are RUN lines, since checking them loads the passes.
    script: Option<Script<'a>>,
    pieces: Vec<Span>,
    comments: Comments,
    annotations: Annotations,
    dump: Dump,
}

impl<'a> Margins<'a> {
    fn read(text: &'a str) -> Self {
        if !has_markers(text) {
            return Self::none(text);
        }
        let script = Script::parse(text);
        let dump = if script.has_run_lines() { Dump::default() } else { Dump::read(text) };
        let pieces = if dump.is_empty() { script.pieces() } else { dump.pieces() };
        Self {
            dump,
            annotations: script.annotations(),
            script: script.has_run_lines().then_some(script),
            pieces,
            comments: Comments::find(text),
        }
    }

    /// Without reading all of `text`, if it is a plain file or a dump, and has stayed one.
    fn after(file: &MlirFile, change: Change, text: &str) -> Option<Self> {
        let edited = Span::new(change.old.start, change.old.start + change.new_len);
        if !file.is_plain || has_markers(&text[lines_around(text, edited).range()]) {
            return None;
        } else if file.dump.is_empty() {
            return Some(Self::none(text));
        }
        let dump = file.dump.after(change, text)?;
        Some(Self { pieces: dump.pieces(), dump, ..Self::none(text) })
    }

    fn none(text: &str) -> Self {
        Self {
            script: None,
            dump: Dump::default(),
            pieces: vec![(0..text.len()).into()],
            comments: Comments::default(),
            annotations: Annotations::default(),
        }
    }

    fn is_plain(&self) -> bool {
        self.script.is_none()
            && (self.pieces.len() == 1 || !self.dump.is_empty())
            && self.comments.is_empty()
            && self.annotations.expectations.is_empty()
    }
}
