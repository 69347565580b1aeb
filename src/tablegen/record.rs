//! Read-only views of evaluated records and values.

use std::sync::Arc;

use arcstr::ArcStr;

use super::eval::Listed;
use super::{Evaluation, model};
use crate::base::Location;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    evaluation: &'a Evaluation,
    position: usize,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    evaluation: &'a Evaluation,
    value: &'a model::Value,
}

/// Equal only for a record that one evaluation took unchanged from another. So is all that it refers to.
pub struct RecordKey(Arc<model::Def>);

impl PartialEq for RecordKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for RecordKey {}

impl std::hash::Hash for RecordKey {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.name_hash);
    }
}

impl<'a> Record<'a> {
    pub(super) fn new(evaluation: &'a Evaluation, position: usize) -> Self {
        Self { evaluation, position }
    }

    fn listed(self) -> &'a Listed {
        &self.evaluation.results().records()[self.position]
    }

    pub fn evaluation(self) -> &'a Evaluation {
        self.evaluation
    }

    pub(super) fn place(self) -> model::Place {
        self.listed().place
    }

    pub fn key(self) -> RecordKey {
        RecordKey(self.listed().body.def.clone())
    }

    /// Whether it comes from `Class<...>` in a value rather than from a `def`.
    pub fn is_instance(self) -> bool {
        self.listed().is_instance
    }

    pub fn has_field(self, field: &str) -> bool {
        self.listed().body.get(field).is_some()
    }

    /// Its position in [`Evaluation::defs`].
    pub fn id(self) -> usize {
        self.position
    }

    /// For an anonymous record, `anonymous_` and a number that means nothing.
    pub fn name(self) -> &'a str {
        self.listed().body.def.name()
    }

    pub fn is_anonymous(self) -> bool {
        self.listed().body.def.is_anonymous
    }

    pub fn is_a(self, class: &str) -> bool {
        self.superclasses().any(|own| own == class)
    }

    /// All of them, bases first. One that is inherited along two paths comes twice.
    pub fn superclasses(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.listed().body.def.lineage.all.iter().map(ArcStr::as_str)
    }

    /// Unset if there is no such field.
    pub fn get(self, field: &str) -> Value<'a> {
        static UNSET: model::Value = model::Value::Unset;
        Value {
            evaluation: self.evaluation,
            value: self.listed().body.get(field).unwrap_or(&UNSET),
        }
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let evaluation = self.evaluation;
        let fields = self.listed().body.fields();
        fields.map(move |(field, value)| (field.name.as_str(), Value { evaluation, value }))
    }

    /// The name in the first declaration of a field.
    pub fn field_location(self, field: &str) -> Option<Location> {
        self.evaluation.location(self.listed().body.layout.field(field)?.place)
    }

    /// The name in its `def`, or in the outermost `defm`. For `Class<...>` in a value, its first use.
    pub fn location(self) -> Option<Location> {
        self.evaluation.location(self.listed().place)
    }
}

impl<'a> Value<'a> {
    pub(super) fn new(evaluation: &'a Evaluation, value: &'a model::Value) -> Self {
        Self { evaluation, value }
    }

    fn with(self, value: &'a model::Value) -> Self {
        Self { value, ..self }
    }

    pub(super) fn raw(self) -> &'a model::Value {
        self.value
    }

    pub fn is_unset(self) -> bool {
        self.value.is_unset()
    }

    /// A string or a code block.
    pub fn as_str(self) -> Option<&'a str> {
        self.value.as_text().map(ArcStr::as_str)
    }

    /// An `int`, a `bit`, or `bits` that are all set.
    pub fn as_int(self) -> Option<i64> {
        self.value.as_int()
    }

    pub fn as_bool(self) -> Option<bool> {
        self.as_int().map(|value| value != 0)
    }

    pub fn as_record(self) -> Option<Record<'a>> {
        let model::Value::Def(def) = self.value else { return None };
        self.evaluation.record_of(def)
    }

    /// The items of a list; nothing for any other value.
    pub fn items(self) -> impl Iterator<Item = Value<'a>> {
        self.value.as_list().unwrap_or_default().iter().map(move |item| self.with(item))
    }

    pub fn dag_operator(self) -> Option<Value<'a>> {
        self.value.as_dag().map(|dag| self.with(dag.operator()))
    }

    /// The name of a dag's operator, without `$`.
    pub fn dag_name(self) -> Option<&'a str> {
        self.value.as_dag()?.names[0].as_deref()
    }

    /// The arguments of a dag, with their names without `$`; nothing for any other value.
    pub fn dag_args(self) -> impl Iterator<Item = (Option<&'a str>, Value<'a>)> {
        let arguments = self.value.as_dag().into_iter().flat_map(model::Dag::arguments);
        arguments.map(move |(name, value)| (name.as_deref(), self.with(value)))
    }
}

/// In TableGen's notation.
impl std::fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.value.fmt(f)
    }
}
