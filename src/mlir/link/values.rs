//! Values, with MLIR's scoping: a name is visible from its definition to the end of its region,
//! and a use before that waits for the next definition in a region around it.

use super::Linker;
use crate::base::{Diagnostic, Severity, Span, count};
use crate::ir::TypeId;
use crate::mlir::checks;
use crate::mlir::language::OpInfo;
use crate::mlir::tree::At;
use crate::mlir::unit::{Certainty, Head, Local, RegionFlags, Slice, Unit, Use, Value};

#[derive(Clone, Copy)]
pub struct Binding {
    name: Local,
    /// What `visible` held before.
    hidden: u32,
    value: At,
    /// Of the first value; unknown if it must not be compared.
    ty: TypeId,
    count: u32,
    depth: u32,
    block: u32,
    trust: Trust,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Full,
    /// It is defined here, but its types are guesses or have had an error.
    Place,
    /// It may not be a definition at all.
    None,
}

#[derive(Clone, Copy)]
pub struct Forward {
    op: At,
    used: u32,
    clock: u32,
    history: u32,
    is_tentative: bool,
}

/// Suggestions compare a name with many others, so only so many undefined names get one.
const MOST_SUGGESTIONS: usize = 100;

impl<'a> Linker<'a> {
    #[inline]
    fn binding(&self, name: Local) -> Option<Binding> {
        let binding =
            *self.bindings.get(self.visible.get(name.index())?.wrapping_sub(1) as usize)?;
        (binding.depth as usize >= self.frames[self.depth()].fresh).then_some(binding)
    }

    fn value(&self, at: At) -> (&'a Value, Span) {
        let value = &self.tree.get(at.placed).unit.values[at.index as usize];
        (value, self.span(at.placed, value.span))
    }

    /// A tentative use is one in a loose op, which is linked but never an error.
    #[inline]
    pub(super) fn use_value(&mut self, op: At, unit: &Unit, index: u32, is_tentative: bool) {
        let used = &unit.uses[index as usize];
        let Some(binding) = self.binding(used.name) else {
            let forward = Forward {
                op,
                used: index,
                clock: self.clock,
                history: self.history.len() as u32,
                is_tentative,
            };
            self.forward.entry(used.name).or_default().push(forward);
            return self.forward_names.push(used.name);
        };
        self.connect(op, used, index, binding, is_tentative);
        if is_tentative || binding.trust == Trust::None {
            return;
        }
        let (frame, depth) = (&self.frames[self.depth()], binding.depth as usize);
        if depth < frame.maybe_fresh {
            // It may be an argument of a loose op that we failed to see.
        } else if depth < frame.isolated {
            self.report_not_isolated(op, used, binding);
        } else if binding.block != self.frames[depth].blocks.current() {
            let blocks = &mut self.frames[depth].blocks;
            blocks.need_dominance(binding.value, binding.block, op, index, blocks.current());
        }
    }

    #[inline]
    fn connect(&mut self, op: At, used: &Use, index: u32, binding: Binding, is_tentative: bool) {
        let offset = if binding.trust == Trust::Full && used.number < binding.count {
            used.number
        } else {
            0
        };
        let value = At { index: binding.value.index + offset, ..binding.value };
        self.links[op.placed as usize].values[index as usize] = self.definition(value);
        if (used.number != 0 || used.ty != binding.ty) && !is_tentative {
            self.check_use(op, used, binding, value);
        }
    }

    fn check_use(&mut self, op: At, used: &Use, binding: Binding, at: At) {
        let (value, defined) = self.value(at);
        let (name, span) =
            (|| used.name.spelled('%', self.context), self.span(op.placed, used.span));
        if used.number >= binding.count && binding.trust != Trust::None {
            let message = format!(
                "`{}` names {}, so it has no `#{}`",
                name(),
                count(binding.count as usize, "value"),
                used.number
            );
            self.report(
                op,
                Diagnostic::new(&checks::UNDEFINED_VALUE, span, message)
                    .related(defined, "defined here"),
            );
        } else if binding.trust == Trust::Full
            && self.context.same_type(value.ty, used.ty) == Some(false)
        {
            let (actual, wanted) = (self.context.ty(value.ty), self.context.ty(used.ty));
            let message = format!("`{}` has type `{actual}`, but is used as `{wanted}`", name());
            let error = Diagnostic::new(&checks::TYPE_MISMATCH, span, message)
                .related(defined, format!("defined as `{actual}` here"));
            let error = if self.is_type_assumed(op, used) {
                error.at_most(Severity::Warning)
            } else {
                error
            };
            // If it is the definition that is wrong, all its uses are, and one of them says so.
            if self.blamed.insert(at) {
                self.report(op, error);
            }
            self.linked.explained.extend([op, At { index: value.owner, ..at }]);
        }
    }

    /// Whether a use has its type from a definition that another release may have widened.
    fn is_type_assumed(&self, op: At, used: &Use) -> bool {
        let Head::Op(id) = self.tree.statement(op).head else { return false };
        let OpInfo { def, dialect, .. } = self.language.op(id);
        let constraint =
            def.operands.get(used.group as usize).map(|group| dialect.constraint(group.constraint));
        dialect.is_assumed && constraint.is_some_and(|constraint| constraint.build.is_some())
    }

    #[cold]
    fn report_not_isolated(&mut self, op: At, used: &Use, binding: Binding) {
        let Some(owner) = self.frames[self.frames[self.depth()].isolated].owner else { return };
        let ((owner, owner_span), name) =
            (self.op_name(owner), used.name.spelled('%', self.context));
        let message =
            format!("`{name}` is defined outside `{owner}`, which is isolated from above");
        let error =
            Diagnostic::new(&checks::NOT_ISOLATED, self.span(op.placed, used.span), message);
        let error = error
            .related(self.value(binding.value).1, "defined here")
            .related(owner_span, "the isolated op");
        if self.blamed.insert(binding.value) {
            self.report(op, error);
        }
    }

    #[inline]
    pub(super) fn define_values(&mut self, placed: u32, unit: &Unit, values: Slice) {
        for index in values.indices() {
            let value = &unit.values[index as usize];
            if value.count > 0 {
                self.define(At { placed, index }, value);
            }
        }
    }

    #[inline]
    fn define(&mut self, at: At, value: &Value) {
        let (name, depth) = (value.name, self.depth());
        let trust = match value.certainty {
            Certainty::Known => Trust::Full,
            Certainty::GuessedType => Trust::Place,
            Certainty::Likely | Certainty::Possible => Trust::None,
        };
        if self.visible.len() <= name.index() {
            self.visible.resize((name.index() + 1).next_power_of_two(), 0);
        }
        let (hidden, block) = (self.visible[name.index()], self.frames[depth].blocks.current());
        let mut binding = Binding {
            name,
            hidden,
            value: at,
            ty: value.ty,
            count: value.count,
            depth: depth as u32,
            block,
            trust,
        };
        match self.binding(name) {
            Some(outer) if value.certainty == Certainty::Possible => binding.value = outer.value,
            Some(outer)
                if trust != Trust::None
                    && outer.trust != Trust::None
                    && outer.depth as usize >= self.frames[depth].maybe_fresh =>
            {
                self.report_redefinition(at, outer.value);
                binding.trust = Trust::None;
            }
            _ => {}
        }
        self.bindings.push(binding);
        self.visible[name.index()] = self.bindings.len() as u32;
        self.history.push(name);
        if !self.forward.is_empty() {
            self.resolve_forward(binding);
        }
    }

    #[cold]
    fn report_redefinition(&mut self, at: At, first: At) {
        let (value, span) = self.value(at);
        let message = format!("`{}` is already defined", value.name.spelled('%', self.context));
        let error = Diagnostic::new(&checks::REDEFINITION, span, message)
            .related(self.value(first).1, "first defined here");
        self.report(At { index: value.owner, ..at }, error);
    }

    /// Takes the uses of `name` that have waited since the current region began.
    fn waiting(&mut self, name: Local) -> Vec<Forward> {
        let since = self.frames[self.depth()].blocks.began();
        let Some(all) = self.forward.get_mut(&name) else { return Vec::new() };
        let taken = all.split_off(all.partition_point(|forward| forward.clock < since));
        if all.is_empty() {
            self.forward.remove(&name);
        }
        taken
    }

    fn resolve_forward(&mut self, binding: Binding) {
        for Forward { op, used, clock, is_tentative, .. } in self.waiting(binding.name) {
            self.connect(
                op,
                &self.tree.get(op.placed).unit.uses[used as usize],
                used,
                binding,
                is_tentative,
            );
            if !is_tentative && binding.trust != Trust::None {
                let blocks = &mut self.frame().blocks;
                blocks.need_dominance(
                    binding.value,
                    binding.block,
                    op,
                    used,
                    blocks.block_at(clock),
                );
            }
        }
    }

    /// Ends the scope of the current region's names.
    pub(super) fn drop_names(&mut self) {
        let frame = self.frame();
        let (bindings, forward_names, history) =
            (frame.bindings, frame.forward_names, frame.history);
        if frame.flags.intersects(RegionFlags::ISOLATED | RegionFlags::FRESH_NAMES) {
            for name in self.forward_names.split_off(forward_names) {
                if let Some(first) = self.waiting(name).iter().find(|forward| !forward.is_tentative)
                {
                    self.report_undefined(name, *first, history);
                }
            }
            self.history.truncate(history);
        }
        for binding in self.bindings.drain(bindings..).rev() {
            self.visible[binding.name.index()] = binding.hidden;
        }
    }

    #[cold]
    fn report_undefined(&mut self, name: Local, forward: Forward, history: usize) {
        let span = self.tree.get(forward.op.placed).unit.uses[forward.used as usize].span;
        let written = name.spelled('%', self.context);
        let span =
            self.span(forward.op.placed, Span::new(span.start, span.start + written.len() as u32));
        let earlier = &self.history[history..forward.history as usize];
        let (arguments, recent) =
            (&earlier[..earlier.len().min(64)], &earlier[earlier.len().saturating_sub(256)..]);
        let error = if recent.contains(&name) {
            Diagnostic::new(
                &checks::UNDEFINED_VALUE,
                span,
                format!("`{written}` is defined in a region that has ended"),
            )
        } else {
            let known =
                arguments.iter().chain(recent).map(|known| known.spelled('%', self.context));
            // One number is no likelier a slip for another than any name is.
            let suggests = self.linked.diagnostics.len() < MOST_SUGGESTIONS
                && !written[1..].bytes().all(|byte| byte.is_ascii_digit());
            let error = Diagnostic::new(
                &checks::UNDEFINED_VALUE,
                span,
                format!("undefined value `{written}`"),
            );
            if suggests { error.suggest(&written, known) } else { error }
        };
        self.linked.explained.insert(forward.op);
        self.linked.diagnostics.push(error);
    }
}
