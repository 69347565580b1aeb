//! What a RUN line would run, as far as that only turns the test into IR.

use super::inputs::THIS_FILE;
use super::shell::{self, Command};
use super::{Script, substitute};
use crate::base::Span;
use crate::pipeline::HOLE;

/// Flags that load code, write files, or keep the IR from being printed.
const LEFT_OUT: [&str; 9] = [
    "o",
    "load-pass-plugin",
    "load-dialect-plugin",
    "load",
    "verify-diagnostics",
    "emit-bytecode",
    "mlir-generate-reproducer",
    "mlir-pass-pipeline-crash-reproducer",
    "mlir-print-ir-tree-dir",
];
/// Those among them whose value may be the next word.
const TAKE_PATHS: [&str; 4] = ["o", "load-pass-plugin", "load-dialect-plugin", "load"];
/// Flags that say how to read the input, and run no pass.
const OF_PARSING: [&str; 2] = ["split-input-file", "allow-unregistered-dialect"];

/// The `*-opt` tools at the start of a RUN line. The first reads the test, and each feeds the next.
pub struct Run {
    /// The start of the line's command.
    pub span: Span,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// A name, never a path.
    pub program: String,
    pub arguments: Vec<String>,
}

impl Script<'_> {
    pub fn runs(&self) -> Vec<Run> {
        let lines = substitute::run_lines(&self.found.directives).into_iter();
        let mut runs: Vec<_> = lines
            .filter_map(|line| {
                let commands = shell::commands(&line);
                let first = commands.first().filter(|it| it.names_the_test())?.words.first()?;
                let steps: Vec<_> = commands.iter().map_while(Step::of).collect();
                let span = Span::at(first.locate(Span::new(0, 1), self.text).start);
                (!steps.is_empty()).then_some(Run { span, steps })
            })
            .collect();
        runs.dedup_by_key(|run| run.span);
        runs
    }
}

impl Step {
    /// `None` if it needs something that only lit knows.
    fn of(command: &Command) -> Option<Self> {
        let program = Some(command.program()).filter(|name| name.ends_with("-opt"))?;
        let (mut words, mut arguments) = (command.words[1..].iter(), Vec::new());
        while let Some(word) = words.next() {
            match shell::flag(word) {
                Some((name, None)) if TAKE_PATHS.contains(&name.str) => _ = words.next(),
                Some((name, _)) if LEFT_OUT.contains(&name.str) => {}
                _ if THIS_FILE.contains(&word.as_str()) => {}
                _ => arguments.push(word.as_str().to_owned()),
            }
        }
        // A response file could bring back any flag.
        let is_unknown = |word: &String| word.contains(HOLE) || word.starts_with('@');
        (!program.contains(HOLE) && !arguments.iter().any(is_unknown))
            .then(|| Self { program: program.to_owned(), arguments })
    }

    /// The same tool, made only to parse and verify.
    pub fn without_passes(mut self) -> Self {
        self.arguments.retain(|word| {
            let flag = word.strip_prefix('-').map(|it| it.trim_start_matches('-'));
            flag.and_then(|it| it.split('=').next()).is_some_and(|name| OF_PARSING.contains(&name))
        });
        self
    }
}
