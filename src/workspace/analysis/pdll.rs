//! Analyses a .pdll file, with the files that it includes.

use std::path::Path;
use std::sync::Arc;

use super::{Analysis, Content, Refusal, admit};
use crate::base::Cancel;
use crate::lit::Script;
use crate::pdll::{Document, Request};
use crate::workspace::saved::without_mark;
use crate::workspace::severity::Comments;
use crate::workspace::{FileKind, Workspace};

impl Workspace {
    /// `previous` may be of any .pdll file; declarations that the two share are not parsed again.
    pub fn analyze_pdll(
        &self,
        path: &Arc<Path>,
        text: &str,
        previous: Option<&Analysis>,
        cancel: &Cancel,
    ) -> Result<Analysis, Refusal> {
        admit(text, FileKind::Pdll)?;
        let previous = previous.and_then(|analysis| match &analysis.content {
            Content::Pdll(document) => Some(&**document),
            Content::Mlir(_) | Content::TableGen(_) => None,
        });
        let script = Script::parse(text);
        let mut pieces = script.pieces_in("pdll");
        if let Some(first) = pieces.first_mut() {
            *first = without_mark(text, *first);
        }
        let request = Request { path, text, pieces: &pieces, host: self, previous, cancel };
        let mut document = Document::new(&request)?;
        let mut diagnostics = std::mem::take(&mut document.diagnostics);
        let annotations = script.annotations();
        annotations.expectations.excuse(text, &pieces, &mut diagnostics);
        let content = Content::Pdll(document.into());
        Ok(self.analysis(path, content, diagnostics, &Comments::find(text), annotations))
    }
}
