//! Cuts a large region, or the top of a file, into units.
//!
//! The result is always that of parsing from left to right. A unit from an earlier version of the
//! text, or one parsed ahead on another thread, is taken only if the parse arrives exactly at its
//! start and all its inputs are unchanged.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Parser, braces};
use crate::base::{Cancel, Span};
use crate::ir::Context;
use crate::mlir::alias::Aliases;
use crate::mlir::language::{DefaultDialect, Language};
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Child, Shift, Surroundings, Unit};
use crate::mlir::{NESTING_LIMIT, lexer};

/// The bytes of text in one unit, and in the largest region that stays inside its op's unit.
/// Tests use tiny units, so that small files cross every kind of boundary.
const UNIT_SIZE: u32 = if cfg!(test) { 48 } else { 8 << 10 };

/// The least text that is worth spreading over threads.
const PARALLEL_SIZE: u32 = UNIT_SIZE * 4;

/// Deeper regions are parsed on one thread, since each level of wrong guesses doubles the work.
const DEEPEST_PARALLEL: u32 = 4;

/// How MLIR names the aliases of locations.
pub(super) const LOCATION_STEM: &str = "#loc";

/// The units of an earlier version of the text.
pub trait Reusable: Sync {
    /// The unit that started at what is now `offset`, if no edit touched what it looked at.
    fn at(&self, offset: u32) -> Option<&Arc<Unit>>;
    /// Where the first such unit after `offset` starts.
    fn next_after(&self, offset: u32) -> Option<u32>;
}

/// One input to MLIR: a file, or a part of it between `// -----` lines.
pub struct Piece<'a> {
    /// The file up to the end of the piece.
    pub text: &'a str,
    pub start: u32,
    pub language: &'a Language,
    pub context: &'a Context,
    pub reusable: Option<&'a dyn Reusable>,
    pub cancel: &'a Cancel,
    pub balance: OnceLock<i32>,
}

#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub piece: &'a Piece<'a>,
    pub aliases: &'a Aliases,
    /// `aliases` lacks the locations that other threads are parsing.
    pub is_behind: bool,
}

impl Piece<'_> {
    pub(super) fn brace_balance(&self) -> i32 {
        *self.balance.get_or_init(|| braces::balance(self.text, self.start, u32::MAX))
    }
}

pub(super) fn is_large(text: &str, start: u32) -> bool {
    let limit = start + UNIT_SIZE;
    (limit as usize) < text.len() && braces::closing(text, start, limit).is_none()
}

/// The top-level units of a piece, and the `aliases` with those that they define.
pub fn parse_piece(piece: &Piece<'_>, mut aliases: Aliases) -> (Vec<Child>, Aliases) {
    let builtin = piece
        .language
        .find_dialect("builtin")
        .map_or(DefaultDialect::Unknown, DefaultDialect::Known);
    let mut body = Body::new(
        piece.start,
        Surroundings { default_dialect: builtin, ..Surroundings::default() },
    );
    let mut children = Vec::new();
    while let Some(child) = body.next(Shared { piece, aliases: &aliases, is_behind: false }) {
        child.unit.aliases.iter().for_each(|alias| aliases.define(alias.name, alias.value));
        children.push(child);
    }
    (children, aliases)
}

/// The units of the region whose `{` ends at `start`.
pub(super) fn parse_region(
    shared: Shared<'_>,
    start: u32,
    surroundings: Surroundings,
) -> Vec<Child> {
    let mut body = Body::new(start, surroundings);
    std::iter::from_fn(|| body.next(shared)).collect()
}

struct Body {
    /// Where the next unit starts; `None` after the last.
    at: Option<u32>,
    surroundings: Surroundings,
    /// Units parsed ahead, in order.
    ahead: VecDeque<Arc<Unit>>,
    /// The end of the text that has been looked at for parsing ahead.
    surveyed: u32,
}

impl Body {
    fn new(start: u32, surroundings: Surroundings) -> Self {
        // The first unit may be all there is, as a module is, and then no survey is needed.
        Self { at: Some(start), surroundings, ahead: VecDeque::new(), surveyed: start + 1 }
    }

    fn next(&mut self, shared: Shared<'_>) -> Option<Child> {
        let at = self.at.filter(|_| shared.piece.cancel.check().is_ok())?;
        let earlier = shared.piece.reusable.and_then(|reusable| reusable.at(at));
        let child = earlier
            .and_then(|unit| self.adopt(unit, at, shared))
            .unwrap_or_else(|| self.parse(at, shared));
        self.at = (!child.unit.ends_region).then(|| child.shift.offset(child.unit.extent.end));
        Some(child)
    }

    fn adopt(&self, unit: &Arc<Unit>, at: u32, shared: Shared<'_>) -> Option<Child> {
        let shift = Shift::between(unit.extent.start, at);
        (unit.inputs.surroundings == self.surroundings && holds(unit, shift, shared))
            .then(|| Child { unit: unit.clone(), shift })
    }

    fn parse(&mut self, at: u32, shared: Shared<'_>) -> Child {
        let reusable =
            shared.piece.reusable.and_then(|reusable| reusable.next_after(at)).unwrap_or(u32::MAX);
        if at >= self.surveyed && self.surroundings.depth <= DEEPEST_PARALLEL {
            self.parse_ahead(at, reusable.min(shared.piece.text.len() as u32), shared);
        }
        while let Some(unit) = self.ahead.pop_front_if(|unit| unit.extent.start <= at) {
            if let Some(child) = self.adopt(&unit, at, shared).filter(|_| unit.extent.start == at) {
                return child;
            }
        }
        let stop = self.ahead.front().map_or(reusable, |unit| unit.extent.start);
        Child {
            unit: Arc::new(parse_unit(shared, at, stop, self.surroundings)),
            shift: Shift::default(),
        }
    }

    fn parse_ahead(&mut self, start: u32, limit: u32, shared: Shared<'_>) {
        if limit.saturating_sub(start) < PARALLEL_SIZE {
            return;
        }
        let (text, surroundings) = (shared.piece.text, self.surroundings);
        let is_behind = surroundings.depth == 0 && at_location_alias(text, start as usize);
        let cuts = if is_behind { location_cuts } else { likely_cuts }(text, start, limit);
        self.surveyed = cuts.last().copied().unwrap_or(start) + 1;
        if cuts.len() < 3 {
            return;
        }
        let shared = Shared { is_behind, ..shared };
        let parse_between = |cut: &[u32]| {
            let (mut at, stop) = (Some(cut[0]), cut[1]);
            std::iter::from_fn(move || {
                let start = at.filter(|&at| at < stop && shared.piece.cancel.check().is_ok())?;
                let unit = parse_unit(shared, start, stop, surroundings);
                at = (!unit.ends_region).then_some(unit.extent.end);
                Some(Arc::new(unit))
            })
        };
        self.ahead = cuts.par_windows(2).flat_map_iter(parse_between).collect();
    }
}

/// Whether the unit, and all inside it, would be parsed the same way now.
fn holds(unit: &Unit, shift: Shift, shared: Shared<'_>) -> bool {
    let (inputs, end) = (&unit.inputs, shared.piece.text.len() as u32);
    let examined = shift.offset(inputs.examined);
    !inputs.is_volatile
        && (if inputs.saw_end { examined == end } else { examined < end })
        && inputs.aliases_hold.test(shared.aliases, || {
            inputs.aliases.iter().all(|&(name, value)| shared.aliases.get(name) == value)
        })
        && inputs.brace_balance.is_none_or(|balance| balance == shared.piece.brace_balance())
        && unit
            .large_regions
            .iter()
            .flat_map(|&region| &unit.regions[region as usize].children)
            .all(|child| holds(&child.unit, child.shift.then(shift), shared))
}

fn at_location_alias(text: &str, offset: usize) -> bool {
    text[lexer::skip_trivia(text.as_bytes(), offset).0..].starts_with(LOCATION_STEM)
}

/// `start`, then line ends about a unit apart, for as long as each line is a location's alias.
fn location_cuts(text: &str, start: u32, limit: u32) -> Vec<u32> {
    let lines = memchr::memchr_iter(b'\n', &text.as_bytes()[start as usize..limit as usize]);
    let (mut cuts, mut wanted) = (vec![start], start + UNIT_SIZE);
    for end in lines.map(|length| start + length as u32) {
        let goes_on = text[end as usize + 1..].starts_with(LOCATION_STEM);
        if end >= wanted || !goes_on {
            cuts.push(end);
            wanted = end + UNIT_SIZE;
        }
        if !goes_on {
            break;
        }
    }
    cuts
}

/// `start`, then line ends about a unit apart at which a statement of this region seems to start.
/// They stop before an alias, on which what follows may depend.
fn likely_cuts(text: &str, start: u32, limit: u32) -> Vec<u32> {
    let bytes = text.as_bytes();
    let statement_after = |newline: usize| {
        let first = lexer::skip_trivia(bytes, newline).0;
        let line =
            memchr::memrchr(b'\n', &bytes[newline..first]).map_or(newline, |at| newline + at);
        (line, first - line, bytes.get(first).copied().unwrap_or(0))
    };
    let (_, indent, first) = statement_after(start as usize);
    let mut cuts = vec![start];
    if matches!(first, b'#' | b'!') {
        return cuts;
    }
    let (mut depth, mut flat_from, mut wanted) = (0, start, start + UNIT_SIZE);
    for (brace, step) in braces::scan(text, start, limit).chain([(limit, -1)]) {
        // Between `flat_from` and this brace, the text is directly in the region.
        while depth == 0 && wanted.max(flat_from) < brace {
            let from = wanted.max(flat_from) as usize;
            let Some(length) = memchr::memchr(b'\n', &bytes[from..brace as usize]) else { break };
            let (line, own_indent, first) = statement_after(from + length);
            wanted = (line + own_indent) as u32;
            if matches!(first, b'#' | b'!') && own_indent <= indent.min(1) {
                cuts.push(line as u32);
                return cuts;
            } else if wanted < brace
                && (own_indent <= indent || cuts.len() == 1)
                && (first.is_ascii_alphabetic() || b"%^\"".contains(&first))
            {
                cuts.push(line as u32);
                wanted += UNIT_SIZE;
            }
        }
        (depth, flat_from) = (depth + step, brace + 1);
        if depth < 0 || brace == limit || depth > NESTING_LIMIT as i32 {
            cuts.push(brace);
            break;
        }
    }
    cuts
}

fn starts_long_line(text: &str, offset: u32) -> bool {
    let ahead = text.as_bytes().get(offset as usize..(offset + PARALLEL_SIZE) as usize);
    ahead.is_some_and(|ahead| memchr::memchr2(b'\n', b'\r', ahead).is_none())
}

/// Parses from `start` to the end of the region, or to the end of a line: the first at or after
/// `stop`, or an earlier one if the unit is full.
fn parse_unit(shared: Shared<'_>, start: u32, stop: u32, surroundings: Surroundings) -> Unit {
    let mut parser = Parser::new(shared, start, surroundings);
    let is_top = surroundings.depth == 0;
    // Aliases have units of their own, so that nothing nested can depend on its own unit.
    let holds_aliases = is_top && parser.at_alias();
    let end = loop {
        if parser.at_region_end() {
            parser.unit.ends_region = true;
            break parser.previous.end;
        }
        let (after, next) = (parser.previous.end, parser.span().start);
        // Data has a unit of its own, so that an edit near it does not read it again.
        let is_before_data = after > start
            && parser.token.starts_line
            && (parser.at(Kind::MetadataOpen) || starts_long_line(shared.piece.text, next));
        if after > start && is_top && parser.at_alias() != holds_aliases || is_before_data {
            break after;
        } else if after > start
            && parser.token.starts_line
            && (next >= stop || next - start >= UNIT_SIZE)
        {
            let line_break = memchr::memrchr(
                b'\n',
                &shared.piece.text.as_bytes()[after as usize..next as usize],
            );
            let cut = line_break.map_or(after, |at| after + at as u32);
            if cut >= stop || stop - cut >= UNIT_SIZE / 2 && cut - start >= UNIT_SIZE {
                break cut;
            }
        }
        if is_top { parser.top_level_statement() } else { parser.statement() }
    };
    let mut unit = parser.unit;
    unit.extent = Span::new(start, end);
    unit.last_statement = unit.siblings(unit.all_statements()).last();
    unit.has_labels =
        unit.statements.iter().any(|statement| statement.is_label() && statement.parent.is_none());
    unit.inputs.saw_end = unit.inputs.examined as usize >= shared.piece.text.len();
    unit.inputs.aliases_hold.test(shared.aliases, || !shared.is_behind);
    unit.statements.shrink_to_fit();
    unit.uses.shrink_to_fit();
    unit.values.shrink_to_fit();
    unit.attrs.shrink_to_fit();
    unit.mentions.shrink_to_fit();
    unit
}
