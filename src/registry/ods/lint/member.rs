//! The named parts of an op, a type or an attribute.

use rustc_hash::FxHashMap;

use super::finding::{Finding, Spot};
use crate::registry::checks::MEMBER;
use crate::registry::format::rules::{Declared, Role};
use crate::tablegen::{Record, Value};

pub struct Member<'a> {
    pub declared: Declared<'a>,
    pub field: &'static str,
    /// In the dag of that field; `None` for a derived attribute, which is a field itself.
    pub position: Option<usize>,
}

impl Member<'_> {
    pub fn spot(&self) -> Spot {
        self.position.map_or(Spot::Record, |position| Spot::Name(self.field, vec![position]))
    }

    pub fn is_operand(&self) -> bool {
        matches!(self.declared.role, Role::Operand { .. })
    }

    pub fn is_result(&self) -> bool {
        matches!(self.declared.role, Role::Result { .. })
    }
}

/// What follows `get` in the name of a member's C++ method.
pub fn accessor(name: &str) -> String {
    let mut letters = name.chars().peekable();
    let mut accessor: String = letters.next().iter().map(char::to_ascii_uppercase).collect();
    while let Some(letter) = letters.next() {
        let raised = letters.next_if(|next| letter == '_' && next.is_ascii_lowercase());
        accessor.push(raised.map_or(letter, |next| next.to_ascii_uppercase()));
    }
    accessor
}

pub fn is_variable_length(constraint: Record<'_>) -> bool {
    constraint.is_a("Variadic") || constraint.is_a("Optional")
}

/// Whether a dag starts with the def of this name.
pub fn is_led_by(dag: Value<'_>, operator: &str) -> bool {
    dag.dag_operator().and_then(|it| it.as_record()).is_some_and(|it| it.name() == operator)
}

pub fn check_clashes(members: &[Member<'_>], found: &mut Vec<Finding>) {
    let methods = members.iter().filter(|it| !it.declared.name.is_empty()).map(|member| {
        let own = accessor(member.declared.name);
        let mutable = member.is_operand().then(|| format!("{own}Mutable"));
        (member, [Some(own), mutable])
    });
    let mut owners = FxHashMap::default();
    for (member, methods) in methods {
        let mut claim = |method: &String| *owners.entry(method.clone()).or_insert(member);
        let mut claims = methods.iter().flatten().map(|method| (method, claim(method)));
        let Some((accessor, first)) = claims.find(|it| !std::ptr::eq(it.1, member)) else {
            continue;
        };
        let (name, Declared { name: other, role, .. }) = (member.declared.name, &first.declared);
        let message = match name == *other {
            true => format!("`${name}` is already the name of the {}", role.noun()),
            false => format!("`${name}` and `${other}` would both have the method `get{accessor}`"),
        };
        // Either of the two may be the one to remove or rename.
        let clash =
            Finding::new(&MEMBER, first.spot(), format!("`${other}` clashes with a later name"));
        found.push(clash.related(member.spot(), "the other"));
        found
            .push(Finding::new(&MEMBER, member.spot(), message).related(first.spot(), "the other"));
    }
}
