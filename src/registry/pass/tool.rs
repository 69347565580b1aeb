//! Reads what `mlir-opt` prints about itself, for the passes and flags that exist only in C++.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{FlagDef, FlagValue, PassDef, PassKind, PassOption, Shape, ValueType};

/// Names and types only: no description, default or path is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolFacts {
    /// Every pass and pipeline of the tool, sorted by name.
    pub passes: Vec<PassDef>,
    /// Its other flags, without their dashes.
    pub flags: BTreeMap<String, FlagDef>,
}

impl ToolFacts {
    /// Reads the output of `--help-hidden` and of `--list-passes`.
    pub fn parse(help_hidden: &str, list_passes: &str) -> Self {
        let mut reader = Reader::default();
        reader.read(list_passes);
        reader.read(help_hidden);
        let Reader { mut passes, mut flags, aliases, .. } = reader;
        for (alias, target) in aliases {
            if let Some(flag) = flags.get(&target).cloned() {
                flags.insert(alias, flag);
            }
        }
        // Both texts list the passes, and a pipeline shadows a pass of its name.
        passes.reverse();
        passes.sort_by(|a, b| a.name.cmp(&b.name));
        passes.dedup_by(|a, b| a.name == b.name);
        Self { passes, flags }
    }

    /// Arguments that give two values to every flag whose values are checked. The help does not
    /// say which flags are lists, but the tool complains of each that is not.
    pub fn list_probe(&self) -> Vec<String> {
        let arguments = self.flags.iter().filter_map(|(name, flag)| {
            let value = flag.sample()?;
            Some(format!("--{name}={value},{value}"))
        });
        arguments.collect()
    }

    /// Reads what the tool printed for [`Self::list_probe`].
    pub fn mark_lists(&mut self, complaints: &str) {
        let named = complaints.split("for the -").skip(1).filter_map(|it| it.split(' ').next());
        let scalars: BTreeSet<_> = named.map(|name| name.trim_start_matches('-')).collect();
        for (name, flag) in &mut self.flags {
            flag.is_list = flag.sample().is_some() && !scalars.contains(name.as_str());
        }
    }
}

impl FlagDef {
    fn sample(&self) -> Option<&str> {
        match self.value {
            ValueType::Signed(_) | ValueType::Unsigned(_) | ValueType::Float => Some("1"),
            ValueType::Enum(_) => self.value.keywords().first().copied(),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Reader {
    passes: Vec<PassDef>,
    flags: BTreeMap<String, FlagDef>,
    aliases: Vec<(String, String)>,
    last_flag: String,
}

/// Each level of the help text is indented by this much more than its heading.
const STEP: usize = 2;
/// Flags sit one step in, or three when they are the cases of one unnamed choice.
const FLAG_INDENTS: [usize; 2] = [STEP, CASE_INDENT];
const CASE_INDENT: usize = 3 * STEP;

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
            if let Some(case) = content.strip_prefix('=') {
                let value = match section {
                    Some(_) => self.last_option().map(|option| &mut option.value),
                    None => self.flags.get_mut(&self.last_flag).map(|flag| &mut flag.value),
                };
                value.into_iter().for_each(|value| add_case(value, case));
            }
            let Some(entry) = Entry::parse(content) else { continue };
            section = section.filter(|&(_, heading)| indent > heading);
            match section {
                Some((kind, heading)) if indent == heading + STEP => {
                    self.passes.push(PassDef { name: entry.name.into(), kind, ..<_>::default() });
                }
                Some((_, heading)) if indent == heading + 2 * STEP => self.add_option(&entry),
                None if FLAG_INDENTS.contains(&indent) => {
                    self.add_flag(&entry, indent == CASE_INDENT)
                }
                _ => {}
            }
        }
    }

    fn add_option(&mut self, entry: &Entry) {
        let Some(pass) = self.passes.last_mut() else { return };
        let (name, value) = (entry.name.to_owned(), entry.value_type());
        pass.options.push(PassOption { name, value, shape: Shape::Unknown, ..<_>::default() });
    }

    fn last_option(&mut self) -> Option<&mut PassOption> {
        self.passes.last_mut()?.options.last_mut()
    }

    fn add_flag(&mut self, entry: &Entry, is_case: bool) {
        let alias = ["Alias for -", "alias for -"].iter().find_map(|it| entry.rest.split_once(it));
        if let Some((_, target)) = alias {
            self.aliases.push((entry.name.into(), target.trim_start_matches('-').into()));
        }
        // A flag whose value may be left out is listed twice, first without it.
        let is_optional = entry.rest.starts_with('[') || self.flags.contains_key(entry.name);
        let takes = match entry.placeholder {
            _ if is_case => FlagValue::Refused,
            Some(_) if !is_optional => FlagValue::Required,
            _ => FlagValue::Optional,
        };
        let flag = FlagDef { takes, value: entry.value_type(), is_list: false };
        self.last_flag = entry.name.to_owned();
        self.flags.insert(entry.name.to_owned(), flag);
    }
}

fn add_case(value: &mut ValueType, line: &str) {
    let Some(case) = line.split_whitespace().next() else { return };
    let case = if case == "<empty>" { String::new() } else { case.to_owned() };
    match value {
        ValueType::Enum(cases) => cases.push(case),
        ValueType::Unknown => *value = ValueType::Enum(vec![case]),
        _ => {}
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
        let placeholder = ["=<", " <", "[=<"].iter().find_map(|it| rest.strip_prefix(it));
        let placeholder = placeholder.and_then(|text| Some(text.split_once('>')?.0));
        name.starts_with(char::is_alphanumeric).then_some(Self { name, placeholder, rest })
    }

    fn value_type(&self) -> ValueType {
        match self.placeholder {
            None => ValueType::Bool,
            Some("int") => ValueType::Signed(32),
            Some("long") => ValueType::Signed(64),
            Some("uint") => ValueType::Unsigned(32),
            Some("ulong") => ValueType::Unsigned(64),
            Some("number") => ValueType::Float,
            Some("string") => ValueType::String,
            Some("pass-manager") => ValueType::Pipeline,
            Some(_) => ValueType::Unknown,
        }
    }
}
