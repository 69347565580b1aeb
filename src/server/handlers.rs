//! The protocol's methods. Each converts, calls and converts back.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::notification::{DidChangeWatchedFiles, Notification};
use tower_lsp_server::ls_types::{self as lsp, Uri};
use tower_lsp_server::{Client, LanguageServer};

use super::convert::{completion, edits, ranges, tokens};
use super::hierarchy::Trail;
use super::output::Output;
use super::session::{Files, Session};
use super::{commands, convert, progress, uri};
use crate::base::{Cancel, Span};
use crate::ide::{self, Hierarchy, Relation, Relative, Snapshot};
use crate::workspace::{BUILD_FILES, CONFIG_FILE, CPP_EXTENSIONS, Workspaces, disk};

pub struct Handlers {
    pub(super) session: Arc<Session>,
}

/// A cancelled request's future is only dropped; this passes the news to its job.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Handlers {
    pub fn new(workspaces: Workspaces, client: Client, output: Output) -> Self {
        Self { session: Arc::new(Session::new(workspaces, client, output)) }
    }

    /// Runs `feature` on another thread, with the document as it is at this call.
    pub(super) async fn answer<T: Send + 'static>(
        &self,
        uri: Uri,
        feature: impl FnOnce(&Session, &Snapshot, Uri) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.search(uri, |session, snapshot, uri, _| feature(session, snapshot, uri)).await
    }

    /// Like [`Self::answer`], for a feature that takes long enough to watch for cancellation.
    pub(super) async fn search<T: Send + 'static>(
        &self,
        uri: Uri,
        feature: impl FnOnce(&Session, &Snapshot, Uri, &Cancel) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.session.document(&uri) else { return Ok(None) };
        let Some(snapshot) = document.finished().await?.snapshot else { return Ok(None) };
        self.run(move |session, cancel| feature(session, &snapshot, uri, cancel)).await
    }

    /// Runs `job` on another thread.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Session, &Cancel) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let guard = CancelOnDrop(Cancel::default());
        let (session, cancel) = (self.session.clone(), guard.0.clone());
        let job = move || cancel.check().ok().and_then(|()| job(&session, &cancel));
        tokio::task::spawn_blocking(job).await.map_err(|_| Error::internal_error())
    }

    async fn hierarchy<T: Send + 'static>(
        &self,
        at: lsp::TextDocumentPositionParams,
        hierarchy: Hierarchy,
        item: fn(&mut Files, ide::Node, &Uri) -> Option<T>,
    ) -> Result<Option<Vec<T>>> {
        self.answer(at.text_document.uri, move |session, snapshot, uri| {
            let offset = session.positions(&snapshot.text).offset(at.position);
            let node = ide::hierarchy_node(snapshot, offset, hierarchy)?;
            Some(vec![item(&mut session.files(Some((snapshot, &uri))), node, &uri)?])
        })
        .await
    }

    /// `data` is that of an item that an earlier request gave.
    async fn relatives<T: Send + 'static>(
        &self,
        data: Option<serde_json::Value>,
        relation: Relation,
        item: fn(&mut Files, Relative, &Trail) -> Option<T>,
    ) -> Result<Option<Vec<T>>> {
        let Some(trail) = Trail::read(data) else { return Ok(None) };
        self.search(trail.origin.clone(), move |session, snapshot, uri, cancel| {
            let relatives =
                ide::relatives(snapshot, &trail.node(), relation, &session.search(cancel));
            let mut files = session.files(Some((snapshot, &uri)));
            Some(relatives.into_iter().filter_map(|it| item(&mut files, it, &trail)).collect())
        })
        .await
    }

    fn files_changed<'a>(&self, uris: impl IntoIterator<Item = &'a Uri>) {
        let paths = uris.into_iter().filter_map(uri::to_path);
        self.session
            .disk_changed(&paths.map(|it| disk::identity(&it).to_path_buf()).collect::<Vec<_>>());
    }
}

impl LanguageServer for Handlers {
    async fn initialize(&self, params: lsp::InitializeParams) -> Result<lsp::InitializeResult> {
        let abilities =
            self.session.abilities.get_or_init(|| convert::abilities(&params.capabilities));
        let mut folders = paths(&params.workspace_folders.unwrap_or_default());
        #[expect(deprecated, reason = "some clients send nothing else")]
        if folders.is_empty() {
            folders.extend(params.root_uri.as_ref().and_then(uri::to_path));
        }
        self.session.workspaces.change_folders(&folders, &[]);
        self.session.take_initial_settings(params.initialization_options.unwrap_or_default());
        Ok(lsp::InitializeResult {
            capabilities: convert::capabilities(*abilities),
            server_info: Some(lsp::ServerInfo {
                name: env!("CARGO_PKG_NAME").to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: lsp::InitializedParams) {
        if self.session.abilities().progress {
            progress::start(&self.session.workspaces, self.session.client.clone());
        }
        if !self.session.abilities().watching {
            return;
        }
        let cpp = &format!("*.{{{}}}", CPP_EXTENSIONS.join(","));
        let names = ["*.td", "*.pdll", CONFIG_FILE, cpp].into_iter().chain(BUILD_FILES);
        let watchers: Vec<_> =
            names.map(|it| json!({ "globPattern": format!("**/{it}") })).collect();
        let registration = lsp::Registration {
            id: "watch".to_owned(),
            method: DidChangeWatchedFiles::METHOD.to_owned(),
            register_options: Some(json!({ "watchers": watchers })),
        };
        if let Err(error) = self.session.client.register_capability(vec![registration]).await {
            eprintln!("changes on disk will be noticed only on saving a .td file: {error}");
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: lsp::DidOpenTextDocumentParams) {
        self.session.open(params.text_document);
    }

    async fn did_change(&self, params: lsp::DidChangeTextDocumentParams) {
        let document = params.text_document;
        self.session.edit(&document.uri, document.version, params.content_changes);
    }

    async fn did_save(&self, params: lsp::DidSaveTextDocumentParams) {
        self.files_changed([&params.text_document.uri]);
        self.session.saved(&params.text_document.uri);
    }

    async fn diagnostic(
        &self,
        params: lsp::DocumentDiagnosticParams,
    ) -> Result<lsp::DocumentDiagnosticReportResult> {
        let items = match self.session.document(&params.text_document.uri) {
            Some(document) => document.finished().await?.diagnostics.to_vec(),
            None => Vec::new(),
        };
        let full_document_diagnostic_report =
            lsp::FullDocumentDiagnosticReport { result_id: None, items };
        let report = lsp::RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report,
        };
        Ok(lsp::DocumentDiagnosticReport::Full(report).into())
    }

    async fn code_lens(&self, params: lsp::CodeLensParams) -> Result<Option<Vec<lsp::CodeLens>>> {
        self.answer(params.text_document.uri, |session, snapshot, uri| {
            let positions = session.positions(&snapshot.text);
            Some(
                ide::lenses(snapshot)
                    .into_iter()
                    .map(|it| commands::lens(it, &uri, positions))
                    .collect(),
            )
        })
        .await
    }

    async fn execute_command(
        &self,
        params: lsp::ExecuteCommandParams,
    ) -> Result<Option<serde_json::Value>> {
        self.execute(params).await
    }

    async fn did_close(&self, params: lsp::DidCloseTextDocumentParams) {
        self.session.close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: lsp::DidChangeWatchedFilesParams) {
        self.files_changed(params.changes.iter().map(|change| &change.uri));
    }

    async fn did_change_workspace_folders(&self, params: lsp::DidChangeWorkspaceFoldersParams) {
        let lsp::WorkspaceFoldersChangeEvent { added, removed } = params.event;
        self.session.workspaces.change_folders(&paths(&added), &paths(&removed));
        self.session.check_all();
    }

    async fn did_change_configuration(&self, params: lsp::DidChangeConfigurationParams) {
        if self.session.take_changed_settings(params.settings) {
            self.session.check_all();
        }
    }

    async fn completion(
        &self,
        params: lsp::CompletionParams,
    ) -> Result<Option<lsp::CompletionResponse>> {
        let at = params.text_document_position;
        self.answer(at.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let found = ide::completions(snapshot, positions.offset(at.position))?;
            Some(
                completion::list(found, &snapshot.path, positions, session.abilities().snippets)
                    .into(),
            )
        })
        .await
    }

    async fn completion_resolve(&self, item: lsp::CompletionItem) -> Result<lsp::CompletionItem> {
        let session = self.session.clone();
        let job = tokio::task::spawn_blocking(move || completion::resolve(&session, item));
        job.await.map_err(|_| Error::internal_error())
    }

    async fn hover(&self, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
        let at = params.text_document_position_params;
        self.answer(at.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let hover = ide::hover(snapshot, positions.offset(at.position))?;
            Some(convert::hover(hover, positions, session.abilities().markdown))
        })
        .await
    }

    async fn goto_definition(
        &self,
        params: lsp::GotoDefinitionParams,
    ) -> Result<Option<lsp::GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.answer(at.text_document.uri, move |session, snapshot, uri| {
            let positions = session.positions(&snapshot.text);
            let place = ide::definition(snapshot, positions.offset(at.position))?;
            Some(vec![session.files(Some((snapshot, &uri))).place(&place)?].into())
        })
        .await
    }

    async fn references(&self, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
        let (at, context) = (params.text_document_position, params.context);
        self.search(at.text_document.uri, move |session, snapshot, uri, cancel| {
            let offset = session.positions(&snapshot.text).offset(at.position);
            let found = ide::references(snapshot, offset, &session.search(cancel)).into_iter();
            let wanted = found.filter(|it| context.include_declaration || !it.is_definition);
            let mut files = session.files(Some((snapshot, &uri)));
            Some(wanted.filter_map(|reference| files.place(&reference.place)).collect())
        })
        .await
    }

    async fn prepare_rename(
        &self,
        at: lsp::TextDocumentPositionParams,
    ) -> Result<Option<lsp::PrepareRenameResponse>> {
        self.answer(at.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let name = ide::prepare_rename(snapshot, positions.offset(at.position))?;
            Some(lsp::PrepareRenameResponse::Range(positions.range(name)))
        })
        .await
    }

    async fn rename(&self, params: lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>> {
        let (at, name) = (params.text_document_position, params.new_name);
        let outcome = self.search(at.text_document.uri, move |session, snapshot, uri, cancel| {
            let offset = session.positions(&snapshot.text).offset(at.position);
            let renaming = ide::rename(snapshot, offset, &name, &session.search(cancel))?;
            let files = session.files(Some((snapshot, &uri)));
            let unread = || "one of the files cannot be read".to_owned();
            Some(renaming.and_then(|places| edits::renaming(places, files).ok_or_else(unread)))
        });
        outcome.await?.transpose().map_err(Error::invalid_params)
    }

    async fn document_highlight(
        &self,
        params: lsp::DocumentHighlightParams,
    ) -> Result<Option<Vec<lsp::DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.answer(at.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let found = ide::highlights(snapshot, positions.offset(at.position)).into_iter();
            Some(found.filter_map(|it| ranges::highlight(it, positions)).collect())
        })
        .await
    }

    async fn signature_help(
        &self,
        params: lsp::SignatureHelpParams,
    ) -> Result<Option<lsp::SignatureHelp>> {
        let at = params.text_document_position_params;
        self.answer(at.text_document.uri, move |session, snapshot, _| {
            let offset = session.positions(&snapshot.text).offset(at.position);
            Some(ranges::signature(ide::signature_help(snapshot, offset)?, session.abilities()))
        })
        .await
    }

    async fn inlay_hint(
        &self,
        params: lsp::InlayHintParams,
    ) -> Result<Option<Vec<lsp::InlayHint>>> {
        self.answer(params.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let hints = ide::inlay_hints(snapshot, positions.span(params.range)).into_iter();
            Some(hints.map(|hint| ranges::inlay_hint(hint, positions)).collect())
        })
        .await
    }

    async fn semantic_tokens_full(
        &self,
        params: lsp::SemanticTokensParams,
    ) -> Result<Option<lsp::SemanticTokensResult>> {
        self.answer(params.text_document.uri, |session, snapshot, uri| {
            Some(
                session.document(&uri)?.sent_tokens.full(tokens_in(session, snapshot, None)).into(),
            )
        })
        .await
    }

    async fn semantic_tokens_full_delta(
        &self,
        params: lsp::SemanticTokensDeltaParams,
    ) -> Result<Option<lsp::SemanticTokensFullDeltaResult>> {
        self.answer(params.text_document.uri, move |session, snapshot, uri| {
            let tokens = tokens_in(session, snapshot, None);
            Some(session.document(&uri)?.sent_tokens.delta(&params.previous_result_id, tokens))
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: lsp::SemanticTokensRangeParams,
    ) -> Result<Option<lsp::SemanticTokensRangeResult>> {
        self.answer(params.text_document.uri, move |session, snapshot, _| {
            let data = tokens_in(session, snapshot, Some(params.range));
            Some(lsp::SemanticTokens { result_id: None, data }.into())
        })
        .await
    }

    async fn folding_range(
        &self,
        params: lsp::FoldingRangeParams,
    ) -> Result<Option<Vec<lsp::FoldingRange>>> {
        self.answer(params.text_document.uri, |session, snapshot, _| {
            let (positions, folds) = (session.positions(&snapshot.text), ide::folds(snapshot));
            Some(folds.into_iter().filter_map(|fold| ranges::fold(fold, positions)).collect())
        })
        .await
    }

    async fn selection_range(
        &self,
        params: lsp::SelectionRangeParams,
    ) -> Result<Option<Vec<lsp::SelectionRange>>> {
        self.answer(params.text_document.uri, move |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            let offsets = params.positions.into_iter().map(|it| positions.offset(it));
            Some(
                offsets
                    .map(|at| ranges::selection(&ide::selections(snapshot, at), at, positions))
                    .collect(),
            )
        })
        .await
    }

    async fn document_link(
        &self,
        params: lsp::DocumentLinkParams,
    ) -> Result<Option<Vec<lsp::DocumentLink>>> {
        self.answer(params.text_document.uri, |session, snapshot, _| {
            let positions = session.positions(&snapshot.text);
            Some(ide::links(snapshot).into_iter().map(|it| ranges::link(it, positions)).collect())
        })
        .await
    }

    async fn symbol(
        &self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Result<Option<lsp::WorkspaceSymbolResponse>> {
        self.run(move |session, cancel| {
            let search = session.search(cancel);
            let workspaces = session.workspaces.all(search.buffers.iter().map(|it| it.0.clone()));
            let nodes =
                ide::workspace_symbols(workspaces.iter().map(Arc::as_ref), &params.query, &search);
            Some(session.symbol_list(nodes).into())
        })
        .await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: lsp::CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyItem>>> {
        self.hierarchy(
            params.text_document_position_params,
            Hierarchy::Calls,
            |files, node, uri| files.call_item(node, uri),
        )
        .await
    }

    async fn incoming_calls(
        &self,
        params: lsp::CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
        self.relatives(params.item.data, Relation::Callers, |files, relative, trail| {
            let (from, from_ranges) = files.calls(relative, None, &trail.origin)?;
            Some(lsp::CallHierarchyIncomingCall { from, from_ranges })
        })
        .await
    }

    async fn outgoing_calls(
        &self,
        params: lsp::CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
        self.relatives(params.item.data, Relation::Callees, |files, relative, trail| {
            let (to, from_ranges) = files.calls(relative, Some(&trail.node()), &trail.origin)?;
            Some(lsp::CallHierarchyOutgoingCall { to, from_ranges })
        })
        .await
    }

    async fn prepare_type_hierarchy(
        &self,
        params: lsp::TypeHierarchyPrepareParams,
    ) -> Result<Option<Vec<lsp::TypeHierarchyItem>>> {
        self.hierarchy(
            params.text_document_position_params,
            Hierarchy::Types,
            |files, node, uri| files.type_item(node, uri),
        )
        .await
    }

    async fn supertypes(
        &self,
        params: lsp::TypeHierarchySupertypesParams,
    ) -> Result<Option<Vec<lsp::TypeHierarchyItem>>> {
        self.relatives(params.item.data, Relation::Supertypes, |files, it, trail| {
            files.type_item(it.node, &trail.origin)
        })
        .await
    }

    async fn subtypes(
        &self,
        params: lsp::TypeHierarchySubtypesParams,
    ) -> Result<Option<Vec<lsp::TypeHierarchyItem>>> {
        self.relatives(params.item.data, Relation::Subtypes, |files, it, trail| {
            files.type_item(it.node, &trail.origin)
        })
        .await
    }

    async fn code_action(
        &self,
        params: lsp::CodeActionParams,
    ) -> Result<Option<lsp::CodeActionResponse>> {
        if !edits::wants_fixes(&params.context) {
            return Ok(None);
        }
        self.answer(params.text_document.uri, move |session, snapshot, uri| {
            Some(edits::code_actions(session, snapshot, &uri, params.range))
        })
        .await
    }

    async fn formatting(
        &self,
        params: lsp::DocumentFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        self.format(params.text_document.uri, None).await
    }

    async fn range_formatting(
        &self,
        params: lsp::DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        self.format(params.text_document.uri, Some(params.range)).await
    }

    async fn on_type_formatting(
        &self,
        params: lsp::DocumentOnTypeFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        self.format_typed(params).await
    }

    async fn document_symbol(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Result<Option<lsp::DocumentSymbolResponse>> {
        self.answer(params.text_document.uri, |session, snapshot, uri| {
            let positions = session.positions(&snapshot.text);
            let nested = convert::nested_outline(ide::outline(snapshot), positions);
            Some(match session.abilities().nested_outline {
                true => nested.into(),
                false => convert::flat_outline(nested, &uri, None).into(),
            })
        })
        .await
    }
}

fn paths(folders: &[lsp::WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| uri::to_path(&folder.uri)).collect()
}

fn tokens_in(
    session: &Session,
    snapshot: &Snapshot,
    range: Option<lsp::Range>,
) -> Vec<lsp::SemanticToken> {
    let positions = session.positions(&snapshot.text);
    let range = range.map_or(Span::from(0..snapshot.text.len_bytes()), |it| positions.span(it));
    tokens::encoded(&ide::tokens(snapshot, range), positions)
}
