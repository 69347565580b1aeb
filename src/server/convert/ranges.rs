//! Answers that are about ranges of one file.

use tower_lsp_server::ls_types as lsp;

use super::markup;
use crate::base::Span;
use crate::ide::{Fold, FoldKind, InlayHint, Link, Place, Reference, SignatureHelp};
use crate::server::positions::Positions;
use crate::server::session::Abilities;
use crate::server::uri;

pub fn highlight(found: Reference, positions: Positions) -> Option<lsp::DocumentHighlight> {
    use lsp::DocumentHighlightKind as Kind;
    let Place::InFile(span) = found.place else { return None };
    let kind = if found.is_definition { Kind::WRITE } else { Kind::READ };
    Some(lsp::DocumentHighlight { range: positions.range(span), kind: Some(kind) })
}

pub fn inlay_hint(
    InlayHint { offset, label, is_type }: InlayHint,
    positions: Positions,
) -> lsp::InlayHint {
    lsp::InlayHint {
        position: positions.position(offset),
        label: label.into(),
        kind: Some(if is_type { lsp::InlayHintKind::TYPE } else { lsp::InlayHintKind::PARAMETER }),
        padding_left: Some(is_type),
        padding_right: Some(!is_type),
        text_edits: None,
        tooltip: None,
        data: None,
    }
}

/// Folds whole lines, which is all that most editors can.
pub fn fold(Fold { span, kind }: Fold, positions: Positions) -> Option<lsp::FoldingRange> {
    let [start_line, last] = [span.start, span.end].map(|at| positions.position(at).line);
    let first = positions.text.get_line(last as usize)?.chars().find(|c| !c.is_whitespace());
    let end_line = last.checked_sub(first.is_none_or(|c| "}])>".contains(c)).into())?;
    let kind = match kind {
        FoldKind::Code => None,
        FoldKind::Comment => Some(lsp::FoldingRangeKind::Comment),
        FoldKind::Includes => Some(lsp::FoldingRangeKind::Imports),
    };
    (start_line < end_line).then(|| lsp::FoldingRange {
        start_line,
        end_line,
        kind,
        ..Default::default()
    })
}

/// `spans` go from the innermost outwards.
pub fn selection(spans: &[Span], cursor: u32, positions: Positions) -> lsp::SelectionRange {
    /// Editors read the answer recursively.
    const DEEPEST: usize = 64;
    let range = |span: &Span, parent| lsp::SelectionRange { range: positions.range(*span), parent };
    let outwards = spans.iter().take(DEEPEST);
    let chain =
        outwards.rfold(None, |parent: Option<_>, span| Some(range(span, parent.map(Box::new))));
    chain.unwrap_or_else(|| range(&Span::at(cursor), None))
}

pub fn link(Link { span, target }: Link, positions: Positions) -> lsp::DocumentLink {
    let (range, target) = (positions.range(span), uri::from_path(&target));
    lsp::DocumentLink { range, target, tooltip: None, data: None }
}

pub fn signature(help: SignatureHelp, abilities: Abilities) -> lsp::SignatureHelp {
    let SignatureHelp { label, parameters, active, docs } = help;
    let column = |at: u32| abilities.encoding.length(&label[..at as usize]);
    let parameter = |span: &Span| lsp::ParameterInformation {
        label: match abilities.parameter_offsets {
            true => lsp::ParameterLabel::LabelOffsets([span.start, span.end].map(column)),
            false => lsp::ParameterLabel::Simple(label[span.range()].to_owned()),
        },
        documentation: None,
    };
    let docs = (!docs.0.is_empty()).then(|| markup(&docs, abilities.markdown_in_signature));
    // With no index, the first parameter would be marked. One past the end marks none.
    let active_parameter = Some(active.unwrap_or(parameters.len()) as u32);
    let signature = lsp::SignatureInformation {
        parameters: Some(parameters.iter().map(parameter).collect()),
        documentation: docs.map(lsp::Documentation::MarkupContent),
        active_parameter,
        label,
    };
    lsp::SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
}
