//! The statement and the region that a position is in, and the text and statements around it.

use std::ops::Range;

use super::{Query, tokens};
use crate::base::Span;
use crate::mlir::alias::AliasName;
use crate::mlir::language::DefaultDialect;
use crate::mlir::lexer::Kind;
use crate::mlir::parser::Fragment;
use crate::mlir::tree::At;
use crate::mlir::unit::{Flags, Slice};
use crate::mlir::view::{Op, Region};

/// The most text of one statement that is read. A constant can take megabytes.
pub(super) const LONGEST_READ: u32 = 1 << 14;
/// How many aliases are looked up for one fragment.
const MOST_ALIASES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// A unit close by.
    pub placed: u32,
    /// `None` at the top of a file.
    pub region: Option<Region<'a>>,
    /// The last statement of the region that starts before the position, unless an alias follows.
    pub statement: Option<Op<'a>>,
    /// Where that statement or alias starts, or else the contents of the region.
    pub start: u32,
}

/// The statements of one region that lie in one unit.
#[derive(Clone, Copy)]
pub(super) struct Run {
    placed: u32,
    statements: Slice,
    pub may_have_labels: bool,
}

impl Query<'_> {
    pub(super) fn place(&self, offset: u32) -> Option<Place<'_>> {
        let after = self.tree.placed.partition_point(|it| it.extent().start <= offset) as u32;
        let placed = after.checked_sub(1)?;
        let piece = self.tree.piece_of(placed);
        let mut statement = None;
        let last = self.statement_before(piece.start..after, offset);
        for op in std::iter::successors(last, |op| op.any_parent()) {
            if let Some(region) = op.regions().find(|&region| self.is_inside(region, offset)) {
                let start = statement.map_or(region.span().end, |it: Op<'_>| it.extent().start);
                return Some(Place { placed, region: Some(region), statement, start });
            }
            statement = Some(op);
        }
        let alias = (piece.start..after).rev().find_map(|placed| {
            let here = self.tree.get(placed);
            let mut starts = here.unit.aliases.iter().map(|it| here.shift.offset(it.span.start));
            starts.rfind(|&start| start < offset)
        });
        let statement = statement.filter(|op| alias < Some(op.extent().start));
        let start = statement.map(|op| op.extent().start).or(alias);
        let start = start.unwrap_or(self.tree.get(piece.start).extent().start);
        Some(Place { placed, region: None, statement, start })
    }

    /// The last statement, at any depth, that starts before `offset`.
    fn statement_before(&self, units: Range<u32>, offset: u32) -> Option<Op<'_>> {
        let last_in = |placed| {
            let here = self.tree.get(placed);
            let after = here
                .unit
                .statements
                .partition_point(|it| here.shift.offset(it.span.start) < offset);
            Some(self.op(At { placed, index: after.checked_sub(1)? as u32 }))
        };
        let inner = units.rev().find_map(last_in)?.at.placed;
        let holders = std::iter::successors(Some(inner), |&it| Some(self.tree.get(it).holder?.0));
        holders.filter_map(last_in).max_by_key(|op| op.extent().start)
    }

    fn is_inside(&self, region: Region<'_>, offset: u32) -> bool {
        let Span { start, end } = region.extent();
        let is_unclosed = || {
            region.op.data.flags.contains(Flags::BROKEN)
                && self.text.get_byte(end.saturating_sub(1) as usize) != Some(b'}')
                && self.is_blank(Span::new(end, offset))
        };
        start < offset && (offset < end || is_unclosed())
    }

    fn is_blank(&self, span: Span) -> bool {
        span.len() < LONGEST_READ && self.excerpt(span).trim().is_empty()
    }

    /// A part of an op's text, with `{}` for each of its regions; `None` if it is very long.
    pub(super) fn own_text(&self, op: Option<Op<'_>>, part: Span) -> Option<String> {
        let regions = op.into_iter().flat_map(Op::regions).map(Region::extent);
        let mut regions: Vec<_> = regions.filter(|&region| part.covers(region)).collect();
        regions.sort_unstable();
        let hidden: u32 = regions.iter().map(|region| region.len()).sum();
        if part.len().saturating_sub(hidden) > LONGEST_READ {
            return None;
        }
        let (mut text, mut done) = (String::new(), part.start);
        for region in regions {
            text += &self.excerpt(Span::new(done, region.start));
            text += "{}";
            done = region.end;
        }
        Some(text + &self.excerpt(Span::new(done, part.end)))
    }

    /// The text around a position that no region interrupts, and where it starts.
    pub(super) fn text_around(&self, place: Place<'_>, offset: u32) -> Option<(String, u32)> {
        let mut span = Span::new(place.start, offset + LONGEST_READ / 4);
        for region in place.statement.into_iter().flat_map(Op::regions).map(Region::extent) {
            match region.end <= offset {
                true => span.start = span.start.max(region.end),
                false => span.end = span.end.min(region.start),
            }
        }
        let is_short = offset.checked_sub(span.start)? <= LONGEST_READ;
        is_short.then(|| (self.excerpt(span), span.start))
    }

    /// Lets `parse` read some text as if it stood at `place`.
    pub(super) fn reparse<T>(
        &self,
        place: Place<'_>,
        text: &str,
        parse: impl FnOnce(Fragment<'_>) -> T,
    ) -> T {
        let mut aliases = self.aliases.borrow_mut();
        let named = tokens(text).filter(|it| {
            matches!(it.kind, Kind::Hash | Kind::Bang)
                && !text[..it.span.start as usize].ends_with("loc(")
        });
        let names = named.map(|it| &text[it.span.range()]).filter(|it| !it.contains('.'));
        for name in names.take(MOST_ALIASES).map(|it| AliasName::new(it, self.context)) {
            if aliases.get(name).is_none()
                && let Some(alias) = self.find_alias(place.placed, name)
            {
                aliases.define(name, self.alias(alias).value);
            }
        }
        let (language, context) = (self.language, self.context);
        let default_dialect = self.default_dialect(place);
        parse(Fragment { text, language, context, aliases: &aliases, default_dialect })
    }

    /// The dialect whose ops need no prefix.
    pub(super) fn default_dialect(&self, place: Place<'_>) -> DefaultDialect {
        let mut around = std::iter::successors(place.region.map(|it| it.op), |op| op.any_parent());
        match around.find(|op| !op.is_generic()) {
            Some(op) => op.info.map(|info| info.rules.default_dialect),
            None => self.language.find_dialect("builtin").map(DefaultDialect::Known),
        }
        .unwrap_or(DefaultDialect::Unknown)
    }

    /// The statements of a region, or of the top of the piece that has the unit `placed`.
    pub(super) fn runs(&self, region: Option<Region<'_>>, placed: u32) -> Vec<Run> {
        let inline = region.map(|region| Run {
            placed: region.op.at.placed,
            statements: region.data.statements,
            may_have_labels: true,
        });
        let body = region.map_or(self.tree.piece_of(placed), |it| self.tree.body_of(it.data));
        let outlined = self.tree.siblings(body).map(|placed| {
            let unit = &self.tree.get(placed).unit;
            Run { placed, statements: unit.all_statements(), may_have_labels: unit.has_labels }
        });
        inline.into_iter().chain(outlined).collect()
    }

    /// Those that start before `offset`, the nearest first.
    pub(super) fn statements_before(
        &self,
        runs: Vec<Run>,
        offset: u32,
    ) -> impl Iterator<Item = Op<'_>> {
        let runs =
            runs.into_iter().filter(move |it| self.tree.get(it.placed).extent().start < offset);
        let all =
            runs.rev().flat_map(|run| self.statements(run).collect::<Vec<_>>().into_iter().rev());
        all.filter(move |op| op.extent().start < offset)
    }

    pub(super) fn statements_from(
        &self,
        runs: Vec<Run>,
        offset: u32,
    ) -> impl Iterator<Item = Op<'_>> {
        let runs =
            runs.into_iter().filter(move |it| self.tree.get(it.placed).extent().end >= offset);
        runs.flat_map(|run| self.statements(run)).filter(move |op| op.extent().start >= offset)
    }

    fn statements(&self, Run { placed, statements, .. }: Run) -> impl Iterator<Item = Op<'_>> {
        let indices = self.tree.get(placed).unit.siblings(statements);
        indices.map(move |index| self.op(At { placed, index }))
    }

    /// Those runs of a statement's region that may have labels.
    pub(super) fn labelled_runs(&self, region: Option<Region<'_>>, placed: u32) -> Vec<Run> {
        self.runs(region, placed).into_iter().filter(|run| run.may_have_labels).collect()
    }

    /// The label of the block that a statement is in or starts.
    pub(super) fn label_over(&self, statement: Op<'_>) -> Option<Op<'_>> {
        let runs = self.labelled_runs(statement.parent_region(), statement.at.placed);
        self.statements_before(runs, statement.extent().start + 1).find(|op| op.data.is_label())
    }
}
