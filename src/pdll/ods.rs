//! What an included .td file gives to PDLL: ops, and constraints.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Type;
use crate::base::Diagnostic;
use crate::registry::{Dialect, Docs, ods};
use crate::tablegen::{Evaluation, Record};

pub struct Ods {
    pub dialects: BTreeMap<String, Dialect>,
    pub constraints: FxHashMap<String, OdsConstraint>,
    /// Its first error, with spans in the file itself.
    pub(super) error: Option<Diagnostic>,
    pub(super) missing_includes: Vec<String>,
}

/// A def that PDLL can use as a constraint.
pub struct OdsConstraint {
    /// What it constrains.
    pub ty: Type,
    pub docs: Docs,
}

impl Ods {
    pub fn read(evaluation: &Evaluation) -> Self {
        let named = |record: Record<'_>| Some((record.name().to_owned(), constraint(record)?));
        Self {
            dialects: ods::read_dialects(evaluation, &|_| true),
            constraints: evaluation
                .defs()
                .filter(|it| !it.is_anonymous())
                .filter_map(named)
                .collect(),
            error: evaluation.diagnostics().into_iter().find(Diagnostic::is_error),
            missing_includes: evaluation.missing_includes(),
        }
    }
}

fn constraint(record: Record<'_>) -> Option<OdsConstraint> {
    let ty = match () {
        _ if record.is_a("DeclareInterfaceMethods") => return None,
        _ if record.is_a("Attr") => Type::Attr,
        _ if record.is_a("Type") => Type::Type,
        _ if record.is_a("OpInterface") => Type::Op(None),
        _ => return None,
    };
    Some(OdsConstraint { ty, docs: ods::docs(record) })
}
