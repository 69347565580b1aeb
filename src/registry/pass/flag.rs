//! What a flag of `mlir-opt` accepts.

use serde::{Deserialize, Serialize};

use super::ValueType;
use crate::registry::is_default;

/// The flags of the driver itself. Those of MLIR's libraries start with `mlir-`.
const DRIVER_FLAGS: [&str; 22] = [
    "allow-unregistered-dialect",
    "dump-pass-pipeline",
    "elide-resource-data-from-bytecode",
    "emit-bytecode",
    "emit-bytecode-version",
    "irdl-file",
    "list-passes",
    "load-dialect-plugin",
    "load-pass-plugin",
    "log-actions-to",
    "log-mlir-actions-filter",
    "no-implicit-module",
    "o",
    "output-split-marker",
    "pass-pipeline",
    "profile-actions-to",
    "run-reproducer",
    "show-dialects",
    "split-input-file",
    "verify-diagnostics",
    "verify-each",
    "verify-roundtrip",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FlagDef {
    #[serde(skip_serializing_if = "is_default")]
    pub takes: FlagValue,
    #[serde(skip_serializing_if = "is_default")]
    pub value: ValueType,
    /// It takes several values, separated by commas.
    #[serde(skip_serializing_if = "is_default")]
    pub is_list: bool,
}

/// How a flag takes its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlagValue {
    /// After `=`, or not at all.
    #[default]
    Optional,
    /// After `=`, or as the next argument.
    Required,
    Refused,
}

impl FlagDef {
    pub fn is_switch(&self) -> bool {
        self.value == ValueType::Bool
    }

    /// Whether a flag concerns MLIR. Most are those of LLVM's back ends, which are only linked in.
    pub fn is_mlirs(name: &str) -> bool {
        name.starts_with("mlir-") || name.starts_with("remark") || DRIVER_FLAGS.contains(&name)
    }
}
