//! Lit tests: what their RUN lines say, and how they split the file.

mod directives;
mod invocation;
mod mapped;
mod shell;
mod split;
mod substitute;

use crate::base::Span;
use crate::pipeline::{Analysis, Environment, MOST_DIAGNOSTICS};

/// Checks the passes and options in the RUN lines of a file.
pub fn check(text: &str, env: &Environment) -> Analysis {
    Script::parse(text).check(env)
}

/// The ranges of a file that are separate MLIR inputs.
pub fn pieces(text: &str) -> Vec<Span> {
    Script::parse(text).pieces()
}

/// The RUN lines of a file, read once for both [`check`] and [`pieces`].
///
/// A file without any costs one substring search here, and one more to find its pieces.
pub struct Script<'a> {
    text: &'a str,
    found: directives::Found,
    commands: Vec<shell::Command>,
}

impl<'a> Script<'a> {
    pub fn parse(text: &'a str) -> Self {
        let found = directives::find(text);
        let mut commands: Vec<_> =
            substitute::run_lines(&found.directives).iter().flat_map(shell::commands).collect();
        for command in &mut commands {
            command.may_fail |= found.expects_failure;
        }
        Self { text, found, commands }
    }

    pub fn has_run_lines(&self) -> bool {
        self.found.has_run_lines()
    }

    /// At least one range, in order. The markers lie between them.
    pub fn pieces(&self) -> Vec<Span> {
        if self.has_run_lines() {
            split::as_commands_do(self.text, &self.commands, &self.found.directives)
        } else {
            split::at_marker_lines(self.text)
        }
    }

    pub fn check(&self, env: &Environment) -> Analysis {
        let mut analysis = Analysis::default();
        for command in &self.commands {
            if analysis.diagnostics.len() >= MOST_DIAGNOSTICS {
                break;
            }
            let found = invocation::check(command, self.text, env);
            analysis.diagnostics.extend(found.diagnostics);
            analysis.mentions.extend(found.mentions);
        }
        analysis.normalized()
    }
}
