//! Guesses the shape of half-typed statements, for the editor. It reports nothing: what is missing
//! becomes an empty name, and what is left over is skipped. Literals keep their place, not their value.

use super::ast::*;
use super::kind::{is_keyword, starts_definition, starts_statement};
use super::parse::new_statement;
use super::{Operator, is_name, scan};
use crate::base::Span;

/// Deeper text is skipped.
const DEEPEST: u32 = 200;

/// There are no statements if the cursor is in a comment or in inactive text.
pub fn parse(text: &str, active: &[Span], range: Span, cursor: Option<u32>) -> Vec<Item> {
    let lex = |span: &Span| {
        let end = span.end.min(range.end) as usize;
        scan::token_spans(&text[..end], (span.start.max(range.start) as usize).min(end))
    };
    let tokens = active.iter().flat_map(lex).collect();
    let mut parser = Parser { text, tokens, at: 0, cursor: None, origin: 0, depth: 0 };
    if let Some(cursor) = cursor {
        let Some(around) = active.iter().find(|span| span.touches(cursor)) else {
            return Vec::new();
        };
        if !parser.place_cursor(cursor, around.start.max(range.start)) {
            return Vec::new();
        }
    }
    let mut items = Vec::new();
    while let Some(first) = parser.tokens.get(parser.at) {
        parser.origin = first.start;
        items.extend(parser.statement().map(|node| {
            let span = node.span.shifted(parser.origin);
            Item { span, statement: new_statement(0, span, node.kind), block: None }
        }));
    }
    items
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Span>,
    at: usize,
    /// The token that is being typed. It is a name, though it may look like a keyword.
    cursor: Option<usize>,
    /// Where the statement starts.
    origin: u32,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// Tells whether the cursor is outside comments. The tokens start at `from`.
    fn place_cursor(&mut self, cursor: u32, from: u32) -> bool {
        let next = self.tokens.partition_point(|token| token.end < cursor);
        let touched = (next..self.tokens.len()).take_while(|&at| self.tokens[at].start <= cursor);
        for at in touched {
            let (span, text) = (self.tokens[at], self.text_of(at));
            if text.bytes().all(scan::is_word) {
                self.cursor = Some(at);
                return true;
            } else if span.start < cursor
                && (text.starts_with(['"', '$', '!', ')', ']', '>']) || text.starts_with("[{"))
            {
                return true;
            }
        }
        let at = self.tokens.partition_point(|token| token.end <= cursor);
        let gap_start =
            self.tokens[..at].last().map_or(from, |last| last.end.max(from)).min(cursor);
        let gap = format!("{}_", &self.text[gap_start as usize..cursor as usize]);
        self.tokens.insert(at, Span::at(cursor));
        self.cursor = Some(at);
        scan::trivia_end(gap.as_bytes(), 0) < gap.len()
    }

    fn text_of(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |span| &self.text[span.range()])
    }

    fn ahead(&self, count: usize) -> &'a str {
        if self.cursor == Some(self.at + count) { "_" } else { self.text_of(self.at + count) }
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    /// From the token `first` to the last one taken; empty if there is none.
    fn since(&self, first: usize) -> Span {
        let end = self.tokens[self.at - 1].end;
        Span::new(if first < self.at { self.tokens[first].start } else { end }, end)
            .relative_to(self.origin)
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let parsed = (self.depth < DEEPEST).then(|| parse(self));
        self.depth -= 1;
        parsed
    }

    fn identifier(&mut self) -> Identifier {
        let first = self.at;
        self.at += usize::from(is_name(self.peek()));
        let span = self.since(first);
        Identifier { span, text: self.text[span.shifted(self.origin).range()].into() }
    }

    /// Takes at least one token.
    fn statement(&mut self) -> Option<Node> {
        let (first, keyword) = (self.at, self.peek());
        self.at += 1;
        let kind = match keyword {
            "class" => NodeKind::Class {
                name: self.identifier(),
                parameters: self.parameters(),
                record: self.record(),
            },
            "def" => NodeKind::Def { name: self.record_name(), record: self.record() },
            "defm" => NodeKind::Defm { name: self.record_name(), parents: self.parents() },
            "multiclass" => NodeKind::Multiclass(Box::new(Multiclass {
                name: self.identifier(),
                parameters: self.parameters(),
                parents: self.parents(),
                body: if self.peek() == "{" { self.block() } else { Block::default() },
            })),
            "defset" => NodeKind::Defset {
                ty: self.ty(),
                name: self.identifier(),
                body: self.after("=").block(),
            },
            "deftype" => NodeKind::Deftype { name: self.identifier(), ty: self.after("=").ty() },
            "foreach" => NodeKind::Foreach {
                name: self.identifier(),
                sequence: self.after("=").value(),
                body: self.after("in").block(),
            },
            "if" => NodeKind::If {
                condition: self.value(),
                consequence: self.after("then").block(),
                alternative: if self.eat("else") { self.block() } else { Block::default() },
            },
            "let" => {
                let mut bindings = vec![self.binding()];
                while self.eat(",") {
                    bindings.push(self.binding());
                }
                let has_braces = self.after("in").peek() == "{";
                NodeKind::Let { bindings: bindings.into(), body: self.block(), has_braces }
            }
            _ if self.cursor == Some(first) => {
                NodeKind::Broken(Broken { error: None, doubts: Vec::new() })
            }
            _ => self.statement_or_member(keyword)?,
        };
        self.eat(";");
        Some(Node { span: self.since(first), kind })
    }

    fn statement_or_member(&mut self, keyword: &str) -> Option<NodeKind> {
        Some(match keyword {
            "defvar" => {
                NodeKind::Defvar { name: self.identifier(), value: self.after("=").value() }
            }
            "assert" => {
                NodeKind::Assert { condition: self.value(), message: self.after(",").value() }
            }
            "dump" => NodeKind::Dump(self.value()),
            _ => return None,
        })
    }

    fn after(&mut self, token: &str) -> &mut Self {
        self.eat(token);
        self
    }

    fn block(&mut self) -> Block {
        let has_braces = self.eat("{");
        let mut nodes = Vec::new();
        self.deeper(|this| {
            while !(matches!(this.peek(), "" | "}") || !has_braces && !nodes.is_empty()) {
                nodes.extend(this.statement());
            }
        });
        if has_braces {
            self.eat("}");
        }
        nodes.into()
    }

    fn record_name(&mut self) -> Option<Expr> {
        (self.peek() != "{" && self.starts_value()).then(|| self.pasted(false))
    }

    fn parameters(&mut self) -> Box<[Declaration]> {
        if !self.eat("<") {
            return Box::default();
        }
        self.separated(">", |this| this.starts_type().then(|| this.declaration()))
    }

    fn parents(&mut self) -> Box<[Reference]> {
        let mut parents = Vec::new();
        while self.eat(":") || self.eat(",") {
            parents.push(self.reference());
        }
        parents.into()
    }

    fn record(&mut self) -> RecordBody {
        let (parents, mut members) = (self.parents(), Vec::new());
        if self.eat("{") {
            while !(self.eat("}") || self.peek().is_empty() || starts_definition(self.peek())) {
                members.extend(self.member());
            }
        }
        RecordBody { parents, members: members.into() }
    }

    /// Takes at least one token.
    fn member(&mut self) -> Option<Node> {
        let (first, keyword) = (self.at, self.peek());
        let kind = if self.starts_type() {
            NodeKind::Field(self.declaration())
        } else {
            self.at += 1;
            if keyword == "let" {
                NodeKind::Override(self.binding())
            } else {
                self.statement_or_member(keyword)?
            }
        };
        self.eat(";");
        Some(Node { span: self.since(first), kind })
    }

    fn starts_type(&self) -> bool {
        let next = self.peek();
        is_name(next)
            || matches!(next, "bit" | "bits" | "code" | "dag" | "field" | "int" | "list" | "string")
    }

    fn declaration(&mut self) -> Declaration {
        Declaration {
            has_field_keyword: self.eat("field"),
            ty: self.ty(),
            name: self.identifier(),
            value: self.eat("=").then(|| self.value()),
        }
    }

    fn binding(&mut self) -> Binding {
        let name = self.identifier();
        let bits = match self.peek() {
            "{" => self.after("{").values("}"),
            "<" => self.after("<").values(">"),
            _ => Box::default(),
        };
        let value = if self.eat("=") { self.value() } else { self.missing() };
        Binding { name, bits, value }
    }

    fn ty(&mut self) -> TypeExpr {
        let keyword = self.peek();
        if !(is_keyword(keyword) && self.starts_type()) {
            return TypeExpr::Named(self.identifier());
        }
        self.at += 1;
        match keyword {
            "bit" => TypeExpr::Bit,
            "int" => TypeExpr::Int,
            "dag" => TypeExpr::Dag,
            "list" => TypeExpr::List(Box::new(self.type_argument().unwrap_or(TypeExpr::Int))),
            "bits" => {
                let width = self.ahead(1).parse().unwrap_or_default();
                if self.eat("<") {
                    self.values(">");
                }
                TypeExpr::Bits(width)
            }
            _ => TypeExpr::String,
        }
    }

    fn type_argument(&mut self) -> Option<TypeExpr> {
        let ty = self.eat("<").then(|| self.deeper(Self::ty))?;
        self.eat(">");
        ty
    }

    /// What `element` finds, up to `closer` or to something that belongs further out.
    fn separated<T>(
        &mut self,
        closer: &str,
        mut element: impl FnMut(&mut Self) -> Option<T>,
    ) -> Box<[T]> {
        let mut elements = Vec::new();
        while !self.eat(closer) {
            let (first, next) = (self.at, self.peek());
            let is_body =
                next == "{" && !matches!(self.text_of(first - 1), "," | "<" | "(" | "[" | "{");
            let starts_parents = next == ":" && closer == ">";
            if starts_parents
                || matches!(next, "" | ";" | "}" | "]" | ")" | ">" | "in" | "then")
                || starts_statement(next)
                || is_body
            {
                break;
            }
            elements.extend(element(self));
            self.at = self.at.max(first + 1);
        }
        elements.into()
    }

    fn values(&mut self, closer: &str) -> Box<[Expr]> {
        self.separated(closer, |this| this.starts_value().then(|| this.value()))
    }

    fn reference(&mut self) -> Reference {
        let name = self.identifier();
        let argument = |this: &mut Self| {
            let name =
                (is_name(this.peek()) && this.ahead(1) == "=").then(|| Box::new(this.identifier()));
            (name.is_some() || this.starts_value())
                .then(|| Argument { name, value: this.after("=").value() })
        };
        Reference {
            name,
            arguments: if self.eat("<") { self.separated(">", argument) } else { Box::default() },
        }
    }

    fn starts_value(&self) -> bool {
        let next = self.peek();
        let is_word = next.bytes().next().is_some_and(scan::is_word);
        is_word && !is_keyword(next)
            || matches!(next, "true" | "false")
            || next.starts_with(['"', '!', '?', '(', '[', '{', '-'])
    }

    fn missing(&self) -> Expr {
        Expr { span: self.since(self.at), kind: ExprKind::Unset }
    }

    fn value(&mut self) -> Expr {
        let first = self.at;
        let value = self.pasted(true);
        if self.peek() != "-" && (self.peek(), self.ahead(1)) != (".", ".") {
            return value;
        }
        while self.eat(".") || self.eat("-") {}
        let kind = ExprKind::Range(Box::new([value, self.pasted(true)]));
        Expr { span: self.since(first), kind }
    }

    /// After the name of a record, a brace starts the body.
    fn pasted(&mut self, allows_braces: bool) -> Expr {
        let (first, mut parts) = (self.at, Vec::new());
        while parts.is_empty() || self.eat("#") {
            let is_value = self.starts_value() && (allows_braces || self.peek() != "{");
            let part = is_value.then(|| self.deeper(|this| this.suffixed(allows_braces))).flatten();
            parts.push(part.unwrap_or_else(|| self.missing()));
        }
        match <[Expr; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Expr { span: self.since(first), kind: ExprKind::Paste(parts.into()) },
        }
    }

    fn suffixed(&mut self, allows_braces: bool) -> Expr {
        let first = self.at;
        let mut kind = self.simple();
        for _ in self.depth..DEEPEST {
            let base = Expr { span: self.since(first), kind };
            let is_adjacent =
                self.tokens.get(self.at).is_some_and(|it| it.start == self.tokens[self.at - 1].end);
            kind = match self.peek() {
                "." if self.ahead(1) != "." => {
                    ExprKind::Member(Box::new((base, self.after(".").identifier())))
                }
                "[" => {
                    let indices = self.after("[").values("]");
                    ExprKind::Subscript {
                        list: Box::new(base),
                        has_comma: indices.len() > 1,
                        indices,
                    }
                }
                "{" if allows_braces && is_adjacent => {
                    ExprKind::BitSelection(Box::new(base), self.after("{").values("}"))
                }
                _ => return base,
            };
        }
        Expr { span: self.since(first), kind }
    }

    fn simple(&mut self) -> ExprKind {
        let token = self.peek();
        if is_name(token) {
            return match self.ahead(1) {
                "<" => ExprKind::Instance(Box::new(self.reference())),
                _ => ExprKind::Name(self.identifier().text),
            };
        }
        self.at += 1;
        match token.as_bytes() {
            b"?" => ExprKind::Unset,
            b"{" => ExprKind::Bits(self.values("}")),
            b"[" => ExprKind::List(self.values("]"), self.type_argument().map(Box::new)),
            b"(" => ExprKind::Dag(self.separated(")", Self::dag_part)),
            [b'[', ..] => ExprKind::Code(token.into()),
            [b'"', ..] => {
                while self.peek().starts_with('"') {
                    self.at += 1;
                }
                ExprKind::String(token.trim_matches('"').into())
            }
            [b'!', ..] => {
                let ty = self.type_argument();
                let operands = if self.eat("(") { self.values(")") } else { Box::default() };
                match Operator::from_name(token) {
                    Some(operator) => {
                        ExprKind::Operation(Box::new(Operation { operator, ty, operands }))
                    }
                    None => ExprKind::List(operands, ty.map(Box::new)),
                }
            }
            b"-" => {
                self.at += usize::from(self.peek().starts_with(|it: char| it.is_ascii_digit()));
                ExprKind::Int(0)
            }
            _ => ExprKind::Int(0),
        }
    }

    fn dag_part(&mut self) -> Option<(Expr, Option<arcstr::ArcStr>)> {
        let first = self.at;
        let value = self.starts_value().then(|| self.value());
        if value.is_some() && !self.eat(":") {
            return Some((value?, None));
        }
        let name = self.peek().strip_prefix('$');
        self.at += usize::from(name.is_some());
        let bare = || name.map(|_| Expr { span: self.since(first), kind: ExprKind::Unset });
        Some((value.or_else(bare)?, name.map(Into::into)))
    }
}
