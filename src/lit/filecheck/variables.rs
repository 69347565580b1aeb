//! Binds each use of a FileCheck variable to the definitions that it sees.

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::{Directive, Kind};
use super::pattern::{self, Occurrence};
use super::runs::Run;
use crate::base::{Diagnostic, Span};
use crate::lit::checks::UNDEFINED_VARIABLE;
use crate::pipeline::MOST_DIAGNOSTICS;

/// The variables of a test. Each definition starts a new one, though the name may be the same.
#[derive(Default)]
pub struct Variables {
    /// Each name as written, with a definition that it sees: itself, if it is one. Sorted. A use
    /// has several if runs with different prefixes reach it.
    pub(super) bindings: Vec<(Span, Span)>,
}

impl Variables {
    pub(super) fn resolve(
        file: &str,
        runs: &[Run],
        all: &[Directive],
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut resolver = Resolver::default();
        for run in runs {
            resolver.run(file, run, all);
        }
        let Resolver { mut bindings, undefined, .. } = resolver;
        bindings.sort_unstable();
        bindings.dedup();
        found.extend(undefined);
        Self { bindings }
    }

    /// The name of a defined variable at the cursor.
    pub fn name_at(&self, offset: u32) -> Option<Span> {
        self.binding_at(offset).map(|(name, _)| name)
    }

    pub fn definition(&self, offset: u32) -> Option<Span> {
        self.binding_at(offset).map(|(_, definition)| definition)
    }

    pub fn is_definition(&self, name: Span) -> bool {
        self.bindings.binary_search(&(name, name)).is_ok()
    }

    /// Every place of the variable at the cursor, in order. Definitions that share a use are one.
    pub fn occurrences(&self, offset: u32) -> Vec<Span> {
        let mut pending = Vec::from_iter(self.name_at(offset));
        if pending.is_empty() {
            return pending;
        }
        let mut links: Vec<_> = self.bindings.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        links.sort_unstable();
        let mut reached = FxHashSet::from_iter(pending.clone());
        while let Some(name) = pending.pop() {
            let from = &links[links.partition_point(|link| link.0 < name)..];
            let others = from.iter().take_while(|link| link.0 == name).map(|link| link.1);
            pending.extend(others.filter(|&other| reached.insert(other)));
        }
        let mut reached = Vec::from_iter(reached);
        reached.sort_unstable();
        reached
    }

    fn binding_at(&self, offset: u32) -> Option<(Span, Span)> {
        let next = self.bindings.get(self.bindings.partition_point(|it| it.0.end < offset));
        next.copied().filter(|(name, _)| name.touches(offset))
    }
}

/// String and numeric variables have separate names.
type Key<'a> = (&'a str, bool);

#[derive(Default)]
struct Resolver<'a> {
    bindings: Vec<(Span, Span)>,
    undefined: Vec<Diagnostic>,
    reported: FxHashSet<Span>,
    // The rest is of the current run.
    /// The latest definition of each name, with the number of its section.
    defined: FxHashMap<Key<'a>, (Span, usize)>,
    /// How often the local variables were cleared.
    section: usize,
    /// The names that were missed since the last label. One mistake may cause many such uses.
    missed: FxHashSet<Key<'a>>,
    may_fail: bool,
}

impl<'a> Resolver<'a> {
    fn run(&mut self, file: &'a str, run: &Run<'a>, all: &[Directive]) {
        (self.defined, self.missed, self.may_fail) =
            (Default::default(), Default::default(), run.may_fail);
        run.predefined.iter().for_each(|&it| self.visit(it));
        // A `-NOT` is evaluated once the match that ends its range has been found.
        let mut waiting = Vec::new();
        let mut previous = Kind::Plain;
        for directive in run.directives(all) {
            let kind = directive.suffix.kind;
            let occurrences = match directive.suffix.is_literal {
                true => Vec::new(),
                false => pattern::occurrences(file, directive.pattern),
            };
            if previous == Kind::Dag && kind != Kind::Dag {
                self.visit_excluded(std::mem::take(&mut waiting));
            }
            previous = kind;
            if kind == Kind::Not {
                waiting.push(occurrences);
                continue;
            }
            occurrences.into_iter().for_each(|it| self.visit(it));
            if kind != Kind::Dag {
                self.visit_excluded(std::mem::take(&mut waiting));
            }
            if kind == Kind::Label {
                self.section += usize::from(run.scopes_variables);
                self.missed.clear();
            }
        }
        self.visit_excluded(waiting);
    }

    /// A pattern that must not match defines its variables for itself alone.
    fn visit_excluded(&mut self, patterns: Vec<Vec<Occurrence<'a>>>) {
        for pattern in patterns {
            let keys = pattern.iter().filter(|it| it.is_definition).map(|it| key(*it));
            let outer: Vec<_> = keys.map(|key| (key, self.defined.get(&key).copied())).collect();
            pattern.into_iter().for_each(|it| self.visit(it));
            for (key, definition) in outer {
                match definition {
                    Some(definition) => self.defined.insert(key, definition),
                    None => self.defined.remove(&key),
                };
            }
        }
    }

    fn visit(&mut self, occurrence: Occurrence<'a>) {
        let Occurrence { name, span, .. } = occurrence;
        if occurrence.is_definition {
            self.defined.insert(key(occurrence), (span, self.section));
        }
        match self.defined.get(&key(occurrence)).filter(|it| self.is_in_scope(name, it.1)) {
            Some(&(definition, _)) => self.bindings.push((span, definition)),
            None => {
                let has_room = !self.may_fail && self.undefined.len() < MOST_DIAGNOSTICS;
                if has_room && self.missed.insert(key(occurrence)) && self.reported.insert(span) {
                    self.undefined.push(self.explain(occurrence));
                }
            }
        }
    }

    fn is_in_scope(&self, name: &str, section: usize) -> bool {
        section == self.section || name.starts_with('$')
    }

    fn explain(&self, Occurrence { name, span, is_numeric, .. }: Occurrence) -> Diagnostic {
        let finding = |reason: &str| {
            let message = format!("undefined FileCheck variable `{name}`{reason}");
            Diagnostic::new(&UNDEFINED_VARIABLE, span, message)
        };
        if let Some(&(cleared, _)) = self.defined.get(&(name, is_numeric)) {
            let reason =
                "; `--enable-var-scope` clears it at each label, unless it starts with `$`";
            return finding(reason).related(cleared, "defined before the label");
        }
        if let Some(&(other, _)) = self.defined.get(&(name, !is_numeric)) {
            let (kind, mark) = if is_numeric { ("string", "") } else { ("numeric", "#") };
            let reason = format!("; the {kind} variable is used as `[[{mark}{name}]]`");
            return finding(&reason).related(other, "defined here");
        }
        let visible = self.defined.iter().filter(|&(&(other, numeric), &(_, section))| {
            numeric == is_numeric && self.is_in_scope(other, section)
        });
        finding("").suggest(name, visible.map(|(&(other, _), _)| other))
    }
}

fn key(occurrence: Occurrence<'_>) -> Key<'_> {
    (occurrence.name, occurrence.is_numeric)
}
