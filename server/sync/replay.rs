//! A document as it was, played forward a row at a time.

use std::sync::mpsc::{Receiver, channel};

use prose_lang::Flat;
use yrs::types::EntryChange;
use yrs::{ClientID, MapRef, Observable, StateVector};

use super::log::Stored;
use super::maps::Maps;

pub struct Replay {
    maps: Maps,
    clocks: StateVector,
    writes: Receiver<Write>,
}

/// What an update did to one node.
pub enum Write {
    Placed {
        uid: String,
        before: Option<String>,
    },
    /// It got a kind or a value, or lost a value.
    Filled {
        uid: String,
    },
}

impl Replay {
    pub fn start(stored: &Stored) -> anyhow::Result<Self> {
        let (maps, mut clocks) = (Maps::new(ClientID::random()), StateVector::default());
        maps.load(&stored.updates()?, &mut clocks)?;
        let (sender, writes) = channel();
        let watch = |map: &MapRef, describe: fn(&str, &EntryChange) -> Write| {
            let sender = sender.clone();
            map.observe("replay", move |transaction, event| {
                for (key, change) in event.keys(transaction) {
                    sender.send(describe(key, change)).ok();
                }
            });
        };
        watch(&maps.kinds, |key, _| Write::Filled { uid: key.to_owned() });
        watch(&maps.values, |key, _| Write::Filled {
            uid: key.split_once('|').map_or(key, |(uid, _)| uid).to_owned(),
        });
        watch(&maps.places, |key, change| {
            let before = match change {
                EntryChange::Updated(before, _) => before.clone().cast().ok(),
                _ => None,
            };
            Write::Placed { uid: key.to_owned(), before }
        });
        Ok(Self { maps, clocks, writes })
    }

    /// Gives the update's writes that took effect: not those that lost a conflict, or were in the log before.
    pub fn apply(&mut self, update: &[u8]) -> anyhow::Result<impl Iterator<Item = Write>> {
        self.maps.load(&[update], &mut self.clocks)?;
        Ok(self.writes.try_iter())
    }

    pub fn flat(&self) -> Flat {
        self.maps.flat()
    }
}
