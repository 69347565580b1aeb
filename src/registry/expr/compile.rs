//! Parses the C++ expressions of TableGen into [`Expr`].

use super::vocabulary::{self, Path};
use super::{Class, Expr, Fact, Operator};
use crate::registry::{Slot, cpp_lexer};

/// What the names in an expression refer to.
pub trait Scope {
    /// A dialect's class, by its name as written.
    fn class(&self, path: &str) -> Option<Class>;
    /// An operand, result or attribute of the op, by its [folded](super::folded) name.
    fn slot(&self, folded_name: &str) -> Option<Slot>;
}

pub fn compile(code: &str, scope: &dyn Scope) -> Expr {
    let tokens = cpp_lexer::tokens(code);
    let mut compiler = Compiler { tokens: &tokens, at: 0, depth: 0, locals: Vec::new(), scope };
    let expr = compiler.expression();
    compiler.eat(";");
    expr.filter(|_| compiler.at == tokens.len()).unwrap_or_default()
}

struct Compiler<'a> {
    tokens: &'a [&'a str],
    at: usize,
    depth: u32,
    locals: Vec<&'a str>,
    scope: &'a dyn Scope,
}

/// Binary operators from the loosest to the tightest, below `&&`.
const LEVELS: [&[(&str, Operator)]; 6] = {
    use Operator::*;
    [
        &[("|", BitOr)],
        &[("&", BitAnd)],
        &[("==", Eq), ("!=", Ne)],
        &[("<", Lt), ("<=", Le), (">", Gt), (">=", Ge)],
        &[("+", Add), ("-", Sub)],
        &[("*", Mul), ("/", Div), ("%", Rem)],
    ]
};

const DEEPEST: u32 = 200;

impl<'a> Compiler<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).copied().unwrap_or("")
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn expression(&mut self) -> Option<Expr> {
        let condition = self.junction(false)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Some(Expr::If(Box::new([condition, then, self.nested(Self::expression)?])))
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Expr>) -> Option<Expr> {
        self.depth += 1;
        let expr = if self.depth < DEEPEST { parse(self) } else { None };
        self.depth -= 1;
        expr
    }

    fn junction(&mut self, conjunction: bool) -> Option<Expr> {
        let mut parts = Vec::new();
        loop {
            parts.push(if conjunction { self.binary(0)? } else { self.junction(true)? });
            if !self.eat(if conjunction { "&&" } else { "||" }) {
                return if parts.len() == 1 {
                    parts.pop()
                } else {
                    Some(Expr::junction(conjunction, parts))
                };
            }
        }
    }

    fn binary(&mut self, level: usize) -> Option<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.nested(Self::unary) };
        let mut left = self.binary(level + 1)?;
        for _ in 0..DEEPEST {
            let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.eat(token)) else {
                return Some(left);
            };
            left = match (operator, left, self.binary(level + 1)?) {
                (Operator::BitOr, Expr::Int(a), Expr::Int(b)) => Expr::Int(a | b),
                (_, Expr::Unknown, _) | (_, _, Expr::Unknown) => Expr::Unknown,
                (_, left, right) => Expr::binary(operator, left, right),
            };
        }
        None
    }

    fn unary(&mut self) -> Option<Expr> {
        let sign = self.peek();
        if !(self.eat("!") || self.eat("-") || self.eat("~")) {
            return self.postfix();
        }
        Some(match (sign, self.nested(Self::unary)?) {
            (_, Expr::Unknown) => Expr::Unknown,
            ("!", operand) => Expr::Not(Box::new(operand)),
            ("-", Expr::Int(value)) => Expr::Int(value.wrapping_neg()),
            ("~", Expr::Int(value)) => Expr::Int(!value),
            _ => Expr::Unknown,
        })
    }

    fn postfix(&mut self) -> Option<Expr> {
        let mut subject = self.primary()?;
        for _ in 0..DEEPEST {
            if self.eat(".") || self.eat("->") {
                let method = self.path()?;
                let arguments = if self.eat("(") { self.arguments(")")? } else { return None };
                subject = vocabulary::method(subject, &method, arguments, self.scope);
            } else if self.eat("[") {
                subject = Expr::Get(Fact::Item, vec![subject, self.enclosed("]")?]);
            } else {
                return Some(subject);
            }
        }
        None
    }

    fn primary(&mut self) -> Option<Expr> {
        let token = self.peek();
        if self.eat("(") {
            return self.enclosed(")");
        } else if self.eat("{") {
            return Some(Expr::List(self.arguments("}")?));
        } else if token == "[" {
            let body = self.lambda()?;
            if !self.eat("(") {
                return Some(body);
            }
            return Some(match (<[Expr; 1]>::try_from(self.arguments(")")?), body) {
                (_, body @ (Expr::Unknown | Expr::Bool(_))) => body,
                (Ok([value]), body) => Expr::Let(Box::new([value, body])),
                _ => Expr::Unknown,
            });
        } else if let Some(text) = token.strip_prefix('"') {
            self.at += 1;
            let text = text.strip_suffix('"').filter(|text| !text.contains('\\'))?;
            return Some(Expr::Text(text.to_owned()));
        } else if token.starts_with(|c: char| c.is_ascii_digit()) {
            self.at += 1;
            return Some(
                token
                    .trim_end_matches(['u', 'U', 'l', 'L'])
                    .parse()
                    .map_or(Expr::Unknown, Expr::Int),
            );
        }
        let path = self.path()?;
        if let Some(level) = self.locals.iter().rposition(|local| *local == path.name) {
            return Some(Expr::Local(u8::try_from(level).ok()?));
        }
        let close = [("(", ")"), ("{", "}")].into_iter().find(|(open, _)| self.eat(open));
        let Some((open, close)) = close else {
            return Some(vocabulary::constant(&path, self.scope));
        };
        let mut arguments = self.arguments(close)?;
        if open == "{" {
            arguments = vec![Expr::List(arguments)];
        }
        // A comparison object, such as `std::equal_to<>()`, is made and then called.
        if arguments.is_empty() && self.eat("(") {
            arguments = self.arguments(")")?;
        }
        Some(vocabulary::function(&path, arguments, self.scope))
    }

    /// An expression up to `close`. What is not understood between brackets is just unknown, so
    /// that the rest of a predicate still counts.
    fn enclosed(&mut self, close: &str) -> Option<Expr> {
        let (start, locals) = (self.at, self.locals.len());
        if let Some(expr) = self.expression().filter(|_| self.eat(close)) {
            return Some(expr);
        }
        self.locals.truncate(locals);
        self.at = start;
        self.skip_group()?;
        Some(Expr::Unknown)
    }

    /// Skips past the bracket that closes the one just read.
    fn skip_group(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            match *self.tokens.get(self.at)? {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
        Some(())
    }

    fn arguments(&mut self, close: &str) -> Option<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.eat(close) {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression()?);
        }
        Some(arguments)
    }

    /// The body of `[](T x) { return body; }`.
    fn lambda(&mut self) -> Option<Expr> {
        self.expect("[")?;
        self.skip_group()?;
        self.expect("(")?;
        let start = self.at;
        self.skip_group()?;
        let parameters = &self.tokens[start..self.at - 1];
        self.locals.push(parameters.last().filter(|_| !parameters.contains(&","))?);
        if self.eat("->") {
            self.path()?;
        }
        self.expect("{")?;
        self.expect("return")?;
        let body = self.expression()?;
        self.locals.pop();
        self.expect(";")?;
        self.expect("}")?;
        Some(body)
    }

    /// A qualified name with its template arguments.
    fn path(&mut self) -> Option<Path> {
        let mut path = Path::default();
        self.eat("::");
        loop {
            let word = self.peek();
            if !word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '$') {
                return None;
            }
            self.at += 1;
            path.name.push_str(word);
            if let Some(arguments) = self.template_arguments() {
                path.templates = arguments;
            }
            if !self.eat("::") {
                return Some(path);
            }
            path.name.push_str("::");
        }
    }

    /// `<` opens template arguments only if a call or a member follows their `>`.
    fn template_arguments(&mut self) -> Option<Vec<String>> {
        let rest = self.tokens[self.at..].strip_prefix(&["<"])?;
        let (mut depth, mut arguments) = (1, vec![String::new()]);
        for (index, &token) in rest.iter().enumerate() {
            match token {
                "<" => depth += 1,
                ">" => depth -= 1,
                "," if depth == 1 => {
                    arguments.push(String::new());
                    continue;
                }
                "," | "::" => {}
                _ if token.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') => {}
                _ => return None,
            }
            if depth == 0 {
                rest.get(index + 1).filter(|next| ["(", "{", "::"].contains(next))?;
                self.at += index + 2;
                return Some(arguments);
            }
            arguments.last_mut()?.push_str(token);
        }
        None
    }
}
