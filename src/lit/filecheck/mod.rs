//! FileCheck's directives and variables.

mod dead;
mod directive;
mod pattern;
mod prose;
mod rename;
mod runs;
mod spelling;
mod variables;

pub use rename::RenameError;
pub use variables::Variables;

use super::Script;
use crate::base::Diagnostic;

/// Finds the directives that FileCheck skips or cannot evaluate, and resolves the variables.
pub(super) fn check(script: &Script, found: &mut Vec<Diagnostic>) -> Variables {
    let Some(runs) = runs::read(script) else { return Variables::default() };
    let directives = directive::find(script.text, &runs);
    dead::check(script, &runs, &directives, found);
    Variables::resolve(script.text, &runs, &directives, found)
}
