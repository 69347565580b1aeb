//! `check [PATH...]`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Outcome;
use super::common::{Common, obeyed};
use super::output::{self, Checked, Format, Report};
use crate::base::Cancel;
use crate::workspace::{Analysis, FileKind, MLIR_IS_MISSING, Workspaces, disk};

const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders, or `-` for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The path that standard input stands for, which chooses its language and settings
    #[arg(long, value_name = "PATH", default_value = "<stdin>")]
    stdin_name: PathBuf,
    #[command(flatten)]
    common: Common,
}

struct Input {
    /// As it is shown.
    name: PathBuf,
    path: Arc<Path>,
    kind: FileKind,
    is_standard_input: bool,
}

struct Checker {
    workspaces: Workspaces,
    format: Format,
    lacks_mlir: AtomicBool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let Common { sources, format } = &arguments.common;
    let checker =
        Checker { workspaces: sources.workspaces(), format: *format, lacks_mlir: false.into() };
    let (inputs, mut failures) = inputs(arguments, &checker.workspaces);

    let results = inputs.par_iter().map_init(|| None, |last, input| checker.check(input, last));
    let mut reports = Vec::new();
    for result in results.collect::<Vec<_>>() {
        match result {
            Ok(report) => reports.push(report),
            Err(error) => failures.push(error),
        }
    }
    let outcome = match checker.format {
        Format::Text if reports.is_empty() && !failures.is_empty() => Outcome::Failed,
        format => output::print_reports(format, &reports)?,
    };
    if checker.lacks_mlir.load(Ordering::Relaxed) {
        eprintln!("note: {MLIR_IS_MISSING}");
    }
    // One mistake in the settings stops many files.
    let mut said = BTreeSet::new();
    failures.retain(|error| said.insert(format!("{error:#}")));
    Ok(failures.iter().map(output::failure).fold(outcome, Outcome::max))
}

/// Each file once: in the order of the arguments, and by name within a folder.
fn inputs(arguments: &Arguments, workspaces: &Workspaces) -> (Vec<Input>, Vec<anyhow::Error>) {
    let (mut inputs, mut failures) = (Vec::new(), Vec::new());
    for path in &arguments.paths {
        if path.as_os_str() == STANDARD_INPUT {
            inputs.push(Input { is_standard_input: true, ..Input::new(&arguments.stdin_name) });
        } else if disk::is_folder(path) {
            let folder = disk::identity(path);
            let is_wanted = |file: &Path| {
                workspaces.is_checked(&folder.join(file.strip_prefix(path).unwrap_or(file)))
            };
            for file in disk::files_under(path) {
                match file {
                    Ok(file) => inputs.extend(is_wanted(&file).then(|| Input::new(&file))),
                    Err(error) => failures.push(error),
                }
            }
        } else {
            inputs.push(Input::new(path));
        }
    }
    let mut seen = FxHashSet::default();
    inputs.retain(|input| seen.insert(input.path.clone()));
    (inputs, failures)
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

    fn read(&self) -> Result<String> {
        if self.is_standard_input {
            disk::read_standard_input()
        } else {
            disk::read_text(&self.name)
        }
    }
}

impl Checker {
    /// `last_tablegen` is this thread's last .td file, whose includes the next one may share.
    fn check(&self, input: &Input, last_tablegen: &mut Option<Analysis>) -> Result<Report> {
        let (path, cancel) = (&input.path, &Cancel::default());
        let (name, text) = (&input.name.to_string_lossy(), &input.read()?);
        let workspace = &obeyed(self.workspaces.of(path))?;
        let analysis = match input.kind {
            FileKind::Mlir => workspace.analyze_mlir(path, text, None, cancel),
            FileKind::Pdll => workspace.analyze_pdll(path, text, None, cancel),
            FileKind::TableGen => {
                if input.is_standard_input {
                    self.workspaces.set_buffer(path, Some(text.as_str().into()));
                }
                workspace.analyze_tablegen(path, text, last_tablegen.as_ref(), cancel)
            }
        };
        let analysis = analysis.with_context(|| format!("cannot check `{name}`"))?;
        self.lacks_mlir.fetch_or(analysis.lacks_mlir, Ordering::Relaxed);
        let diagnostics = &analysis.diagnostics;
        let report = Report::new(self.format, &Checked { workspace, name, text, diagnostics });
        if input.kind == FileKind::TableGen {
            *last_tablegen = Some(analysis);
        }
        Ok(report)
    }
}
