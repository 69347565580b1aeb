//! Finds what `mlir-tblgen` would refuse in the records of one file.

mod builder;
mod finding;
mod format;
mod member;
mod name;
mod op;
mod pattern;
mod traits;
mod value;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::Diagnostic;
use crate::tablegen::{Evaluation, Record, RecordKey};
use finding::{Finding, Report};
use name::Name;

/// What was found in each record, in a form that outlives edits to other statements.
#[derive(Default)]
pub struct Lint {
    records: FxHashMap<RecordKey, Arc<Checked>>,
    checked_count: usize,
}

struct Checked {
    names: Vec<Name>,
    /// `None` for a record of another file.
    findings: Option<Vec<Finding>>,
}

impl Lint {
    /// Checks the records that the file at `path` defines, but for those that `previous` has.
    pub fn run(
        evaluation: &Evaluation,
        path: &Arc<Path>,
        previous: Option<&Self>,
    ) -> (Self, Vec<Diagnostic>) {
        let mut lint = Self::default();
        // Without this, a file of LLVM's would pay for a look at each of its records.
        if !["Dialect", "PassBase"].iter().any(|class| evaluation.has_class(class)) {
            return (lint, Vec::new());
        }
        lint.records.reserve(previous.map_or(0, |previous| previous.records.len()));
        let is_own = evaluation.defined_in(path);
        let mut records = Vec::new();
        for record in evaluation.defs().filter(|record| !record.is_instance()) {
            let (key, is_own) = (record.key(), is_own(record));
            let known = previous.and_then(|previous| previous.records.get(&key));
            let known = known.filter(|known| known.findings.is_some() == is_own);
            let checked = known.cloned().unwrap_or_else(|| {
                lint.checked_count += usize::from(is_own);
                let findings = is_own.then(|| findings(record));
                Arc::new(Checked { names: name::of(record), findings })
            });
            if !checked.names.is_empty() || checked.findings.is_some() {
                records.push((record, checked.clone()));
            }
            lint.records.insert(key, checked);
        }
        (lint, report(&records, path))
    }

    /// How many records were checked rather than reused.
    pub fn checked_records(&self) -> usize {
        self.checked_count
    }
}

/// Other users of TableGen have classes of these names too, so a field decides.
fn findings(record: Record<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    if is_op(record) {
        op::check(record, &mut found);
    } else if record.is_a("AttrOrTypeDef") {
        value::check(record, &mut found);
        // These stand among ops, in files that `-gen-op-defs` accepts whatever their format is.
        if record.is_a("EnumAttr") {
            found = found.into_iter().map(Finding::overlooked).collect();
        }
    } else if record.has_field("sourcePattern") && record.is_a("Pattern") {
        pattern::check(record, &mut found);
    } else if record.is_a("PassBase") {
        name::check_options(record, &mut found);
    }
    found
}

fn is_op(record: Record<'_>) -> bool {
    record.has_field("opDialect") && record.is_a("Op")
}

fn report(records: &[(Record<'_>, Arc<Checked>)], path: &Arc<Path>) -> Vec<Diagnostic> {
    let mut report = Report::new(path);
    let mut owners = FxHashMap::default();
    for (record, checked) in records {
        checked.findings.iter().flatten().for_each(|finding| report.add(*record, finding));
        for name in &checked.names {
            let first: Record<'_> = *owners.entry(name).or_insert(*record);
            if first.id() != record.id() && checked.findings.is_some() {
                report.add_duplicate(*record, first, name);
                break;
            }
        }
    }
    report.finish()
}
