//! The command line. `docs/cli.md` describes it.

mod check;
mod common;
mod completions;
mod describe;
mod fix;
mod fmt;
mod inputs;
mod list;
mod output;
mod pipeline;
mod records;
mod server;
mod snapshot;
mod status;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

use crate::base::STACK_SIZE;

/// A language server and linter for MLIR, PDLL and TableGen.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    server: server::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Speak the Language Server Protocol on standard input and output (the default)
    Server(server::Arguments),
    /// Lint .mlir, .td and .pdll files
    Check(check::Arguments),
    /// Format .mlir, .td and .pdll files in place
    Fmt(fmt::Arguments),
    /// Check one `--pass-pipeline` value
    Pipeline(pipeline::Arguments),
    /// Describe an op, type, attribute, dialect or pass
    Describe(describe::Arguments),
    /// List the known dialects, ops, types, attributes or passes
    List(list::Arguments),
    /// Print the records of a .td file, as `llvm-tblgen --dump-json` does
    Records(records::Arguments),
    /// Show which MLIR, dialects and passes are found from here
    Status(status::Arguments),
    /// Print a script that completes this command in a shell
    Completions(completions::Arguments),
    /// Regenerate the bundled snapshot from an installed MLIR
    #[command(hide = true)]
    Snapshot(snapshot::Arguments),
}

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Success = 0,
    FoundErrors = 1,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let Arguments { command, server } =
        Arguments::parse_from(std::env::args_os().map(server::with_two_dashes));
    let command = command.unwrap_or(Command::Server(server));
    let outcome = on_large_stacks(command).unwrap_or_else(|error| output::failure(&error));
    ExitCode::from(outcome as u8)
}

fn on_large_stacks(command: Command) -> Result<Outcome> {
    // A panic is printed where it happens. Without a handler, one in a detached job would abort.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).panic_handler(drop);
    pool.build_global().context("cannot start threads")?;
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| run(command));
    thread
        .context("cannot start a thread")?
        .join()
        .ok()
        .context("this is a bug in mlir-analyzer")?
}

fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::Server(arguments) => server::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Pipeline(arguments) => pipeline::run(&arguments),
        Command::Describe(arguments) => describe::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Records(arguments) => records::run(&arguments),
        Command::Status(arguments) => status::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Snapshot(arguments) => snapshot::run(&arguments),
    }
}
