//! Saved games. Objects go by the game's ids and sentences by their identity, never by rows or code, so a save
//! outlives the scripts that it was made with.

mod read;
mod waits;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ObjectId;
use crate::program::Landmarks;
use crate::vm::Phase;

/// The format of a save that holds a list or a table. Any other has the format 1, which 0.1.0 reads.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Save {
    format: u32,
    time: f64,
    carry: f64,
    random: u64,
    next_gone: u64,
    world: Whiteboard,
    /// Oldest first.
    objects: Vec<Object>,
    /// The removed objects that a message on its way, or the event of a wait, still names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    departed: Vec<Departed>,
    /// Each list and table once, after those that it holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    collections: Vec<Collection>,
    letters: Vec<Letter>,
    sentences: Vec<Sentence>,
}

type Whiteboard = BTreeMap<String, Held>;

/// A value.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Held {
    Number(f64),
    Bool(bool),
    Text(String),
    Object { object: ObjectId },
    Gone { gone: u64 },
    World { world: () },
    Collection { collection: usize },
}

#[derive(Serialize, Deserialize)]
struct Collection {
    /// A list has none.
    keys: Option<Vec<String>>,
    values: Vec<Held>,
}

#[derive(Serialize, Deserialize)]
struct Departed {
    gone: u64,
    id: ObjectId,
    prefab: String,
    whiteboard: Whiteboard,
}

#[derive(Serialize, Deserialize)]
struct Object {
    id: ObjectId,
    prefab: String,
    name: String,
    page: String,
    creator: Held,
    scripts: Vec<String>,
    whiteboard: Whiteboard,
}

#[derive(Serialize, Deserialize)]
struct Letter {
    name: String,
    first: Held,
    rest: Vec<Held>,
    to: Held,
    it: Held,
    value: Held,
}

#[derive(Serialize, Deserialize)]
struct Sentence {
    script: String,
    uid: Option<String>,
    name: String,
    fingerprint: u64,
    started: Vec<ObjectId>,
    holds: Vec<ObjectId>,
    /// For each `every`, when it is due for each object.
    timers: Vec<Vec<(ObjectId, f64)>>,
    /// How many `wait`s its THEN has.
    points: usize,
    /// For each of those, if any object is at one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    landmarks: Vec<Landmarks>,
    waits: Vec<Wait>,
}

#[derive(Serialize, Deserialize)]
struct Wait {
    object: ObjectId,
    due: f64,
    point: usize,
    phase: Phase,
    it: Held,
    value: Held,
    named: Option<Held>,
    event: Option<Held>,
    variables: Vec<(String, Held)>,
}
