//! The `ml_program` dialect.

use super::prelude::*;
use crate::mlir::view::Lookup;
use shapes::function;

pub const MODULE: Module = Module {
    name: "ml_program",
    syntax: |op, _| matches!(op, "func" | "subgraph").then_some(Code(function::parse)),
    directive: |name| match name {
        "SymbolVisibility" => Some(visibility),
        "TypedInitialValue" => Some(initial_value),
        "TokenOrdering" => Some(ordering),
        _ => None,
    },
    verify,
    ..Module::EMPTY
};

fn visibility(p: &mut OpParser<'_, '_>, _: &[Element]) -> Parsed<()> {
    const WORDS: [&str; 3] = ["public", "private", "nested"];
    p.parse_attr("sym_visibility", |p| Ok(p.context.string_attr(WORDS[p.one_of(&WORDS)?])))
        .map(drop)
}

/// `(value) : type`, or just `: type`.
fn initial_value(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [ty, value] = arguments else { return Err(Stop::Unknown) };
    if p.at(Kind::LParen) {
        p.parse_attr(value, |p| p.within(Kind::LParen, Parser::attribute))?;
    }
    p.parse_attr(ty, |p| Ok(p.context.ty(p.colon_type()?).to_attr().id)).map(drop)
}

/// `ordering(%a, %b -> type)`, with `()` or nothing for no tokens.
fn ordering(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [consumed, produced] = arguments else { return Err(Stop::Unknown) };
    p.expect_word("ordering")?;
    p.within(Kind::LParen, |p| {
        if p.eat(Kind::LParen) {
            p.expect(Kind::RParen)?;
        } else {
            let tokens = p.operands()?;
            p.add_operands(consumed, &tokens, TypeId::UNKNOWN);
        }
        p.expect(Kind::Arrow)?;
        let ty = p.ty()?;
        p.add_types(produced, &[ty]);
        Ok(())
    })
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" | "subgraph" => function::verify_declaration,
        "return" | "output" => function::verify_return,
        "global" => |op| {
            let is_set = op.attr("is_mutable").or(op.attr("value")).is_some();
            op.require(is_set, "is not `mutable`, so it needs an initial value")
        },
        _ if op.starts_with("global_") => verify_access,
        _ => return None,
    })
}

fn verify_access(op: Op<'_>) -> Option<()> {
    // The global may be in any symbol table around the op.
    let path = op.attr("global")?.symbol_path()?;
    let mut lookups = std::iter::once(op).chain(op.ancestors()).map(|from| from.find_symbol(path));
    let global = match lookups.find(|lookup| !matches!(lookup, Lookup::Missing)) {
        Some(Lookup::Found(global)) => global,
        Some(_) => return None,
        None => op.symbol("global")?,
    };
    let global = global.strict().filter(|global| global.is("ml_program.global"))?;
    let is_mutable = global.attr("is_mutable").is_some();
    if is_mutable && op.is("ml_program.global_load_const") {
        op.fail_with("needs a global that is not `mutable`", global.span(), "defined here")?;
    } else if !is_mutable && op.get("value").is_some() {
        op.fail_with("needs a global that is `mutable`", global.span(), "defined here")?;
    }
    op.require_type(
        "the value",
        op.ty("value").or(op.ty("result"))?,
        global.attr("type")?.as_type()?,
    )
}
