//! Hands messages to the service. Unlike the library's own loop, it has no limit on requests in
//! flight that could hold up a cancellation, and it survives a handler's panic.

use std::panic::AssertUnwindSafe;
use std::pin::pin;

use futures_util::future::{Either, select};
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;
use tower_lsp_server::LspService;
use tower_lsp_server::jsonrpc::{Error, Request, Response};
use tower_service::Service;

use super::convert::add_missing_capabilities;
use super::handlers::Handlers;
use super::input::Incoming;
use super::output::Output;
use super::{Ending, parent};
use crate::workspace::Workspaces;

pub async fn run(
    workspaces: Workspaces,
    mut incoming: UnboundedReceiver<Incoming>,
    output: Output,
) -> Ending {
    let (mut service, socket) =
        LspService::build(|client| Handlers::new(workspaces, client, output))
            .custom_method("mlir/convertFromBytecode", Handlers::convert_from_bytecode)
            .custom_method("mlir/convertToBytecode", Handlers::convert_to_bytecode)
            .custom_method("pdll/viewOutput", Handlers::view_pdll_output)
            .finish();
    let (to_client, mut from_client) = socket.split();
    tokio::spawn(to_client.for_each(move |request| async move { output.send(request) }));

    let mut unanswered = JoinSet::new();
    let mut ending = Ending::Abrupt;
    let mut client_ended = Box::pin(parent::ended(None));
    while let Either::Left((Some(message), _)) =
        select(pin!(incoming.recv()), client_ended.as_mut()).await
    {
        let request = match message {
            Incoming::Request(request) => request,
            Incoming::Response(response) => {
                let _ = from_client.send(response).await;
                continue;
            }
            Incoming::Malformed(answer) => {
                output.respond(answer);
                continue;
            }
        };
        match request.method() {
            "initialize" => {
                let process = request.params().and_then(|it| it["processId"].as_u64());
                client_ended.set(parent::ended(process.and_then(|it| it.try_into().ok())));
            }
            "exit" => break,
            "shutdown" => {
                while unanswered.join_next().await.is_some() {}
                ending = Ending::AfterShutdown;
            }
            _ => while unanswered.try_join_next().is_some() {},
        }
        let is_notification = request.id().is_none();
        let mut handling = Box::pin(handle(&mut service, request, output));
        // Each handler runs to its first `.await` before the next starts: edits apply in order.
        if handling.as_mut().now_or_never().is_none() {
            if is_notification {
                tokio::spawn(handling);
            } else {
                unanswered.spawn(handling);
            }
        }
    }
    service.inner().session.scratch.remove();
    ending
}

fn handle(
    service: &mut LspService<Handlers>,
    request: Request,
    output: Output,
) -> impl Future<Output = ()> + use<> {
    let (id, is_initialize) = (request.id().cloned(), request.method() == "initialize");
    AssertUnwindSafe(service.call(request)).catch_unwind().map(move |outcome| {
        let failed = || id.map(|id| Response::from_error(id, Error::internal_error()));
        if let Some(response) = outcome.ok().and_then(Result::ok).unwrap_or_else(failed) {
            let (id, mut body) = response.into_parts();
            body.iter_mut().filter(|_| is_initialize).for_each(add_missing_capabilities);
            output.respond(Response::from_parts(id, body));
        }
    })
}
