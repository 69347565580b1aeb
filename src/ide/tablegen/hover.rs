//! Hover: the declaration, its comment, and what evaluation made of it.

use std::fmt::Write;

use super::{Context, comments, ods, operators};
use crate::base::Span;
use crate::ide::catalog::unindented;
use crate::ide::{Block, Hover, Page};
use crate::tablegen::names::{Callee, Focus, Index, Mention, Symbol, SymbolKind, Ty};
use crate::tablegen::{Record, Value};

const LONGEST_CODE: usize = 300;
const LONGEST_FIELD: usize = 100;
const LONGEST_VALUE: usize = 2_000;
const MOST_FIELDS: usize = 40;

pub(super) fn hover(context: &Context<'_>, offset: u32) -> Option<Hover> {
    if let Some(mention) = context.mention_at(offset) {
        return Some(Hover { span: mention.span, page: page(context, &mention) });
    }
    context.read(Focus::Range(Span::at(offset))).calls.into_iter().find_map(|call| {
        match call.callee {
            Callee::Operator(operator) if call.span.touches(offset) => {
                Some(Hover { span: call.span, page: operators::page(operator) })
            }
            _ => None,
        }
    })
}

fn page(context: &Context<'_>, Mention { symbol, within, .. }: &Mention) -> Page {
    let (index, evaluation) = (&context.index, context.evaluation);
    let mut blocks = vec![
        Block::TableGen(declaration(index, symbol)),
        Block::Text(role(symbol)),
        documentation(index, symbol),
    ];
    let evaluated = |value: Value<'_>| {
        Block::TableGen(format!("// evaluates to\n{}", shown(value, LONGEST_VALUE)))
    };
    match symbol.kind {
        SymbolKind::Def | SymbolKind::Generated => {
            blocks.extend(
                evaluation.def(&symbol.name).into_iter().flat_map(|def| of_def(context, def)),
            );
        }
        SymbolKind::NamePart => {
            let made = evaluation.defs().filter(|def| {
                !def.is_anonymous() && def.location().as_ref() == Some(&symbol.location)
            });
            let names: Vec<_> = made.map(Record::name).collect();
            blocks.extend((!names.is_empty()).then(|| {
                Block::Text(shortened(format!("Defines {}", names.join(", ")), LONGEST_VALUE))
            }));
        }
        SymbolKind::GlobalVariable | SymbolKind::Defset => {
            let is_news =
                |value: &Value<'_>| Some(shown(*value, LONGEST_VALUE)) != code(index, symbol);
            blocks.extend(evaluation.variable(&symbol.name).filter(is_news).map(evaluated));
        }
        SymbolKind::Field => {
            let def = within
                .iter()
                .filter(|it| matches!(it.ty, Ty::Def(_)))
                .find_map(|it| evaluation.def(&it.name));
            blocks.extend(def.map(|def| {
                Block::TableGen(format!(
                    "{}.{} = {}",
                    def.name(),
                    symbol.name,
                    shown(def.get(&symbol.name), LONGEST_VALUE)
                ))
            }));
        }
        _ => {}
    }
    Page::new(blocks)
}

fn of_def(context: &Context<'_>, def: Record<'_>) -> Vec<Block> {
    let text = |field| def.get(field).as_str().unwrap_or_default();
    let mut blocks = vec![Block::Text(text("summary").trim().to_owned())];
    match ods::with_item(context.evaluation, def, ods::describe) {
        Some(facts) => blocks.extend(facts),
        None => blocks.push(Block::TableGen(fields(def))),
    }
    blocks.push(Block::Prose(unindented(text("description"))));
    blocks
}

/// Those that have a value, but for the prose.
fn fields(def: Record<'_>) -> String {
    let fields = def.fields().filter(|(name, _)| !matches!(*name, "summary" | "description"));
    let fields = fields.map(|(name, value)| (name, shown(value, LONGEST_FIELD)));
    let mut lines =
        fields.filter(|(_, value)| !matches!(value.as_str(), "?" | "\"\"" | "[]" | "[{}]"));
    let line = |(name, value): (_, String)| format!("{name} = {};", on_one_line(&value));
    let mut shown: Vec<_> = lines.by_ref().take(MOST_FIELDS).map(line).collect();
    shown.extend(
        Some(lines.count()).filter(|&rest| rest > 0).map(|rest| format!("// and {rest} more")),
    );
    shown.join("\n")
}

/// An anonymous record goes by its class, since its name means nothing.
fn shown(value: Value<'_>, longest: usize) -> String {
    fn write(value: Value<'_>, longest: usize, text: &mut String) {
        let mut each = |parts: &mut dyn Iterator<Item = (Option<&str>, Value<'_>)>,
                        ends: [&str; 3]| {
            text.push_str(ends[0]);
            for (position, (name, part)) in parts.enumerate() {
                if text.len() > longest {
                    return;
                }
                text.push_str(["", ends[1], ", "][position.min(2)]);
                write(part, longest, text);
                text.extend(name.into_iter().flat_map(|name| [":$", name]));
            }
            text.push_str(ends[2]);
        };
        if let Some(operator) = value.dag_operator() {
            each(&mut [(None, operator)].into_iter().chain(value.dag_args()), ["(", " ", ")"]);
        } else if value.items().next().is_some() {
            each(&mut value.items().map(|item| (None, item)), ["[", ", ", "]"]);
        } else if let Some(record) = value.as_record().filter(|it| it.is_anonymous()) {
            text.extend([record.superclasses().next_back().unwrap_or_default(), "<...>"]);
        } else {
            let _ = write!(text, "{value}");
        }
    }
    let mut text = String::new();
    write(value, longest, &mut text);
    shortened(text, longest)
}

/// As it could be written, on one line and without a body.
pub(super) fn declaration(index: &Index<'_>, symbol: &Symbol) -> String {
    let Symbol { name, ty, .. } = symbol;
    let then = |separator| {
        code(index, symbol).map(|code| format!("{separator}{code}")).unwrap_or_default()
    };
    match symbol.kind {
        SymbolKind::Class | SymbolKind::Multiclass => {
            let keyword = if symbol.kind == SymbolKind::Class { "class" } else { "multiclass" };
            let parameters: Vec<_> =
                index.parameters(symbol).iter().map(|it| declaration(index, it)).collect();
            let parameters = if parameters.is_empty() {
                String::new()
            } else {
                format!("<{}>", parameters.join(", "))
            };
            format!("{keyword} {name}{parameters}{}", then(" : "))
        }
        SymbolKind::Def => format!("def {name}{}", then(" : ")),
        SymbolKind::Generated => format!("def {name}"),
        SymbolKind::NamePart => format!("{name}{}", then(" : ")),
        SymbolKind::Defset => format!("defset {ty} {name}"),
        SymbolKind::Alias => format!("deftype {name} = {ty}"),
        SymbolKind::GlobalVariable | SymbolKind::Variable if symbol.value.is_some() => {
            format!("defvar {name}{}", then(" = "))
        }
        SymbolKind::DagName => {
            format!("{}${name}", code(index, symbol).map(|code| code + ":").unwrap_or_default())
        }
        _ if matches!(ty, Ty::Unknown | Ty::Def(_)) => name.to_string(),
        _ => format!("{ty} {name}{}", then(" = ")),
    }
}

fn code(index: &Index<'_>, symbol: &Symbol) -> Option<String> {
    let code = index.text(&symbol.location.path)?.get(symbol.value?.range())?;
    Some(shortened(on_one_line(&code[..code.floor_char_boundary(8 * LONGEST_CODE)]), LONGEST_CODE))
}

fn role(symbol: &Symbol) -> String {
    match (symbol.kind, &symbol.owner) {
        (SymbolKind::Field, Some(owner)) => format!("Field of {owner}"),
        (SymbolKind::Parameter, Some(owner)) => format!("Template argument of {owner}"),
        (SymbolKind::DagName, Some(owner)) => format!("Bound in {owner}"),
        _ => String::new(),
    }
}

pub(super) fn documentation(index: &Index<'_>, symbol: &Symbol) -> Block {
    let text = index.text(&symbol.location.path).unwrap_or_default();
    let start = symbol.location.span.start;
    let line = text.get(..start as usize).and_then(|it| it.rsplit('\n').next());
    // The comment above `class A<int b>` is about `A`.
    let is_inner = matches!(
        symbol.kind,
        SymbolKind::Parameter | SymbolKind::Field | SymbolKind::Variable | SymbolKind::DagName
    );
    let first_word = |line: &str| {
        matches!(line.split_whitespace().next(), Some("class" | "multiclass" | "def" | "let"))
    };
    let is_documented = line.is_some_and(|line| !(is_inner && first_word(line)));
    Block::Preformatted(if is_documented {
        comments::documentation(text, start)
    } else {
        String::new()
    })
}

fn on_one_line(code: &str) -> String {
    code.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn shortened(mut text: String, longest: usize) -> String {
    if text.len() > longest {
        text.replace_range(text.floor_char_boundary(longest).., "...");
    }
    text
}
