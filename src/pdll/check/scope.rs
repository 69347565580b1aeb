//! Defines and looks up names.

use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::base::Span;
use crate::pdll::checks::{REDEFINITION, UNDEFINED_NAME};
use crate::pdll::syntax::ast::Name;
use crate::pdll::{Element, Signature, Symbol, SymbolId, SymbolKind, Target, Type, token};

/// What a name should be, going by its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Variable,
    Callable,
    Constraint,
}

impl Checker<'_> {
    pub(super) fn symbol(&self, id: SymbolId) -> &Symbol {
        self.out.model.symbol(id)
    }

    pub(super) fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.out.model.symbols[id.0 as usize]
    }

    /// Makes a symbol that is not in scope yet.
    pub(super) fn new_symbol(&mut self, name: &Name, kind: SymbolKind, ty: Type) -> SymbolId {
        let location = Some(self.location(name.span));
        let id =
            self.push(Symbol { location, owner: self.owner, ..bare(name.text.clone(), kind, ty) });
        if !name.text.is_empty() {
            self.mention(name.span, Target::Symbol(id), true);
        }
        id
    }

    fn push(&mut self, symbol: Symbol) -> SymbolId {
        self.out.model.symbols.push(symbol);
        SymbolId(self.out.model.symbols.len() as u32 - 1)
    }

    /// Brings a symbol into scope from `from` on, and objects if its name is taken.
    pub(super) fn declare(&mut self, id: SymbolId, name: &Name, from: u32) {
        if name.text.is_empty() {
            return;
        }
        // After a lost brace, what is in scope is a guess.
        if let Some(other) = self.lookup(&name.text).filter(|_| !self.is_broken) {
            let message = format!("`{}` is already defined", name.text);
            let found = self.finding(&REDEFINITION, name.span, message);
            let place = self.symbol(other).location.as_ref();
            self.report(self.pointing(found, place, "the other definition"));
        }
        self.expose(id, from);
    }

    pub(super) fn expose(&mut self, id: SymbolId, from: u32) {
        let visible = match self.via {
            None => Span::new(from + self.base, self.piece.span.end),
            Some(via) => Span::new(via.end, self.piece.span.end),
        };
        self.symbol_mut(id).visible = visible;
        let hidden = self.piece.names.insert(self.symbol(id).name.clone(), id);
        self.piece.declared.push((id, hidden));
    }

    /// What `check` declares is visible up to `end`.
    pub(super) fn scoped<T>(&mut self, end: u32, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.piece.declared.len();
        let result = check(self);
        for (id, hidden) in self.piece.declared.split_off(outer).into_iter().rev() {
            let (end, is_in_root) = (end + self.base, self.is_in_root());
            let symbol = self.symbol_mut(id);
            let start = symbol.visible.start.min(end);
            symbol.visible = if is_in_root { Span::new(start, end) } else { Span::default() };
            let name = symbol.name.clone();
            if self.is_broken {
                self.piece.doubts.insert(name.clone());
            }
            match hidden {
                Some(hidden) => self.piece.names.insert(name, hidden),
                None => self.piece.names.remove(&name),
            };
        }
        result
    }

    /// A constraint from a .td file becomes a symbol when it is first named.
    fn lookup(&mut self, name: &ArcStr) -> Option<SymbolId> {
        if let Some(&id) = self.piece.names.get(name) {
            return Some(id);
        }
        let constraint =
            self.piece.ods.iter().find_map(|ods| ods.constraints.get(name.as_str()))?;
        let parameters = vec![Element { label: None, ty: constraint.ty.clone() }];
        let signature = Signature { parameters, result: Type::tuple(Vec::new()), is_native: true };
        let id = self.push(Symbol {
            location: constraint.docs.location.clone(),
            signature: Some(Arc::new(signature)),
            docs: Some(constraint.docs.clone()),
            ..bare(name.clone(), SymbolKind::Constraint, Type::Constraint)
        });
        self.piece.names.insert(name.clone(), id);
        Some(id)
    }

    pub(super) fn resolve(&mut self, name: &Name, wanted: Wanted) -> Option<SymbolId> {
        if let Some(id) = self.lookup(&name.text) {
            self.mention(name.span, Target::Symbol(id), false);
            return Some(id);
        }
        if self.is_muted {
            self.piece.doubts.insert(name.text.clone());
        }
        let may_be_included = self.piece.is_open && wanted != Wanted::Variable;
        if !may_be_included && !self.piece.doubts.contains(&name.text) {
            self.report_undefined(name, wanted);
        }
        None
    }

    fn report_undefined(&mut self, name: &Name, wanted: Wanted) {
        let noun = match wanted {
            Wanted::Variable => "variable",
            Wanted::Callable => "constraint or rewrite",
            Wanted::Constraint => "constraint",
        };
        let message = format!("undefined {noun} `{}`", name.text);
        let mut found = self.finding(&UNDEFINED_NAME, name.span, message);
        if self.may_suggest() {
            let is_variable = wanted == Wanted::Variable;
            let fits = |id: SymbolId| self.symbol(id).ty.is_callable() != is_variable;
            let own = self.piece.names.iter().filter(|(_, id)| fits(**id)).map(|it| it.0.as_str());
            let files = self.piece.ods.iter().filter(|_| !is_variable);
            let included = files.flat_map(|ods| ods.constraints.keys().map(String::as_str));
            let core = token::CORE_CONSTRAINTS.into_iter().filter(|_| wanted == Wanted::Constraint);
            found = found.suggest(&name.text, own.chain(included).chain(core));
        }
        self.report(found);
    }

    /// Finds what the names in text that did not parse mean, so that renaming reaches them too.
    pub(super) fn mention_dropped(&mut self, dropped: &[Name], first_symbol: usize) {
        if dropped.is_empty() {
            return;
        }
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for id in self.out.model.symbol_ids().skip(first_symbol) {
            by_name.entry(self.symbol(id).name.clone()).or_default().push(id);
        }
        for name in dropped {
            let is_visible = |id: &SymbolId| self.symbol(*id).visible.covers(self.span(name.span));
            let own = by_name.get(&name.text).and_then(|ids| ids.iter().copied().rfind(is_visible));
            if let Some(id) = own.or_else(|| self.lookup(&name.text)) {
                self.mention(name.span, Target::Symbol(id), false);
            }
        }
    }
}

fn bare(name: ArcStr, kind: SymbolKind, ty: Type) -> Symbol {
    let (location, extent, visible, owner, signature, docs, is_inferred) = Default::default();
    Symbol { name, kind, ty, location, extent, visible, owner, signature, docs, is_inferred }
}
