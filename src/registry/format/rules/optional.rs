//! Optional groups and `oilist`: what is in them must be able to be absent.

use super::{Checker, FormatError, Kind, Node, Role};
use crate::registry::checks::FORMAT_ELEMENT;

const GROUP: &str = "an optional group";

impl Checker<'_> {
    pub(super) fn optional_parts(&mut self, nodes: &[Node<'_>]) {
        for node in nodes {
            node.walk(&mut |node| match node.kind {
                Kind::Group => self.group(node),
                Kind::Oilist => node.members().for_each(|member| self.clause_member(member)),
                _ => {}
            });
        }
    }

    fn group(&mut self, group: &Node<'_>) {
        let mut anchors = group.members().filter_map(|member| member.anchor);
        match (anchors.next(), anchors.next()) {
            (None, _) => {
                let message = "this optional group has no anchor; mark one element with `^`";
                return self.report(&FORMAT_ELEMENT, group.span, message);
            }
            (Some(first), Some(second)) => {
                let message = "this optional group already has an anchor";
                let error = FormatError::new(&FORMAT_ELEMENT, second, message);
                return self.errors.push(error.after(first));
            }
            _ => {}
        }
        let then = &group.children[0];
        let first = then.children.iter().find(|it| it.kind != Kind::Space).unwrap_or(then);
        if !matches!(
            first.unqualified().kind,
            Kind::Literal(_) | Kind::Variable(_) | Kind::Custom(_)
        ) {
            let message = "an optional group must start with a literal, a variable or `custom`";
            return self.report(&FORMAT_ELEMENT, first.span, message);
        }
        for member in group.members() {
            match self.signature.is_op {
                true => self.op_group_member(member, member.anchor.is_some()),
                false => self.value_group_member(member),
            }
        }
    }

    fn op_group_member(&mut self, node: &Node<'_>, is_anchor: bool) {
        let node = node.unqualified();
        match (node.kind, self.declared(node).map(|(_, it)| it.role)) {
            (_, Some(Role::Operand { .. } | Role::Result { .. })) => {
                self.demand_optional(node, GROUP)
            }
            (_, Some(Role::Property { has_optional_parser: false })) if is_anchor => {
                self.refuse(node, "has no `optionalParser`, so it cannot be the anchor");
            }
            (_, Some(Role::Attribute { .. } | Role::Property { .. })) if is_anchor => {
                self.demand_optional(node, "the anchor of an optional group");
            }
            (_, Some(Role::Attribute { .. } | Role::Property { .. } | Role::Region)) => {}
            (Kind::Type | Kind::FunctionalType, _) => {
                node.children.iter().for_each(|typed| self.op_group_member(typed, false));
            }
            (Kind::Custom(_), _) => {
                let parsed = node.children.iter().filter(|it| is_anchor && it.kind != Kind::Ref);
                parsed.for_each(|argument| self.op_group_member(argument, true));
            }
            (Kind::Literal(_) | Kind::Space | Kind::Group, _) if !is_anchor => {}
            (Kind::Literal(_) | Kind::Space | Kind::Group | Kind::Code(_), _) => {
                self.refuse(node, "cannot be the anchor of an optional group");
            }
            _ => self.refuse(node, "cannot stand in an optional group"),
        }
    }

    fn value_group_member(&mut self, member: &Node<'_>) {
        let node = member.unqualified();
        let parameters = || node.children.iter().filter(|it| it.kind != Kind::Ref);
        let is_code = |it: &Node<'_>| matches!(it.kind, Kind::Code(_));
        match node.kind {
            Kind::Custom(_) if member.anchor.is_some() && parameters().all(is_code) => {
                self.refuse(node, "parses no parameter, so it cannot be the anchor");
            }
            Kind::Custom(_) | Kind::Struct => {
                parameters().for_each(|argument| self.value_group_member(argument));
            }
            Kind::Params => {
                let mut all = self.variables().filter(|(_, it)| it.role == Role::Parameter);
                if let Some((_, required)) = all.find(|(_, it)| !it.may_be_absent) {
                    let name = required.name;
                    self.refuse(
                        node,
                        &format!("cannot be in {GROUP}, since `${name}` is required"),
                    );
                }
            }
            Kind::Variable(_) => self.demand_optional(node, GROUP),
            _ if member.anchor.is_some() => {
                self.refuse(node, "cannot be the anchor of an optional group");
            }
            _ => {}
        }
    }

    fn clause_member(&mut self, node: &Node<'_>) {
        match (node.kind, self.declared(node).map(|(_, it)| it.role)) {
            (_, Some(Role::Region)) | (Kind::Type | Kind::Ref | Kind::Oilist, _) => {}
            (_, Some(Role::Successor)) => self.refuse(node, "cannot stand in `oilist`"),
            (_, Some(_)) => self.demand_optional(node, "a clause of `oilist`"),
            _ => node.children.iter().for_each(|child| self.clause_member(child)),
        }
    }

    fn demand_optional(&mut self, node: &Node<'_>, part: &str) {
        if let Some((position, variable)) = self.declared(node).filter(|it| !it.1.may_be_absent) {
            let (noun, name) = (variable.role.noun(), variable.name);
            let message = format!("the {noun} `${name}` is required, but {part} may be left out");
            self.errors.push(FormatError::new(&FORMAT_ELEMENT, node.span, message).about(position));
        }
    }

    fn refuse(&mut self, node: &Node<'_>, reason: &str) {
        self.report(&FORMAT_ELEMENT, node.span, format!("{} {reason}", node.label()));
    }
}
