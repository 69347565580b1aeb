//! Prints results, in one of the formats.

mod finding;
mod github;
mod report;
mod sarif;
mod tally;
pub mod text;

use std::io::{self, BufWriter, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use serde::Serialize;

use super::Outcome;
pub use report::{Checked, Report, Reporting};

/// Of anything but findings.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn print(format: Format, json: &impl Serialize, text: &str) -> Result<()> {
    match format {
        Format::Text => print_text(text),
        Format::Json => print_json(json),
    }
}

pub fn print_text(text: &str) -> Result<()> {
    write(|out| out.write_all(text.as_bytes()))
}

fn print_json(json: &impl Serialize) -> Result<()> {
    write(|out| {
        serde_json::to_writer(&mut *out, json)?;
        out.write_all(b"\n")
    })
}

pub fn write(print: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match print(&mut out).and_then(|()| out.flush()) {
        // The reader, such as `head`, has what it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn failure(error: &anyhow::Error) -> Outcome {
    eprintln!("error: {error:#}");
    Outcome::Failed
}

/// On Windows, asking also makes the console understand colours.
pub fn has_colour(stream: impl RawStream) -> bool {
    AutoStream::auto(stream).current_choice() == ColorChoice::AlwaysAnsi
}
