//! Takes erased users' ids out of the logs of the documents that stay. It is the one change that a log's row ever sees.
//!
//! Nothing else says where someone has edited, since they may have left a project long ago. So all logs are read, once for
//! all who are waiting.

use std::collections::HashMap;

use sqlx::FromRow;
use tokio::time::{Instant, sleep};

use super::batch::{self, ROWS_IN_A_BATCH};
use super::worker::commit_step;
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::erasures::Kind;
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, UserId};
use crate::realtime::{self, Hub};
use crate::sync::Rooms;
use crate::sync::log::Record;

const ROWS_IN_A_READ: i64 = 1_000;

/// Each erased id, and one that belongs to nobody. History then still tells one former member from another.
type StandIns = HashMap<String, UserId>;

#[derive(FromRow)]
struct LogRow {
    document_id: DocumentId,
    position: i64,
    records: Vec<u8>,
}

pub async fn forget(rooms: &Rooms) -> Result<()> {
    let (hub, store) = (&rooms.hub, &rooms.hub.store);
    // While a class or a user is being erased, more are about to come.
    let waiting = || {
        let query = sqlx::query_scalar::<_, String>(
            "SELECT id FROM erasures
             WHERE kind = 'author' AND NOT EXISTS (SELECT 1 FROM erasures WHERE kind IN ('class', 'user'))",
        );
        query.fetch_all(&store.read)
    };
    if waiting().await?.is_empty() {
        return Ok(());
    }
    let _one_node_at_a_time = store.lock_across_nodes(&store.lock_pool(1), "forget authors").await?;
    let stand_ins: StandIns = waiting().await?.into_iter().map(|id| (id, UserId::random())).collect();
    if stand_ins.is_empty() {
        return Ok(());
    }
    await_last_edits(rooms).await?;
    let mut after = (DocumentId::from(""), 0);
    loop {
        let started = Instant::now();
        let rows = read_after(hub, &after).await?;
        let Some(last) = rows.last() else { break };
        after = (last.document_id.clone(), last.position);
        rewrite(hub, rows, &stand_ins).await?;
        sleep(started.elapsed()).await;
    }
    for id in stand_ins.keys() {
        let mut transaction = hub.begin_behind_others().await?;
        Kind::Author.remove(&mut transaction, id).await?;
        commit_step(hub, transaction).await?;
    }
    Ok(())
}

/// After this, no edit of an erased user is still on its way to a log.
async fn await_last_edits(rooms: &Rooms) -> Result<()> {
    // A command that erases cannot reach a server's sockets.
    realtime::recheck(&rooms.hub.store, &rooms.hub.connections.all()).await?;
    if rooms.hub.bus.is_shared() {
        sleep(2 * RECHECK_INTERVAL).await;
    }
    for room in rooms.all() {
        room.all_committed().await?;
    }
    Ok(())
}

async fn read_after(hub: &Hub, (document, position): &(DocumentId, i64)) -> Result<Vec<LogRow>> {
    macro_rules! next_rows {
        ($columns:literal) => {
            concat!(
                "SELECT ",
                $columns,
                " FROM document_log WHERE (document_id, position) > ($1, $2) ORDER BY document_id, position LIMIT $3"
            )
        };
    }
    let mut reading = hub.store.begin_reading().await?;
    let query = sqlx::query_scalar(next_rows!("CAST(LENGTH(records) AS BIGINT)"));
    let sizes: Vec<i64> =
        query.bind(document).bind(position).bind(ROWS_IN_A_READ).fetch_all(&mut *reading).await?;
    let query = sqlx::query_as(next_rows!("document_id, position, records"));
    Ok(query.bind(document).bind(position).bind(batch::count(sizes) as i64).fetch_all(&mut *reading).await?)
}

async fn rewrite(hub: &Hub, rows: Vec<LogRow>, stand_ins: &StandIns) -> Result<()> {
    let mut changed = Vec::new();
    for row in rows {
        let records = Record::with_other_authors(&row.records, stand_ins);
        changed.extend(records.map(|records| LogRow { records, ..row }));
    }
    for document in changed.chunk_by(|a, b| a.document_id == b.document_id) {
        for rows in document.chunks(ROWS_IN_A_BATCH / 2) {
            let mut transaction = hub.begin_behind_others().await?;
            for LogRow { document_id, position, records } in rows {
                let query = sqlx::query(
                    "UPDATE document_log SET records = $3 WHERE document_id = $1 AND position = $2",
                );
                query.bind(document_id).bind(position).bind(records).execute(&mut *transaction).await?;
            }
            // A report counts edits by their authors' ids.
            let query = sqlx::query(
                "UPDATE class_projects SET report_basis = NULL, report = NULL
                 WHERE project_id = (SELECT project_id FROM documents WHERE id = $1)",
            );
            query.bind(&rows[0].document_id).execute(&mut *transaction).await?;
            commit_step(hub, transaction).await?;
        }
    }
    Ok(())
}
