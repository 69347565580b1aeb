//! Turns a parsed format into the elements that the MLIR parser follows.
//!
//! It takes all that has a meaning, since hand-written syntax and other releases go beyond `rules`.

use super::parser::{Kind, Node};
use super::{Element, OptionalGroup, Typed, Variable};
use crate::registry::Slot;

pub(super) struct Lowering<'a> {
    pub resolve: &'a dyn Fn(&str) -> Option<Variable>,
    /// What the directive of that name stands for.
    pub params: &'a [Element],
}

impl Lowering<'_> {
    pub fn elements(&self, nodes: &[Node<'_>]) -> Option<Vec<Element>> {
        nodes
            .iter()
            .filter(|node| node.kind != Kind::Space)
            .map(|node| self.element(node))
            .collect()
    }

    fn element(&self, node: &Node<'_>) -> Option<Element> {
        Some(match (node.kind, &node.children[..]) {
            (Kind::Literal(text), _) => Element::Literal(text.into()),
            (Kind::Code(text), _) => Element::Code(text.into()),
            (Kind::Variable(name), _) => Element::Variable((self.resolve)(name)?),
            (Kind::AttrDict { keyword }, _) => Element::AttrDict { keyword },
            (Kind::PropDict, _) => Element::PropDict,
            (Kind::Operands, _) => Element::Operands,
            (Kind::Regions, _) => Element::Regions,
            (Kind::Successors, _) => Element::Successors,
            (Kind::Params, _) => Element::Params(self.params.to_vec()),
            (Kind::Type, [typed]) => Element::Type(self.typed(typed)?),
            (Kind::FunctionalType, [inputs, results]) => {
                Element::FunctionalType(self.typed(inputs)?, self.typed(results)?)
            }
            (Kind::Qualified, [inner]) => Element::Qualified(Box::new(self.element(inner)?)),
            (Kind::Ref, [inner]) => Element::Ref(Box::new(self.element(inner)?)),
            (Kind::Struct, [Node { kind: Kind::Params, .. }]) => {
                Element::Struct(self.params.to_vec())
            }
            (Kind::Struct, arguments) => Element::Struct(self.elements(arguments)?),
            (Kind::Custom(name), arguments) => {
                Element::Custom { name: name.into(), arguments: self.elements(arguments)? }
            }
            (Kind::Oilist, clauses) => {
                Element::Oilist(clauses.iter().map(|it| self.clause(it)).collect::<Option<_>>()?)
            }
            (Kind::Group, [then, otherwise @ ..]) => Element::Optional(OptionalGroup {
                then: self.elements(&then.children)?,
                otherwise: self.elements(otherwise.first().map_or(&[], |it| &it.children))?,
                anchor: node
                    .members()
                    .find(|it| it.anchor.is_some())
                    .and_then(|it| self.anchor(it)),
            }),
            _ => return None,
        })
    }

    fn anchor(&self, node: &Node<'_>) -> Option<Variable> {
        let may_name_one = matches!(node.kind, Kind::Variable(_) | Kind::Qualified);
        may_name_one.then(|| self.element(node)?.variable())?
    }

    fn typed(&self, node: &Node<'_>) -> Option<Typed> {
        match node.kind {
            Kind::Operands => Some(Typed::Operands),
            Kind::Results => Some(Typed::Results),
            Kind::Variable(name) => match (self.resolve)(name)? {
                Variable::Slot(slot @ (Slot::Operand(_) | Slot::Result(_))) => {
                    Some(Typed::Slot(slot))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn clause(&self, clause: &Node<'_>) -> Option<(Box<str>, Vec<Element>)> {
        let mut elements = self.elements(&clause.children)?.into_iter();
        let Element::Literal(keyword) = elements.next()? else { return None };
        Some((keyword, elements.collect()))
    }
}
