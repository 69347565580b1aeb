//! The syntax tree. Spans are relative to the chunk, so that an edit elsewhere leaves it as it is.

use arcstr::ArcStr;

use super::token::Spelling;
use crate::base::{Diagnostic, Span};

/// A piece of text that is parsed on its own: as a rule, one declaration.
#[derive(Debug, Default)]
pub struct Chunk {
    pub declarations: Vec<Declaration>,
    pub errors: Vec<Diagnostic>,
    /// The names that recovery left out of the tree. Any of them may be a definition.
    pub dropped: Vec<Name>,
}

#[derive(Debug)]
pub enum Declaration {
    Include { span: Span, path: Name },
    Pattern(Pattern),
    Callable(Callable),
}

/// An identifier, or the value of a string. It is empty where recovery made it up.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: ArcStr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Pattern {
    pub span: Span,
    pub keyword: Span,
    pub name: Option<Name>,
    /// Each with its argument.
    pub metadata: Vec<(Name, Option<Name>)>,
    pub body: Body,
    /// There is a syntax error in it, outside its statements.
    pub is_damaged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallableKind {
    Constraint,
    Rewrite,
}

#[derive(Debug)]
pub struct Callable {
    pub span: Span,
    pub keyword: Span,
    pub kind: CallableKind,
    pub name: Option<Name>,
    pub parameters: Vec<Parameter>,
    pub results: Vec<Parameter>,
    pub body: Body,
    /// There is a syntax error in it, outside its statements.
    pub is_damaged: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Option<Name>,
    pub constraint: Constraint,
}

#[derive(Debug)]
pub enum Body {
    Block(Block),
    Lambda(Box<Statement>),
    /// C++, here or elsewhere.
    Native,
}

#[derive(Debug)]
pub struct Block {
    pub span: Span,
    pub statements: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    /// Its first token.
    pub head: Span,
    pub kind: StatementKind,
    /// There is a syntax error in it, outside the statements that it holds.
    pub is_damaged: bool,
}

#[derive(Debug)]
pub enum StatementKind {
    Let { name: Name, constraints: Vec<Constraint>, value: Option<Expression> },
    Erase(Expression),
    Replace { root: Expression, value: Expression },
    Rewrite { root: Expression, body: Block },
    Return(Expression),
    Expression(Expression),
}

#[derive(Debug)]
pub struct Constraint {
    pub span: Span,
    pub kind: ConstraintKind,
}

#[derive(Debug)]
pub enum ConstraintKind {
    /// `op` is the argument of `Op`, and `of_type` that of the others.
    Core {
        keyword: Spelling,
        op: Option<Name>,
        of_type: Option<Box<Expression>>,
    },
    Named(Name),
    Inline(Box<Callable>),
}

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

#[derive(Debug)]
pub enum ExpressionKind {
    Reference(Name),
    /// Defines it; the name is `_` for a wildcard.
    Variable {
        name: Name,
        constraints: Vec<Constraint>,
    },
    Operation(Box<Operation>),
    /// `text` is the span of the string.
    Literal {
        is_type: bool,
        text: Span,
    },
    /// Each element with its label.
    Tuple(Vec<(Option<Name>, Expression)>),
    Member {
        value: Box<Expression>,
        dot: Span,
        name: Name,
    },
    Call {
        callee: Box<Expression>,
        arguments: Arguments,
        is_negated: bool,
    },
    Callable(Box<Callable>),
}

#[derive(Debug)]
pub struct Operation {
    /// From `op` to `>`.
    pub head: Span,
    pub name: Option<Name>,
    pub operands: Option<Arguments>,
    pub attributes: Option<Attributes>,
    pub types: Option<Arguments>,
}

#[derive(Debug)]
pub struct Attributes {
    pub brackets: Brackets,
    pub entries: Vec<(Name, Option<Expression>)>,
}

#[derive(Debug)]
pub struct Arguments {
    pub brackets: Brackets,
    pub values: Vec<Expression>,
}

#[derive(Debug)]
pub struct Brackets {
    /// What lies between them.
    pub inside: Span,
    pub commas: Vec<u32>,
}

impl Statement {
    /// Whether it is one of those that end a pattern.
    pub fn rewrites(&self) -> bool {
        use StatementKind::{Erase, Replace, Rewrite};
        matches!(self.kind, Erase(_) | Replace { .. } | Rewrite { .. })
    }
}
