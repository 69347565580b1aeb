//! Flags that need or exclude one another.

use super::arguments::{Flag, Invocation, Program, Role};
use crate::base::{Diagnostic, Severity, Span};
use crate::pipeline::checks::{MISSING_FLAG, MIXED_PASS_FLAGS};
use crate::pipeline::{Environment, MOST_DIAGNOSTICS, bool_value};

const SINGLE_THREAD: &str = "mlir-disable-threading";

struct Dependency {
    flag: &'static str,
    /// Without this flag too, nothing is needed.
    beside: Option<&'static str>,
    needs: &'static str,
}

const DEPENDENCIES: [Dependency; 3] = [
    Dependency { flag: "mlir-print-ir-module-scope", beside: None, needs: SINGLE_THREAD },
    Dependency {
        flag: "mlir-pass-pipeline-local-reproducer",
        beside: Some("mlir-pass-pipeline-crash-reproducer"),
        needs: SINGLE_THREAD,
    },
    Dependency { flag: "emit-bytecode-version", beside: None, needs: "emit-bytecode" },
];

pub(super) fn check(invocation: &Invocation, file: &str, env: &Environment) -> Vec<Diagnostic> {
    let unmet = DEPENDENCIES.iter().filter_map(|it| it.problem(invocation, file, env));
    unmet.chain(mixed_passes(invocation, file, env)).collect()
}

fn mixed_passes(invocation: &Invocation, file: &str, env: &Environment) -> Vec<Diagnostic> {
    let flags = &invocation.flags;
    let Some(pipeline) = flags.iter().rfind(|flag| flag.role == Role::Pipeline) else {
        return Vec::new();
    };
    let is_pass = |flag: &&Flag| flag.role == Role::Pass && env.passes.get(flag.name.str).is_some();
    let problems = flags.iter().filter(is_pass).map(|flag| {
        let message = format!("`{}` cannot be a flag beside `--pass-pipeline`", flag.name);
        Diagnostic::new(&MIXED_PASS_FLAGS, flag.span(file), message)
            .related(pipeline.span(file), "the pipeline is given here")
    });
    problems.take(MOST_DIAGNOSTICS).collect()
}

impl Dependency {
    fn problem(
        &self,
        invocation: &Invocation,
        file: &str,
        env: &Environment,
    ) -> Option<Diagnostic> {
        let Self { flag: name, beside, needs } = *self;
        let flag = invocation.last(name).filter(|flag| flag.is_on(env) == Some(true))?;
        let needed = invocation.last(needs);
        // A reproducer may turn threading off.
        let may_be_met = invocation.hides_flags
            || (needs == SINGLE_THREAD && invocation.last("run-reproducer").is_some())
            || needed.is_some_and(|needed| needed.is_on(env) != Some(false));
        if may_be_met || beside.is_some_and(|beside| invocation.last(beside).is_none()) {
            return None;
        }
        let condition: String = beside.iter().map(|it| format!(" with `--{it}`")).collect();
        let message = format!("`--{name}`{condition} needs `--{needs}`");
        let span = flag.span(file);
        let mut problem = Diagnostic::new(&MISSING_FLAG, span, message);
        let before = file[..span.start as usize].trim_end_matches('-');
        match needed {
            Some(needed) => problem = problem.related(needed.span(file), "it is turned off here"),
            None if before.ends_with(' ') => {
                let start = Span::at(before.len() as u32);
                problem = problem.fix(format!("Add `--{needs}`"), start, format!("--{needs} "));
            }
            None => {}
        }
        // Another tool may set up its context as it likes.
        let is_sure = invocation.program == Program::MlirOpt && !env.are_flags_assumed();
        Some(if is_sure { problem } else { problem.at_most(Severity::Warning) })
    }
}

impl Flag<'_> {
    /// A flag that is no switch is on whatever its value.
    fn is_on(&self, env: &Environment) -> Option<bool> {
        match env.passes.flag(self.name.str)?.is_switch() {
            true => bool_value(self.value.map_or("", |value| value.str)),
            false => Some(true),
        }
    }
}
