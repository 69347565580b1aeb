//! The evaluator.
//!
//! A statement is first *elaborated*: names are looked up, types are checked, and whatever can be
//! computed is. What cannot becomes a [`Term`](super::model::Term). Templates and loops are then
//! instantiated by substitution, and a def is *completed* by resolving its fields against each other.

mod arguments;
mod complete;
mod draft;
mod driver;
mod environment;
mod expand;
mod expression;
mod fold;
mod fold_dag;
mod fold_list;
mod fold_string;
mod lookup;
mod operation;
mod problem;
mod record;
mod statement;
mod substitute;
mod trace;

use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

pub use driver::{Results, run};
pub use environment::Listed;
pub use problem::Problem;

use self::environment::{Environment, Namespace};
use self::expand::Entry;
use self::record::OpenRecord;
use self::statement::{Context, Local};
use self::trace::{Outcome, Recording};
use super::model::{Place, Value};
use super::syntax::ast::StatementId;
use super::syntax::{Inclusion, ParseQueue};
use super::{checks, limits};
use crate::base::{Cancel, Span};

/// Evaluation went wrong, and the cause has been reported: just now, or where it first arose.
#[derive(Clone, Copy)]
struct Failed;

type Eval<T> = Result<T, Failed>;

struct Evaluator<'a> {
    inclusions: &'a [Inclusion],
    parse_queue: ParseQueue,
    previous: Option<&'a Results>,
    cancel: &'a Cancel,

    environment: Environment,
    outcomes: FxHashMap<StatementId, Arc<Outcome>>,
    problems: Vec<Problem>,
    /// For each inclusion, whether its statements were run.
    visited: Vec<bool>,
    evaluated_count: usize,
    suggestions: FxHashMap<(Namespace, ArcStr), Option<ArcStr>>,

    position: Position,
    /// What the user wrote that set off the present work. Errors in templates are shown there.
    site: Place,
    recording: Recording,
    budget: Budget,

    context: Arc<Context>,
    record: Option<OpenRecord>,
    /// The variables of the enclosing `!foreach`, `!filter` and `!foldl`.
    bound: Vec<Local>,
    /// The bodies of the enclosing `foreach` and `if` statements.
    open_bodies: Vec<Vec<Entry>>,
    open_multiclass: Option<Vec<Entry>>,
}

/// The statement whose spans are being read.
#[derive(Clone, Copy, Default)]
struct Position {
    inclusion: usize,
    offset: u32,
    statement: StatementId,
    digest: u64,
}

#[derive(Default)]
struct Budget {
    steps: u64,
    /// Where the present statement must stop.
    last_step: u64,
    /// Where to look again at the limit and at cancellation.
    next_check: u64,
    is_exhausted: bool,
    depth: u32,
    instance_depth: u32,
    /// The number of problems before the present statement.
    earlier_problems: usize,
}

impl Evaluator<'_> {
    fn place(&self, span: Span) -> Place {
        Place { statement: self.position.statement, span }
    }

    fn renew_budget(&mut self) {
        let budget = &mut self.budget;
        budget.last_step = (budget.steps + limits::STATEMENT_STEPS).min(limits::TOTAL_STEPS);
        budget.next_check = budget.steps;
        budget.is_exhausted = false;
        budget.earlier_problems = self.problems.len();
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Eval<()> {
        self.budget.steps = self.budget.steps.saturating_add(steps as u64);
        if self.budget.steps < self.budget.next_check { Ok(()) } else { self.check_budget() }
    }

    #[cold]
    fn check_budget(&mut self) -> Eval<()> {
        const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;
        if self.budget.is_exhausted || self.cancel.check().is_err() {
            return Err(self.fail_silently());
        }
        if self.budget.steps >= self.budget.last_step {
            let (whole, limit) = match self.budget.last_step {
                limits::TOTAL_STEPS => ("file", limits::TOTAL_STEPS),
                _ => ("statement", limits::STATEMENT_STEPS),
            };
            return Err(self.exceed(format!("the {whole} takes more than {limit} steps")));
        }
        self.budget.next_check =
            self.budget.last_step.min(self.budget.steps + STEPS_BETWEEN_CHECKS);
        Ok(())
    }

    /// Reports a limit, and stops the rest of the statement.
    fn exceed(&mut self, message: String) -> Failed {
        self.budget.next_check = 0;
        if std::mem::replace(&mut self.budget.is_exhausted, true) {
            return self.fail_silently();
        }
        self.fail(Problem::new(&checks::LIMIT, self.site, message))
    }

    /// Refuses to make a value of `size` parts if that is too many.
    fn reserve(&mut self, size: u64) -> Eval<usize> {
        if size > limits::VALUE_SIZE.into() {
            return Err(self.exceed(format!("a value has more than {} parts", limits::VALUE_SIZE)));
        }
        self.spend(size as usize)?;
        Ok(size as usize)
    }

    #[inline]
    fn within_limits(&mut self, value: Value) -> Eval<Value> {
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
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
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
