//! Checks a pass's options and their values.

use super::anchors::Place;
use super::checks::{
    IGNORED_OPTION_VALUE, INVALID_OPTION_VALUE, REPEATED_OPTION, UNKNOWN_PASS_OPTION,
};
use super::options::{self, Setting};
use super::{Checker, NESTING_LIMIT, Named, Text, numbers};
use crate::base::{Check, Diagnostic, Severity, suggest};
use crate::registry::pass::{PassDef, PassOption, Shape, ValueType};

impl Checker<'_> {
    pub(super) fn options(&mut self, pass: &PassDef, text: Text, place: Place) {
        let settings = options::settings(text);
        for (index, setting) in settings.iter().enumerate() {
            if self.is_full() {
                return;
            }
            let Some(option) = self.option_named(pass, setting) else { continue };
            let key = setting.key;
            let next = settings[index + 1..].iter().find(|other| other.key.str == key.str);
            if let (Shape::Scalar, Some(next)) = (option.shape, next) {
                let message = format!("`{key}` is given again, so this value is not used");
                let problem = Diagnostic::new(&REPEATED_OPTION, key.span(), message);
                self.report(problem.related(next.key.span(), "given again here"));
            }
            match setting.value {
                Some(_) if option.parsed_by_pass && next.is_some() => {}
                Some(value) if value.has_hole() => {}
                Some(value) if option.shape == Shape::Scalar || option.parsed_by_pass => {
                    self.value(pass, option, value, place);
                }
                Some(list) => {
                    for element in options::elements(list) {
                        self.value(pass, option, element, place);
                    }
                }
                None if option.value.may_be_left_out() => {}
                None => {
                    let message = format!("`{key}` needs a value, as in `{key}=...`");
                    self.report(Diagnostic::new(&INVALID_OPTION_VALUE, key.span(), message));
                }
            }
        }
    }

    fn option_named<'p>(&mut self, pass: &'p PassDef, setting: &Setting) -> Option<&'p PassOption> {
        let key = setting.key;
        if let Some(option) = pass.option(key.str) {
            let named = Named::Option { pass: pass.name.clone(), option: option.name.clone() };
            self.mention(key, named);
            return Some(option);
        }
        if !key.is_empty() && !key.has_hole() && !pass.has_hidden_options {
            self.unknown_option(pass, key);
        } else if let Some(value) = setting.value.filter(|_| key.is_empty()) {
            let message = "this value is ignored: a space before `=` ends the option";
            self.report(Diagnostic::new(
                &IGNORED_OPTION_VALUE,
                key.span().to(value.span()),
                message,
            ));
        }
        None
    }

    fn unknown_option(&mut self, pass: &PassDef, key: Text) {
        let names = || pass.options.iter().map(|option| option.name.as_str());
        let is_braced = key.str.starts_with('{');
        let meant = suggest::nearest(key.str, names()).filter(|_| !is_braced);
        let advice = match meant {
            Some(_) => String::new(),
            None if pass.options.is_empty() => "; it takes none".to_owned(),
            None if key.str.split(',').any(|part| pass.option(part).is_some()) => {
                "; only spaces separate options".to_owned()
            }
            None if is_braced => "; its options need no further braces".to_owned(),
            None => format!("; expected {}", alternatives(names())),
        };
        let message = format!("`{}` has no option `{key}`{advice}", pass.name);
        let mut problem = Diagnostic::new(&UNKNOWN_PASS_OPTION, key.span(), message);
        // C++ that we have not seen may add options to those in a project's TableGen.
        let may_have_more = pass.record.is_some() && !self.env.passes.is_upstream(&pass.name);
        if self.tool.is_open && meant.is_none() && may_have_more {
            problem = problem.at_most(Severity::Warning);
        }
        self.report_version_dependent(problem.did_you_mean(meant));
    }

    fn value(&mut self, pass: &PassDef, option: &PassOption, value: Text, place: Place) {
        if let Some(mut problem) =
            mismatch(&INVALID_OPTION_VALUE, &option.name, &option.value, value)
        {
            let mut parts = value.str.split([',', '=', '\t', '\n']);
            if problem.fix.is_none() && parts.any(|part| pass.option(part.trim()).is_some()) {
                problem.message.push_str("; only spaces separate options");
            }
            return match option.value {
                ValueType::Enum(_) => self.report_against(pass, problem),
                _ => self.report(problem),
            };
        }
        match &option.value {
            _ if place.depth >= NESTING_LIMIT => {}
            ValueType::Pipeline => self.anchored(value, place.unknown()),
            ValueType::Passes => self.unanchored(value, place.same_op()),
            ValueType::UncheckedPasses => {
                let ceiling = std::mem::replace(&mut self.ceiling, Severity::Warning);
                self.unanchored(value, place.unknown());
                self.ceiling = ceiling;
            }
            _ => {}
        }
    }
}

/// Explains why `value` is not of the type of the option or flag `name`. Pipelines are not judged.
pub(super) fn mismatch(
    check: &'static Check,
    name: &str,
    value_type: &ValueType,
    value: Text,
) -> Option<Diagnostic> {
    let expected = match value_type {
        ValueType::Bool if bool_value(value.str).is_none() => "`true` or `false`".to_owned(),
        ValueType::Decimal if !numbers::is_decimal(value.str) => "a decimal integer".to_owned(),
        ValueType::Float if !numbers::is_float(value.str) => "a number".to_owned(),
        ValueType::Enum(cases) if cases.iter().all(|case| case != value.str) => {
            alternatives(value_type.keywords().into_iter())
        }
        _ => unmet_integer(value_type, value.str)?,
    };
    let found = if value.is_empty() { "an empty value".to_owned() } else { format!("`{value}`") };
    let message = format!("`{name}` takes {expected}, not {found}");
    Some(Diagnostic::new(check, value.span(), message).suggest(value.str, value_type.keywords()))
}

pub(crate) fn bool_value(text: &str) -> Option<bool> {
    match text {
        "" | "true" | "True" | "TRUE" | "1" => Some(true),
        "false" | "False" | "FALSE" | "0" => Some(false),
        _ => None,
    }
}

/// What `text` should have been, if it is no value of the integer type.
fn unmet_integer(value_type: &ValueType, text: &str) -> Option<String> {
    let range = value_type.range()?;
    let Some(number) = numbers::integer(text) else { return Some("an integer".to_owned()) };
    let allows_sign = *range.start() < 0 || !text.starts_with('-');
    let fits = range.contains(&number) && allows_sign;
    (!fits).then(|| format!("an integer from {} to {}", range.start(), range.end()))
}

fn alternatives<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let quoted: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}
