//! Builds old versions of a script, and finds out who did what between two of them.

use std::collections::HashMap;

use prose_lang::{Flat, Script};

use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::ids::ScriptId;
use crate::platform::store::Store;
use crate::sync::log::{Record, Row, Stored};
use crate::sync::{Replay, Write};

const STRETCH_ROWS: i64 = 1_000;
const STRETCH_BYTES: i64 = 256 * 1024;

/// The earliest version from which the log up to `last` is short enough to read in one request. It is a row back at least.
pub async fn stretch_start(store: &Store, script: &ScriptId, last: i64) -> Result<i64> {
    let query = sqlx::query_scalar(
        "SELECT CAST(LENGTH(records) AS BIGINT) FROM script_log
         WHERE script_id = $1 AND position <= $2 ORDER BY position DESC LIMIT $3",
    );
    let sizes: Vec<i64> = query.bind(script).bind(last).bind(STRETCH_ROWS).fetch_all(&store.read).await?;
    let mut room = STRETCH_BYTES;
    let fitting = sizes.into_iter().take_while(|size| {
        room -= size;
        room >= 0
    });
    Ok(last - fitting.count().max(1) as i64)
}

pub async fn newest(store: &Store, script: &ScriptId) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT MAX(position) FROM script_log WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

/// When a version was made. It fails if there is no such version.
pub async fn time_of(store: &Store, script: &ScriptId, position: i64) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT at FROM script_log WHERE script_id = $1 AND position = $2");
    let at = query.bind(script).bind(position).fetch_optional(&store.read).await?;
    at.ok_or_else(|| Error::NotFound(format!("version {position} of this script")))
}

pub async fn tree(store: &Store, script: &ScriptId, position: i64) -> Result<Script> {
    let stored = Stored::read(store, script, position).await?;
    blocking(|| Ok(Replay::start(&stored)?.flat.read()))
}

#[derive(Clone)]
pub struct Touch {
    /// A user's id.
    pub author: String,
    pub position: i64,
    pub at: i64,
}

/// What happened between two versions. It knows the last touch of each node, by uid.
pub struct Trail {
    pub new: Flat,
    /// With the place that the node left.
    pub placed: HashMap<String, (Touch, Option<String>)>,
    pub filled: HashMap<String, Touch>,
}

impl Trail {
    /// Also gives what `look` makes of the older version.
    pub async fn between<T>(
        store: &Store,
        script: &ScriptId,
        from: i64,
        to: i64,
        look: impl FnOnce(&Flat) -> T,
    ) -> Result<(T, Self)> {
        let stored = Stored::read(store, script, from).await?;
        let rows = Row::between(&store.read, script, from, to).await?;
        blocking(|| {
            let mut replay = Replay::start(&stored)?;
            let (old, mut placed, mut filled) = (look(&replay.flat), HashMap::new(), HashMap::new());
            for row in &rows {
                for record in Record::all(&row.records) {
                    let (Record { author, update }, _) = record?;
                    let touch = Touch { author: author.to_owned(), position: row.position, at: row.at };
                    // What came with the project has no author.
                    for write in replay.apply(update)?.into_iter().filter(|_| !author.is_empty()) {
                        match write {
                            Write::Placed { uid, before } => {
                                drop(placed.insert(uid, (touch.clone(), before)))
                            }
                            Write::Filled { uid } => drop(filled.insert(uid, touch.clone())),
                        }
                    }
                }
            }
            Ok((old, Self { new: replay.flat, placed, filled }))
        })
    }
}
