//! The evaluator.
//!
//! A statement is first *elaborated*: names are looked up, types are checked, and whatever can be
//! computed is. What cannot becomes a [`Term`](super::model::Term). Templates and loops are then
//! instantiated by substitution, and a def is *completed* by resolving its fields against each other.

mod arguments;
mod budget;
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
mod strictness;
mod substitute;
mod trace;

use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

pub use driver::{Results, run};
pub use environment::Listed;
pub use problem::Problem;

use self::budget::Budget;
use self::environment::{Environment, Namespace};
use self::expand::Entry;
use self::record::OpenRecord;
use self::statement::{Context, Local};
use self::trace::{Outcome, Recording};
use super::model::Place;
use super::syntax::ast::StatementId;
use super::syntax::{Inclusion, ParseQueue};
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
    /// The `defm`s, defs and instances that lead from `site` to the present work.
    chain: Vec<Place>,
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

impl Evaluator<'_> {
    /// Runs `work` with more links in the chain.
    fn through<T>(
        &mut self,
        links: impl IntoIterator<Item = Place>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let length = self.chain.len();
        self.chain.extend(links);
        let result = work(self);
        self.chain.truncate(length);
        result
    }

    fn place(&self, span: Span) -> Place {
        Place { statement: self.position.statement, span }
    }
}
