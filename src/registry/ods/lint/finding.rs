//! Findings at places within a record, and where in the file those are.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::name::Name;
use crate::base::{Check, Diagnostic, Location, Related, Severity, Span};
use crate::registry::checks::{DUPLICATE, FORMAT_SYNTAX};
use crate::tablegen::{Origin, Record, Value};

/// Each finding is located anew on each keystroke, and one mistake in a class can give thousands.
const MOST: usize = 200;

pub struct Finding {
    check: &'static Check,
    severity: Severity,
    spot: Spot,
    message: String,
    related: Vec<(Spot, &'static str)>,
    /// A replacement for the text at `spot`.
    suggestion: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Spot {
    Record,
    Field(&'static str),
    /// Within the text of `assemblyFormat`.
    Format(Span),
    /// In a field, by positions in lists and dags.
    Value(&'static str, Vec<usize>),
    /// The `$name` of such a value.
    Name(&'static str, Vec<usize>),
    /// Another def, by its name.
    Def(String),
}

impl Finding {
    pub fn new(check: &'static Check, spot: Spot, message: impl Into<String>) -> Self {
        let (severity, message) = (check.severity, message.into());
        Self { check, severity, spot, message, related: Vec::new(), suggestion: None }
    }

    pub fn related(mut self, spot: Spot, message: &'static str) -> Self {
        self.related.push((spot, message));
        self
    }

    pub fn suggesting(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    /// For a mistake that `mlir-tblgen` lets through.
    pub fn overlooked(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A value, for a message.
pub fn brief(value: Value<'_>) -> String {
    match value.as_record().filter(|record| record.is_anonymous()) {
        Some(record) => format!("`{}<...>`", record.superclasses().next_back().unwrap_or_default()),
        None if value.dag_operator().is_some() => "a dag".to_owned(),
        None => format!("`{value}`"),
    }
}

impl Spot {
    fn field(&self) -> Option<&'static str> {
        match self {
            Self::Record | Self::Def(_) => None,
            Self::Format(_) => Some("assemblyFormat"),
            Self::Field(field) | Self::Value(field, _) | Self::Name(field, _) => Some(field),
        }
    }

    fn origin(&self, record: Record<'_>) -> Option<Origin> {
        match self {
            Self::Record => None,
            Self::Def(name) => {
                Some(Origin { location: record.evaluation().def(name)?.location()?, is_own: false })
            }
            Self::Field(field) => record.origin_of_field(field),
            Self::Format(span) => record.origin_of_text(self.field()?, *span),
            Self::Value(field, path) => record.origin_of_part(field, path, false),
            Self::Name(field, path) => record.origin_of_part(field, path, true),
        }
    }
}

/// The diagnostics of one file.
pub struct Report<'a> {
    path: &'a Arc<Path>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub fn new(path: &'a Arc<Path>) -> Self {
        Self { path, diagnostics: Vec::new() }
    }

    pub fn add(&mut self, record: Record<'_>, finding: &Finding) {
        if self.diagnostics.len() < MOST {
            self.diagnostics.extend(self.located(record, finding));
        }
    }

    pub fn add_duplicate(&mut self, record: Record<'_>, first: Record<'_>, name: &Name) {
        let (Some(location), Some(earlier)) = (record.location(), first.location()) else { return };
        let message = format!("there is already {} named `{}`", name.kind, name.text);
        let mut diagnostic = Diagnostic::new(&DUPLICATE, location.span, message);
        diagnostic.related.push(self.related(earlier, "the first of that name"));
        self.diagnostics.push(diagnostic);
    }

    /// The records of one loop or class may share a mistake.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let mut seen = FxHashSet::default();
        self.diagnostics.retain(|it| seen.insert((it.span, it.message.clone())));
        self.diagnostics
    }

    /// Text that a record inherits may be right for others, so the record is blamed instead.
    fn located(&self, record: Record<'_>, finding: &Finding) -> Option<Diagnostic> {
        let Finding { check, severity, spot, message, related, suggestion } = finding;
        let is_wrong_for_all = **check == FORMAT_SYNTAX;
        let mut diagnostic = match spot.origin(record) {
            Some(Origin { location, is_own })
                if is_own || is_wrong_for_all && location.path == *self.path =>
            {
                Diagnostic::new(check, location.span, message).did_you_mean(suggestion.as_ref())
            }
            elsewhere => {
                let setting = spot.field().and_then(|field| record.origin_of_field(field));
                let span = setting.map(|it| it.location).or_else(|| record.location())?.span;
                let written = elsewhere.map(|it| self.related(it.location, "it is written here"));
                let advised =
                    Diagnostic::new(check, span, message).did_you_mean(suggestion.as_ref());
                Diagnostic { fix: None, related: written.into_iter().collect(), ..advised }
            }
        };
        for (spot, message) in related {
            diagnostic
                .related
                .extend(spot.origin(record).map(|it| self.related(it.location, message)));
        }
        Some(diagnostic.at_most(*severity))
    }

    fn related(&self, Location { path, span }: Location, message: &str) -> Related {
        Related { path: (path != *self.path).then_some(path), span, message: message.to_owned() }
    }
}
