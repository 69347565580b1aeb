//! Analyses a .td file: on its own, or if it is a fragment, as part of a file that includes it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Analysis, Content, Refusal, admit};
use crate::base::{Cancel, Cancelled, Check, Diagnostic, Related, Severity};
use crate::lit::Script;
use crate::tablegen::checks::{MISSING_INCLUDE, SYNTAX, UNKNOWN_CLASS};
use crate::tablegen::{self, Evaluation, OutlineItem, Source};
use crate::workspace::Workspace;
use crate::workspace::severity::Comments;

/// A file that includes nothing and lacks this many classes is a fragment rather than misspelt.
const FRAGMENT_UNKNOWNS: usize = 3;

pub struct TableGenFile {
    source: Source,
    alone: Evaluation,
    /// Of the file that includes this one.
    context: Option<Evaluation>,
    /// Some version of it evaluated on its own, so its errors are not for lack of an includer.
    has_stood_alone: bool,
}

impl Workspace {
    /// `previous` may be of any .td file; statements that the two share are not evaluated again.
    pub fn analyze_tablegen(
        &self,
        path: &Arc<Path>,
        text: &str,
        previous: Option<&Analysis>,
        cancel: &Cancel,
    ) -> Result<Analysis, Refusal> {
        admit(text)?;
        let previous = previous.and_then(|analysis| match &analysis.content {
            Content::TableGen(file) => Some(file),
            Content::Mlir(_) | Content::Pdll => None,
        });
        let source = Source { path: path.clone(), text: text.into() };
        let alone = self.evaluate(source.clone(), previous.map(|file| &file.alone), cancel)?;
        let has_stood_alone = (!alone.has_errors() && alone.defs().next().is_some())
            || previous.is_some_and(|file| file.has_stood_alone && file.source.path == *path);
        let mut file = TableGenFile { source, alone, context: None, has_stood_alone };
        let mut diagnostics =
            self.diagnose(&mut file, previous.and_then(|it| it.context.as_ref()), cancel)?;
        let script = Script::parse(text);
        if let Some(parts) = script.parts("td") {
            // The parts were evaluated as one file, which tells nothing but their syntax.
            diagnostics
                .retain(|it| *it.check == SYNTAX && parts.iter().any(|part| part.covers(it.span)));
        }
        let annotations = script.annotations();
        annotations.expectations.excuse_failures(&mut diagnostics);
        let content = Content::TableGen(file.into());
        Ok(self.analysis(path, content, diagnostics, &Comments::find(text), annotations))
    }

    pub fn tablegen_outline(&self, file: &TableGenFile) -> Vec<OutlineItem> {
        tablegen::outline(&file.source, &self.parse_cache)
    }

    fn diagnose(
        &self,
        file: &mut TableGenFile,
        previous_context: Option<&Evaluation>,
        cancel: &Cancel,
    ) -> Result<Vec<Diagnostic>, Cancelled> {
        let alone = file.alone.diagnostics();
        if !alone.iter().any(|found| found.is_error() && *found.check != SYNTAX) {
            return Ok(alone);
        }
        let is_upstream = |name: &String| name.starts_with("mlir/") || name.starts_with("llvm/");
        if self.installation().is_none() && file.alone.missing_includes().iter().any(is_upstream) {
            let note = "only syntax is checked: install MLIR's development files, or name them with `--mlir` or `-I`";
            return Ok(syntax_only(alone, &MISSING_INCLUDE, Severity::Hint, note));
        }
        if file.has_stood_alone {
            return Ok(alone);
        }
        let path = &file.source.path;
        if let Some(includer) = self.outermost_includer(path).and_then(|it| self.source(&it)) {
            let root = includer.path.clone();
            let context = file.context.insert(self.evaluate(includer, previous_context, cancel)?);
            let found = context.diagnostics().into_iter();
            let found: Vec<_> = found.filter_map(|it| seen_from(path, &root, it)).collect();
            let is_read = context.sources().any(|source| source.path == *path);
            return Ok(if is_read && found.len() < alone.len() { found } else { alone });
        }
        let unknowns = alone.iter().filter(|it| *it.check == UNKNOWN_CLASS && it.fix.is_none());
        if unknowns.count() >= FRAGMENT_UNKNOWNS && file.alone.sources().count() == 1 {
            let note =
                "only syntax is checked: this looks like a fragment, and no file includes it";
            return Ok(syntax_only(alone, &UNKNOWN_CLASS, Severity::Warning, note));
        }
        Ok(alone)
    }

    /// Follows `include` lines backwards, through the file's folder, the one above and the project.
    fn outermost_includer(&self, path: &Arc<Path>) -> Option<Arc<Path>> {
        let nearby = path.ancestors().skip(1).take(2).map(|folder| self.files.listing(folder));
        let candidates: Vec<_> = nearby.chain([self.project_files()]).collect();
        let mut seen = FxHashSet::from_iter([path]);
        let includers = std::iter::successors(Some(path), |&included| {
            candidates.iter().flat_map(|files| &**files).find(|&candidate| {
                let includes = self.files.includes_of(candidate);
                includes.iter().any(|it| it.path.as_ref() == Some(included))
                    && seen.insert(candidate)
            })
        });
        includers.skip(1).last().cloned()
    }
}

/// Keeps the syntax errors, and the first finding of `cause` to say why the others are gone.
fn syntax_only(
    mut found: Vec<Diagnostic>,
    cause: &Check,
    severity: Severity,
    note: &str,
) -> Vec<Diagnostic> {
    let first = found.iter().find(|it| it.check == cause).cloned();
    found.retain(|it| *it.check == SYNTAX);
    found.extend(first.map(|first| Diagnostic {
        message: format!("{}; {note}", first.message),
        severity,
        ..first
    }));
    found
}

/// A finding of the evaluation of `root`, moved to its real place if that is in `fragment`.
fn seen_from(fragment: &Arc<Path>, root: &Arc<Path>, found: Diagnostic) -> Option<Diagnostic> {
    let (place, others) = found.related.split_first()?;
    // The root's own findings may point into the fragment too, but do not repeat their message.
    if place.path.as_ref() != Some(fragment) || !found.message.ends_with(&place.message) {
        return None;
    }
    let related = others.iter().map(|other| Related {
        path: Some(other.path.as_ref().unwrap_or(root).clone()).filter(|path| path != fragment),
        ..other.clone()
    });
    let (span, message, related) = (place.span, place.message.clone(), related.collect());
    Some(Diagnostic { span, message, related, ..found })
}
