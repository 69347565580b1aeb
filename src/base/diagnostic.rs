//! The one diagnostic type. Checks make these; only the front ends render them.

use std::path::Path;
use std::sync::Arc;

use super::{Span, suggest};

/// A kind of finding, with its stable code. Declare these with [`checks!`](crate::checks).
#[derive(Debug, PartialEq, Eq)]
pub struct Check {
    pub code: &'static str,
    pub severity: Severity,
    /// The doc comment of the declaration.
    pub doc: &'static str,
}

/// Declares a layer's checks, and `ALL`, which lists them.
///
/// The doc comment says what the check finds and shows two examples: a fenced block tagged
/// `LANGUAGE,bad`, and one tagged `LANGUAGE,good` that mends it.
#[macro_export]
macro_rules! checks {
    ($($(#[doc = $doc:literal])+ $name:ident = $severity:ident $code:literal;)+) => {
        $(
            $(#[doc = $doc])+
            pub static $name: $crate::base::Check = $crate::base::Check {
                code: $code,
                severity: $crate::base::Severity::$severity,
                doc: concat!($($doc, "\n"),+),
            };
        )+
        pub static ALL: &[&$crate::base::Check] = &[$(&$name),+];
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Hint,
    /// Almost surely a mistake, or a refusal that depends on an assumed MLIR version.
    Warning,
    /// The project's real tool would refuse this.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub check: &'static Check,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
}

/// Another place that a finding involves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// `None` for the file of the diagnostic itself.
    pub path: Option<Arc<Path>>,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// It guesses at nothing, so it can be applied unseen.
    pub is_safe: bool,
}

/// Replaces `span` with `text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// `edits` are in order, and do not overlap.
    pub fn apply<'a>(edits: impl IntoIterator<Item = &'a Self>, text: &str) -> String {
        Self::apply_within(edits, text, (0..text.len()).into())
    }

    /// What the `edits` make of a part of `text` that has them all.
    pub fn apply_within<'a>(
        edits: impl IntoIterator<Item = &'a Self>,
        text: &str,
        part: Span,
    ) -> String {
        let (mut edited, mut done) =
            (String::with_capacity(part.len() as usize), part.start as usize);
        for edit in edits {
            edited.extend([&text[done..edit.span.start as usize], &edit.text]);
            done = edit.span.end as usize;
        }
        edited + &text[done..part.end as usize]
    }
}

impl Diagnostic {
    pub fn new(check: &'static Check, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { check, severity: check.severity, span, message, related: Vec::new(), fix: None }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Lowers the severity to `limit`, if it is higher.
    pub fn at_most(mut self, limit: Severity) -> Self {
        self.severity = self.severity.min(limit);
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { path: None, span, message: message.into() });
        self
    }

    pub fn fix(mut self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        let edits = vec![Edit { span, text: text.into() }];
        self.fix = Some(Fix { title: title.into(), edits, is_safe: false });
        self
    }

    pub fn safe_fix(self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        let mut found = self.fix(title, span, text);
        found.fix.iter_mut().for_each(|fix| fix.is_safe = true);
        found
    }

    /// Offers `replacement` for the diagnostic's whole span, in the message and as a fix.
    pub fn did_you_mean(mut self, replacement: Option<impl AsRef<str>>) -> Self {
        let Some(replacement) = replacement else { return self };
        let replacement = replacement.as_ref();
        self.message.push_str(&format!("; did you mean `{replacement}`?"));
        let span = self.span;
        self.fix(format!("Change to `{replacement}`"), span, replacement)
    }

    /// Offers the candidate nearest to `written`, if one is near.
    pub fn suggest<S: AsRef<str>>(
        self,
        written: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        self.did_you_mean(suggest::nearest(written, candidates))
    }

    /// Moves every span that lies in the diagnostic's own file.
    pub fn map_spans(mut self, map: impl Fn(Span) -> Span) -> Self {
        self.span = map(self.span);
        for related in self.related.iter_mut().filter(|related| related.path.is_none()) {
            related.span = map(related.span);
        }
        for edit in self.fix.iter_mut().flat_map(|fix| &mut fix.edits) {
            edit.span = map(edit.span);
        }
        self
    }
}
