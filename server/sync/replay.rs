//! A document as it was, played forward a row at a time.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::mpsc::{Receiver, channel};

use prose_lang::{Flat, Value};
use yrs::types::EntryChange;
use yrs::{ClientID, Observable, StateVector};

use super::log::Stored;
use super::maps::{Maps, scalar};

pub struct Replay {
    /// It follows the maps write by write, because reading them whole takes long.
    pub flat: Flat,
    maps: Maps,
    clocks: StateVector,
    changes: Receiver<(Map, String, Option<Value>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Map {
    Kinds,
    Places,
    Values,
}

/// What an update did to one key.
pub struct Write {
    pub map: Map,
    pub key: String,
    pub before: Option<Value>,
}

impl Replay {
    pub fn start(stored: &Stored) -> anyhow::Result<Self> {
        let (maps, mut clocks) = (Maps::new(ClientID::random()), StateVector::default());
        maps.load(&stored.updates()?, &mut clocks)?;
        let (sender, changes) = channel();
        for (which, map) in
            [(Map::Kinds, &maps.kinds), (Map::Places, &maps.places), (Map::Values, &maps.values)]
        {
            let sender = sender.clone();
            map.observe("replay", move |transaction, event| {
                for (key, change) in event.keys(transaction) {
                    let new = match change {
                        EntryChange::Inserted(new) | EntryChange::Updated(_, new) => scalar(new.clone()),
                        EntryChange::Removed(_) => None,
                    };
                    sender.send((which, key.to_string(), new)).ok();
                }
            });
        }
        Ok(Self { flat: maps.flat(), maps, clocks, changes })
    }

    /// Gives the update's writes that took effect: not those that lost a conflict, or were in the log before.
    pub fn apply(&mut self, update: &[u8]) -> anyhow::Result<Vec<Write>> {
        self.maps.load(&[update], &mut self.clocks)?;
        let Flat { kinds, places, values } = &mut self.flat;
        let follow = |(map, key, new): (Map, String, Option<Value>)| {
            let text = new.as_ref().and_then(Value::as_text).map(str::to_owned);
            let before = match map {
                Map::Kinds => set(kinds, key.clone(), text).map(Value::Text),
                Map::Places => set(places, key.clone(), text).map(Value::Text),
                Map::Values => set(values, key.clone(), new),
            };
            Write { map, key, before }
        };
        Ok(self.changes.try_iter().map(follow).collect())
    }
}

/// Returns what was there.
fn set<T>(map: &mut HashMap<String, T, impl BuildHasher>, key: String, new: Option<T>) -> Option<T> {
    match new {
        Some(new) => map.insert(key, new),
        None => map.remove(&key),
    }
}

#[test]
fn it_follows_rival_writes_and_deletions_as_the_maps_do() {
    use rand::prelude::*;
    use yrs::{Map as _, Transact};

    for seed in 0..200 {
        let mut random = StdRng::seed_from_u64(seed);
        let people = [1, 2, 3].map(|client| Maps::new(ClientID::new(client)));
        let mut replay = Replay::start(&Stored { checkpoint: None, rows: Vec::new() }).unwrap();
        for step in 0..30 {
            let person = people.choose(&mut random).unwrap();
            let map = [&person.kinds, &person.places, &person.values][random.random_range(0..3)];
            let key = ["a", "b"][random.random_range(0..2)];
            match random.random_range(0..6) {
                0 => drop(person.merge(&replay.maps.encode(), &person.clocks()).unwrap()),
                1 => drop(replay.apply(&person.since(&replay.clocks)).unwrap()),
                2 => drop(map.remove(&mut person.doc.transact_mut(), key)),
                3 => drop(map.insert(&mut person.doc.transact_mut(), key, true)),
                _ => drop(map.insert(&mut person.doc.transact_mut(), key, step.to_string())),
            }
            assert_eq!(replay.flat, replay.maps.flat(), "seed {seed}");
        }
    }
}
