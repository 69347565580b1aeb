//! Checks the arguments of one run of `mlir-opt`, or of a tool built like it.

use super::mapped::Mapped;
use super::shell::{self, Command};
use crate::base::{Diagnostic, Severity};
use crate::pipeline::checks::{MIXED_PASS_FLAGS, WRONG_TOP_LEVEL_OP};
use crate::pipeline::{
    Analysis, Checker, Environment, HOLE, MODULE, MOST_DIAGNOSTICS, Mention, Text, Tool,
};
use crate::registry::pass::{FlagValue, Passes};

/// Flags that exist only in builds with assertions, which a released tool's help does not list.
const ASSERTION_FLAGS: [&str; 3] = ["debug", "debug-only", "debug-buffer-size"];

pub(super) fn check(command: &Command, file: &str, env: &Environment) -> Analysis {
    let mut analysis = Analysis::default();
    let Some((program, arguments)) = command.words.split_first() else { return analysis };
    let Some(program) = Program::named(program.as_str()) else { return analysis };
    let flags = flags(arguments, program, env.passes);
    let tool = tool(program, arguments, &flags);
    let pipeline = flags.iter().rposition(|flag| flag.role == Role::Pipeline);
    // Errors on the top-level op can be what the test's `expected-error` waits for.
    let verifies = flags.iter().any(|flag| flag.name.str == "verify-diagnostics");

    for (index, flag) in flags.iter().enumerate() {
        if analysis.diagnostics.len() >= MOST_DIAGNOSTICS {
            break;
        }
        let mut found = flag.check(env, tool);
        if pipeline.is_some() && flag.role == Role::Pass && env.passes.get(flag.name.str).is_some()
        {
            let message = format!("`{}` cannot be a flag beside `--pass-pipeline`", flag.name);
            found.diagnostics.push(Diagnostic::new(&MIXED_PASS_FLAGS, flag.name.span(), message));
        }
        let is_overridden = flag.role == Role::Pipeline && pipeline != Some(index);
        for problem in found.diagnostics.into_iter().filter(|_| !command.may_fail) {
            let may_pass = is_overridden || (verifies && *problem.check == WRONG_TOP_LEVEL_OP);
            let problem = if may_pass { problem.at_most(Severity::Warning) } else { problem };
            analysis.diagnostics.push(flag.word.relocate(problem, file));
        }
        let located = |it: Mention| Mention { span: flag.word.locate(it.span, file), ..it };
        analysis.mentions.extend(found.mentions.into_iter().map(located));
    }
    analysis
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Program {
    MlirOpt,
    /// A project's own `*-opt`.
    Other,
}

impl Program {
    fn named(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next()?;
        let name = name.strip_suffix(".exe").unwrap_or(name);
        match name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-') {
            "mlir-opt" => Some(Self::MlirOpt),
            name => name.ends_with("-opt").then_some(Self::Other),
        }
    }
}

fn tool(program: Program, arguments: &[Mapped], flags: &[Flag]) -> Tool {
    let has = |name| flags.iter().any(|flag| flag.name.str == name);
    // An unknown substitution or a response file may bring in any flag.
    let hides_flags = arguments.iter().map(Mapped::as_str).any(|word| {
        word.starts_with('@') || (word.starts_with(HOLE) && !word[1..].starts_with(['/', '.']))
    });
    let loads_plugin = has("load-pass-plugin") || has("load-dialect-plugin");
    Tool {
        is_open: program == Program::Other || loads_plugin || hides_flags,
        root: (!has("no-implicit-module") && !hides_flags).then_some(MODULE),
    }
}

struct Flag<'a> {
    role: Role,
    name: Text<'a>,
    value: Option<Text<'a>>,
    /// The word that holds the value, or the name if there is none.
    word: &'a Mapped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Pipeline,
    PassNames,
    /// A pass, or a name that is not known at all.
    Pass,
    Other,
}

impl Flag<'_> {
    fn check(&self, env: &Environment, tool: Tool) -> Analysis {
        let mut checker = Checker::new(env, tool);
        match (self.role, self.value) {
            (Role::Pipeline, Some(pipeline)) => checker.pipeline(pipeline),
            (Role::PassNames, Some(names)) => checker.pass_names(names),
            (Role::Pass, options) => checker.pass_flag(self.name, options),
            _ => {}
        }
        checker.finish()
    }
}

fn flags<'a>(arguments: &'a [Mapped], program: Program, passes: &Passes) -> Vec<Flag<'a>> {
    let mut flags = Vec::new();
    let mut words = arguments.iter().take_while(|word| word.as_str() != "--");
    while let Some(mut word) = words.next() {
        let Some((name, mut value)) = shell::flag(word) else { continue };
        let mut role = role(name.str, passes);
        let takes_next = role == Role::Pipeline
            || (role == Role::Other && passes.flag(name.str) == Some(FlagValue::Required));
        if takes_next
            && value.is_none()
            && let Some(next) = words.next()
        {
            (word, value) = (next, Some(Text::new(next.as_str())));
        }
        // Another tool's `-p` may be anything.
        let has_anchor = value.is_some_and(|value| value.str.contains('('));
        if program == Program::Other && name.str == "p" && !has_anchor {
            role = Role::Other;
        }
        flags.push(Flag { role, name, value, word });
    }
    flags
}

fn role(name: &str, passes: &Passes) -> Role {
    match name {
        "pass-pipeline" | "p" => Role::Pipeline,
        "mlir-print-ir-before" | "mlir-print-ir-after" => Role::PassNames,
        _ if passes.get(name).is_some() => Role::Pass,
        _ if passes.flag(name).is_some() || ASSERTION_FLAGS.contains(&name) => Role::Other,
        _ => Role::Pass,
    }
}
