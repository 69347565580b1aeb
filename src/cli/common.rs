//! The options that subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;

use super::output::Format;
use crate::workspace::{
    Code, Extension, Level, MlirChoice, Pattern, Settings, Workspace, Workspaces, disk,
};

#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct Sources {
    /// Look in DIR for included files, for the project's dialects and for MLIR
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro for TableGen's preprocessor
    #[arg(short = 'D', value_name = "NAME")]
    define: Vec<String>,
    /// The MLIR to use [default: the project's own, the newest installed, or the bundled one]
    #[arg(long, value_name = "DIR|bundled")]
    mlir: Option<MlirChoice>,
    /// Take include folders from a compilation database
    #[arg(long, value_name = "FILE")]
    database: Vec<PathBuf>,
    /// Skip these files and folders
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Pattern>,
    /// Read files with this extension as MLIR too
    #[arg(long, value_name = "EXT")]
    extension: Vec<Extension>,
    /// Set a check to `off`, `hint`, `warning` or `error`
    #[arg(long, value_name = "CODE=SEVERITY", value_parser = crate::workspace::parse_rule)]
    severity: Vec<(Code, Level)>,
}

#[derive(Args)]
pub struct Common {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub sources: Sources,
}

impl Sources {
    pub fn settings(&self) -> Settings {
        Settings {
            mlir: self.mlir.clone(),
            include: self.include.clone(),
            define: self.define.clone(),
            databases: self.database.clone(),
            exclude: self.exclude.clone(),
            extensions: self.extension.clone(),
            severity: self.severity.iter().copied().collect(),
            ..Settings::default()
        }
    }

    /// The current directory stands for an editor's folder.
    pub fn workspaces(&self) -> Workspaces {
        let workspaces = Workspaces::new(self.settings());
        workspaces.change_folders(&[".".into()], &[]);
        workspaces
    }

    /// The workspace of the current directory, and that directory.
    pub fn workspace_here(&self) -> Result<(Arc<Workspace>, Arc<Path>)> {
        let here = disk::identity(Path::new("."));
        Ok((obeyed(self.workspaces().of(&here))?, here))
    }
}

/// Fails if the workspace's settings are wrong.
pub fn obeyed(workspace: Arc<Workspace>) -> Result<Arc<Workspace>> {
    if let Some(problem) = workspace.problem() {
        bail!("{problem}");
    }
    Ok(workspace)
}
