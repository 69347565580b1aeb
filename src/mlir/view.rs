//! Ops, values, regions and blocks as checks and editor features see them, across units.
//!
//! Whatever leads to another op gives `None` if that op was parsed loosely, so that a check which
//! uses `?` never builds on a guess. A [`World`] records what was read outside one unit, which
//! tells when a check has to run again.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use smallvec::SmallVec;

use super::language::{Facts, Language, OpInfo, Slots, Traits};
use super::link::Linked;
use super::tree::{At, Tree};
use super::unit::{self, Flags, Head, NO_GROUP, RegionFlags, Statement, Unit};
use crate::base::{Diagnostic, Span};
use crate::ir::{Attr, Context, Name, Type};
use crate::registry::expr::Datum;
use crate::registry::{Arity, Presence, Slot};

pub struct World<'a> {
    pub tree: &'a Tree,
    pub linked: &'a Linked,
    pub language: &'a Language,
    pub context: &'a Context,
    /// The unit whose ops are being checked.
    pub home: u32,
    pub reads: Reads,
    pub error: Cell<Option<Box<Diagnostic>>>,
}

#[derive(Default)]
pub struct Reads {
    /// Whether anything outside the home unit was read.
    pub is_outside: Cell<bool>,
    /// The first and last of the other units whose statements or links were read.
    pub units: Cell<Option<(u32, u32)>>,
    pub symbols: RefCell<Vec<Name>>,
}

impl<'a> World<'a> {
    pub fn new(
        tree: &'a Tree,
        linked: &'a Linked,
        language: &'a Language,
        context: &'a Context,
        home: u32,
    ) -> Self {
        Self {
            tree,
            linked,
            language,
            context,
            home,
            reads: Reads::default(),
            error: Cell::default(),
        }
    }

    pub fn op(&'a self, at: At) -> Op<'a> {
        let unit = &*self.tree.get(at.placed).unit;
        let data = &unit.statements[at.index as usize];
        let info = if let Head::Op(id) = data.head { Some(self.language.op(id)) } else { None };
        Op { world: self, at, unit, data, info }
    }

    fn read_units(&self, units: Range<u32>) {
        let (first, last) = self.reads.units.get().unwrap_or((self.home, self.home));
        self.reads.units.set(Some((first.min(units.start), last.max(units.end.saturating_sub(1)))));
        self.reads.is_outside.set(true);
    }

    /// Before reading more of an op in another unit than its fingerprint covers.
    fn read_unit(&self, placed: u32) {
        if placed != self.home {
            self.read_units(placed..placed + 1);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Op<'a> {
    pub world: &'a World<'a>,
    pub at: At,
    pub unit: &'a Unit,
    pub data: &'a Statement,
    pub info: Option<OpInfo<'a>>,
}

/// An operand, a result or a block's argument.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub ty: Type<'a>,
    pub span: Span,
    world: &'a World<'a>,
    at: At,
    is_use: bool,
}

pub type Values<'a> = SmallVec<[Value<'a>; 4]>;

/// Where a value comes from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Result(Op<'a>),
    /// An argument, at this position, of a block directly in this op.
    Argument(Op<'a>, usize),
}

#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub op: Op<'a>,
    pub data: &'a unit::Region,
}

pub struct Block<'a> {
    /// Loose ones too.
    pub ops: Vec<Op<'a>>,
}

pub enum Lookup<'a> {
    Found(Op<'a>),
    Missing,
    Unknown,
}

impl<'a> Op<'a> {
    pub fn context(self) -> &'a Context {
        self.world.context
    }

    /// The full name.
    pub fn name(self) -> &'a str {
        self.info.map_or_else(
            || self.data.head.name(self.world.language, self.context()),
            |info| &info.def.name,
        )
    }

    pub fn is(self, name: &str) -> bool {
        self.name() == name
    }

    /// Whether its definition has a trait or an interface.
    pub fn has_trait(self, name: &str) -> bool {
        self.info.is_some_and(|info| info.def.has_trait(name) || info.def.implements(name))
    }

    pub fn has(self, traits: Traits) -> bool {
        self.info.is_some_and(|info| info.has(traits))
    }

    pub fn is_generic(self) -> bool {
        self.data.flags.contains(Flags::GENERIC)
    }

    /// Itself, if all its parts are known.
    pub fn strict(self) -> Option<Self> {
        (!self.data.flags.intersects(Flags::LOOSE | Flags::BROKEN | Flags::UNCOUNTED))
            .then_some(self)
    }

    pub fn absolute(self, span: Span) -> Span {
        self.world.tree.get(self.at.placed).shift.span(span)
    }

    /// The span of its name.
    pub fn span(self) -> Span {
        self.absolute(self.data.name)
    }

    /// From its results to its end.
    pub fn extent(self) -> Span {
        self.absolute(self.data.span)
    }

    pub fn facts<'s>(self, slots: &'s dyn Slots<'a>) -> Facts<'a, 's> {
        let module = self.info.map_or(&super::dialects::Module::EMPTY, |info| info.module);
        Facts { language: self.world.language, context: self.context(), module, slots: Some(slots) }
    }

    fn value(self, index: u32, is_use: bool) -> Value<'a> {
        let (ty, span) = match is_use {
            true => (self.unit.uses[index as usize].ty, self.unit.uses[index as usize].span),
            false => (self.unit.values[index as usize].ty, self.unit.values[index as usize].span),
        };
        Value {
            ty: self.context().ty(ty),
            span: self.absolute(span),
            world: self.world,
            at: At { index, ..self.at },
            is_use,
        }
    }

    pub fn operands(self) -> Values<'a> {
        // A known op's uses without a group are repeats in affine expressions.
        let counts =
            |&index: &u32| self.info.is_none() || self.unit.uses[index as usize].group != NO_GROUP;
        self.data.uses.indices().filter(counts).map(|index| self.value(index, true)).collect()
    }

    pub fn results(self) -> Values<'a> {
        self.data.values.indices().map(|index| self.value(index, false)).collect()
    }

    pub fn slot_values(self, slot: Slot) -> Values<'a> {
        let (uses, values) = (self.data.uses.indices(), self.data.values.indices());
        match slot {
            Slot::Operand(group) => uses
                .filter(|&index| self.unit.uses[index as usize].group == group)
                .map(|index| self.value(index, true))
                .collect(),
            Slot::Result(group) => values
                .filter(|&index| self.unit.values[index as usize].group == group)
                .map(|index| self.value(index, false))
                .collect(),
            Slot::Attr(_) => Values::new(),
        }
    }

    /// The operands or results that the definition gives this name.
    pub fn group(self, name: &str) -> Values<'a> {
        self.info
            .and_then(|info| info.def.slot(name))
            .map(|slot| self.slot_values(slot))
            .unwrap_or_default()
    }

    /// The first of a group.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        self.group(name).first().copied()
    }

    /// The type of the first of a group, if it is there and known.
    pub fn ty(self, name: &str) -> Option<Type<'a>> {
        self.get(name)?.ty.known()
    }

    fn named_attr(self, name: &str) -> Option<&'a unit::NamedAttr> {
        self.data
            .attrs
            .of(&self.unit.attrs)
            .iter()
            .rfind(|attr| self.context().text(attr.name) == name)
    }

    /// An attribute or property that is written. It may be of unknown value.
    pub fn attr(self, name: &str) -> Option<Attr<'a>> {
        Some(self.context().attr(self.named_attr(name)?.value))
    }

    /// Where an attribute is written, or else the op's name.
    pub fn attr_span(self, name: &str) -> Span {
        self.absolute(self.named_attr(name).map_or(self.data.name, |attr| attr.span))
    }

    /// Every attribute, with its name and span.
    pub fn attrs(self) -> impl Iterator<Item = (&'a str, Attr<'a>, Span)> {
        let attrs = self.data.attrs.of(&self.unit.attrs).iter();
        attrs.map(move |attr| {
            (
                self.context().text(attr.name),
                self.context().attr(attr.value),
                self.absolute(attr.span),
            )
        })
    }

    /// The regions that are written, in the order of the definition.
    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'a>> + Clone {
        self.data.regions.of(&self.unit.regions).iter().map(move |data| Region { op: self, data })
    }

    /// The regions that the definition gives this name.
    pub fn regions_named(self, name: &str) -> impl Iterator<Item = Region<'a>> + use<'a> {
        let group = self
            .info
            .and_then(|info| info.def.regions.iter().position(|region| region.name == name));
        self.regions().filter(move |region| Some(region.group()) == group)
    }

    pub fn region(self, name: &str) -> Option<Region<'a>> {
        self.regions_named(name).next()
    }

    /// How many successors the definition gives this name.
    pub fn successor_count(self, name: &str) -> usize {
        let group = self.info.and_then(|info| {
            info.def.successors.iter().position(|successor| successor.name == name)
        });
        self.data
            .successors
            .of(&self.unit.successors)
            .iter()
            .filter(|successor| Some(successor.group as usize) == group)
            .count()
    }

    /// The op that holds it, however that was parsed. `None` at the top of the file, which is in
    /// an implicit `builtin.module`.
    pub fn any_parent(self) -> Option<Self> {
        if let Some(index) = self.data.parent() {
            return Some(self.world.op(At { index, ..self.at }));
        }
        self.world.reads.is_outside.set(true);
        let (placed, region) = self.world.tree.get(self.at.placed).holder?;
        Some(self.world.op(At {
            placed,
            index: self.world.tree.get(placed).unit.regions[region as usize].owner,
        }))
    }

    pub fn parent(self) -> Option<Self> {
        self.any_parent()?.strict()
    }

    /// The ops around it from the inside out, loose ones too.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.any_parent(), |op| op.any_parent())
    }

    /// The region of its parent that it is in.
    pub fn parent_region(self) -> Option<Region<'a>> {
        let parent = self.any_parent()?;
        match self.world.tree.get(self.at.placed).holder.filter(|_| self.data.parent.is_none()) {
            Some((_, region)) => {
                Some(Region { op: parent, data: &parent.unit.regions[region as usize] })
            }
            None => parent
                .regions()
                .find(|region| region.data.statements.indices().contains(&self.at.index)),
        }
    }

    /// The symbol that a reference in this op names, in the nearest symbol table. It may be loose.
    pub fn find_symbol(self, path: &[Name]) -> Lookup<'a> {
        let mut table = None;
        for op in self.ancestors() {
            if op.has(Traits::SYMBOL_TABLE) {
                table = Some(op);
                break;
            } else if op.info.is_none() {
                // It may be a symbol table for all we know.
                return match op.find_in_table(Some(op), path) {
                    Lookup::Missing => match op.find_symbol(path) {
                        Lookup::Missing => Lookup::Unknown,
                        outer => outer,
                    },
                    found => found,
                };
            }
        }
        self.find_in_table(table, path)
    }

    /// The symbol directly in `table`, or at the top of the piece; then those nested in it.
    pub fn find_in_table(self, mut table: Option<Op<'a>>, path: &[Name]) -> Lookup<'a> {
        let world = self.world;
        for (depth, &name) in path.iter().enumerate() {
            world.reads.is_outside.set(true);
            world.reads.symbols.borrow_mut().push(name);
            let found = match table {
                Some(op) if depth > 0 && op.info.is_some() && !op.has(Traits::SYMBOL_TABLE) => None,
                Some(op) => op
                    .regions()
                    .find_map(|region| world.tree.symbol(world.tree.body_of(region.data), name))
                    .or_else(|| {
                        let symbol = op.unit.symbols.iter().find(|symbol| {
                            symbol.name == name && symbol.parent == Some(op.at.index)
                        })?;
                        Some(At { index: symbol.statement, ..op.at })
                    }),
                None => world.tree.symbol(world.tree.piece_of(self.at.placed), name),
            };
            match found {
                Some(at) => table = Some(world.op(at)),
                None if table.is_some_and(|op| op.strict().is_none() || op.info.is_none())
                    && depth > 0 =>
                {
                    return Lookup::Unknown;
                }
                None => return Lookup::Missing,
            }
        }
        table.map_or(Lookup::Unknown, Lookup::Found)
    }
}

impl<'a> Slots<'a> for Op<'a> {
    fn slot(&self, slot: Slot) -> Option<Datum<'a>> {
        let def = self.info?.def;
        if let Slot::Attr(index) = slot {
            let attribute =
                def.attributes.get(index as usize).filter(|attribute| !attribute.is_property)?;
            return self
                .attr(&attribute.name)
                .map(Datum::Attr)
                .or((attribute.presence == Presence::Optional).then_some(Datum::Null));
        }
        let mut types = self.slot_values(slot).into_iter().map(|value| Datum::Type(value.ty));
        Some(match def.group(slot)?.arity {
            Arity::One | Arity::Optional => types.next().unwrap_or(Datum::Null),
            _ => Datum::List(types.collect()),
        })
    }

    fn types(&self, results: bool) -> Vec<Datum<'a>> {
        let values = if results { self.results() } else { self.operands() };
        values.iter().map(|value| Datum::Type(value.ty)).collect()
    }
}

impl<'a> Value<'a> {
    /// The op or block that defines it, if that is known for sure.
    pub fn origin(self) -> Option<Origin<'a>> {
        let (world, mut at) = (self.world, self.at);
        if self.is_use {
            world.read_unit(at.placed);
            let definition = world.linked.links[at.placed as usize].values[at.index as usize];
            if definition.is_none() {
                world.read_units(0..u32::MAX);
            }
            at = At { placed: world.tree.index_of(definition?.unit)?, index: definition?.index };
            world.read_unit(at.placed);
        }
        let unit = &world.tree.get(at.placed).unit;
        let value = Some(&unit.values[at.index as usize])
            .filter(|value| value.certainty == unit::Certainty::Known)?;
        let owner = world.op(At { index: value.owner, ..at }).strict()?;
        if owner.data.is_label() {
            return Some(Origin::Argument(
                owner.parent()?,
                (at.index - owner.data.values.start) as usize,
            ));
        }
        let region =
            owner.regions().find(|region| region.data.arguments.indices().contains(&at.index));
        Some(region.map_or(Origin::Result(owner), |region| {
            Origin::Argument(owner, (at.index - region.data.arguments.start) as usize)
        }))
    }

    pub fn defining_op(self) -> Option<Op<'a>> {
        if let Origin::Result(op) = self.origin()? { Some(op) } else { None }
    }

    /// The `value` of the constant op that defines it.
    pub fn constant(self) -> Option<Attr<'a>> {
        self.defining_op().filter(|op| op.has_trait("ConstantLike"))?.attr("value")
    }

    /// Whether both are one SSA value; `None` if either is not resolved.
    pub fn is_same(self, other: Value<'a>) -> Option<bool> {
        let resolved = |value: Value<'a>| {
            value.origin()?;
            let own = super::link::Definition {
                unit: value.world.tree.get(value.at.placed).unit.id,
                index: value.at.index,
            };
            if value.is_use {
                value.world.linked.links[value.at.placed as usize].values[value.at.index as usize]
            } else {
                Some(own)
            }
        };
        Some(resolved(self)? == resolved(other)?)
    }
}

impl<'a> Region<'a> {
    /// Its place in the op's definition.
    pub fn group(self) -> usize {
        self.data.group as usize
    }

    /// The span of its `{`.
    pub fn span(self) -> Span {
        self.op.absolute(Span::new(
            self.data.span.start,
            self.data.span.end.min(self.data.span.start + 1),
        ))
    }

    /// From its `{` to its `}`.
    pub fn extent(self) -> Span {
        self.op.absolute(self.data.span)
    }

    /// Whether it has no block at all.
    pub fn is_empty(self) -> bool {
        let is_blank = self.data.children.iter().all(|child| child.unit.statements.is_empty());
        self.data.statements.is_empty()
            && is_blank
            && !self.data.flags.contains(RegionFlags::HAS_ENTRY)
    }

    /// Whether a terminator that is not written is added to it.
    pub fn has_implicit_terminator(self) -> bool {
        self.data.flags.contains(RegionFlags::IMPLICIT_TERMINATOR)
    }

    fn body(self) -> Range<u32> {
        let (world, body) = (self.op.world, self.op.world.tree.body_of(self.data));
        world.read_unit(self.op.at.placed);
        if !body.is_empty() {
            world.read_units(body.clone());
        }
        body
    }

    /// Its ops, loose ones too, and its labels.
    pub fn statements(self) -> impl Iterator<Item = Op<'a>> + use<'a> {
        let Op { world, at, unit, .. } = self.op;
        let inline = unit.siblings(self.data.statements).map(move |index| At { index, ..at });
        inline.chain(world.tree.statements(self.body())).map(|at| world.op(at))
    }

    /// Its last statement, however that was parsed.
    pub fn last_statement(self) -> Option<Op<'a>> {
        let Op { world, at, unit, .. } = self.op;
        let last_of =
            |placed| Some(At { placed, index: world.tree.get(placed).unit.last_statement? });
        let outlined = world.tree.siblings(self.body()).filter_map(last_of).last();
        outlined
            .or_else(|| Some(At { index: unit.siblings(self.data.statements).last()?, ..at }))
            .map(|at| world.op(at))
    }

    /// The terminator that is written at its end.
    pub fn terminator(self) -> Option<Op<'a>> {
        self.last_statement()?.strict().filter(|op| op.has(Traits::TERMINATOR))
    }

    /// The label of its second block.
    pub fn second_block(self) -> Option<Op<'a>> {
        let Op { world, at, unit, .. } = self.op;
        let inline = unit
            .siblings(self.data.statements)
            .skip(1)
            .find(|&index| unit.statements[index as usize].is_label());
        let body = self.body();
        let labelled = world
            .tree
            .siblings(body.clone())
            .filter(|&placed| world.tree.get(placed).unit.has_labels);
        let mut outlined = labelled.flat_map(|placed| world.tree.statements(placed..placed + 1));
        let first = At { placed: body.start, index: 0 };
        let found = inline
            .map(|index| At { index, ..at })
            .or_else(|| outlined.find(|&at| at != first && world.tree.statement(at).is_label()));
        found.map(|at| world.op(at))
    }

    /// The arguments of its entry block; `None` if it has none, or they are not known.
    pub fn arguments(self) -> Option<Values<'a>> {
        if self.is_empty() || self.data.flags.contains(RegionFlags::UNNAMED_ARGUMENTS) {
            return None;
        } else if !self.data.arguments.is_empty() {
            return Some(
                self.data.arguments.indices().map(|index| self.op.value(index, false)).collect(),
            );
        }
        match self.statements().next() {
            Some(first) if first.data.is_label() => Some(first.strict()?.results()),
            // Its label may be what is broken.
            Some(first) if matches!(first.data.head, Head::Junk) => None,
            _ => Some(Values::new()),
        }
    }

    pub fn blocks(self) -> Vec<Block<'a>> {
        let mut blocks: Vec<Block<'a>> = Vec::new();
        for statement in self.statements() {
            match blocks.last_mut() {
                _ if statement.data.is_label() => blocks.push(Block { ops: Vec::new() }),
                Some(last) => last.ops.push(statement),
                None => blocks.push(Block { ops: vec![statement] }),
            }
        }
        if blocks.is_empty() && !self.is_empty() {
            blocks.push(Block { ops: Vec::new() });
        }
        blocks
    }
}

impl<'a> Block<'a> {
    /// The terminator that is written at its end.
    pub fn terminator(&self) -> Option<Op<'a>> {
        self.ops.last()?.strict().filter(|op| op.has(Traits::TERMINATOR))
    }
}
