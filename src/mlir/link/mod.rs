//! Resolves values and blocks, and checks what depends on their order: the types of uses,
//! dominance, isolation and terminators.
//!
//! It is one pass over the flat arrays, with tables indexed by name, at a few nanoseconds for each
//! op. A unit that takes nothing from its surroundings and leaves nothing in them, as a run of
//! functions does, is *closed*, and is skipped for as long as it is reused.

mod blocks;
mod dominance;
mod values;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::language::Language;
use super::tree::{At, Tree};
use super::unit::{Flags, Head, Local, Region, RegionFlags, Slice, Unit, UnitId};
use crate::base::{Diagnostic, Span};
use crate::ir::Context;
use crate::registry::RegionKind;
use blocks::Blocks;
use values::{Binding, Forward};

/// A value or a label, by its unit and its index there. Unlike [`At`], it outlives edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    pub unit: UnitId,
    pub index: u32,
}

/// What the names in one unit refer to.
#[derive(Default)]
pub struct Links {
    /// For each use, a value.
    pub values: Vec<Option<Definition>>,
    /// For each successor, a label.
    pub labels: Vec<Option<Definition>>,
}

#[derive(Default)]
pub struct Linked {
    /// These two are in the order of the tree's units.
    pub links: Vec<Arc<Links>>,
    pub is_closed: Vec<bool>,
    pub diagnostics: Vec<Diagnostic>,
    /// Ops that an error here has explained, and whose own checks would only repeat it.
    pub explained: FxHashSet<At>,
}

pub fn link(
    tree: &Tree,
    language: &Language,
    context: &Context,
    previous: Option<(&Tree, &Linked)>,
) -> Linked {
    let count = tree.placed.len();
    let mut linker = Linker {
        tree,
        language,
        context,
        previous,
        links: (0..count).map(|_| Links::default()).collect(),
        reused: vec![None; count],
        linked: Linked { is_closed: vec![false; count], ..Linked::default() },
        frames: Vec::new(),
        spare: Vec::new(),
        bindings: Vec::new(),
        visible: Vec::new(),
        forward: FxHashMap::default(),
        forward_names: Vec::new(),
        history: Vec::new(),
        blamed: FxHashSet::default(),
        missing_labels: FxHashSet::default(),
        clock: 0,
    };
    for piece in &tree.pieces {
        let errors = linker.linked.diagnostics.len();
        let flags = RegionFlags::ISOLATED | RegionFlags::OPEN_ENDED | RegionFlags::FRESH_NAMES;
        linker.enter(None, RegionKind::Graph, flags);
        linker.body(piece.clone());
        linker.leave();
        if piece.clone().any(|placed| tree.get(placed).unit.is_tangled) {
            linker.linked.diagnostics.truncate(errors);
        }
    }
    let fresh = linker.links.into_iter().zip(linker.reused);
    Linked {
        links: fresh.map(|(fresh, reused)| reused.unwrap_or_else(|| Arc::new(fresh))).collect(),
        ..linker.linked
    }
}

struct Linker<'a> {
    tree: &'a Tree,
    language: &'a Language,
    context: &'a Context,
    previous: Option<(&'a Tree, &'a Linked)>,
    links: Vec<Links>,
    reused: Vec<Option<Arc<Links>>>,
    linked: Linked,
    /// The regions that are open, outermost first.
    frames: Vec<Frame>,
    /// Frames whose lists can be used again.
    spare: Vec<Blocks>,
    /// The names in scope, in order of definition.
    bindings: Vec<Binding>,
    /// By name, one more than the index of its binding.
    visible: Vec<u32>,
    forward: FxHashMap<Local, Vec<Forward>>,
    /// The names that have had a forward use, in order.
    forward_names: Vec<Local>,
    /// Every name defined in the open isolated regions, for suggestions.
    history: Vec<Local>,
    /// Values that have had an error at one of their uses.
    blamed: FxHashSet<At>,
    /// Labels that have been reported missing, with when their region began.
    missing_labels: FxHashSet<(u32, Local)>,
    /// Counts statements, to tell which block of a region an earlier use was in.
    clock: u32,
}

struct Frame {
    /// The op whose region it is.
    owner: Option<At>,
    kind: RegionKind,
    flags: RegionFlags,
    /// Where its own entries start in the linker's lists.
    bindings: usize,
    forward_names: usize,
    history: usize,
    /// The depths of the innermost regions, this one included, that are isolated, that have fresh
    /// names and that may have.
    isolated: usize,
    fresh: usize,
    maybe_fresh: usize,
    blocks: Blocks,
}

impl<'a> Linker<'a> {
    fn depth(&self) -> usize {
        self.frames.len() - 1
    }

    fn frame(&mut self) -> &mut Frame {
        let depth = self.depth();
        &mut self.frames[depth]
    }

    fn enter(&mut self, owner: Option<At>, kind: RegionKind, flags: RegionFlags) {
        let (depth, outer) = (self.frames.len(), self.frames.last());
        let floor = |flag, of: fn(&Frame) -> usize| {
            if flags.contains(flag) { depth } else { outer.map_or(0, of) }
        };
        let mut blocks = self.spare.pop().unwrap_or_default();
        blocks.reset(self.clock, flags.contains(RegionFlags::HAS_ENTRY));
        self.frames.push(Frame {
            owner,
            kind,
            flags,
            bindings: self.bindings.len(),
            forward_names: self.forward_names.len(),
            history: self.history.len(),
            isolated: floor(RegionFlags::ISOLATED, |frame| frame.isolated),
            fresh: floor(RegionFlags::FRESH_NAMES, |frame| frame.fresh),
            maybe_fresh: floor(RegionFlags::MAY_SHADOW, |frame| frame.maybe_fresh),
            blocks,
        });
    }

    fn leave(&mut self) {
        self.finish_blocks();
        self.drop_names();
        self.spare.extend(self.frames.pop().map(|frame| frame.blocks));
    }

    fn body(&mut self, body: std::ops::Range<u32>) {
        for placed in self.tree.siblings(body) {
            if !(self.bindings.is_empty() && self.skip_closed(placed)) {
                self.unit(placed);
            }
        }
    }

    /// Takes over the links of a unit that was closed before.
    fn skip_closed(&mut self, placed: u32) -> bool {
        let Some((tree, linked)) = self.previous else { return false };
        let here = self.tree.get(placed);
        let Some(before) =
            tree.index_of(here.unit.id).filter(|&before| linked.is_closed[before as usize])
        else {
            return false;
        };
        if self.frame().blocks.is_terminated() {
            return false;
        }
        for (now, before) in (placed as usize..here.end as usize).zip(before as usize..) {
            self.reused[now] = Some(linked.links[before].clone());
            self.linked.is_closed[now] = linked.is_closed[before];
        }
        if let Some(index) = here.unit.last_statement {
            self.note_op(At { placed, index }, &here.unit.statements[index as usize]);
        }
        true
    }

    fn unit(&mut self, placed: u32) {
        let here = self.tree.get(placed);
        let unit = &*here.unit;
        self.links[placed as usize] = Links {
            values: vec![None; unit.uses.len()],
            labels: vec![None; unit.successors.len()],
        };
        let traces = |this: &Self| {
            (
                this.bindings.len(),
                this.forward_names.len(),
                this.history.len(),
                this.linked.explained.len() + this.linked.diagnostics.len(),
            )
        };
        let before = traces(self);
        self.statements(placed, unit, unit.all_statements());
        let shapes_blocks = |index: u32| {
            let statement = &unit.statements[index as usize];
            statement.is_label()
                || statement.flags.contains(Flags::TERMINATOR)
                || !statement.successors.is_empty()
        };
        if before.0 == 0
            && before == traces(self)
            && !unit.siblings(unit.all_statements()).any(shapes_blocks)
        {
            self.linked.is_closed[placed as usize] = true;
        }
    }

    fn statements(&mut self, placed: u32, unit: &'a Unit, range: Slice) {
        let mut index = range.start;
        while index < range.end {
            let (at, statement) = (At { placed, index }, &unit.statements[index as usize]);
            self.clock += 1;
            if let Head::Label(name) = statement.head {
                self.start_block(at, name);
            } else {
                self.note_op(at, statement);
                for used in statement.uses.indices() {
                    self.use_value(at, unit, used, statement.flags.contains(Flags::LOOSE));
                }
                for region in statement.regions.of(&unit.regions) {
                    self.region(at, unit, region);
                }
            }
            self.define_values(placed, unit, statement.values);
            index = statement.next;
        }
    }

    fn region(&mut self, owner: At, unit: &'a Unit, region: &Region) {
        self.clock += 1;
        self.enter(Some(owner), region.kind, region.flags);
        self.define_values(owner.placed, unit, region.arguments);
        self.statements(owner.placed, unit, region.statements);
        self.body(self.tree.body_of(region));
        self.leave();
    }

    fn definition(&self, at: At) -> Option<Definition> {
        Some(Definition { unit: self.tree.get(at.placed).unit.id, index: at.index })
    }

    fn span(&self, placed: u32, span: Span) -> Span {
        self.tree.get(placed).shift.span(span)
    }

    /// The name of an op, for a message, and where it is.
    fn op_name(&self, op: At) -> (&'a str, Span) {
        let statement = self.tree.statement(op);
        (statement.head.name(self.language, self.context), self.span(op.placed, statement.name))
    }

    /// Reports an error about `op`, unless it has had one.
    fn report(&mut self, op: At, error: Diagnostic) {
        if self.linked.explained.insert(op)
            && !self.tree.statement(op).flags.contains(Flags::BROKEN)
        {
            self.linked.diagnostics.push(error);
        }
    }
}
