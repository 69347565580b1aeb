//! The language server: the only layer that names an LSP type.
//!
//! One thread reads messages, one applies them in order, and analyses and requests run on others.

mod commands;
mod convert;
mod dispatch;
mod document;
mod formatting;
mod handlers;
mod hierarchy;
mod input;
mod output;
mod parent;
mod positions;
mod progress;
mod publish;
mod session;
mod settings;
mod uri;
mod worker;

use anyhow::{Context, Result};

use crate::base::STACK_SIZE;
use crate::workspace::Workspaces;

/// Documents and requests that are worked on at once. Each has rayon's pool behind it.
const WORKER_THREADS: usize = 8;

/// How messages are written.
#[derive(Clone, Copy)]
pub struct Wire {
    /// Incoming ones end at a line `// -----`, and have no header.
    pub is_delimited: bool,
    pub is_pretty: bool,
    /// All are copied to standard error.
    pub is_logged: bool,
}

pub enum Ending {
    AfterShutdown,
    Abrupt,
}

/// Serves standard input and output until the client exits.
pub fn serve(workspaces: Workspaces, wire: Wire) -> Result<Ending> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(WORKER_THREADS)
        .thread_stack_size(STACK_SIZE)
        .build()
        .context("cannot start the server")?;
    let incoming = input::start(wire).context("cannot start a thread")?;
    let ending = runtime.block_on(dispatch::run(workspaces, incoming, output::Output(wire)));
    runtime.shutdown_background();
    Ok(ending)
}
