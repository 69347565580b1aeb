//! Checks the MLIR in `attr<"...">` and `type<"...">`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checks::INVALID_LITERAL;
use super::{Request, token};
use crate::base::{Cancel, Cancelled, Diagnostic, Severity, Span};
use crate::mlir::checks::UNKNOWN_OP;
use crate::mlir::{Document, Language};

pub(super) struct Literal {
    pub is_type: bool,
    /// With its quotes.
    pub span: Span,
}

/// What is wrong with each literal, by whether it is a type and how it is written.
#[derive(Default)]
pub(super) struct Verdicts {
    language: Option<Arc<Language>>,
    known: FxHashMap<(bool, String), Option<Diagnostic>>,
}

pub(super) fn check(
    request: &Request<'_>,
    literals: &[Literal],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Verdicts, Cancelled> {
    if literals.is_empty() {
        return Ok(Verdicts::default());
    }
    let language = request.host.language(request.path);
    let earlier = request.previous.map(|document| &document.literals);
    let earlier =
        earlier.filter(|it| it.language.as_ref().is_some_and(|it| Arc::ptr_eq(it, &language)));
    let mut known = FxHashMap::default();
    for &Literal { is_type, span } in literals {
        let key = (is_type, request.text[span.range()].to_owned());
        let verdict = match known.get(&key).or_else(|| earlier?.known.get(&key)) {
            Some(verdict) => Option::clone(verdict),
            None => first_error(&language, is_type, &key.1, request.cancel)?,
        };
        diagnostics.extend(verdict.clone().map(|it| it.map_spans(|it| it.shifted(span.start))));
        known.insert(key, verdict);
    }
    Ok(Verdicts { language: Some(language), known })
}

/// The value is parsed as that of an alias. Spans are relative to `written`.
fn first_error(
    language: &Arc<Language>,
    is_type: bool,
    written: &str,
    cancel: &Cancel,
) -> Result<Option<Diagnostic>, Cancelled> {
    let (alias, noun) = if is_type { ("!pdll = ", "type") } else { ("#pdll = ", "attribute") };
    let token::Unquoted { value, offsets, bad_escape: None } = token::unquote(written) else {
        return Ok(None);
    };
    let text = format!("{alias}{value}");
    let document = Document::new(language, &text, &[(0..text.len()).into()], None, cancel)?;
    let error = document.diagnostics().iter().find(|it| it.check.severity == Severity::Error);
    let place = |at: u32| offsets[(at as usize).saturating_sub(alias.len()).min(offsets.len() - 1)];
    Ok(error.cloned().map(|error| {
        let message = match *error.check == UNKNOWN_OP {
            true => format!("expected nothing after the {noun}"),
            false => format!("this is not a valid {noun}: {}", error.message),
        };
        let (check, severity) = (&INVALID_LITERAL, INVALID_LITERAL.severity);
        let error = Diagnostic { check, severity, message, ..error };
        error.map_spans(|span| Span::new(place(span.start), place(span.end)))
    }))
}
