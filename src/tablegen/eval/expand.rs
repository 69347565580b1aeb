//! Instantiates multiclasses, loops and conditionals.

use arcstr::ArcStr;

use super::budget::RECORD_STEPS;
use super::draft::Draft;
use super::substitute::Substitution;
use super::{Eval, Evaluator};
use crate::tablegen::model::{Assertion, Head, Parameter, Place, Value};
use crate::tablegen::syntax::Operator;
use crate::tablegen::syntax::ast::Doubt;

pub(super) struct Multiclass {
    pub place: Place,
    pub parameters: Vec<Parameter>,
    pub entries: Vec<Entry>,
}

/// An elaborated statement that still has parameters or iterators in it.
pub(super) enum Entry {
    Record(Draft),
    Loop {
        iterator: u64,
        sequence: Eval<Value>,
        body: Vec<Entry>,
        place: Place,
    },
    Branch {
        condition: Eval<Value>,
        arms: [Vec<Entry>; 2],
        place: Place,
    },
    /// With the `defm` that it came through, if any.
    Assertion(Assertion, Option<Place>),
    /// Defs that an error hides. Their names contain this one.
    Unknown(Value),
}

/// Where expanded entries go: into a list, or else into the environment.
pub(super) type Sink<'a> = Option<&'a mut Vec<Entry>>;

impl Entry {
    fn for_each_leaf(entries: &mut [Entry], visit: &mut impl FnMut(&mut Entry)) {
        for entry in entries {
            match entry {
                Self::Loop { body, .. } => Self::for_each_leaf(body, visit),
                Self::Branch { arms, .. } => {
                    arms.iter_mut().for_each(|arm| Self::for_each_leaf(arm, visit));
                }
                leaf => visit(leaf),
            }
        }
    }

    pub fn for_each_draft(entries: &mut [Entry], visit: &mut impl FnMut(&mut Draft)) {
        Self::for_each_leaf(entries, &mut |entry| {
            if let Self::Record(draft) = entry {
                visit(draft);
            }
        });
    }

    /// Attributes the entries to the `defm` at `place`.
    pub fn relocate(entries: &mut [Entry], place: Place) {
        Self::for_each_leaf(entries, &mut |entry| match entry {
            Self::Record(draft) => {
                draft.earlier_places.push(std::mem::replace(&mut draft.place, place));
            }
            Self::Assertion(_, site) => *site = Some(place),
            _ => {}
        });
    }
}

impl Evaluator<'_> {
    /// Hands an entry to the enclosing loop or multiclass, or else carries it out.
    pub(super) fn add_entry(&mut self, entry: Entry) {
        if let Some(body) = self.open_bodies.last_mut() {
            return body.push(entry);
        }
        let mut multiclass = self.open_multiclass.take();
        let (is_final, mut sink) = (multiclass.is_none(), multiclass.as_mut());
        if let Entry::Loop { place, .. } | Entry::Branch { place, .. } = entry {
            self.site = place;
            let entries = [entry];
            if self.expand(&entries, &Substitution::default(), is_final, &mut sink).is_err() {
                self.abandon(&entries, &mut sink);
            }
        } else {
            self.emit(entry, &mut sink);
        }
        self.open_multiclass = multiclass;
    }

    fn emit(&mut self, entry: Entry, sink: &mut Sink<'_>) {
        match (sink, entry) {
            (Some(entries), entry) => entries.push(entry),
            (None, Entry::Record(draft)) => self.complete_def(draft),
            (None, Entry::Assertion(assertion, site)) => {
                self.site = site.unwrap_or(assertion.place);
                let substitution = Substitution::default().finally(None);
                if let Ok(assertion) = self.substitute_assertion(&assertion, &substitution) {
                    self.check_assertion(&assertion);
                }
            }
            (None, Entry::Unknown(name)) => self.doubt_defs_like(&name),
            (None, entry) => self.abandon(&[entry], &mut None),
        }
    }

    /// Unless `is_final`, a loop or a conditional that cannot be decided yet is kept for later.
    pub(super) fn expand(
        &mut self,
        entries: &[Entry],
        substitution: &Substitution<'_>,
        is_final: bool,
        sink: &mut Sink<'_>,
    ) -> Eval<()> {
        self.spend(1)?;
        entries.iter().try_for_each(|entry| {
            self.deeper(|this| this.expand_entry(entry, substitution, is_final, sink))
        })
    }

    fn expand_entry(
        &mut self,
        entry: &Entry,
        substitution: &Substitution<'_>,
        is_final: bool,
        sink: &mut Sink<'_>,
    ) -> Eval<()> {
        let expanded = match entry {
            Entry::Record(draft) => Entry::Record(self.substitute_draft(draft, substitution)?),
            Entry::Unknown(name) => Entry::Unknown(self.substitute(name, substitution)?),
            Entry::Assertion(assertion, site) => {
                Entry::Assertion(self.substitute_assertion(assertion, substitution)?, *site)
            }
            Entry::Loop { iterator, sequence, body, place } => {
                let sequence = self.controlling_value(sequence, substitution, is_final)?;
                if let Some(items) = sequence.as_list() {
                    return items.iter().try_for_each(|item| {
                        let iterators = [substitution.iterators, &[(*iterator, item)]].concat();
                        self.expand(body, &substitution.with_iterators(&iterators), is_final, sink)
                    });
                }
                if is_final {
                    return Err(self.explain_unresolved(
                        &sequence,
                        *place,
                        "the list to loop over",
                    ));
                }
                let body = self.postpone(body, substitution)?;
                Entry::Loop { iterator: *iterator, sequence: Ok(sequence), body, place: *place }
            }
            Entry::Branch { condition, arms, place } => {
                let condition = self.controlling_value(condition, substitution, is_final)?;
                if let Some(truth) = condition.as_int() {
                    return self.expand(
                        &arms[usize::from(truth == 0)],
                        substitution,
                        is_final,
                        sink,
                    );
                }
                if is_final {
                    return Err(self.explain_unresolved(&condition, *place, "the condition"));
                }
                let arms = [
                    self.postpone(&arms[0], substitution)?,
                    self.postpone(&arms[1], substitution)?,
                ];
                Entry::Branch { condition: Ok(condition), arms, place: *place }
            }
        };
        self.emit(expanded, sink);
        Ok(())
    }

    fn controlling_value(
        &mut self,
        value: &Eval<Value>,
        substitution: &Substitution<'_>,
        is_final: bool,
    ) -> Eval<Value> {
        let value = value.as_ref().map_err(|_| self.fail_silently())?;
        match self.substitute(value, substitution)? {
            term @ Value::Term(_) if is_final => {
                self.substitute(&term, &Substitution::default().finally(None))
            }
            value => Ok(value),
        }
    }

    fn postpone(&mut self, body: &[Entry], substitution: &Substitution<'_>) -> Eval<Vec<Entry>> {
        let mut postponed = Vec::new();
        self.expand(body, substitution, false, &mut Some(&mut postponed))?;
        Ok(postponed)
    }

    fn substitute_draft(&mut self, draft: &Draft, substitution: &Substitution<'_>) -> Eval<Draft> {
        self.spend(RECORD_STEPS)?;
        let substitution = substitution.in_record();
        let mut new = Draft {
            name: self.substitute(&draft.name, &substitution)?,
            lineage: draft.lineage.clone(),
            layout: draft.layout.clone(),
            earlier_places: draft.earlier_places.clone(),
            values: Vec::new(),
            assertions: Vec::new(),
            ..*draft
        };
        let fill = |this: &mut Self| {
            if draft.has_failed {
                return Err(this.fail_silently());
            }
            for assertion in &draft.assertions {
                new.assertions.push(this.substitute_assertion(assertion, &substitution)?);
            }
            this.substitute_fields(&draft.layout, &draft.values, &substitution)
        };
        let places = draft.earlier_places.iter().chain([&draft.place]);
        let values = self.through(places.rev().copied(), fill);
        new.has_failed = values.is_err();
        new.values = values.unwrap_or_else(|_| vec![Value::Unset; draft.values.len()]);
        Ok(new)
    }

    /// Gives up on `entries`, and notes which defs they might have made.
    fn abandon(&mut self, entries: &[Entry], sink: &mut Sink<'_>) {
        for entry in entries {
            match entry {
                Entry::Record(draft) if draft.is_anonymous => self.environment.doubts.count += 1,
                Entry::Record(Draft { name, .. }) | Entry::Unknown(name) => {
                    let fragment = Value::String(longest_fragment(name));
                    self.emit(Entry::Unknown(fragment), sink);
                }
                Entry::Loop { body, .. } => self.abandon(body, sink),
                Entry::Branch { arms, .. } => arms.iter().for_each(|arm| self.abandon(arm, sink)),
                Entry::Assertion(..) => {}
            }
        }
    }

    pub(super) fn doubt_defs_like(&mut self, name: &Value) {
        self.doubt(&Doubt::DefsContaining(longest_fragment(name)));
    }
}

/// The longest text that is surely part of a computed name.
fn longest_fragment(name: &Value) -> ArcStr {
    match name {
        Value::Term(term) if term.head == Head::Operator(Operator::StrConcat) => {
            term.operands.iter().map(longest_fragment).max_by_key(ArcStr::len).unwrap_or_default()
        }
        _ => name.as_text().cloned().unwrap_or_default(),
    }
}
