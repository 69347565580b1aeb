//! Runs the user's own MLIR tools: with no shell, within limits, and never from a project's folder
//! unless the user named that path.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::base::Cancel;
use crate::registry::snapshot;

const DEFAULT_SECONDS: u64 = 30;
const LARGEST_OUTPUT: u64 = 1 << 30;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Only an editor or a flag gives these. A project's own file cannot.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
pub struct Tools {
    /// By the name that RUN lines use, such as `mlir-opt`.
    pub paths: BTreeMap<String, PathBuf>,
    pub check_on_save: bool,
    pub timeout_seconds: Option<u64>,
}

pub struct ToolOutput {
    pub succeeded: bool,
    pub output: Vec<u8>,
    /// What it wrote to standard error.
    pub messages: String,
}

impl Tools {
    /// With `other` on top.
    pub(super) fn and(mut self, other: &Tools) -> Self {
        self.paths.extend(other.paths.clone());
        self.check_on_save |= other.check_on_save;
        Self { timeout_seconds: other.timeout_seconds.or(self.timeout_seconds), ..self }
    }

    /// Runs the tool `name` on `input`, in `folder` if that exists. It fails only if the tool
    /// cannot be started, or has to be stopped.
    pub fn run(
        &self,
        name: &str,
        arguments: &[String],
        input: &[u8],
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<ToolOutput> {
        let program = self.find(name)?;
        // Files, unlike pipes, cannot fill up or be held open by a process that it leaves behind.
        let [mut stdin, mut stdout, mut stderr] =
            [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input).and_then(|()| stdin.rewind())?;
        let mut command = Command::new(&program);
        command
            .args(arguments)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        if folder.is_dir() {
            command.current_dir(folder);
        }
        let mut child =
            command.spawn().with_context(|| format!("cannot run `{}`", program.display()))?;
        let succeeded = self.wait(&mut child, [&stdout, &stderr], cancel).inspect_err(|_| {
            let _ = child.kill().and_then(|()| child.wait());
        });
        Ok(ToolOutput {
            succeeded: succeeded.with_context(|| format!("`{name}` was stopped"))?,
            output: contents(&mut stdout)?,
            messages: String::from_utf8_lossy(&contents(&mut stderr)?).into_owned(),
        })
    }

    fn wait(&self, child: &mut Child, outputs: [&File; 2], cancel: &Cancel) -> Result<bool> {
        let (start, seconds) = (Instant::now(), self.timeout_seconds.unwrap_or(DEFAULT_SECONDS));
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status.success());
            }
            cancel.check()?;
            ensure!(
                start.elapsed().as_secs() < seconds,
                "it took over {seconds} s; `tools.timeout-seconds` allows more"
            );
            for output in outputs {
                ensure!(
                    output.metadata()?.len() <= LARGEST_OUTPUT,
                    "it printed over {} MiB",
                    LARGEST_OUTPUT >> 20
                );
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// A relative path, in the settings or on `PATH`, would lead into whatever project is open.
    fn find(&self, name: &str) -> Result<PathBuf> {
        let names = match self.paths.get(name) {
            Some(path) if path.is_absolute() => return Ok(path.clone()),
            Some(path) if path.components().count() == 1 => vec![path.display().to_string()],
            Some(path) => {
                bail!("the path of `{name}` must be absolute, but it is `{}`", path.display())
            }
            None => {
                let major = snapshot::release().split('.').next().unwrap_or_default();
                vec![name.to_owned(), format!("{name}-{major}")]
            }
        };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders: Vec<_> = std::env::split_paths(&path).filter(|it| it.is_absolute()).collect();
        let files = names.iter().map(|name| format!("{name}{}", std::env::consts::EXE_SUFFIX));
        let mut candidates =
            files.flat_map(|file| folders.iter().map(move |folder| folder.join(&file)));
        candidates.find(|it| it.is_file()).with_context(|| {
            format!("`{name}` is not on PATH; give its path in the editor's setting `tools.paths`, or start the server with `--tool {name}=PATH`")
        })
    }
}

fn contents(file: &mut File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    Ok(bytes)
}

impl ToolOutput {
    /// What it printed, or what it said if it failed.
    pub fn or_messages(self) -> Result<Vec<u8>> {
        ensure!(
            self.succeeded,
            "{}",
            Some(self.messages.trim()).filter(|it| !it.is_empty()).unwrap_or("the tool failed")
        );
        Ok(self.output)
    }
}
