//! Code lenses, their commands, and the requests of LLVM's servers that go beyond the protocol.

use std::sync::OnceLock;

use anyhow::Context;
use base64::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::handlers::Handlers;
use super::positions::Positions;
use super::session::Session;
use super::uri;
use crate::base::{Cancel, Span};
use crate::ide::{self, Lens, Snapshot};
use crate::workspace::{Opt, PdllOutput, disk};

const RUN_LINE: &str = "mlir-analyzer.runLine";
const PASS_DIFF: &str = "mlir-analyzer.passDiff";
pub const COMMANDS: [&str; 2] = [RUN_LINE, PASS_DIFF];

/// `RequestFailed` in the protocol.
const REQUEST_FAILED: i64 = -32803;

/// The one argument of a command.
#[derive(Serialize, Deserialize)]
struct Spot {
    uri: Uri,
    position: lsp::Position,
    /// The client shows the answer itself.
    #[serde(default, skip_serializing)]
    quiet: bool,
}

#[derive(Deserialize)]
pub struct OfDocument {
    uri: Uri,
}

#[derive(Deserialize)]
pub struct ViewOutput {
    uri: Uri,
    kind: PdllOutput,
}

#[derive(Serialize)]
pub struct ToolText {
    pub output: String,
}

/// Where answers are written for the editor to open. It goes with the server.
#[derive(Default)]
pub struct Scratch(OnceLock<std::io::Result<disk::ScratchFolder>>);

pub fn lens((span, lens): (Span, Lens), uri: &Uri, positions: Positions) -> lsp::CodeLens {
    let (title, command) = match lens {
        Lens::RunLine => ("Show the IR", RUN_LINE),
        Lens::PassDiff => ("Show what changed", PASS_DIFF),
        Lens::NoChange => ("No change", PASS_DIFF),
    };
    let range = positions.range(span);
    let spot = json!(Spot { uri: uri.clone(), position: range.start, quiet: false });
    let command = lsp::Command::new(title.to_owned(), command.to_owned(), Some(vec![spot]));
    lsp::CodeLens { range, command: Some(command), data: None }
}

pub fn failure(error: anyhow::Error) -> Error {
    Error {
        code: ErrorCode::ServerError(REQUEST_FAILED),
        message: format!("{error:#}").into(),
        data: None,
    }
}

impl Handlers {
    /// Answers with the text, and asks the editor to open it too.
    pub(super) async fn execute(&self, params: lsp::ExecuteCommandParams) -> Result<Option<Value>> {
        let spot =
            params.arguments.into_iter().next().and_then(|it| serde_json::from_value(it).ok());
        let (Some(Spot { uri, position, quiet }), true) =
            (spot, COMMANDS.contains(&&*params.command))
        else {
            return Err(Error::invalid_params("expected a known command, with `{uri, position}`"));
        };
        let is_run = params.command == RUN_LINE;
        let output = self.with_tools(uri, move |session, snapshot, opt| {
            let offset = session.positions(&snapshot.text).offset(position);
            match is_run {
                true => opt.run_line(&String::from(&snapshot.text), offset),
                false => {
                    ide::pass_diff(snapshot, offset).context("no earlier section has the same op")
                }
            }
        });
        let output = output.await?;
        if self.session.abilities().shows_documents && !quiet {
            let uri = self
                .session
                .scratch
                .write(if is_run { "mlir" } else { "diff" }, &output)
                .map_err(failure)?;
            let params = lsp::ShowDocumentParams {
                uri,
                external: None,
                take_focus: Some(true),
                selection: None,
            };
            let client = self.session.client.clone();
            tokio::spawn(async move { client.show_document(params).await });
        }
        Ok(Some(json!(ToolText { output })))
    }

    pub async fn convert_to_bytecode(&self, OfDocument { uri }: OfDocument) -> Result<ToolText> {
        let bytes =
            self.with_tools(uri, |_, snapshot, opt| opt.bytecode_of(&String::from(&snapshot.text)));
        Ok(ToolText { output: base64::prelude::BASE64_STANDARD.encode(bytes.await?) })
    }

    pub async fn convert_from_bytecode(&self, OfDocument { uri }: OfDocument) -> Result<ToolText> {
        let convert = move |session: &Session, cancel: &Cancel| {
            let path = uri::to_path_in_any_scheme(&uri).context("the URI has no path");
            Some(path.and_then(|path| {
                Opt { tools: &session.workspaces.tools(), path: &path, cancel }.text_of_bytecode()
            }))
        };
        let output = self.run(convert).await?.ok_or_else(Error::request_cancelled)?;
        Ok(ToolText { output: output.map_err(failure)? })
    }

    pub async fn view_pdll_output(
        &self,
        ViewOutput { uri, kind }: ViewOutput,
    ) -> Result<Option<ToolText>> {
        if self.session.document(&uri).is_none() {
            return Ok(None);
        }
        let output = self.with_tools(uri, move |_, snapshot, job| {
            snapshot.workspace.compile_pdll(job, &String::from(&snapshot.text), kind)
        });
        Ok(Some(ToolText { output: output.await? }))
    }

    /// Runs a job that may start one of the user's tools on an open document.
    pub(super) async fn with_tools<T: Send + 'static>(
        &self,
        uri: Uri,
        job: impl FnOnce(&Session, &Snapshot, Opt) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        let done = self.search(uri, |session, snapshot, _, cancel| {
            Some(job(
                session,
                snapshot,
                Opt { tools: &session.workspaces.tools(), path: &snapshot.path, cancel },
            ))
        });
        done.await?.context("the document is not open").flatten().map_err(failure)
    }
}

impl Scratch {
    fn write(&self, extension: &str, text: &str) -> anyhow::Result<Uri> {
        let folder = self.0.get_or_init(disk::ScratchFolder::new).as_ref().ok();
        let path = folder.context("cannot make a temporary folder")?.write(extension, text)?;
        uri::from_path(&path).context("the temporary folder has no URI")
    }

    pub fn remove(&self) {
        self.0.get().into_iter().flatten().for_each(disk::ScratchFolder::remove);
    }
}
