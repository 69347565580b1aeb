//! The three requests that format.

use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::notification::ShowMessage;
use tower_lsp_server::ls_types::{self as lsp, MessageType, ShowMessageParams, TextEdit, Uri};

use super::handlers::Handlers;
use super::positions::Positions;
use crate::base::Edit;
use crate::ide;
use crate::workspace::Formatted;

impl Handlers {
    /// The whole document, if there is no `range`.
    pub(super) async fn format(
        &self,
        uri: Uri,
        range: Option<lsp::Range>,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.answer(uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let whole = (0..snapshot.text.len_bytes()).into();
            let say = |typ, message| {
                session.output.notify::<ShowMessage>(ShowMessageParams { typ, message })
            };
            let Formatted { edits, obstacles } =
                ide::format(snapshot, range.map_or(whole, |it| positions.span(it)))
                    .map_err(|error| say(MessageType::ERROR, format!("Not formatted: {error:#}")))
                    .ok()?;
            if let Some(obstacle) = obstacles.iter().find(|it| it.is_mistake) {
                let line = positions.position(obstacle.finding.span.start).line + 1;
                say(
                    MessageType::WARNING,
                    format!("Not formatted, for a syntax error in line {line}"),
                );
            }
            Some(text_edits(edits, positions))
        })
        .await
    }

    pub(super) async fn format_typed(
        &self,
        params: lsp::DocumentOnTypeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        let at = params.text_document_position;
        self.answer(at.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let edits = ide::format_typed(snapshot, positions.offset(at.position), &params.ch);
            Some(text_edits(edits, positions))
        })
        .await
    }
}

fn text_edits(edits: Vec<Edit>, positions: Positions) -> Vec<TextEdit> {
    let mut walker = positions.walker();
    let convert = |Edit { span, text }| {
        TextEdit::new(lsp::Range::new(walker.position(span.start), walker.position(span.end)), text)
    };
    edits.into_iter().map(convert).collect()
}
