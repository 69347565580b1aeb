//! Sorts a command's words into flags and their values, as LLVM's command line does.

use crate::base::Span;
use crate::lit::shell::{self, Command};
use crate::pipeline::{MODULE, Mapped, Mention, Named, Text, Tool};
use crate::registry::pass::{FlagValue, Passes};

/// Flags that exist only in builds with assertions, which a released tool's help does not list.
const ASSERTION_FLAGS: [&str; 3] = ["debug", "debug-only", "debug-buffer-size"];
const TEST_FILE: &str = "%s";

pub(super) struct Invocation<'a> {
    pub program: Program,
    pub tool: Tool,
    pub flags: Vec<Flag<'a>>,
    /// Its input is the test file itself.
    pub reads_test: bool,
    /// It may have flags that are not written in the test.
    pub hides_flags: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Program {
    MlirOpt,
    /// A project's own `*-opt`.
    Other,
}

pub(super) struct Flag<'a> {
    pub role: Role,
    pub name: Text<'a>,
    pub value: Option<Text<'a>>,
    pub name_word: &'a Mapped,
    /// The word that holds the value, or the name if there is none.
    pub value_word: &'a Mapped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Pipeline,
    PassNames,
    /// A pass, or a name that is not known at all.
    Pass,
    /// Any other flag of `mlir-opt`.
    Own,
    /// A flag that may exist, and whose values are not known.
    Unknowable,
}

impl Program {
    pub fn of(command: &Command) -> Option<Self> {
        match command.program() {
            "mlir-opt" => Some(Self::MlirOpt),
            name => name.ends_with("-opt").then_some(Self::Other),
        }
    }
}

impl<'a> Invocation<'a> {
    pub fn read(command: &'a Command, passes: &Passes) -> Option<Self> {
        let program = Program::of(command)?;
        let (mut flags, mut inputs) = (Vec::new(), Vec::new());
        let mut words = command.words[1..].iter().take_while(|word| word.as_str() != "--");
        while let Some(word) = words.next() {
            match Flag::read(word, &mut words, program, passes) {
                Some(flag) => flags.push(flag),
                None => inputs.push(word.as_str()),
            }
        }
        let reads_test = match inputs[..] {
            [] | ["-"] => command.input.as_ref().is_some_and(|it| it.as_str() == TEST_FILE),
            _ => inputs == [TEST_FILE],
        };
        let hides_flags = command.hides_flags();
        let has_module = command.flag("no-implicit-module").is_none() && !hides_flags;
        let is_open = program == Program::Other || is_extended(command);
        let tool = Tool { is_open, root: has_module.then_some(MODULE) };
        Some(Self { program, tool, flags, reads_test, hides_flags })
    }

    pub fn last(&self, name: &str) -> Option<&Flag<'a>> {
        self.flags.iter().rfind(|flag| flag.name.str == name)
    }

    /// Whether a flag surely means what it does to `mlir-opt`. Those of MLIR's libraries always do.
    pub fn shares(&self, flag: &Flag) -> bool {
        self.program == Program::MlirOpt || flag.name.str.starts_with("mlir-")
    }
}

/// Whether a plugin may add passes and flags.
pub(super) fn is_extended(command: &Command) -> bool {
    let plugins = ["load-pass-plugin", "load-dialect-plugin"];
    command.hides_flags() || plugins.iter().any(|flag| command.flag(flag).is_some())
}

impl<'a> Flag<'a> {
    fn read(
        word: &'a Mapped,
        following: &mut impl Iterator<Item = &'a Mapped>,
        program: Program,
        passes: &Passes,
    ) -> Option<Self> {
        let (name, value) = shell::flag(word)?;
        let role = role(name.str, passes);
        let mut flag = Self { role, name, value, name_word: word, value_word: word };
        let is_required = passes.flag(name.str).is_some_and(|it| it.takes == FlagValue::Required);
        if (role == Role::Pipeline || (role == Role::Own && is_required))
            && value.is_none()
            && let Some(next) = following.next()
        {
            (flag.value_word, flag.value) = (next, Some(Text::new(next.as_str())));
        }
        // Another tool's `-p` may be anything.
        let has_anchor = flag.value.is_some_and(|value| value.str.contains('('));
        if program == Program::Other && name.str == "p" && !has_anchor {
            flag.role = Role::Unknowable;
        }
        Some(flag)
    }

    /// Where its name is in `file`.
    pub fn span(&self, file: &str) -> Span {
        self.name_word.locate(self.name.span(), file)
    }

    pub fn mention(&self, file: &str) -> Mention {
        Mention { span: self.span(file), named: Named::Flag(self.name.str.to_owned()) }
    }
}

fn role(name: &str, passes: &Passes) -> Role {
    match name {
        "pass-pipeline" | "p" => Role::Pipeline,
        "mlir-print-ir-before" | "mlir-print-ir-after" => Role::PassNames,
        _ if passes.get(name).is_some() => Role::Pass,
        _ if passes.flag(name).is_some() => Role::Own,
        _ if ASSERTION_FLAGS.contains(&name) => Role::Unknowable,
        _ => Role::Pass,
    }
}
