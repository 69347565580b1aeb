//! Lowers values.

use std::borrow::Cow;

use arcstr::ArcStr;
use tree_sitter::Node as Tree;

use super::Operator;
use super::ast::{Argument, Expr, ExprKind, Operation, Reference, TypeExpr};
use super::kind::Kind;
use super::lower::{Children, Lowered, Lowering, syntax_error};
use crate::base::Span;

impl<'a, 't> Lowering<'a, 't> {
    pub fn value(&mut self, node: Tree<'t>) -> Lowered<Expr> {
        let span = self.span(node);
        let text = self.text_at(span);
        let kind = match Kind::of(node) {
            Kind::Identifier => ExprKind::Name(self.name_at(span)?),
            Kind::Unset => ExprKind::Unset,
            Kind::Boolean => ExprKind::Int((text == "true").into()),
            Kind::Integer => match text.strip_prefix("0b") {
                Some(digits) => {
                    ExprKind::Binary { value: self.integer(node)?, width: digits.len() as u32 }
                }
                None => ExprKind::Int(self.integer(node)?),
            },
            Kind::String => ExprKind::String(self.intern(&unescape(text, span)?)),
            Kind::Code => ExprKind::Code(with_plain_line_breaks(&text[2..text.len() - 2])),
            kind => self.nested(node, |this| this.compound(kind, node))?,
        };
        Ok(Expr { span, kind })
    }

    pub fn values(&mut self, parent: Tree<'t>) -> Lowered<Box<[Expr]>> {
        self.children(parent).map_all(|child| self.value(child))
    }

    fn compound(&mut self, kind: Kind, node: Tree<'t>) -> Lowered<ExprKind> {
        if kind == Kind::Instance {
            return Ok(ExprKind::Instance(Box::new(self.reference(node)?)));
        }
        let mut children = self.children(node);
        Ok(match kind {
            Kind::AdjacentStrings => {
                let parts = children.map_all(|part| unescape(self.text(part), self.span(part)))?;
                ExprKind::String(parts.concat().into())
            }
            Kind::Bits => ExprKind::Bits(children.map_all(|bit| self.value(bit))?),
            Kind::Paste => ExprKind::Paste(children.map_all(|part| self.value(part))?),
            Kind::List => {
                let mut items = Vec::with_capacity(children.remaining());
                while let Some(item) = children.next_if(|kind| kind != Kind::TypeArgument) {
                    items.push(self.value(item)?);
                }
                ExprKind::List(items.into(), self.type_argument(&mut children)?.map(Box::new))
            }
            Kind::Dag => ExprKind::Dag(children.map_all(|part| self.dag_part(part))?),
            Kind::Operation => ExprKind::Operation(Box::new(self.operation(children)?)),
            Kind::Member => ExprKind::Member(Box::new((
                self.value(children.required()?)?,
                self.identifier(children.required()?)?,
            ))),
            Kind::Subscript => {
                let list = Box::new(self.value(children.required()?)?);
                let brackets = children.required()?;
                // Two brackets and one index, or else there is a comma.
                let has_comma = brackets.child_count() > 3;
                ExprKind::Subscript { list, indices: self.values(brackets)?, has_comma }
            }
            Kind::BitSelection => ExprKind::BitSelection(
                Box::new(self.value(children.required()?)?),
                self.values(children.required()?)?,
            ),
            Kind::Range => self.range(node, children)?,
            _ => return Err(syntax_error(self.span(node), "expected a value")),
        })
    }

    fn range(&mut self, node: Tree<'t>, mut children: Children<'t>) -> Lowered<ExprKind> {
        let first = self.value(children.required()?)?;
        let mut last = self.value(children.required()?)?;
        let has_separator = node.child_count() == 3;
        if !has_separator {
            match &mut last.kind {
                ExprKind::Int(end) if self.text_at(last.span).starts_with('-') => {
                    *end = end.wrapping_neg();
                }
                _ => return Err(syntax_error(last.span, "expected `,` or `...` before this")),
            }
        }
        Ok(ExprKind::Range(Box::new([first, last])))
    }

    fn dag_part(&mut self, node: Tree<'t>) -> Lowered<(Expr, Option<ArcStr>)> {
        let (value, name) = match Kind::of(node) {
            Kind::DagOperator | Kind::DagArgument => {
                let mut children = self.children(node);
                (self.value(children.required()?)?, children.next())
            }
            Kind::Variable => (Expr { span: self.span(node), kind: ExprKind::Unset }, Some(node)),
            _ => (self.value(node)?, None),
        };
        Ok((value, name.map(|name| self.intern(&self.text(name)[1..]))))
    }

    pub fn reference(&mut self, node: Tree<'t>) -> Lowered<Reference> {
        if Kind::of(node) == Kind::Identifier {
            return Ok(Reference { name: self.identifier(node)?, arguments: Box::default() });
        }
        let mut children = self.children(node);
        let name = self.identifier(children.required()?)?;
        let arguments = children.map_all(|argument| {
            if Kind::of(argument) != Kind::NamedArgument {
                return Ok(Argument { name: None, value: self.value(argument)? });
            }
            let mut parts = self.children(argument);
            let name = Some(Box::new(self.identifier(parts.required()?)?));
            Ok(Argument { name, value: self.value(parts.required()?)? })
        })?;
        Ok(Reference { name, arguments })
    }

    fn operation(&mut self, mut children: Children<'t>) -> Lowered<Operation> {
        let span = self.span(children.required()?);
        let name = self.text_at(span);
        let Some(operator) = Operator::from_name(name) else {
            let error = syntax_error(span, format!("unknown operator `{name}`"));
            return Err(error.suggest(name, Operator::NAMES).into());
        };
        let ty = self.type_argument(&mut children)?;
        if ty.is_none() && operator.needs_type() {
            return Err(syntax_error(span, format!("`{name}` needs a type: `{name}<type>(...)`")));
        }
        if ty.is_some() && !operator.allows_type() {
            return Err(syntax_error(span, format!("`{name}` takes no type")));
        }
        let count = children.remaining();
        if !operator.arity().contains(&count) {
            let message = format!("`{name}` takes {}, not {count}", operator.describe_arity());
            return Err(syntax_error(span, message));
        }
        let mut operands = Vec::with_capacity(count);
        for child in children {
            match (Kind::of(child) == Kind::Case, operator == Operator::Cond) {
                (false, false) => operands.push(self.value(child)?),
                (true, true) => operands.extend(self.values(child)?),
                (true, false) => {
                    return Err(syntax_error(self.span(child), "only `!cond` takes `:`"));
                }
                (false, true) => {
                    return Err(syntax_error(self.span(child), "expected `condition : value`"));
                }
            }
        }
        Ok(Operation { operator, ty, operands: operands.into() })
    }

    fn type_argument(&mut self, children: &mut Children<'t>) -> Lowered<Option<TypeExpr>> {
        let Some(argument) = children.optional(Kind::TypeArgument) else { return Ok(None) };
        let ty = self.children(argument).required()?;
        self.ty(ty).map(Some)
    }

    pub fn integer(&self, node: Tree<'t>) -> Lowered<i64> {
        let text = self.text(node);
        let unsigned = |digits, radix| u64::from_str_radix(digits, radix).map(u64::cast_signed);
        let value = match text.as_bytes() {
            [b'0', b'x', ..] => unsigned(&text[2..], 16),
            [b'0', b'b', ..] => unsigned(&text[2..], 2),
            [b'-', ..] => text.parse(),
            _ => unsigned(text, 10),
        };
        value.map_err(|_| syntax_error(self.span(node), "this number does not fit in 64 bits"))
    }
}

fn with_plain_line_breaks(code: &str) -> ArcStr {
    if code.contains('\r') { code.replace("\r\n", "\n").into() } else { code.into() }
}

fn unescape(quoted: &str, span: Span) -> Lowered<Cow<'_, str>> {
    let text = &quoted[1..quoted.len() - 1];
    if !text.contains('\\') {
        return Ok(text.into());
    }
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        plain.push(match characters.next().map_or('\\', |(_, escaped)| escaped) {
            'n' => '\n',
            't' => '\t',
            escaped @ ('\\' | '\'' | '"') => escaped,
            other => {
                let escape = Span::from(at..at + 1 + other.len_utf8()).shifted(span.start + 1);
                return Err(syntax_error(escape, format!("unknown escape `\\{other}`")));
            }
        });
    }
    Ok(plain.into())
}
