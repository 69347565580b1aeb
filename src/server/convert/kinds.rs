//! The protocol's three lists of kinds.

use tower_lsp_server::ls_types::{
    CompletionItemKind as Item, SemanticTokenType as Colour, SymbolKind as Symbol,
};

use crate::ide::Kind;

/// A token's type is its index here.
pub const COLOURS: [Colour; 15] = [
    Colour::NAMESPACE,
    Colour::METHOD,
    Colour::FUNCTION,
    Colour::VARIABLE,
    Colour::PARAMETER,
    Colour::PROPERTY,
    Colour::TYPE,
    Colour::CLASS,
    Colour::STRUCT,
    Colour::ENUM_MEMBER,
    Colour::KEYWORD,
    Colour::OPERATOR,
    Colour::MACRO,
    Colour::DECORATOR,
    Colour::new("label"),
];

pub fn of(kind: Kind) -> (Symbol, Item, Colour) {
    match kind {
        Kind::Module => (Symbol::MODULE, Item::MODULE, Colour::NAMESPACE),
        Kind::Dialect => (Symbol::NAMESPACE, Item::MODULE, Colour::NAMESPACE),
        Kind::Op => (Symbol::METHOD, Item::METHOD, Colour::METHOD),
        Kind::Function => (Symbol::FUNCTION, Item::FUNCTION, Colour::FUNCTION),
        Kind::Global => (Symbol::VARIABLE, Item::REFERENCE, Colour::FUNCTION),
        Kind::Block => (Symbol::KEY, Item::REFERENCE, Colour::new("label")),
        Kind::Alias => (Symbol::CONSTANT, Item::CONSTANT, Colour::MACRO),
        Kind::Type => (Symbol::TYPE_PARAMETER, Item::TYPE_PARAMETER, Colour::TYPE),
        Kind::Attribute => (Symbol::STRUCT, Item::STRUCT, Colour::DECORATOR),
        Kind::Class => (Symbol::CLASS, Item::CLASS, Colour::CLASS),
        Kind::Record => (Symbol::OBJECT, Item::STRUCT, Colour::STRUCT),
        Kind::List => (Symbol::ARRAY, Item::VARIABLE, Colour::VARIABLE),
        Kind::Field => (Symbol::FIELD, Item::PROPERTY, Colour::PROPERTY),
        Kind::Parameter => (Symbol::TYPE_PARAMETER, Item::VARIABLE, Colour::PARAMETER),
        Kind::Variable => (Symbol::VARIABLE, Item::VARIABLE, Colour::VARIABLE),
        Kind::Case => (Symbol::ENUM_MEMBER, Item::ENUM_MEMBER, Colour::ENUM_MEMBER),
        Kind::Keyword => (Symbol::KEY, Item::KEYWORD, Colour::KEYWORD),
        Kind::Operator => (Symbol::OPERATOR, Item::OPERATOR, Colour::OPERATOR),
        Kind::Pass => (Symbol::EVENT, Item::FUNCTION, Colour::FUNCTION),
        Kind::File => (Symbol::FILE, Item::FILE, Colour::NAMESPACE),
        Kind::Folder => (Symbol::PACKAGE, Item::FOLDER, Colour::NAMESPACE),
    }
}
