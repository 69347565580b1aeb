//! Reads what `mlir-opt` prints about itself, for the passes and flags that exist only in C++.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{PassDef, PassKind, PassOption, Shape, ValueType};

/// Names and types only: no description, default or path is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolFacts {
    /// Every pass and pipeline of the tool, sorted by name.
    pub passes: Vec<PassDef>,
    /// Its other flags, without their dashes.
    pub flags: BTreeMap<String, FlagValue>,
}

/// How a flag takes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlagValue {
    /// After `=`, or not at all.
    Optional,
    /// After `=`, or as the next argument.
    Required,
}

impl ToolFacts {
    /// Reads the output of `--help-hidden` and of `--list-passes`.
    pub fn parse(help_hidden: &str, list_passes: &str) -> Self {
        let mut reader = Reader::default();
        reader.read(list_passes);
        reader.read(help_hidden);
        let Reader { mut passes, mut flags, aliases } = reader;
        for (alias, target) in aliases {
            if let Some(&value) = flags.get(&target) {
                flags.insert(alias, value);
            }
        }
        // Both texts list the passes, and a pipeline shadows a pass of its name.
        passes.reverse();
        passes.sort_by(|a, b| a.name.cmp(&b.name));
        passes.dedup_by(|a, b| a.name == b.name);
        Self { passes, flags }
    }
}

#[derive(Default)]
struct Reader {
    passes: Vec<PassDef>,
    flags: BTreeMap<String, FlagValue>,
    aliases: Vec<(String, String)>,
}

/// Each level of the help text is indented by this much more than its heading.
const STEP: usize = 2;
/// Flags sit one step in, or three when they are the cases of one unnamed choice.
const FLAG_INDENTS: [usize; 2] = [STEP, 3 * STEP];

impl Reader {
    fn read(&mut self, text: &str) {
        let mut section: Option<(PassKind, usize)> = None;
        for line in text.lines() {
            let content = line.trim();
            let indent = line.len() - line.trim_start().len();
            match content {
                "Passes:" => section = Some((PassKind::Pass, indent)),
                "Pass Pipelines:" => section = Some((PassKind::Pipeline, indent)),
                _ => {}
            }
            if let (Some(_), Some(case)) = (section, content.strip_prefix('=')) {
                self.add_case(case);
            }
            let Some(entry) = Entry::parse(content) else { continue };
            section = section.filter(|&(_, heading)| indent > heading);
            match section {
                Some((kind, heading)) if indent == heading + STEP => {
                    self.passes.push(PassDef { name: entry.name.into(), kind, ..<_>::default() });
                }
                Some((_, heading)) if indent == heading + 2 * STEP => self.add_option(&entry),
                None if FLAG_INDENTS.contains(&indent) => self.add_flag(&entry),
                _ => {}
            }
        }
    }

    fn add_option(&mut self, entry: &Entry) {
        let Some(pass) = self.passes.last_mut() else { return };
        let value = match entry.placeholder {
            None => ValueType::Bool,
            Some("int") => ValueType::Signed(32),
            Some("long") => ValueType::Signed(64),
            Some("uint") => ValueType::Unsigned(32),
            Some("ulong") => ValueType::Unsigned(64),
            Some("number") => ValueType::Float,
            Some("string") => ValueType::String,
            Some("pass-manager") => ValueType::Pipeline,
            Some(_) => ValueType::Unknown,
        };
        let name = entry.name.to_owned();
        pass.options.push(PassOption { name, value, shape: Shape::Unknown, ..<_>::default() });
    }

    fn add_case(&mut self, line: &str) {
        let option = self.passes.last_mut().and_then(|pass| pass.options.last_mut());
        let (Some(option), Some(case)) = (option, line.split_whitespace().next()) else { return };
        let case = if case == "<empty>" { String::new() } else { case.to_owned() };
        match &mut option.value {
            ValueType::Enum(cases) => cases.push(case),
            value @ ValueType::Unknown => *value = ValueType::Enum(vec![case]),
            _ => {}
        }
    }

    fn add_flag(&mut self, entry: &Entry) {
        if let Some((_, target)) = entry.rest.split_once("Alias for -") {
            self.aliases.push((entry.name.into(), target.trim_start_matches('-').into()));
        }
        let value = match entry.placeholder {
            Some(_) => FlagValue::Required,
            None => FlagValue::Optional,
        };
        // A flag whose value may be left out is listed twice, first without it.
        self.flags.entry(entry.name.to_owned()).or_insert(value);
    }
}

/// A line such as `--name=<placeholder>  - Description` or `-n <placeholder>  - Description`.
struct Entry<'a> {
    name: &'a str,
    placeholder: Option<&'a str>,
    rest: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = line.strip_prefix("--").or(line.strip_prefix('-'))?;
        let (name, rest) = line.split_at(line.find([' ', '=', '[']).unwrap_or(line.len()));
        let placeholder = rest.strip_prefix("=<").or(rest.strip_prefix(" <"));
        let placeholder = placeholder.and_then(|text| Some(text.split_once('>')?.0));
        name.starts_with(char::is_alphanumeric).then_some(Self { name, placeholder, rest })
    }
}
