//! Follows `#ifdef` and `include` through all files, before any is parsed.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ParseCache;
use super::cache::{Document, Variant};
use super::scan::{self, Directive, DirectiveKind};
use crate::base::{Diagnostic, Span};
use crate::tablegen::{Includes, Source, checks, limits};

/// One reading of a file. A file that is included twice has two.
pub struct Inclusion {
    pub source: Source,
    pub variant: Arc<Variant>,
    /// How many inclusions were entered before this one.
    pub entry_order: usize,
    /// The active `include` lines, in order.
    pub includes: Vec<(Span, Target)>,
    /// The `include` in the root file that led here; `None` for the root.
    pub root_include: Option<Span>,
    pub errors: Vec<Diagnostic>,
    /// Whether an error hides part of the text.
    pub is_truncated: bool,
}

impl Inclusion {
    /// The errors of the preprocessor and of the parser.
    pub fn all_errors(&self) -> Vec<Diagnostic> {
        let mut errors = self.variant.file().syntax_errors(&self.source.text);
        errors.extend_from_slice(&self.errors);
        errors
    }
}

pub enum Target {
    /// An index into the list of inclusions.
    Found(usize),
    Missing(String),
    /// A cycle, or past a limit.
    Refused,
}

/// Every inclusion, each after those that it includes. So the root is last.
pub fn preprocess(
    root: &Source,
    defines: &[String],
    includes: Option<&dyn Includes>,
    cache: &ParseCache,
) -> Vec<Inclusion> {
    let mut preprocessor = Preprocessor {
        includes,
        cache,
        macros: defines.iter().cloned().collect(),
        open_files: Vec::new(),
        inclusions: Vec::new(),
        is_past_limit: false,
    };
    preprocessor.read(root, None);
    preprocessor.inclusions
}

struct Preprocessor<'a> {
    includes: Option<&'a dyn Includes>,
    cache: &'a ParseCache,
    macros: FxHashSet<String>,
    /// The chain of includers, each with the number of macros when it was entered.
    open_files: Vec<(Arc<Path>, usize)>,
    inclusions: Vec<Inclusion>,
    is_past_limit: bool,
}

struct Conditional {
    span: Span,
    is_enclosed_in_active: bool,
    holds: bool,
    has_else: bool,
}

#[derive(Default)]
struct Reading {
    conditionals: Vec<Conditional>,
    active: Vec<Span>,
    includes: Vec<(Span, Target)>,
    errors: Vec<Diagnostic>,
    is_truncated: bool,
}

impl Reading {
    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|last| last.is_enclosed_in_active && last.holds)
    }

    fn syntax_error(&mut self, span: Span, message: &str) {
        self.errors.push(Diagnostic::new(&checks::SYNTAX, span, message));
    }
}

impl Preprocessor<'_> {
    fn read(&mut self, source: &Source, root_include: Option<Span>) -> usize {
        let document = self.cache.document(source);
        let entry_order = self.inclusions.len() + self.open_files.len();
        let mut reading = Reading::default();
        self.open_files.push((source.path.clone(), self.macros.len()));
        self.read_directives(&document, root_include, &mut reading);
        self.open_files.pop();
        let Reading { active, includes, errors, is_truncated, .. } = reading;
        self.inclusions.push(Inclusion {
            source: source.clone(),
            variant: self.cache.variant(&document, active, is_truncated, root_include.is_none()),
            entry_order,
            includes,
            root_include,
            errors,
            is_truncated,
        });
        self.inclusions.len() - 1
    }

    fn read_directives(&mut self, document: &Document, via: Option<Span>, reading: &mut Reading) {
        let text = &document.source.text;
        let mut at = scan::content_start(text) as u32;
        let mut active_start = at;
        while let Some(directive) = document.next_directive(at, reading.is_active()) {
            let name = &text[directive.name.range()];
            at = directive.span.end;
            if directive.kind == DirectiveKind::Include {
                let via = via.unwrap_or(directive.span);
                let target = self.include(&document.source.path, name, directive, via, reading);
                reading.includes.push((directive.span, target));
                continue;
            }
            if reading.is_active() {
                reading.active.push(Span::new(active_start, directive.span.start));
            }
            active_start = at;
            self.obey(directive, name, reading);
        }
        if reading.is_active() {
            reading.active.push(Span::new(active_start, text.len() as u32));
        }
        if let Some(open) = reading.conditionals.last().filter(|_| !reading.is_truncated) {
            reading.syntax_error(open.span, "this has no `#endif`");
        }
    }

    fn obey(&mut self, directive: Directive, name: &str, reading: &mut Reading) {
        use DirectiveKind::*;
        let Directive { kind, span, .. } = directive;
        let is_active = reading.is_active();
        let has_name = name.starts_with(|first: char| !first.is_ascii_digit());
        if matches!(kind, Define | Ifdef | Ifndef) && !has_name && is_active {
            reading.syntax_error(span, "expected the name of a macro");
        }
        match kind {
            Define if is_active => drop(self.macros.insert(name.to_owned())),
            Define | Include => {}
            Ifdef | Ifndef => reading.conditionals.push(Conditional {
                span,
                is_enclosed_in_active: is_active,
                holds: self.macros.contains(name) == (kind == Ifdef),
                has_else: false,
            }),
            Else => match reading.conditionals.last_mut() {
                Some(open) if !open.has_else => (open.holds, open.has_else) = (!open.holds, true),
                Some(_) => reading.syntax_error(span, "this conditional already has an `#else`"),
                None => reading.syntax_error(span, "`#else` without `#ifdef` or `#ifndef`"),
            },
            Endif => {
                if reading.conditionals.pop().is_none() {
                    reading.syntax_error(span, "`#endif` without `#ifdef` or `#ifndef`");
                }
            }
            UnclosedComment => {
                reading.is_truncated = true;
                reading.syntax_error(directive.name, "this comment has no `*/`");
            }
            UnclosedCode => {
                reading.is_truncated = true;
                reading.syntax_error(directive.name, "this code block has no `}]`");
            }
        }
    }

    fn include(
        &mut self,
        includer: &Path,
        name: &str,
        directive: Directive,
        root_include: Span,
        reading: &mut Reading,
    ) -> Target {
        let Some(includes) = self.includes.filter(|_| !self.is_past_limit) else {
            return Target::Refused;
        };
        let mut report = |check, message: String| {
            reading.errors.push(Diagnostic::new(check, directive.name, message));
        };
        let Some(source) = includes.include(includer, name) else {
            let cause = includes.unreadable(includer, name);
            report(
                &checks::MISSING_INCLUDE,
                cause.unwrap_or_else(|| format!("cannot find `{name}`")),
            );
            return Target::Missing(name.to_owned());
        };
        // With no new macro, the second reading would go exactly as the first.
        let mut unchanged = self.open_files.iter().filter(|open| open.1 == self.macros.len());
        if unchanged.any(|open| open.0 == source.path) {
            report(&checks::INCLUDE_CYCLE, format!("`{name}` includes itself without a guard"));
            return Target::Refused;
        }
        let limit = if self.open_files.len() >= limits::INCLUDE_DEPTH {
            format!("includes nest more than {} deep", limits::INCLUDE_DEPTH)
        } else if self.inclusions.len() >= limits::INCLUSIONS {
            format!("there are more than {} includes", limits::INCLUSIONS)
        } else {
            return Target::Found(self.read(&source, Some(root_include)));
        };
        report(&checks::LIMIT, limit);
        self.is_past_limit = true;
        Target::Refused
    }
}
