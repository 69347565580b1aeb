//! Hover.

use super::{catalog, file, item};
use crate::base::Span;
use crate::ide::{Block, Hover, Page, Snapshot};
use crate::mlir::{Definer, Mention, Target};

/// An alias may stand for megabytes of data.
const LONGEST_CODE: usize = 2_000;

pub(super) fn hover(snapshot: &Snapshot, offset: u32) -> Option<Hover> {
    let Mention { span, target } = file(snapshot)?.document.mention_at(offset)?;
    let name = snapshot.text.get_byte_slice(span.range())?;
    let typed = |ty: &Option<String>| match ty {
        Some(ty) => format!("{name} : {ty}"),
        None => name.to_string(),
    };
    let local = |code: String, what: &str, definition: &Span| {
        let line = snapshot.text.try_byte_to_line(definition.start as usize).ok()? + 1;
        Some(Page::new([
            Block::Mlir(shortened(code)),
            Block::Text(format!("{what} on line {line}")),
        ]))
    };
    let page = match &target {
        Target::Value { definition, ty, definer } => local(typed(ty), &role(definer), definition),
        Target::Block { definition } => local(name.into(), "Block", definition),
        Target::Symbol { definition, op, ty } => {
            local(format!("{op} {}", typed(ty)), "Symbol", definition)
        }
        Target::Alias { definition, value } => {
            local(format!("{name} = {value}"), "Alias", definition)
        }
        _ => catalog(snapshot)?.describe(item(&target)?),
    };
    Some(Hover { span, page: page? })
}

fn role(definer: &Definer) -> String {
    match definer {
        Definer::Result { op, index, name } => {
            let name = name.iter().filter(|name| !name.is_empty());
            let name: String = name.map(|name| format!(" ({name})")).collect();
            format!("Result {index}{name} of {op}")
        }
        Definer::Argument { op, index } => format!("Argument {index} of a block of {op}"),
    }
}

fn shortened(mut code: String) -> String {
    if code.len() > LONGEST_CODE {
        code.replace_range(code.floor_char_boundary(LONGEST_CODE).., "...");
    }
    code
}
