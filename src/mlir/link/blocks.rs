//! The blocks of one region: labels, branches, terminators, and uses that need dominance.

use rustc_hash::FxHashMap;

use super::Linker;
use super::dominance::Dominance;
use crate::base::{Diagnostic, count};
use crate::mlir::checks;
use crate::mlir::tree::At;
use crate::mlir::unit::{Flags, Head, Local, RegionFlags, Statement};
use crate::registry::{RegionKind, dialect_of};

#[derive(Default)]
pub struct Blocks {
    /// When each block began, and its label.
    starts: Vec<(u32, Option<At>)>,
    /// Whether the entry block exists yet. A first label names it.
    has_entry: bool,
    by_name: FxHashMap<Local, u32>,
    /// The last op so far of the current block.
    last: Option<(At, Flags)>,
    /// Ops with successors, and their blocks.
    branches: Vec<(At, u32)>,
    needs: Vec<Need>,
    /// Its control flow has had an error, so dominance would mislead.
    is_broken: bool,
}

/// A use that is not simply after its definition in one block.
struct Need {
    value: At,
    defined_in: u32,
    op: At,
    used: u32,
    used_in: u32,
}

impl Blocks {
    pub fn reset(&mut self, clock: u32, has_entry: bool) {
        self.starts.clear();
        self.starts.push((clock, None));
        if !self.by_name.is_empty() {
            self.by_name = FxHashMap::default();
        }
        self.branches.clear();
        self.needs.clear();
        (self.has_entry, self.last, self.is_broken) = (has_entry, None, false);
    }

    pub fn current(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn began(&self) -> u32 {
        self.starts[0].0
    }

    pub fn block_at(&self, clock: u32) -> u32 {
        self.starts.partition_point(|&(start, _)| start <= clock) as u32 - 1
    }

    pub fn is_terminated(&self) -> bool {
        self.last.is_some_and(|(_, flags)| flags.contains(Flags::TERMINATOR))
    }

    pub fn need_dominance(&mut self, value: At, defined_in: u32, op: At, used: u32, used_in: u32) {
        // The entry block dominates all others.
        if defined_in != 0 || used_in == 0 {
            self.needs.push(Need { value, defined_in, op, used, used_in });
        }
    }
}

impl Linker<'_> {
    #[inline]
    pub(super) fn note_op(&mut self, at: At, op: &Statement) {
        let blocks = &mut self.frame().blocks;
        if !op.successors.is_empty() {
            blocks.branches.push((at, blocks.current()));
        }
        blocks.is_broken |= op.flags.contains(Flags::BROKEN);
        blocks.has_entry = true;
        let last = blocks.last.replace((at, op.flags));
        if let Some((terminator, flags)) =
            last.filter(|(_, flags)| flags.contains(Flags::TERMINATOR))
        {
            self.report_early_terminator(terminator, flags, at, op);
        }
    }

    #[cold]
    fn report_early_terminator(&mut self, terminator: At, flags: Flags, next: At, op: &Statement) {
        let was_broken = std::mem::replace(&mut self.frame().blocks.is_broken, true);
        if !flags.contains(Flags::LOOSE) && !matches!(op.head, Head::Junk) && !was_broken {
            let (name, span) = self.op_name(terminator);
            let error = Diagnostic::new(
                &checks::TERMINATOR,
                span,
                format!("`{name}` is a terminator, so it must end its block"),
            );
            self.report(terminator, error.related(self.op_name(next).1, "this comes after it"));
        }
    }

    pub(super) fn start_block(&mut self, label: At, name: Local) {
        let clock = self.clock;
        let blocks = &mut self.frame().blocks;
        if blocks.last.is_some() || blocks.starts[0].1.is_some() {
            self.end_block(false);
            self.frame().blocks.starts.push((clock, Some(label)));
        } else {
            blocks.starts[0].1 = Some(label);
        }
        let is_broken = self.tree.statement(label).flags.contains(Flags::BROKEN);
        let blocks = &mut self.frame().blocks;
        (blocks.has_entry, blocks.last) = (true, None);
        let current = blocks.current();
        let first = *blocks.by_name.entry(name).or_insert(current);
        blocks.is_broken |= is_broken || first != current;
        if let Some(first) = blocks.starts[first as usize].1.filter(|_| first != current) {
            let message = format!("`{}` is already defined", name.spelled('^', self.context));
            let error = Diagnostic::new(&checks::REDEFINITION, self.op_name(label).1, message);
            self.report(label, error.related(self.op_name(first).1, "first defined here"));
        }
    }

    /// Checks that the current block ends with a terminator, where it needs one.
    fn end_block(&mut self, is_last: bool) {
        let frame = &self.frames[self.depth()];
        let (blocks, Some(owner)) = (&frame.blocks, frame.owner) else { return };
        let is_alone = is_last && blocks.current() == 0;
        let is_excused = is_alone && frame.flags.contains(RegionFlags::OPEN_ENDED)
            || is_last && frame.flags.contains(RegionFlags::IMPLICIT_TERMINATOR)
            || self.tree.statement(owner).flags.intersects(Flags::LOOSE | Flags::BROKEN);
        if is_excused || !blocks.has_entry || blocks.is_terminated() || blocks.is_broken {
            return;
        }
        let (owner_name, owner_span) = self.op_name(owner);
        match (blocks.last, blocks.starts[blocks.current() as usize].1) {
            // A loose op may have taken in a terminator that follows it on its line.
            (Some((last, flags)), _)
                if matches!(self.tree.statement(last).head, Head::Op(_))
                    && !flags.contains(Flags::LOOSE) =>
            {
                let (name, span) = self.op_name(last);
                let message = format!(
                    "a block of `{owner_name}` must end with a terminator, but this one ends with `{name}`"
                );
                self.report(
                    last,
                    Diagnostic::new(&checks::TERMINATOR, span, message)
                        .related(owner_span, "the block is in this op"),
                );
                self.linked.explained.insert(owner);
            }
            (Some(_), _) => return,
            (None, label) => {
                let span = owner_span.to(label.map_or(owner_span, |label| self.op_name(label).1));
                let span = label
                    .filter(|_| blocks.current() > 0)
                    .map_or(span, |label| self.op_name(label).1);
                let message =
                    format!("a block of `{owner_name}` needs a terminator, but this one is empty");
                self.report(owner, Diagnostic::new(&checks::TERMINATOR, span, message));
            }
        }
        self.frame().blocks.is_broken = true;
    }

    pub(super) fn finish_blocks(&mut self) {
        self.end_block(true);
        let frame = self.frame();
        if frame.blocks.branches.is_empty() && frame.blocks.needs.is_empty() {
            return;
        }
        let (kind, mut blocks) = (frame.kind, std::mem::take(&mut frame.blocks));
        let mut edges = Vec::new();
        for (op, from) in std::mem::take(&mut blocks.branches) {
            for index in self.tree.statement(op).successors.indices() {
                match self.branch(&blocks, op, index) {
                    Some(to) => edges.push((from, to)),
                    None => blocks.is_broken = true,
                }
            }
        }
        let is_ordered = kind == RegionKind::ControlFlow || blocks.starts.len() > 1;
        if is_ordered && !blocks.is_broken && !blocks.needs.is_empty() {
            let dominance = Dominance::new(blocks.starts.len(), &edges);
            let fails = |need: &&Need| {
                dominance.is_reachable(need.used_in)
                    && !dominance.strictly_dominates(need.defined_in, need.used_in)
            };
            for need in blocks.needs.iter().filter(fails) {
                self.report_not_dominated(need);
            }
        }
        self.frame().blocks = blocks;
    }

    /// Resolves one successor of `op` to its block.
    fn branch(&mut self, blocks: &Blocks, op: At, index: u32) -> Option<u32> {
        let unit = &self.tree.get(op.placed).unit;
        let (successor, is_loose) =
            (unit.successors[index as usize], self.tree.statement(op).flags.contains(Flags::LOOSE));
        let (name, span) =
            (|| successor.name.spelled('^', self.context), self.span(op.placed, successor.span));
        let Some(&block) = blocks.by_name.get(&successor.name) else {
            if !is_loose && self.missing_labels.insert((blocks.began(), successor.name)) {
                let known = blocks
                    .by_name
                    .keys()
                    .take(1 << 10)
                    .map(|known| known.spelled('^', self.context));
                let error = Diagnostic::new(
                    &checks::UNDEFINED_BLOCK,
                    span,
                    format!("this region has no block `{}`", name()),
                );
                self.report(op, error.suggest(&name(), known));
            }
            return None;
        };
        let at = blocks.starts[block as usize].1?;
        self.links[op.placed as usize].labels[index as usize] = self.definition(at);
        let label = self.tree.statement(at);
        if is_loose || label.flags.contains(Flags::BROKEN) {
            return Some(block);
        }
        let arguments = label.values.of(&self.tree.get(at.placed).unit.values);
        let passed = successor.arguments.map(|passed| passed.of(&unit.uses));
        let differs = |(used, argument): &(&crate::mlir::unit::Use, &crate::mlir::unit::Value)| {
            self.context.same_type(used.ty, argument.ty) == Some(false)
        };
        let (span, message) = match passed {
            _ if block == 0 => {
                (span, format!("`{}` is the entry block, which nothing may branch to", name()))
            }
            // A project's op may make some of the arguments itself.
            Some(passed) if passed.len() < arguments.len() && !self.is_upstream(op) => {
                return Some(block);
            }
            Some(passed) if passed.len() != arguments.len() => (
                span,
                format!(
                    "`{}` takes {}, but is passed {}",
                    name(),
                    count(arguments.len(), "argument"),
                    passed.len()
                ),
            ),
            _ => match passed.unwrap_or_default().iter().zip(arguments).find(differs) {
                Some((used, argument)) => {
                    let (wanted, found) = (self.context.ty(argument.ty), self.context.ty(used.ty));
                    (
                        self.span(op.placed, used.span),
                        format!("`{}` takes `{wanted}` here, but is passed `{found}`", name()),
                    )
                }
                None => return Some(block),
            },
        };
        // If it is the label that is wrong, one branch says so.
        if self.linked.explained.insert(at) {
            self.report(
                op,
                Diagnostic::new(&checks::INVALID_BRANCH, span, message)
                    .related(self.op_name(at).1, "the block is here"),
            );
        }
        Some(block)
    }

    fn is_upstream(&self, op: At) -> bool {
        self.language.registry().is_upstream(dialect_of(self.op_name(op).0))
    }

    #[cold]
    fn report_not_dominated(&mut self, need: &Need) {
        let used = &self.tree.get(need.op.placed).unit.uses[need.used as usize];
        let defined = self.tree.get(need.value.placed).unit.values[need.value.index as usize].span;
        let name = used.name.spelled('%', self.context);
        let message = match need.defined_in == need.used_in {
            true => format!("`{name}` is used before it is defined"),
            false => format!("`{name}` is not defined on every path to this use"),
        };
        let error =
            Diagnostic::new(&checks::NOT_DOMINATED, self.span(need.op.placed, used.span), message);
        if self.blamed.insert(need.value) {
            self.report(
                need.op,
                error.related(self.span(need.value.placed, defined), "defined here"),
            );
        }
    }
}
