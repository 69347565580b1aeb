//! `check [PATH...]`

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};

use super::common::{Sources, obeyed};
use super::fix::Mended;
use super::inputs::{Input, Paths};
use super::output::{Checked, Report, Reporting};
use super::{Outcome, fix};
use crate::base::Cancel;
use crate::workspace::{Analysis, FileKind, MLIR_IS_MISSING, Workspace, Workspaces, disk};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Apply the fixes that guess at nothing, and report what is left
    #[arg(long)]
    fix: bool,
    /// Apply the other fixes too, such as the nearest name for an unknown one
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    sources: Sources,
}

struct Checker<'a> {
    arguments: &'a Arguments,
    workspaces: Workspaces,
    lacks_mlir: AtomicBool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspaces = arguments.sources.workspaces();
    let checker = Checker { arguments, workspaces, lacks_mlir: false.into() };
    let (reports, failures) =
        arguments.paths.map(&checker.workspaces, |input, last| checker.check(input, last));
    let outcome = arguments.reporting.print(&reports, &failures);
    if checker.lacks_mlir.load(Ordering::Relaxed) {
        eprintln!("note: {MLIR_IS_MISSING}");
    }
    outcome
}

impl Checker<'_> {
    /// `last_tablegen` is this thread's last .td file, whose includes the next one may share.
    fn check(&self, input: &Input, last_tablegen: &mut Option<Analysis>) -> Result<Report> {
        ensure!(
            !(input.is_standard_input && self.arguments.fix),
            "`--fix` changes files, so it cannot take standard input"
        );
        let (name, saved) = (&input.name.to_string_lossy(), input.read()?);
        let workspace = &obeyed(self.workspaces.of(&input.path))?;
        let analyze = |text: &str| {
            let analysis = self.analyze(workspace, input, text, last_tablegen.as_ref());
            analysis.with_context(|| format!("cannot check `{name}`"))
        };
        let mut mended = Mended { analysis: analyze(&saved.text)?, text: None, fixed: 0 };
        if self.arguments.fix {
            mended = fix::mend(&saved.text, mended.analysis, self.arguments.unsafe_fixes, analyze)?;
        }
        let Mended { analysis, text: mended, fixed } = mended;
        if let Some(mended) = &mended {
            input.ensure_known_kind(&self.workspaces)?;
            disk::rewrite(&input.name, &saved, mended)?;
        }
        self.lacks_mlir.fetch_or(analysis.lacks_mlir, Ordering::Relaxed);
        let (text, diagnostics) = (mended.as_ref().unwrap_or(&saved.text), &analysis.diagnostics);
        let mut report =
            self.arguments.reporting.report(&Checked { workspace, name, text, diagnostics });
        report.tally.fixed = fixed;
        if !input.is_standard_input && !self.arguments.fix {
            report.tally.fixable = diagnostics.iter().filter_map(fix::safe).count();
        }
        if input.kind == FileKind::TableGen {
            *last_tablegen = Some(analysis);
        }
        Ok(report)
    }

    fn analyze(
        &self,
        workspace: &Workspace,
        input: &Input,
        text: &str,
        last_tablegen: Option<&Analysis>,
    ) -> Result<Analysis> {
        let (path, cancel) = (&input.path, &Cancel::default());
        Ok(match input.kind {
            FileKind::Mlir => workspace.analyze_mlir(path, text, None, cancel),
            FileKind::Pdll => workspace.analyze_pdll(path, text, None, cancel),
            FileKind::TableGen => {
                // A fragment is read again through the file that includes it.
                let is_mended = || workspace.source(path).is_none_or(|it| *it.text != *text);
                if input.is_standard_input || self.arguments.fix && is_mended() {
                    self.workspaces.set_buffer(path, Some(text.into()));
                }
                workspace.analyze_tablegen(path, text, last_tablegen, cancel)
            }
        }?)
    }
}
