//! Shows that dialects are being read, for as long as any is.

use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::request::WorkDoneProgressCreate;
use tower_lsp_server::ls_types::{ProgressToken, WorkDoneProgressCreateParams};

use crate::workspace::{Progress, Workspaces};

/// Files that are read one after another count as one piece of work.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub fn start(workspaces: &Workspaces, client: Client) {
    let (sender, receiver) = unbounded_channel();
    workspaces.observe(move |progress| drop(sender.send(progress)));
    tokio::spawn(show(receiver, client));
}

async fn show(mut events: UnboundedReceiver<Progress>, client: Client) {
    for number in 0u64.. {
        let Some(mut event) = events.recv().await else { return };
        let token = ProgressToken::String(format!("dialects-{number}"));
        let params = WorkDoneProgressCreateParams { token: token.clone() };
        if client.send_request::<WorkDoneProgressCreate>(params).await.is_err() {
            return;
        }
        let shown = client.progress(token, "Reading TableGen").with_message("").begin().await;
        let mut running = 0usize;
        loop {
            match event {
                Progress::Began(path) => {
                    running += 1;
                    shown.report(path.file_name().unwrap_or_default().to_string_lossy()).await;
                }
                Progress::Ended => running = running.saturating_sub(1),
            }
            let next = match running {
                0 => tokio::time::timeout(LONGEST_PAUSE, events.recv()).await.ok().flatten(),
                _ => events.recv().await,
            };
            let Some(next) = next else { break };
            event = next;
        }
        shown.finish().await;
    }
}
