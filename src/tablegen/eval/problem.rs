//! Findings, at places that do not yet know their file.

use arcstr::ArcStr;

use super::{Evaluator, Failed};
use crate::base::{Check, Span};
use crate::tablegen::model::{Brief, Place, Value};
use crate::tablegen::{checks, limits};

pub struct Problem {
    pub check: &'static Check,
    pub place: Place,
    pub message: String,
    pub related: Vec<(Place, &'static str)>,
    /// For a computation in a template: the way there from `place`, and last the computation.
    pub chain: Vec<Place>,
    /// A replacement for the text at `place`.
    pub suggestion: Option<ArcStr>,
}

impl Problem {
    pub(super) fn new(check: &'static Check, place: Place, message: impl Into<String>) -> Self {
        let (related, chain) = Default::default();
        Self { check, place, message: message.into(), related, chain, suggestion: None }
    }

    pub(super) fn related(mut self, place: Place, message: &'static str) -> Self {
        if place != self.place {
            self.related.push((place, message));
        }
        self
    }

    pub(super) fn suggesting(mut self, suggestion: Option<ArcStr>) -> Self {
        self.suggestion = suggestion;
        self
    }
}

impl Evaluator<'_> {
    #[cold]
    pub(super) fn fail(&mut self, problem: Problem) -> Failed {
        // A loop makes the same mistake on each turn.
        let own = &self.problems[self.budget.earlier_problems..];
        let is_new = !own.iter().any(|it| it.place == problem.place && it.check == problem.check);
        if is_new && own.len() < limits::FINDINGS {
            self.problems.push(problem);
        }
        self.fail_silently()
    }

    /// Fails because of a mistake that is already reported.
    pub(super) fn fail_silently(&mut self) -> Failed {
        self.recording.trace.is_volatile = true;
        Failed
    }

    pub(super) fn fail_at(
        &mut self,
        check: &'static Check,
        span: Span,
        message: impl Into<String>,
    ) -> Failed {
        self.fail(Problem::new(check, self.place(span), message))
    }

    /// Reports a computation written at `origin`, which may be in a template far from the user's line.
    pub(super) fn fail_from(
        &mut self,
        check: &'static Check,
        origin: Place,
        message: impl Into<String>,
    ) -> Failed {
        let problem = if origin.statement == self.site.statement {
            Problem::new(check, origin, message)
        } else {
            let site = self.site;
            let is_site = |it: &Place| it.statement == site.statement && it.span.covers(site.span);
            let links = self.chain.iter().filter(|link| !is_site(link));
            let mut chain: Vec<_> = links.copied().chain([origin]).collect();
            chain.dedup();
            Problem { chain, ..Problem::new(check, self.site, message) }
        };
        self.fail(problem)
    }

    pub(super) fn invalid(&mut self, origin: Place, message: impl Into<String>) -> Failed {
        self.fail_from(&checks::INVALID_OPERATION, origin, message)
    }

    pub(super) fn mismatch(&mut self, span: Span, expected: &str, found: &Value) -> Failed {
        let message = format!("expected {expected}, found {}", describe(found));
        self.fail_at(&checks::TYPE_MISMATCH, span, message)
    }
}

pub(super) fn describe(value: &Value) -> String {
    format!("`{}` of type `{}`", Brief(value), value.ty())
}
