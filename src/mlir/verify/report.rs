//! How checks report, and the comparisons that many of them share.
//!
//! A check returns `Option<()>`. `None` ends it, either because it has reported an error or because
//! something that it needs is unknown.

use std::fmt::Display;

use crate::base::{Check, Diagnostic, Span, count};
use crate::ir::{Attr, Type, TypeId};
use crate::mlir::checks;
use crate::mlir::view::{Lookup, Op, Value};

impl<'a> Op<'a> {
    /// Reports the error, unless the op has one.
    pub fn report(self, error: Diagnostic) -> Option<()> {
        let first = self.world.error.take().unwrap_or_else(|| Box::new(error));
        self.world.error.set(Some(first));
        None
    }

    pub fn fail_as(self, check: &'static Check, span: Span, message: impl Display) -> Option<()> {
        self.report(Diagnostic::new(check, span, message.to_string()))
    }

    /// Reports at the op's name that it breaks a rule of its dialect. The message goes on from the
    /// name, as in "needs a step that is positive".
    pub fn fail(self, message: impl Display) -> Option<()> {
        self.fail_as(&checks::INVALID_OP, self.span(), format_args!("`{}` {message}", self.name()))
    }

    /// As [`Self::fail`], with another place that is involved.
    pub fn fail_with(self, message: impl Display, other: Span, note: impl Display) -> Option<()> {
        let error = Diagnostic::new(
            &checks::INVALID_OP,
            self.span(),
            format!("`{}` {message}", self.name()),
        );
        self.report(error.related(other, note.to_string()))
    }

    /// Fails unless `holds`. Use `format_args!` for a message that costs nothing otherwise.
    pub fn require(self, holds: bool, message: impl Display) -> Option<()> {
        if holds { Some(()) } else { self.fail(message) }
    }

    /// Fails if `found` is known not to be `wanted`. `what` is as in "the result".
    pub fn require_type(self, what: impl Display, found: Type<'_>, wanted: Type<'_>) -> Option<()> {
        self.require(
            !found.differs(wanted),
            format_args!("needs {what} to be `{wanted}`, but it is `{found}`"),
        )
    }

    /// Fails unless it has these attributes. Only hand-written syntax leaves that unchecked.
    pub fn require_attrs(self, names: &[&str]) -> Option<()> {
        let Some(name) = names.iter().find(|name| self.attr(name).is_none()) else {
            return Some(());
        };
        let message = format_args!("`{}` needs the attribute `{name}`", self.name());
        self.fail_as(&checks::MISSING_ATTRIBUTE, self.span(), message)
    }

    /// Fails unless there are `wanted` of something, such as "index".
    pub fn require_count(self, noun: &str, found: usize, wanted: usize) -> Option<()> {
        if found == wanted {
            Some(())
        } else {
            self.fail(format_args!("needs {}, but has {found}", count(wanted, noun)))
        }
    }

    /// Fails unless `values` have the types `wanted`. `noun` is what one value is, such as
    /// "operand"; `source` and its span say what asks for those types.
    pub fn require_types(
        self,
        noun: &str,
        values: &[Value<'a>],
        wanted: impl ExactSizeIterator<Item = TypeId>,
        (source, source_span): (impl Display, Span),
    ) -> Option<()> {
        let message = if wanted.len() != values.len() {
            format!("has {}, but {source} needs {}", count(values.len(), noun), wanted.len())
        } else {
            let mut pairs = values.iter().zip(wanted.map(|ty| self.context().ty(ty))).enumerate();
            let Some((index, (value, wanted))) =
                pairs.find(|(_, (value, wanted))| value.ty.differs(*wanted))
            else {
                return Some(());
            };
            format!("has {noun} #{index} of type `{}`, but {source} needs `{wanted}`", value.ty)
        };
        let error = Diagnostic::new(
            &checks::TYPE_MISMATCH,
            self.span(),
            format!("`{}` {message}", self.name()),
        );
        self.report(if source_span == self.span() {
            error
        } else {
            error.related(source_span, "required here")
        })
    }

    /// The op that the symbol reference in the attribute `name` refers to. Fails if there is none;
    /// is `None` too if that op is loose.
    pub fn symbol(self, name: &str) -> Option<Op<'a>> {
        self.resolve(self.attr(name)?, self.attr_span(name))
    }

    /// As [`Self::symbol`], for a reference that is written in `span`.
    pub fn resolve(self, attr: Attr<'_>, span: Span) -> Option<Op<'a>> {
        match self.find_symbol(attr.symbol_path()?) {
            Lookup::Found(op) => op.strict().filter(|op| op.info.is_some()),
            Lookup::Unknown => None,
            Lookup::Missing => {
                let error = Diagnostic::new(
                    &checks::UNDEFINED_SYMBOL,
                    span,
                    format!("undefined symbol `{attr}`"),
                );
                self.report(super::symbols::with_suggestion(self, attr, error));
                None
            }
        }
    }

    /// As [`Self::symbol`], and fails unless it is one of the ops `wanted`.
    pub fn symbol_of(self, name: &str, wanted: &[&str]) -> Option<Op<'a>> {
        let (target, attr) = (self.symbol(name)?, self.attr(name)?);
        if !wanted.contains(&target.name()) {
            let message = format!(
                "needs `{attr}` to be a `{}`, but it is a `{}`",
                wanted.join("` or `"),
                target.name()
            );
            self.fail_with(message, target.span(), "defined here")?;
        }
        Some(target)
    }
}

/// The types of some values, for [`Op::require_types`].
pub fn types_of<'v>(values: &'v [Value<'_>]) -> impl ExactSizeIterator<Item = TypeId> + 'v {
    values.iter().map(|value| value.ty.id)
}
