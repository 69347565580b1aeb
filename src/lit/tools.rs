//! What the commands of a test are for.

use super::Script;
use super::shell::{self, Command};
use crate::base::Span;
use crate::pipeline::{HOLE, Mapped};

/// Programs that handle a test as plain text.
const TEXT_TOOLS: [&str; 19] = [
    "awk",
    "cat",
    "cd",
    "cmp",
    "count",
    "cp",
    "diff",
    "echo",
    "grep",
    "head",
    "ls",
    "mkdir",
    "mv",
    "rm",
    "sed",
    "split-file",
    "tail",
    "tr",
    "true",
];

impl Command {
    /// The program's name, without its folder, version and `.exe`.
    pub(super) fn program(&self) -> &str {
        let path = self.words.first().map_or("", Mapped::as_str);
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let name = name.strip_suffix(".exe").unwrap_or(name);
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').trim_end_matches('-')
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1).map(Mapped::as_str)
    }

    pub(super) fn is_filecheck(&self) -> bool {
        self.program().eq_ignore_ascii_case("FileCheck")
    }

    /// Whether it may parse its input, and so fail on a mistake in it.
    pub(super) fn is_compiler(&self) -> bool {
        !self.words.is_empty() && !self.is_filecheck() && !TEXT_TOOLS.contains(&self.program())
    }

    /// The value of the last flag of this name, which is empty if it has none.
    pub(super) fn flag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.words.iter().filter_map(shell::flag).rfind(|it| it.0.str == name)?;
        Some(value.map_or("", |value| value.str))
    }

    /// Whether it may run other programs, or have flags that are not written in the test.
    pub(super) fn is_opaque(&self) -> bool {
        let program = self.program();
        let is_script = matches!(program, "python" | "bash" | "sh")
            || program.ends_with(".py")
            || program.ends_with(".sh");
        is_script || program.contains(HOLE) || self.hides_flags()
    }

    /// An unknown substitution or a response file may bring in any flag.
    pub(super) fn hides_flags(&self) -> bool {
        self.arguments().any(|word| {
            word.starts_with('@')
                || word.strip_prefix(HOLE).is_some_and(|it| !it.starts_with(['/', '.']))
        })
    }
}

impl Script<'_> {
    /// Whether a RUN line or a definition holds `text`, be it where commands are not followed.
    pub(super) fn says(&self, text: &str) -> bool {
        self.found.directives.iter().any(|directive| directive.text.as_str().contains(text))
    }

    /// Where a word or a directive ends in the file.
    pub(super) fn end_of(&self, text: &Mapped) -> Span {
        let end = text.as_str().trim_end().len();
        Span::at(text.locate((end.saturating_sub(1)..end).into(), self.text).end)
    }
}
