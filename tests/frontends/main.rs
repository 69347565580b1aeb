//! The command line and the server, through the real binary, and the features behind them.
#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod check;
mod ci;
mod client;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod completion;
mod dialects;
mod discovery;
mod dumps;
mod features;
mod fixes;
mod folder;
mod formatting;
mod limits;
mod lit;
mod loading;
mod mlir_ide;
mod mlir_protocol;
mod mlir_rename;
mod ods;
mod passes;
mod pdll;
mod pdll_ide;
mod protocol;
mod reference;
mod robustness;
mod server;
mod severities;
mod tablegen_ide;
mod tools;
