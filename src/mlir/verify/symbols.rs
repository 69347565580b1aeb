//! Definitions of symbols: unique in their table, and of a known visibility.

use crate::base::{Diagnostic, Span};
use crate::ir::Attr;
use crate::mlir::checks;
use crate::mlir::language::Traits;
use crate::mlir::unit::Flags;
use crate::mlir::view::{Lookup, Op};

pub fn check(op: Op<'_>) -> Option<()> {
    // The name of a loose op is certain only if its definition says that it has one.
    let is_certain = |op: Op<'_>| {
        !op.data.flags.contains(Flags::LOOSE) || op.has(Traits::SYMBOL) && op.has(Traits::FUNCTION)
    };
    let name = op.attr("sym_name").filter(|_| is_certain(op))?.name()?;
    let (parent, text) = (op.any_parent(), op.context().text(name));
    if op.has(Traits::SYMBOL) {
        let visibility = op.attr("sym_visibility").and_then(Attr::string);
        if let Some(other) =
            visibility.filter(|word| !["public", "private", "nested"].contains(word))
        {
            let message = format!(
                "the visibility of a symbol is `public`, `private` or `nested`, not `{other}`"
            );
            return op.fail_as(&checks::INVALID_SYMBOL, op.attr_span("sym_visibility"), message);
        }
    }
    if let Some(parent) = parent.filter(|parent| !parent.has(Traits::SYMBOL_TABLE)) {
        // Earlier releases allow it.
        let is_refused =
            op.has(Traits::SYMBOL) && op.world.language.registry().is_reference_release();
        parent.strict().and(parent.info).filter(|_| is_refused)?;
        let message =
            format!("`@{text}` is a symbol, but `{}` is not a symbol table", parent.name());
        return op.report(
            Diagnostic::new(&checks::INVALID_SYMBOL, op.span(), message)
                .related(parent.span(), "its parent"),
        );
    }
    let Lookup::Found(first) = op.find_in_table(parent, &[name]) else { return None };
    if first.at == op.at || !is_certain(first) {
        return Some(());
    }
    let error = Diagnostic::new(
        &checks::REDEFINITION,
        op.attr_span("sym_name"),
        format!("the symbol `@{text}` is already defined"),
    );
    op.report(error.related(first.attr_span("sym_name"), "first defined here"))
}

/// Adds the nearest name in the table to the error for a missing symbol.
pub fn with_suggestion(op: Op<'_>, reference: Attr<'_>, error: Diagnostic) -> Diagnostic {
    const MOST_COMPARED: usize = 1 << 10;
    let (tree, written) = (op.world.tree, reference.to_string());
    // A fix replaces the span, so that must be the reference alone.
    if reference.symbol_path().is_none_or(|path| path.len() > 1)
        || Span::len(error.span) as usize != written.len()
    {
        return error;
    }
    let table = op.ancestors().find(|ancestor| ancestor.has(Traits::SYMBOL_TABLE));
    let names: Vec<_> = match table.and_then(|table| table.regions().next()) {
        Some(region) => region.statements().take(MOST_COMPARED).collect(),
        None => tree
            .statements(tree.piece_of(op.at.placed))
            .take(MOST_COMPARED)
            .map(|at| op.world.op(at))
            .collect(),
    };
    error.suggest(
        &written,
        names.iter().filter_map(|symbol| Some(format!("@{}", symbol.attr("sym_name")?.string()?))),
    )
}
