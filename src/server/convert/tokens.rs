//! Semantic tokens, and the differences between two versions of them.

use parking_lot::Mutex;
use tower_lsp_server::ls_types::{self as lsp, Position, SemanticToken};

use super::kinds::{self, COLOURS};
use crate::ide::Token;
use crate::server::positions::Positions;

/// The protocol counts the numbers in a list of tokens, not the tokens.
const NUMBERS_IN_TOKEN: u32 = 5;

pub fn options() -> lsp::SemanticTokensOptions {
    let token_modifiers = vec![lsp::SemanticTokenModifier::DECLARATION];
    lsp::SemanticTokensOptions {
        legend: lsp::SemanticTokensLegend { token_types: COLOURS.into(), token_modifiers },
        range: Some(true),
        full: Some(lsp::SemanticTokensFullOptions::Delta { delta: Some(true) }),
        ..Default::default()
    }
}

pub fn encoded(tokens: &[Token], positions: Positions) -> Vec<SemanticToken> {
    let (mut last, mut walker) = (Position::default(), positions.walker());
    let encoded = tokens.iter().filter_map(|token| {
        let (start, end) = (walker.position(token.span.start), walker.position(token.span.end));
        let (colour, is_on_same_line) = (kinds::of(token.kind).2, start.line == last.line);
        let encoded = SemanticToken {
            delta_line: start.line - last.line,
            delta_start: start.character - if is_on_same_line { last.character } else { 0 },
            length: (start.line == end.line).then(|| end.character - start.character)?,
            token_type: COLOURS.iter().position(|known| *known == colour)? as u32,
            token_modifiers_bitset: token.is_definition.into(),
        };
        last = start;
        Some(encoded)
    });
    encoded.collect()
}

/// The tokens of one document that were sent last, and how many lists have been.
#[derive(Default)]
pub struct Sent(Mutex<(u64, Vec<SemanticToken>)>);

impl Sent {
    pub fn full(&self, data: Vec<SemanticToken>) -> lsp::SemanticTokens {
        let (number, sent) = &mut *self.0.lock();
        (*number, *sent) = (*number + 1, data.clone());
        lsp::SemanticTokens { result_id: Some(number.to_string()), data }
    }

    pub fn delta(
        &self,
        known_id: &str,
        new: Vec<SemanticToken>,
    ) -> lsp::SemanticTokensFullDeltaResult {
        let mut guard = self.0.lock();
        let (number, old) = &mut *guard;
        if number.to_string() != known_id {
            drop(guard);
            return self.full(new).into();
        }
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let backwards = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = backwards.take_while(|(a, b)| a == b).count();
        let edit = lsp::SemanticTokensEdit {
            start: start as u32 * NUMBERS_IN_TOKEN,
            delete_count: (old.len() - end - start) as u32 * NUMBERS_IN_TOKEN,
            data: Some(new[start..new.len() - end].to_vec()),
        };
        let edits = Vec::from_iter((*old != new).then_some(edit));
        (*number, *old) = (*number + 1, new);
        lsp::SemanticTokensDelta { result_id: Some(number.to_string()), edits }.into()
    }
}
