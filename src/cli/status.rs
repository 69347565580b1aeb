//! `status`

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::common::Common;
use super::{Outcome, output};
use crate::registry::snapshot;
use crate::workspace::{Origin, Workspace, disk};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Status {
    release: Option<String>,
    mlir_include: Option<PathBuf>,
    found_by: &'static str,
    facts_from: &'static str,
    is_assumed: bool,
    folders: Vec<PathBuf>,
    include_folders: Vec<PathBuf>,
    project_files: Vec<ProjectFile>,
    passes: usize,
    dialects: Vec<Dialect>,
    ops: usize,
    strict_ops: usize,
}

#[derive(Serialize)]
struct ProjectFile {
    path: PathBuf,
    error: Option<String>,
}

#[derive(Serialize)]
struct Dialect {
    name: String,
    is_upstream: bool,
    is_incomplete: bool,
    ops: usize,
    strict_ops: usize,
}

pub fn run(Arguments { common }: &Arguments) -> Result<Outcome> {
    let status = Status::of(&common.workspace(&[])?);
    output::print(common.format, &status, &status.to_string())?;
    Ok(Outcome::Success)
}

impl Status {
    fn of(workspace: &Workspace) -> Self {
        let (language, installation) = (workspace.language(), workspace.installation());
        let registry = language.registry();
        let dialects = registry.dialect_names().filter_map(|name| registry.dialect(name));
        let dialects: Vec<_> = dialects
            .map(|dialect| Dialect {
                name: dialect.name.clone(),
                is_upstream: registry.is_upstream(&dialect.name),
                is_incomplete: dialect.incomplete,
                ops: dialect.ops.len(),
                strict_ops: language.strict_ops(&dialect.name),
            })
            .collect();
        let roots = workspace.project_roots().into_iter();
        Self {
            release: installation.map_or(Some(snapshot::release().into()), |it| it.release.clone()),
            mlir_include: installation.map(|it| it.include.clone()),
            found_by: match installation.map(|it| it.origin) {
                Some(Origin::Setting) => "given with --mlir",
                Some(Origin::IncludeFolder) => "given with -I",
                Some(Origin::Installed) => "the newest installed",
                None => "bundled",
            },
            facts_from: match installation.is_none_or(|it| it.is_snapshot_release()) {
                true => "the bundled snapshot",
                false => "its .td files",
            },
            is_assumed: registry.are_passes_assumed(),
            folders: workspace.options().folders.clone(),
            include_folders: workspace.options().include_folders.clone(),
            project_files: roots
                .map(|root| ProjectFile { path: root.path.to_path_buf(), error: root.first_error })
                .collect(),
            passes: registry.passes().iter().count(),
            ops: dialects.iter().map(|dialect| dialect.ops).sum(),
            strict_ops: dialects.iter().map(|dialect| dialect.strict_ops).sum(),
            dialects,
        }
    }

    fn sources(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |heading: &str, value: &dyn Display| writeln!(f, "{heading:16}{value}");
        let release = self.release.as_deref().unwrap_or("unknown release");
        row("MLIR", &format!("{release} ({}), read from {}", self.found_by, self.facts_from))?;
        match &self.mlir_include {
            Some(include) => row("", &include.display())?,
            None => row("", &"For descriptions and your own dialects, install MLIR's .td files.")?,
        }
        if self.is_assumed {
            row("", &"This version is assumed. Name the project's own with --mlir or -I.")?;
        }
        for folder in &self.folders {
            row("Project", &folder.display())?;
        }
        for folder in &self.include_folders {
            let note = if disk::is_folder(folder) { "" } else { " (not found)" };
            row("Include folder", &format!("{}{note}", folder.display()))?;
        }
        for file in &self.project_files {
            row(if file.error.is_some() { "Failed" } else { "Evaluated" }, &file.path.display())?;
            file.error.iter().try_for_each(|error| row("", error))?;
        }
        row("Passes", &self.passes)
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sources(f)?;
        writeln!(f, "\n{:20}{:>6}{:>8}  From", "Dialect", "Ops", "Strict")?;
        for Dialect { name, is_upstream, is_incomplete, ops, strict_ops } in &self.dialects {
            let from = if *is_upstream { "MLIR" } else { "project" };
            let note = if *is_incomplete { " (incomplete)" } else { "" };
            writeln!(f, "{name:20}{ops:>6}{strict_ops:>8}  {from}{note}")?;
        }
        let Self { ops, strict_ops, .. } = *self;
        let share = 100.0 * strict_ops as f64 / ops.max(1) as f64;
        writeln!(f, "\n{strict_ops} of {ops} ops ({share:.1}%) are parsed strictly")
    }
}
