//! What checking yields.

use crate::base::{Diagnostic, Span};

/// Both lists are in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    pub diagnostics: Vec<Diagnostic>,
    pub mentions: Vec<Mention>,
}

/// A word that names something.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    pub named: Named,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    /// A known pass or registered pipeline.
    Pass(String),
    /// A known option.
    Option { pass: String, option: String },
    /// The op that a pipeline is nested on, which may be unknown.
    Anchor(String),
}

impl Analysis {
    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.span.touches(offset))
    }

    /// Sorts, and drops the repeats that come from text which is used twice.
    pub(crate) fn normalized(mut self) -> Self {
        self.diagnostics.sort_by(|a, b| {
            (a.span, &a.message, b.severity).cmp(&(b.span, &b.message, a.severity))
        });
        self.diagnostics.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        self.mentions.sort();
        self.mentions.dedup();
        self
    }
}
