//! The grammar of formats.

use super::{Element, FormatError, OptionalGroup, Typed, Variable};
use crate::base::Span;
use crate::registry::Slot;

type Parsed<T> = Result<T, FormatError>;

/// `params` is what the directive of that name stands for.
pub fn parse(
    text: &str,
    resolve: &dyn Fn(&str) -> Option<Variable>,
    params: &[Element],
) -> Parsed<Vec<Element>> {
    let mut parser = Parser { text, at: 0, depth: 0, resolve, params };
    let (elements, _) = parser.sequence()?;
    match parser.peek() {
        "" => Ok(elements),
        _ => parser.fail("expected a literal, a variable, a directive or an optional group"),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: u32,
    resolve: &'a dyn Fn(&str) -> Option<Variable>,
    params: &'a [Element],
}

impl<'a> Parser<'a> {
    /// The next token, with its quotes or its `$`; empty at the end.
    fn peek(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let length = match rest.chars().next() {
            None => 0,
            Some(quote @ ('`' | '"')) => {
                let mut escaped = false;
                let closes = |c: char| {
                    let found = c == quote && !escaped;
                    escaped = quote == '"' && c == '\\' && !escaped;
                    found
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            Some(first) if first == '$' || is_word(first) => {
                rest[1..].find(|c| !is_word(c)).map_or(rest.len(), |at| at + 1)
            }
            Some(other) => other.len_utf8(),
        };
        &rest[..length]
    }

    fn bump(&mut self) -> &'a str {
        let token = self.peek();
        self.at += token.len();
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && !self.bump().is_empty()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.fail(&format!("expected `{token}`")) }
    }

    fn fail<T>(&mut self, message: &str) -> Parsed<T> {
        let length = self.peek().len();
        Err(FormatError {
            span: Span::from(self.at..self.at + length),
            message: message.to_owned(),
        })
    }

    /// Elements up to a closing token, and the one among them that is marked `^`.
    fn sequence(&mut self) -> Parsed<(Vec<Element>, Option<Variable>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        while !["", ")", "|"].contains(&self.peek()) {
            let element = self.element()?;
            if self.eat("^") {
                anchor = Some(&element)
                    .filter(|element| !matches!(element, Element::Type(_)))
                    .and_then(Element::variable);
            }
            // White space in backquotes only guides the printer.
            if !matches!(&element, Element::Literal(text) if text.trim().is_empty() || &**text == "\\n")
            {
                elements.push(element);
            }
        }
        Ok((elements, anchor))
    }

    fn element(&mut self) -> Parsed<Element> {
        self.depth += 1;
        let element = if self.depth > 64 {
            self.fail("the format is nested more than 64 deep")
        } else {
            self.unlimited_element()
        };
        self.depth -= 1;
        element
    }

    fn unlimited_element(&mut self) -> Parsed<Element> {
        let token = self.peek();
        if let Some(name) = token.strip_prefix('$') {
            let Some(variable) = (self.resolve)(name) else {
                return self.fail(&format!("unknown variable `{token}`"));
            };
            self.bump();
            return Ok(Element::Variable(variable));
        }
        let start = self.at;
        let quoted =
            |quote| token.strip_prefix(quote).and_then(|text: &str| text.strip_suffix(quote));
        Ok(match (self.bump(), quoted('`'), quoted('"')) {
            (_, Some(literal), _) => Element::Literal(literal.into()),
            (_, _, Some(code)) => Element::Code(code.into()),
            ("(", ..) => self.optional_group()?,
            ("attr-dict", ..) => Element::AttrDict { keyword: false },
            ("attr-dict-with-keyword", ..) => Element::AttrDict { keyword: true },
            ("prop-dict", ..) => Element::PropDict,
            ("operands", ..) => Element::Operands,
            ("regions", ..) => Element::Regions,
            ("successors", ..) => Element::Successors,
            ("params", ..) => Element::Params(self.params.to_vec()),
            ("type", ..) => Element::Type(self.parenthesised(Self::typed)?),
            ("qualified", ..) => Element::Qualified(Box::new(self.parenthesised(Self::element)?)),
            ("ref", ..) => Element::Ref(Box::new(self.parenthesised(Self::element)?)),
            ("functional-type", ..) => self.parenthesised(|this| {
                let inputs = this.typed()?;
                this.expect(",")?;
                Ok(Element::FunctionalType(inputs, this.typed()?))
            })?,
            ("struct", ..) => match self.parenthesised(Self::arguments)? {
                arguments if matches!(arguments[..], [Element::Params(_)]) => {
                    Element::Struct(self.params.to_vec())
                }
                arguments => Element::Struct(arguments),
            },
            ("custom", ..) => {
                self.expect("<")?;
                let name = self.bump().into();
                self.expect(">")?;
                Element::Custom { name, arguments: self.parenthesised(Self::arguments)? }
            }
            ("oilist", ..) => self.parenthesised(Self::clauses)?,
            _ => {
                self.at = start;
                return self
                    .fail("expected a literal, a variable, a directive or an optional group");
            }
        })
    }

    fn parenthesised<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let value = inner(self)?;
        self.expect(")")?;
        Ok(value)
    }

    fn arguments(&mut self) -> Parsed<Vec<Element>> {
        let mut arguments = Vec::new();
        while self.peek() != ")" && (arguments.is_empty() || self.eat(",")) {
            arguments.push(self.element()?);
        }
        Ok(arguments)
    }

    fn typed(&mut self) -> Parsed<Typed> {
        let token = self.peek();
        let typed = match (token, token.strip_prefix('$').and_then(self.resolve)) {
            ("operands", _) => Typed::Operands,
            ("results", _) => Typed::Results,
            (_, Some(Variable::Slot(slot @ (Slot::Operand(_) | Slot::Result(_))))) => {
                Typed::Slot(slot)
            }
            _ => return self.fail("expected an operand, a result, `operands` or `results`"),
        };
        self.bump();
        Ok(typed)
    }

    fn optional_group(&mut self) -> Parsed<Element> {
        let (then, anchor) = self.sequence()?;
        self.expect(")")?;
        let (otherwise, other_anchor) =
            if self.eat(":") { self.parenthesised(Self::sequence)? } else { (Vec::new(), None) };
        self.expect("?")?;
        Ok(Element::Optional(OptionalGroup { then, otherwise, anchor: anchor.or(other_anchor) }))
    }

    fn clauses(&mut self) -> Parsed<Element> {
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat("|") {
            let start = self.at;
            let (mut elements, _) = self.sequence()?;
            let Some(Element::Literal(keyword)) =
                (!elements.is_empty()).then(|| elements.remove(0))
            else {
                self.at = start;
                return self.fail("a clause of `oilist` must start with a literal");
            };
            clauses.push((keyword, elements));
        }
        Ok(Element::Oilist(clauses))
    }
}
