//! Checks pass pipelines and pass options as `mlir-opt` reads them.

mod analysis;
mod anchors;
mod checker;
pub mod checks;
mod embedded;
mod environment;
mod flags;
mod mapped;
mod numbers;
mod options;
mod prefix;
mod registry_ops;
mod syntax;
mod text;
mod unmatched;
mod values;

pub use analysis::{Analysis, Mention, Named};
pub(crate) use anchors::ANY;
pub(crate) use checker::{Checker, MOST_DIAGNOSTICS};
pub(crate) use embedded::Embedded;
pub use environment::{Environment, Input, Ops};
pub(crate) use environment::{MODULE, Tool};
pub(crate) use mapped::Mapped;
pub use prefix::{Expected, Prefix};
pub use syntax::NESTING_LIMIT;
pub(crate) use text::{CURSOR, HOLE, Text};
pub(crate) use values::bool_value;

/// Checks one `--pass-pipeline` value, as `mlir-opt` would run it on a module.
pub fn check(text: &str, env: &Environment) -> Analysis {
    let mut checker = Checker::new(env, Tool::MLIR_OPT);
    checker.pipeline(Text::new(text));
    checker.finish()
}
