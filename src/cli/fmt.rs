//! `fmt [--check] [PATH...]`

use anyhow::{Context, Result};

use super::common::{Sources, obeyed};
use super::inputs::{Input, Paths};
use super::{Outcome, output};
use crate::base::{Edit, LineIndex, count, unified_diff};
use crate::workspace::{Formatted, Obstacle, Unformatted, Workspaces, disk};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Change nothing; print a diff, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    sources: Sources,
}

struct Done {
    is_changed: bool,
    is_standard_input: bool,
    has_mistake: bool,
    stdout: Vec<u8>,
    stderr: String,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspaces = &arguments.sources.workspaces();
    let (done, failures) =
        arguments.paths.map(workspaces, |input, ()| format(workspaces, input, arguments.check));
    for file in &done {
        eprint!("{}", file.stderr);
        output::write(|out| std::io::Write::write_all(out, &file.stdout))?;
    }
    let failed = failures.iter().map(output::failure).max();
    let changed = done.iter().filter(|file| file.is_changed).count();
    if !done.iter().all(|file| file.is_standard_input) {
        let verb = if arguments.check { "would change" } else { "changed" };
        eprintln!("{changed} of {} {verb}", count(done.len(), "file"));
    }
    let is_wrong = arguments.check && changed > 0 || done.iter().any(|file| file.has_mistake);
    Ok(failed.unwrap_or(if is_wrong { Outcome::FoundErrors } else { Outcome::Success }))
}

fn format(workspaces: &Workspaces, input: &Input, is_check: bool) -> Result<Done> {
    input.ensure_known_kind(workspaces)?;
    let Input { name, path, kind, is_standard_input } = input;
    let (name, saved) = (&name.to_string_lossy(), input.read()?);
    let text = &saved.text;
    let Formatted { edits, obstacles } = obeyed(workspaces.of(path))?
        .format(Unformatted { path, kind: *kind, text, analysis: None }, (0..text.len()).into())
        .with_context(|| format!("cannot format `{name}`"))?;
    let new = || Edit::apply(&edits, text);
    let stdout = match (is_check, is_standard_input) {
        (false, true) => saved.encode(&new())?,
        _ if edits.is_empty() => Vec::new(),
        (true, _) => {
            let [old, new] = [saved.encode(text)?, saved.encode(&new())?];
            let [old, new] = [&old, &new].map(|bytes| String::from_utf8_lossy(bytes));
            unified_diff([&old, &new], [name, name]).into()
        }
        (false, false) => disk::rewrite(&input.name, &saved, &new()).map(|()| Vec::new())?,
    };
    Ok(Done {
        is_changed: !edits.is_empty(),
        is_standard_input: *is_standard_input,
        has_mistake: obstacles.iter().any(|it| it.is_mistake),
        stdout,
        stderr: messages(name, text, &obstacles),
    })
}

/// One for each mistake. A test of errors may have hundreds of pieces that fail on purpose.
fn messages(name: &str, text: &str, obstacles: &[Obstacle]) -> String {
    let (mistakes, others): (Vec<_>, Vec<_>) = obstacles.iter().partition(|it| it.is_mistake);
    let more = match others.len() {
        ..2 => String::new(),
        all => format!(" (and {})", count(all - 1, "more piece")),
    };
    let lines = std::cell::LazyCell::new(|| LineIndex::new(text));
    let message = |Obstacle { finding, is_mistake }: &Obstacle| {
        let (level, more) = match (is_mistake, finding.is_error()) {
            (true, _) => ("error", String::new()),
            (false, true) => ("note", format!("{more}, for an error that the test expects")),
            (false, false) => ("note", format!("{more}, though your MLIR may accept it")),
        };
        let at = lines.position(finding.span.start);
        let (line, column) = (at.line + 1, at.column + 1);
        format!("{level}: {name}:{line}:{column}: not formatted{more}: {}\n", finding.message)
    };
    mistakes.into_iter().chain(others.first().copied()).map(message).collect()
}
