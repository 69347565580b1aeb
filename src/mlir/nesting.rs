//! Answers whether a pipeline's anchors match the ops of a document.

use super::document::Document;
use super::unit::Head;
use super::view::Op;
use crate::base::Severity;
use crate::pipeline::{Input, MODULE};

impl Input for Document {
    fn has_op_at(&self, path: &[Option<&str>]) -> Option<bool> {
        // A finding may be an error that was lowered.
        let is_broken = self.diagnostics().iter().any(|it| it.check.severity == Severity::Error);
        if is_broken {
            return None;
        }
        let (world, mut is_empty) = (self.world(), true);
        for piece in &self.tree.pieces {
            let top = self.tree.statements(piece.clone()).map(|at| world.op(at));
            let mut first_two = top.clone();
            let root = match (first_two.next(), first_two.next()) {
                (Some(only), None) if only.is(MODULE) => Some(only),
                _ => None,
            };
            is_empty &= root.map_or(top.clone().next(), |root| children(root).next()).is_none();
            // A command that does not split the file puts every piece in one new module.
            let may_be_wrapped = root.is_none() || self.tree.pieces.len() > 1;
            if root.is_some_and(|root| may_match(children(root), path))
                || (may_be_wrapped && may_match(top, path))
            {
                return Some(true);
            }
        }
        (!is_empty).then_some(false)
    }
}

fn children(op: Op<'_>) -> Box<dyn Iterator<Item = Op<'_>> + '_> {
    Box::new(op.regions().flat_map(|region| region.statements()))
}

fn may_match<'a>(mut ops: impl Iterator<Item = Op<'a>>, path: &[Option<&str>]) -> bool {
    let Some((wanted, below)) = path.split_first() else { return true };
    ops.any(|op| match op.data.head {
        Head::Label(_) => false,
        Head::Junk => true,
        // A dialect that we do not know may leave out a prefix, or make ops while it parses.
        Head::Foreign(_) => wanted.is_none_or(|it| it == op.name() || !op.name().contains('.')),
        Head::Op(_) => {
            wanted.is_none_or(|it| it == op.name())
                && (op.strict().is_none() || may_match(children(op), below))
        }
    })
}
