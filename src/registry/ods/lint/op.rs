//! Checks the definition of an op.

use super::finding::{Finding, Spot, brief};
use super::member::{self, Member, accessor, is_led_by, is_variable_length};
use super::{builder, format, traits};
use crate::registry::checks::{DEFINITION, MEMBER};
use crate::registry::format::rules::{Declared, Role};
use crate::registry::ods::{self, flag, records, text, undecorated};
use crate::tablegen::Record;

/// A field that lists members, with the operator of its dag and what is expected in it.
const LISTS: [(&str, &str, &str); 4] = [
    ("arguments", "ins", "a constraint on a type, an attribute or a property"),
    ("results", "outs", "a constraint on a type"),
    ("regions", "region", "a constraint on a region"),
    ("successors", "successor", "a constraint on a successor"),
];

pub fn check(op: Record<'_>, found: &mut Vec<Finding>) {
    let members = members(op, found);
    member::check_clashes(&members, found);
    // The rest would repeat the mistake in other words.
    if found.iter().any(Finding::is_error) {
        return;
    }
    check_reserved_names(&members, found);
    let applied = ods::traits(op);
    traits::check(&applied, &members, found);
    builder::check(op, None, found);
    if flag(op, "skipDefaultBuilders") && records(op, "builders").next().is_none() {
        let message = "the default builders are skipped, but there is no other in `builders`";
        found.push(Finding::new(&DEFINITION, Spot::Field("skipDefaultBuilders"), message));
    }
    format::check(op, traits::signature(&applied, &members), &members, found);
}

fn members<'a>(op: Record<'a>, found: &mut Vec<Finding>) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for (field, operator, expected) in LISTS.into_iter().filter(|it| op.has_field(it.0)) {
        let dag = op.get(field);
        if !is_led_by(dag, operator) {
            let message = format!("expected `({operator} ...)` for `{field}`");
            let finding = Finding::new(&MEMBER, Spot::Value(field, Vec::new()), message);
            let is_overlooked = field == "arguments" && !dag.is_unset();
            found.push(if is_overlooked { finding.overlooked() } else { finding });
        }
        let count = dag.dag_args().count();
        for (position, (name, value)) in dag.dag_args().enumerate() {
            let spot = || Spot::Value(field, vec![position]);
            let constraint = value.as_record().map(undecorated);
            let declared = constraint.and_then(|it| declared(field, name.unwrap_or_default(), it));
            let (Some(constraint), Some(declared)) = (constraint, declared) else {
                let message = format!("expected {expected}, found {}", brief(value));
                found.push(Finding::new(&MEMBER, spot(), message));
                continue;
            };
            let is_last = position + 1 == count;
            found.extend(misfit(&declared, constraint, is_last, expected, spot));
            members.push(Member { declared, field, position: Some(position) });
        }
    }
    for (name, value) in op.fields() {
        if let Some(attribute) = value.as_record().filter(|it| it.is_a("DerivedAttr")) {
            let declared = declared("arguments", name, attribute);
            members.extend(declared.map(|declared| Member { declared, field: "", position: None }));
        }
    }
    members
}

/// `None` if `mlir-tblgen` cannot take it for a member of that field.
fn declared<'a>(field: &str, name: &'a str, constraint: Record<'a>) -> Option<Declared<'a>> {
    let has = |field| !text(constraint, field).is_empty();
    let is_buildable = is_buildable(constraint);
    let (role, may_be_absent) = match field {
        "regions" => (Role::Region, constraint.is_a("VariadicRegion")),
        "successors" => (Role::Successor, constraint.is_a("VariadicSuccessor")),
        "results" if constraint.has_field("cppType") || constraint.is_a("TypeConstraint") => {
            (Role::Result { is_buildable }, is_variable_length(constraint))
        }
        "results" if name.is_empty() && constraint.is_a("Constraint") => {
            (Role::Result { is_buildable }, false)
        }
        "results" => return None,
        _ if constraint.is_a("TypeConstraint") => {
            (Role::Operand { is_buildable }, is_variable_length(constraint))
        }
        _ if constraint.is_a("Attr") => {
            let has_fixed_type =
                constraint.get("valueType").as_record().is_some_and(self::is_buildable);
            let storage = text(constraint, "storageType").trim();
            let is_of_any_class = matches!(storage, "" | "::mlir::Attribute");
            let may_be_absent = flag(constraint, "isOptional") || has("defaultValue");
            (Role::Attribute { has_fixed_type, is_of_any_class }, may_be_absent)
        }
        _ if constraint.is_a("Property") => {
            (Role::Property { has_optional_parser: has("optionalParser") }, has("defaultValue"))
        }
        _ => return None,
    };
    Some(Declared { name, role, may_be_absent })
}

fn is_buildable(constraint: Record<'_>) -> bool {
    let base = constraint.get("baseType").as_record().filter(|_| is_variable_length(constraint));
    !text(base.unwrap_or(constraint), "builderCall").is_empty()
}

fn misfit(
    declared: &Declared<'_>,
    constraint: Record<'_>,
    is_last: bool,
    expected: &str,
    spot: impl Fn() -> Spot,
) -> Option<Finding> {
    let noun = declared.role.noun();
    let wrong_kind = |class| {
        let finding = || Finding::new(&MEMBER, spot(), format!("expected {expected}")).overlooked();
        (!constraint.is_a(class)).then(finding)
    };
    let (check, message) = match declared.role {
        Role::Attribute { .. } | Role::Property { .. } if declared.name.is_empty() => {
            (&MEMBER, format!("this {noun} needs a name, as in `:$name`"))
        }
        Role::Attribute { .. } if constraint.is_a("DerivedAttr") => {
            (&MEMBER, "a derived attribute is a field of the op, and not an argument".to_owned())
        }
        Role::Result { .. } if constraint.is_a("VariadicOfVariadic") => {
            (&DEFINITION, "only an operand can be `VariadicOfVariadic`".to_owned())
        }
        Role::Region | Role::Successor if declared.may_be_absent && !is_last => {
            (&DEFINITION, format!("a variadic {noun} must be the last"))
        }
        Role::Result { .. } => return wrong_kind("TypeConstraint"),
        Role::Region => return wrong_kind("Region"),
        Role::Successor => return wrong_kind("Successor"),
        _ => return None,
    };
    Some(Finding::new(check, spot(), message))
}

/// A member may take the name of a method that every op has only if the two mean the same.
fn check_reserved_names(members: &[Member<'_>], found: &mut Vec<Finding>) {
    let alone = |field: fn(&Member<'_>) -> bool| {
        let mut own = members.iter().filter(|member| field(member));
        own.next().filter(|_| own.next().is_none())
    };
    let is_variadic = |only: Option<&Member<'_>>| only.is_some_and(|it| it.declared.may_be_absent);
    for member in members {
        let accessor = accessor(member.declared.name);
        let is_reserved = match accessor.as_str() {
            "Attributes" | "OperationName" => true,
            _ if matches!(member.declared.role, Role::Attribute { .. } | Role::Property { .. }) => {
                false
            }
            "AttributeNames" | "Operation" => true,
            "Operands" => !is_variadic(alone(|it| it.is_operand())),
            "Regions" => !is_variadic(alone(|it| it.declared.role == Role::Region)),
            "Type" => alone(|it| it.is_result()).is_none(),
            _ => false,
        };
        if is_reserved {
            let message = format!("every op has a method `get{accessor}`; choose another name");
            found.push(Finding::new(&DEFINITION, member.spot(), message));
        }
    }
}
