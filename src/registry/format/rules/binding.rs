//! What may stand where, and that each thing is parsed once and before it is referred to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, FormatError, Kind, Node, Role};
use crate::base::{Span, suggest};
use crate::registry::checks::{FORMAT_ELEMENT, FORMAT_VARIABLE};

/// Where each thing is parsed.
pub(super) type Bound = FxHashMap<(Thing, Aspect), Span>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Thing {
    Variable(usize),
    AttrDict,
    PropDict,
    Operands,
    Results,
    Regions,
    Successors,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Itself,
    Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Sequence,
    Custom,
    Struct,
    Ref,
    Type { is_referred_to: bool },
}

impl Thing {
    fn of_directive(kind: Kind<'_>) -> Option<Self> {
        match kind {
            Kind::AttrDict { .. } => Some(Self::AttrDict),
            Kind::PropDict => Some(Self::PropDict),
            Kind::Operands => Some(Self::Operands),
            Kind::Results => Some(Self::Results),
            Kind::Regions => Some(Self::Regions),
            Kind::Successors => Some(Self::Successors),
            _ => None,
        }
    }
}

impl Checker<'_> {
    /// Unknown variables and malformed literals.
    pub(super) fn names(&mut self, nodes: &[Node<'_>]) {
        let mut all = Vec::new();
        nodes.iter().for_each(|node| node.walk(&mut |node| all.push(node)));
        let used: FxHashSet<_> = all.iter().filter_map(|it| Some(self.declared(it)?.0)).collect();
        let mut unknown = all.iter().filter(|it| it.is_variable() && self.declared(it).is_none());
        let is_argument =
            |role| !matches!(role, Role::Result { .. } | Role::Region | Role::Successor);
        // Several mistakes in the format are less likely than a forgotten field.
        if let (Some(first), Some(_)) = (unknown.next(), unknown.next())
            && !self.variables().any(|(_, it)| is_argument(it.role))
        {
            let field = if self.signature.is_op { "arguments" } else { "parameters" };
            let message = format!("the format has {}, but there are no `{field}`", first.label());
            return self.errors.push(FormatError::missing(&FORMAT_VARIABLE, message));
        }
        for node in all {
            match node.kind {
                Kind::Variable(name) if !self.positions.contains_key(name) => {
                    self.unknown_variable(name, node.span, &used);
                }
                Kind::Literal(text) if !is_literal(text) => {
                    let message = "a literal is a keyword, `->`, `...` or one of `:,=<>()[]{}?+-*`";
                    self.report(&FORMAT_ELEMENT, node.span, message);
                    // After a lost backquote, all further literals are inside out.
                    return;
                }
                _ => {}
            }
        }
    }

    fn unknown_variable(&mut self, name: &str, span: Span, used: &FxHashSet<usize>) {
        let owner = match self.signature.is_op {
            true => "argument, result, region or successor",
            false => "parameter",
        };
        let named = || self.variables().filter(|(_, it)| !it.name.is_empty());
        let unused = named().filter(|(position, _)| !used.contains(position));
        let unused = suggest::nearest(name, unused.map(|(_, it)| it.name));
        let nearest = unused.or_else(|| suggest::nearest(name, named().map(|(_, it)| it.name)));
        let message = format!("no {owner} is named `${name}`");
        let error = FormatError::new(&FORMAT_VARIABLE, span, message);
        self.errors.push(FormatError {
            suggestion: nearest.map(|name| format!("${name}")),
            variable: unused.map(|name| self.positions[name]),
            ..error
        });
    }

    pub(super) fn bind_all(&mut self, nodes: &[Node<'_>]) {
        nodes.iter().for_each(|node| self.bind(node, Context::Sequence));
    }

    fn bind(&mut self, node: &Node<'_>, context: Context) {
        if let Some(message) = self.misplacement(node, context) {
            return self.report(&FORMAT_ELEMENT, node.span, message);
        }
        let inner = match node.kind {
            Kind::Custom(_) => Context::Custom,
            Kind::Struct => Context::Struct,
            Kind::Ref => Context::Ref,
            Kind::Type | Kind::FunctionalType => {
                Context::Type { is_referred_to: context == Context::Ref }
            }
            _ => context,
        };
        node.children.iter().for_each(|child| self.bind(child, inner));
        let thing = match node.kind {
            Kind::Variable(name) => Thing::Variable(self.positions[name]),
            Kind::Params => return self.bind_parameters(node.span),
            kind => match Thing::of_directive(kind) {
                Some(thing) => thing,
                None => return,
            },
        };
        match context {
            Context::Ref => self.refer(thing, Aspect::Itself, node),
            Context::Type { is_referred_to: true } => self.refer(thing, Aspect::Type, node),
            Context::Type { .. } => self.claim(thing, Aspect::Type, node.span, &node.label()),
            _ => self.claim(thing, Aspect::Itself, node.span, &node.label()),
        }
    }

    fn bind_parameters(&mut self, span: Span) {
        for (position, parameter) in self.variables().filter(|(_, it)| it.role == Role::Parameter) {
            let label = format!("`${}`", parameter.name);
            self.claim(Thing::Variable(position), Aspect::Itself, span, &label);
        }
    }

    /// Why `node` cannot stand in `context`.
    fn misplacement(&self, node: &Node<'_>, context: Context) -> Option<String> {
        use Kind::*;
        let is_op = self.signature.is_op;
        let role = |node| self.declared(node).map(|(_, it)| it.role);
        let is_variable = |node: &Node<'_>| node.unqualified().is_variable();
        let is_in_type = matches!(context, Context::Type { .. });
        let reason = match (node.kind, &node.children[..]) {
            (Params | Struct, _) if is_op => "is only for the format of a type or an attribute",
            (Type | FunctionalType | Oilist, _) if !is_op => "is only for the format of an op",
            (kind, _) if !is_op && Thing::of_directive(kind).is_some() => {
                "is only for the format of an op"
            }
            (Operands | Results, _) if is_in_type => return None,
            (kind, _) if is_in_type => match role(node) {
                Some(Role::Operand { .. } | Role::Result { .. }) if kind != Qualified => {
                    return None;
                }
                _ => "has no type to parse; expected an operand, a result, `operands` or `results`",
            },
            (Results, _) => "stands only in `type` or `functional-type`",
            (Variable(_), _) if matches!(role(node), Some(Role::Result { .. })) => {
                "is a result, so it stands only in `type` or `functional-type`"
            }
            (Code(_) | Ref, _) if context != Context::Custom => "stands only in `custom`",
            (Custom(_) | Struct, []) => "needs an argument",
            (Custom(_), arguments) if context == Context::Struct => match arguments {
                [only] if is_variable(only) => return None,
                _ => "takes exactly one parameter when it is in `struct`",
            },
            (Struct, [Node { kind: Params, .. }]) if context == Context::Sequence => return None,
            (Struct, all) if all.iter().any(|it| it.kind == Params) => {
                "takes either `params` or a list of parameters"
            }
            (Params, _) if context == Context::Struct => return None,
            (
                Literal(_) | Space | Group | Oilist | FunctionalType | Custom(_) | Struct | Params,
                _,
            ) if context != Context::Sequence => "cannot be an argument of this directive",
            (Operands | Regions | Successors, _) if context == Context::Custom => {
                "cannot be an argument of `custom`; name each variable"
            }
            (Type, [inner]) if context == Context::Custom && !is_variable(inner) => {
                "takes only a variable when it is in `custom`"
            }
            (Qualified, _) => match (node.unqualified().kind, role(node)) {
                (Type, _)
                | (_, Some(Role::Attribute { .. } | Role::Parameter | Role::SelfType)) => {
                    return None;
                }
                _ if is_op => "takes an attribute or a `type(...)`",
                _ => "takes a parameter",
            },
            _ => return None,
        };
        Some(format!("{} {reason}", node.label()))
    }

    fn claim(&mut self, thing: Thing, aspect: Aspect, span: Span, label: &str) {
        let members = self.variables().map(|(position, _)| Thing::Variable(position));
        let first_member = || {
            let mut own = members.filter(|member| self.whole_of(*member) == Some(thing));
            own.find_map(|member| self.bound.get(&(member, aspect)).copied())
        };
        let is_variable = matches!(thing, Thing::Variable(_));
        let earlier = self.place_of(thing, aspect).or_else(|| (!is_variable).then(first_member)?);
        let Some(earlier) = earlier else {
            self.bound.insert((thing, aspect), span);
            return;
        };
        let message = match (aspect, self.place_of(thing, aspect).is_some()) {
            (Aspect::Itself, true) => format!("{label} is already in the format"),
            (Aspect::Type, true) => format!("the type of {label} is already in the format"),
            (Aspect::Itself, false) => format!("one of the {label} is already in the format"),
            (Aspect::Type, false) => {
                format!("the type of one of the {label} is already in the format")
            }
        };
        self.errors.push(FormatError::new(&FORMAT_VARIABLE, span, message).after(earlier));
    }

    fn refer(&mut self, thing: Thing, aspect: Aspect, node: &Node<'_>) {
        let role = self.declared(node).map(|(_, it)| it.role);
        let (is_parsed, subject) = match aspect {
            Aspect::Itself => (self.bound.contains_key(&(thing, aspect)), ""),
            Aspect::Type => (self.place_of(thing, aspect).is_some(), "the type of "),
        };
        if !is_parsed && role != Some(Role::SelfType) {
            let message = format!("`ref` needs {subject}{} earlier in the format", node.label());
            self.report(&FORMAT_VARIABLE, node.span, message);
        }
    }

    /// Where it is parsed, alone or as one of many.
    pub(super) fn place_of(&self, thing: Thing, aspect: Aspect) -> Option<Span> {
        let place = |thing| self.bound.get(&(thing, aspect)).copied();
        place(thing).or_else(|| place(self.whole_of(thing)?))
    }

    fn whole_of(&self, thing: Thing) -> Option<Thing> {
        let Thing::Variable(position) = thing else { return None };
        Thing::of_directive(self.signature.variables[position].role.directive()?)
    }
}

fn is_literal(text: &str) -> bool {
    match text.as_bytes() {
        b"->" | b"..." => true,
        [first, rest @ ..] if first.is_ascii_alphabetic() || *first == b'_' => {
            rest.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(byte))
        }
        [only] => b":,=<>()[]{}?+-*".contains(only),
        _ => false,
    }
}
