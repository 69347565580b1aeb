//! Answers a pipeline's questions about ops from the registry.

use super::Ops;
use super::environment::FUNCTION_INTERFACE;
use crate::base::suggest;
use crate::registry::pass::{Anchor, PassDef};
use crate::registry::{Registry, dialect_of};

impl Ops for Registry {
    fn anchor<'a>(&'a self, pass: &'a PassDef) -> &'a Anchor {
        Registry::anchor(self, pass)
    }

    fn exists(&self, op: &str) -> Option<bool> {
        let dialect = self.dialect(dialect_of(op))?;
        let found = dialect.op(op).is_some();
        (found || !(dialect.incomplete || dialect.extensible)).then_some(found)
    }

    fn is_isolated(&self, op: &str) -> Option<bool> {
        Some(self.op(op)?.1.has_trait("IsIsolatedFromAbove"))
    }

    fn implements(&self, op: &str, interface: &str) -> Option<bool> {
        // C++ can attach most interfaces to any op, but a function has to be declared as one.
        let declared = self.op(op)?.1.implements(interface);
        (declared || interface == FUNCTION_INTERFACE).then_some(declared)
    }

    fn nearest(&self, op: &str) -> Option<String> {
        let ops = &self.dialect(dialect_of(op))?.ops;
        suggest::nearest(op, ops.iter().map(|def| &def.name)).cloned()
    }
}
