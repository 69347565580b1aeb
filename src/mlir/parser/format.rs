//! Interprets the format of an op.

use super::{Key, OpParser, Parsed, Parser, Stop};
use crate::ir::{AttrId, TypeId, TypeList};
use crate::mlir::language::OpInfo;
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Flags, NO_GROUP};
use crate::registry::expr::Datum;
use crate::registry::format::{Element, OptionalGroup, Typed, Variable};
use crate::registry::{Arity, Constraint, Presence, Slot, Syntax};

/// Where an element stands. Inside an optional group, an optional attribute must be there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    InGroup,
}

impl<'a> OpParser<'_, 'a> {
    pub(super) fn format(&mut self, elements: &[Element]) -> Parsed<()> {
        self.elements(elements, Place::Top, None)
    }

    fn known(&self) -> Parsed<OpInfo<'a>> {
        self.info.ok_or(Stop::Unknown)
    }

    /// `elided` is a unit attribute that is set, not parsed.
    fn elements(
        &mut self,
        elements: &[Element],
        place: Place,
        elided: Option<Variable>,
    ) -> Parsed<()> {
        for element in elements {
            match (element, elided) {
                (Element::Variable(variable), Some(elided)) if *variable == elided => {
                    let keyword = self.previous;
                    self.set_attr_since(elided, AttrId::UNIT, keyword);
                }
                _ => self.element(element, place)?,
            }
        }
        Ok(())
    }

    fn element(&mut self, element: &Element, place: Place) -> Parsed<()> {
        self.note_element(element);
        match element {
            Element::Literal(literal) if self.eat_word(literal) => Ok(()),
            Element::Literal(literal) => self.expect_word(literal),
            Element::Variable(variable) => self.variable(*variable, place),
            Element::Type(typed) => self.type_directive(*typed, false),
            Element::Qualified(inner) => match **inner {
                Element::Type(typed) => self.type_directive(typed, true),
                Element::Variable(variable @ Variable::Slot(Slot::Attr(index))) => {
                    self.attribute_variable(variable, index, place, true)
                }
                _ => self.element(inner, place),
            },
            Element::FunctionalType(inputs, results) => {
                let (input_types, result_types) = self.signature()?;
                self.push_types(*inputs, &input_types);
                self.push_types(*results, &result_types);
                Ok(())
            }
            Element::AttrDict { keyword: false } => self.attr_dict(),
            Element::AttrDict { keyword: true } => self.attr_dict_with_keyword(),
            Element::PropDict if self.at(Kind::Less) => self.properties(),
            Element::PropDict => Ok(()),
            Element::Operands => {
                for operand in self.operands()? {
                    self.push_use(NO_GROUP, operand, TypeId::UNKNOWN);
                }
                Ok(())
            }
            Element::Regions => self.regions(NO_GROUP),
            Element::Successors => self.successors(NO_GROUP),
            Element::Custom { name, arguments } => {
                let parse = self.known()?.module.find_directive(name).ok_or(Stop::Unknown)?;
                // The project's release may have changed what upstream's directive reads.
                if !self.language.registry().is_reference_release() {
                    self.flags |= Flags::ASSUMED;
                }
                parse(self, arguments)
            }
            Element::Optional(group) => self.optional_group(group),
            Element::Oilist(clauses) => self.clauses(clauses),
            Element::Ref(_) | Element::Code(_) | Element::Params(_) | Element::Struct(_) => {
                Err(Stop::Unknown)
            }
        }
    }

    fn variable(&mut self, variable: Variable, place: Place) -> Parsed<()> {
        let def = self.def();
        match variable {
            Variable::Slot(Slot::Operand(group)) => match &def.operands[group as usize].arity {
                Arity::Optional if !self.at(Kind::Value) => {}
                Arity::One | Arity::Optional => {
                    let operand = self.operand()?;
                    self.push_use(group, operand, TypeId::UNKNOWN);
                }
                Arity::Variadic => {
                    let operands = self.operands()?;
                    self.add_operands(variable, &operands, TypeId::UNKNOWN);
                }
                Arity::Nested(sizes) => {
                    let lists = self.nested_lists(|this| this.operands_in(Kind::LParen))?;
                    let lengths: Vec<_> = lists.iter().map(|list| list.len() as i64).collect();
                    self.add_operands(variable, &lists.concat(), TypeId::UNKNOWN);
                    let lengths = self.context.dense_array_attr(&lengths, TypeId::I32);
                    self.set_attr(sizes.as_str(), lengths);
                }
            },
            Variable::Slot(Slot::Attr(index)) => {
                self.attribute_variable(variable, index, place, false)?
            }
            Variable::Region(group) if def.regions[group as usize].variadic => {
                self.regions(group)?
            }
            Variable::Region(_) => self.region(variable, &[])?,
            Variable::Successor(group) if def.successors[group as usize].variadic => {
                self.successors(group)?
            }
            Variable::Successor(group) => self.successor_in(group)?,
            Variable::Slot(Slot::Result(_)) | Variable::Parameter(_) => return Err(Stop::Unknown),
        }
        Ok(())
    }

    /// `(a, b), (c)`, or nothing.
    fn nested_lists<T>(
        &mut self,
        list: impl FnMut(&mut Parser<'a>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        if self.at(Kind::LParen) {
            Ok(self.parser.separated(list)?.into_vec())
        } else {
            Ok(Vec::new())
        }
    }

    fn regions(&mut self, group: u16) -> Parsed<()> {
        if self.at_region() {
            self.separated(|this| this.custom_region(group, &[])).map(drop)
        } else {
            Ok(())
        }
    }

    fn successors(&mut self, group: u16) -> Parsed<()> {
        if self.at(Kind::Label) {
            self.separated(|this| this.successor_in(group)).map(drop)
        } else {
            Ok(())
        }
    }

    /// The constraint of one of the op's attributes.
    pub fn attribute_constraint(&self, key: impl Key) -> Parsed<&'a Constraint> {
        let info = self.known()?;
        let index = key.position(info.def.attributes.iter().map(|attribute| &attribute.name));
        Ok(info.dialect.constraint(
            index.and_then(|index| info.def.attributes.get(index)).ok_or(Stop::Unknown)?.constraint,
        ))
    }

    /// Parses one of the op's attributes as `$name` in a format would.
    pub fn declared_attr(&mut self, key: impl Key) -> Parsed<()> {
        let index = key
            .position(self.def().attributes.iter().map(|attribute| &attribute.name))
            .ok_or(Stop::Unknown)? as u16;
        self.attribute_variable(Variable::Slot(Slot::Attr(index)), index, Place::InGroup, false)
    }

    /// Sets an attribute that wraps an enum from the bare keyword of a case, and gives that.
    pub fn enum_keyword(&mut self, key: impl Key) -> Parsed<&'a str> {
        let Syntax::AttrBody(name) = &self.attribute_constraint(key)?.syntax else {
            return Err(Stop::Unknown);
        };
        let (def, start) = (self.wrapped_enum(name)?, self.span());
        let (keyword, value) = &def.cases[self.one_of(&def.keywords().collect::<Vec<_>>())?];
        let attr =
            self.context.dialect_attr(name, &[self.context.integer_attr(*value, TypeId::I64)]);
        self.set_attr_since(key, attr, start);
        Ok(keyword)
    }

    fn attribute_variable(
        &mut self,
        variable: Variable,
        index: u16,
        place: Place,
        is_qualified: bool,
    ) -> Parsed<()> {
        let (info, constraint) = (self.known()?, self.attribute_constraint(variable)?);
        let attribute = &info.def.attributes[index as usize];
        let is_optional = place == Place::Top && attribute.presence == Presence::Optional;
        if is_optional && !self.at_field(&constraint.syntax) {
            return Ok(());
        }
        let facts = self.facts(info.module);
        let given =
            constraint.build.as_ref().map(|build| build.evaluate(Datum::Unknown, &facts).as_type());
        let given = given.map(|ty| ty.map_or(TypeId::UNKNOWN, |ty| ty.id));
        self.parse_attr(variable, |parser| match &constraint.syntax {
            Syntax::Enum(def) if !attribute.is_property => {
                parser.enum_attribute(def, given.unwrap_or(TypeId::UNKNOWN), false)
            }
            Syntax::AttrBody(_) | Syntax::DenseArray(_) | Syntax::ForeignAttr
                if is_qualified || is_optional =>
            {
                parser.typed_attribute(given)
            }
            Syntax::Optional(_) if attribute.is_property && parser.eat_word("none") => {
                Ok(AttrId::ABSENT)
            }
            syntax => parser.field(syntax, given),
        })
        .map(drop)
    }

    fn push_types(&mut self, typed: Typed, types: &[TypeId]) {
        self.pending.types.extend(types.iter().map(|&ty| (typed, ty)));
    }

    fn type_directive(&mut self, typed: Typed, is_qualified: bool) -> Parsed<()> {
        let info = self.known()?;
        let group = if let Typed::Slot(slot) = typed { info.def.group(slot) } else { None };
        let types: TypeList = match group.map(|group| (&group.arity, group.constraint)) {
            Some((Arity::One, constraint)) => {
                let syntax = if is_qualified {
                    &Syntax::Type
                } else {
                    &info.dialect.constraint(constraint).syntax
                };
                let ty = self.type_field(syntax)?;
                self.pending.types.push((typed, ty));
                return Ok(());
            }
            Some((Arity::Optional, _)) if !self.at_type() => return Ok(()),
            Some((Arity::Optional, _)) => TypeList::from_slice(&[self.ty()?]),
            Some((Arity::Nested(_), _)) => {
                self.nested_lists(|this| this.list(Kind::LParen, Parser::ty))?.concat().into()
            }
            _ => self.types()?,
        };
        self.push_types(typed, &types);
        Ok(())
    }

    fn is_unit(&self, variable: Variable) -> bool {
        let constraint = matches!(variable, Variable::Slot(Slot::Attr(_)))
            .then(|| self.attribute_constraint(variable).ok());
        constraint.flatten().is_some_and(|constraint| {
            matches!(constraint.syntax, Syntax::UnitAttr | Syntax::UnitProperty)
        })
    }

    fn optional_group(&mut self, group: &OptionalGroup) -> Parsed<()> {
        let (first, rest) = group.then.split_first().ok_or(Stop::Unknown)?;
        let is_taken = match first {
            Element::Literal(literal) => self.eat_word(literal),
            _ => self.leading_element(first)?,
        };
        let elements = if is_taken { rest } else { &group.otherwise };
        if elements.is_empty() {
            return Ok(());
        }
        let elided = group.anchor.filter(|&anchor| self.is_unit(anchor));
        self.elements(elements, Place::InGroup, elided)
    }

    /// Parses the first element of an optional group, if it is there.
    fn leading_element(&mut self, first: &Element) -> Parsed<bool> {
        let before = self.previous;
        match first.variable() {
            Some(variable @ Variable::Slot(Slot::Attr(index))) => {
                let syntax = &self.attribute_constraint(variable)?.syntax;
                if self.at_field(syntax) {
                    self.attribute_variable(variable, index, Place::InGroup, true)?;
                }
            }
            Some(Variable::Region(_)) if !self.at_region() => {}
            Some(Variable::Successor(_)) if !self.at(Kind::Label) => {}
            _ => self.element(first, Place::InGroup)?,
        }
        Ok(self.previous != before)
    }

    fn clauses(&mut self, clauses: &[(Box<str>, Vec<Element>)]) -> Parsed<()> {
        let mut seen = 0u128;
        while let Some(index) = clauses.iter().position(|(keyword, _)| self.at_word(keyword)) {
            let (span, (keyword, elements)) = (self.bump(), &clauses[index]);
            let bit = 1u128.checked_shl(index as u32).unwrap_or(0);
            if seen & bit != 0 {
                return self.fail(span, format!("the `{keyword}` clause is given twice"));
            }
            seen |= bit;
            let lone_unit = if let [Element::Variable(variable)] = elements[..] {
                Some(variable)
            } else {
                None
            };
            self.elements(
                elements,
                Place::Top,
                lone_unit.filter(|&variable| self.is_unit(variable)),
            )?;
        }
        Ok(())
    }
}
