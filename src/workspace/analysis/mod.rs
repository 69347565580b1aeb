//! Analyses one file, for either front end.

mod mlir;
mod pdll;
mod pipelines;
mod tablegen;

use std::path::Path;

pub use mlir::MlirFile;
pub use tablegen::TableGenFile;

use super::Workspace;
use super::severity::Comments;
use crate::base::{Cancelled, Diagnostic};
use crate::lit::{Annotations, Expectations, Variables};
use crate::mlir::SIZE_LIMIT;

pub struct Analysis {
    /// In the order of the text, with the severities that the user chose.
    pub diagnostics: Vec<Diagnostic>,
    /// Why the file's `mlir-analyzer.toml` was not obeyed.
    pub config_error: Option<String>,
    pub content: Content,
    pub expectations: Expectations,
    /// Those of FileCheck.
    pub variables: Variables,
}

pub enum Content {
    Mlir(Box<MlirFile>),
    TableGen(Box<TableGenFile>),
    /// Only its comments are read.
    Pdll,
}

/// Why there is no analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Cancelled,
    TooLarge,
}

impl Workspace {
    fn analysis(
        &self,
        path: &Path,
        content: Content,
        mut diagnostics: Vec<Diagnostic>,
        comments: &Comments,
        annotations: Annotations,
    ) -> Analysis {
        let Annotations { expectations, variables, diagnostics: dead_lines } = annotations;
        diagnostics.extend(dead_lines);
        let configured = self.configs.rules_for(path);
        let rules = configured.as_deref().unwrap_or_default();
        diagnostics.extend_from_slice(&comments.mistakes);
        diagnostics.retain_mut(|found| {
            let for_file =
                || rules.iter().rfind(|rule| rule.check.code == found.check.code).copied();
            let rule = comments.rule_for(found).or_else(for_file);
            let severity = rule.map_or(Some(found.severity), |rule| rule.severity);
            severity.inspect(|&severity| found.severity = severity).is_some()
        });
        diagnostics.sort_by_key(|found| found.span);
        Analysis { diagnostics, config_error: configured.err(), content, expectations, variables }
    }
}

fn admit(text: &str) -> Result<(), Refusal> {
    if text.len() > SIZE_LIMIT { Err(Refusal::TooLarge) } else { Ok(()) }
}

impl From<Cancelled> for Refusal {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Cancelled => Cancelled.fmt(f),
            Self::TooLarge => write!(f, "the file is larger than {} MiB", SIZE_LIMIT >> 20),
        }
    }
}

impl std::error::Error for Refusal {}
