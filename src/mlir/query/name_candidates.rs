//! The blocks, symbols, aliases and dialects' types and attributes that can be named at the cursor.

use rustc_hash::FxHashSet;

use super::candidates::{Candidate, MOST_NAMES, matches};
use super::prefix::Prefix;
use super::symbols::reference_to;
use super::{NameKind, Query};
use crate::ir::AttrId;
use crate::mlir::language::Traits;
use crate::mlir::lexer::{self, Kind};
use crate::mlir::tree::At;
use crate::mlir::unit::MentionKind;
use crate::mlir::view::Op;
use crate::registry::{ValueKind, dialect_of};

/// How many aliases and symbols are compared with what is typed.
const MOST_COMPARED: usize = 50_000;

impl Query<'_> {
    pub(super) fn block_candidates(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let (place, offset) = (prefix.place, prefix.word.start);
        let entry = self.statements_from(self.runs(place.region, place.placed), 0).next();
        let runs = self.labelled_runs(place.region, place.placed);
        // Nothing can branch to the entry block.
        let is_target = |op: &Op<'_>| {
            op.data.is_label()
                && entry.is_none_or(|entry| entry.at != op.at)
                && matches(&prefix.typed, &self.excerpt(op.span()))
        };
        let after =
            self.statements_from(runs.clone(), offset).take(MOST_COMPARED).filter(is_target);
        let before = self.statements_before(runs, offset).take(MOST_COMPARED).filter(is_target);
        let labels = after.take(MOST_NAMES).chain(before.take(MOST_NAMES));
        let candidate = |label: Op<'_>| {
            Candidate::new(self.excerpt(label.span()), NameKind::Block)
                .detailed(self.block_header(label))
        };
        labels.map(candidate).collect()
    }

    pub(super) fn symbol_candidates(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let (mut path, mut tokens) = (Vec::new(), &prefix.tokens[..]);
        while let [rest @ .., name, first, second] = tokens
            && [name.kind, first.kind, second.kind] == [Kind::Symbol, Kind::Colon, Kind::Colon]
        {
            path.insert(0, self.context.name(&lexer::symbol_name(prefix.written(name))));
            tokens = rest;
        }
        let place = prefix.place;
        let mut tables = Vec::new();
        if path.is_empty() {
            for op in std::iter::successors(Some(place.region.map(|it| it.op)), |op| {
                Some((*op)?.any_parent())
            }) {
                tables.push(op);
                if op.is_some_and(|op| op.has(Traits::SYMBOL_TABLE)) {
                    break;
                }
            }
        } else {
            tables.extend(self.find_symbol(place.statement, place.placed, &path).map(Some));
        }
        let typed = prefix.typed[1..].trim_start_matches('"');
        let all = tables.into_iter().flat_map(|table| self.symbols_in(table, place.placed));
        let wanted = all.take(MOST_COMPARED).filter(|(name, _)| matches(typed, name));
        let others = wanted.map(|(name, at)| (name, self.op(at)));
        let others = others.filter(|(_, op)| op.attr_span("sym_name").start != prefix.word.start);
        let candidate = |(name, op): (&str, Op<'_>)| {
            let detail = op.symbol_type().map_or_else(|| op.name().to_owned(), |ty| ty.to_string());
            Candidate::new(reference_to(name), op.symbol_kind()).detailed(detail)
        };
        others.take(MOST_NAMES).map(candidate).collect()
    }

    /// Those directly in `table`, or at the top of the piece that has the unit `placed`.
    fn symbols_in(
        &self,
        table: Option<Op<'_>>,
        placed: u32,
    ) -> impl Iterator<Item = (&str, At)> + use<'_> {
        let bodies: Vec<_> = match table {
            Some(op) => op.regions().map(|region| self.tree.body_of(region.data)).collect(),
            None => vec![self.tree.piece_of(placed)],
        };
        let outlined =
            bodies.into_iter().flat_map(|body| self.tree.siblings(body)).map(|it| (it, None));
        let inline = table.map(|op| (op.at.placed, Some(op.at.index)));
        inline.into_iter().chain(outlined).flat_map(move |(placed, parent)| {
            let own =
                self.tree.get(placed).unit.symbols.iter().filter(move |it| it.parent == parent);
            own.map(move |it| (self.context.text(it.name), At { placed, index: it.statement }))
        })
    }

    pub(super) fn aliases_and_defs(&self, prefix: &Prefix<'_>, kind: ValueKind) -> Vec<Candidate> {
        let (sigil, typed) = (kind.sigil(), prefix.typed.get(1..).unwrap_or_default());
        let in_location = prefix
            .open
            .iter()
            .any(|&it| prefix.tokens[..it].last().is_some_and(|it| prefix.written(it) == "loc"));
        let units =
            self.tree.siblings(self.tree.piece_of(prefix.place.placed)).map(|it| self.tree.get(it));
        // Only a location can be defined after its use.
        let units = units.take_while(|here| in_location || here.extent().start < prefix.word.start);
        let aliases = units.flat_map(|here| {
            here.unit.aliases.iter().map(move |it| (here.shift.span(it.span), it))
        });
        let aliases = aliases.take(MOST_COMPARED).filter(|(span, alias)| {
            let is_wanted = |name: &str| name.starts_with(sigil) && matches(typed, name);
            (alias.value == AttrId::LOCATION) == in_location
                && (in_location || span.end < prefix.word.start)
                && is_wanted(&alias.name.spelled(self.context))
        });
        let mut found: Vec<_> = (aliases.take(MOST_NAMES))
            .map(|(_, it)| {
                Candidate::new(it.name.spelled(self.context), NameKind::Alias)
                    .detailed(self.context.attr(it.value).to_string())
            })
            .collect();
        if in_location {
            return found;
        }
        let registry = self.language.registry();
        let def = |name: &str| {
            let plain = Candidate::new(format!("{sigil}{name}"), kind.into());
            match registry.value(kind, name) {
                Some((_, def)) => Some(plain.detailed(def.docs.summary.trim()).registered(name)),
                None => (name != typed && name != dialect_of(name)).then_some(plain),
            }
        };
        let mut seen = FxHashSet::default();
        for mention in self.nearby_units(prefix).flat_map(|unit| &unit.mentions) {
            if let MentionKind::Def(used, name) = mention.kind
                && used == kind
                && seen.insert(name)
            {
                found.extend(def(self.context.text(name)));
            }
        }
        found.extend(self.dialects(&sigil.to_string(), typed));
        let dialects = self.meant_dialects(typed).into_iter().filter_map(|it| registry.dialect(it));
        found.extend(dialects.flat_map(|it| it.values(kind)).filter_map(|it| def(&it.name)));
        found
    }
}
