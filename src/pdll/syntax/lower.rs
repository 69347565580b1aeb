//! Turns tree-sitter's tree into ours.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::ast::{
    Arguments, Attributes, Block, Body, Brackets, Callable, CallableKind, Chunk, Constraint,
    ConstraintKind, Declaration, Expression, ExpressionKind, Name, Operation, Parameter, Pattern,
    Statement, StatementKind,
};
use super::parser::tokens_of;
use super::recover::Parsed;
use super::token::{self, CODE, NAME, STRING, State, Token};
use crate::base::Span;
use crate::pdll::NESTING_LIMIT;

/// Its methods give `None` only for what is nested too deeply.
struct Lowering<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// The tokens at a syntax error that no statement has claimed yet.
    damage: BTreeSet<usize>,
    depth: u32,
}

pub(super) fn chunk(text: &str, Parsed { tree, tokens, dropped, errors }: Parsed) -> Chunk {
    let damage = (0..tokens.len()).filter(|&index| tokens[index].state != State::Sound).collect();
    let mut lowering = Lowering { text, tokens: &tokens, damage, depth: 0 };
    let names = |tokens: &[Token]| -> Vec<_> {
        let is_name =
            |it: &&Token| it.spelling == NAME || token::SOFT_KEYWORDS.contains(&it.spelling);
        let written = tokens.iter().filter(is_name).filter(|it| it.state != State::Invented);
        written.map(|it| Name { text: text[it.span.range()].into(), span: it.span }).collect()
    };
    let mut chunk = Chunk { declarations: Vec::new(), errors, dropped: names(&dropped) };
    for node in tree.iter().flat_map(|tree| parts(tree.root_node())) {
        lowering.depth = 0;
        if let Some(declaration) = lowering.declaration(node) {
            chunk.declarations.push(declaration);
        } else {
            chunk.errors.push(super::too_deep(lowering.first(node).span));
            chunk.dropped.extend(names(&tokens[tokens_of(node)]));
        }
    }
    chunk
}

fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

fn parts_of_kind<'t>(node: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    node.children(&mut node.walk()).filter(|part| part.kind() == kind).collect()
}

impl Lowering<'_> {
    fn first(&self, node: Node<'_>) -> Token {
        self.tokens[tokens_of(node).start]
    }

    fn span(&self, node: Node<'_>) -> Span {
        self.first(node).span.to(self.tokens[tokens_of(node).end - 1].span)
    }

    fn name(&self, node: Node<'_>) -> Name {
        let written = self.tokens[tokens_of(node)].iter().filter(|it| it.state != State::Invented);
        let Some(span) = written.clone().map(|token| token.span).reduce(Span::to) else {
            return Name { span: self.span(node), ..Name::default() };
        };
        let text = match self.first(node).spelling {
            STRING | CODE => token::unquote(&self.text[span.range()]).value,
            _ => written.map(|token| &self.text[token.span.range()]).collect(),
        };
        Name { text: text.into(), span }
    }

    fn field_name(&self, node: Node<'_>, field: &str) -> Option<Name> {
        Some(self.name(node.child_by_field_name(field)?))
    }

    /// Takes the syntax errors in a node that those inside it have left.
    fn claim_damage(&mut self, node: Node<'_>) -> bool {
        self.damage.extract_if(tokens_of(node), |_| true).count() > 0
    }

    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let lowered = (self.depth <= NESTING_LIMIT).then(|| lower(self))?;
        self.depth -= 1;
        lowered
    }

    fn optional<T>(
        &mut self,
        node: Node<'_>,
        field: &str,
        lower: impl FnOnce(&mut Self, Node<'_>) -> Option<T>,
    ) -> Option<Option<T>> {
        node.child_by_field_name(field).map_or(Some(None), |part| lower(self, part).map(Some))
    }

    fn declaration(&mut self, node: Node<'_>) -> Option<Declaration> {
        let (span, keyword) = (self.span(node), self.first(node).span);
        Some(match node.kind() {
            "include" => {
                let mut path = self.field_name(node, "path")?;
                if self.claim_damage(node) {
                    path.text = "".into();
                }
                Declaration::Include { span, path }
            }
            "pattern" => {
                let entry = |it| Some((self.field_name(it, "name")?, self.field_name(it, "value")));
                let metadata =
                    parts_of_kind(node, "metadata").into_iter().filter_map(entry).collect();
                let (name, body) = (self.field_name(node, "name"), self.body(node)?);
                let is_damaged = self.claim_damage(node);
                Declaration::Pattern(Pattern { span, keyword, name, metadata, body, is_damaged })
            }
            _ => Declaration::Callable(self.callable(node)?),
        })
    }

    fn callable(&mut self, node: Node<'_>) -> Option<Callable> {
        let keyword = self.first(node);
        let [parameters, results] = ["parameters", "results"].map(|kind| {
            let listed = parts_of_kind(node, kind).into_iter().flat_map(parts);
            listed.map(|part| self.parameter(part)).collect::<Option<_>>()
        });
        Some(Callable {
            span: self.span(node),
            keyword: keyword.span,
            kind: match keyword.spelling {
                "Constraint" => CallableKind::Constraint,
                _ => CallableKind::Rewrite,
            },
            name: self.field_name(node, "name"),
            parameters: parameters?,
            results: results?,
            body: self.body(node)?,
            is_damaged: self.claim_damage(node),
        })
    }

    fn parameter(&mut self, node: Node<'_>) -> Option<Parameter> {
        let (name, constraint) = match node.kind() {
            "parameter" => (self.field_name(node, "name"), *parts(node).last()?),
            _ => (None, node),
        };
        Some(Parameter { name, constraint: self.constraint(constraint)? })
    }

    fn body(&mut self, owner: Node<'_>) -> Option<Body> {
        Some(match owner.child_by_field_name("body").map(|body| (body.kind(), body)) {
            Some(("block", body)) => Body::Block(self.block(body)?),
            Some(("lambda", body)) => {
                // Its `;` is its owner's.
                let is_damaged = self.damage.contains(&tokens_of(body).end);
                let statement = self.statement(body)?;
                Body::Lambda(
                    Statement { is_damaged: is_damaged || statement.is_damaged, ..statement }
                        .into(),
                )
            }
            _ => Body::Native,
        })
    }

    fn block(&mut self, node: Node<'_>) -> Option<Block> {
        let statements =
            parts(node).into_iter().map(|it| self.statement(it)).collect::<Option<_>>();
        Some(Block { span: self.span(node), statements: statements? })
    }

    /// `outer` has its `;` or `=>` too.
    fn statement(&mut self, outer: Node<'_>) -> Option<Statement> {
        let node = outer.named_child(0)?;
        let kind = self.nested(|this| {
            Some(match node.kind() {
                "let" => StatementKind::Let {
                    name: this.field_name(node, "name")?,
                    constraints: this.constraints(node)?,
                    value: this.optional(node, "value", Self::expression)?,
                },
                "erase" => StatementKind::Erase(this.field(node, "root")?),
                "replace" => StatementKind::Replace {
                    root: this.field(node, "root")?,
                    value: this.field(node, "value")?,
                },
                "rewrite" => StatementKind::Rewrite {
                    root: this.field(node, "root")?,
                    body: this.block(node.child_by_field_name("body")?)?,
                },
                "return" => StatementKind::Return(this.field(node, "value")?),
                _ => StatementKind::Expression(this.expression(node)?),
            })
        })?;
        let (span, head) = (self.span(node), self.first(node).span);
        Some(Statement { span, head, kind, is_damaged: self.claim_damage(outer) })
    }

    fn constraints(&mut self, owner: Node<'_>) -> Option<Vec<Constraint>> {
        let nodes = match owner.child_by_field_name("constraints") {
            Some(list) if list.kind() == "constraint_list" => parts(list),
            single => Vec::from_iter(single),
        };
        nodes.into_iter().map(|node| self.constraint(node)).collect()
    }

    fn constraint(&mut self, node: Node<'_>) -> Option<Constraint> {
        let kind = self.nested(|this| {
            Some(match node.kind() {
                "core_constraint" => ConstraintKind::Core {
                    keyword: this.first(node).spelling,
                    op: this.field_name(node, "name"),
                    of_type: this.optional(node, "type", Self::expression)?.map(Box::new),
                },
                "inline_callable" => ConstraintKind::Inline(this.callable(node)?.into()),
                _ => ConstraintKind::Named(this.name(node)),
            })
        })?;
        Some(Constraint { span: self.span(node), kind })
    }

    fn field(&mut self, node: Node<'_>, field: &str) -> Option<Expression> {
        self.expression(node.child_by_field_name(field)?)
    }

    fn expression(&mut self, node: Node<'_>) -> Option<Expression> {
        Some(Expression {
            span: self.span(node),
            kind: self.nested(|it| it.expression_kind(node))?,
        })
    }

    fn expression_kind(&mut self, node: Node<'_>) -> Option<ExpressionKind> {
        Some(match node.kind() {
            "variable" | "wildcard" => ExpressionKind::Variable {
                name: self.field_name(node, "name")?,
                constraints: self.constraints(node)?,
            },
            "operation" => ExpressionKind::Operation(self.operation(node)?.into()),
            "literal" => ExpressionKind::Literal {
                is_type: self.first(node).spelling == "type",
                text: self.span(node.child_by_field_name("value")?),
            },
            "tuple" => {
                let element = |it| Some((self.field_name(it, "name"), self.field(it, "value")?));
                ExpressionKind::Tuple(parts(node).into_iter().map(element).collect::<Option<_>>()?)
            }
            "member" => ExpressionKind::Member {
                value: self.field(node, "value")?.into(),
                dot: self.span(node.child(1)?),
                name: self.field_name(node, "name")?,
            },
            "call" | "negation" => {
                let parts = parts(node);
                ExpressionKind::Call {
                    callee: self.expression(*parts.first()?)?.into(),
                    arguments: self.arguments(*parts.last()?)?,
                    is_negated: node.kind() == "negation",
                }
            }
            "inline_callable" => ExpressionKind::Callable(self.callable(node)?.into()),
            _ => ExpressionKind::Reference(self.name(node)),
        })
    }

    fn operation(&mut self, node: Node<'_>) -> Option<Operation> {
        Some(Operation {
            head: self.first(node).span.to(self.span(*parts_of_kind(node, ">").first()?)),
            name: self.field_name(node, "name"),
            operands: self.optional(node, "operands", Self::arguments)?,
            attributes: self.optional(node, "attributes", Self::attributes)?,
            types: self.optional(node, "types", Self::arguments)?,
        })
    }

    fn attributes(&mut self, node: Node<'_>) -> Option<Attributes> {
        let entry = |it| {
            Some((self.field_name(it, "name")?, self.optional(it, "value", Self::expression)?))
        };
        let entries = parts(node).into_iter().map(entry).collect::<Option<_>>()?;
        Some(Attributes { brackets: self.brackets(node), entries })
    }

    fn arguments(&mut self, node: Node<'_>) -> Option<Arguments> {
        let values =
            parts(node).into_iter().map(|it| self.expression(it)).collect::<Option<_>>()?;
        Some(Arguments { brackets: self.brackets(node), values })
    }

    fn brackets(&self, node: Node<'_>) -> Brackets {
        let (open, close) = (self.first(node), self.tokens[tokens_of(node).end - 1]);
        let end = if close.state == State::Invented { close.span.end } else { close.span.start };
        let commas = parts_of_kind(node, ",").into_iter().map(|it| self.span(it).start).collect();
        Brackets { inside: Span::new(open.span.end.min(end), end), commas }
    }
}
