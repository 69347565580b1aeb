//! Finds passes by name.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{FlagDef, PassDef, ToolFacts, ValueType};

/// Every known pass and pipeline, and the flags of `mlir-opt`.
#[derive(Clone, Debug, Default)]
pub struct Passes {
    by_name: BTreeMap<String, PassDef>,
    upstream: FxHashSet<String>,
    flags: BTreeMap<String, FlagDef>,
    is_tool_assumed: bool,
}

impl Passes {
    /// A definition in `defs` wins over the tool's, and a later one over an earlier one.
    pub fn new(defs: Vec<PassDef>, tool: ToolFacts) -> Self {
        let upstream = tool.passes.iter().map(|pass| pass.name.clone()).collect();
        let mut by_name = BTreeMap::new();
        for mut pass in tool.passes.into_iter().chain(defs) {
            refine_strings(&mut pass);
            by_name.insert(pass.name.clone(), pass);
        }
        let mut flags = tool.flags;
        // It has a parser of its own, so the help does not give its type.
        if let Some(version) = flags.get_mut("emit-bytecode-version") {
            version.value = ValueType::Decimal;
        }
        Self { by_name, upstream, flags, is_tool_assumed: false }
    }

    /// Says that the tool's facts may be of another release than the definitions.
    pub fn with_assumed_tool(self, is_tool_assumed: bool) -> Self {
        Self { is_tool_assumed, ..self }
    }

    pub fn is_tool_assumed(&self) -> bool {
        self.is_tool_assumed
    }

    pub fn get(&self, name: &str) -> Option<&PassDef> {
        self.by_name.get(name)
    }

    /// The pass of a TableGen def, or of a function generated from one: `createCSEPass` in C++,
    /// and `mlirCreateTransformsCSE` or `mlirRegisterTransformsCSE` in the C API.
    pub fn by_record(&self, name: &str) -> Vec<&PassDef> {
        let in_group = name.strip_prefix("mlirCreate").or(name.strip_prefix("mlirRegister"));
        let created = name.strip_prefix("create").or(name.strip_prefix("register"));
        let is_named = |record: &str| match in_group {
            // The name of the group is in the build files, so any will do.
            Some(rest) => rest.ends_with(record),
            None => name == record || created == Some(record),
        };
        let length =
            |pass: &PassDef| pass.record.as_deref().filter(|it| is_named(it)).map(str::len);
        let longest = self.iter().filter_map(length).max();
        self.iter().filter(|pass| longest.is_some() && length(pass) == longest).collect()
    }

    /// Sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = &PassDef> {
        self.by_name.values()
    }

    /// Whether `mlir-opt` has a pass of this name, so that MLIR's version decides what it accepts.
    pub fn is_upstream(&self, name: &str) -> bool {
        self.upstream.contains(name)
    }

    /// A flag of `mlir-opt` that is not a pass, named without its dashes.
    pub fn flag(&self, name: &str) -> Option<&FlagDef> {
        self.flags.get(name)
    }

    /// Sorted. Empty when nothing is known of the tool.
    pub fn flag_names(&self) -> impl Iterator<Item = &str> {
        self.flags.keys().map(String::as_str)
    }
}

/// Gives their real types to the options that are declared as strings and parsed by their pass.
fn refine_strings(pass: &mut PassDef) {
    for option in pass.options.iter_mut().filter(|option| option.value == ValueType::String) {
        option.value = match (pass.name.as_str(), option.name.as_str()) {
            ("composite-fixed-point-pass", "pipeline") => ValueType::Passes,
            ("inline", "default-pipeline") => ValueType::UncheckedPasses,
            ("map-memref-spirv-storage-class", "client-api") => {
                ValueType::Enum(vec!["vulkan".to_owned(), "opencl".to_owned()])
            }
            _ => continue,
        };
        option.parsed_by_pass = true;
    }
}
