//! What a pipeline is checked against.

use crate::registry::pass::{Anchor, PassDef, Passes};

#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub passes: &'a Passes,
    pub ops: &'a dyn Ops,
    /// The MLIR version was assumed, so findings that another version could change are warnings.
    pub assumed: bool,
    /// The IR that the passes run on, if it is at hand.
    pub input: Option<&'a dyn Input>,
}

impl Environment<'_> {
    /// The op to nest a pass on, if there is an obvious one.
    pub(crate) fn op_for<'a>(&self, anchor: &'a Anchor) -> Option<&'a str> {
        match anchor {
            Anchor::Op(op) => Some(op),
            Anchor::Interface(interface) => {
                (self.ops.implements(FUNCTION, interface) == Some(true)).then_some(FUNCTION)
            }
            Anchor::Any | Anchor::Class(_) | Anchor::Unknown => None,
        }
    }

    /// Flags are known only of the snapshot's `mlir-opt`.
    pub(crate) fn are_flags_assumed(&self) -> bool {
        self.assumed || self.passes.is_tool_assumed()
    }
}

pub trait Input {
    /// Whether `path` leads from the top-level module to some op, each step to a direct child. A
    /// step of `None` is any op. The answer is `None` for an input that is empty or broken.
    fn has_op_at(&self, path: &[Option<&str>]) -> Option<bool>;
}

/// What anchors need to know of ops. `None` is "unknown", which is never reported.
pub trait Ops {
    /// What a pass runs on, with a C++ class replaced by its op.
    fn anchor<'a>(&'a self, pass: &'a PassDef) -> &'a Anchor;

    /// `Some(false)` only if every op of the dialect is known.
    fn exists(&self, op: &str) -> Option<bool>;

    /// Whether the op is isolated from above.
    fn is_isolated(&self, op: &str) -> Option<bool>;

    /// `interface` is a C++ class without namespaces, such as `FunctionOpInterface`.
    fn implements(&self, op: &str, interface: &str) -> Option<bool>;

    /// The op that a name which does not exist was probably meant to be.
    fn nearest(&self, op: &str) -> Option<String>;
}

pub(crate) const MODULE: &str = "builtin.module";
const FUNCTION: &str = "func.func";
pub(super) const FUNCTION_INTERFACE: &str = "FunctionOpInterface";

/// The program that a pipeline is given to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tool {
    /// It may have passes, options and flags that the registry lacks.
    pub(crate) is_open: bool,
    /// The top-level op of its input, if that is known.
    pub(crate) root: Option<&'static str>,
}

impl Tool {
    pub(crate) const MLIR_OPT: Self = Self { is_open: false, root: Some(MODULE) };
}
