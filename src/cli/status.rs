//! `status`

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::common::Common;
use super::{Outcome, output};
use crate::registry::snapshot;
use crate::workspace::{MLIR_IS_MISSING, Origin, Workspace, disk};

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
    lacks_mlir: bool,
    project: PathBuf,
    settings: Option<PathBuf>,
    include_folders: Vec<PathBuf>,
    databases: Vec<Database>,
    cache: Option<PathBuf>,
    project_files: Vec<ProjectFile>,
    passes: usize,
    dialects: Vec<Dialect>,
    ops: usize,
    strict_ops: usize,
}

#[derive(Serialize)]
struct Database {
    path: PathBuf,
    files: usize,
    error: Option<String>,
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
    is_assumed: bool,
    ops: usize,
    strict_ops: usize,
}

pub fn run(Arguments { common }: &Arguments) -> Result<Outcome> {
    let (workspace, here) = common.sources.workspace_here()?;
    let status = Status::of(&workspace, &here);
    output::print(common.format, &status, &status.to_string())?;
    Ok(Outcome::Success)
}

impl Status {
    fn of(workspace: &Workspace, here: &Path) -> Self {
        let (language, installation) = (workspace.language(here), workspace.installation());
        let registry = language.registry();
        let dialects = registry.all_dialects().into_iter();
        let dialects: Vec<_> = dialects
            .map(|dialect| Dialect {
                name: dialect.name.clone(),
                is_upstream: dialect.is_upstream,
                is_assumed: dialect.is_assumed,
                is_incomplete: dialect.incomplete,
                ops: dialect.ops.len(),
                strict_ops: language.strict_ops(&dialect.name),
            })
            .collect();
        let roots = workspace.evaluate_project().into_iter();
        let databases = workspace.databases().iter().map(|database| Database {
            path: database.path.clone(),
            files: database.file_count(),
            error: database.error.clone(),
        });
        Self {
            release: installation.map_or(Some(snapshot::release().into()), |it| it.release.clone()),
            mlir_include: installation.map(|it| it.include.clone()),
            found_by: match installation.map(|it| it.origin) {
                Some(Origin::Setting) => "named in the settings",
                Some(Origin::IncludeFolder) => "in an include folder",
                Some(Origin::Database) => "named in a compilation database",
                Some(Origin::CMakeCache) => "named in a CMake cache",
                Some(Origin::Checkout) => "in the checkout",
                Some(Origin::Bazel) => "fetched by Bazel",
                Some(Origin::Installed) => "the newest installed",
                None => "bundled",
            },
            facts_from: match installation.is_none_or(|it| it.is_snapshot_release()) {
                true => "the bundled snapshot",
                false => "its .td files",
            },
            is_assumed: registry.are_passes_assumed(),
            lacks_mlir: workspace.lacks_mlir(),
            project: workspace.root().to_owned(),
            settings: workspace.settings_file(),
            include_folders: workspace.include_folders().to_vec(),
            databases: databases.collect(),
            cache: workspace.cache_folder().map(Path::to_owned),
            project_files: roots
                .map(|root| ProjectFile {
                    path: root.path.to_path_buf(),
                    error: root.first_error.clone(),
                })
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
            None if self.lacks_mlir => row("", &MLIR_IS_MISSING)?,
            None => row("", &"For descriptions, install MLIR's .td files.")?,
        }
        if self.is_assumed {
            row(
                "",
                &"This version is assumed. Build the project, or name its MLIR with `mlir` or --mlir.",
            )?;
        }
        row("Project", &self.project.display())?;
        self.settings.iter().try_for_each(|file| row("Settings", &file.display()))?;
        for Database { path, files, error } in &self.databases {
            let note =
                error.clone().unwrap_or_else(|| crate::base::count(*files, "file").to_string());
            row("Database", &format!("{} ({note})", path.display()))?;
        }
        for folder in &self.include_folders {
            let note = if disk::is_folder(folder) { "" } else { " (not found)" };
            row("Include folder", &format!("{}{note}", folder.display()))?;
        }
        for file in self.project_files.iter().filter(|_| !self.lacks_mlir) {
            let path = file.path.strip_prefix(&self.project).unwrap_or(&file.path).display();
            row(if file.error.is_some() { "Failed" } else { "Evaluated" }, &path)?;
            if let Some(error) = &file.error {
                row("", error)?;
                row(
                    "",
                    &"Until `check` passes on it, unknown names in its dialects are not reported.",
                )?;
            }
        }
        self.cache.iter().try_for_each(|folder| row("Cache", &folder.display()))?;
        row("Passes", &self.passes)
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sources(f)?;
        writeln!(f, "\n{:20}{:>6}{:>8}  From", "Dialect", "Ops", "Strict")?;
        for Dialect { name, is_upstream, is_incomplete, is_assumed, ops, strict_ops } in
            &self.dialects
        {
            let from = if *is_upstream { "MLIR" } else { "project" };
            let note = match (is_incomplete, *is_assumed && !self.is_assumed) {
                (true, _) => " (incomplete)",
                (_, true) if *is_upstream => " (not built, so partly from the snapshot)",
                (_, true) => " (defined more than once)",
                _ => "",
            };
            writeln!(f, "{name:20}{ops:>6}{strict_ops:>8}  {from}{note}")?;
        }
        let Self { ops, strict_ops, .. } = *self;
        let share = 100.0 * strict_ops as f64 / ops.max(1) as f64;
        writeln!(f, "\n{strict_ops} of {ops} ops ({share:.1}%) are parsed strictly")
    }
}
