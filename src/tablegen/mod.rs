//! TableGen: the preprocessor, the parser and the evaluator. `docs/tablegen.md` says how they work.
//!
//! This layer never reads the disk. Call it on threads with [`STACK_SIZE`](crate::base::STACK_SIZE).

mod chain;
pub mod checks;
mod eval;
mod evaluation;
mod json;
mod limits;
mod model;
pub mod names;
mod origin;
mod outline;
mod record;
mod survey;
mod syntax;

use std::path::Path;
use std::sync::Arc;

pub use evaluation::Evaluation;
pub use origin::Origin;
pub use outline::{OutlineItem, OutlineKind, outline};
pub use record::{Record, RecordKey, Value};
pub use survey::{Survey, Word};
pub use syntax::{
    Directive, DirectiveKind, Operator, ParseCache, block_comment_end, directives, included_names,
    is_name, token_spans,
};

use crate::base::{Cancel, Cancelled, Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<Path>,
    pub text: Arc<str>,
}

/// Finds included files.
pub trait Includes: Sync {
    fn include(&self, includer: &Path, name: &str) -> Option<Source>;

    /// Why `include` gave nothing, if the file is there.
    fn unreadable(&self, _includer: &Path, _name: &str) -> Option<String> {
        None
    }
}

pub struct Request<'a> {
    pub root: Source,
    /// Macros that are defined from the start.
    pub defines: &'a [String],
    pub includes: &'a dyn Includes,
    pub cache: &'a ParseCache,
    /// An evaluation with the same cache, of any root. Its statements are reused where they can be.
    pub previous: Option<&'a Evaluation>,
    pub cancel: &'a Cancel,
}

pub fn evaluate(request: Request<'_>) -> Result<Evaluation, Cancelled> {
    let Request { root, defines, includes, cache, previous, cancel } = request;
    cancel.check()?;
    let inclusions = syntax::preprocess(&root, defines, Some(includes), cache);
    let results = eval::run(&inclusions, previous.map(Evaluation::results), cancel)?;
    Ok(Evaluation::new(inclusions, results))
}

/// The syntax errors of one file, read with no macro defined and without its includes.
pub fn syntax_diagnostics(source: &Source, cache: &ParseCache) -> Vec<Diagnostic> {
    let inclusions = syntax::preprocess(source, &[], None, cache);
    let mut errors: Vec<_> = inclusions.iter().flat_map(syntax::Inclusion::all_errors).collect();
    errors.sort_by_key(|error| error.span);
    errors
}

/// The directives of a file's preprocessor, with the text that they hide if no macro is defined.
pub fn preprocessed_away(source: &Source, cache: &ParseCache) -> Vec<Span> {
    let inclusions = syntax::preprocess(source, &[], None, cache);
    let active = inclusions.iter().flat_map(|it| it.variant.active().windows(2));
    active.map(|pair| Span::new(pair[0].end, pair[1].start)).collect()
}
