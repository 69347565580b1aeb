//! The options that subcommands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::output::Format;
use crate::workspace::{MlirChoice, Options, Workspace, project_of};

#[derive(Args)]
pub struct Sources {
    /// Look in DIR for included files, for the project's dialects and for MLIR
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Define a macro for TableGen's preprocessor
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
    /// The MLIR to use [default: one in an -I folder, the newest installed, or the bundled one]
    #[arg(long, value_name = "DIR|bundled")]
    mlir: Option<PathBuf>,
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    sources: Sources,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

impl Sources {
    pub fn options(&self) -> Options {
        Options {
            folders: Vec::new(),
            include_folders: self.include_folders.clone(),
            defines: self.defines.clone(),
            mlir: match &self.mlir {
                None => MlirChoice::Automatic,
                Some(word) if word.as_os_str() == "bundled" => MlirChoice::Bundled,
                Some(folder) => MlirChoice::Folder(folder.clone()),
            },
        }
    }
}

impl Common {
    /// The workspace of the current directory's project and of the projects of `paths`.
    pub fn workspace(&self, paths: &[&Path]) -> Result<Workspace> {
        let folders = [Path::new(".")].iter().chain(paths).map(|path| project_of(path)).collect();
        Workspace::new(Options { folders, ..self.sources.options() })
    }
}
