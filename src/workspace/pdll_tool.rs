//! What the user's `mlir-pdll` is asked to do.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::{BYTE_ORDER_MARK, Opt, Workspace};
use crate::lit::Script;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PdllOutput {
    Ast,
    Mlir,
    Cpp,
}

impl Workspace {
    /// What `mlir-pdll` makes of a text that has been analysed, with the includes that we found.
    pub fn compile_pdll(&self, job: Opt<'_>, text: &str, kind: PdllOutput) -> Result<String> {
        let kind = match kind {
            PdllOutput::Ast => "ast",
            PdllOutput::Mlir => "mlir",
            PdllOutput::Cpp => "cpp",
        };
        let mut arguments = vec![format!("-x={kind}")];
        for folder in self.folders_that_resolve(job.path) {
            arguments.extend(["-I".to_owned(), folder.display().to_string()]);
        }
        if Script::parse(text).pieces_in("pdll").len() > 1 {
            arguments.push("--split-input-file".to_owned());
        }
        let input = text.trim_start_matches(BYTE_ORDER_MARK).as_bytes();
        let folder = job.path.parent().unwrap_or(Path::new(""));
        let output = job.tools.run("mlir-pdll", &arguments, input, folder, job.cancel)?;
        Ok(String::from_utf8_lossy(&output.or_messages()?).into_owned())
    }
}
