//! The files that a test's commands read: the test itself, or the parts that `split-file` makes.

use rustc_hash::FxHashMap;

use super::Script;
use super::comments::lines_with;
use super::shell::Command;
use crate::base::Span;
use crate::pipeline::Mapped;

/// What lit replaces by the path of the test.
pub(super) const THIS_FILE: [&str; 2] = ["%s", "%/s"];

pub(super) struct Input<'a> {
    /// `None` for the whole test.
    pub(super) name: Option<&'a str>,
    pub(super) span: Span,
    /// Those that name the part, or all for the whole test.
    pub(super) commands: Vec<&'a Command>,
}

impl Script<'_> {
    /// In the order of the text.
    pub(super) fn inputs(&self) -> Vec<Input<'_>> {
        if !self.is_taken_apart() {
            let commands = self.commands.iter().collect();
            return vec![Input { name: None, span: (0..self.text.len()).into(), commands }];
        }
        let mut parts = parts(self.text);
        let by_name: FxHashMap<_, _> =
            parts.iter().enumerate().filter_map(|(index, it)| Some((it.name?, index))).collect();
        for command in &self.commands {
            let names = command.paths().flat_map(path_endings);
            for &index in names.filter_map(|name| by_name.get(name)) {
                parts[index].commands.push(command);
            }
        }
        parts
    }

    pub(super) fn is_taken_apart(&self) -> bool {
        self.commands.iter().any(|it| it.program() == "split-file" && it.names_the_test())
    }
}

impl Command {
    /// The words that may name its input.
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.arguments().chain(self.input.as_ref().map(Mapped::as_str))
    }

    pub(super) fn names_the_test(&self) -> bool {
        self.paths().any(|word| THIS_FILE.contains(&word))
    }
}

impl<'a> Input<'a> {
    /// Whether it is in the language of this extension. The whole test is in its own.
    pub(super) fn is_in(&self, extension: &str) -> bool {
        let Some(name) = self.name else { return true };
        match std::path::Path::new(name).extension() {
            Some(written) => written == extension,
            None => {
                let tool = if extension == "td" { "-tblgen" } else { "-opt" };
                self.commands.iter().any(|command| command.program().ends_with(tool))
            }
        }
    }

    /// The commands that parse it.
    pub(super) fn readers(&self) -> Vec<&'a Command> {
        let mut readers = self.commands.clone();
        readers.retain(|command| command.is_compiler());
        // If none names the test, it comes to them through a pipe.
        if self.name.is_none() && readers.iter().any(|command| command.names_the_test()) {
            readers.retain(|command| command.names_the_test());
        }
        readers
    }
}

/// `a/b/c`, `b/c` and `c`: the names that a part may have, if `path` leads to it.
pub(super) fn path_endings(path: &str) -> impl Iterator<Item = &str> {
    const DEEPEST: usize = 16;
    let inner = path.rmatch_indices(['/', '=']).map(|(at, _)| &path[at + 1..]);
    inner.take(DEEPEST).chain([path])
}

/// What precedes the first separator belongs to no part.
fn parts(file: &str) -> Vec<Input<'_>> {
    let mut parts: Vec<Input> = Vec::new();
    for line in lines_with(file, "--- ") {
        let written = &file[line.range()];
        let after_comment = written.strip_prefix("//").or_else(|| written.get(1..));
        let Some(name) = after_comment.and_then(|it| it.strip_prefix("--- ")) else { continue };
        if let Some(previous) = parts.last_mut() {
            previous.span.end = line.start;
        }
        let span = Span::new(line.end, file.len() as u32);
        parts.push(Input { name: Some(name.trim()), span, commands: Vec::new() });
    }
    parts
}
