//! Checks the values of `mlir-opt`'s own flags.

use super::checks::INVALID_FLAG_VALUE;
use super::values::mismatch;
use super::{Checker, Text};
use crate::base::{Diagnostic, Severity};
use crate::registry::pass::{FlagValue, ValueType};

impl Checker<'_> {
    /// `is_shared` unless the tool may have a flag of its own by this name.
    pub(crate) fn flag_value(&mut self, name: Text, value: Option<Text>, is_shared: bool) {
        let Some(flag) = self.env.passes.flag(name.str) else { return };
        let is_sure = is_shared && !self.env.are_flags_assumed();
        self.ceiling = if is_sure { Severity::Error } else { Severity::Warning };
        match (flag.takes, value) {
            (_, Some(value)) if value.has_hole() => {}
            (FlagValue::Required, None) => self.missing_flag_value(name),
            (_, None) => {}
            (FlagValue::Optional, Some(value)) if value.is_empty() => {}
            (FlagValue::Refused, Some(value)) => {
                let message = format!("`--{name}` takes no value");
                self.report(Diagnostic::new(&INVALID_FLAG_VALUE, value.span(), message));
            }
            (_, Some(list)) if flag.is_list => {
                list.split(',').for_each(|value| self.one_flag_value(name, &flag.value, value));
            }
            (_, Some(value)) => self.one_flag_value(name, &flag.value, value),
        }
    }

    pub(crate) fn missing_flag_value(&mut self, name: Text) {
        let dashes = if name.len() == 1 { "-" } else { "--" };
        let message = format!("`{dashes}{name}` needs a value, as in `{dashes}{name}=...`");
        self.report(Diagnostic::new(&INVALID_FLAG_VALUE, name.span(), message));
    }

    fn one_flag_value(&mut self, name: Text, value_type: &ValueType, value: Text) {
        if !self.is_full()
            && let Some(problem) =
                mismatch(&INVALID_FLAG_VALUE, &format!("--{name}"), value_type, value)
        {
            self.report(problem);
        }
    }
}
