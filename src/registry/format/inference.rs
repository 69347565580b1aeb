//! Plans how the types that a format leaves out follow from those that it has.

use super::{Element, Typed};
use crate::registry::{Arity, Dialect, OpDef, Relation, Slot};

/// One step of the plan: where the type of an operand or result group comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inference {
    pub slot: Slot,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The type of another group or of an attribute. With `FirstAttrDerivedResultType`, a type
    /// attribute gives the type that it holds.
    Same(Slot),
    /// The relation at this index.
    Derived(usize),
    /// The one type that its constraint allows.
    Built,
}

/// The steps, in an order that has each source before its use. A group that is neither in the
/// format nor in the plan is left to C++.
pub fn plan_inference(format: &[Element], op: &OpDef, dialect: &Dialect) -> Vec<Inference> {
    let typed = typed(format);
    let is_known = |slot: &Slot| {
        matches!(slot, Slot::Attr(_)) || typed.iter().any(|typed| typed.covers(*slot))
    };
    let mut known: Vec<_> = op.slots().filter(is_known).collect();
    let mut plan = Vec::new();
    loop {
        let mut missing = op.slots().filter(|slot| !known.contains(slot));
        let built = |slot: Slot| {
            dialect
                .constraint(op.group(slot)?.constraint)
                .build
                .as_ref()
                .map(|_| (slot, Source::Built))
        };
        let next = op
            .slots()
            .filter(|slot| !known.contains(slot))
            .find_map(|slot| Some((slot, related(slot, &known, op)?)));
        let Some((slot, source)) = next.or_else(|| missing.find_map(built)) else { return plan };
        plan.push(Inference { slot, source });
        known.push(slot);
    }
}

fn related(slot: Slot, known: &[Slot], op: &OpDef) -> Option<Source> {
    // A group that may be empty is the last choice, since then it tells nothing.
    let best = |candidates: &mut dyn Iterator<Item = Slot>| {
        let may_be_empty =
            |other: &Slot| op.group(*other).is_some_and(|group| group.arity != Arity::One);
        candidates.filter(|other| known.contains(other)).min_by_key(may_be_empty).map(Source::Same)
    };
    let by_relation =
        op.relations.iter().enumerate().find_map(|(index, relation)| match relation {
            Relation::SameType(slots) if slots.contains(&slot) => best(&mut slots.iter().copied()),
            Relation::Derived { from, to, .. } if *to == slot && known.contains(from) => {
                Some(Source::Derived(index))
            }
            _ => None,
        });
    by_relation.or_else(|| match slot {
        _ if op.has_trait("SameOperandsAndResultType") => {
            best(&mut op.slots().filter(|other| !matches!(other, Slot::Attr(_))))
        }
        Slot::Operand(_) if op.has_trait("SameTypeOperands") => {
            best(&mut op.slots().filter(|other| matches!(other, Slot::Operand(_))))
        }
        Slot::Result(_)
            if op.has_trait("FirstAttrDerivedResultType") && !op.attributes.is_empty() =>
        {
            Some(Source::Same(Slot::Attr(0)))
        }
        _ => None,
    })
}

/// All that a format has type directives for.
pub fn typed(format: &[Element]) -> Vec<Typed> {
    let mut found = Vec::new();
    for element in format {
        element.walk(&mut |element| match *element {
            Element::Type(typed) => found.push(typed),
            Element::FunctionalType(inputs, results) => found.extend([inputs, results]),
            _ => {}
        });
    }
    found
}

impl Typed {
    pub fn covers(self, slot: Slot) -> bool {
        match self {
            Self::Slot(written) => slot == written,
            Self::Operands => matches!(slot, Slot::Operand(_)),
            Self::Results => matches!(slot, Slot::Result(_)),
        }
    }
}
