//! Checks the definition of a type or an attribute.

use super::finding::{Finding, Spot, brief};
use super::member::{self, Member};
use super::{builder, format};
use crate::registry::checks::{DEFINITION, MEMBER};
use crate::registry::format::rules::{Declared, Role, Signature};
use crate::registry::ods::{flag, text};
use crate::tablegen::Record;

const FIELD: &str = "parameters";

pub fn check(def: Record<'_>, found: &mut Vec<Finding>) {
    let (members, types): (Vec<_>, Vec<_>) = parameters(def, found).into_iter().unzip();
    member::check_clashes(&members, found);
    if found.iter().any(Finding::is_error) {
        return;
    }
    let has_default_builder = !types.is_empty() && !flag(def, "skipDefaultBuilders");
    builder::check(def, has_default_builder.then_some(types), found);
    found.extend(contradiction(def, !members.is_empty()));
    format::check(def, Signature::default(), &members, found);
}

/// Each with its C++ type.
fn parameters<'a>(def: Record<'a>, found: &mut Vec<Finding>) -> Vec<(Member<'a>, &'a str)> {
    let mut parameters = Vec::new();
    for (position, (name, value)) in def.get(FIELD).dag_args().enumerate() {
        let record = value.as_record();
        let has = |field| record.is_some_and(|it| !text(it, field).is_empty());
        let mut refuse = |check, message: &str| {
            found.push(Finding::new(check, Spot::Value(FIELD, vec![position]), message));
        };
        let Some(cpp_type) = value.as_str().or_else(|| record?.get("cppType").as_str()) else {
            let expected = "a C++ type in a string, or a def with a `cppType`";
            refuse(&DEFINITION, &format!("expected {expected}, found {}", brief(value)));
            continue;
        };
        if name.is_none() {
            refuse(&MEMBER, "this parameter needs a name, as in `:$name`");
        } else if matches!(cpp_type, "APInt" | "llvm::APInt" | "::llvm::APInt")
            && !has("comparator")
        {
            refuse(&DEFINITION, "`APInt`s of two widths cannot be compared; use `APIntParameter`");
        }
        let is_self_type = record.is_some_and(|it| it.is_a("AttributeSelfTypeParameter"));
        let declared = Declared {
            name: name.unwrap_or_default(),
            role: if is_self_type { Role::SelfType } else { Role::Parameter },
            may_be_absent: has("defaultValue"),
        };
        parameters.push((Member { declared, field: FIELD, position: Some(position) }, cpp_type));
    }
    parameters
}

fn contradiction(def: Record<'_>, has_parameters: bool) -> Option<Finding> {
    let is_set = |field| def.get(field).as_str().is_some();
    let (has_format, has_code) = (is_set("assemblyFormat"), flag(def, "hasCustomAssemblyFormat"));
    let message = match (is_set("mnemonic"), has_format, has_code) {
        (true, true, true) => "`assemblyFormat` and `hasCustomAssemblyFormat` exclude each other",
        (true, false, false) if has_parameters => {
            "with a mnemonic and parameters, it needs `assemblyFormat` or `hasCustomAssemblyFormat`"
        }
        (false, true, _) | (false, _, true) => "it has a syntax, so it needs a `mnemonic`",
        (_, true, _) if def.get("genAccessors").as_bool() == Some(false) => {
            "`assemblyFormat` needs the accessors that `genAccessors` turns off"
        }
        _ => return None,
    };
    Some(Finding::new(&DEFINITION, Spot::Record, message))
}
