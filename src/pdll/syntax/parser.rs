//! Runs tree-sitter on tokens. Each is given a line of its own, so a row is an index of a token.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use tree_sitter::{Language, LogType, Node, ParseOptions, ParseState, Parser, Tree};
use tree_sitter_language::LanguageFn;

use super::token::Spelling;

unsafe extern "C" {
    fn tree_sitter_pdll() -> *const ();
}

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| {
    // SAFETY: the function comes from the tree-sitter generator, and `build.rs` links it.
    unsafe { LanguageFn::from_raw(tree_sitter_pdll) }.into()
});

/// Where the parser met its first error.
#[derive(Clone, Copy, Default)]
pub(super) struct Failure {
    /// Of the token; their number if they ended too early.
    pub index: usize,
    state: u16,
}

impl Failure {
    /// The grammar's names for what may follow. There may be a few too many.
    pub fn expected(self) -> Vec<&'static str> {
        let Some(symbols) = LANGUAGE.lookahead_iterator(self.state) else { return Vec::new() };
        symbols.filter_map(|symbol| LANGUAGE.node_kind_for_id(symbol)).collect()
    }
}

/// The tokens that a node covers.
pub(super) fn tokens_of(node: Node<'_>) -> Range<usize> {
    node.start_position().row.saturating_sub(1)..node.end_position().row
}

/// `None` if there is an error.
pub(super) fn parse(tokens: impl Iterator<Item = Spelling>) -> Option<Tree> {
    let text = lines(tokens);
    let mut parser = parser()?;
    let mut progress = |state: &ParseState| match state.has_error() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let tree = parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )?;
    (!tree.root_node().has_error()).then_some(tree)
}

/// Error nodes show how tree-sitter recovered, which may be far from where it failed. Only its log
/// has that: a `process` line gives the position of each step, and `detect_error` ends the last.
pub(super) fn first_failure(tokens: impl Iterator<Item = Spelling>) -> Option<Failure> {
    let text = lines(tokens);
    let mut parser = parser()?;
    let failure = Arc::new(Mutex::new(None));
    let (mut step, logged) = (None::<Failure>, failure.clone());
    parser.set_logger(Some(Box::new(move |kind, line| match kind {
        LogType::Parse if line.starts_with("process ") => {
            let number = |key| line.split_once(key)?.1.split(',').next()?.parse::<usize>().ok();
            let (index, state) = (number("row:").unwrap_or(0), number("state:").unwrap_or(0));
            if step.is_none_or(|step| step.index != index) {
                step = Some(Failure { index, state: state as u16 });
            }
        }
        LogType::Parse if line.starts_with("detect_error") => {
            logged.lock().get_or_insert(step.unwrap_or_default());
        }
        _ => {}
    })));
    // One line at a time, so that the text can end as soon as the answer is known.
    let mut read = |offset: usize, _| {
        let rest = text.as_bytes().get(offset..).filter(|_| failure.lock().is_none());
        let rest = rest.unwrap_or_default();
        &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)]
    };
    parser.parse_with_options(&mut read, None, None);
    *failure.lock()
}

fn parser() -> Option<Parser> {
    let mut parser = Parser::new();
    parser.set_language(&LANGUAGE).ok()?;
    Some(parser)
}

fn lines(tokens: impl Iterator<Item = Spelling>) -> String {
    tokens.flat_map(|spelling| ["\n", spelling]).collect()
}
