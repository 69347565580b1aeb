//! The names under which definitions are registered, of which no two may be equal.

use rustc_hash::FxHashMap;

use super::finding::{Finding, Spot};
use super::is_op;
use crate::registry::checks::DUPLICATE;
use crate::registry::ods::classes::value_name;
use crate::registry::ods::{op_class, op_name, records, text};
use crate::tablegen::Record;

#[derive(PartialEq, Eq, Hash)]
pub struct Name {
    /// With its article.
    pub kind: &'static str,
    pub text: String,
}

pub fn of(record: Record<'_>) -> Vec<Name> {
    let name = |kind, text| Name { kind, text };
    if is_op(record) {
        vec![name("an op", op_name(record)), name("a C++ class", op_class(record))]
    } else if record.has_field("mnemonic") && record.is_a("AttrOrTypeDef") {
        let kind = if record.is_a("TypeDef") { "a type" } else { "an attribute" };
        value_name(record).map(|full| name(kind, full)).into_iter().collect()
    } else if !text(record, "argument").is_empty() && record.is_a("PassBase") {
        vec![name("a pass", text(record, "argument").to_owned())]
    } else {
        Vec::new()
    }
}

pub fn check_options(pass: Record<'_>, found: &mut Vec<Finding>) {
    let mut seen = FxHashMap::default();
    for (position, option) in records(pass, "options").enumerate() {
        let repeats = ["argument", "cppName"].map(|field| (field, text(option, field)));
        let mut repeats = repeats.into_iter().filter(|(_, name)| !name.is_empty());
        if let Some((_, name)) =
            repeats.find(|key| *seen.entry(*key).or_insert(position) != position)
        {
            let message = format!("this pass has two options named `{name}`");
            found.push(Finding::new(&DUPLICATE, Spot::Field("options"), message));
        }
    }
}
