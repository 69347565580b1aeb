//! Settings, as `mlir-analyzer.toml`, an editor and the command line all give them.

mod config;
mod words;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

pub use config::CONFIG_FILE;
pub(super) use config::{Config, Layer};
pub use words::{Code, Extension, Level, MlirChoice, Pattern};

/// Settings of mlir-analyzer. Paths are relative to the folder of this file.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "mlir-analyzer.toml"))]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Makes this folder a project of its own, whatever checkout it is in.
    #[serde(default)]
    pub root: bool,
    /// MLIR's installation, source tree or include folder, or `bundled`.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub mlir: Option<MlirChoice>,
    /// Folders to search for included files and for dialects.
    #[serde(default)]
    pub include: Vec<PathBuf>,
    /// Macros for TableGen's preprocessor.
    #[serde(default)]
    pub define: Vec<String>,
    /// Compilation databases, such as `build/tablegen_compile_commands.yml`.
    #[serde(default)]
    pub databases: Vec<PathBuf>,
    /// Globs of files and folders that are neither checked nor searched for definitions.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub exclude: Vec<Pattern>,
    /// More extensions of MLIR files, such as `.ttir`.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub extensions: Vec<Extension>,
    /// The severity of checks, by their code.
    #[serde(default)]
    #[cfg_attr(test, schemars(schema_with = "tests::severities"))]
    pub severity: BTreeMap<Code, Level>,
    /// Severities for some paths. A later one wins.
    #[serde(default, rename = "override")]
    pub overrides: Vec<Override>,
    #[cfg_attr(test, schemars(skip))]
    pub tools: Option<super::Tools>,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// Globs of files and folders.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    paths: Vec<Pattern>,
    #[cfg_attr(test, schemars(schema_with = "tests::severities"))]
    severity: BTreeMap<Code, Level>,
}

#[cfg(test)]
mod tests {
    use schemars::{Schema, SchemaGenerator, json_schema};

    use super::*;

    pub fn severities(_: &mut SchemaGenerator) -> Schema {
        let codes: Vec<_> = Code::all().map(|check| check.code).collect();
        json_schema!({
            "type": "object",
            "propertyNames": { "enum": codes },
            "additionalProperties": { "enum": Level::ALL.map(Level::name) },
        })
    }

    #[test]
    fn the_schema_is_fresh() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/mlir-analyzer.schema.json");
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        let schema = generator.into_root_schema_for::<Settings>();
        let schema = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if std::env::var_os("MLIR_ANALYZER_GENERATE").is_some() {
            std::fs::write(path, &schema).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == schema, "run `scripts/generate docs`");
    }
}
