//! Keeps the time, memory and stack of an evaluation within the limits.

use super::{Eval, Evaluator, Failed, Problem};
use crate::tablegen::model::{Body, Type, Value};
use crate::tablegen::syntax::ast::Doubt;
use crate::tablegen::{checks, limits};

#[derive(Default)]
pub(super) struct Budget {
    /// Of the statements before the present one.
    total: Cost,
    present: Cost,
    /// The step at which to look again at the limit and at cancellation.
    next_check: u64,
    is_exhausted: bool,
    depth: u32,
    pub instance_depth: u32,
    /// The number of problems before the present statement.
    pub earlier_problems: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    steps: u64,
    /// An estimate of the parts that outlive the statement. It counts only up to `steps`.
    kept: u64,
}

impl Budget {
    /// What the present statement has cost so far.
    pub fn cost(&self) -> Cost {
        Cost { kept: self.present.kept.min(self.present.steps), ..self.present }
    }

    /// Counts a statement that is reused, so that reuse does not move the limits.
    pub fn charge(&mut self, cost: Cost) {
        self.present = cost;
    }

    pub fn keep(&mut self, body: &Body) {
        let sizes = body.values.iter().map(|value| u64::from(value.summary().size));
        self.present.kept =
            self.present.kept.saturating_add(sizes.sum::<u64>() + RECORD_STEPS as u64);
    }

    /// Assumes that all that the statement makes stays alive.
    pub fn keep_all(&mut self) {
        self.present.kept = u64::MAX;
    }

    pub fn is_spent(&self) -> bool {
        self.total.steps > limits::TOTAL_STEPS || self.total.kept > limits::KEPT_PARTS
    }
}

// What things cost, in steps: about their size over that of a value.
pub(super) const RECORD_STEPS: usize = 48;
pub(super) const TERM_STEPS: usize = 8;
pub(super) const FIELD_STEPS: usize = 5;

impl Evaluator<'_> {
    /// Starts the account of the statement at `self.site`. Fails if those before it took everything.
    pub(super) fn renew_budget(&mut self) -> Eval<()> {
        let budget = &mut self.budget;
        let Cost { steps, kept } = budget.cost();
        budget.total.steps += steps.min(limits::STATEMENT_STEPS);
        budget.total.kept += kept.min(limits::STATEMENT_STEPS);
        budget.present = Cost::default();
        budget.next_check = 0;
        budget.is_exhausted = false;
        budget.earlier_problems = self.problems.len();
        if !budget.is_spent() {
            return Ok(());
        }
        let excess = match budget.total.steps > limits::TOTAL_STEPS {
            true => format!("{} steps", limits::TOTAL_STEPS),
            false => format!("{} parts of values", limits::KEPT_PARTS),
        };
        Err(self.exceed(format!("evaluation stops here, after more than {excess}")))
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Eval<()> {
        let present = &mut self.budget.present;
        present.steps = present.steps.saturating_add(steps as u64);
        if present.steps < self.budget.next_check { Ok(()) } else { self.check_budget() }
    }

    /// Pays for spelling out `width` bits of `value`, each of which may be a term.
    pub(super) fn spend_on_bits(&mut self, value: &Value, width: usize) -> Eval<()> {
        self.spend(if value.as_term().is_some() { width * TERM_STEPS } else { width })
    }

    pub(super) fn spend_on_conversion(&mut self, value: &Value, ty: &Type) -> Eval<()> {
        let innermost = std::iter::successors(Some(ty), |ty| match ty {
            Type::List(element) => Some(element),
            _ => None,
        });
        match (value, innermost.last()) {
            (Value::List(_), _) if value.is_a(ty) => Ok(()),
            (Value::List(list), Some(Type::Bits(width))) => {
                self.spend(list.summary.size as usize * *width as usize)
            }
            (Value::List(list), _) => self.spend(list.summary.size as usize),
            (_, Some(Type::Bits(width))) => self.spend_on_bits(value, *width as usize),
            _ => Ok(()),
        }
    }

    #[cold]
    fn check_budget(&mut self) -> Eval<()> {
        const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;
        let (steps, limit) = (self.budget.present.steps, limits::STATEMENT_STEPS);
        if self.budget.is_exhausted || self.cancel.check().is_err() {
            return Err(self.fail_silently());
        }
        if steps >= limit {
            return Err(self.exceed(format!("the statement takes more than {limit} steps")));
        }
        self.budget.next_check = limit.min(steps + STEPS_BETWEEN_CHECKS);
        Ok(())
    }

    /// Reports a limit, and stops the rest of the statement.
    #[cold]
    pub(super) fn exceed(&mut self, message: String) -> Failed {
        self.budget.next_check = 0;
        if std::mem::replace(&mut self.budget.is_exhausted, true) {
            return self.fail_silently();
        }
        self.doubt(&Doubt::Everything);
        self.fail(Problem::new(&checks::LIMIT, self.site, message))
    }

    /// Refuses to make a value of `size` parts if that is too many.
    pub(super) fn reserve(&mut self, size: u64) -> Eval<usize> {
        if size > limits::VALUE_SIZE.into() {
            return Err(self.exceed(format!("a value has more than {} parts", limits::VALUE_SIZE)));
        }
        self.spend(size as usize)?;
        Ok(size as usize)
    }

    #[inline]
    pub(super) fn within_limits(&mut self, value: Value) -> Eval<Value> {
        let summary = value.summary();
        if summary.depth > limits::VALUE_DEPTH {
            return Err(
                self.exceed(format!("a value nests more than {} deep", limits::VALUE_DEPTH))
            );
        }
        if summary.size > limits::VALUE_SIZE {
            self.reserve(summary.size.into())?;
        }
        Ok(value)
    }

    /// Guards a recursive call.
    #[inline]
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        if self.budget.depth >= limits::EVALUATION_DEPTH {
            let limit = limits::EVALUATION_DEPTH;
            return Err(self.exceed(format!("the evaluation nests more than {limit} deep")));
        }
        self.budget.depth += 1;
        let result = work(self);
        self.budget.depth -= 1;
        result
    }
}
