//! Diagnostics in the protocol's terms.

use ropey::Rope;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams, Uri,
};

use super::session::Session;
use crate::base::{Diagnostic, Related, Severity};
use crate::ide::{self, Snapshot};

/// Editors show no more than about this many for a file.
const MOST_DIAGNOSTICS: usize = 1_000;

impl Session {
    pub fn diagnostics(
        &self,
        uri: &Uri,
        text: &Rope,
        found: &[Diagnostic],
    ) -> Vec<lsp::Diagnostic> {
        let mut found: Vec<_> = found.iter().collect();
        if found.len() > MOST_DIAGNOSTICS {
            found.sort_by_key(|it| std::cmp::Reverse(it.severity));
            found.truncate(MOST_DIAGNOSTICS);
        }
        let positions = self.positions(text);
        let related = |related: &Related| {
            let location = match &related.path {
                Some(path) => self.files(None).locate(path, related.span)?,
                None => Location::new(uri.clone(), positions.range(related.span)),
            };
            Some(DiagnosticRelatedInformation { location, message: related.message.clone() })
        };
        let converted = found.into_iter().map(|found| lsp::Diagnostic {
            range: positions.range(found.span),
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(found.check.code.to_owned())),
            source: Some(env!("CARGO_PKG_NAME").to_owned()),
            message: found.message.clone(),
            related_information: (!found.related.is_empty())
                .then(|| found.related.iter().filter_map(related).collect()),
            ..lsp::Diagnostic::default()
        });
        converted.collect()
    }

    /// Names that nothing uses, for a client that can fade them.
    pub fn faded(&self, uri: &Uri, snapshot: &Snapshot) -> Vec<lsp::Diagnostic> {
        let unused = if self.abilities().fades { ide::unused(snapshot) } else { Vec::new() };
        let tags = Some(vec![lsp::DiagnosticTag::UNNECESSARY]);
        let converted = self.diagnostics(uri, &snapshot.text, &unused).into_iter();
        converted.map(|it| lsp::Diagnostic { tags: tags.clone(), ..it }).collect()
    }

    pub fn clear_diagnostics(&self, uri: &Uri) {
        let params = PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None);
        self.output.notify::<PublishDiagnostics>(params);
    }
}
