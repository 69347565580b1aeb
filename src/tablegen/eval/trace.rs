//! What a statement or an instance read and wrote, and the replay of that in a later evaluation.
//!
//! Every access to the environment goes through this file.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use arcstr::ArcStr;

use super::environment::{
    ABSENT, Binding, Environment, Listed, Namespace, Slot, def_version, set_version,
};
use super::statement::Context;
use super::{Eval, Evaluator};
use crate::tablegen::model::{Body, Call, Def, Place, Type, Value, fresh_id};

#[derive(Default)]
pub(super) struct Trace {
    events: Vec<Event>,
    /// Set by anything that events do not describe, such as an error. Such work is never reused.
    pub is_volatile: bool,
    /// The longest chain of instances that this depends on.
    pub height: u32,
}

enum Event {
    Read(Namespace, ArcStr, u64),
    /// The absence of this def was taken at face value.
    Undoubted(ArcStr),
    /// `!instances` saw the defs with this version.
    Members(Box<Type>, u64),
    Bind(Box<(Namespace, ArcStr, Binding, u64)>),
    Define(Arc<Body>, Place),
    Use(Arc<Instance>, Place),
}

/// The trace that is being written.
#[derive(Default)]
pub(super) struct Recording {
    pub trace: Trace,
    id: u32,
    last_id: u32,
}

/// The effect of one statement.
pub(super) struct Outcome {
    pub trace: Trace,
    pub context_before: u64,
    pub context_after: Option<Arc<Context>>,
    pub steps: u64,
}

/// The one record that all uses of `Class<arguments>` share. It is reused apart from the statements
/// that mention it, so that it stays the same record when the first of them is edited.
pub(super) struct Instance {
    pub call: Arc<Call>,
    pub arguments: Box<[Value]>,
    pub hash: u64,
    pub body: Arc<Body>,
    pub trace: Trace,
}

impl Evaluator<'_> {
    /// Runs `work` with a trace of its own.
    pub(super) fn traced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Trace) {
        let recording = &mut self.recording;
        recording.last_id += 1;
        let outer_id = std::mem::replace(&mut recording.id, recording.last_id);
        let outer = std::mem::take(&mut recording.trace);
        let result = work(self);
        self.recording.id = outer_id;
        let mut trace = std::mem::replace(&mut self.recording.trace, outer);
        trace.events.shrink_to_fit();
        (result, trace)
    }

    pub(super) fn read(&mut self, namespace: Namespace, name: &ArcStr) -> Eval<Option<Binding>> {
        let events = &mut self.recording.trace.events;
        let Some(slot) = self.environment.table_mut(namespace).get_mut(name) else {
            events.push(Event::Read(namespace, name.clone(), ABSENT));
            return Ok(None);
        };
        if std::mem::replace(&mut slot.reader, self.recording.id) != self.recording.id {
            events.push(Event::Read(namespace, name.clone(), slot.version));
        }
        match &slot.binding {
            Binding::Failed => Err(self.fail_silently()),
            binding => Ok(Some(binding.clone())),
        }
    }

    /// Fails if a broken statement may have defined the missing def `name`.
    pub(super) fn trust_absence(&mut self, name: &ArcStr) -> Eval<()> {
        if self.environment.doubts.cover(Namespace::Def, name) {
            return Err(self.fail_silently());
        }
        self.recording.trace.events.push(Event::Undoubted(name.clone()));
        Ok(())
    }

    pub(super) fn read_members(&mut self, ty: &Type) -> Eval<Vec<Arc<Def>>> {
        if self.environment.doubts.count > 0 {
            return Err(self.fail_silently());
        }
        self.spend(self.environment.records.len())?;
        let members: Vec<_> = self.environment.members(ty).cloned().collect();
        let version = set_version(ty, members.iter());
        self.recording.trace.events.push(Event::Members(Box::new(ty.clone()), version));
        Ok(members)
    }

    pub(super) fn bind(&mut self, namespace: Namespace, name: &ArcStr, binding: Binding) {
        self.bind_version(namespace, name, binding, fresh_id());
    }

    pub(super) fn bind_version(
        &mut self,
        namespace: Namespace,
        name: &ArcStr,
        binding: Binding,
        version: u64,
    ) {
        let event = Event::Bind(Box::new((namespace, name.clone(), binding.clone(), version)));
        self.recording.trace.events.push(event);
        let slot = Slot { binding, version, reader: self.recording.id };
        self.environment.table_mut(namespace).insert(name.clone(), slot);
    }

    /// Adds a def whose name is free.
    pub(super) fn define(&mut self, body: Arc<Body>, place: Place) {
        self.environment.define(&body, place, self.recording.id);
        self.recording.trace.events.push(Event::Define(body, place));
    }

    /// The instance that this evaluation has, or else one that the previous evaluation can give.
    pub(super) fn known_instance(
        &mut self,
        hash: u64,
        call: &Call,
        arguments: &[Value],
    ) -> Option<Arc<Instance>> {
        if let Some(instance) = self.environment.instance(hash, call, arguments) {
            return Some(instance.clone());
        }
        let earlier = self.previous?.environment.instance(hash, call, arguments)?;
        let site = self.site;
        let is_valid = self.environment.atomically(|replay| replay.instance(earlier, site));
        is_valid.then(|| earlier.clone())
    }

    pub(super) fn use_instance(&mut self, instance: Arc<Instance>) -> Value {
        let def = Value::Def(instance.body.def.clone());
        let trace = &mut self.recording.trace;
        trace.height = trace.height.max(instance.trace.height + 1);
        trace.events.push(Event::Use(instance, self.site));
        def
    }
}

impl Environment {
    /// Repeats the writes of `trace` if all its reads still give the same answers.
    pub(super) fn replay(&mut self, trace: &Trace) -> bool {
        self.atomically(|replay| replay.trace(trace, None))
    }

    fn atomically<'t>(&mut self, work: impl FnOnce(&mut Replay<'_, 't>) -> bool) -> bool {
        let record_count = self.records.len();
        let mut replay = Replay { environment: self, displaced: Vec::new() };
        if work(&mut replay) {
            return true;
        }
        for (namespace, name, slot) in replay.displaced.into_iter().rev() {
            match slot {
                Some(slot) => self.table_mut(namespace).insert(name.clone(), slot),
                None => self.table_mut(namespace).remove(name),
            };
        }
        for Listed { body, is_instance, .. } in self.records.split_off(record_count) {
            if !is_instance {
                self.table_mut(Namespace::Def).remove(body.def.name());
            } else if let Ok(entry) =
                self.instances.find_entry(body.def.name_hash, |it| Arc::ptr_eq(&it.body, &body))
            {
                entry.remove();
            }
        }
        false
    }

    fn define(&mut self, body: &Arc<Body>, place: Place, reader: u32) -> bool {
        let def = &body.def;
        let Entry::Vacant(entry) = self.table_mut(Namespace::Def).entry(def.name().clone()) else {
            return false;
        };
        let binding = Binding::Value(Value::Def(def.clone()));
        entry.insert(Slot { binding, version: def_version(def), reader });
        self.records.push(Listed { body: body.clone(), place, is_instance: false });
        true
    }
}

struct Replay<'e, 't> {
    environment: &'e mut Environment,
    /// What to put back if a later read differs.
    displaced: Vec<(Namespace, &'t ArcStr, Option<Slot>)>,
}

impl<'t> Replay<'_, 't> {
    /// An instance has no place of its own: it and those that it uses take `site`.
    fn trace(&mut self, trace: &'t Trace, site: Option<Place>) -> bool {
        !trace.is_volatile && trace.events.iter().all(|event| self.event(event, site))
    }

    fn event(&mut self, event: &'t Event, site: Option<Place>) -> bool {
        let environment = &mut *self.environment;
        match event {
            Event::Read(namespace, name, version) => {
                environment.table(*namespace).get(name).map_or(ABSENT, |it| it.version) == *version
            }
            Event::Undoubted(name) => !environment.doubts.cover(Namespace::Def, name),
            Event::Members(ty, version) => {
                environment.doubts.count == 0
                    && set_version(ty, environment.members(ty)) == *version
            }
            Event::Bind(bind) => {
                let (namespace, name, binding, version) = &**bind;
                let slot = Slot { binding: binding.clone(), version: *version, reader: 0 };
                let old = environment.table_mut(*namespace).insert(name.clone(), slot);
                self.displaced.push((*namespace, name, old));
                true
            }
            Event::Define(body, place) => environment.define(body, *place, 0),
            Event::Use(instance, place) => self.instance(instance, site.unwrap_or(*place)),
        }
    }

    fn instance(&mut self, instance: &'t Arc<Instance>, site: Place) -> bool {
        let is_equal = |other: &Arc<Instance>| {
            Arc::ptr_eq(other, instance)
                || other.call == instance.call && other.arguments == instance.arguments
        };
        if let Some(present) = self.environment.instances.find(instance.hash, is_equal) {
            return Arc::ptr_eq(present, instance);
        }
        let is_valid = self.trace(&instance.trace, Some(site));
        if is_valid {
            self.environment.add_instance(instance, site);
        }
        is_valid
    }
}
