//! The constraints on an op's attributes, operands and results, and the relations between them.

use rustc_hash::FxHashMap;

use crate::base::Diagnostic;
use crate::ir::{AttrId, Listed, TypeId};
use crate::mlir::checks;
use crate::mlir::language::{OpInfo, Slots};
use crate::mlir::view::Op;
use crate::registry::expr::{Datum, Expr};
use crate::registry::{Constraint, Presence, Relation, Slot};

/// The pairs of a constraint, by address, and a type or attribute that have passed.
#[derive(Default)]
pub struct Memo {
    types: FxHashMap<(usize, TypeId), bool>,
    attrs: FxHashMap<(usize, AttrId), bool>,
}

pub fn check<'a>(op: Op<'a>, info: OpInfo<'a>, memo: &mut Memo) -> Option<()> {
    attributes(op, info, memo)?;
    let uses =
        op.data.uses.of(&op.unit.uses).iter().map(|used| (Slot::Operand(used.group), used.ty));
    let results = op
        .data
        .values
        .of(&op.unit.values)
        .iter()
        .map(|value| (Slot::Result(value.group), value.ty));
    for (slot, ty) in uses.chain(results) {
        let Some(group) = info.def.group(slot) else { continue };
        let (constraint, ty) = (info.dialect.constraint(group.constraint), op.context().ty(ty));
        let fits = || constraint.predicate.holds(Datum::Type(ty), &op.facts(&op)) != Some(false);
        if !*memo.types.entry((address(constraint), ty.id)).or_insert_with(fits) {
            let message = format!(
                "{} of `{}` must be {}, but it is `{ty}`",
                part(info, slot),
                op.name(),
                constraint.description()
            );
            return op.fail_as(&checks::TYPE_CONSTRAINT, op.span(), message);
        }
    }
    info.def.relations.iter().try_for_each(|relation| self::relation(op, info, relation))
}

fn address(constraint: &Constraint) -> usize {
    std::ptr::from_ref(constraint).addr()
}

/// As in "the operand `lhs`".
fn part(info: OpInfo<'_>, slot: Slot) -> String {
    let (noun, index) = match slot {
        Slot::Operand(index) => ("operand", index),
        Slot::Result(index) => ("result", index),
        Slot::Attr(index) => ("attribute", index),
    };
    match info.def.slot_name(slot) {
        "" => format!("{noun} #{index}"),
        "result" | "res" | "results" | "operand" | "operands" => format!("the {noun}"),
        name => format!("the {noun} `{name}`"),
    }
}

fn attributes<'a>(op: Op<'a>, info: OpInfo<'a>, memo: &mut Memo) -> Option<()> {
    for (name, attr, span) in op.attrs() {
        let Some(def) = info.def.attributes.iter().find(|def| def.name == name && !def.is_property)
        else {
            continue;
        };
        let constraint = info.dialect.constraint(def.constraint);
        let fits = || constraint.predicate.holds(Datum::Attr(attr), &op.facts(&op)) != Some(false);
        if !*memo.attrs.entry((address(constraint), attr.id)).or_insert_with(fits) {
            let wanted = constraint.syntax.as_enum().map_or_else(
                || constraint.description(),
                |def| format!("a case of `{}`", def.name),
            );
            let message = format!(
                "the attribute `{name}` of `{}` must be {wanted}, but it is `{attr}`",
                op.name()
            );
            return op.report(
                Diagnostic::new(&checks::ATTRIBUTE_CONSTRAINT, op.span(), message)
                    .related(span, "given here"),
            );
        }
    }
    // Hand-written syntax sets attributes of its own accord, and ours need not keep them all.
    let sets_all = op.is_generic() || info.rules.sets_all_attributes;
    let mut required = info
        .def
        .attributes
        .iter()
        .filter(|def| sets_all && def.presence == Presence::Required && !def.is_property);
    let Some(missing) = required.find(|def| op.attr(&def.name).is_none()) else { return Some(()) };
    let error = Diagnostic::new(
        &checks::MISSING_ATTRIBUTE,
        op.span(),
        format!("`{}` needs the attribute `{}`", op.name(), missing.name),
    );
    let is_near = |(name, ..): &(&str, _, _)| {
        info.def.attribute_index(name).is_none()
            && crate::base::suggest::nearest(name, [&missing.name]).is_some()
    };
    op.report(match op.attrs().find(is_near) {
        Some((name, _, span)) if !name.contains(' ') => {
            let key = crate::base::Span::new(span.start, span.start + name.len() as u32);
            let error = Diagnostic {
                message: format!("{}; is `{name}` a slip for it?", error.message),
                ..error
            };
            error.related(key, "given here")
        }
        _ => error,
    })
}

/// The type of a part, or its types; an attribute stands for its type.
fn type_of<'a>(op: Op<'a>, slot: Slot) -> Option<Datum<'a>> {
    match op.slot(slot)? {
        Datum::Attr(attr) => attr.ty().map(Datum::Type),
        Datum::Null => None,
        other => Some(other),
    }
}

fn shown(datum: &Datum<'_>) -> String {
    match datum {
        Datum::Type(ty) => ty.to_string(),
        Datum::List(items) => format!("({})", Listed(items.iter().map(shown))),
        _ => "?".to_owned(),
    }
}

fn relation<'a>(op: Op<'a>, info: OpInfo<'a>, relation: &'a Relation) -> Option<()> {
    let mismatch = |slot, found: &Datum<'_>, wanted: &Datum<'_>, source| {
        let (found, wanted, slot, source) =
            (shown(found), shown(wanted), part(info, slot), part(info, source));
        let message = format!(
            "{slot} of `{}` is `{found}`, but {source} requires it to be `{wanted}`",
            op.name()
        );
        op.fail_as(&checks::TYPE_MISMATCH, op.span(), message)
    };
    match relation {
        Relation::SameType(slots) => {
            let mut typed = slots.iter().filter_map(|&slot| Some((slot, type_of(op, slot)?)));
            let Some((source, wanted)) = typed.next() else { return Some(()) };
            typed
                .find(|(_, found)| found.same(&wanted) == Some(false))
                .map_or(Some(()), |(slot, found)| mismatch(slot, &found, &wanted, source))
        }
        Relation::Derived { from, to, transform, exact: true } => {
            let Some((source, found)) = type_of(op, *from).zip(type_of(op, *to)) else {
                return Some(());
            };
            let wanted = transform.evaluate(source, &op.facts(&op));
            if found.same(&wanted) == Some(false) {
                mismatch(*to, &found, &wanted, *from)
            } else {
                Some(())
            }
        }
        Relation::Holds { predicate, summary }
            if predicate.holds(Datum::Unknown, &op.facts(&op)) == Some(false) =>
        {
            let rule = if summary.is_empty() {
                rule_of(info, predicate)
            } else {
                format!("requires that {summary}")
            };
            let typed = |slot| {
                Some(format!("`{}` is `{}`", info.def.slot_name(slot), shown(&type_of(op, slot)?)))
            };
            let found: Vec<_> = predicate.slots().into_iter().filter_map(typed).collect();
            let found = if found.is_empty() {
                String::new()
            } else {
                format!(", but {}", found.join(" and "))
            };
            op.fail_as(&checks::TYPE_MISMATCH, op.span(), format!("`{}` {rule}{found}", op.name()))
        }
        _ => Some(()),
    }
}

/// Words for a relation that came with none.
fn rule_of(info: OpInfo<'_>, predicate: &Expr) -> String {
    use crate::registry::expr::{Fact, Operator};
    let last = if let Expr::And(parts) = predicate {
        parts.last().unwrap_or(predicate)
    } else {
        predicate
    };
    let names = predicate
        .slots()
        .into_iter()
        .map(|slot| format!("`{}`", info.def.slot_name(slot)))
        .collect::<Vec<_>>();
    let names =
        if names.is_empty() { "its operands and results".to_owned() } else { names.join(" and ") };
    let Expr::Binary(Operator::Eq, sides) = last else {
        return format!("has a rule on the types of {names}");
    };
    let what = match sides[0] {
        Expr::Get(Fact::Element | Fact::ElementOrSelf, _) => "element type",
        Expr::Get(Fact::Shape, _) | Expr::If(_) => "shape",
        Expr::Get(Fact::Rank, _) => "rank",
        Expr::Get(Fact::ElementCount, _) => "number of elements",
        Expr::Get(Fact::Type, _) => "type",
        _ => return format!("has a rule on the types of {names}"),
    };
    format!("requires {names} to agree in {what}")
}
