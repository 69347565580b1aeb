//! Checks the arguments of one run of `mlir-opt`, or of a tool built like it.

mod arguments;
mod combinations;
mod prefix;

pub use prefix::prefix;

use arguments::{Flag, Invocation, Program, Role};

use super::Script;
use super::shell::Command;
use crate::base::Severity;
use crate::pipeline::checks::WRONG_TOP_LEVEL_OP;
use crate::pipeline::{Analysis, Checker, Environment, MODULE, MOST_DIAGNOSTICS};
use crate::registry::pass::Anchor;

pub(super) fn check(command: &Command, file: &str, env: &Environment) -> Analysis {
    let mut analysis = Analysis::default();
    let Some(invocation) = Invocation::read(command, env.passes) else { return analysis };
    let pipeline = invocation.flags.iter().rposition(|flag| flag.role == Role::Pipeline);
    // Errors on the top-level op can be what the test's `expected-error` waits for.
    let verifies = invocation.last("verify-diagnostics").is_some();
    let mut input = env.input.filter(|_| invocation.reads_test);

    for (index, flag) in invocation.flags.iter().enumerate() {
        if analysis.diagnostics.len() >= MOST_DIAGNOSTICS {
            break;
        }
        let mut found = invocation.check(flag, file, &Environment { input, ..*env });
        let is_overridden = flag.role == Role::Pipeline && pipeline != Some(index);
        for problem in &mut found.diagnostics {
            if is_overridden || (verifies && *problem.check == WRONG_TOP_LEVEL_OP) {
                problem.severity = problem.severity.min(Severity::Warning);
            }
        }
        analysis.extend(found);
        input = input.filter(|_| !flag.may_add_top_level_ops(env));
    }
    analysis.diagnostics.extend(combinations::check(&invocation, file, env));
    if command.may_fail {
        analysis.diagnostics.clear();
    }
    analysis
}

impl Script<'_> {
    /// Whether the test may give its IR to a tool with passes that `mlir-opt` lacks.
    pub fn may_use_other_passes(&self) -> bool {
        self.commands.iter().any(|command| match Program::of(command) {
            Some(Program::MlirOpt) => arguments::is_extended(command),
            _ => command.is_compiler() && !command.program().starts_with("mlir-"),
        })
    }
}

impl Invocation<'_> {
    fn check(&self, flag: &Flag, file: &str, env: &Environment) -> Analysis {
        let mut checker = Checker::new(env, self.tool);
        match (flag.role, flag.value) {
            (Role::Pipeline, Some(pipeline)) => checker.pipeline(pipeline),
            (Role::PassNames, Some(names)) => checker.pass_names(names),
            (Role::Pipeline | Role::PassNames, None) => checker.missing_flag_value(flag.name),
            (Role::Pass, options) => checker.pass_flag(flag.name, options),
            (Role::Own, value) => checker.flag_value(flag.name, value, self.shares(flag)),
            (Role::Unknowable, _) => {}
        }
        let mut found = checker.finish().relocated(flag.value_word, file);
        if flag.role == Role::Own {
            found.mentions.push(flag.mention(file));
        }
        found
    }
}

impl Flag<'_> {
    /// A pass that the tool nests cannot change what is beside its op.
    fn may_add_top_level_ops(&self, env: &Environment) -> bool {
        let anchor = env.passes.get(self.name.str).map(|pass| env.ops.anchor(pass));
        self.role == Role::Pass && !matches!(anchor, Some(Anchor::Op(op)) if op != MODULE)
    }
}
