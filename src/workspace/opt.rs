//! What the user's `*-opt` tool is asked to do.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Tools;
use super::checks::TOOL_ERROR;
use crate::base::{Cancel, Diagnostic, LineIndex, Span, lines_around};
use crate::lit::{Dump, Script, Step};

const STOCK_TOOL: &str = "mlir-opt";
const ANY_DIALECT: &str = "--allow-unregistered-dialect";

/// One job on one text.
#[derive(Clone, Copy)]
pub struct Opt<'a> {
    pub tools: &'a Tools,
    pub path: &'a Path,
    pub cancel: &'a Cancel,
}

impl Opt<'_> {
    fn run(self, Step { program, arguments }: &Step, input: &[u8]) -> Result<super::ToolOutput> {
        self.tools.run(
            program,
            arguments,
            input,
            self.path.parent().unwrap_or(self.path),
            self.cancel,
        )
    }

    /// The IR that the RUN line at `offset` makes, after what its tools said as comments.
    pub fn run_line(self, text: &str, offset: u32) -> Result<String> {
        let run = Script::parse(text).runs().into_iter().find(|run| run.span.start == offset);
        let (mut ir, mut shown) = (text.as_bytes().to_vec(), String::new());
        for step in &run.context("the RUN line has moved; try again")?.steps {
            let done = self.run(step, &ir)?;
            shown.extend(done.messages.lines().map(|line| format!("// {line}\n")));
            ir = done.output;
            if !done.succeeded {
                shown += &format!("// `{}` failed.\n", step.program);
                break;
            }
        }
        Ok(shown + &String::from_utf8_lossy(&ir))
    }

    /// The errors that the test's tool finds by parsing and verifying. No pass is run.
    pub fn errors(self, text: &str) -> Result<Vec<Diagnostic>> {
        let script = Script::parse(text);
        if script.parts("mlir").is_some() || !Dump::read(text).is_empty() {
            return Ok(Vec::new());
        }
        let pieces = script.pieces();
        let written = script.runs().into_iter().find_map(|run| run.steps.into_iter().next());
        let step = written
            .map_or_else(|| stock(&["--split-input-file", ANY_DIALECT]), Step::without_passes);
        let (messages, lines) = (self.run(&step, text.as_bytes())?.messages, LineIndex::new(text));
        let mut found: Vec<_> =
            messages.lines().filter_map(|line| located(line, text, &lines)).collect();
        script.annotations().expectations.excuse(text, &pieces, &mut found);
        Ok(found)
    }

    pub fn text_of_bytecode(self) -> Result<String> {
        let bytes = std::fs::read(self.path)
            .with_context(|| format!("cannot read `{}`", self.path.display()))?;
        let text =
            self.run(&stock(&["--mlir-print-debuginfo", ANY_DIALECT]), &bytes)?.or_messages()?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub fn bytecode_of(self, text: &str) -> Result<Vec<u8>> {
        ensure!(
            Script::parse(text).pieces().len() == 1,
            "a file that is split into pieces has no one bytecode"
        );
        self.run(&stock(&["--emit-bytecode", ANY_DIALECT]), text.as_bytes())?.or_messages()
    }
}

fn stock(arguments: &[&str]) -> Step {
    Step {
        program: STOCK_TOOL.to_owned(),
        arguments: arguments.iter().map(|&it| it.to_owned()).collect(),
    }
}

/// Reads `<stdin>:3:7: error: ...`. Some releases count from the start of a piece instead.
fn located(message: &str, text: &str, lines: &LineIndex) -> Option<Diagnostic> {
    let (place, message) = message.split_once(": error: ")?;
    let (first_line, place) = match place.strip_prefix("within split at <stdin>:") {
        Some(rest) => {
            rest.split_once(" offset :").and_then(|(line, it)| Some((line.parse().ok()?, it)))?
        }
        None => (1u32, place.strip_prefix("<stdin>:")?),
    };
    let (line, column) = place.split_once(':')?;
    let line = first_line.checked_add(line.parse().ok()?)?.checked_sub(2)?;
    let line = lines_around(text, Span::at(lines.line_start(line)));
    let start = line.start as usize + column.parse::<u32>().ok()?.saturating_sub(1) as usize;
    let start = text.floor_char_boundary(start.min(line.end as usize));
    let word = text[start..line.end as usize].split([' ', '\t']).next()?;
    Some(Diagnostic::new(&TOOL_ERROR, (start..start + word.len()).into(), message))
}
