//! Named sequences, and the ops that run them.

use super::attached::{self, CONSUMED, READ_ONLY, WITH_NAMED_SEQUENCE};
use super::consumption::{self, is_marked};
use super::handles::require_same_kinds;
use crate::base::{Diagnostic, Span};
use crate::ir::{Attr, TypeList};
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::language::Traits;
use shapes::function::{self, signature_of};

pub fn find(op: &str) -> Option<Verify> {
    Some(match op {
        "collect_matching" => collect_matching,
        "foreach_match" => foreach_match,
        "include" => include,
        "named_sequence" => named_sequence,
        "yield" => |op| {
            op.parent().filter(|parent| parent.is("transform.named_sequence"))?;
            function::verify_return(op)
        },
        _ => return None,
    })
}

fn named_sequence(op: Op<'_>) -> Option<()> {
    is_enabled(op);
    if let Some(outer) = op.ancestors().find(|outer| outer.has_trait("TransformOpInterface")) {
        op.fail_with(format_args!("cannot be inside `{}`", outer.name()), outer.span(), "that op")?;
    }
    let body = op.regions().find(|body| !body.is_empty());
    for index in 0..signature_of(op)?.0.len() {
        match (is_marked(op, index, CONSUMED)?, is_marked(op, index, READ_ONLY)?) {
            (true, true) => op.fail(format_args!(
                "marks argument #{index} as both `{CONSUMED}` and `{READ_ONLY}`"
            ))?,
            (false, false) if body.is_none() => op.fail(format_args!(
                "has no body, so it must mark argument #{index} as `{CONSUMED}` or `{READ_ONLY}`"
            ))?,
            _ => {}
        }
    }
    consumption::keeps_read_only(op, body?)?;
    let last = body?.last_statement();
    // In the generic form, a block with no terminator at all has had its error.
    let is_wrong = match last {
        Some(last) => {
            !last.strict()?.is("transform.yield")
                && (!op.is_generic() || last.has(Traits::TERMINATOR))
        }
        None => !op.is_generic(),
    };
    if !is_wrong {
        return Some(());
    }
    let message = format!("`{}` must end with `transform.yield`", op.name());
    let error = Diagnostic::new(&checks::TERMINATOR, op.span(), message);
    op.report(error.related(last.map_or(body?.span(), Op::span), "it ends here"))
}

/// The symbol table that holds a named sequence must say that it has some.
fn is_enabled(op: Op<'_>) -> Option<()> {
    let message =
        format_args!("must be in a module that has the attribute `{WITH_NAMED_SEQUENCE}`");
    let Some(table) = op.any_parent() else { return op.fail(message) };
    table.strict().filter(|table| table.has(Traits::SYMBOL_TABLE))?;
    // A slip in the attribute's name is reported there, once.
    if table.attrs().any(|(name, ..)| name == WITH_NAMED_SEQUENCE || attached::is_unknown(name)) {
        return Some(());
    }
    op.fail_with(message, table.span(), "this lacks it")
}

/// A sequence that an op runs.
struct Callee<'a> {
    op: Op<'a>,
    name: Attr<'a>,
    inputs: &'a [TypeId],
    results: &'a [TypeId],
}

impl<'a> Callee<'a> {
    /// It must say of each argument whether it consumes it.
    fn of(caller: Op<'a>, name: Attr<'a>, span: Span) -> Option<Self> {
        let op = caller.resolve(name, span)?;
        if !op.has(Traits::FUNCTION) || !op.has_trait("TransformOpInterface") {
            let message =
                format_args!("needs `{name}` to be a named sequence, but it is a `{}`", op.name());
            caller.fail_with(message, op.span(), "defined here")?;
        }
        let (inputs, results) = signature_of(op)?;
        // One with no body reports this itself.
        for index in (0..inputs.len()).filter(|_| op.regions().any(|body| !body.is_empty())) {
            if !is_marked(op, index, CONSUMED)? && !is_marked(op, index, READ_ONLY)? {
                let message = format!(
                    "`{name}` is run by another op, so it must mark argument #{index} as \
                     `{CONSUMED}` or `{READ_ONLY}`"
                );
                let error = Diagnostic::new(&checks::INVALID_OP, op.span(), message);
                caller.report(error.related(caller.span(), "run here"))?;
            }
        }
        Some(Self { op, name, inputs, results })
    }

    /// Its results become the caller's, from the result `first` on.
    fn gives_results(&self, caller: Op<'a>, first: usize) -> Option<()> {
        let wanted: TypeList = types_of(&caller.results()).skip(first).collect();
        let given = (format_args!("the results of `{}`", self.name), self.results);
        require_same_kinds(caller, given, ("its own results", &wanted), self.op.span())
    }

    /// As a matcher, it takes the caller's operands and only reads them.
    fn matches(&self, caller: Op<'a>) -> Option<()> {
        let given: TypeList = types_of(&caller.operands()).collect();
        let wanted = (format_args!("`{}`", self.name), self.inputs);
        require_same_kinds(caller, ("its operands", &given), wanted, self.op.span())?;
        match (0..given.len()).find(|&index| is_marked(self.op, index, CONSUMED) == Some(true)) {
            Some(index) => caller.fail_with(
                format_args!("needs the matcher `{}` not to consume argument #{index}", self.name),
                self.op.span(),
                "defined here",
            ),
            None => Some(()),
        }
    }
}

fn include(op: Op<'_>) -> Option<()> {
    let callee = Callee::of(op, op.attr("target")?, op.attr_span("target"))?;
    let source = (format_args!("`{}`", callee.name), callee.op.attr_span("sym_name"));
    op.require_types("argument", &op.operands(), callee.inputs.iter().copied(), source)?;
    callee.gives_results(op, 0)?;
    op.require(
        op.ancestors().all(|outer| outer.at != callee.op.at),
        format_args!("cannot run `{}` from within itself", callee.name),
    )
}

fn collect_matching(op: Op<'_>) -> Option<()> {
    let matcher = Callee::of(op, op.attr("matcher")?, op.attr_span("matcher"))?;
    matcher.matches(op)?;
    matcher.gives_results(op, 0)
}

fn foreach_match(op: Op<'_>) -> Option<()> {
    let (matchers, actions) = (op.attr("matchers")?.items()?, op.attr("actions")?.items()?);
    op.require(matchers.len() > 0, "needs at least one matcher")?;
    op.require_count("action", actions.len(), matchers.len())?;
    let span = op.span().to(op.attr_span("matchers"));
    for (matcher, action) in matchers.zip(actions) {
        let (matcher, action) = (Callee::of(op, matcher, span)?, Callee::of(op, action, span)?);
        matcher.matches(op)?;
        require_same_kinds(
            op,
            (format_args!("the results of `{}`", matcher.name), matcher.results),
            (format_args!("`{}`", action.name), action.inputs),
            action.op.span(),
        )?;
        action.gives_results(op, 1)?;
    }
    Some(())
}
