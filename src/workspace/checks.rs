//! The findings that belong to no language.

use crate::base::Check;

crate::checks! {
    /// A `// mlir-analyzer:` comment with an unknown code or severity, which therefore does nothing.
    ///
    /// ```mlir,bad
    /// // mlir-analyzer: unknown-flag=ignore
    /// ```
    ///
    /// ```mlir,good
    /// // mlir-analyzer: unknown-flag=off
    /// ```
    INVALID_SEVERITY_COMMENT = Warning "invalid-severity-comment";

    /// An error from your own `*-opt` tool, which the editor runs on saving if you turn on
    /// [`tools.check-on-save`](tools.md). `check` never gives it.
    TOOL_ERROR = Error "tool-error";
}

/// The checks of every layer, under the name of what they look at.
pub static GROUPS: [(&str, &[&Check]); 7] = [
    ("MLIR", crate::mlir::checks::ALL),
    ("Pipelines and RUN lines", crate::pipeline::checks::ALL),
    ("Lit tests", crate::lit::checks::ALL),
    ("TableGen", crate::tablegen::checks::ALL),
    ("ODS", crate::registry::checks::ALL),
    ("PDLL", crate::pdll::checks::ALL),
    ("Comments and tools", ALL),
];
