//! The protocol's methods. Each converts, calls and converts back.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::notification::{DidChangeWatchedFiles, Notification};
use tower_lsp_server::ls_types::{self as lsp, Uri};
use tower_lsp_server::{Client, LanguageServer};

use super::output::Output;
use super::session::Session;
use super::{actions, completion, convert, progress, uri};
use crate::base::Cancel;
use crate::ide::{self, Snapshot};
use crate::workspace::{BUILD_FILES, CONFIG_FILE, CPP_EXTENSIONS, Workspaces, disk};

pub struct Handlers {
    session: Arc<Session>,
    client: Client,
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
        Self { session: Arc::new(Session::new(workspaces, output)), client }
    }

    /// Runs `feature` on another thread, with the document as it is at this call.
    async fn answer<T: Send + 'static>(
        &self,
        uri: Uri,
        feature: impl FnOnce(&Session, &Snapshot, Uri) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.search(uri, |session, snapshot, uri, _| feature(session, snapshot, uri)).await
    }

    /// Like [`Self::answer`], for a feature that takes long enough to watch for cancellation.
    async fn search<T: Send + 'static>(
        &self,
        uri: Uri,
        feature: impl FnOnce(&Session, &Snapshot, Uri, &Cancel) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.session.document(&uri) else { return Ok(None) };
        let Some(snapshot) = document.snapshot().await? else { return Ok(None) };
        let guard = CancelOnDrop(Cancel::default());
        let (session, cancel) = (self.session.clone(), guard.0.clone());
        let job =
            move || cancel.check().ok().and_then(|()| feature(&session, &snapshot, uri, &cancel));
        tokio::task::spawn_blocking(job).await.map_err(|_| Error::internal_error())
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
            capabilities: convert::capabilities(abilities.encoding),
            server_info: Some(lsp::ServerInfo {
                name: env!("CARGO_PKG_NAME").to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: lsp::InitializedParams) {
        if self.session.abilities().progress {
            progress::start(&self.session.workspaces, self.client.clone());
        }
        if !self.session.abilities().watching {
            return;
        }
        let cpp = &format!("*.{{{}}}", CPP_EXTENSIONS.join(","));
        let names = ["*.td", CONFIG_FILE, cpp].into_iter().chain(BUILD_FILES);
        let watchers: Vec<_> =
            names.map(|it| json!({ "globPattern": format!("**/{it}") })).collect();
        let registration = lsp::Registration {
            id: "watch".to_owned(),
            method: DidChangeWatchedFiles::METHOD.to_owned(),
            register_options: Some(json!({ "watchers": watchers })),
        };
        if let Err(error) = self.client.register_capability(vec![registration]).await {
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
            Some(completion::list(found, &snapshot.path, positions).into())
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
            Some(session.locations(snapshot, &uri, &[place]).into())
        })
        .await
    }

    async fn references(&self, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
        let (at, context) = (params.text_document_position, params.context);
        self.search(at.text_document.uri, move |session, snapshot, uri, cancel| {
            let offset = session.positions(&snapshot.text).offset(at.position);
            let search = ide::Search { buffers: session.buffers(), cancel: cancel.clone() };
            let found = ide::references(snapshot, offset, &search).into_iter();
            let wanted = found.filter(|it| context.include_declaration || !it.is_definition);
            let places: Vec<_> = wanted.map(|reference| reference.place).collect();
            Some(session.locations(snapshot, &uri, &places))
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
        let outcome = self.answer(at.text_document.uri, move |session, snapshot, uri| {
            let positions = session.positions(&snapshot.text);
            let edits = ide::rename(snapshot, positions.offset(at.position), &name)?;
            Some(edits.map(|edits| actions::workspace_edit(&uri, edits, positions)))
        });
        outcome.await?.transpose().map_err(|refusal| Error::invalid_params(refusal.to_string()))
    }

    async fn code_action(
        &self,
        params: lsp::CodeActionParams,
    ) -> Result<Option<lsp::CodeActionResponse>> {
        if !actions::wants_fixes(&params.context) {
            return Ok(None);
        }
        self.answer(params.text_document.uri, move |session, snapshot, uri| {
            Some(actions::code_actions(session, snapshot, &uri, params.range))
        })
        .await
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
