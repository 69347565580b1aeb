//! What the client can do, and what the server can.

use tower_lsp_server::ls_types::{self as lsp, MarkupKind, OneOf, PositionEncodingKind};

use super::{completion, tokens};
use crate::ide::FORMAT_TRIGGERS;
use crate::server::commands::COMMANDS;
use crate::server::positions::Encoding;
use crate::server::session::Abilities;

pub fn abilities(client: &lsp::ClientCapabilities) -> Abilities {
    let text = client.text_document.as_ref();
    let encodings = client.general.as_ref().and_then(|it| it.position_encodings.as_ref());
    let has_utf8 = encodings.is_some_and(|it| it.contains(&PositionEncodingKind::UTF8));
    let formats = text.and_then(|it| it.hover.as_ref()?.content_format.as_ref());
    let item = text.and_then(|it| it.completion.as_ref()?.completion_item.as_ref());
    let item_formats = item.and_then(|it| it.documentation_format.as_ref());
    let signature = text.and_then(|it| it.signature_help.as_ref()?.signature_information.as_ref());
    let signature_formats = signature.and_then(|it| it.documentation_format.as_ref());
    let outline = text.and_then(|it| it.document_symbol.as_ref());
    let workspace = client.workspace.as_ref();
    let watching = workspace.and_then(|it| it.did_change_watched_files);
    let tags = text.and_then(|it| it.publish_diagnostics.as_ref()?.tag_support.as_ref());
    Abilities {
        encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
        markdown: formats.is_some_and(|it| it.contains(&MarkupKind::Markdown)),
        markdown_in_completion: item_formats.is_some_and(|it| it.contains(&MarkupKind::Markdown)),
        markdown_in_signature: signature_formats
            .is_some_and(|it| it.contains(&MarkupKind::Markdown)),
        parameter_offsets: signature
            .and_then(|it| it.parameter_information.as_ref()?.label_offset_support)
            == Some(true),
        snippets: item.is_some_and(|it| it.snippet_support == Some(true)),
        nested_outline: outline
            .is_some_and(|it| it.hierarchical_document_symbol_support == Some(true)),
        // A client that cannot be told to ask again would miss what other files' edits cause.
        pulls_diagnostics: text.is_some_and(|it| it.diagnostic.is_some())
            && workspace.and_then(|it| it.diagnostics.as_ref()?.refresh_support) == Some(true),
        refreshes_hints: workspace.and_then(|it| it.inlay_hint.as_ref()?.refresh_support)
            == Some(true),
        refreshes_tokens: workspace.and_then(|it| it.semantic_tokens.as_ref()?.refresh_support)
            == Some(true),
        fades: tags.is_some_and(|it| it.value_set.contains(&lsp::DiagnosticTag::UNNECESSARY)),
        shows_documents: client
            .window
            .as_ref()
            .and_then(|it| it.show_document.as_ref())
            .is_some_and(|it| it.support),
        progress: client.window.as_ref().is_some_and(|it| it.work_done_progress == Some(true)),
        watching: watching.is_some_and(|it| it.dynamic_registration == Some(true)),
    }
}

pub fn capabilities(abilities: Abilities) -> lsp::ServerCapabilities {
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
        position_encoding: Some(match abilities.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion::options()),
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
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        document_on_type_formatting_provider: Some(lsp::DocumentOnTypeFormattingOptions {
            first_trigger_character: FORMAT_TRIGGERS[0].to_owned(),
            more_trigger_character: Some(
                FORMAT_TRIGGERS[1..].iter().map(|&it| it.into()).collect(),
            ),
        }),
        document_highlight_provider: Some(OneOf::Left(true)),
        signature_help_provider: Some(lsp::SignatureHelpOptions {
            trigger_characters: Some(["(", "<", ",", " "].map(str::to_owned).into()),
            ..Default::default()
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens::options().into()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        document_link_provider: Some(lsp::DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        code_lens_provider: Some(lsp::CodeLensOptions { resolve_provider: None }),
        execute_command_provider: Some(lsp::ExecuteCommandOptions {
            commands: COMMANDS.map(str::to_owned).into(),
            ..Default::default()
        }),
        diagnostic_provider: abilities.pulls_diagnostics.then(|| {
            lsp::DiagnosticServerCapabilities::Options(lsp::DiagnosticOptions {
                inter_file_dependencies: true,
                ..Default::default()
            })
        }),
        call_hierarchy_provider: Some(true.into()),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace: Some(lsp::WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}

/// Adds to the answer to `initialize` what the library's type has no field for.
pub fn add_missing_capabilities(result: &mut serde_json::Value) {
    result["capabilities"]["typeHierarchyProvider"] = true.into();
}
