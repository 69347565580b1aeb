//! The result of evaluating a root file.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::eval::{Problem, Results};
use super::model::{Def, Place};
use super::syntax::ast::{Item, StatementId};
use super::syntax::{Inclusion, Target};
use super::{Record, Source};
use crate::base::{Diagnostic, Location, Related};

pub struct Evaluation {
    /// The root is last.
    inclusions: Vec<Inclusion>,
    results: Results,
    // A keystroke needs few of these, so each is made on demand.
    diagnostics: OnceLock<Vec<Diagnostic>>,
    /// The inclusion and offset of each statement.
    statements: OnceLock<FxHashMap<StatementId, (usize, u32)>>,
    /// The position of each def among the records, by its address.
    positions: OnceLock<FxHashMap<usize, usize>>,
}

impl Evaluation {
    pub(super) fn new(inclusions: Vec<Inclusion>, results: Results) -> Self {
        let (diagnostics, statements, positions) = Default::default();
        Self { inclusions, results, diagnostics, statements, positions }
    }

    pub(super) fn inclusions(&self) -> &[Inclusion] {
        &self.inclusions
    }

    pub(super) fn results(&self) -> &Results {
        &self.results
    }

    /// Spans are in the root file. An error inside an include sits on the root's `include` line,
    /// with its real place first in `related`.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.all_diagnostics().to_vec()
    }

    pub fn has_errors(&self) -> bool {
        self.all_diagnostics().iter().any(Diagnostic::is_error)
    }

    pub fn missing_includes(&self) -> Vec<String> {
        let targets = self.inclusions.iter().flat_map(|inclusion| &inclusion.includes);
        let names = targets.filter_map(|(_, target)| match target {
            Target::Missing(name) => Some(name),
            _ => None,
        });
        let mut seen = FxHashSet::default();
        names.filter(|name| seen.insert(*name)).cloned().collect()
    }

    /// The root, then each included file once.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let mut seen = FxHashSet::default();
        let sources = self.inclusions.iter().rev().map(|inclusion| &inclusion.source);
        sources.filter(move |source| seen.insert(&source.path))
    }

    /// The concrete records in order of definition, anonymous ones too.
    pub fn defs(&self) -> impl Iterator<Item = Record<'_>> {
        (0..self.results.records().len()).map(|position| Record::new(self, position))
    }

    pub fn def(&self, name: &str) -> Option<Record<'_>> {
        self.record_of(self.results.def(name)?)
    }

    /// A global `defvar`, or a `defset`.
    pub fn variable(&self, name: &str) -> Option<super::Value<'_>> {
        Some(super::Value::new(self, self.results.variable(name)?))
    }

    pub fn has_class(&self, name: &str) -> bool {
        self.results.class(name).is_some()
    }

    /// Tells whether a record's [`location`](Record::location) is in the file at `path`.
    pub fn defined_in(&self, path: &Path) -> impl Fn(Record<'_>) -> bool + use<> {
        let mut statements = FxHashSet::default();
        for (_, inclusion) in self.visited().filter(|(_, it)| *it.source.path == *path) {
            inclusion.variant.file().for_each_item(&mut |item| {
                statements.insert(item.statement.id);
            });
        }
        move |record| statements.contains(&record.place().statement)
    }

    /// Writes the records as `llvm-tblgen --dump-json` does.
    pub fn write_json(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        super::json::write(self, out)
    }

    /// How many statements were evaluated rather than reused.
    pub fn evaluated_statements(&self) -> usize {
        self.results.evaluated_count
    }

    pub(super) fn record_of(&self, def: &Arc<Def>) -> Option<Record<'_>> {
        let address = |def: &Arc<Def>| Arc::as_ptr(def).addr();
        let positions = self.positions.get_or_init(|| {
            self.results.records().iter().map(|listed| address(&listed.body.def)).zip(0..).collect()
        });
        positions.get(&address(def)).map(|&position| Record::new(self, position))
    }

    pub(super) fn location(&self, place: Place) -> Option<Location> {
        let (inclusion, offset) = self.statement_position(place.statement)?;
        Some(Location { path: inclusion.source.path.clone(), span: place.span.shifted(offset) })
    }

    pub(super) fn item(&self, statement: StatementId) -> Option<(&Inclusion, &Item)> {
        let (inclusion, offset) = self.statement_position(statement)?;
        let mut items = &inclusion.variant.file().items[..];
        loop {
            let item = items[..items.partition_point(|it| it.span.start <= offset)].last()?;
            if item.span.start == offset {
                return Some((inclusion, item));
            }
            items = item.block.as_deref()?;
        }
    }

    pub(super) fn statement_position(&self, statement: StatementId) -> Option<(&Inclusion, u32)> {
        let statements = self.statements.get_or_init(|| {
            let mut statements = FxHashMap::default();
            for (index, inclusion) in self.visited() {
                inclusion.variant.file().for_each_item(&mut |item| {
                    statements.entry(item.statement.id).or_insert((index, item.span.start));
                });
            }
            statements
        });
        statements.get(&statement).map(|&(index, offset)| (&self.inclusions[index], offset))
    }

    fn visited(&self) -> impl Iterator<Item = (usize, &Inclusion)> {
        self.inclusions.iter().enumerate().filter(|(index, _)| self.results.visited[*index])
    }

    fn all_diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| {
            let syntax = self.visited().flat_map(|(_, inclusion)| {
                inclusion.all_errors().into_iter().map(move |error| (inclusion, error))
            });
            let semantic = self.results.problems.iter().filter_map(|problem| self.located(problem));
            // A `let` is wrong for each record in it, and a file may be included twice.
            let mut seen = FxHashSet::default();
            let mut all: Vec<_> = syntax
                .chain(semantic)
                .filter(|(inclusion, it)| {
                    seen.insert((&inclusion.source.path, it.span, it.check.code))
                })
                .map(|(inclusion, diagnostic)| seen_from_root(inclusion, diagnostic))
                .collect();
            all.sort_by_key(|diagnostic| diagnostic.span);
            all
        })
    }

    fn located(&self, problem: &Problem) -> Option<(&Inclusion, Diagnostic)> {
        let (inclusion, offset) = self.statement_position(problem.place.statement)?;
        let span = problem.place.span.shifted(offset);
        let mut diagnostic = Diagnostic::new(problem.check, span, &problem.message)
            .did_you_mean(problem.suggestion.as_ref());
        let root = &self.inclusions.last()?.source.path;
        let related = problem.related.iter();
        let related = related.filter_map(|(at, text)| Some((self.location(*at)?, (*text).into())));
        for (Location { path, span }, message) in related.chain(self.chain(problem)) {
            diagnostic.related.push(Related {
                path: (path != *root).then_some(path),
                span,
                message,
            });
        }
        Some((inclusion, diagnostic))
    }
}

fn seen_from_root(inclusion: &Inclusion, mut diagnostic: Diagnostic) -> Diagnostic {
    let Some(include) = inclusion.root_include else { return diagnostic };
    let path = &inclusion.source.path;
    let file = path.file_name().unwrap_or_default().display();
    let outer = format!("in `{file}`: {}", diagnostic.message);
    let message = std::mem::replace(&mut diagnostic.message, outer);
    let span = std::mem::replace(&mut diagnostic.span, include);
    diagnostic.related.insert(0, Related { path: Some(path.clone()), span, message });
    diagnostic.fix = None;
    diagnostic
}
