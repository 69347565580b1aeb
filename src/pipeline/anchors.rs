//! Checks anchors, and that each pass suits the op that it is nested on.

use super::checks::{NON_ISOLATED_ANCHOR, UNKNOWN_ANCHOR, WRONG_ANCHOR, WRONG_TOP_LEVEL_OP};
use super::environment::FUNCTION_INTERFACE;
use super::syntax::Element;
use super::{Checker, MODULE, Named, Text, Tool};
use crate::base::{Diagnostic, Edit, Fix, Severity, Span, suggest};
use crate::registry::pass::{Anchor, PassDef};

pub(crate) const ANY: &str = "any";

/// Where in a pipeline some passes stand.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The op that they run on, if known.
    op: Option<&'a str>,
    /// The op is named by their own anchor, so MLIR compares it while it builds the pipeline.
    is_named: bool,
    /// They run on the top-level op, and so whatever the input is.
    is_root: bool,
    /// MLIR verifies them before running anything, whether or not the input has such an op.
    is_verified: bool,
    pub(super) depth: usize,
}

/// The elements between one pair of parentheses.
pub(super) struct List<'a> {
    pub(super) elements: &'a [Element<'a>],
    pub(super) place: Place<'a>,
    /// The nested pipeline that holds them, and its own place. `None` for an outermost list.
    pub(super) around: Option<(&'a Element<'a>, Place<'a>)>,
}

impl Place<'_> {
    pub(super) fn top(tool: Tool) -> Self {
        Self { op: tool.root, is_named: false, is_root: true, is_verified: true, depth: 0 }
    }

    pub(super) fn is_top(self) -> bool {
        self.depth == 0
    }

    /// One level deeper, on ops that are not known and may not exist.
    pub(super) fn unknown(self) -> Self {
        Self { op: None, is_root: false, is_verified: false, ..self.same_op() }
    }

    /// One level deeper, in a pipeline that a pass runs on its own op.
    pub(super) fn same_op(self) -> Self {
        Self { is_named: false, is_verified: self.is_root, depth: self.depth + 1, ..self }
    }
}

impl<'e> Checker<'e> {
    /// Checks the anchor around a whole pipeline.
    pub(super) fn enter_outermost<'t>(
        &mut self,
        pipeline: Text,
        anchor: Text<'t>,
        outer: Place<'t>,
    ) -> Place<'t> {
        let Some(root) = outer.op.filter(|_| outer.is_top() && !anchor.has_hole()) else {
            return self.enter(anchor, outer);
        };
        if anchor.str == ANY {
            return outer.same_op();
        }
        self.mention(anchor, Named::Anchor(anchor.str.to_owned()));
        if anchor.str == root {
            return Place { is_named: true, ..outer.same_op() };
        }
        let message = format!("the outermost anchor must be `{root}` or `any`, not `{anchor}`");
        let problem = Diagnostic::new(&WRONG_TOP_LEVEL_OP, anchor.span(), message);
        if let Some(meant) = suggest::nearest(anchor.str, [root, ANY]) {
            self.report(problem.did_you_mean(Some(meant)));
            return outer.unknown();
        }
        let wrapped = format!("{root}({})", pipeline.str);
        self.report(problem.safe_fix(format!("Nest in `{root}`"), pipeline.span(), wrapped));
        Place { op: Some(anchor.str), is_named: true, ..outer.unknown() }
    }

    /// Checks a nested anchor. MLIR accepts any name there, and runs nothing if no op has it.
    pub(super) fn enter<'t>(&mut self, anchor: Text<'t>, outer: Place<'t>) -> Place<'t> {
        let inner = Place { is_verified: outer.is_verified, ..outer.unknown() };
        if anchor.is_empty() || anchor.str == ANY || anchor.has_hole() {
            return inner;
        }
        self.mention(anchor, Named::Anchor(anchor.str.to_owned()));
        if !self.is_full()
            && let Some(problem) = self.anchor_problem(anchor)
        {
            self.report(problem.at_most(Severity::Warning));
        }
        Place { op: Some(anchor.str), is_named: true, ..inner }
    }

    pub(super) fn anchor_problem(&self, anchor: Text) -> Option<Diagnostic> {
        let ops = self.env.ops;
        let unknown = |message| Diagnostic::new(&UNKNOWN_ANCHOR, anchor.span(), message);
        if let Some(problem) = self.missing_comma(anchor) {
            Some(problem)
        } else if self.env.passes.get(anchor.str).is_some() {
            Some(unknown(format!("`{anchor}` is a pass, not an op; its options go in braces")))
        } else if !anchor.str.contains('.') || ops.exists(anchor.str) == Some(false) {
            let problem = unknown(format!("no op is named `{anchor}`, so these passes never run"));
            Some(problem.did_you_mean(ops.nearest(anchor.str)))
        } else if ops.is_isolated(anchor.str) == Some(false) {
            let message = format!("passes cannot run on `{anchor}`: it is not isolated from above");
            Some(Diagnostic::new(&NON_ISOLATED_ANCHOR, anchor.span(), message))
        } else {
            None
        }
    }

    /// Checks that the pass at `index` in a list suits its place.
    pub(super) fn placement(&mut self, pass: &PassDef, list: &List, index: usize) {
        let name = list.elements[index].name;
        let Some(mut problem) = self.misplacement(pass, name, list.place) else { return };
        problem.fix = self.renesting(pass, list, index);
        self.report_against(pass, problem);
    }

    /// A pass moves out of its anchor if it runs on the op outside, or if the anchor is a function,
    /// which holds no other anchor. Otherwise it gets an anchor of its own.
    fn renesting(&self, pass: &PassDef, list: &List, index: usize) -> Option<Fix> {
        let wanted = self.env.op_for(self.env.ops.anchor(pass))?;
        let written = list.elements[index].text;
        let nested = format!("{wanted}({})", written.str);
        let fix = |title, span, text| {
            Some(Fix { title, edits: vec![Edit { span, text }], is_safe: true })
        };
        let is_function = self.env.ops.implements(list.place.op?, FUNCTION_INTERFACE) == Some(true);
        let (around, moved) = match list.around {
            Some((around, outer)) if outer.op == Some(wanted) => (around, written.str),
            Some((around, outer)) if is_function && outer.op.is_some() => (around, &*nested),
            _ if is_function => return None,
            _ => return fix(format!("Nest in `{wanted}`"), written.span(), nested),
        };
        let before = list.elements[..index].last().map(|it| it.text.span().end);
        let after = list.elements.get(index + 1).map(|it| it.text.span().start);
        let whole = around.text.span();
        let span = Span::new(before.unwrap_or(whole.start), after.unwrap_or(whole.end));
        let closed = if before.is_some() { ")," } else { "" };
        let reopened = after.map(|_| format!(",{}(", around.name.str)).unwrap_or_default();
        fix(format!("Run on `{wanted}`"), span, format!("{closed}{moved}{reopened}"))
    }

    /// Checks a pass given as a flag. The tool nests one that names its op, and no other.
    pub(super) fn place_of_flag<'p>(&mut self, pass: &'p PassDef, name: Text) -> Place<'p>
    where
        'e: 'p,
    {
        let root = Place { is_named: true, ..Place::top(self.tool).same_op() };
        match self.env.ops.anchor(pass) {
            Anchor::Op(op) if root.op != Some(op) => {
                self.unmatched_flag(name, op);
                Place { op: Some(op), ..root.unknown() }
            }
            _ => {
                if let Some(problem) = self.misplacement(pass, name, root) {
                    self.report_against(pass, problem);
                }
                root
            }
        }
    }

    fn misplacement(&self, pass: &PassDef, name: Text, place: Place) -> Option<Diagnostic> {
        let op = place.op?;
        let (wanted, always_fails) = match self.env.ops.anchor(pass) {
            Anchor::Op(wanted) if wanted != op => (format!("`{wanted}`"), place.is_named),
            // The interface is looked up only if the op's dialect is loaded, as builtin always is.
            Anchor::Interface(wanted) if self.env.ops.implements(op, wanted) == Some(false) => {
                let always_fails = place.is_named && place.is_verified && op == MODULE;
                (format!("ops with `{wanted}`"), always_fails)
            }
            _ => return None,
        };
        let message = format!("`{name}` runs on {wanted}, not on `{op}`");
        Some(if always_fails {
            Diagnostic::new(&WRONG_ANCHOR, name.span(), message)
        } else if place.is_root {
            Diagnostic::new(&WRONG_TOP_LEVEL_OP, name.span(), message)
        } else {
            Diagnostic::new(&WRONG_ANCHOR, name.span(), message).at_most(Severity::Warning)
        })
    }
}
