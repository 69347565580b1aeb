//! Finds anchors that match no op of the input, so that their passes never run.

use super::anchors::ANY;
use super::checks::UNMATCHED_ANCHOR;
use super::syntax::{Body, Element};
use super::{Checker, MODULE, Text};
use crate::base::Diagnostic;

/// Each anchor costs a search of the input.
const MOST_ANCHORS: usize = 64;

/// Paths lead from the top-level op through the anchors.
#[derive(Default)]
struct Walk<'t> {
    path: Vec<&'t str>,
    /// Where passes have run. They may have made any op below.
    changed: Vec<Vec<&'t str>>,
    anchors: usize,
}

impl Checker<'_> {
    /// `elements` run on the top-level op.
    pub(super) fn unmatched_anchors(&mut self, elements: &[Element]) {
        self.walk(elements, &mut Walk::default());
    }

    /// Checks the anchor that the tool puts around a pass which is given as a flag.
    pub(super) fn unmatched_flag(&mut self, name: Text, op: &str) {
        if self.is_unmatched(&[op]) {
            let message = format!(
                "`{name}` never runs: it needs a `{op}` directly in the top-level module, and this file has none"
            );
            self.report(Diagnostic::new(&UNMATCHED_ANCHOR, name.span(), message));
        }
    }

    fn walk<'t>(&mut self, elements: &[Element<'t>], walk: &mut Walk<'t>) {
        for Element { name, body, .. } in elements {
            if walk.anchors >= MOST_ANCHORS || walk.is_changed() {
                return;
            }
            let Body::Nested(inner) = body else { return walk.changed.push(walk.path.clone()) };
            walk.anchors += 1;
            let parent = walk.path.last().copied().unwrap_or(MODULE);
            let anchor = if name.is_empty() { ANY } else { name.str };
            walk.path.push(anchor);
            if anchor == ANY || !self.is_unmatched(&walk.path) {
                self.walk(inner, walk);
            } else if self.anchor_problem(*name).is_none() {
                let message = format!(
                    "this file has no `{name}` directly in `{parent}`, so these passes never run"
                );
                self.report(Diagnostic::new(&UNMATCHED_ANCHOR, name.span(), message));
            }
            walk.path.pop();
        }
    }

    fn is_unmatched(&self, path: &[&str]) -> bool {
        let path: Vec<_> = path.iter().map(|&op| (op != ANY).then_some(op)).collect();
        let input = self.env.input.filter(|_| self.tool.root == Some(MODULE));
        input.and_then(|input| input.has_op_at(&path)) == Some(false)
    }
}

impl Walk<'_> {
    fn is_changed(&self) -> bool {
        let meet = |(&a, &b): (&&str, &&str)| a == b || a == ANY || b == ANY;
        let is_above = |changed: &Vec<&str>| {
            changed.len() <= self.path.len() && changed.iter().zip(&self.path).all(meet)
        };
        self.changed.iter().any(is_above)
    }
}
