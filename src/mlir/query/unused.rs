//! Results of pure ops and aliases that nothing uses. Editors fade them; `check` has no use for them.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Query;
use crate::base::{Check, Diagnostic, Severity};
use crate::ir::AttrId;
use crate::mlir::tree::At;
use crate::mlir::unit::{Flags, MentionKind};
use crate::mlir::view::Op;

static VALUE: Check = Check { code: "unused-value", severity: Severity::Hint, doc: "" };
static ALIAS: Check = Check { code: "unused-alias", severity: Severity::Hint, doc: "" };

impl Query<'_> {
    /// This visits the whole document.
    pub fn unused(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for piece in &self.tree.pieces {
            if !piece.clone().any(|placed| self.tree.get(placed).unit.is_tangled) {
                self.unused_values(piece.clone(), &mut found);
                self.unused_aliases(piece.clone(), &mut found);
            }
        }
        found.sort_by_key(|it| it.span);
        found
    }

    fn unused_values(&self, piece: Range<u32>, found: &mut Vec<Diagnostic>) {
        let units = piece.clone().map(|placed| &self.tree.get(placed).unit);
        let mut is_used: Vec<_> = units.map(|unit| vec![false; unit.values.len()]).collect();
        // The names that broken code has, and that may be meant for any value.
        let mut doubtful = FxHashSet::default();
        for placed in piece.clone() {
            let unit = &self.tree.get(placed).unit;
            for (index, used) in (0..).zip(&unit.uses) {
                match self.linked_value(At { placed, index }) {
                    Some(at) => {
                        is_used[(at.placed - piece.start) as usize][at.index as usize] = true
                    }
                    None => drop(doubtful.insert(used.name)),
                }
            }
            let loose = unit.statements.iter().filter(|it| it.flags.contains(Flags::BROKEN));
            doubtful.extend(loose.flat_map(|it| it.values.of(&unit.values)).map(|it| it.name));
        }
        for (placed, is_used) in piece.zip(is_used) {
            let unit = &self.tree.get(placed).unit;
            for (index, statement) in (0..).zip(&unit.statements) {
                let values = statement.values.of(&unit.values);
                if values.is_empty()
                    || statement.values.of(&is_used).contains(&true)
                    || values.iter().any(|value| doubtful.contains(&value.name))
                    || !is_pure(self.op(At { placed, index }))
                {
                    continue;
                }
                found.extend(values.iter().filter(|value| value.count > 0).map(|value| {
                    let message =
                        format!("`{}` is never used", value.name.spelled('%', self.context));
                    Diagnostic::new(&VALUE, self.tree.get(placed).shift.span(value.span), message)
                }));
            }
        }
    }

    fn unused_aliases(&self, piece: Range<u32>, found: &mut Vec<Diagnostic>) {
        let units = piece.map(|placed| self.tree.get(placed));
        let aliases =
            units.clone().flat_map(|here| here.unit.aliases.iter().map(move |it| (here, it)));
        // The names in a broken definition are not known.
        if aliases.clone().any(|(_, alias)| alias.value == AttrId::UNKNOWN) {
            return;
        }
        let mut unused: FxHashSet<_> = aliases.clone().map(|(_, alias)| alias.name).collect();
        for mention in units.flat_map(|here| &here.unit.mentions) {
            if let MentionKind::Alias(name) = mention.kind {
                unused.remove(&name);
            }
        }
        found.extend(aliases.filter(|(_, alias)| unused.contains(&alias.name)).map(
            |(here, alias)| {
                let message = format!("`{}` is never used", alias.name.spelled(self.context));
                Diagnostic::new(&ALIAS, here.shift.span(alias.name_span), message)
            },
        ));
    }
}

/// TableGen's `Pure` stands for these two.
fn is_pure(op: Op<'_>) -> bool {
    op.strict().and_then(|op| op.info).is_some_and(|info| {
        info.def.has_trait("AlwaysSpeculatableImplTrait")
            && info.def.has_trait("MemoryEffectOpInterface")
    })
}
