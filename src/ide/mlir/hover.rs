//! Hover.

use super::{catalog, item, query};
use crate::ide::{Block, Hover, Page, Snapshot};
use crate::mlir::{Mention, Target};

const LONGEST_CODE: usize = 2_000;

pub(super) fn hover(snapshot: &Snapshot, offset: u32) -> Option<Hover> {
    let Mention { span, target } = query(snapshot)?.mention_at(offset)?;
    let page = match target {
        Target::Local { code, facts } => {
            Page::new([shortened(code)].into_iter().chain(facts.into_iter().map(Block::Text)))
        }
        _ => {
            let mut page = catalog(snapshot)?.describe(item(&target)?)?;
            if let Target::Op { generic_form: Some(code), .. } = target {
                // Before the description, which can take several screens.
                let at =
                    page.0.iter().position(|it| matches!(it, Block::Prose(_) | Block::Link(_)));
                let at = at.unwrap_or(page.0.len());
                page.0.splice(at..at, [Block::Text("Generic form:".to_owned()), shortened(code)]);
            }
            page
        }
    };
    Some(Hover { span, page })
}

fn shortened(mut code: String) -> Block {
    if code.len() > LONGEST_CODE {
        code.replace_range(code.floor_char_boundary(LONGEST_CODE).., "...");
    }
    Block::Mlir(code)
}
