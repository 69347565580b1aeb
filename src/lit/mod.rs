//! Lit tests: what their RUN lines say, how they split the file, and what their comments check.

pub mod checks;
mod comments;
mod directives;
mod dump;
mod expected;
mod filecheck;
mod inputs;
mod invocation;
mod runs;
mod shell;
mod split;
mod substitute;
mod tools;

pub use dump::{Dump, Section};
pub use expected::Expectations;
pub use filecheck::{RenameError, Variables};
pub use invocation::prefix;
pub use runs::{Run, Step};

use crate::base::{Diagnostic, Span};
use crate::pipeline::{Analysis, Environment, MOST_DIAGNOSTICS};

/// A text with none of these is no test and no dump, whose headers start as a split does.
pub const MARKERS: [&str; 3] = [directives::RUN, split::DEFAULT_MARKER, expected::STEM];

/// Checks the passes and options in the RUN lines of a file.
pub fn check(text: &str, env: &Environment) -> Analysis {
    Script::parse(text).check(env)
}

/// The ranges of a file that are separate MLIR inputs.
pub fn pieces(text: &str) -> Vec<Span> {
    Script::parse(text).pieces()
}

/// What the comments of a test ask of its tools.
#[derive(Default)]
pub struct Annotations {
    pub expectations: Expectations,
    pub variables: Variables,
    /// The lines that do not check what they seem to.
    pub diagnostics: Vec<Diagnostic>,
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

    /// The separate MLIR inputs, in order. Markers and parts in other languages lie between them.
    pub fn pieces(&self) -> Vec<Span> {
        self.pieces_in("mlir")
    }

    /// The same for the language of this extension.
    pub fn pieces_in(&self, extension: &str) -> Vec<Span> {
        if !self.has_run_lines() {
            return split::at_marker_lines(self.text);
        }
        let inputs = self.inputs().into_iter().filter(|input| input.is_in(extension));
        inputs.flat_map(|input| split::as_commands_do(self, &input)).collect()
    }

    /// The parts with this extension, if `split-file` takes the test apart.
    pub fn parts(&self, extension: &str) -> Option<Vec<Span>> {
        self.is_taken_apart().then(|| {
            self.inputs().iter().filter(|it| it.is_in(extension)).map(|it| it.span).collect()
        })
    }

    pub fn annotations(&self) -> Annotations {
        let expectations = Expectations::read(self);
        let mut annotations = Annotations { expectations, ..Annotations::default() };
        if self.has_run_lines() {
            expected::check(self, &annotations.expectations, &mut annotations.diagnostics);
            annotations.variables = filecheck::check(self, &mut annotations.diagnostics);
        }
        annotations
    }

    pub fn check(&self, env: &Environment) -> Analysis {
        let mut analysis = Analysis::default();
        for command in &self.commands {
            if analysis.diagnostics.len() >= MOST_DIAGNOSTICS {
                break;
            }
            analysis.extend(invocation::check(command, self.text, env));
        }
        let fixes = analysis.diagnostics.iter_mut().filter_map(|found| found.fix.as_mut());
        fixes.flat_map(|fix| &mut fix.edits).for_each(|edit| shell::quote(self.text, edit));
        analysis.normalized()
    }
}
