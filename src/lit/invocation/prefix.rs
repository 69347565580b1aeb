//! What may be written at a cursor in a RUN line.

use super::arguments::{Invocation, Role};
use crate::lit::{directives, shell, substitute};
use crate::pipeline::{CURSOR, Expected, Mapped, Prefix};
use crate::registry::pass::Passes;

/// A cursor in a definition is followed into the first RUN line that uses it.
pub fn prefix(text: &str, offset: u32, passes: &Passes) -> Option<Prefix> {
    let (before, after) = text.split_at_checked(offset as usize)?;
    let marked = format!("{before}{CURSOR}{after}");
    let lines = substitute::run_lines(&directives::find(&marked).directives);
    lines.iter().find_map(|line| {
        let mut cut = Mapped::default();
        cut.push_part(line, 0..line.as_str().find(CURSOR)? + 1);
        in_command(shell::commands(&cut).last()?, passes)
    })
}

fn in_command(command: &shell::Command, passes: &Passes) -> Option<Prefix> {
    let invocation = Invocation::read(command, passes)?;
    let typed = command.words.last()?.as_str().strip_suffix(CURSOR)?;
    let Some(flag) = invocation.flags.last().filter(|it| it.value_word.as_str().ends_with(CURSOR))
    else {
        return typed.is_empty().then(|| Prefix::new("", Expected::Flag { has_dashes: false }));
    };
    let Some(value) = flag.value else {
        let name = flag.name.str.strip_suffix(CURSOR)?;
        return Some(Prefix::new(name, Expected::Flag { has_dashes: true }));
    };
    let value = value.str.strip_suffix(CURSOR)?;
    match flag.role {
        Role::Pipeline => Prefix::of_pipeline(value, passes),
        Role::PassNames => Some(Prefix::new(value.rsplit(',').next()?, Expected::Pass)),
        Role::Pass => Prefix::of_options(flag.name.str, value, passes),
        Role::Own => Prefix::of_flag_value(passes.flag(flag.name.str)?, value),
        // Until it has a `(`, another tool's `-p` is not taken for a pipeline.
        Role::Unknowable if flag.name.str == "p" => Prefix::of_pipeline(value, passes),
        Role::Unknowable => None,
    }
}
