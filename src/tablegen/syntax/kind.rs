//! The grammar, and its node kinds as an enum.

use std::sync::LazyLock;

use tree_sitter::{Language, Node};
use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_tablegen() -> *const ();
}

pub static LANGUAGE: LazyLock<Language> = LazyLock::new(|| {
    // SAFETY: the function comes from the tree-sitter generator, and `build.rs` links it.
    unsafe { LanguageFn::from_raw(tree_sitter_tablegen) }.into()
});

macro_rules! kinds {
    ($($variant:ident $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($variant,)+
            /// A keyword or punctuation.
            Anonymous,
        }

        fn named_kind(name: &str) -> Kind {
            match name {
                $($name => Kind::$variant,)+
                _ => Kind::Anonymous,
            }
        }
    };
}

kinds! {
    AdjacentStrings "adjacent_strings",
    Assert "assert",
    Binding "binding",
    BitRanges "bit_ranges",
    BitSelection "bit_selection",
    Bits "bits",
    BitsType "bits_type",
    Block "block",
    Body "body",
    Boolean "boolean",
    Case "case",
    Class "class",
    Code "code",
    Dag "dag",
    DagArgument "dag_argument",
    DagOperator "dag_operator",
    Declaration "declaration",
    Def "def",
    Defm "defm",
    Defset "defset",
    Deftype "deftype",
    Defvar "defvar",
    Dump "dump",
    FieldModifier "field_modifier",
    Foreach "foreach",
    Identifier "identifier",
    If "if",
    Include "include",
    Indices "indices",
    Instance "instance",
    Integer "integer",
    Let "let",
    List "list",
    ListType "list_type",
    Member "member",
    Multiclass "multiclass",
    NamedArgument "named_argument",
    Operation "operation",
    Operator "operator",
    Override "override",
    Parameter "parameter",
    Parameters "parameters",
    Parents "parents",
    Paste "paste",
    PrimitiveType "primitive_type",
    Range "range",
    String "string",
    Subscript "subscript",
    TypeArgument "type_argument",
    TypeIdentifier "type_identifier",
    Unset "unset",
    Variable "variable",
}

impl Kind {
    pub fn of(node: Node<'_>) -> Self {
        static BY_ID: LazyLock<Vec<Kind>> = LazyLock::new(|| {
            let kind = |id| match LANGUAGE.node_kind_for_id(id) {
                Some(name) if LANGUAGE.node_kind_is_named(id) => named_kind(name),
                _ => Kind::Anonymous,
            };
            (0..LANGUAGE.node_kind_count() as u16).map(kind).collect()
        });
        BY_ID.get(usize::from(node.kind_id())).copied().unwrap_or(Self::Anonymous)
    }
}

pub fn starts_statement(word: &str) -> bool {
    starts_definition(word) || matches!(word, "assert" | "defvar" | "dump" | "include" | "let")
}

/// Whether a statement starts with `word` that cannot be part of a record's body.
pub fn starts_definition(word: &str) -> bool {
    matches!(
        word,
        "class" | "def" | "defm" | "defset" | "deftype" | "foreach" | "if" | "multiclass"
    )
}

/// The parser takes a keyword for a name wherever the keyword itself makes no sense.
pub fn is_keyword(word: &str) -> bool {
    starts_statement(word)
        || matches!(word, "bit" | "bits" | "code" | "dag" | "int" | "list" | "string")
        || matches!(word, "else" | "false" | "field" | "in" | "then" | "true")
}

/// Likewise it takes `0x1f` for a name wherever no number can stand.
pub fn is_prefixed_number(word: &str) -> bool {
    match word.as_bytes() {
        [b'0', b'x', first, ..] => first.is_ascii_hexdigit(),
        [b'0', b'b', first, ..] => matches!(first, b'0' | b'1'),
        _ => false,
    }
}

/// Whether this can be the name of a class, a def, a field or a variable.
pub fn is_name(text: &str) -> bool {
    text.bytes().all(super::scan::is_word)
        && !text.bytes().all(|byte| byte.is_ascii_digit())
        && !is_keyword(text)
        && !is_prefixed_number(text)
}
