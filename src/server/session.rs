//! What lasts from `initialize` to `exit`: the workspaces and the open documents.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ropey::Rope;
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::ShowMessage;
use tower_lsp_server::ls_types::{
    Location, MessageType, ShowMessageParams, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};

use super::commands::Scratch;
use super::document::Document;
use super::output::Output;
use super::positions::{Encoding, Positions};
use super::uri;
use crate::base::{Cancel, Span};
use crate::ide::{Place, Search, Snapshot};
use crate::workspace::{FileKind, MLIR_IS_MISSING, Opt, Workspaces, disk};

pub struct Session {
    pub workspaces: Workspaces,
    pub client: Client,
    pub output: Output,
    pub scratch: Scratch,
    pub abilities: OnceLock<Abilities>,
    documents: Mutex<FxHashMap<String, Arc<Document>>>,
    shown_messages: Mutex<FxHashSet<String>>,
}

/// What the client said that it can do.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub markdown: bool,
    pub markdown_in_completion: bool,
    pub markdown_in_signature: bool,
    pub parameter_offsets: bool,
    pub snippets: bool,
    pub nested_outline: bool,
    pub watching: bool,
    pub progress: bool,
    pub pulls_diagnostics: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    pub shows_documents: bool,
    pub fades: bool,
}

impl Session {
    pub fn new(workspaces: Workspaces, client: Client, output: Output) -> Self {
        let (scratch, abilities, documents, shown_messages) = Default::default();
        Self { workspaces, client, output, scratch, abilities, documents, shown_messages }
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities.get().copied().unwrap_or_default()
    }

    pub fn positions<'a>(&self, text: &'a Rope) -> Positions<'a> {
        Positions { text, encoding: self.abilities().encoding }
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.documents.lock().get(uri.as_str()).cloned()
    }

    pub fn open(self: &Arc<Self>, item: TextDocumentItem) {
        let path = match uri::to_path(&item.uri) {
            Some(path) => disk::identity(&path),
            None => Path::new(&uri::as_sent(item.uri.as_str())).into(),
        };
        let kind = match (FileKind::of(Path::new(item.uri.as_str())), item.language_id.as_str()) {
            (Some(kind), _) => kind,
            (_, "tablegen" | "td") => FileKind::TableGen,
            (_, "pdll") => FileKind::Pdll,
            _ => FileKind::of(&path).unwrap_or(FileKind::Mlir),
        };
        let document = Arc::new(Document::new(item, path, kind));
        let key = document.uri.as_str().to_owned();
        if let Some(replaced) = self.documents.lock().insert(key, document.clone()) {
            replaced.close();
        }
        self.text_changed(&document);
    }

    pub fn edit(
        self: &Arc<Self>,
        uri: &Uri,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some(document) = self.document(uri) else { return };
        document.edit(version, changes, self.abilities().encoding);
        self.text_changed(&document);
    }

    pub fn close(self: &Arc<Self>, uri: &Uri) {
        let Some(document) = self.documents.lock().remove(uri.as_str()) else { return };
        document.close();
        self.clear_diagnostics(uri);
        if document.kind == FileKind::TableGen && self.workspaces.set_buffer(&document.path, None) {
            self.check_all();
        }
        self.share_pdll(&document, None);
    }

    /// Lets the other open .pdll files see a buffer, or the disk again.
    fn share_pdll(self: &Arc<Self>, document: &Arc<Document>, text: Option<Rope>) {
        if document.kind == FileKind::Pdll {
            self.workspaces.set_pdll_buffer(&document.path, text.map(|it| String::from(it).into()));
            let is_other =
                |it: &&Arc<Document>| it.kind == FileKind::Pdll && !Arc::ptr_eq(it, document);
            self.check_again(self.all_documents().iter().filter(is_other));
        }
    }

    pub fn disk_changed(self: &Arc<Self>, paths: &[PathBuf]) {
        if self.workspaces.disk_changed(paths) {
            self.shown_messages.lock().retain(|message| message == MLIR_IS_MISSING);
            self.check_all();
        }
    }

    fn text_changed(self: &Arc<Self>, document: &Arc<Document>) {
        let affects_others = document.kind == FileKind::TableGen
            && self
                .workspaces
                .set_buffer(&document.path, Some(String::from(document.text()).into()));
        // First, so that the file being typed in gets a thread before the others.
        document.check(self);
        self.share_pdll(document, Some(document.text()));
        if affects_others {
            self.check_again(self.all_documents().iter().filter(|it| !Arc::ptr_eq(it, document)));
        }
    }

    pub fn check_all(self: &Arc<Self>) {
        self.check_again(&self.all_documents());
    }

    /// For documents whose own text has not changed, which a client has no reason to ask about.
    fn check_again<'a>(self: &Arc<Self>, documents: impl IntoIterator<Item = &'a Arc<Document>>) {
        if documents.into_iter().map(|document| document.check(self)).count() == 0 {
            return;
        }
        let (client, abilities) = (self.client.clone(), self.abilities());
        tokio::spawn(async move {
            if abilities.pulls_diagnostics {
                let _ = client.workspace_diagnostic_refresh().await;
            }
            if abilities.refreshes_hints {
                let _ = client.inlay_hint_refresh().await;
            }
            if abilities.refreshes_tokens {
                let _ = client.semantic_tokens_refresh().await;
            }
        });
    }

    /// Runs the user's tool on a document that was saved, if they asked for that.
    pub fn saved(self: &Arc<Self>, uri: &Uri) {
        let (tools, session) = (self.workspaces.tools(), self.clone());
        let is_wanted = |it: &Arc<Document>| tools.check_on_save && it.kind == FileKind::Mlir;
        let Some(document) = self.document(uri).filter(is_wanted) else { return };
        let (text, cancel) = document.until_edited();
        tokio::task::spawn_blocking(move || {
            let opt = Opt { tools: &tools, path: &document.path, cancel: &cancel };
            match opt.errors(&String::from(text)).map(|it| document.set_tool_errors(it, &cancel)) {
                Ok(true) => session.check_again([&document]),
                Err(error) if cancel.check().is_ok() => session.show_once(format!("{error:#}")),
                _ => {}
            }
        });
    }

    fn all_documents(&self) -> Vec<Arc<Document>> {
        self.documents.lock().values().cloned().collect()
    }

    pub fn search(&self, cancel: &Cancel) -> Search {
        let buffers =
            self.all_documents().iter().map(|open| (open.path.clone(), open.text())).collect();
        Search { buffers, cancel: cancel.clone() }
    }

    /// `own` is the snapshot that places were found for, with the URI that the client knows it by.
    pub fn files<'a>(&'a self, own: Option<(&'a Snapshot, &'a Uri)>) -> Files<'a> {
        Files { session: self, own, read: FxHashMap::default() }
    }

    /// The text of a file, and the URI that the client opened it by, if it did.
    fn file(&self, path: &Arc<Path>) -> Option<(Uri, Rope)> {
        if let Some(open) = self.all_documents().into_iter().find(|it| it.path == *path) {
            return Some((open.uri.clone(), open.text()));
        }
        let text = match FileKind::of(path) {
            Some(FileKind::TableGen) => Rope::from_str(&self.workspaces.source(path)?.text),
            _ => Rope::from_str(&disk::read_text(path).ok()?),
        };
        Some((uri::from_path(path)?, text))
    }

    /// Tells the user, unless they were told since the last change on disk.
    pub fn show_once(&self, message: String) {
        if self.shown_messages.lock().insert(message.clone()) {
            let typ =
                if message == MLIR_IS_MISSING { MessageType::WARNING } else { MessageType::ERROR };
            self.output.notify::<ShowMessage>(ShowMessageParams { typ, message });
        }
    }
}

/// Converts places in any number of files, and reads each file once.
pub struct Files<'a> {
    session: &'a Session,
    own: Option<(&'a Snapshot, &'a Uri)>,
    read: FxHashMap<Arc<Path>, Option<(Uri, Rope)>>,
}

impl Files<'_> {
    pub fn place(&mut self, place: &Place) -> Option<Location> {
        match place {
            Place::InFile(span) => self.locate(&self.own?.0.path, *span),
            Place::Elsewhere(location) => self.locate(&location.path, location.span),
        }
    }

    pub fn locate(&mut self, path: &Arc<Path>, span: Span) -> Option<Location> {
        let (uri, text) = match self.own.filter(|(snapshot, _)| snapshot.path == *path) {
            Some((snapshot, uri)) => (uri, &snapshot.text),
            None => {
                let read = self.read.entry(path.clone()).or_insert_with(|| self.session.file(path));
                read.as_ref().map(|(uri, text)| (uri, text))?
            }
        };
        Some(Location::new(uri.clone(), self.session.positions(text).range(span)))
    }
}
