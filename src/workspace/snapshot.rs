//! Generates the bundled snapshot from an installed MLIR.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Workspace;
use crate::registry::pass::ToolFacts;
use crate::registry::snapshot;

impl Workspace {
    /// This runs the installation's `mlir-opt`, to learn the passes that exist only in C++.
    pub fn generate_snapshot(&self) -> Result<String> {
        let installation = self.installation().context("no MLIR was found; give `--mlir DIR`")?;
        let release = installation.release.as_deref().context("the MLIR states no release")?;
        let opt = installation.include.with_file_name("bin").join("mlir-opt");
        let mut tool = ToolFacts::parse(&run(&opt, "--help-hidden")?, &run(&opt, "--list-passes")?);
        let probe = Command::new(&opt).args(tool.list_probe()).output();
        let probe = probe.with_context(|| format!("cannot run `{}`", opt.display()))?;
        tool.mark_lists(&String::from_utf8_lossy(&probe.stderr));
        let roots = self.upstream_library(installation).everything().into_iter().map(|root| {
            let name = root.path.strip_prefix(&installation.include).unwrap_or(&root.path);
            (name.to_string_lossy().replace('\\', "/"), root.definitions.clone())
        });
        Ok(snapshot::write(release, &roots.collect::<Vec<_>>(), &tool))
    }
}

fn run(program: &Path, flag: &str) -> Result<String> {
    let failed = || format!("`{} {flag}` failed", program.display());
    let output = Command::new(program).arg(flag).output().with_context(failed)?;
    ensure!(output.status.success(), failed());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
