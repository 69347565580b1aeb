//! Analyses a .pdll file, as far as it is a lit test.

use std::path::Path;

use super::{Analysis, Content, Refusal, admit};
use crate::lit::Script;
use crate::workspace::Workspace;
use crate::workspace::severity::Comments;

impl Workspace {
    pub fn analyze_pdll(&self, path: &Path, text: &str) -> Result<Analysis, Refusal> {
        admit(text)?;
        let annotations = Script::parse(text).annotations();
        Ok(self.analysis(path, Content::Pdll, Vec::new(), &Comments::find(text), annotations))
    }
}
