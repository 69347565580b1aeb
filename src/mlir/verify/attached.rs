//! Attributes such as `transform.readonly`, which the dialect in their name checks.

use std::fmt::Display;

use crate::base::Diagnostic;
use crate::ir::AttrKind;
use crate::mlir::checks;
use crate::mlir::dialects::{self, Attached};
use crate::mlir::language::Traits;
use crate::mlir::view::Op;

pub fn check(op: Op<'_>) -> Option<()> {
    op.strict()?;
    for (name, value, span) in op.attrs() {
        if name != "arg_attrs" || !op.has(Traits::FUNCTION) {
            ask_dialect(op, Attached { name, value, span, is_on_argument: false });
            continue;
        }
        for dictionary in value.items().into_iter().flatten() {
            let AttrKind::Dictionary(entries) = dictionary.kind() else { continue };
            for &(name, value) in entries {
                let (name, value) = (op.context().text(name), op.context().attr(value));
                ask_dialect(op, Attached { name, value, span, is_on_argument: true });
            }
        }
    }
    Some(())
}

fn ask_dialect<'a>(op: Op<'a>, attached: Attached<'a>) -> Option<()> {
    let (dialect, _) = attached.name.split_once('.')?;
    let is_upstream = |_: &_| op.world.language.registry().is_upstream(dialect);
    (dialects::module(dialect).filter(is_upstream)?.verify_attached)(op, attached)
}

impl Attached<'_> {
    /// Fails unless `holds`. The message goes on from the attribute's name.
    pub fn require(self, op: Op<'_>, holds: bool, message: impl Display) -> Option<()> {
        if holds || self.value.known().is_none() {
            return Some(());
        }
        let message = format_args!("the attribute `{}` {message}", self.name);
        op.fail_as(&checks::ATTRIBUTE_CONSTRAINT, self.span, message)
    }

    /// Reports that its dialect allows only the attributes `known` in this place.
    pub fn refuse(self, op: Op<'_>, known: &[&str]) -> Option<()> {
        let place = if self.is_on_argument { "an argument" } else { "an op" };
        let message = format!("`{}` is not an attribute that {place} can have", self.name);
        let mut error =
            Diagnostic::new(&checks::UNKNOWN_NAME, self.span, message).suggest(self.name, known);
        // A fix replaces the span, so that must be the name alone.
        if self.is_on_argument || self.span.len() as usize != self.name.len() {
            error.fix = None;
        }
        op.report(error)
    }
}
