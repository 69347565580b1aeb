//! `check [PATH...]`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Outcome;
use super::common::Common;
use super::output::{self, Checked, Format, Report};
use crate::base::Cancel;
use crate::mlir::Language;
use crate::workspace::{Analysis, FileKind, Workspace, disk};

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
    is_standard_input: bool,
}

struct Checker<'a> {
    workspace: &'a Workspace,
    /// Only if some input is MLIR.
    language: Option<Arc<Language>>,
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (inputs, mut failures) = inputs(arguments);
    let named = arguments.paths.iter().map(|path| match path.as_os_str() == STANDARD_INPUT {
        true => arguments.stdin_name.as_path(),
        false => path,
    });
    let workspace = &arguments.common.workspace(&named.collect::<Vec<_>>())?;
    let has_mlir = inputs.iter().any(|input| input.kind() == FileKind::Mlir);
    let language = has_mlir.then(|| workspace.language());
    let checker = Checker { workspace, language, format: arguments.common.format };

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
    // One mistake in the settings stops many files.
    let mut said = BTreeSet::new();
    failures.retain(|error| said.insert(format!("{error:#}")));
    Ok(failures.iter().map(output::failure).fold(outcome, Outcome::max))
}

/// Each file once: in the order of the arguments, and by name within a folder.
fn inputs(arguments: &Arguments) -> (Vec<Input>, Vec<anyhow::Error>) {
    let (mut inputs, mut failures) = (Vec::new(), Vec::new());
    let mut add = |name: &Path, is_standard_input| {
        let name = name.strip_prefix(".").unwrap_or(name).to_owned();
        inputs.push(Input { path: disk::identity(&name), name, is_standard_input });
    };
    for path in &arguments.paths {
        if path.as_os_str() == STANDARD_INPUT {
            add(&arguments.stdin_name, true);
            continue;
        }
        for file in disk::source_files(path) {
            match file {
                Ok(file) => add(&file, false),
                Err(error) => failures.push(error),
            }
        }
    }
    let mut seen = FxHashSet::default();
    inputs.retain(|input| seen.insert(input.path.clone()));
    (inputs, failures)
}

impl Input {
    fn kind(&self) -> FileKind {
        FileKind::of(&self.name).unwrap_or(FileKind::Mlir)
    }

    fn read(&self) -> Result<String> {
        if self.name.extension().is_some_and(|it| it == "mlirbc") {
            bail!("cannot check `{}`: bytecode is not read", self.name.display());
        }
        if self.is_standard_input {
            disk::read_standard_input()
        } else {
            disk::read_text(&self.name)
        }
    }
}

impl Checker<'_> {
    /// `last_tablegen` is this thread's last .td file, whose includes the next one may share.
    fn check(&self, input: &Input, last_tablegen: &mut Option<Analysis>) -> Result<Report> {
        let (workspace, path, cancel) = (self.workspace, &input.path, &Cancel::default());
        let (name, text) = (&input.name.to_string_lossy(), &input.read()?);
        let analysis = match (input.kind(), &self.language) {
            (FileKind::Mlir, Some(language)) => {
                workspace.analyze_mlir(language, path, text, None, cancel)
            }
            (FileKind::Pdll, _) => workspace.analyze_pdll(path, text),
            _ => {
                if input.is_standard_input {
                    workspace.set_buffer(path, Some(text.as_str().into()));
                }
                workspace.analyze_tablegen(path, text, last_tablegen.as_ref(), cancel)
            }
        };
        let analysis = analysis.with_context(|| format!("cannot check `{name}`"))?;
        if let Some(error) = analysis.config_error {
            bail!(error);
        }
        let diagnostics = &analysis.diagnostics;
        let report = Report::new(self.format, &Checked { workspace, name, text, diagnostics });
        if input.kind() == FileKind::TableGen {
            *last_tablegen = Some(analysis);
        }
        Ok(report)
    }
}
