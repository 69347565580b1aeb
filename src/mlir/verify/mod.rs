//! Checks each op against its definition, then against its dialect's own rules.
//!
//! An op gets at most one error. The findings of a unit are kept with it; only the ops that looked
//! outside it are checked again, and only when what they looked at may have changed.

mod attached;
mod constraints;
mod report;
mod structure;
mod symbols;
mod traits;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::language::Language;
use super::link::Linked;
use super::tree::{At, Tree};
use super::unit::{Flags, Head, UnitId};
use super::view::{Op, World};
use crate::base::{Cancel, Diagnostic, Severity};
use crate::ir::{Context, Name};
use constraints::Memo;
pub use report::types_of;
pub use traits::shapes_clash;

/// The findings of one unit, each with the statement that it is about.
#[derive(Default)]
pub struct Verified {
    /// Those that depend on the unit alone, in its own offsets.
    local: Vec<(u32, Diagnostic)>,
    /// The ops that looked outside it.
    curious: Vec<u32>,
    /// Their findings, in the document's offsets.
    outer: Vec<(u32, Diagnostic)>,
    symbols: Vec<Name>,
    reach: Reach,
}

/// Whose statements the curious ops read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Reach {
    #[default]
    Own,
    /// Those in this closed unit.
    Closed(UnitId),
    Anywhere,
}

pub struct Verifier<'a> {
    pub tree: &'a Tree,
    pub linked: &'a Linked,
    pub language: &'a Language,
    pub context: &'a Context,
    pub cancel: &'a Cancel,
}

impl Verifier<'_> {
    /// The findings of each unit of the tree.
    pub fn verify(&self, previous: Option<(&Tree, &[Arc<Verified>])>) -> Vec<Arc<Verified>> {
        let changed =
            previous.map(|(before, _)| changed_symbols(before, self.tree)).unwrap_or_default();
        let earlier = |placed: u32| {
            let (tree, verified) = previous?;
            let before = tree.index_of(self.tree.get(placed).unit.id)?;
            Some((&verified[before as usize], tree.get(before).ancestry))
        };
        let kept = |placed| {
            let (verified, ancestry) = earlier(placed)?;
            let is_current = ancestry == self.tree.get(placed).ancestry
                && verified.outer.is_empty()
                && self.is_unchanged(verified.reach)
                && (changed.is_empty()
                    || !verified.symbols.iter().any(|name| changed.contains(name)));
            (is_current || verified.curious.is_empty()).then(|| verified.clone())
        };
        let mut all: Vec<_> = (0..self.tree.placed.len() as u32).map(kept).collect();
        let stale: Vec<_> = (0..).zip(&mut all).filter(|(_, kept)| kept.is_none()).collect();
        let redo = |(placed, slot): (u32, &mut Option<_>)| {
            *slot =
                Some(Arc::new(self.unit(placed, earlier(placed).map(|(verified, _)| &**verified))));
        };
        // Waking another thread costs more than a few units do.
        if stale.len() > 8 {
            stale.into_par_iter().for_each(redo)
        } else {
            stale.into_iter().for_each(redo)
        }
        all.into_iter().flatten().collect()
    }

    fn is_unchanged(&self, reach: Reach) -> bool {
        match reach {
            Reach::Own => true,
            Reach::Closed(unit) => {
                self.tree.index_of(unit).is_some_and(|at| self.linked.is_closed[at as usize])
            }
            Reach::Anywhere => false,
        }
    }

    /// The innermost closed unit that has `placed` and the units from `first` to `last`.
    fn reach(&self, placed: u32, (first, last): (u32, u32)) -> Reach {
        let mut outwards =
            std::iter::successors(Some(placed), |&it| Some(self.tree.get(it).holder?.0));
        let has_all = |&it: &u32| {
            self.linked.is_closed[it as usize] && it <= first && last < self.tree.get(it).end
        };
        outwards
            .find(has_all)
            .map_or(Reach::Anywhere, |it| Reach::Closed(self.tree.get(it).unit.id))
    }

    fn unit(&self, placed: u32, earlier: Option<&Verified>) -> Verified {
        let here = self.tree.get(placed);
        let mut verified = Verified {
            local: earlier.map(|earlier| earlier.local.clone()).unwrap_or_default(),
            ..Verified::default()
        };
        if self.cancel.check().is_err() {
            return verified;
        }
        let world = World::new(self.tree, self.linked, self.language, self.context, placed);
        let mut memo = Memo::default();
        let mut check = |index: u32| {
            world.reads.is_outside.set(false);
            let error = verify_op(world.op(At { placed, index }), &mut memo);
            if world.reads.is_outside.get() {
                verified.curious.push(index);
                verified.outer.extend(error.map(|error| (index, error)));
            } else if let Some(error) = error {
                let local = error.map_spans(|span| {
                    crate::base::Span::new(here.shift.undo(span.start), here.shift.undo(span.end))
                });
                verified.local.push((index, local));
            }
        };
        match earlier {
            Some(earlier) => earlier.curious.iter().copied().for_each(&mut check),
            None => here.unit.all_statements().indices().for_each(&mut check),
        }
        verified.symbols = world.reads.symbols.take();
        verified.symbols.dedup();
        verified.reach =
            world.reads.units.get().map_or(Reach::Own, |read| self.reach(placed, read));
        verified
    }

    /// The findings that linking has not already explained, in the document's offsets.
    pub fn diagnostics(&self, placed: u32, verified: &Verified, into: &mut Vec<Diagnostic>) {
        let shift = self.tree.get(placed).shift;
        let is_new = |&&(index, _): &&(u32, Diagnostic)| {
            !self.linked.explained.contains(&At { placed, index })
        };
        into.extend(
            verified
                .local
                .iter()
                .filter(is_new)
                .map(|(_, error)| error.clone().map_spans(|span| shift.span(span))),
        );
        into.extend(verified.outer.iter().filter(is_new).map(|(_, error)| error.clone()));
    }
}

/// The names of the symbols that are not the same in both trees.
fn changed_symbols(before: &Tree, after: &Tree) -> FxHashSet<Name> {
    let mut balance: FxHashMap<Name, u64> = FxHashMap::default();
    for (tree, other, sign) in [(before, after, 1u64), (after, before, u64::MAX)] {
        let is_kept = |placed: &&super::tree::Placed| {
            other
                .index_of(placed.unit.id)
                .is_some_and(|at| other.get(at).ancestry == placed.ancestry)
        };
        for placed in
            tree.placed.iter().filter(|placed| !placed.unit.symbols.is_empty() && !is_kept(placed))
        {
            for symbol in &placed.unit.symbols {
                let sum = balance.entry(symbol.name).or_default();
                *sum = sum.wrapping_add(
                    (symbol.fingerprint ^ placed.ancestry.rotate_left(29) | 1).wrapping_mul(sign),
                );
            }
        }
    }
    balance.into_iter().filter(|&(_, sum)| sum != 0).map(|(name, _)| name).collect()
}

fn verify_op<'a>(op: Op<'a>, memo: &mut Memo) -> Option<Diagnostic> {
    let flags = op.data.flags;
    if flags.contains(Flags::BROKEN) || !matches!(op.data.head, Head::Op(_) | Head::Foreign(_)) {
        return None;
    }
    let failed = || op.world.error.take().map(|error| *error);
    let lowered = |error: Diagnostic, is_assumed: bool| {
        if is_assumed { error.at_most(Severity::Warning) } else { error }
    };
    symbols::check(op);
    if let Some(error) = failed() {
        return Some(error);
    }
    attached::check(op);
    if let Some(error) = failed() {
        return Some(lowered(error, !op.world.language.registry().is_reference_release()));
    }
    let info = op.info?;
    let is_assumed = flags.contains(Flags::ASSUMED);
    structure::check_parent(op, info);
    if let Some(error) = failed() {
        return Some(lowered(error, is_assumed));
    }
    op.strict()?;
    let steps: [&mut dyn FnMut() -> Option<()>; 3] =
        [&mut || constraints::check(op, info, memo), &mut || traits::check(op, info), &mut || {
            structure::check(op, info)
        }];
    for step in steps {
        step();
        if let Some(error) = failed() {
            return Some(lowered(error, is_assumed));
        }
    }
    info.rules.verify?(op);
    failed().map(|error| lowered(error, !op.world.language.registry().is_reference_release()))
}
