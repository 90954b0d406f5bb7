//! What the rest of a project needs to know about one script.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::mention::{Mention, Place, Seen, scan};
use crate::{List, Registry, Source};

/// A hint about a name appears in at most this many places of one script.
const MOST_PLACES: usize = 8;

/// A summary of a script, whose size follows the number of its distinct names. It can be stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// By kind, and then by name. The empty name stands for those that are worked out as the script runs.
    pub(super) names: BTreeMap<String, BTreeMap<String, Usage>>,
    pub(super) calls: BTreeMap<String, Vec<GameCall>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) constants: BTreeMap<String, Vec<Place>>,
    /// The entries of the project's lists that it names, by list and id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) entries: BTreeMap<List, BTreeMap<String, Uses>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Uses {
    pub count: usize,
    /// The first few.
    pub places: Vec<Place>,
}

/// A name that only disabled sentences or the tray hold has no places.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Usage {
    pub sets: Vec<Place>,
    pub uses: Vec<Place>,
    pub may_set_number: bool,
    pub used_as_number: Option<Place>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changes_by_fractions: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compared_exactly: Vec<Place>,
}

/// One way in which a function of the game is called.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct GameCall {
    pub count: usize,
    pub event: bool,
    pub places: Vec<Place>,
}

impl GameCall {
    /// A sentence may leave out the last values of an event, and then read them.
    pub fn suits(&self, parameters: usize) -> bool {
        self.count == parameters || self.event && self.count < parameters
    }
}

impl Facts {
    pub fn new(source: Source, registry: &Registry) -> Self {
        let mut facts = Self::default();
        scan(source, registry, &mut |seen, active, place| match seen {
            Seen::Name(mention) => facts.note_name(&mention, active, place),
            Seen::GameCall { name, count, event } if active => {
                let ways = entry(&mut facts.calls, name);
                match ways.iter_mut().find(|way| (way.count, way.event) == (count, event)) {
                    Some(way) => remember(&mut way.places, place),
                    None => ways.push(GameCall { count, event, places: vec![place()] }),
                }
            }
            Seen::Constant(name) if active => remember(entry(&mut facts.constants, name), place),
            Seen::Entry(list, id) => {
                let uses = entry(facts.entries.entry(list).or_default(), id);
                // A block's template may use one slot several times.
                let before = uses.places.len();
                remember(&mut uses.places, place);
                uses.count += usize::from(before == MOST_PLACES || uses.places.len() > before);
            }
            Seen::GameCall { .. } | Seen::Constant(_) => {}
        });
        facts
    }

    /// Names that something other than a script sets, such as the keys of a scene's starting whiteboards.
    pub fn given<'a>(kind: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut facts = Self::default();
        for name in names {
            facts.note_name(
                &Mention { numeric: true, ..Mention::plain(kind, name, true) },
                true,
                &Place::default,
            );
        }
        facts
    }

    /// Whether the script holds a name anywhere, disabled sentences and the tray included.
    pub fn mentions(&self, kind: &str, name: &str) -> bool {
        self.names.get(kind).is_some_and(|names| names.contains_key(name))
    }

    pub(super) fn usages(&self) -> impl Iterator<Item = (&str, &str, &Usage)> {
        self.names
            .iter()
            .flat_map(|(kind, names)| names.iter().map(move |(name, usage)| (&**kind, &**name, usage)))
    }

    fn note_name(&mut self, mention: &Mention, active: bool, place: &dyn Fn() -> Place) {
        if mention.name == Some("") {
            return;
        }
        let usage = entry(entry(&mut self.names, mention.kind), mention.name.unwrap_or(""));
        if active && mention.sets {
            remember(&mut usage.sets, place);
            usage.may_set_number |= mention.numeric;
            usage.changes_by_fractions |= mention.fractional;
        } else if active {
            remember(&mut usage.uses, place);
            if mention.numeric {
                usage.used_as_number.get_or_insert_with(place);
            }
            if mention.fractional {
                remember(&mut usage.compared_exactly, place);
            }
        }
    }
}

fn remember(places: &mut Vec<Place>, place: &dyn Fn() -> Place) {
    if places.len() < MOST_PLACES {
        places.push(place());
        places.dedup();
    }
}

/// Like `BTreeMap::entry`, but it copies the key only when that is new.
fn entry<'a, T: Default>(map: &'a mut BTreeMap<String, T>, key: &str) -> &'a mut T {
    if !map.contains_key(key) {
        map.insert(key.into(), T::default());
    }
    map.get_mut(key).expect("it was just inserted")
}
