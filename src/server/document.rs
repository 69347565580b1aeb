//! An open document: its text, and the hand-over between edits, its worker and requests.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use ropey::Rope;
use tokio::sync::watch;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{
    self as lsp, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};

use super::convert::tokens::Sent;
use super::positions::{Encoding, Positions};
use super::session::Session;
use super::worker::{Job, Worker};
use crate::base::{Cancel, Diagnostic, Edit, Span};
use crate::ide::Snapshot;
use crate::workspace::FileKind;

pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub path: Arc<Path>,
    pub kind: FileKind,
    pub sent_tokens: Sent,
    state: Mutex<State>,
    latest: watch::Sender<Finished>,
}

struct State {
    text: Rope,
    version: i32,
    stamp: Stamp,
    /// What the worker has yet to apply to its copy of the text.
    edits: Vec<Edit>,
    /// Of the job for `stamp`.
    cancel: Cancel,
    /// `None` while it runs.
    idle_worker: Option<Worker>,
    is_closed: bool,
    /// What the user's tool said of the text, and what stops that tool. An edit ends both.
    tool_errors: Vec<Diagnostic>,
    tool_cancel: Cancel,
}

/// Orders the states of a document. A client's version numbers need not.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    edits: u64,
    checks: u64,
}

#[derive(Clone, Default)]
pub struct Finished {
    pub stamp: Stamp,
    /// `None` if the analysis failed, or the document was closed.
    pub snapshot: Option<Snapshot>,
    pub diagnostics: Arc<[lsp::Diagnostic]>,
}

impl Document {
    pub fn new(item: TextDocumentItem, path: Arc<Path>, kind: FileKind) -> Self {
        let state = Mutex::new(State {
            text: Rope::from_str(&item.text),
            version: item.version,
            stamp: Stamp::default(),
            edits: Vec::new(),
            cancel: Cancel::default(),
            idle_worker: Some(Worker::new(item.text)),
            is_closed: false,
            tool_errors: Vec::new(),
            tool_cancel: Cancel::default(),
        });
        Self {
            uri: item.uri,
            path,
            kind,
            sent_tokens: Sent::default(),
            state,
            latest: watch::Sender::default(),
        }
    }

    pub fn text(&self) -> Rope {
        self.state.lock().text.clone()
    }

    pub fn edit(
        &self,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) {
        let state = &mut *self.state.lock();
        for TextDocumentContentChangeEvent { range, text: new, .. } in changes {
            let text = &mut state.text;
            let whole = Span::from(0..text.len_bytes());
            let span = range.map_or(whole, |range| Positions { text, encoding }.span(range));
            let [start, end] = [span.start, span.end].map(|at| text.byte_to_char(at as usize));
            text.remove(start..end);
            text.insert(start, &new);
            state.edits.push(Edit { span, text: new });
        }
        state.version = version;
        state.stamp.edits += 1;
        state.tool_errors.clear();
        std::mem::take(&mut state.tool_cancel).cancel();
    }

    /// The text, and a token that is cancelled when that changes or this is called again.
    pub fn until_edited(&self) -> (Rope, Cancel) {
        let mut state = self.state.lock();
        std::mem::take(&mut state.tool_cancel).cancel();
        (state.text.clone(), state.tool_cancel.clone())
    }

    /// Tells whether they are news, and of the current text.
    pub fn set_tool_errors(&self, errors: Vec<Diagnostic>, cancel: &Cancel) -> bool {
        let mut state = self.state.lock();
        let is_news = cancel.check().is_ok() && state.tool_errors != errors;
        if is_news {
            state.tool_errors = errors;
        }
        is_news
    }

    /// Cancels the analysis under way, and starts one of the current text.
    pub fn check(self: &Arc<Self>, session: &Arc<Session>) {
        let mut state = self.state.lock();
        state.stamp.checks += 1;
        std::mem::take(&mut state.cancel).cancel();
        if let Some(worker) = state.idle_worker.take() {
            let (document, session) = (self.clone(), session.clone());
            tokio::task::spawn_blocking(move || document.work(worker, &session));
        }
    }

    pub fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state.cancel.cancel();
        state.tool_cancel.cancel();
        self.latest.send_replace(Finished { stamp: state.stamp, ..Finished::default() });
    }

    /// The analysis of the text as it is now, once there is one.
    pub fn finished(&self) -> impl Future<Output = Result<Finished>> + use<> {
        let (wanted, mut latest) = (self.state.lock().stamp, self.latest.subscribe());
        async move {
            match latest.wait_for(|finished| finished.stamp >= wanted).await {
                Ok(finished) if finished.stamp.edits == wanted.edits => Ok(finished.clone()),
                _ => Err(Error::content_modified()),
            }
        }
    }

    /// Runs `publish` and hands the result to requests, unless a newer state has overtaken it.
    pub fn finish(&self, finished: Finished, publish: impl FnOnce()) {
        let state = self.state.lock();
        if state.stamp == finished.stamp && !state.is_closed {
            publish();
            let old = self.latest.send_replace(finished);
            // Freeing an analysis must not hold up the next edit.
            drop(state);
            drop(old);
        }
    }

    fn work(&self, mut worker: Worker, session: &Session) {
        let mut done = None;
        loop {
            let mut state = self.state.lock();
            if state.is_closed {
                return;
            }
            if done == Some(state.stamp) {
                state.idle_worker = Some(worker);
                return;
            }
            done = Some(state.stamp);
            let job = Job {
                stamp: state.stamp,
                version: state.version,
                text: state.text.clone(),
                edits: std::mem::take(&mut state.edits),
                cancel: state.cancel.clone(),
                tool_errors: state.tool_errors.clone(),
            };
            drop(state);
            worker.run(job, self, session);
        }
    }
}
