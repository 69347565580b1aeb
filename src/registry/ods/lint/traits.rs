//! Checks the traits of an op, and reads what they say of its types.

use super::finding::{Finding, Spot};
use super::member::{Member, accessor};
use crate::base::suggest;
use crate::registry::checks::TRAITS;
use crate::registry::format::rules::Signature;
use crate::registry::ods::{records, text, trait_name};
use crate::tablegen::Record;

pub fn check(traits: &[Record<'_>], members: &[Member<'_>], found: &mut Vec<Finding>) {
    let operands: Vec<_> = members.iter().filter(|member| member.is_operand()).collect();
    let results: Vec<_> = members.iter().filter(|member| member.is_result()).collect();
    found.extend(check_sizes(traits, &operands, "Operand"));
    found.extend(check_sizes(traits, &results, "Result"));
    if has(traits, "SameOperandsAndResultType") && operands.is_empty() && has_fixed_number(&results)
    {
        let message = "`SameOperandsAndResultType` needs an operand to take the type from";
        found.push(Finding::new(&TRAITS, Spot::Record, message));
    }
    check_order(traits, found);
    check_names(traits, members, found);
}

/// What the format's rules need to know, but for the variables.
pub fn signature<'a>(traits: &[Record<'a>], members: &[Member<'a>]) -> Signature<'a> {
    let mut signature = Signature { is_op: true, ..Signature::default() };
    for &applied in traits {
        match linked_names(applied)[..] {
            ref all if applied.is_a("AllTypesMatch") => {
                let pairs = all.iter().flat_map(|from| all.iter().map(move |to| (*from, *to)));
                signature.type_sources.extend(pairs);
            }
            [from, to] => signature.type_sources.push((from, to)),
            _ => {}
        }
        signature.has_one_operand_type |= applied.name() == "SameTypeOperands";
        signature.has_one_type |= applied.name() == "SameOperandsAndResultType";
    }
    // Where `mlir-tblgen` writes the inference itself, the parser does not call it.
    let results: Vec<_> = members.iter().filter(|member| member.is_result()).collect();
    let is_generated = signature.has_one_type
        && has_fixed_number(&results)
        && members.iter().any(|it| it.is_operand() && !it.declared.may_be_absent);
    signature.infers_result_types = has(traits, "InferTypeOpInterface") && !is_generated;
    signature
}

fn has(traits: &[Record<'_>], name: &str) -> bool {
    traits.iter().any(|applied| trait_name(*applied).is_some_and(|(own, _)| own == name))
}

fn has_fixed_number(members: &[&Member<'_>]) -> bool {
    !members.is_empty() && members.iter().all(|member| !member.declared.may_be_absent)
}

/// The members whose types a trait ties together, the source first.
fn linked_names(applied: Record<'_>) -> Vec<&str> {
    if applied.is_a("AllTypesMatch") {
        applied.get("values").items().filter_map(|name| name.as_str()).collect()
    } else if applied.is_a("TypesMatchWith") {
        vec![text(applied, "lhs"), text(applied, "rhs")]
    } else if applied.is_a("ShapedTypeMatchesElementCountAndTypes") {
        vec![text(applied, "shaped"), text(applied, "elements")]
    } else {
        Vec::new()
    }
}

fn check_sizes(traits: &[Record<'_>], members: &[&Member<'_>], kind: &str) -> Option<Finding> {
    let (listed, equal) = (format!("AttrSized{kind}Segments"), format!("SameVariadic{kind}Size"));
    let noun = kind.to_lowercase();
    let variadic: Vec<_> = members.iter().filter(|it| it.declared.may_be_absent).collect();
    let message = match (variadic.len(), has(traits, &listed), has(traits, &equal)) {
        (2.., false, false) => format!(
            "with several variadic or optional {noun}s, an op needs the trait `{listed}` or `{equal}`"
        ),
        (..2, true, _) => format!("`{listed}` needs at least two variadic or optional {noun}s"),
        (_, true, true) => format!("`{listed}` and `{equal}` exclude each other"),
        _ => return None,
    };
    let related =
        |finding: Finding, member: &&&Member<'_>| finding.related(member.spot(), "its size varies");
    Some(variadic.iter().fold(Finding::new(&TRAITS, Spot::Record, message), related))
}

fn check_order(traits: &[Record<'_>], found: &mut Vec<Finding>) {
    let label = |it: Record<'_>| match trait_name(it) {
        Some((name, _)) if it.is_anonymous() => name.to_owned(),
        _ => it.name().to_owned(),
    };
    for (position, &applied) in traits.iter().enumerate() {
        // The bases of an interface count as coming before it, but are listed after it.
        let has_bases = records(applied, "baseInterfaces").next().is_some();
        let earlier = if has_bases { traits } else { &traits[..position] };
        let mut needed = records(applied, "dependentTraits");
        if let Some(missing) = needed.find(|needed| earlier.iter().all(|it| it.id() != needed.id()))
        {
            let message =
                format!("the trait `{}` needs `{}` before it", label(applied), label(missing));
            found.push(Finding::new(&TRAITS, Spot::Record, message));
        }
    }
}

/// A trait may name any C++ method, so only a slip from the name of a member is reported.
fn check_names(traits: &[Record<'_>], members: &[Member<'_>], found: &mut Vec<Finding>) {
    const OF_EVERY_OP: [&str; 4] = ["operand", "operands", "result", "results"];
    let declared = || members.iter().map(|member| member.declared.name).filter(|it| !it.is_empty());
    for name in traits.iter().flat_map(|applied| linked_names(*applied)) {
        let is_known = OF_EVERY_OP.contains(&name)
            || declared().any(|own| own == name || accessor(own) == accessor(name));
        if let Some(nearest) = (!is_known).then(|| suggest::nearest(name, declared())).flatten() {
            let message = format!("a trait names `{name}`, which is no argument or result");
            let finding = Finding::new(&TRAITS, Spot::Record, message);
            found.push(finding.suggesting(Some(nearest.to_owned())).overlooked());
        }
    }
}
