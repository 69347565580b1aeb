//! Which values may be the dimensions and symbols of an affine map.
//!
//! A symbol stays the same throughout the nearest op that is an affine scope, such as a function.
//! A dimension is a symbol, or follows from the variables of affine loops.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::ir::{DYNAMIC, all};
use crate::mlir::dialects::prelude::*;
use crate::mlir::tree::At;
use crate::mlir::view::{Origin, Value};

/// How many definitions one op may look at, since chains of them can be as long as the file.
const STEPS: u32 = 256;

pub struct Scope {
    /// The ops between the user and its scope. What they hold may vary within the scope.
    inner: SmallVec<[At; 8]>,
    /// Whether an op of an unknown dialect, which may be a scope itself, ends `inner`.
    is_uncertain: bool,
    steps_left: Cell<u32>,
}

/// The first `dims` of `values` must be valid as dimensions, and the others as symbols.
pub fn require_valid<'a>(op: Op<'a>, dims: u32, values: &[Value<'a>]) -> Option<()> {
    if values.is_empty() {
        return Some(());
    }
    let scope = Scope::around(op);
    for (position, &value) in values.iter().enumerate() {
        if position >= dims as usize {
            if scope.is_symbol(value) == Some(false) {
                return refuse_symbol(op, value);
            }
        } else if scope.is_dimension(value) == Some(false) {
            let message = "needs each dimension to be a symbol, or an affine function of symbols \
                           and the variables of affine loops";
            return op.fail_with(message, value.span, "this is neither");
        }
    }
    Some(())
}

pub fn refuse_symbol(op: Op<'_>, value: Value<'_>) -> Option<()> {
    let message = "needs each symbol to stay the same throughout its function";
    op.fail_with(message, value.span, "this may vary")
}

fn is_scope(op: Op<'_>) -> bool {
    op.has_trait("AffineScope")
}

/// The op in whose region a value is defined. `None` is the module around the file.
fn holder(origin: Origin<'_>) -> Option<Op<'_>> {
    match origin {
        Origin::Result(op) => op.any_parent(),
        Origin::Argument(op, _) => Some(op),
    }
}

/// True if either is true; otherwise unknown if either is unknown.
fn either(first: Option<bool>, second: impl FnOnce() -> Option<bool>) -> Option<bool> {
    match first {
        Some(true) => first,
        Some(false) => second(),
        None => second().filter(|&holds| holds),
    }
}

impl Scope {
    pub fn around(op: Op<'_>) -> Self {
        let mut scope =
            Self { inner: SmallVec::new(), is_uncertain: false, steps_left: Cell::new(STEPS) };
        for outer in op.ancestors().take_while(|&outer| !is_scope(outer)) {
            if outer.info.is_none() {
                scope.is_uncertain = true;
                break;
            }
            scope.inner.push(outer.at);
        }
        scope
    }

    fn origin<'a>(&self, value: Value<'a>) -> Option<Origin<'a>> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        value.origin()
    }

    pub fn is_dimension(&self, value: Value<'_>) -> Option<bool> {
        if !value.ty.known()?.is_index() {
            return Some(false);
        }
        let own = match self.origin(value)? {
            Origin::Argument(owner, position) => {
                Some(owner.is("affine.parallel") || owner.is("affine.for") && position == 0)
            }
            Origin::Result(op) => match op.name() {
                "affine.apply" | "affine.delinearize_index" | "affine.linearize_index" => {
                    all(op.operands().into_iter().map(|operand| self.is_dimension(operand)))
                }
                _ => Some(false),
            },
        };
        either(own, || self.is_symbol(value))
    }

    pub fn is_symbol(&self, value: Value<'_>) -> Option<bool> {
        if !value.ty.known()?.is_index() {
            return Some(false);
        }
        let origin = self.origin(value)?;
        if holder(origin).is_none_or(|holder| !self.inner.contains(&holder.at)) {
            return (!self.is_uncertain).then_some(true);
        }
        let Origin::Result(op) = origin else { return Some(false) };
        op.info?;
        if op.has_trait("ConstantLike") {
            Some(true)
        } else if op.has_trait("ShapedDimOpInterface") {
            self.is_fixed_size(op)
        } else if op.has_trait("ConditionallySpeculatable") {
            // Whether other ops are pure depends on their operands or regions.
            let is_pure = op.has_trait("AlwaysSpeculatableImplTrait")
                && op.has_trait("MemoryEffectOpInterface");
            all(op.operands().into_iter().map(|operand| self.is_symbol(operand)))
                .filter(|&holds| !holds || is_pure)
        } else {
            Some(false)
        }
    }

    /// Whether the size that a `dim` op reads is a symbol.
    fn is_fixed_size(&self, dim: Op<'_>) -> Option<bool> {
        let mut origin = self.origin(dim.get("source")?)?;
        match holder(origin) {
            Some(holder) if !is_scope(holder) => holder.info?,
            _ => return Some(true),
        };
        let source = loop {
            match origin {
                Origin::Argument(..) => return Some(false),
                Origin::Result(op) if op.is("memref.cast") => {
                    origin = self.origin(op.get("source")?)?
                }
                Origin::Result(op) => break op,
            }
        };
        let sizes = match source.name() {
            "memref.alloc" => source.group("dynamicSizes"),
            "memref.view" | "memref.subview" => source.group("sizes"),
            _ => return Some(false),
        };
        let index = dim.get("index")?;
        if let Origin::Argument(..) = index.origin()? {
            return Some(false);
        }
        let dimension = usize::try_from(index.constant()?.integer()?).ok()?;
        match source.results().first()?.ty.shape()?.get(..=dimension)? {
            [outer @ .., DYNAMIC] => {
                self.is_symbol(*sizes.get(shapes::shaped::dynamic_count(outer))?)
            }
            _ => Some(true),
        }
    }
}
