//! All that is needed to build the op, type or attribute must be in the format or follow from it.

use super::binding::{Aspect, Thing};
use super::{Checker, Declared, FormatError, Role};
use crate::registry::checks::{FORMAT_INCOMPLETE, FORMAT_TYPE};

impl Checker<'_> {
    pub(super) fn completeness(&mut self) {
        if self.signature.is_op && self.place_of(Thing::AttrDict, Aspect::Itself).is_none() {
            self.errors
                .push(FormatError::missing(&FORMAT_INCOMPLETE, "the format lacks `attr-dict`"));
        }
        for (position, variable) in self.variables() {
            let noun = variable.role.noun();
            let has = |aspect| self.place_of(Thing::Variable(position), aspect).is_some();
            let is_needed = matches!(
                variable.role,
                Role::Operand { .. } | Role::Region | Role::Successor | Role::Parameter
            );
            let (check, subject) = match () {
                _ if is_needed && !has(Aspect::Itself) => (&FORMAT_INCOMPLETE, ""),
                _ if has(Aspect::Type) || self.is_type_implied(variable) => continue,
                _ => (&FORMAT_TYPE, "the type of "),
            };
            let mut message = match variable.name {
                "" => format!("the format lacks {subject}an unnamed {noun}"),
                name => format!("the format lacks {subject}the {noun} `${name}`"),
            };
            if !subject.is_empty() {
                message.push_str(", and no constraint or trait gives it");
            }
            self.errors.push(FormatError::missing(check, message).about(position));
        }
    }

    /// A trait gives a type only from one that is spelt out, and not through a second trait.
    fn is_type_implied(&self, variable: &Declared<'_>) -> bool {
        let signature = self.signature;
        let is_spelt_out = |position: usize| {
            let aspect = match signature.variables[position].role {
                Role::Attribute { .. } => Aspect::Itself,
                _ => Aspect::Type,
            };
            self.bound.contains_key(&(Thing::Variable(position), aspect))
        };
        let has_type_of = |wanted: fn(Role) -> bool| {
            self.variables().any(|(position, it)| wanted(it.role) && is_spelt_out(position))
        };
        let has_operand_type = || has_type_of(|role| matches!(role, Role::Operand { .. }));
        let has_result_type = || has_type_of(|role| matches!(role, Role::Result { .. }));
        let by_own_rule = match variable.role {
            Role::Operand { is_buildable } => {
                let is_counted = self.place_of(Thing::Operands, Aspect::Itself).is_none();
                is_buildable && (is_counted || !variable.may_be_absent)
                    || signature.has_one_operand_type && has_operand_type()
            }
            Role::Result { is_buildable } => {
                is_buildable && !variable.may_be_absent
                    || signature.infers_result_types && !has_result_type()
            }
            _ => true,
        };
        by_own_rule
            || signature.has_one_type && (has_operand_type() || has_result_type())
            || signature.type_sources.iter().any(|(from, to)| {
                *to == variable.name && self.positions.get(from).is_some_and(|&it| is_spelt_out(it))
            })
    }
}
