//! What checking yields.

use serde::{Deserialize, Serialize};

use super::Mapped;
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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Named {
    /// A known pass or registered pipeline.
    Pass(String),
    /// A known option.
    Option { pass: String, option: String },
    /// The op that a pipeline is nested on, which may be unknown.
    Anchor(String),
    /// A flag of `mlir-opt` that is no pass.
    Flag(String),
}

impl Named {
    /// The name as it is written.
    pub fn word(&self) -> &str {
        let (Self::Pass(word)
        | Self::Option { option: word, .. }
        | Self::Anchor(word)
        | Self::Flag(word)) = self;
        word
    }
}

impl Analysis {
    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.span.touches(offset))
    }

    /// Adds the findings of another part of the text.
    pub fn extend(&mut self, other: Self) {
        self.diagnostics.extend(other.diagnostics);
        self.mentions.extend(other.mentions);
    }

    /// Moves what was found in `checked` to where that is written in `file`.
    pub(crate) fn relocated(self, checked: &Mapped, file: &str) -> Self {
        let diagnostics = self.diagnostics.into_iter().map(|it| checked.relocate(it, file));
        let located = |it: Mention| Mention { span: checked.locate(it.span, file), ..it };
        let mentions = self.mentions.into_iter().map(located).collect();
        Self { diagnostics: diagnostics.collect(), mentions }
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
