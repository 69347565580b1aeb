//! The files that a command is given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::workspace::{FileKind, Saved, Workspaces, disk};

const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct Paths {
    /// Files, folders, or `-` for standard input [default: `.`, or with --stdin-name, `-`]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The path that standard input stands for, which chooses its language and settings
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
    /// Skip excluded files even if they are named, as a commit hook needs
    #[arg(long)]
    force_exclude: bool,
}

pub struct Input {
    /// As it is shown.
    pub name: PathBuf,
    pub path: Arc<Path>,
    pub kind: FileKind,
    pub is_standard_input: bool,
}

impl Paths {
    /// Does `work` on all files in parallel, with a state for each thread. The results are in the
    /// order of the arguments, and by name within a folder.
    pub fn map<S: Default, T: Send>(
        &self,
        workspaces: &Workspaces,
        work: impl Fn(&Input, &mut S) -> Result<T> + Sync,
    ) -> (Vec<T>, Vec<anyhow::Error>) {
        let (inputs, mut failures) = self.inputs(workspaces);
        let bar = progress_bar(inputs.len());
        let results = inputs.par_iter().map_init(S::default, |state, input| work(input, state));
        let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
        bar.finish_and_clear();
        let results = results.into_iter().filter_map(|it| it.map_err(|it| failures.push(it)).ok());
        let results = results.collect();
        // One mistake in the settings stops many files.
        let mut said = FxHashSet::default();
        failures.retain(|error| said.insert(format!("{error:#}")));
        (results, failures)
    }

    fn inputs(&self, workspaces: &Workspaces) -> (Vec<Input>, Vec<anyhow::Error>) {
        let (mut inputs, mut failures) = (Vec::new(), Vec::new());
        let default = [if self.stdin_name.is_some() { STANDARD_INPUT } else { "." }.into()];
        for path in if self.paths.is_empty() { &default[..] } else { &self.paths } {
            if path.as_os_str() == STANDARD_INPUT {
                let name = self.stdin_name.as_deref().unwrap_or("<stdin>".as_ref());
                inputs.push(Input { is_standard_input: true, ..Input::new(name) });
            } else if disk::is_folder(path) {
                let folder = disk::identity(path);
                workspaces.add_given_folder(&folder);
                let is_wanted = |file: &Path| {
                    workspaces.is_checked(&folder.join(file.strip_prefix(path).unwrap_or(file)))
                };
                for file in disk::files_under(path) {
                    match file {
                        Ok(file) => inputs.extend(is_wanted(&file).then(|| Input::new(&file))),
                        Err(error) => failures.push(error),
                    }
                }
            } else if !self.force_exclude || workspaces.is_checked(&disk::identity(path)) {
                inputs.push(Input::new(path));
            }
        }
        let mut seen = FxHashSet::default();
        inputs.retain(|input| seen.insert(input.path.clone()));
        (inputs, failures)
    }
}

/// It is drawn only if standard error is a terminal.
fn progress_bar(files: usize) -> ProgressBar {
    match ProgressStyle::with_template("{bar:40} {pos}/{len} files") {
        Ok(style) if files > 1 => ProgressBar::new(files as u64).with_style(style),
        _ => ProgressBar::hidden(),
    }
}

impl Input {
    fn new(name: &Path) -> Self {
        Self {
            name: name.strip_prefix(".").unwrap_or(name).to_owned(),
            path: disk::identity(name),
            kind: FileKind::of(name).unwrap_or(FileKind::Mlir),
            is_standard_input: false,
        }
    }

    /// A file that is named is read as MLIR whatever it is, but only one that says so is changed.
    pub fn ensure_known_kind(&self, workspaces: &Workspaces) -> Result<()> {
        let is_known =
            self.is_standard_input || workspaces.has_known_kind(&std::path::absolute(&self.name)?);
        ensure!(
            is_known,
            "cannot change `{}`: it is no .mlir, .td or .pdll file; `--extension` adds others",
            self.name.display()
        );
        Ok(())
    }

    pub fn read(&self) -> Result<Saved> {
        if self.is_standard_input { disk::read_standard_input() } else { disk::read(&self.name) }
    }
}
