//! The compact tree that the evaluator reads.
//!
//! Spans are relative to the [`Statement`] that holds them, so a statement survives edits around it.

use std::sync::Arc;

use arcstr::ArcStr;

use super::Operator;
use crate::base::{Diagnostic, Span};

#[derive(Default)]
pub struct File {
    pub items: Vec<Item>,
    /// Errors that belong to no statement.
    pub errors: Vec<Diagnostic>,
}

/// A statement at its present position.
#[derive(Clone)]
pub struct Item {
    pub span: Span,
    pub statement: Arc<Statement>,
    /// For a `let` block or a `defset`: the statements inside, which are reused one by one.
    pub block: Option<Vec<Item>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StatementId(pub u32);

/// The unit of reuse.
pub struct Statement {
    pub id: StatementId,
    /// A hash of the text. For an item with a block, only of the text before the block.
    pub digest: u64,
    pub node: Node,
}

pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
}

pub enum NodeKind {
    Include,
    Class { name: Identifier, parameters: Box<[Declaration]>, record: RecordBody },
    Def { name: Option<Expr>, record: RecordBody },
    Multiclass(Box<Multiclass>),
    Defm { name: Option<Expr>, parents: Box<[Reference]> },
    Defset { ty: TypeExpr, name: Identifier, body: Block },
    Deftype { name: Identifier, ty: TypeExpr },
    Defvar { name: Identifier, value: Expr },
    Foreach { name: Identifier, sequence: Expr, body: Block },
    If { condition: Expr, consequence: Block, alternative: Block },
    Let { bindings: Box<[Binding]>, body: Block, has_braces: bool },
    Assert { condition: Expr, message: Expr },
    Dump(Expr),
    Field(Declaration),
    Override(Binding),
    Broken(Broken),
}

pub type Block = Box<[Node]>;

pub struct RecordBody {
    pub parents: Box<[Reference]>,
    pub members: Block,
}

pub struct Multiclass {
    pub name: Identifier,
    pub parameters: Box<[Declaration]>,
    pub parents: Box<[Reference]>,
    pub body: Block,
}

/// A statement that does not parse.
pub struct Broken {
    pub error: Option<Box<Diagnostic>>,
    pub doubts: Vec<Doubt>,
}

/// Names that may be missing only because of a mistake that is already reported.
#[derive(Clone)]
pub enum Doubt {
    Name(ArcStr),
    /// A class whose forward declaration may be all that is known of it.
    Class(ArcStr),
    DefsContaining(ArcStr),
    Everything,
}

#[derive(Clone)]
pub struct Identifier {
    pub span: Span,
    pub text: ArcStr,
}

/// A field or a template parameter.
pub struct Declaration {
    pub has_field_keyword: bool,
    pub ty: TypeExpr,
    pub name: Identifier,
    pub value: Option<Expr>,
}

pub struct Binding {
    pub name: Identifier,
    /// Empty when the whole field is set.
    pub bits: Box<[Expr]>,
    pub value: Expr,
}

/// A class or multiclass with its template arguments.
pub struct Reference {
    pub name: Identifier,
    pub arguments: Box<[Argument]>,
}

pub struct Argument {
    pub name: Option<Box<Identifier>>,
    pub value: Expr,
}

pub enum TypeExpr {
    Bit,
    Bits(u32),
    Int,
    String,
    Dag,
    List(Box<TypeExpr>),
    Named(Identifier),
}

pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

pub enum ExprKind {
    Unset,
    Int(i64),
    Binary {
        value: i64,
        width: u32,
    },
    String(ArcStr),
    Code(ArcStr),
    Name(ArcStr),
    Bits(Box<[Expr]>),
    List(Box<[Expr]>, Option<Box<TypeExpr>>),
    /// The operator, then the arguments.
    Dag(Box<[(Expr, Option<ArcStr>)]>),
    Instance(Box<Reference>),
    Operation(Box<Operation>),
    Member(Box<(Expr, Identifier)>),
    Subscript {
        list: Box<Expr>,
        indices: Box<[Expr]>,
        has_comma: bool,
    },
    BitSelection(Box<Expr>, Box<[Expr]>),
    Paste(Box<[Expr]>),
    /// Both ends are included.
    Range(Box<[Expr; 2]>),
}

pub struct Operation {
    pub operator: Operator,
    pub ty: Option<TypeExpr>,
    /// For `!cond`, conditions and values in turn.
    pub operands: Box<[Expr]>,
}

impl File {
    /// Visits every item, a block before what it holds.
    pub fn for_each_item<'a>(&'a self, visit: &mut impl FnMut(&'a Item)) {
        fn walk<'a>(items: &'a [Item], visit: &mut impl FnMut(&'a Item)) {
            for item in items {
                visit(item);
                walk(item.block.as_deref().unwrap_or_default(), visit);
            }
        }
        walk(&self.items, visit);
    }

    pub fn syntax_errors(&self, text: &str) -> Vec<Diagnostic> {
        let mut errors = self.errors.clone();
        self.for_each_item(&mut |item| {
            if let NodeKind::Broken(Broken { error: Some(error), .. }) = &item.statement.node.kind {
                let error = error.as_ref().clone().map_spans(|span| span.shifted(item.span.start));
                errors.push(super::syntax_error::with_gap(error, text));
            }
        });
        errors
    }
}
