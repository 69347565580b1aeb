//! Capabilities and the results of features, in the protocol's terms.

use tower_lsp_server::ls_types::{self as lsp, MarkupKind, OneOf, PositionEncodingKind, Uri};

use super::positions::{Encoding, Positions};
use super::session::Abilities;
use crate::ide::{Hover, Page, Symbol, SymbolKind};
use crate::{mlir, tablegen};

pub fn abilities(client: &lsp::ClientCapabilities) -> Abilities {
    let text = client.text_document.as_ref();
    let encodings = client.general.as_ref().and_then(|it| it.position_encodings.as_ref());
    let has_utf8 = encodings.is_some_and(|it| it.contains(&PositionEncodingKind::UTF8));
    let formats = text.and_then(|it| it.hover.as_ref()?.content_format.as_ref());
    let item = text.and_then(|it| it.completion.as_ref()?.completion_item.as_ref());
    let item_formats = item.and_then(|it| it.documentation_format.as_ref());
    let outline = text.and_then(|it| it.document_symbol.as_ref());
    let watching = client.workspace.as_ref().and_then(|it| it.did_change_watched_files);
    Abilities {
        encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
        markdown: formats.is_some_and(|it| it.contains(&MarkupKind::Markdown)),
        markdown_in_completion: item_formats.is_some_and(|it| it.contains(&MarkupKind::Markdown)),
        nested_outline: outline
            .is_some_and(|it| it.hierarchical_document_symbol_support == Some(true)),
        progress: client.window.as_ref().is_some_and(|it| it.work_done_progress == Some(true)),
        watching: watching.is_some_and(|it| it.dynamic_registration == Some(true)),
    }
}

pub fn capabilities(encoding: Encoding) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::INCREMENTAL),
        save: Some(lsp::TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let folders = lsp::WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    lsp::ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(super::completion::options()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(lsp::RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        code_action_provider: Some(lsp::CodeActionProviderCapability::Options(
            lsp::CodeActionOptions {
                code_action_kinds: Some(vec![lsp::CodeActionKind::QUICKFIX]),
                ..Default::default()
            },
        )),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace: Some(lsp::WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}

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
        kind: symbol_kind(symbol.kind),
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

fn symbol_kind(kind: SymbolKind) -> lsp::SymbolKind {
    use {mlir::OutlineKind as Ir, tablegen::OutlineKind as Td};
    match kind {
        SymbolKind::Mlir(Ir::Module) => lsp::SymbolKind::MODULE,
        SymbolKind::Mlir(Ir::Function) => lsp::SymbolKind::FUNCTION,
        SymbolKind::Mlir(Ir::Symbol) => lsp::SymbolKind::VARIABLE,
        SymbolKind::Mlir(Ir::Alias) => lsp::SymbolKind::CONSTANT,
        SymbolKind::TableGen(Td::Class | Td::Multiclass) => lsp::SymbolKind::CLASS,
        SymbolKind::TableGen(Td::Def | Td::Defm) => lsp::SymbolKind::OBJECT,
        SymbolKind::TableGen(Td::Defset) => lsp::SymbolKind::ARRAY,
        SymbolKind::TableGen(Td::TypeAlias | Td::Parameter) => lsp::SymbolKind::TYPE_PARAMETER,
        SymbolKind::TableGen(Td::Variable) => lsp::SymbolKind::VARIABLE,
        SymbolKind::TableGen(Td::Field) => lsp::SymbolKind::FIELD,
    }
}
