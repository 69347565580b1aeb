//! The facts of a definition, as aligned lines.

use crate::registry::pass::{
    Anchor, FlagDef, FlagValue, PassDef, PassKind, PassOption, Shape, ValueType,
};
use crate::registry::{
    Arity, Assembly, ConstraintId, Dialect, Group, OpDef, Presence, ValueDef, ValueKind,
};

const MOST_ENUM_CASES: usize = 24;

/// Rows of a heading and a value. The heading is shown on the first of its rows.
#[derive(Default)]
struct Table(Vec<String>);

impl Table {
    fn rows(mut self, heading: &str, values: impl IntoIterator<Item = String>) -> Self {
        let headings = std::iter::once(heading).chain(std::iter::repeat(""));
        self.0.extend(headings.zip(values).map(|(heading, value)| format!("{heading:12}{value}")));
        self
    }

    fn list(self, heading: &str, names: &[String]) -> Self {
        self.rows(heading, names.chunks(3).map(|names| names.join(", ")))
    }

    fn syntax(self, name: &str, format: Option<&str>, otherwise: &str) -> Self {
        let Some(format) = format else { return self.rows("syntax", [otherwise.to_owned()]) };
        let text = format!("`{name}` {}", format.trim());
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        self.rows("syntax", lines.map(str::to_owned))
    }

    fn finish(self) -> String {
        self.0.join("\n")
    }
}

pub(super) fn dialect(dialect: &Dialect) -> String {
    let count = |count: usize| Some(count.to_string()).filter(|_| count > 0);
    Table::default()
        .rows("namespace", Some(dialect.namespace.clone()).filter(|name| !name.is_empty()))
        .rows("ops", count(dialect.ops.len()))
        .rows("types", count(dialect.types.len()))
        .rows("attributes", count(dialect.attrs.len()))
        .finish()
}

/// `hand_written` is the op's syntax where TableGen leaves it to C++.
pub(super) fn op(dialect: &Dialect, op: &OpDef, hand_written: Option<&str>) -> String {
    let group = |group: &Group| {
        let arity = match group.arity {
            Arity::One => None,
            Arity::Optional => Some("optional"),
            Arity::Variadic => Some("variadic"),
            Arity::Nested(_) => Some("lists"),
        };
        noted(typed(dialect, &group.name, group.constraint), arity)
    };
    let attributes = op.attributes.iter().map(|attribute| {
        let presence = match attribute.presence {
            Presence::Required => None,
            Presence::Optional => Some("optional"),
            Presence::Defaulted => Some("has a default"),
        };
        noted(typed(dialect, &attribute.name, attribute.constraint), presence)
    });
    let named = |name: &String, variadic: bool| noted(name.clone(), variadic.then_some("variadic"));
    let (format, otherwise) = match &op.assembly {
        Assembly::Format(format) => (Some(format.as_str()), ""),
        Assembly::Native => (hand_written, "written in C++"),
        Assembly::None => (None, "generic form only"),
    };
    Table::default()
        .syntax(&op.name, format, otherwise)
        .rows("operands", op.operands.iter().map(group))
        .rows("results", op.results.iter().map(group))
        .rows("attributes", attributes)
        .rows("regions", op.regions.iter().map(|it| named(&it.name, it.variadic)))
        .rows("successors", op.successors.iter().map(|it| named(&it.name, it.variadic)))
        .list("traits", &op.traits)
        .list("interfaces", &op.interfaces)
        .finish()
}

pub(super) fn value(dialect: &Dialect, kind: ValueKind, def: &ValueDef) -> String {
    let parameters = def.parameters.iter().map(|parameter| {
        let presence = parameter.is_optional().then_some("optional");
        noted(typed(dialect, &parameter.name, parameter.constraint), presence)
    });
    let format = match &def.assembly {
        Assembly::Format(format) => Some(format.as_str()),
        Assembly::None => Some(""),
        Assembly::Native => None,
    };
    Table::default()
        .syntax(&format!("{}{}", kind.sigil(), def.name), format, "written in C++")
        .rows("parameters", parameters)
        .list("traits", &def.traits)
        .finish()
}

pub(super) fn pass(pass: &PassDef, runs_on: &Anchor) -> String {
    let kind = (pass.kind == PassKind::Pipeline).then(|| "registered pipeline".to_owned());
    Table::default()
        .rows("kind", kind)
        .rows("def", pass.record.clone())
        .rows("runs on", anchor(runs_on))
        .rows("options", pass.options.iter().map(option))
        .rows("note", pass.has_hidden_options.then(|| "its C++ may add options".to_owned()))
        .finish()
}

pub(super) fn anchor(anchor: &Anchor) -> Option<String> {
    match anchor {
        Anchor::Any => Some("any op".to_owned()),
        Anchor::Op(op) | Anchor::Class(op) => Some(op.clone()),
        Anchor::Interface(interface) => Some(format!("ops with {interface}")),
        Anchor::Unknown => None,
    }
}

pub(super) fn option(option: &PassOption) -> String {
    format!("{}: {}", option.name, option_type(option))
}

/// With the default.
pub(super) fn option_type(option: &PassOption) -> String {
    let default = option.default.iter().filter(|default| !default.is_empty());
    let default: String = default.map(|default| format!(" = {default}")).collect();
    value_type(&option.value, option.shape == Shape::List) + &default
}

pub(super) fn flag_type(flag: &FlagDef) -> String {
    let value = value_type(&flag.value, flag.is_list);
    match flag.takes {
        FlagValue::Refused => "no value".to_owned(),
        FlagValue::Optional => noted(value, (!flag.is_switch()).then_some("optional")),
        FlagValue::Required => value,
    }
}

fn value_type(value: &ValueType, is_list: bool) -> String {
    format!("{}{value}", if is_list { "list of " } else { "" })
}

fn typed(dialect: &Dialect, name: &str, constraint: ConstraintId) -> String {
    let constraint = dialect.constraint(constraint);
    let name = if name.is_empty() { "_" } else { name };
    let Some(def) = constraint.syntax.as_enum() else {
        return format!("{name}: {}", constraint.label());
    };
    let more = (def.cases.len() > MOST_ENUM_CASES).then_some("...");
    let cases: Vec<_> = def.keywords().take(MOST_ENUM_CASES).chain(more).collect();
    format!("{name}: {}", cases.join(" | "))
}

fn noted(text: String, note: Option<&str>) -> String {
    note.map(|note| format!("{text} ({note})")).unwrap_or(text)
}
