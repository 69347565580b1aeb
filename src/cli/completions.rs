//! `completions SHELL`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Outcome, output};

#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (mut command, mut script) = (super::Arguments::command(), Vec::new());
    clap_complete::generate(arguments.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    output::print_text(&String::from_utf8(script)?).map(|()| Outcome::Success)
}
