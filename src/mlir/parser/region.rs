//! Regions, and recovery from braces that do not pair.
//!
//! Indentation never changes how a file with paired braces is read. If the piece lacks a brace,
//! indentation shows where.

use smallvec::SmallVec;

use super::{Argument, Key, OpParser, Parsed, Parser, body, braces};
use crate::base::{Diagnostic, Span};
use crate::mlir::language::{DefaultDialect, Traits};
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Certainty, Flags, Region, RegionFlags, Slice, Surroundings, Value};
use crate::mlir::{NESTING_LIMIT, checks};
use crate::registry::RegionKind;

impl OpParser<'_, '_> {
    pub fn at_region(&mut self) -> bool {
        self.at(Kind::LBrace) || self.at_region_without_brace()
    }

    pub(super) fn at_region_without_brace(&mut self) -> bool {
        let is_deeper = |own| self.indentation() + u32::from(self.at(Kind::Label)) > own;
        self.token.starts_line
            && !self.at(Kind::RBrace)
            && self.indent.is_some_and(is_deeper)
            && self.brace_balance() < 0
    }

    /// A region whose entry block has `arguments`.
    pub fn region(&mut self, key: impl Key, arguments: &[Argument]) -> Parsed<()> {
        let group = self.group(key, self.def().regions.iter().map(|region| &region.name));
        self.custom_region(group, arguments)
    }

    /// Adds to the flags of the region just parsed.
    pub fn mark_region(&mut self, flags: RegionFlags) {
        let own = self.base.regions;
        if let Some(region) = self.pending.regions[own..].last_mut() {
            region.flags |= flags;
        }
    }

    /// Takes from the flags of the region just parsed.
    pub fn unmark_region(&mut self, flags: RegionFlags) {
        let own = self.base.regions;
        if let Some(region) = self.pending.regions[own..].last_mut() {
            region.flags -= flags;
        }
    }

    pub(super) fn custom_region(&mut self, group: u16, arguments: &[Argument]) -> Parsed<()> {
        let mut flags = RegionFlags::empty();
        if self.def().implicit_terminator.is_some() {
            flags |= RegionFlags::IMPLICIT_TERMINATOR | RegionFlags::HAS_ENTRY;
        }
        if !arguments.is_empty() || self.info.is_some_and(|info| info.has(Traits::SINGLE_BLOCK)) {
            flags |= RegionFlags::HAS_ENTRY;
        }
        let arguments: SmallVec<[_; 8]> =
            arguments.iter().map(|&argument| (argument, Certainty::Known)).collect();
        let default_dialect =
            self.info.map_or(DefaultDialect::Unknown, |info| info.rules.default_dialect);
        self.any_region(group, &arguments, flags, default_dialect)
    }

    pub(super) fn any_region(
        &mut self,
        group: u16,
        arguments: &[(Argument, Certainty)],
        mut flags: RegionFlags,
        default_dialect: DefaultDialect,
    ) -> Parsed<()> {
        let open = if self.at(Kind::LBrace) || !self.at_region_without_brace() {
            self.expect(Kind::LBrace)?
        } else {
            self.missing_open()
        };
        let first_value = self.unit.values.len();
        for &(Argument { operand, ty }, certainty) in arguments {
            let value = Value {
                span: operand.span,
                name: operand.name,
                ty,
                owner: self.index,
                count: 1,
                group,
                certainty,
            };
            self.unit.values.push(value);
        }
        if let Some(info) = self.info {
            flags.set(RegionFlags::ISOLATED, info.has(Traits::ISOLATED));
        }
        if self.info.is_none_or(|info| info.has(Traits::NO_TERMINATOR)) {
            flags |= RegionFlags::OPEN_ENDED;
        }
        let mut region = Region {
            owner: self.index,
            group,
            arguments: Slice::new(first_value, self.unit.values.len()),
            kind: self.info.map_or(RegionKind::Unknown, |info| info.def.region_kind),
            flags,
            ..Region::default()
        };
        if self.at(Kind::Label)
            && arguments.first().is_some_and(|(_, certainty)| *certainty == Certainty::Known)
        {
            let span = self.span();
            self.report(
                &checks::SYNTAX,
                span,
                "the entry block cannot have a label, since the op names its arguments",
            );
            self.flags |= Flags::BROKEN;
        }
        let is_closed_by_next = self.is_before_its_like();
        let is_indented = |own: &u32| {
            self.token.starts_line && self.indentation() + u32::from(self.at(Kind::Label)) > *own
        };
        let inner = Surroundings {
            default_dialect,
            depth: self.nesting + 1,
            is_guessed: self.flags.contains(Flags::LOOSE) && !self.flags.contains(Flags::BROKEN),
            outer_indent: self.indent.filter(|own| is_indented(own) || is_closed_by_next),
        };
        let index = self.index;
        self.contents(&mut region, inner, index);
        if !self.close_region(open, inner) {
            self.flags |= Flags::BROKEN;
        }
        region.span = self.since(open);
        self.pending.regions.push(region);
        self.fallback = (self.checkpoint(), self.pending.marks());
        Ok(())
    }

    /// Whether the next line starts as this op does, and as far left: a sibling, not its contents.
    fn is_before_its_like(&mut self) -> bool {
        if !self.token.starts_line || self.indent != Some(self.indentation()) {
            return false;
        }
        let start = self.unit.statements[self.index as usize].span.start;
        let (head, next) = (&self.text[start as usize..self.name.end as usize], self.span().start);
        let end = self.text.len().min(next as usize + head.len());
        self.examine(end as u32);
        self.text[next as usize..].starts_with(head)
    }

    fn missing_open(&mut self) -> Span {
        let previous = self.previous;
        if !self.flags.contains(Flags::BROKEN) {
            let error =
                Diagnostic::new(&checks::SYNTAX, self.gap(), "expected `{` to start the region");
            self.unit.diagnostics.push(error.fix("Add `{`", Span::at(previous.end), " {"));
        }
        self.flags |= Flags::BROKEN;
        Span::at(previous.end)
    }
}

impl Parser<'_> {
    /// The indentation of the current token, which must start its line.
    pub(super) fn indentation(&self) -> u32 {
        let before = &self.text.as_bytes()[..self.span().start as usize];
        before.iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t').count() as u32
    }

    /// How many more braces the piece opens than it closes.
    pub(super) fn brace_balance(&mut self) -> i32 {
        *self.unit.inputs.brace_balance.insert(self.shared.piece.brace_balance())
    }

    fn contents(&mut self, region: &mut Region, inner: Surroundings, op: u32) {
        let start = self.previous.end;
        if inner.depth >= NESTING_LIMIT {
            let end = braces::closing(self.text, start, u32::MAX).unwrap_or(self.text.len() as u32);
            self.unit.diagnostics.push(self.too_deep());
            self.unit.is_tangled = true;
            self.resume_at(end);
        } else if body::is_large(self.text, start) {
            region.children = body::parse_region(self.shared, start, inner);
            if let Some(last) = region.children.last() {
                self.resume_at(last.shift.offset(last.unit.extent.end));
            }
        } else {
            let outer = (self.surroundings, self.nesting, self.parent);
            (self.surroundings, self.nesting, self.parent) = (inner, inner.depth, Some(op));
            let first = self.unit.statements.len();
            while !self.at_region_end() {
                self.statement();
            }
            region.statements = Slice::new(first, self.unit.statements.len());
            (self.surroundings, self.nesting, self.parent) = outer;
        }
    }

    /// Whether the region ends here, with or without its `}`.
    #[inline]
    pub(super) fn at_region_end(&mut self) -> bool {
        let is_nested = self.surroundings.depth > 0;
        match self.kind() {
            Kind::End => true,
            Kind::MetadataOpen => is_nested,
            Kind::RBrace => {
                is_nested
                    && !(self.outdent(self.surroundings).is_some_and(|by| by < 0)
                        && self.brace_balance() < 0)
            }
            kind => {
                self.outdent(self.surroundings)
                    .is_some_and(|by| by >= i64::from(kind == Kind::Label))
                    && self.brace_balance() > 0
            }
        }
    }

    /// Reports a `}` that closes nothing, at the place where its indentation says the `{` belongs.
    pub(super) fn stray_brace(&mut self) {
        let (brace, indent) = (self.span(), self.token.starts_line.then(|| self.indentation()));
        let before = &self.text[self.shared.piece.start as usize..brace.start as usize];
        let (mut gap, mut end) = (brace, brace.start as usize);
        for line in before.rsplit('\n').take(if indent.is_some() { 1 << 16 } else { 0 }) {
            let (start, code) =
                (end - line.len(), line.trim_start_matches([' ', '\t', '\u{feff}']));
            let own_indent = line.len() - code.len();
            if !code.trim_end().is_empty() && !code.starts_with("//") {
                if Some(own_indent as u32) <= indent && !code.starts_with('^') {
                    gap.start = (start + line.trim_end().len()) as u32;
                    break;
                }
                gap.end = (start + own_indent) as u32;
            }
            (gap.start, end) = (start as u32, start.saturating_sub(1));
        }
        let error = match gap.covers(brace) {
            true => Diagnostic::new(&checks::SYNTAX, gap, "this `}` has no `{`").fix(
                "Remove `}`",
                brace,
                "",
            ),
            false => Diagnostic::new(
                &checks::SYNTAX,
                gap,
                "expected an op and its `{` before these lines",
            )
            .related(brace, "this `}` has no `{`"),
        };
        self.unit.diagnostics.push(error);
        // It has looked at the text before the unit.
        (self.unit.is_tangled, self.unit.inputs.is_volatile) = (true, true);
        self.bump();
        // The rest of the line belongs to the op that is lost.
        while !self.token.starts_line && !matches!(self.kind(), Kind::End | Kind::RBrace) {
            if !self.at(Kind::LBrace) {
                self.bump();
            } else if self.attempt(Self::attribute).is_none() {
                return;
            }
        }
    }

    /// How far the current token is to the left of the region's op.
    fn outdent(&self, region: Surroundings) -> Option<i64> {
        let outer = region.outer_indent.filter(|_| self.token.starts_line)?;
        Some(i64::from(outer) - i64::from(self.indentation()))
    }

    /// Takes the region's `}`, or reports that it is missing.
    fn close_region(&mut self, open: Span, region: Surroundings) -> bool {
        let is_outer = self.outdent(region).is_some_and(|by| by > 0) && self.brace_balance() > 0;
        if self.at(Kind::RBrace) && !is_outer {
            self.bump();
            return true;
        }
        // Without indentation to go by, it may have taken in any number of the ops after it.
        self.unit.is_tangled |= region.outer_indent.is_none();
        let (end, gap) = (self.previous.end, self.previous.to(Span::at(self.span().start)));
        // Regions that end together have lost their braces to one cause.
        if self.unit.diagnostics.last().is_none_or(|last| last.span != gap) {
            let brace = format!("\n{}}}", " ".repeat(region.outer_indent.unwrap_or(0) as usize));
            let error = Diagnostic::new(&checks::SYNTAX, gap, "expected `}` to end the region");
            self.unit.diagnostics.push(error.related(open, "the region starts here").fix(
                "Add `}`",
                Span::at(end),
                brace,
            ));
        }
        false
    }
}
