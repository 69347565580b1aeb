//! Checks pass pipelines and pass options as `mlir-opt` reads them.

mod analysis;
mod anchors;
mod checker;
pub mod checks;
mod environment;
mod numbers;
mod options;
mod registry_ops;
mod syntax;
mod text;
mod values;

pub use analysis::{Analysis, Mention, Named};
pub(crate) use checker::{Checker, MOST_DIAGNOSTICS};
pub use environment::{Environment, Ops};
pub(crate) use environment::{MODULE, Tool};
pub use syntax::NESTING_LIMIT;
pub(crate) use text::{HOLE, Text};

/// Checks one `--pass-pipeline` value, as `mlir-opt` would run it on a module.
pub fn check(text: &str, env: &Environment) -> Analysis {
    let mut checker = Checker::new(env, Tool::MLIR_OPT);
    checker.pipeline(Text::new(text));
    checker.finish()
}
