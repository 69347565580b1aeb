//! Neighbours that the generated parser could not tell apart.

use super::{Checker, FormatError, Kind, Node, Role};
use crate::registry::checks::FORMAT_AMBIGUOUS;

/// The rest of a sequence, and of those around it.
struct Rest<'n> {
    nodes: &'n [Node<'n>],
    outer: Option<&'n Rest<'n>>,
}

impl Checker<'_> {
    pub(super) fn ambiguities(&mut self, nodes: &[Node<'_>]) {
        self.open_ends(nodes, None);
        for pair in nodes.windows(2) {
            self.neighbours(&pair[0], &pair[1]);
        }
    }

    /// Elements that would swallow the start of what may come next.
    fn open_ends(&mut self, nodes: &[Node<'_>], outer: Option<&Rest<'_>>) {
        for (index, node) in nodes.iter().enumerate() {
            let rest = Rest { nodes: &nodes[index + 1..], outer };
            let role = |node: &Node<'_>| self.declared(node).map(|(_, it)| it.role);
            let (next, message) = match (node.kind, role(node)) {
                (Kind::Group, _) => {
                    node.children.iter().for_each(|it| self.open_ends(&it.children, Some(&rest)));
                    continue;
                }
                (Kind::AttrDict { keyword: false }, _) => (
                    self.next_such(&rest, &|next| role(next) == Some(Role::Region)),
                    "this region's `{` would be read as the start of `attr-dict`; \
                     use `attr-dict-with-keyword`",
                ),
                (kind, Some(Role::Attribute { has_fixed_type: false, is_of_any_class }))
                    if is_of_any_class || kind == Kind::Qualified =>
                {
                    (
                        self.next_such(&rest, &|next| next.kind == Kind::Literal(":")),
                        "this `:` would be read as the start of the type of the attribute before it",
                    )
                }
                _ => continue,
            };
            if let Some(next) = next {
                self.ambiguous(node, next, message);
            }
        }
    }

    /// One that fits, among the elements that can be parsed next.
    fn next_such<'n>(
        &self,
        rest: &Rest<'n>,
        fits: &dyn Fn(&Node<'_>) -> bool,
    ) -> Option<&'n Node<'n>> {
        for node in rest.nodes {
            if fits(node) {
                return Some(node);
            } else if node.kind == Kind::Group {
                // Unless its first element is there, none of the first branch is.
                let first = node.children[0].children.first().filter(|first| fits(first));
                let otherwise = node.children.get(1).map_or(&[][..], |it| &it.children);
                let otherwise = Rest { nodes: otherwise, outer: None };
                if let found @ Some(_) = first.or_else(|| self.next_such(&otherwise, fits)) {
                    return found;
                }
            } else if !self.may_parse_nothing(node) {
                return None;
            }
        }
        self.next_such(rest.outer?, fits)
    }

    fn may_parse_nothing(&self, node: &Node<'_>) -> bool {
        match self.declared(node) {
            Some((_, variable)) => {
                variable.may_be_absent
                    && variable.role != Role::Property { has_optional_parser: false }
            }
            None => matches!(node.kind, Kind::Space | Kind::AttrDict { .. }),
        }
    }

    fn neighbours(&mut self, first: &Node<'_>, second: &Node<'_>) {
        fn keywords<'n>(oilist: &'n Node<'n>) -> impl Iterator<Item = &'n Node<'n>> {
            oilist.children.iter().map(|clause| &clause.children[0])
        }
        match first.kind {
            Kind::Oilist => {
                let starts: Vec<_> = match second.kind {
                    Kind::Oilist => keywords(second).collect(),
                    Kind::Literal(_) => vec![second],
                    _ => return,
                };
                for start in starts {
                    if let Some(keyword) = keywords(first).find(|it| it.kind == start.kind) {
                        let message =
                            "this literal would be read as a clause of the `oilist` before it";
                        self.ambiguous(keyword, start, message);
                    }
                }
            }
            Kind::Struct
                if second.kind == Kind::Literal(",") && self.has_optional_member(first) =>
            {
                let message = "this `,` would be read as part of the `struct` before it, \
                               which has optional parameters";
                self.ambiguous(first, second, message);
            }
            _ => {}
        }
    }

    fn has_optional_member(&self, node: &Node<'_>) -> bool {
        match (node.kind, self.declared(node)) {
            (_, Some((_, parameter))) => parameter.may_be_absent,
            (Kind::Params, _) => {
                self.variables().any(|(_, it)| it.role == Role::Parameter && it.may_be_absent)
            }
            _ => node.children.iter().any(|child| self.has_optional_member(child)),
        }
    }

    fn ambiguous(&mut self, first: &Node<'_>, second: &Node<'_>, message: &str) {
        self.errors
            .push(FormatError::new(&FORMAT_AMBIGUOUS, second.span, message).after(first.span));
    }
}
