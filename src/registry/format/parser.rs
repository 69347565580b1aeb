//! The grammar of formats. It knows nothing of variables, or of what may stand where.

use super::FormatError;
use crate::base::{Span, suggest};
use crate::registry::checks::{FORMAT_ELEMENT, FORMAT_SYNTAX};

const DEPTH_LIMIT: u32 = 64;

/// An element as it is written.
pub(super) struct Node<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
    /// The arguments of a directive, the clauses of an `oilist` or the branches of a group.
    pub children: Vec<Node<'a>>,
    /// The `^` after it.
    pub anchor: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    Literal(&'a str),
    /// A literal that only guides the printer.
    Space,
    Code(&'a str),
    /// Without its `$`.
    Variable(&'a str),
    Custom(&'a str),
    Group,
    /// A branch of a group, or a clause.
    Sequence,
    AttrDict {
        keyword: bool,
    },
    PropDict,
    Operands,
    Results,
    Regions,
    Successors,
    Params,
    Type,
    FunctionalType,
    Qualified,
    Ref,
    Struct,
    Oilist,
}

const DIRECTIVES: [(&str, Kind<'static>); 15] = [
    ("attr-dict", Kind::AttrDict { keyword: false }),
    ("attr-dict-with-keyword", Kind::AttrDict { keyword: true }),
    ("custom", Kind::Custom("")),
    ("functional-type", Kind::FunctionalType),
    ("oilist", Kind::Oilist),
    ("operands", Kind::Operands),
    ("params", Kind::Params),
    ("prop-dict", Kind::PropDict),
    ("qualified", Kind::Qualified),
    ("ref", Kind::Ref),
    ("regions", Kind::Regions),
    ("results", Kind::Results),
    ("struct", Kind::Struct),
    ("successors", Kind::Successors),
    ("type", Kind::Type),
];

type Parsed<T> = Result<T, FormatError>;

pub(super) fn parse(text: &str) -> Parsed<Vec<Node<'_>>> {
    let mut parser = Parser { text, at: 0, end: 0, depth: 0 };
    let mut nodes = Vec::new();
    while !parser.peek().is_empty() {
        nodes.push(parser.element()?);
    }
    Ok(nodes)
}

impl<'a> Node<'a> {
    /// Calls `visit` on this and on all inside it.
    pub fn walk<'n>(&'n self, visit: &mut impl FnMut(&'n Self)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Variable(_))
    }

    /// What is inside any number of `qualified(...)`.
    pub fn unqualified(&self) -> &Self {
        match (self.kind, &self.children[..]) {
            (Kind::Qualified, [inner]) => inner.unqualified(),
            _ => self,
        }
    }

    /// The elements of both branches of a group.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().flat_map(|branch| &branch.children)
    }

    /// How a message names it.
    pub fn label(&self) -> String {
        match self.kind {
            Kind::Literal(_) | Kind::Space => "a literal".to_owned(),
            Kind::Code(_) => "a string".to_owned(),
            Kind::Variable(name) => format!("`${name}`"),
            Kind::Custom(_) => "`custom`".to_owned(),
            kind => match DIRECTIVES.iter().find(|(_, directive)| *directive == kind) {
                Some((name, _)) => format!("`{name}`"),
                None => "an optional group".to_owned(),
            },
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// Of the last token that was taken.
    end: usize,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// The next token, with its quotes or its `$`; empty at the end.
    fn peek(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let length = match rest.chars().next() {
            None => 0,
            Some(quote @ ('`' | '"')) => {
                let mut escaped = false;
                let closes = |c: char| {
                    let found = c == quote && !escaped;
                    escaped = quote == '"' && c == '\\' && !escaped;
                    found
                };
                rest[1..].find(closes).map_or(1, |at| at + 2)
            }
            Some('$') => rest[1..].find(|c| !is_word(c)).map_or(rest.len(), |at| at + 1),
            Some(first) if is_word(first) => {
                rest.find(|c| !is_word(c) && c != '-').unwrap_or(rest.len())
            }
            Some(other) => other.len_utf8(),
        };
        &rest[..length]
    }

    fn bump(&mut self) -> &'a str {
        let token = self.peek();
        self.at += token.len();
        self.end = self.at;
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && !self.bump().is_empty()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&mut self, what: &str) -> FormatError {
        let found = match self.peek() {
            "" => {
                let last = self.text.floor_char_boundary(self.end.saturating_sub(1));
                let message = format!("expected {what}, but the format ends here");
                return FormatError::new(&FORMAT_SYNTAX, (last..self.end).into(), message);
            }
            "`" | "\"" => return self.error("this quote is never closed"),
            literal if literal.starts_with('`') => "a literal".to_owned(),
            token => format!("`{token}`"),
        };
        let mut error = self.error(format!("expected {what}, found {found}"));
        // What is missing may belong at the end of the line above.
        if self.end > 0 && self.text[self.end..self.at].contains('\n') {
            error.span = error.span.map(|span| span.to(Span::at(self.end as u32)));
        }
        error
    }

    fn error(&mut self, message: impl Into<String>) -> FormatError {
        let length = self.peek().len();
        FormatError::new(&FORMAT_SYNTAX, (self.at..self.at + length).into(), message)
    }

    fn node(&self, kind: Kind<'a>, start: usize, children: Vec<Node<'a>>) -> Node<'a> {
        Node { kind, span: (start..self.end).into(), children, anchor: None }
    }

    fn element(&mut self) -> Parsed<Node<'a>> {
        if self.depth == DEPTH_LIMIT {
            let error = self.error(format!("the format is nested more than {DEPTH_LIMIT} deep"));
            return Err(error);
        }
        self.depth += 1;
        let element = self.unlimited_element();
        self.depth -= 1;
        element
    }

    fn unlimited_element(&mut self) -> Parsed<Node<'a>> {
        let token = self.peek();
        let start = self.at;
        let quoted = |quote| token.strip_prefix(quote)?.strip_suffix(quote);
        let kind = match (quoted('`'), quoted('"'), token.strip_prefix('$')) {
            (Some("" | " " | "\\n"), ..) => Kind::Space,
            (Some(literal), ..) => Kind::Literal(literal),
            (_, Some(code), _) => Kind::Code(code),
            (.., Some("")) => return Err(self.error("expected a name after `$`")),
            (.., Some(name)) => Kind::Variable(name),
            _ if token == "(" => Kind::Group,
            _ => directive(token).ok_or_else(|| self.not_an_element(token))?,
        };
        if kind == Kind::Group {
            let branches = self.branches()?;
            return Ok(self.node(kind, start, branches));
        }
        self.bump();
        let kind =
            if let Kind::Custom(_) = kind { Kind::Custom(self.custom_name()?) } else { kind };
        let children = match kind {
            Kind::Type | Kind::Qualified | Kind::Ref => {
                self.parenthesised(|this| Ok(vec![this.element()?]))?
            }
            Kind::FunctionalType => self.parenthesised(|this| {
                let inputs = this.element()?;
                this.expect(",")?;
                Ok(vec![inputs, this.element()?])
            })?,
            Kind::Custom(_) | Kind::Struct => self.parenthesised(Self::arguments)?,
            Kind::Oilist => self.parenthesised(Self::clauses)?,
            _ => Vec::new(),
        };
        Ok(self.node(kind, start, children))
    }

    fn not_an_element(&mut self, token: &str) -> FormatError {
        if token == "^" {
            return self.error("`^` marks the anchor of an optional group, and stands only in one");
        } else if ["let", "def"].contains(&token) {
            let message = format!("the format runs on into a `{token}`; is its `}}]` missing?");
            return FormatError { span: None, ..self.error(message) };
        } else if !token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return self.expected("a literal, a variable, a directive or an optional group");
        }
        let error = self.error(format!("unknown directive `{token}`"));
        match suggest::nearest(token, DIRECTIVES.map(|(name, _)| name)) {
            Some(name) => error.suggesting(Some(name.to_owned())),
            // Another release may have it.
            None => FormatError {
                check: &FORMAT_ELEMENT,
                message: format!("{}; a keyword needs backquotes, a variable `$`", error.message),
                ..error
            },
        }
    }

    fn custom_name(&mut self) -> Parsed<&'a str> {
        self.expect("<")?;
        let name = self.peek();
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if !is_word || directive(name).is_some() {
            return Err(self.expected("a name for the custom directive"));
        }
        self.bump();
        self.expect(">").map(|()| name)
    }

    fn parenthesised<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let value = inner(self)?;
        self.expect(")")?;
        Ok(value)
    }

    fn arguments(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut arguments = Vec::new();
        while if arguments.is_empty() { self.peek() != ")" } else { self.eat(",") } {
            arguments.push(self.element()?);
        }
        Ok(arguments)
    }

    fn branches(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut branches = vec![self.parenthesised(|this| this.sequence(true))?];
        if self.eat(":") {
            branches.push(self.parenthesised(|this| this.sequence(true))?);
        }
        self.expect("?").map(|()| branches)
    }

    fn clauses(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat("|") {
            if !self.peek().starts_with('`') {
                return Err(self.expected("the literal that starts a clause"));
            }
            clauses.push(self.sequence(false)?);
        }
        Ok(clauses)
    }

    /// One element or more, up to a closing token.
    fn sequence(&mut self, takes_anchor: bool) -> Parsed<Node<'a>> {
        self.peek();
        let (start, mut elements) = (self.at, Vec::new());
        while elements.is_empty() || !["", ")", "|"].contains(&self.peek()) {
            let mut element = self.element()?;
            if takes_anchor && self.eat("^") {
                element.anchor = Some((self.end - 1..self.end).into());
            }
            elements.push(element);
        }
        Ok(self.node(Kind::Sequence, start, elements))
    }
}

fn directive(word: &str) -> Option<Kind<'static>> {
    DIRECTIVES.iter().find(|(name, _)| *name == word).map(|&(_, kind)| kind)
}
