//! The ops and dialects that can be named at the cursor.

use rustc_hash::FxHashSet;

use super::candidates::{Candidate, matches};
use super::prefix::Prefix;
use super::synopsis::snippet;
use super::{NameKind, Query};
use crate::mlir::language::DefaultDialect;
use crate::mlir::unit::Head;
use crate::registry::{OpDef, dialect_of};

impl Query<'_> {
    /// `is_custom` unless the name is in quotes.
    pub(super) fn op_candidates(&self, prefix: &Prefix<'_>, is_custom: bool) -> Vec<Candidate> {
        let (typed, registry) = (prefix.typed.as_str(), self.language.registry());
        let (used, mut found) = (self.nearby_ops(prefix), Vec::new());
        let mut add = |label: &str, name: &str| {
            found.extend(matches(typed, label).then(|| self.op_candidate(label, name, is_custom)));
        };
        if let (DefaultDialect::Known(index), true) =
            (self.default_dialect(prefix.place), is_custom)
        {
            self.language.dialect(index).0.ops.iter().for_each(|op| add(mnemonic(op), &op.name));
        }
        used.iter().for_each(|name| add(name, name));
        let meant = self.meant_dialects(typed).into_iter().filter_map(|it| registry.dialect(it));
        meant.flat_map(|dialect| &dialect.ops).for_each(|op| add(&op.name, &op.name));
        // The dialects in use are loaded already, so `addi` can find `arith.addi`.
        let mut loaded: Vec<_> = used.iter().map(|name| dialect_of(name)).collect();
        loaded.sort_unstable();
        loaded.dedup();
        let others =
            loaded.into_iter().filter_map(|it| registry.dialect(it)).flat_map(|it| &it.ops);
        let others = others.filter(|op| !typed.is_empty() && mnemonic(op).starts_with(typed));
        others.for_each(|op| add(&op.name, &op.name));
        found.extend(self.dialects("", typed));
        found.sort_by_key(|it| !it.label.starts_with(typed));
        found
    }

    fn op_candidate(&self, label: &str, name: &str, is_custom: bool) -> Candidate {
        let plain = Candidate::new(label, NameKind::Op);
        let Some(info) = self.language.find_op(name) else { return plain };
        let snippet = is_custom.then(|| snippet(info, label)).flatten();
        Candidate { snippet, ..plain.detailed(info.def.docs.summary.trim()).registered(name) }
    }

    /// The ops around the cursor, which are all that is known of an unknown dialect.
    fn nearby_ops(&self, prefix: &Prefix<'_>) -> Vec<&str> {
        // The half-typed name is an unknown op too.
        let own = self.place(prefix.word.end + 1).and_then(|place| place.statement);
        let own = own.filter(|op| op.info.is_none() && op.span().touches(prefix.word.end));
        let statements = self.nearby_units(prefix).flat_map(|unit| &unit.statements);
        let others = statements.filter(|it| own.is_none_or(|own| !std::ptr::eq(own.data, *it)));
        let mut seen = FxHashSet::default();
        let heads =
            others.map(|it| it.head).filter(|it| matches!(it, Head::Op(_) | Head::Foreign(_)));
        heads.filter(|&it| seen.insert(it)).map(|it| it.name(self.language, self.context)).collect()
    }
}

fn mnemonic(op: &OpDef) -> &str {
    op.name.split_once('.').map_or(&op.name, |(_, mnemonic)| mnemonic)
}
