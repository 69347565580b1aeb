//! Analyses one file, for either front end.

mod mlir;
mod pdll;
mod pipelines;
mod tablegen;

use std::path::Path;
use std::sync::Arc;

pub use mlir::MlirFile;
pub use tablegen::TableGenFile;

use super::severity::Comments;
use super::{Code, FileKind, Level, Workspace};
use crate::base::{Cancelled, Diagnostic};
use crate::lit::{Annotations, Expectations, Variables};

pub struct Analysis {
    /// In the order of the text, with the severities that the user chose.
    pub diagnostics: Vec<Diagnostic>,
    /// Some of it went unchecked, for the reason in [`MLIR_IS_MISSING`](super::MLIR_IS_MISSING).
    pub lacks_mlir: bool,
    pub content: Content,
    pub expectations: Expectations,
    /// Those of FileCheck.
    pub variables: Variables,
}

pub enum Content {
    Mlir(Box<MlirFile>),
    TableGen(Arc<TableGenFile>),
    Pdll(Box<crate::pdll::Document>),
}

/// Why there is no analysis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Cancelled,
    TooLarge { limit: usize },
    Binary,
    Bytecode { producer: Option<String> },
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
        let rules = self.config.levels_for(path);
        diagnostics.extend_from_slice(&comments.mistakes);
        diagnostics.retain_mut(|found| {
            let for_file =
                || rules.iter().rfind(|(Code(code), _)| *code == found.check.code).copied();
            let rule = comments.rule_for(found).or_else(for_file);
            let severity = rule.map_or(Some(found.severity), |(_, Level(severity))| severity);
            severity.inspect(|&severity| found.severity = severity).is_some()
        });
        diagnostics.sort_by_key(|found| found.span);
        let lacks_mlir = match &content {
            Content::Mlir(_) => self.lacks_mlir(),
            Content::TableGen(file) => file.lacks_mlir,
            Content::Pdll(document) => document.lacks_mlir,
        };
        Analysis { diagnostics, lacks_mlir, content, expectations, variables }
    }
}

pub(super) fn admit(text: &str, kind: FileKind) -> Result<(), Refusal> {
    /// As it reads once its third byte, which is not UTF-8, has been replaced.
    const BYTECODE_MAGIC: &str = "ML\u{fffd}R";
    let start = &text[..text.floor_char_boundary(1 << 10)];
    if let Some(rest) = start.strip_prefix(BYTECODE_MAGIC) {
        let producer = rest.get(1..).and_then(|it| it.split_once('\0'));
        Err(Refusal::Bytecode { producer: producer.map(|(name, _)| name.to_owned()) })
    } else if start.matches('\0').nth(1).is_some() {
        // LLVM's lexers let a stray one through.
        Err(Refusal::Binary)
    } else if text.len() > kind.size_limit() {
        Err(Refusal::TooLarge { limit: kind.size_limit() })
    } else {
        Ok(())
    }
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
            Self::Bytecode { producer } => {
                let by = producer
                    .as_ref()
                    .map(|it| format!(" from {}", it.escape_debug()))
                    .unwrap_or_default();
                write!(
                    f,
                    "it is MLIR bytecode{by}; `mlir-opt FILE | mlir-analyzer check -` checks its text"
                )
            }
            Self::Binary => f.write_str("it is binary, or text in UTF-16; only UTF-8 is read"),
            Self::TooLarge { limit } => write!(f, "it is larger than {} MiB", limit >> 20),
        }
    }
}

impl std::error::Error for Refusal {}
