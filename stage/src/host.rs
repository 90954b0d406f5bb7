//! The stage as the runtime's `Host`.

use prose_runtime::{Call, Host, ObjectId, Value, is_library_call};

use crate::calls::Action::{OnObject, OnStage, ReadsPose};
use crate::calls::CALLS;
use crate::limits::MAX_WORK;
use crate::screen::clipped;
use crate::space::tidy;
use crate::stage::Stage;

const EVENTS: [&str; 7] =
    ["key_pressed", "key_released", "clicked", "pointer_pressed", "bumped", "bumped_any", "hit_edge"];

impl Host for Stage {
    /// Every name but the library's is taken, so that a script for the team's own engine plays as far as it can.
    fn function(&mut self, name: &str) -> Option<u32> {
        if is_library_call(name) {
            return None;
        }
        let known = CALLS.iter().position(|(known, _)| *known == name);
        Some(known.unwrap_or_else(|| CALLS.len() + self.stranger(name)) as u32)
    }

    fn has_event(&mut self, name: &str) -> bool {
        if !EVENTS.contains(&name) {
            let stranger = self.stranger(name);
            self.skip(stranger);
        }
        true
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        match CALLS.get(function as usize) {
            // The game stops at the end of this tick, and should get there quickly.
            Some(_) if self.space.work > MAX_WORK => Ok(Value::ZERO),
            Some((_, OnStage(action))) => action(self, call),
            Some((_, OnObject(action))) => {
                self.argument(call, 0)?.map_or(Ok(Value::ZERO), |at| action(self, at, call))
            }
            Some((_, ReadsPose(read))) => {
                Ok(self.pose_of(call, 0)?.map_or(0.0, |pose| tidy(read(pose))).into())
            }
            None => {
                self.skip(function as usize - CALLS.len());
                Ok(Value::ZERO)
            }
        }
    }

    /// A new object starts where its creator is.
    fn spawn(&mut self, prefab: &str, creator: Option<ObjectId>) -> Result<ObjectId, String> {
        let origin =
            self.prefabs.get(prefab).ok_or_else(|| format!("There is no prefab “{}”.", clipped(prefab)))?;
        let at = self.enter(origin.clone());
        let start = creator.and_then(|creator| self.find(creator)).unwrap_or(at);
        self.space.change(at).shape.at = self.space.bodies[start].shape.at;
        Ok(self.id(at))
    }

    fn remove(&mut self, object: ObjectId) {
        if let Some(at) = self.find(object) {
            self.space.bodies[at].gone = true;
        }
    }
}

impl Stage {
    fn stranger(&mut self, name: &str) -> usize {
        *self.stranger_numbers.entry(name.into()).or_insert_with(|| {
            self.strangers.push((name.into(), false));
            self.strangers.len() - 1
        })
    }

    fn skip(&mut self, stranger: usize) {
        let (name, told) = &mut self.strangers[stranger];
        if !std::mem::replace(told, true) {
            self.events.note(&format!("The stage does not know {name}(), so it skips it."));
        }
    }
}
