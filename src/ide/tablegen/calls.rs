//! Signature help and inlay hints for template arguments and operands.

use super::{Context, hover, operators};
use crate::base::Span;
use crate::ide::{Block, InlayHint, Page, SignatureHelp};
use crate::tablegen::names::{Callee, Focus};

pub(super) fn signature_help(context: &Context<'_>, offset: u32) -> Option<SignatureHelp> {
    // Space after an argument belongs to it.
    let before = context.text.get(..offset as usize)?.trim_end_matches([' ', '\t']);
    let cursor = if before.ends_with([',', '\n']) { offset } else { before.len() as u32 };
    let calls = context.read(Focus::Typing(cursor)).calls;
    let (callee, active) = calls.iter().find_map(|call| {
        Some((&call.callee, call.arguments.iter().find(|it| it.span.touches(cursor))?.parameter))
    })?;
    Some(match callee {
        Callee::Template(template) => {
            let parameters = context.index.parameters(template);
            let labels = parameters.iter().map(|it| hover::declaration(&context.index, it));
            let docs = Page::new([hover::documentation(&context.index, template)]);
            signature(format!("{}<", template.name), labels, ">", active, docs)
        }
        Callee::Operator(operator) => {
            let (operands, meaning) = operators::describe(*operator);
            let labels = operands.split(", ").map(str::to_owned);
            let active = active.map(|it| it.min(labels.clone().count() - 1));
            signature(
                operators::opening(*operator),
                labels,
                ")",
                active,
                Page::new([Block::Text(meaning.to_owned())]),
            )
        }
    })
}

fn signature(
    mut label: String,
    labels: impl Iterator<Item = String>,
    closing: &str,
    active: Option<usize>,
    docs: Page,
) -> SignatureHelp {
    let mut parameters = Vec::new();
    for parameter in labels {
        label.push_str(if parameters.is_empty() { "" } else { ", " });
        parameters.push(Span::from(label.len()..label.len() + parameter.len()));
        label.push_str(&parameter);
    }
    SignatureHelp { label: label + closing, parameters, active, docs }
}

/// There is no hint that the reader does not need: for a sole parameter, or for an argument that is
/// spelt like its parameter.
pub(super) fn inlay_hints(context: &Context<'_>, range: Span) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for call in context.read(Focus::Range(range)).calls {
        let Callee::Template(template) = &call.callee else { continue };
        let parameters = context.index.parameters(template);
        for argument in call.arguments.iter().filter(|it| !it.is_named && parameters.len() > 1) {
            let Some(name) = argument.parameter.map(|it| &parameters[it].name) else { continue };
            if !context.text[argument.span.range()].eq_ignore_ascii_case(name) {
                hints.push(InlayHint {
                    offset: argument.span.start,
                    label: format!("{name}:"),
                    is_type: false,
                });
            }
        }
    }
    hints
}
