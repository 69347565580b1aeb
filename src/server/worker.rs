//! Analyses one document, again and again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ropey::Rope;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{self as lsp, PublishDiagnosticsParams};

use super::document::{Document, Finished, Stamp};
use super::session::Session;
use crate::base::{Cancel, Diagnostic, Edit, Span};
use crate::ide::Snapshot;
use crate::mlir::Change;
use crate::workspace::{Analysis, FileKind, MLIR_IS_MISSING, Refusal, Workspace};

pub struct Worker {
    /// The parsers need the text in one piece. Editing a copy is far cheaper than making one.
    text: String,
    previous: Option<Arc<Analysis>>,
    /// From the text of `previous` to `text`.
    change: Option<Change>,
    published: Option<PublishDiagnosticsParams>,
}

pub struct Job {
    pub stamp: Stamp,
    pub version: i32,
    pub text: Rope,
    pub edits: Vec<Edit>,
    pub cancel: Cancel,
    pub tool_errors: Vec<Diagnostic>,
}

impl Worker {
    pub fn new(text: String) -> Self {
        Self { text, previous: None, change: None, published: None }
    }

    pub fn run(&mut self, job: Job, document: &Document, session: &Session) {
        job.edits.into_iter().for_each(|edit| self.apply(edit));
        let workspace = session.workspaces.of(&document.path);
        workspace.problem().inspect(|problem| session.show_once(problem.to_string()));
        let outcome =
            catch_unwind(AssertUnwindSafe(|| self.analyze(document, &workspace, &job.cancel)));
        let problem = match &outcome {
            Ok(Ok(analysis)) => analysis.lacks_mlir.then(|| MLIR_IS_MISSING.to_owned()),
            Ok(Err(Refusal::Cancelled)) => return,
            Ok(Err(refusal)) => {
                Some(format!("Cannot check {}: {refusal}", document.path.display()))
            }
            Err(_) => Some(format!("A bug stopped the check of {}", document.path.display())),
        };
        problem.into_iter().for_each(|problem| session.show_once(problem));

        let analysis = outcome.ok().and_then(Result::ok).map(Arc::new);
        let found = analysis.as_ref().map_or(&[][..], |analysis| &analysis.diagnostics);
        let mut diagnostics = session.diagnostics(&document.uri, &job.text, found);
        let mut from_tool = session.diagnostics(&document.uri, &job.text, &job.tool_errors);
        // On a line where we have an error, the tool most likely means the same one.
        let is_error = |it: &&lsp::Diagnostic| it.severity == Some(lsp::DiagnosticSeverity::ERROR);
        from_tool.retain(|new| {
            diagnostics
                .iter()
                .filter(is_error)
                .all(|it| it.range.start.line != new.range.start.line)
        });
        diagnostics.extend(from_tool);
        let (path, text) = (document.path.clone(), job.text);
        let snapshot =
            analysis.clone().map(|analysis| Snapshot { workspace, path, text, analysis });
        diagnostics.extend(snapshot.iter().flat_map(|it| session.faded(&document.uri, it)));
        let params =
            PublishDiagnosticsParams::new(document.uri.clone(), diagnostics, Some(job.version));
        document.finish(
            Finished { stamp: job.stamp, snapshot, diagnostics: params.diagnostics[..].into() },
            || {
                if self.published.as_ref() != Some(&params)
                    && !session.abilities().pulls_diagnostics
                {
                    session
                        .output
                        .notify::<PublishDiagnostics>(self.published.insert(params).clone());
                }
            },
        );
        // Only now, so that freeing the old analysis does not delay the diagnostics.
        (self.previous, self.change) = (analysis, None);
    }

    fn apply(&mut self, Edit { span, text }: Edit) {
        let next = Change { old: span, new_len: text.len() as u32 };
        self.change = Some(self.change.map_or(next, |change| change.then(next)));
        self.published = None;
        if self.text.capacity() - self.text.len() < text.len() {
            // A string would double its memory for the first keystroke.
            self.text.reserve_exact(text.len() + self.text.len() / 32);
        }
        self.text.replace_range(span.range(), &text);
    }

    fn analyze(
        &self,
        document: &Document,
        workspace: &Workspace,
        cancel: &Cancel,
    ) -> Result<Analysis, Refusal> {
        let (path, text) = (&document.path, &self.text);
        let previous = self.previous.as_deref();
        match document.kind {
            FileKind::TableGen => workspace.analyze_tablegen(path, text, previous, cancel),
            FileKind::Pdll => workspace.analyze_pdll(path, text, previous, cancel),
            FileKind::Mlir => {
                let change = self.change.unwrap_or(Change { old: Span::at(0), new_len: 0 });
                let previous = previous.map(|previous| (previous, change));
                workspace.analyze_mlir(path, text, previous, cancel)
            }
        }
    }
}
