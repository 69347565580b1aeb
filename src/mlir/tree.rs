//! Where each unit of a document is now.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHasher};

use super::unit::{Child, Region, Shift, Statement, Unit, UnitId};
use crate::base::Span;
use crate::ir::Name;

#[derive(Default)]
pub struct Tree {
    /// In the order in which they start: a unit is followed by those inside it.
    pub placed: Vec<Placed>,
    /// The range of `placed` that each piece takes.
    pub pieces: Vec<Range<u32>>,
    index_by_id: FxHashMap<UnitId, u32>,
    /// How many large regions and pieces there are so far.
    bodies: u32,
}

pub struct Placed {
    pub unit: Arc<Unit>,
    pub shift: Shift,
    /// The unit and the region that hold it; `None` at the top of a piece.
    pub holder: Option<(u32, u32)>,
    /// All the units of that region, and those inside them.
    pub body: Range<u32>,
    /// The index after the units inside it.
    pub end: u32,
    /// A hash of all that its ops can see of the ops around the unit.
    pub ancestry: u64,
    /// The symbols of its region, on the first unit of that.
    symbols: OnceLock<FxHashMap<Name, At>>,
}

/// A statement, a value or a use: a unit's place and an index into one of its arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct At {
    pub placed: u32,
    pub index: u32,
}

impl Tree {
    pub fn add_piece(&mut self, children: &[Child]) {
        let start = self.placed.len() as u32;
        self.add_body(children, Shift::default(), None, 0);
        self.pieces.push(start..self.placed.len() as u32);
    }

    fn add_body(
        &mut self,
        children: &[Child],
        outer: Shift,
        holder: Option<(u32, u32)>,
        ancestry: u64,
    ) {
        let start = self.placed.len() as u32;
        self.bodies += 1;
        let ancestry = ancestry.wrapping_add(self.bodies.into());
        for Child { unit, shift } in children {
            let (index, shift) = (self.placed.len() as u32, shift.then(outer));
            self.index_by_id.insert(unit.id, index);
            let symbols = OnceLock::new();
            self.placed.push(Placed {
                unit: unit.clone(),
                shift,
                holder,
                body: start..start,
                end: 0,
                ancestry,
                symbols,
            });
            let mut regions = unit.large_regions.clone();
            regions.sort_by_key(|&region| unit.regions[region as usize].span.start);
            for region in regions {
                let data = &unit.regions[region as usize];
                self.add_body(
                    &data.children,
                    shift,
                    Some((index, region)),
                    fingerprint(unit, data, ancestry),
                );
            }
            self.placed[index as usize].end = self.placed.len() as u32;
        }
        let end = self.placed.len() as u32;
        let mut index = start;
        while let Some(placed) = self.placed.get_mut(index as usize) {
            (placed.body.end, index) = (end, placed.end);
        }
    }

    pub fn get(&self, placed: u32) -> &Placed {
        &self.placed[placed as usize]
    }

    pub fn index_of(&self, unit: UnitId) -> Option<u32> {
        self.index_by_id.get(&unit).copied()
    }

    pub fn statement(&self, at: At) -> &Statement {
        &self.get(at.placed).unit.statements[at.index as usize]
    }

    /// The units of a body, without those inside them.
    pub fn siblings(&self, body: Range<u32>) -> impl Iterator<Item = u32> + Clone + '_ {
        let inside = move |index: &u32| *index < body.end;
        std::iter::successors(Some(body.start).filter(inside), move |&index| {
            Some(self.get(index).end).filter(inside)
        })
    }

    /// The units of a large region; empty for a small one.
    pub fn body_of(&self, region: &Region) -> Range<u32> {
        let first = region.children.first().and_then(|child| self.index_of(child.unit.id));
        first.map_or(0..0, |first| self.get(first).body.clone())
    }

    /// The statements directly in a body.
    pub fn statements(&self, body: Range<u32>) -> impl Iterator<Item = At> + Clone + '_ {
        self.siblings(body).flat_map(|placed| {
            let unit = &self.get(placed).unit;
            unit.siblings(unit.all_statements()).map(move |index| At { placed, index })
        })
    }

    /// The first symbol of this name directly in a body.
    pub fn symbol(&self, body: Range<u32>, name: Name) -> Option<At> {
        let table = self
            .placed
            .get(body.start as usize)
            .filter(|_| !body.is_empty())?
            .symbols
            .get_or_init(|| {
                let mut table = FxHashMap::default();
                table.reserve(
                    self.siblings(body.clone())
                        .map(|placed| self.get(placed).unit.symbols.len())
                        .sum(),
                );
                for placed in self.siblings(body) {
                    for symbol in self
                        .get(placed)
                        .unit
                        .symbols
                        .iter()
                        .filter(|symbol| symbol.parent.is_none())
                    {
                        table.entry(symbol.name).or_insert(At { placed, index: symbol.statement });
                    }
                }
                table
            });
        table.get(&name).copied()
    }

    /// The units whose text touches `offset`, innermost first.
    pub fn units_at(&self, offset: u32) -> impl Iterator<Item = u32> + '_ {
        let after = self.placed.partition_point(|placed| placed.extent().start <= offset) as u32;
        let outwards = |last: Option<u32>| {
            std::iter::successors(last, |&placed| Some(self.get(placed).holder?.0))
        };
        // At the very end of one unit, the next has already started.
        let candidates = outwards(after.checked_sub(1)).chain(outwards(after.checked_sub(2)));
        candidates.filter(move |&placed| self.get(placed).extent().touches(offset))
    }

    pub fn piece_of(&self, placed: u32) -> Range<u32> {
        self.pieces[self.pieces.partition_point(|piece| piece.end <= placed)].clone()
    }
}

impl Placed {
    pub fn extent(&self) -> Span {
        self.shift.span(self.unit.extent)
    }
}

/// Hashes a region and the ops that hold it, as far as they are in `unit`.
fn fingerprint(unit: &Unit, region: &Region, ancestry: u64) -> u64 {
    let mut hasher = FxHasher::default();
    (ancestry, region.group, region.flags.bits()).hash(&mut hasher);
    let ops =
        std::iter::successors(Some(region.owner), |&op| unit.statements[op as usize].parent());
    for op in ops.map(|op| &unit.statements[op as usize]) {
        (op.head, op.flags).hash(&mut hasher);
        op.attrs.of(&unit.attrs).iter().for_each(|attr| (attr.name, attr.value).hash(&mut hasher));
        op.uses.of(&unit.uses).iter().for_each(|used| (used.group, used.ty).hash(&mut hasher));
        let arguments = op
            .regions
            .of(&unit.regions)
            .iter()
            .flat_map(|region| region.arguments.of(&unit.values));
        op.values
            .of(&unit.values)
            .iter()
            .chain(arguments)
            .for_each(|value| (value.group, value.ty).hash(&mut hasher));
    }
    hasher.finish()
}
