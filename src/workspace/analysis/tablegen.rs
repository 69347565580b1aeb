//! Analyses a .td file: on its own, or if it is a fragment, as part of a file that includes it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Analysis, Content, Refusal, admit};
use crate::base::{Cancel, Cancelled, Diagnostic, Related, Severity};
use crate::lit::Script;
use crate::registry::{self, Lint};
use crate::tablegen::checks::{SYNTAX, UNKNOWN_CLASS};
use crate::tablegen::{self, Evaluation, OutlineItem, Source};
use crate::workspace::severity::Comments;
use crate::workspace::{FileKind, Origin, Workspace, disk};

/// A file that includes nothing and lacks this many classes is a fragment rather than misspelt.
const FRAGMENT_UNKNOWNS: usize = 3;

pub struct TableGenFile {
    source: Source,
    alone: Arc<Evaluation>,
    /// Of the file that includes this one.
    context: Option<Arc<Evaluation>>,
    /// Some version of it evaluated on its own, so its errors are not for lack of an includer.
    has_stood_alone: bool,
    pub(super) lacks_mlir: bool,
    lint: Lint,
}

impl TableGenFile {
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub(in crate::workspace) fn own_evaluation(&self) -> &Arc<Evaluation> {
        &self.alone
    }

    pub(in crate::workspace) fn widest_evaluation(&self) -> &Arc<Evaluation> {
        self.context.as_ref().unwrap_or(&self.alone)
    }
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
        admit(text, FileKind::TableGen)?;
        let previous = previous.and_then(|analysis| match &analysis.content {
            Content::TableGen(file) => Some(&**file),
            Content::Mlir(_) | Content::Pdll(_) => None,
        });
        let (file, mut diagnostics) = self.check_tablegen(path, text, previous, cancel)?;
        let script = Script::parse(text);
        if let Some(parts) = script.parts("td") {
            // The parts were evaluated as one file, which tells nothing but their syntax.
            diagnostics
                .retain(|it| *it.check == SYNTAX && parts.iter().any(|part| part.covers(it.span)));
        }
        let annotations = script.annotations();
        annotations.expectations.excuse_failures(&mut diagnostics);
        let content = Content::TableGen(file);
        Ok(self.analysis(path, content, diagnostics, &Comments::find(text), annotations))
    }

    pub fn tablegen_outline(&self, file: &TableGenFile) -> Vec<OutlineItem> {
        tablegen::outline(&file.source, &self.shared.parse_cache)
    }

    /// Evaluates the text, and if it is that of a buffer, settles whether it is good.
    pub(in crate::workspace) fn check_tablegen(
        &self,
        path: &Arc<Path>,
        text: &str,
        previous: Option<&TableGenFile>,
        cancel: &Cancel,
    ) -> Result<(Arc<TableGenFile>, Vec<Diagnostic>), Cancelled> {
        let source = Source { path: path.clone(), text: text.into() };
        let alone =
            Arc::new(self.evaluate(source.clone(), previous.map(|it| &*it.alone), cancel)?);
        let has_stood_alone = (!alone.has_errors() && alone.defs().next().is_some())
            || previous.is_some_and(|file| file.has_stood_alone && file.source.path == *path);
        let lacks_mlir = alone.missing_includes().iter().any(|it| self.is_lack_of_mlir(it));
        let lint = Lint::default();
        let mut file =
            TableGenFile { source, alone, context: None, has_stood_alone, lacks_mlir, lint };
        let mut diagnostics =
            self.diagnose(&mut file, previous.and_then(|it| it.context.as_deref()), cancel)?;
        let (lint, mut found) =
            Lint::run(file.widest_evaluation(), path, previous.map(|it| &it.lint));
        let doubtful = self.lower_doubtful(path, &mut found);
        diagnostics.extend(found);
        let errors = doubtful + diagnostics.iter().filter(|it| it.is_error()).count();
        let file = Arc::new(TableGenFile { lint, ..file });
        self.shared.texts.judge(&file, errors, doubtful);
        Ok((file, diagnostics))
    }

    /// Turns errors into warnings where the project's MLIR may differ, and counts them.
    fn lower_doubtful(&self, path: &Path, found: &mut [Diagnostic]) -> usize {
        let Some(mlir) = self.installation().filter(|_| !found.is_empty()) else { return 0 };
        let folders = mlir.own_folders();
        let is_upstream = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
        let is_assumed = mlir.origin == Origin::Installed && !is_upstream(path);
        let is_other_release = !mlir.is_reference_release();
        let is_doubtful = |it: &&mut Diagnostic| {
            let mut others = it.related.iter().filter_map(|related| related.path.as_deref());
            (is_assumed || is_other_release) && registry::checks::depends_on_version(it.check)
                || is_assumed && others.any(is_upstream)
        };
        let errors = found.iter_mut().filter(|it| it.is_error());
        let mut doubtful: Vec<_> = errors.filter(is_doubtful).collect();
        doubtful.iter_mut().for_each(|it| it.severity = Severity::Warning);
        doubtful.len()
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
        if file.lacks_mlir {
            return Ok(syntax_errors(alone));
        }
        if file.has_stood_alone {
            return Ok(alone);
        }
        let path = &file.source.path;
        if let Some(includer) = self.outermost_includer(path).and_then(|it| self.source(&it)) {
            let root = includer.path.clone();
            let context =
                file.context.insert(self.evaluate(includer, previous_context, cancel)?.into());
            if self.installation().is_none() && !context.missing_includes().is_empty() {
                file.lacks_mlir = true;
                return Ok(syntax_errors(alone));
            }
            let found = context.diagnostics().into_iter();
            let found: Vec<_> = found.filter_map(|it| seen_from(path, &root, it)).collect();
            let is_read = context.sources().any(|source| source.path == *path);
            return Ok(if is_read && found.len() < alone.len() { found } else { alone });
        }
        let is_unknown = |it: &&Diagnostic| *it.check == UNKNOWN_CLASS && it.fix.is_none();
        let unknowns: Vec<_> = alone.iter().filter(is_unknown).cloned().collect();
        if unknowns.len() >= FRAGMENT_UNKNOWNS && file.alone.sources().count() == 1 {
            let note =
                "only syntax is checked: this looks like a fragment, and no file includes it";
            let message = format!("{}; {note}", unknowns[0].message);
            let warning =
                Diagnostic { message, severity: Severity::Warning, ..unknowns[0].clone() };
            return Ok(syntax_errors(alone).into_iter().chain([warning]).collect());
        }
        Ok(alone)
    }

    /// Follows `include` lines backwards, through the file's folder, the one above and the project.
    pub(in crate::workspace) fn outermost_includer(&self, path: &Arc<Path>) -> Option<Arc<Path>> {
        let folders = path.ancestors().skip(1).take(2);
        let nearby: Vec<_> = folders.flat_map(|it| disk::tablegen_files(it, Some(1))).collect();
        let mut candidates: Vec<_> = nearby.iter().chain(self.scope.tablegen_files()).collect();
        candidates.sort_by_cached_key(|it| std::cmp::Reverse(disk::nearness(it, path).0));
        let mut seen = FxHashSet::from_iter([path]);
        let includers = std::iter::successors(Some(path), |&included| {
            candidates.iter().copied().find(|&it| self.includes(it, included) && seen.insert(it))
        });
        includers.skip(1).last().cloned()
    }
}

fn syntax_errors(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.retain(|it| *it.check == SYNTAX);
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
