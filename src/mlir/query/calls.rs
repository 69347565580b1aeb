//! Who calls whom. Any reference to a function counts, since its address may be called.

use rustc_hash::FxHashMap;

use super::names::Entity;
use super::symbols::reference_to;
use super::{NameKind, Query, Reach};
use crate::base::Span;
use crate::mlir::tree::At;
use crate::mlir::view::Op;

const MOST_CALLS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callable {
    pub name: String,
    pub detail: String,
    pub kind: NameKind,
    /// Of its name.
    pub span: Span,
}

impl Query<'_> {
    /// The function whose name is at the cursor.
    pub fn callable_at(&self, offset: u32) -> Option<Callable> {
        self.symbol_at(offset).filter(|&op| is_callable(op)).map(|op| self.callable(op))
    }

    /// The symbols that refer to the one at the cursor, each with its references.
    pub fn callers(&self, offset: u32) -> Option<Vec<(Callable, Vec<Span>)>> {
        let callee = self.symbol_at(offset)?;
        let uses = self.uses_of(Entity::Symbol(callee.at), callee.at.placed, Reach::LIST);
        let own = self.symbol_span(callee);
        let calls = uses.into_iter().filter(|it| it.1 != own).filter_map(|(placed, span)| {
            let user = self.statement_over(placed, self.tree.get(placed).shift.undo_span(span))?;
            let mut around = std::iter::once(user).chain(user.ancestors());
            // An unknown op may have been taken to define what it calls.
            let is_caller =
                |op: &Op<'_>| op.symbol_name().is_some() && self.symbol_span(*op) != span;
            Some((around.find(is_caller)?.at, span))
        });
        Some(self.grouped(calls))
    }

    /// The functions that the symbol at the cursor refers to, each with its references.
    pub fn callees(&self, offset: u32) -> Option<Vec<(Callable, Vec<Span>)>> {
        let caller = self.symbol_at(offset)?;
        let (extent, own) = (caller.extent(), self.symbol_span(caller));
        let calls = self.units_in(extent).flat_map(|placed| self.symbols_named_in(placed, extent));
        let calls = calls
            .filter(|&(op, span)| is_callable(op) && span != self.symbol_span(op) && span != own);
        Some(self.grouped(calls.map(|(op, span)| (op.at, span))))
    }

    /// The first function that an op refers to.
    pub(super) fn callee(&self, call: Op<'_>) -> Option<Op<'_>> {
        let is_call = call.has_trait("CallOpInterface") || call.name().contains("call");
        let named = is_call.then(|| self.symbols_named_in(call.at.placed, call.extent()))?;
        named.into_iter().map(|(op, _)| op).find(|&op| is_callable(op))
    }

    fn symbols_named_in(&self, placed: u32, range: Span) -> Vec<(Op<'_>, Span)> {
        let here = self.tree.get(placed);
        let spans = |span| Some(here.shift.span(span)).filter(|&span| range.covers(span));
        let mentioned = (0..).zip(&here.unit.mentions).filter_map(|(index, mention)| {
            let span = self.symbol_path(mention).and(spans(mention.span))?;
            Some((self.mentioned_symbol(At { placed, index })?, span))
        });
        let guessed = (0..).zip(&here.unit.symbols).filter_map(|(index, def)| {
            let span = self.symbol_token(spans(def.span)?)?;
            Some((self.defined_symbol(At { placed, index }), span))
        });
        mentioned.chain(guessed).collect()
    }

    fn symbol_at(&self, offset: u32) -> Option<Op<'_>> {
        let Entity::Symbol(at) = self.named_at(offset)?.entity else { return None };
        Some(self.op(at))
    }

    fn grouped(&self, calls: impl Iterator<Item = (At, Span)>) -> Vec<(Callable, Vec<Span>)> {
        let mut by_symbol: FxHashMap<_, Vec<_>> = FxHashMap::default();
        calls.take(MOST_CALLS).for_each(|(at, span)| by_symbol.entry(at).or_default().push(span));
        by_symbol.values_mut().for_each(|spans| spans.sort_unstable());
        let mut all: Vec<_> =
            by_symbol.into_iter().map(|(at, spans)| (self.callable(self.op(at)), spans)).collect();
        all.sort_by_key(|(_, spans)| spans.first().copied());
        all
    }

    fn callable(&self, op: Op<'_>) -> Callable {
        Callable {
            name: reference_to(op.symbol_name().unwrap_or_default()),
            detail: op.symbol_type().map_or_else(|| op.name().to_owned(), |ty| ty.to_string()),
            kind: op.symbol_kind(),
            span: self.symbol_span(op),
        }
    }
}

/// Hardware modules are instantiated much as functions are called.
fn is_callable(op: Op<'_>) -> bool {
    match op.symbol_kind() {
        NameKind::Function => true,
        NameKind::Global => op.info.is_none() || op.regions().len() > 0,
        _ => false,
    }
}
