//! Where an op may be, and what its regions must look like.

use crate::base::{Diagnostic, count};
use crate::mlir::checks;
use crate::mlir::language::{OpInfo, Traits};
use crate::mlir::unit::{Flags, Head};
use crate::mlir::view::{Op, Region};
use crate::registry::class_matches;

/// The name of the op of a C++ class, if it is in the dialect or the builtin one.
fn op_named<'a>(info: OpInfo<'a>, class: &'a str) -> &'a str {
    let found = info.dialect.ops.iter().find(|def| class_matches(&def.class, class));
    found.map_or(
        if class_matches("mlir::ModuleOp", class) { "builtin.module" } else { class },
        |def| &def.name,
    )
}

pub fn check_parent<'a>(op: Op<'a>, info: OpInfo<'a>) -> Option<()> {
    let wanted = &info.def.parents;
    // Anything else is an interface, which C++ may attach to any op.
    if wanted.is_empty() || wanted.iter().any(|class| !class.ends_with("Op")) {
        return Some(());
    }
    let parent = op.any_parent();
    let found = match parent {
        Some(parent) if parent.data.flags.contains(Flags::BROKEN) => return None,
        Some(parent) => parent.info?.def,
        None => op.world.language.find_op("builtin.module")?.def,
    };
    if wanted.iter().any(|class| {
        class_matches(&found.class, class)
            || found.interfaces.iter().any(|name| class.ends_with(name))
    }) {
        return Some(());
    }
    let wanted: Vec<_> = wanted.iter().map(|class| op_named(info, class)).collect();
    let message = format!(
        "`{}` must be directly in `{}`, but it is in `{}`",
        op.name(),
        wanted.join("` or `"),
        found.name
    );
    let error = Diagnostic::new(&checks::WRONG_PARENT, op.span(), message);
    op.report(
        parent.into_iter().fold(error, |error, parent| error.related(parent.span(), "its parent")),
    )
}

pub fn check<'a>(op: Op<'a>, info: OpInfo<'a>) -> Option<()> {
    for (group, def) in info.def.regions.iter().enumerate() {
        let mut regions = op.regions().filter(|region| region.group() == group).peekable();
        let is_missing = regions.peek().is_none()
            && !def.variadic
            && !info.rules.is_hand_written
            && info.rules.sets_all_attributes;
        let (name, max) =
            (&def.name, def.max_blocks.or(info.has(Traits::SINGLE_BLOCK).then_some(1)));
        let fail = |message: String| {
            op.fail_as(
                &checks::INVALID_REGION,
                op.span(),
                format!("the region `{name}` of `{}` {message}", op.name()),
            )
        };
        if def.min_blocks > 0 && (is_missing || regions.clone().any(Region::is_empty)) {
            return fail(format!("needs {}", count(def.min_blocks as usize, "block")));
        }
        for region in regions {
            if max == Some(1) && region.second_block().is_some() {
                return fail("cannot have more than one block".to_owned());
            } else if info.has(Traits::NO_REGION_ARGUMENTS)
                && region.arguments().is_some_and(|arguments| !arguments.is_empty())
            {
                return fail("cannot have arguments".to_owned());
            }
            implicit_terminator(op, info, region)?;
        }
    }
    if info.has(Traits::FUNCTION) { function(op, info) } else { Some(()) }
}

fn implicit_terminator<'a>(op: Op<'a>, info: OpInfo<'a>, region: Region<'a>) -> Option<()> {
    let Some(class) = &info.def.implicit_terminator else { return Some(()) };
    let Some(last) = region.last_statement().filter(|last| matches!(last.data.head, Head::Op(_)))
    else {
        return Some(());
    };
    let is_added = region.has_implicit_terminator() && !last.has(Traits::TERMINATOR);
    if is_added
        || last.data.flags.contains(Flags::BROKEN)
        || class_matches(&last.info?.def.class, class)
    {
        return Some(());
    }
    // A class that we cannot find may be another name for this one.
    let wanted = Some(op_named(info, class)).filter(|wanted| wanted != class)?;
    let message =
        format!("a region of `{}` must end with `{wanted}`, not `{}`", op.name(), last.name());
    op.report(
        Diagnostic::new(&checks::TERMINATOR, op.span(), message)
            .related(last.span(), "it ends here"),
    )
}

/// The body and the lists of attributes must fit the signature.
fn function(op: Op<'_>, info: OpInfo<'_>) -> Option<()> {
    let (inputs, results) = op.attr("function_type")?.as_type()?.signature()?;
    for (name, noun, wanted) in
        [("arg_attrs", "argument", inputs.len()), ("res_attrs", "result", results.len())]
    {
        let Some(dictionaries) = op.attr(name).and_then(|attr| attr.items()) else { continue };
        op.require(
            dictionaries.len() == wanted,
            format_args!(
                "has {}, but `{name}` has {} entries",
                count(wanted, noun),
                dictionaries.len()
            ),
        )?;
        for dictionary in dictionaries {
            let crate::ir::AttrKind::Dictionary(entries) = dictionary.kind() else { continue };
            if let Some(key) = entries
                .iter()
                .map(|(key, _)| op.context().text(*key))
                .find(|key| !key.contains('.'))
            {
                return op.fail(format_args!(
                    "can give its {noun}s only attributes of dialects, such as `dialect.{key}`"
                ));
            }
        }
    }
    let body = op.regions().next().filter(|body| !body.is_empty() && !info.def.checks_own_body)?;
    op.require_types(
        "entry block argument",
        &body.arguments()?,
        inputs.iter().copied(),
        ("its signature", op.span()),
    )
}
