//! PDLL: the parser, name resolution and type checking. `docs/pdll.md` says how they work.
//!
//! This layer never reads the disk. Call it on threads with [`STACK_SIZE`](crate::base::STACK_SIZE).

mod check;
pub mod checks;
mod literal;
mod model;
mod ods;
mod syntax;
mod types;

use std::path::Path;
use std::sync::Arc;

pub use model::{
    Access, Include, List, ListKind, Mention, Model, Signature, Symbol, SymbolId, SymbolKind,
    Target,
};
pub use ods::{Ods, OdsConstraint};
pub use syntax::{declared_names, syntax_errors, token};
pub use types::{Element, Type};

use crate::base::{Cancel, Cancelled, Diagnostic, Span};
use crate::mlir::Language;

/// How deep expressions, statements and included files may nest.
pub const NESTING_LIMIT: u32 = 500;

/// What lies outside a file.
pub trait Host {
    fn resolve(&self, includer: &Path, name: &str) -> Option<Arc<Path>>;

    /// The text of a .pdll file.
    fn text(&self, path: &Arc<Path>) -> Option<Arc<str>>;

    /// What each of some .td files defines.
    fn ods(&self, paths: &[Arc<Path>]) -> Vec<Option<Arc<Ods>>>;

    /// Whether a missing include is one of MLIR's, which is itself missing.
    fn is_lack_of_mlir(&self, name: &str) -> bool;

    /// Every dialect of the project, included or not. It may take time.
    fn language(&self, path: &Path) -> Arc<Language>;
}

pub struct Request<'a> {
    pub path: &'a Arc<Path>,
    pub text: &'a str,
    /// The separate inputs in the text.
    pub pieces: &'a [Span],
    pub host: &'a dyn Host,
    /// Of any file. What the two have in common is not parsed again.
    pub previous: Option<&'a Document>,
    pub cancel: &'a Cancel,
}

/// One version of a PDLL file, analysed.
pub struct Document {
    pub model: Model,
    pub diagnostics: Vec<Diagnostic>,
    /// Some include could not be read for lack of MLIR's .td files.
    pub lacks_mlir: bool,
    chunks: syntax::Chunks,
    literals: literal::Verdicts,
}

impl Document {
    pub fn new(request: &Request<'_>) -> Result<Self, Cancelled> {
        let check::Checked { model, mut diagnostics, chunks, literals, lacks_mlir } =
            check::run(request)?;
        let literals = literal::check(request, &literals, &mut diagnostics)?;
        Ok(Self { model, diagnostics, lacks_mlir, chunks, literals })
    }
}
