//! What features answer with, in any language.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Page, Place, Topic};
use crate::base::{Location, Span};

/// What a name stands for. It decides the name's colour, and its icon in lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Module,
    Dialect,
    Op,
    Function,
    /// A symbol that is neither a module nor a function.
    Global,
    Block,
    Alias,
    Type,
    Attribute,
    Class,
    Record,
    List,
    Field,
    Parameter,
    Variable,
    Case,
    Keyword,
    Operator,
    Pass,
    File,
    Folder,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub page: Page,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub place: Place,
    pub is_definition: bool,
}

/// The new text of each place, or why the name is refused.
pub type Renaming = Result<Vec<(Place, String)>, String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub kind: Kind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

/// A named thing in any file: a match of a search, or a step in a hierarchy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub name: String,
    /// Its container or its signature.
    pub detail: String,
    pub kind: Kind,
    /// Of its name.
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hierarchy {
    Calls,
    Types,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Callers,
    Callees,
    Supertypes,
    Subtypes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relative {
    pub node: Node,
    /// The calls, in the file of the caller.
    pub calls: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// What has been typed of the word, which each item replaces.
    pub span: Span,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Typing more may bring further items.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    pub text: String,
    /// Replaces `text` in editors that have snippets.
    pub snippet: Option<Vec<SnippetPart>>,
    pub detail: String,
    pub docs: Option<CompletionDocs>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SnippetPart {
    Text(String),
    /// Text that the user will type over.
    Placeholder(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CompletionDocs {
    Ready(Page),
    /// Reading descriptions takes time, so they are asked for one at a time.
    Later(Topic),
}

impl Completion {
    pub(super) fn new(label: impl Into<String>, kind: Kind) -> Self {
        let label = label.into();
        Self { text: label.clone(), label, kind, snippet: None, detail: String::new(), docs: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub label: String,
    /// Where each parameter is in `label`.
    pub parameters: Vec<Span>,
    pub active: Option<usize>,
    pub docs: Page,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: u32,
    /// With its own punctuation, as in `lhs:` or `: i32`.
    pub label: String,
    /// It follows a name and gives its type, rather than naming what follows.
    pub is_type: bool,
}

/// A name to colour. It lies within one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    pub kind: Kind,
    pub is_definition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    /// From its first line to its last. A last line that starts with a closing bracket stays visible.
    pub span: Span,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    Includes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub span: Span,
    pub target: Arc<Path>,
}
