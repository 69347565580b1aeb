//! Walks the files, and for each statement either replays its last outcome or evaluates it.

use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::environment::{Binding, Environment, Listed, Namespace};
use super::trace::Outcome;
use super::{Evaluator, Position, Problem};
use crate::base::{Cancel, Cancelled, Span};
use crate::tablegen::model::{Class, Def, Value};
use crate::tablegen::syntax::ast::{Doubt, Item, NodeKind, StatementId};
use crate::tablegen::syntax::{Inclusion, ParseQueue, Target};

pub struct Results {
    pub(super) environment: Environment,
    outcomes: FxHashMap<StatementId, Arc<Outcome>>,
    pub problems: Vec<Problem>,
    /// For each inclusion, whether its statements were run.
    pub visited: Vec<bool>,
    pub evaluated_count: usize,
}

impl Results {
    pub fn records(&self) -> &[Listed] {
        &self.environment.records
    }

    pub fn def(&self, name: &str) -> Option<&Arc<Def>> {
        self.environment.def(name)
    }

    pub fn variable(&self, name: &str) -> Option<&Value> {
        match &self.environment.table(Namespace::Variable).get(name)?.binding {
            Binding::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        match &self.environment.table(Namespace::Class).get(name)?.binding {
            Binding::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn class_names(&self) -> impl Iterator<Item = &ArcStr> {
        self.environment.table(Namespace::Class).keys()
    }
}

/// Evaluates the last of `inclusions`.
pub fn run(
    inclusions: &[Inclusion],
    previous: Option<&Results>,
    cancel: &Cancel,
) -> Result<Results, Cancelled> {
    let outcome_count = previous.map_or(0, |previous| previous.outcomes.len());
    let mut evaluator = Evaluator {
        inclusions,
        parse_queue: ParseQueue::start(inclusions),
        previous,
        cancel,
        environment: previous
            .map(|it| Environment::sized_like(&it.environment))
            .unwrap_or_default(),
        outcomes: FxHashMap::with_capacity_and_hasher(outcome_count, Default::default()),
        problems: Vec::new(),
        visited: vec![false; inclusions.len()],
        evaluated_count: 0,
        suggestions: FxHashMap::default(),
        position: Position::default(),
        site: Default::default(),
        chain: Vec::new(),
        recording: Default::default(),
        budget: Default::default(),
        context: Arc::default(),
        record: None,
        bound: Vec::new(),
        open_bodies: Vec::new(),
        open_multiclass: None,
    };
    evaluator.file(inclusions.len() - 1, false);
    cancel.check()?;
    let Evaluator { environment, outcomes, problems, visited, evaluated_count, .. } = evaluator;
    Ok(Results { environment, outcomes, problems, visited, evaluated_count })
}

impl Evaluator<'_> {
    /// The statements of a file that is included inside another statement become part of that one.
    fn file(&mut self, index: usize, is_nested: bool) {
        let inclusion = &self.inclusions[index];
        let outer = self.position;
        self.visited[index] = true;
        self.items(index, &self.parse_queue.file(&inclusion.variant).items, is_nested);
        self.position = outer;
        if inclusion.is_truncated {
            self.doubt(&Doubt::Everything);
        }
    }

    /// Runs the file that the `include` at `span` of the present statement names.
    pub(super) fn include(&mut self, span: Span, is_nested: bool) {
        let includes = &self.inclusions[self.position.inclusion].includes;
        let start = self.position.offset + span.start;
        let found = includes.binary_search_by_key(&start, |(span, _)| span.start);
        match found.map(|position| &includes[position].1) {
            Ok(Target::Found(index)) => self.file(*index, is_nested),
            _ => self.doubt(&Doubt::Everything),
        }
    }

    fn items(&mut self, inclusion: usize, items: &[Item], is_nested: bool) {
        for item in items {
            if self.cancel.check().is_err() || self.budget.is_spent() {
                return;
            }
            let statement = &item.statement;
            self.position = Position {
                inclusion,
                offset: item.span.start,
                statement: statement.id,
                digest: statement.digest,
            };
            self.site = self.place(statement.node.span);
            if !is_nested && self.renew_budget().is_err() {
                return;
            }
            let run_block = |this: &mut Self, block| {
                // Blocks nest across includes, beyond the limit on one file.
                let _ = this.deeper(|this| {
                    this.items(inclusion, block, is_nested);
                    Ok(())
                });
            };
            match (&statement.node.kind, item.block.as_deref()) {
                (NodeKind::Include, _) => self.include(statement.node.span, is_nested),
                (NodeKind::Defset { ty, name, .. }, Some(block)) => {
                    self.defset(ty, name, |this| run_block(this, block));
                }
                (_, Some(block)) => {
                    let outer = self.context.clone();
                    self.unit(item, is_nested);
                    run_block(self, block);
                    self.context = outer;
                }
                (_, None) => self.unit(item, is_nested),
            }
        }
    }

    fn unit(&mut self, item: &Item, is_nested: bool) {
        let statement = &item.statement;
        let evaluate = |this: &mut Self| match item.block {
            Some(_) => this.block_header(&statement.node),
            None => this.statement(&statement.node),
        };
        if is_nested {
            return evaluate(self);
        }
        let context_before = self.context.id;
        if let Some(outcome) =
            self.previous.and_then(|previous| previous.outcomes.get(&statement.id))
            && outcome.context_before == context_before
            && self.environment.replay(&outcome.trace)
        {
            if let Some(context) = &outcome.context_after {
                self.context = context.clone();
            }
            self.budget.charge(outcome.cost);
            self.outcomes.insert(statement.id, outcome.clone());
            return;
        }
        self.evaluated_count += 1;
        let ((), trace) = self.traced(evaluate);
        let context_after = (self.context.id != context_before).then(|| self.context.clone());
        if context_after.is_some() {
            self.budget.keep_all();
        }
        if !trace.is_volatile {
            let outcome =
                Outcome { trace, context_before, context_after, cost: self.budget.cost() };
            self.outcomes.insert(statement.id, Arc::new(outcome));
        }
    }
}
