//! `server`, with the flags of LLVM's three servers, so that it can take their place in an editor.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Outcome;
use super::common::Sources;
use crate::server::{self, Ending, Wire};
use crate::workspace::{Tools, Workspaces};

const LLVM_FLAGS: &str = "Flags of LLVM's servers";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Where one of your tools is, such as `mlir-opt=/opt/llvm/bin/mlir-opt`
    #[arg(long, value_name = "NAME=PATH", value_parser = named_path)]
    tool: Vec<(String, PathBuf)>,
    /// On saving, add the errors that your `*-opt` tool finds
    #[arg(long)]
    check_on_save: bool,
    /// The same as -I
    #[arg(long, visible_alias = "pdll-extra-dir", value_name = "DIR", help_heading = LLVM_FLAGS)]
    tablegen_extra_dir: Vec<OsString>,
    /// The same as --database
    #[arg(long, visible_alias = "pdll-compilation-database", value_name = "FILE", help_heading = LLVM_FLAGS)]
    tablegen_compilation_database: Vec<OsString>,
    /// With `verbose`, every message is copied to standard error
    #[arg(long, value_enum, help_heading = LLVM_FLAGS)]
    log: Option<Log>,
    /// Indent the JSON that is sent
    #[arg(long, help_heading = LLVM_FLAGS)]
    pretty: bool,
    /// With `delimited`, a line `// -----` ends each message, which has no header
    #[arg(long, value_enum, help_heading = LLVM_FLAGS)]
    input_style: Option<InputStyle>,
    /// The same as --input-style=delimited --pretty
    #[arg(long, help_heading = LLVM_FLAGS)]
    lit_test: bool,
    /// Some clients always pass this.
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Log {
    Error,
    Info,
    Verbose,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum InputStyle {
    Standard,
    Delimited,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let mut flags = arguments.sources.settings();
    // Clients pass an empty setting on, and LLVM's servers ignore it.
    let given = |paths: &[OsString]| {
        Vec::from_iter(paths.iter().filter(|it| !it.is_empty()).map(PathBuf::from))
    };
    flags.include.extend(given(&arguments.tablegen_extra_dir));
    flags.databases.extend(given(&arguments.tablegen_compilation_database));
    let paths = arguments.tool.iter().cloned().collect();
    flags.tools = Some(Tools { paths, check_on_save: arguments.check_on_save, ..Tools::default() });
    let wire = Wire {
        is_delimited: arguments.lit_test || arguments.input_style == Some(InputStyle::Delimited),
        is_pretty: arguments.lit_test || arguments.pretty,
        is_logged: arguments.log == Some(Log::Verbose),
    };
    Ok(match server::serve(Workspaces::new(flags), wire)? {
        Ending::AfterShutdown => Outcome::Success,
        Ending::Abrupt => Outcome::FoundErrors,
    })
}

/// LLVM's flags may have one dash or two.
pub fn with_two_dashes(word: OsString) -> OsString {
    let name = word.to_str().and_then(|it| it.strip_prefix('-')?.split('=').next());
    let is_llvms = |name: &str| {
        let command = Arguments::augment_args(clap::Command::default());
        let flags = command.get_arguments().filter(|it| it.get_help_heading() == Some(LLVM_FLAGS));
        flags.filter_map(|it| it.get_long_and_visible_aliases()).flatten().any(|it| it == name)
    };
    match name.is_some_and(is_llvms) {
        true => [OsString::from("-"), word].into_iter().collect(),
        false => word,
    }
}

fn named_path(written: &str) -> Result<(String, PathBuf), &'static str> {
    written
        .split_once('=')
        .map(|(name, path)| (name.into(), path.into()))
        .ok_or("expected `NAME=PATH`")
}
