//! Finds out who did what between two positions of a document's log.

use std::collections::{BTreeMap, HashMap};

use prose_lang::{Flat, Value};

use super::authors::Authors;
use super::past::stretch_start;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::DocumentId;
use crate::platform::store::Store;
use crate::sync::log::{Record, Row, Stored};
use crate::sync::{Map, Replay, Write};

#[derive(Clone)]
pub struct Touch {
    /// A user's id.
    pub author: String,
    pub position: i64,
    pub at: i64,
}

/// The last touch of each part of a node.
#[derive(Default)]
pub struct Touches {
    pub made: Option<Touch>,
    pub placed: Option<Touch>,
    /// The place that it left.
    pub left: Option<String>,
    /// By the rest of a value's key, or `kind`.
    pub fields: BTreeMap<String, Touch>,
}

#[derive(Default)]
pub struct Trail {
    pub new: Flat,
    /// By uid.
    pub nodes: HashMap<String, Touches>,
}

impl Touches {
    pub fn all(&self) -> impl Iterator<Item = &Touch> {
        self.made.iter().chain(&self.placed).chain(self.fields.values())
    }
}

impl Trail {
    /// Also gives what `look` makes of the older version.
    pub async fn between<T>(
        store: &Store,
        document: &DocumentId,
        from: i64,
        to: i64,
        look: impl FnOnce(&Flat) -> T,
    ) -> Result<(T, Self)> {
        let stored = Stored::read(store, document, from).await?;
        let rows = Row::between(store, document, from, to).await?;
        blocking(|| {
            let mut replay = Replay::start(&stored)?;
            let (old, mut nodes) = (look(&replay.flat), HashMap::new());
            for row in &rows {
                for record in Record::all(&row.records) {
                    let (Record { author, update }, _) = record?;
                    let touch = Touch { author: author.to_owned(), position: row.position, at: row.at };
                    // What came with the project has no author.
                    for write in replay.apply(update)?.into_iter().filter(|_| !author.is_empty()) {
                        note(&mut nodes, write, touch.clone());
                    }
                }
            }
            Ok((old, Self { new: replay.flat, nodes }))
        })
    }

    /// `None` unless `to` comes after `from`, and within a stretch of it.
    pub async fn if_short<T>(
        store: &Store,
        document: &DocumentId,
        from: i64,
        to: i64,
        look: impl FnOnce(&Flat) -> T,
    ) -> Result<Option<(T, Self)>> {
        match (stretch_start(store, document, to).await?..=to).contains(&from) {
            true => Self::between(store, document, from, to, look).await.map(Some),
            false => Ok(None),
        }
    }

    pub async fn authors(&self, store: &Store) -> Result<Authors> {
        Authors::read(
            store,
            self.nodes.values().flat_map(Touches::all).map(|touch| touch.author.as_str()).collect(),
        )
        .await
    }
}

fn note(nodes: &mut HashMap<String, Touches>, Write { map, key, before }: Write, touch: Touch) {
    let (uid, field) = key.split_once('|').unwrap_or((&key, "kind"));
    let node = nodes.entry(uid.to_owned()).or_default();
    match (map, before) {
        (Map::Kinds, None) => node.made = Some(touch),
        (Map::Places, before) => {
            (node.placed, node.left) =
                (Some(touch), before.as_ref().and_then(Value::as_text).map(str::to_owned));
        }
        _ => drop(node.fields.insert(field.to_owned(), touch)),
    }
}
