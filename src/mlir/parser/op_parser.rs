//! What the syntax of one op, declarative or hand-written, builds the op with.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use smallvec::SmallVec;

use super::{AffineOperands, Checkpoint, Cursor, Parsed, Parser};
use crate::base::Span;
use crate::ir::{Attr, AttrId, Name, Type, TypeId, TypeList};
use crate::mlir::language::OpInfo;
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Flags, Local, NO_GROUP, NamedAttr, Region, Successor, Use};
use crate::registry::format::{Element, Typed, Variable};
use crate::registry::{OpDef, Slot};

/// A value as written, before it has a type.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub span: Span,
    pub name: Local,
    pub number: u32,
}

pub type Operands = SmallVec<[Operand; 4]>;

/// An argument of an entry block that the op's own syntax names.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub operand: Operand,
    pub ty: TypeId,
}

impl Operand {
    pub fn typed(self, ty: TypeId) -> Argument {
        Argument { operand: self, ty }
    }
}

/// The parts of the ops that are being parsed, innermost last.
#[derive(Default)]
pub(super) struct Pending {
    pub uses: Vec<Use>,
    /// Types of operands that were written apart from them, and of all results.
    pub types: Vec<(Typed, TypeId)>,
    pub attrs: Vec<NamedAttr>,
    pub regions: Vec<Region>,
    pub successors: Vec<Successor>,
}

/// Lengths of the lists in [`Pending`].
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub uses: usize,
    pub types: usize,
    pub attrs: usize,
    pub regions: usize,
    pub successors: usize,
}

impl Pending {
    pub fn marks(&self) -> Marks {
        Marks {
            uses: self.uses.len(),
            types: self.types.len(),
            attrs: self.attrs.len(),
            regions: self.regions.len(),
            successors: self.successors.len(),
        }
    }

    pub fn truncate(&mut self, marks: Marks) {
        self.uses.truncate(marks.uses);
        self.types.truncate(marks.types);
        self.attrs.truncate(marks.attrs);
        self.regions.truncate(marks.regions);
        self.successors.truncate(marks.successors);
    }
}

/// A [`Parser`] inside one op. The parts may be added in any order.
pub struct OpParser<'p, 'a> {
    pub(super) parser: &'p mut Parser<'a>,
    pub(super) info: Option<OpInfo<'a>>,
    /// Its place among the unit's statements.
    pub(super) index: u32,
    pub(super) name: Span,
    /// Its indentation, if it starts its line.
    pub(super) indent: Option<u32>,
    pub(super) flags: Flags,
    pub(super) base: Marks,
    /// Where loose parsing takes over after a failure: after the name, or the latest region.
    pub(super) fallback: (Checkpoint, Marks),
}

impl<'a> Deref for OpParser<'_, 'a> {
    type Target = Parser<'a>;

    fn deref(&self) -> &Parser<'a> {
        self.parser
    }
}

impl DerefMut for OpParser<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.parser
    }
}

impl<'a> Cursor<'a> for OpParser<'_, 'a> {
    fn parser(&mut self) -> &mut Parser<'a> {
        self.parser
    }
}

/// Picks a part of an op: its name in the definition, its position among the parts of its kind,
/// or an argument of a custom directive.
pub trait Key: Copy {
    fn position<'n>(self, names: impl Iterator<Item = &'n String>) -> Option<usize>;

    /// The operand group, result group or attribute.
    fn slot(self, _def: &OpDef) -> Option<Slot> {
        None
    }

    /// An attribute may be set that the definition does not have.
    fn attribute_name<'d>(self, def: &'d OpDef) -> Option<&'d str>
    where
        Self: 'd,
    {
        Some(
            &def.attributes
                .get(self.position(def.attributes.iter().map(|attribute| &attribute.name))?)?
                .name,
        )
    }
}

impl Key for &str {
    fn position<'n>(self, mut names: impl Iterator<Item = &'n String>) -> Option<usize> {
        names.position(|name| name == self)
    }

    fn slot(self, def: &OpDef) -> Option<Slot> {
        def.slot(self)
    }

    fn attribute_name<'d>(self, _: &'d OpDef) -> Option<&'d str>
    where
        Self: 'd,
    {
        Some(self)
    }
}

impl Key for usize {
    fn position<'n>(self, mut names: impl Iterator<Item = &'n String>) -> Option<usize> {
        names.nth(self).map(|_| self)
    }
}

impl Key for Variable {
    fn position<'n>(self, _: impl Iterator<Item = &'n String>) -> Option<usize> {
        let (Self::Slot(Slot::Operand(index) | Slot::Result(index) | Slot::Attr(index))
        | Self::Region(index)
        | Self::Successor(index)
        | Self::Parameter(index)) = self;
        Some(index as usize)
    }

    fn slot(self, _: &OpDef) -> Option<Slot> {
        if let Self::Slot(slot) = self { Some(slot) } else { None }
    }
}

impl Key for &Element {
    fn position<'n>(self, names: impl Iterator<Item = &'n String>) -> Option<usize> {
        self.variable()?.position(names)
    }

    fn slot(self, def: &OpDef) -> Option<Slot> {
        self.variable()?.slot(def)
    }
}

impl Parser<'_> {
    /// `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Parsed<Operand> {
        self.note(|notes| notes.wants_value = true);
        let token = self.spelling();
        let span = self.expect(Kind::Value)?;
        let name = Local::new(&token[1..], self.context);
        if !self.at(Kind::Hash) {
            return Ok(Operand { span, name, number: 0 });
        }
        match self.spelling()[1..].parse() {
            Ok(number) => Ok(Operand { span: span.to(self.bump()), name, number }),
            // An alias may follow an op that ends with a value.
            Err(_) => Ok(Operand { span, name, number: 0 }),
        }
    }

    /// Values with commas between them, or none.
    pub fn operands(&mut self) -> Parsed<Operands> {
        self.note(|notes| notes.wants_value = true);
        if self.at(Kind::Value) { self.separated(Self::operand) } else { Ok(Operands::new()) }
    }

    /// Values in the brackets that `open` starts.
    pub fn operands_in(&mut self, open: Kind) -> Parsed<Operands> {
        self.list(open, Self::operand)
    }

    /// The name of an argument, which cannot have a result number, and perhaps a location.
    pub fn argument_name(&mut self) -> Parsed<Operand> {
        let token = self.spelling();
        let span = self.expect(Kind::Value)?;
        self.trailing_location()?;
        Ok(Operand { span, name: Local::new(&token[1..], self.context), number: 0 })
    }

    /// `%name: type`, and perhaps a location.
    pub fn argument(&mut self) -> Parsed<Argument> {
        let argument = self.argument_name()?.typed(self.colon_type()?);
        self.trailing_location()?;
        Ok(argument)
    }
}

impl<'a> OpParser<'_, 'a> {
    pub fn def(&self) -> &'a OpDef {
        static NONE: LazyLock<OpDef> = LazyLock::new(OpDef::default);
        self.info.map_or_else(|| &*NONE, |info| info.def)
    }

    /// The span of the op's name.
    pub fn name_span(&self) -> Span {
        self.name
    }

    /// A part that the definition lacks means that it is of another release than the syntax.
    pub(super) fn group<'n>(
        &mut self,
        key: impl Key,
        names: impl Iterator<Item = &'n String>,
    ) -> u16 {
        if self.info.is_none() {
            return NO_GROUP;
        }
        key.position(names).map_or_else(
            || {
                self.flags |= Flags::LOOSE;
                NO_GROUP
            },
            |index| index as u16,
        )
    }

    pub(super) fn push_use(
        &mut self,
        group: u16,
        Operand { span, name, number }: Operand,
        ty: TypeId,
    ) {
        self.pending.uses.push(Use { span, name, number, ty, group });
    }

    /// Adds operands that all have the type `ty`. With `TypeId::UNKNOWN`, their types may follow
    /// through [`Self::add_types`] or from the format.
    pub fn add_operands(&mut self, key: impl Key, operands: &[Operand], ty: TypeId) {
        let group = self.group(key, self.def().operands.iter().map(|group| &group.name));
        for &operand in operands {
            self.push_use(group, operand, ty);
        }
    }

    pub fn add_operand(&mut self, key: impl Key, operand: Operand, ty: TypeId) {
        self.add_operands(key, &[operand], ty);
    }

    /// Uses a value that is not an operand of the op, but of one that its syntax implies.
    pub fn add_inner_use(&mut self, operand: Operand, ty: TypeId) {
        self.push_use(NO_GROUP, operand, ty);
    }

    /// Adds operands with one type each, and fails if the numbers differ.
    pub fn add_typed_operands(
        &mut self,
        key: impl Key,
        operands: &[Operand],
        types: &[TypeId],
    ) -> Parsed<()> {
        if operands.len() != types.len() {
            return Err(self
                .type_count_error(operands.iter().map(|operand| operand.span), types.len())
                .into());
        }
        for (&operand, &ty) in operands.iter().zip(types) {
            self.add_operand(key, operand, ty);
        }
        Ok(())
    }

    /// Parses `%a, %b : type, type`, or nothing, and gives the types.
    pub fn operands_with_types(&mut self, key: impl Key) -> Parsed<TypeList> {
        let operands = self.operands()?;
        let types = if operands.is_empty() {
            TypeList::new()
        } else {
            self.expect(Kind::Colon).and_then(|_| self.types())?
        };
        self.add_typed_operands(key, &operands, &types)?;
        Ok(types)
    }

    /// Adds the values of affine expressions: dimensions, then symbols.
    pub fn add_affine_operands(&mut self, key: impl Key, operands: &AffineOperands) {
        self.add_operands(key, &operands.dims, TypeId::INDEX);
        self.add_operands(key, &operands.symbols, TypeId::INDEX);
        for &repeat in &operands.repeats {
            self.push_use(NO_GROUP, repeat, TypeId::UNKNOWN);
        }
    }

    pub fn add_results(&mut self, key: impl Key, types: &[TypeId]) {
        let group = self.group(key, self.def().results.iter().map(|group| &group.name));
        self.pending.types.extend(types.iter().map(|&ty| (Typed::Slot(Slot::Result(group)), ty)));
    }

    /// Gives types to a group of operands or results, as `type($group)` does.
    pub fn add_types(&mut self, key: impl Key, types: &[TypeId]) {
        match key.slot(self.def()) {
            Some(slot) => {
                self.pending.types.extend(types.iter().map(|&ty| (Typed::Slot(slot), ty)))
            }
            None => self.flags |= Flags::LOOSE,
        }
    }

    /// The types that a group of operands or results has been given so far.
    pub fn types_of(&self, key: impl Key) -> TypeList {
        let Some(slot) = key.slot(self.def()) else { return TypeList::new() };
        let written = self.pending.types[self.base.types..]
            .iter()
            .filter(|(typed, _)| *typed == Typed::Slot(slot));
        let types: TypeList = written.map(|&(_, ty)| ty).collect();
        let uses = self.pending.uses[self.base.uses..]
            .iter()
            .filter(|used| Slot::Operand(used.group) == slot);
        if types.is_empty() { uses.map(|used| used.ty).collect() } else { types }
    }

    /// The first of [`Self::types_of`], if it is known.
    pub fn type_of(&self, key: impl Key) -> Option<Type<'a>> {
        self.context.ty(*self.types_of(key).first()?).known()
    }

    /// Sets an attribute that was written from `start` up to here.
    pub fn set_attr_since(&mut self, key: impl Key, value: AttrId, start: Span) {
        match key.attribute_name(self.def()) {
            Some(name) => {
                let attr =
                    NamedAttr { name: self.context.name(name), value, span: self.since(start) };
                self.pending.attrs.push(attr);
            }
            None => self.flags |= Flags::LOOSE,
        }
    }

    /// Sets an attribute, which messages will place at the op's name.
    pub fn set_attr(&mut self, key: impl Key, value: AttrId) {
        let (count, name) = (self.pending.attrs.len(), self.name);
        self.set_attr_since(key, value, name);
        self.pending.attrs[count..].iter_mut().for_each(|attr| attr.span = name);
    }

    /// Sets an attribute to what `parse` reads.
    pub fn parse_attr(
        &mut self,
        key: impl Key,
        parse: impl FnOnce(&mut Parser<'a>) -> Parsed<AttrId>,
    ) -> Parsed<Attr<'a>> {
        let start = self.span();
        let value = parse(self)?;
        self.set_attr_since(key, value, start);
        Ok(self.context.attr(value))
    }

    /// Takes a keyword, if it is there, and then sets a unit attribute.
    pub fn eat_flag(&mut self, keyword: &str, key: impl Key) -> bool {
        let (start, found) = (self.span(), self.eat_word(keyword));
        if found {
            self.set_attr_since(key, AttrId::UNIT, start);
        }
        found
    }

    /// An attribute that has been set.
    pub fn attr(&self, key: impl Key) -> Option<Attr<'a>> {
        Some(
            self.context
                .attr(self.attr_named(self.context.name(key.attribute_name(self.def())?))?.value),
        )
    }

    pub(super) fn attr_named(&self, name: Name) -> Option<&NamedAttr> {
        self.pending.attrs[self.base.attrs..].iter().rfind(|attr| attr.name == name)
    }

    /// A dictionary of attributes, if there is one.
    #[inline]
    pub fn attr_dict(&mut self) -> Parsed<()> {
        if self.at(Kind::LBrace) { self.required_attr_dict() } else { Ok(()) }
    }

    pub fn required_attr_dict(&mut self) -> Parsed<()> {
        let entries = self.dictionary()?;
        self.pending.attrs.extend(entries);
        Ok(())
    }

    /// `attributes {...}`, if it is there.
    pub fn attr_dict_with_keyword(&mut self) -> Parsed<()> {
        if self.eat_word("attributes") { self.attr_dict() } else { Ok(()) }
    }

    /// `^name`.
    pub fn successor(&mut self, key: impl Key) -> Parsed<()> {
        let group = self.group(key, self.def().successors.iter().map(|successor| &successor.name));
        self.successor_in(group)
    }

    pub(super) fn successor_in(&mut self, group: u16) -> Parsed<()> {
        let token = self.spelling();
        let span = self.expect(Kind::Label)?;
        let successor =
            Successor { span, name: Local::new(&token[1..], self.context), group, arguments: None };
        self.pending.successors.push(successor);
        Ok(())
    }

    /// `^name` or `^name(%a : type)`; gives the number of operands.
    pub fn successor_with_operands(
        &mut self,
        successor: impl Key,
        operands: impl Key,
    ) -> Parsed<usize> {
        self.successor(successor)?;
        if self.at(Kind::LParen) {
            Ok(self.within(Kind::LParen, |this| this.operands_with_types(operands))?.len())
        } else {
            Ok(0)
        }
    }

    /// As [`Parser::separated`], for items that add to the op.
    pub fn separated<T>(
        &mut self,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<SmallVec<[T; 4]>> {
        super::separated(self, item)
    }

    /// As [`Parser::list`], for items that add to the op.
    pub fn list<T>(
        &mut self,
        open: Kind,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<SmallVec<[T; 4]>> {
        super::list(self, open, item)
    }

    /// As [`Parser::within`], for something that adds to the op.
    pub fn within<T>(
        &mut self,
        open: Kind,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        super::within(self, open, inner)
    }
}
