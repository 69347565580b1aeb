//! What the name at a position refers to.

use super::document::Document;
use super::link::Definition;
use super::tree::At;
use super::unit::{self, Certainty, Head, MentionKind};
use super::view::{Lookup, Op, World};
use crate::base::Span;
use crate::ir::Name;
use crate::registry::ValueKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub span: Span,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Value {
        definition: Span,
        ty: Option<String>,
        definer: Definer,
    },
    Block {
        definition: Span,
    },
    /// `ty` is a function's signature or a global's type.
    Symbol {
        definition: Span,
        op: String,
        ty: Option<String>,
    },
    Alias {
        definition: Span,
        value: String,
    },
    Op(String),
    /// A dialect's type or attribute.
    Def(ValueKind, String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definer {
    /// `name` is that of the result in the op's definition.
    Result { op: String, index: u32, name: Option<String> },
    /// An argument of a block in `op`.
    Argument { op: String, index: u32 },
}

impl Document {
    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        let world = self.world();
        // A cursor between two names belongs to the one that starts there.
        let mentions =
            self.tree.units_at(offset).flat_map(|placed| self.mentions_in(&world, placed, offset));
        mentions.min_by_key(|mention| mention.span.end == offset)
    }

    fn mentions_in<'a>(&'a self, world: &'a World<'a>, placed: u32, offset: u32) -> Vec<Mention> {
        let (here, links) = (self.tree.get(placed), &self.linked.links[placed as usize]);
        let (unit, local) = (&*here.unit, here.shift.undo(offset));
        let op = |index| world.op(At { placed, index });
        let mut found = Vec::new();
        let mut add = |span: Span, target: &dyn Fn() -> Option<Target>| {
            if span.touches(local) {
                found
                    .extend(target().map(|target| Mention { span: here.shift.span(span), target }));
            }
        };
        let named_values = || (0..).zip(&unit.values).filter(|(_, value)| value.count > 0);
        for (index, value) in
            named_values().filter(|(_, value)| value.certainty != Certainty::Possible)
        {
            add(value.span, &|| Some(self.value_target(world, At { placed, index })));
        }
        for (used, link) in unit.uses.iter().zip(&links.values) {
            add(used.span, &|| Some(self.value_target(world, self.locate((*link)?)?)));
        }
        for (index, value) in
            named_values().filter(|(_, value)| value.certainty == Certainty::Possible)
        {
            add(value.span, &|| Some(self.value_target(world, At { placed, index })));
        }
        for (successor, link) in unit.successors.iter().zip(&links.labels) {
            add(successor.span, &|| {
                Some(Target::Block { definition: world.op(self.locate((*link)?)?).span() })
            });
        }
        for symbol in &unit.symbols {
            add(symbol.span, &|| Some(symbol_target(op(symbol.statement))));
        }
        for alias in &unit.aliases {
            add(alias.name_span, &|| self.alias_target(placed, alias.name));
        }
        for (index, statement) in (0..).zip(&unit.statements) {
            add(statement.name, &|| match statement.head {
                Head::Label(_) => Some(Target::Block { definition: op(index).span() }),
                Head::Op(_) => Some(Target::Op(op(index).name().to_owned())),
                Head::Foreign(_) | Head::Junk => None,
            });
        }
        for mention in &unit.mentions {
            add(mention.span, &|| match mention.kind {
                MentionKind::Def(kind, name) => {
                    Some(Target::Def(kind, self.context.text(name).to_owned()))
                }
                MentionKind::Alias(name) => self.alias_target(placed, name),
                MentionKind::Symbol(reference, depth) => {
                    let user = unit
                        .statements
                        .iter()
                        .rposition(|statement| statement.span.covers(mention.span));
                    let path =
                        self.context.attr(reference).symbol_path()?.get(..=depth as usize)?;
                    self.find_symbol(world, user.map(|index| op(index as u32)), placed, path)
                        .map(symbol_target)
                }
            });
        }
        found
    }

    /// Ops decide in C++ where to look, so navigation tries the op itself and every table around it.
    fn find_symbol<'a>(
        &self,
        world: &'a World<'a>,
        user: Option<Op<'a>>,
        placed: u32,
        path: &[Name],
    ) -> Option<Op<'a>> {
        let first = self.tree.statements(self.tree.piece_of(placed)).next();
        let from = user.or(first.map(|at| world.op(at)))?;
        let mut tables = user.into_iter().flat_map(Op::ancestors).map(Some).chain([None, user]);
        tables.find_map(|table| {
            if let Lookup::Found(op) = from.find_in_table(table, path) { Some(op) } else { None }
        })
    }

    fn locate(&self, definition: Definition) -> Option<At> {
        Some(At { placed: self.tree.index_of(definition.unit)?, index: definition.index })
    }

    fn value_target<'a>(&'a self, world: &'a World<'a>, at: At) -> Target {
        let value: &unit::Value = &self.tree.get(at.placed).unit.values[at.index as usize];
        let owner = world.op(At { index: value.owner, ..at });
        let position = |values: unit::Slice| {
            values.indices().contains(&at.index).then(|| at.index - values.start)
        };
        let definer = match position(owner.data.values) {
            Some(index) if owner.data.is_label() => {
                Definer::Argument { op: owner.any_parent().map_or("", Op::name).to_owned(), index }
            }
            Some(index) => {
                let group = owner.info.and_then(|info| info.def.results.get(value.group as usize));
                let name = group.map(|group| group.name.clone()).filter(|name| !name.is_empty());
                Definer::Result { op: owner.name().to_owned(), index, name }
            }
            None => {
                let index = owner
                    .data
                    .regions
                    .of(&owner.unit.regions)
                    .iter()
                    .find_map(|region| position(region.arguments));
                Definer::Argument { op: owner.name().to_owned(), index: index.unwrap_or(0) }
            }
        };
        let ty = self.context.ty(value.ty).known().map(|ty| ty.to_string());
        Target::Value { definition: owner.absolute(value.span), ty, definer }
    }

    fn alias_target(&self, placed: u32, name: Name) -> Option<Target> {
        self.tree.siblings(self.tree.piece_of(placed)).find_map(|placed| {
            let placed = self.tree.get(placed);
            let alias = placed.unit.aliases.iter().find(|alias| alias.name == name)?;
            Some(Target::Alias {
                definition: placed.shift.span(alias.name_span),
                value: self.context.attr(alias.value).to_string(),
            })
        })
    }
}

fn symbol_target(op: Op<'_>) -> Target {
    Target::Symbol {
        definition: op.attr_span("sym_name"),
        op: op.name().to_owned(),
        ty: symbol_type(op),
    }
}

/// The first type among a symbol's attributes, such as a function's signature.
pub(super) fn symbol_type(op: Op<'_>) -> Option<String> {
    op.attrs().find_map(|(_, attr, _)| attr.as_type()).map(|ty| ty.to_string())
}
