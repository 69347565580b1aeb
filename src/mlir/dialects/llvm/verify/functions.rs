//! Functions, and the rules that span their bodies.

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{self, Function};
use super::{also, globals, is_not, linkage, parameters, type_attr};
use crate::base::Diagnostic;
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::unit::Head;
use crate::mlir::view::{Lookup, Origin, Region, Value};

pub fn func(op: Op<'_>) -> Option<()> {
    let function = Function::of(type_attr(op, "function_type")?)?;
    let body = op.regions().find(|region| !region.is_empty());
    // The generic form gives the whole type, whose parts are checked only where they are values.
    let parts = function.inputs()?.filter(|_| !op.is_generic() || body.is_some());
    let mut parts = parts.chain(function.result.filter(|_| !op.is_generic()));
    if let Some(ty) = parts.find(|&ty| types::is_compatible(ty) == Some(false)) {
        return op.fail(format_args!("cannot take or return `{ty}`, which is not an LLVM type"));
    }
    also(|| parameters::check(op, function));
    also(|| globals::selector(op));
    let linkage = linkage(op)?;
    op.require(linkage != "common", "cannot have the linkage `common`")?;
    let Some(body) = body else {
        return op.require(
            matches!(linkage, "external" | "extern_weak"),
            format_args!(
                "has no body, so its linkage must be `external` or `extern_weak`, not `{linkage}`"
            ),
        );
    };
    let has = |name| op.attr(name).is_some();
    op.require(
        !(has("no_inline") && has("always_inline")),
        "cannot be both `no_inline` and `always_inline`",
    )?;
    op.require(
        has("no_inline") || !has("optimize_none"),
        "is `optimize_none`, so it must also be `no_inline`",
    )?;
    let inputs = function.inputs()?.map(|ty| ty.id);
    let source = ("its signature", op.span());
    op.require_types("entry block argument", &body.arguments()?, inputs, source)?;
    contents(op, body)
}

/// What takes a pass over the whole body, and would be quadratic if each op did it for itself.
fn contents<'a>(op: Op<'a>, body: Region<'a>) -> Option<()> {
    let (mut exception, mut tags) = (None::<Value<'a>>, FxHashSet::default());
    let (mut label, mut first_ops, mut invokes) = (None, FxHashMap::default(), Vec::new());
    for inner in body.statements() {
        if let Head::Label(name) = inner.data.head {
            label = Some(name);
            continue;
        } else if let Some(name) = label.take() {
            // A label that is defined twice has had its error.
            first_ops.entry(name).and_modify(|first| *first = None).or_insert(inner.strict());
        }
        let thrown = match inner.strict().map(Op::name) {
            Some("llvm.landingpad") => inner.get("res"),
            Some("llvm.resume") => inner.get("value"),
            Some("llvm.invoke") => {
                invokes.push(inner);
                None
            }
            Some("llvm.blocktag") => {
                if let Some(tag) = tag_of(inner).filter(|&tag| !tags.insert(tag)) {
                    let message = format_args!("repeats the tag {tag} in one function");
                    return inner.fail(message);
                }
                None
            }
            _ => None,
        };
        let Some(thrown) = thrown else { continue };
        let first = *exception.get_or_insert(thrown);
        if first.ty.differs(thrown.ty) {
            let message = format!(
                "`{}` needs its exceptions to be of one type, but has `{}` and `{}`",
                op.name(),
                first.ty,
                thrown.ty
            );
            let error = Diagnostic::new(&checks::TYPE_MISMATCH, op.span(), message);
            return op.report(error.related(first.span, "one").related(thrown.span, "the other"));
        }
    }
    let (invoke, first) = invokes.into_iter().find_map(|invoke| {
        let unwind = invoke.data.successors.of(&invoke.unit.successors).get(1)?;
        Some((invoke, (*first_ops.get(&unwind.name)?)?))
            .filter(|(_, first)| first.info.is_some() && !first.is("llvm.landingpad"))
    })?;
    let message = "must unwind to a block that starts with `llvm.landingpad`";
    invoke.fail_with(message, first.span(), "it starts here")
}

fn tag_of(op: Op<'_>) -> Option<i64> {
    op.attr("tag")?.parameter(0)?.integer()
}

/// The nearest function around the op, unless a broken op may be a nearer one.
fn enclosing(op: Op<'_>) -> Option<Op<'_>> {
    op.ancestors().find(|outer| outer.is("llvm.func") || outer.strict().is_none())?.strict()
}

pub fn ret(op: Op<'_>) -> Option<()> {
    let function = enclosing(op)?;
    let result = Function::of(type_attr(function, "function_type")?)?.result;
    let source = ("the function's signature", function.attr_span("sym_name"));
    op.require_types("operand", &op.operands(), result.map(|ty| ty.id).into_iter(), source)
}

pub fn landing_pad(op: Op<'_>) -> Option<()> {
    if let Some(function) = enclosing(op).filter(|function| function.attr("personality").is_none())
    {
        let message = "must be in a function that has a `personality`";
        return op.fail_with(message, function.span(), "the function");
    }
    let clauses = op.operands();
    op.require(
        !clauses.is_empty() || op.attr("cleanup").is_some(),
        "needs `cleanup`, or a `catch` or `filter` clause",
    )?;
    let mut caught = clauses.iter().filter(|clause| is_not(clause.ty, types::ARRAY));
    let variable = caught.find(|&&clause| is_constant_address(clause) == Some(false))?;
    op.fail_with(
        "can only catch the address of a global, or null",
        variable.span,
        "this is neither",
    )
}

fn is_constant_address(value: Value<'_>) -> Option<bool> {
    let Origin::Result(source) = value.origin()? else { return Some(false) };
    Some(match source.name() {
        "llvm.bitcast" => match source.get("arg")?.origin()? {
            Origin::Result(source) => source.is("llvm.mlir.addressof"),
            Origin::Argument(..) => false,
        },
        name => matches!(name, "llvm.mlir.addressof" | "llvm.mlir.zero"),
    })
}

pub fn block_address(op: Op<'_>) -> Option<()> {
    // Each address searches its function, so a long one is given the benefit of the doubt.
    const LONGEST_SEARCH: usize = 512;
    let address = op.attr("block_addr")?;
    let (name, tag) = (address.parameter(0)?, address.parameter(1)?.parameter(0)?.integer()?);
    let function = match op.find_symbol(name.symbol_path()?) {
        Lookup::Found(found) if found.is("llvm.func") => found.strict()?,
        Lookup::Found(found) if found.strict().is_none() => return None,
        Lookup::Unknown => return None,
        _ => return op.fail(format_args!("needs `{name}` to be an `llvm.func`")),
    };
    let may_be_tag = |(index, inner): (usize, Op<'_>)| {
        index >= LONGEST_SEARCH
            || inner.strict().is_none()
            || inner.regions().len() > 0
            || inner.is("llvm.blocktag") && tag_of(inner).is_none_or(|found| found == tag)
    };
    if function.regions().flat_map(Region::statements).enumerate().any(may_be_tag) {
        return Some(());
    }
    let message = format_args!("needs an `llvm.blocktag` with the id {tag} in `{name}`");
    op.fail_with(message, function.span(), "the function")
}
