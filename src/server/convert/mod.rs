//! Capabilities and the results of features, in the protocol's terms.

mod capabilities;
pub mod completion;
pub mod edits;
pub mod kinds;
pub mod ranges;
pub mod tokens;

use tower_lsp_server::ls_types::{self as lsp, MarkupKind, Uri};

pub use capabilities::{abilities, add_missing_capabilities, capabilities};

use super::positions::Positions;
use crate::ide::{Hover, Page, Symbol};

pub fn hover(Hover { span, page }: Hover, positions: Positions, markdown: bool) -> lsp::Hover {
    let contents = lsp::HoverContents::Markup(markup(&page, markdown));
    lsp::Hover { contents, range: Some(positions.range(span)) }
}

pub fn markup(page: &Page, markdown: bool) -> lsp::MarkupContent {
    let (kind, value) = match markdown {
        true => (MarkupKind::Markdown, page.markdown()),
        false => (MarkupKind::PlainText, page.plain_text()),
    };
    lsp::MarkupContent { kind, value }
}

#[expect(deprecated, reason = "the field `deprecated` has to be given")]
pub fn nested_outline(symbols: Vec<Symbol>, positions: Positions) -> Vec<lsp::DocumentSymbol> {
    // VS Code drops the whole outline for one blank name, or one name outside its symbol.
    let named = symbols.into_iter().filter(|symbol| !symbol.name.trim().is_empty());
    let converted = named.map(|symbol| lsp::DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail).filter(|detail| !detail.is_empty()),
        kind: kinds::of(symbol.kind).0,
        tags: None,
        deprecated: None,
        range: positions.range(symbol.span.to(symbol.name_span)),
        selection_range: positions.range(symbol.name_span),
        children: Some(nested_outline(symbol.children, positions)).filter(|it| !it.is_empty()),
    });
    converted.collect()
}

#[expect(deprecated, reason = "the field `deprecated` has to be given")]
pub fn flat_outline(
    symbols: Vec<lsp::DocumentSymbol>,
    uri: &Uri,
    container: Option<&str>,
) -> Vec<lsp::SymbolInformation> {
    let flattened = symbols.into_iter().flat_map(|symbol| {
        let children = flat_outline(symbol.children.unwrap_or_default(), uri, Some(&symbol.name));
        let own = lsp::SymbolInformation {
            name: symbol.name,
            kind: symbol.kind,
            tags: None,
            deprecated: None,
            location: lsp::Location::new(uri.clone(), symbol.range),
            container_name: container.map(str::to_owned),
        };
        std::iter::once(own).chain(children)
    });
    flattened.collect()
}
