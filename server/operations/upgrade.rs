//! Opens a database, and brings it up to this version's schema. It moves what the migrations cannot move in SQL.

use std::collections::{HashMap, HashSet};

use anyhow::Context;
use prose_lang::flat::{EntryKey, order_keys};
use prose_lang::layout::{AssetKind, Upload};
use prose_lang::{Edit, Flat, List, ListEntry, ProjectData, Script};
use sqlx::AnyConnection;

use crate::platform::blobs::{self, Blob};
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, ProjectId, Version};
use crate::platform::store::{Location, Store, now};
use crate::sync::{Draft, Seed};
use crate::versions::{Action, Cause, File, Item, Row};

pub const SCHEMA: i64 = 4;
/// That of version 0.1.0.
pub const RELEASED_SCHEMA: i64 = 1;
/// It has both the old tables and the new ones. A project that has not been moved yet has no version.
const MOVING_SCHEMA: i64 = 2;
/// The old tables are gone, and what was ever deleted may still be in the file.
const MOVED_SCHEMA: i64 = 3;

pub async fn open(location: &Location) -> anyhow::Result<Store> {
    let store = Store::connect(location).await?;
    bring_to(&store, SCHEMA).await.map(|()| store)
}

pub async fn open_existing(location: &Location) -> anyhow::Result<Store> {
    let store = Store::connect_existing(location).await?;
    bring_to(&store, SCHEMA).await.map(|()| store)
}

/// An upgrade that was cut short carries on where it stopped.
pub async fn bring_to(store: &Store, schema: i64) -> anyhow::Result<()> {
    if store.schema().await? >= Some(schema) {
        return store.migrate_to(schema).await;
    }
    let _one_node_at_a_time = store.lock_across_nodes(&store.lock_pool(1), "migrate").await?;
    if !matches!(store.schema().await?, Some(RELEASED_SCHEMA..=MOVED_SCHEMA)) {
        return store.migrate_to(schema).await;
    }
    let _claim =
        store.claim(false).await.context("stop the servers of the earlier version before you upgrade")?;
    store.migrate_to(store.schema().await?.unwrap_or_default().max(MOVING_SCHEMA)).await?;
    let unmoved = sqlx::query_scalar::<_, ProjectId>("SELECT id FROM projects WHERE version = 0");
    let projects = unmoved.fetch_all(&store.read).await?;
    tracing::info!("upgrading the database, which has {} projects", projects.len());
    for project in projects {
        begin_history(store, &project).await.with_context(|| format!("cannot upgrade project {project}"))?;
    }
    store.migrate_to(MOVED_SCHEMA).await?;
    // It also gives the disk back the room that the copies took.
    store.rebuild().await.context(
        "cannot rebuild the database, which needs room for one copy beside it and one in the folder for temporary files",
    )?;
    store.migrate_to(schema).await
}

/// Makes all that the project has now its first version.
async fn begin_history(store: &Store, project: &ProjectId) -> Result<()> {
    let query = sqlx::query_as("SELECT name, data, host FROM projects WHERE id = $1").bind(project);
    let (name, data, host): (String, String, Option<String>) = query.fetch_one(&store.read).await?;
    let older = older_files(store, project).await?;
    let draft = Draft::read(store, &project.document(), i64::MAX).await?;
    let edits = list_edits(&draft.flat, serde_json::from_str(&data)?, &older);
    let lists = draft.amend(None, &edits)?;

    let mut transaction = store.begin().await?;
    let (mut rows, host) = (file_rows(&mut transaction, project).await?, host.map(Blob::new));
    rows.push(added(Item::Name, File::named(&name)));
    rows.extend(host.iter().map(|host| added(Item::Host, File::named("host.json").holding(host))));
    let present: HashSet<_> = rows.iter().map(|row| row.item.clone()).collect();
    rows.extend(older.into_values().filter(|row| row.item.is_file() && !present.contains(&row.item)));
    blobs::write(store, &mut transaction, Vec::from_iter(host)).await?;
    Row::insert(&mut transaction, project, &rows).await?;
    if let Some(mut lists) = lists {
        lists.append(&mut transaction, project, Version::FIRST).await?;
    }
    move_releases(store, &mut transaction, project).await?;
    let query = sqlx::query("INSERT INTO changes (project_id, version, at, cause) VALUES ($1, 1, $2, $3)");
    query.bind(project).bind(now()).bind(Cause::Upgrade.as_str()).execute(&mut *transaction).await?;
    sqlx::query("UPDATE projects SET version = 1 WHERE id = $1")
        .bind(project)
        .execute(&mut *transaction)
        .await?;
    Ok(transaction.commit().await?)
}

/// The last that was kept of each file, scene and prefab, as if it had been removed then.
async fn older_files(store: &Store, project: &ProjectId) -> Result<HashMap<Item, Row>> {
    let query = sqlx::query_as(
        "SELECT f.path, f.replaced_at, f.hash, CAST(LENGTH(b.content) AS BIGINT)
         FROM older_files f JOIN blobs b ON b.hash = f.hash WHERE f.project_id = $1 ORDER BY f.replaced_at",
    );
    let (files, mut rows): (Vec<(String, i64, String, i64)>, _) =
        (query.bind(project).fetch_all(&store.read).await?, HashMap::new());
    for (path, at, hash, bytes) in files {
        let Some(item) = Item::at_path(&path) else { continue };
        let name = match &item {
            Item::Entry(_, id) => {
                let listed: serde_json::Value = serde_json::from_slice(&blobs::read(store, &hash).await?)?;
                listed["name"].as_str().unwrap_or(id).to_owned()
            }
            Item::Category(id) => id.clone(),
            _ => path.split_once('/').map_or(&*path, |(_, name)| name).to_owned(),
        };
        // A category that comes back stands last.
        let order_key = if matches!(item, Item::Category(_)) { "c000" } else { "" }.to_owned();
        let file = File { name, order_key, hash: Some(hash), bytes, origin: None };
        rows.insert(item.clone(), Row { at, action: Action::Removed, ..added(item, file) });
    }
    Ok(rows)
}

/// A deleted scene or prefab has left its content in the document, and gets a deleted entry to go with it.
fn list_edits(flat: &Flat, mut data: ProjectData, older: &HashMap<Item, Row>) -> Vec<Edit> {
    let (layout, mut deletions) = (flat.layout(), Vec::new());
    for (list, ids) in [
        (List::Scenes, Vec::from_iter(layout.scenes.keys())),
        (List::Prefabs, Vec::from_iter(layout.prefabs.keys())),
    ] {
        let mut entries = data.list(list);
        for id in ids.into_iter().filter(|id| data.name_of(list, id).is_none()) {
            let name = older.get(&Item::Entry(list, id.clone())).map_or(id, |row| &row.file.name);
            entries.push(ListEntry { id: id.clone(), name: name.clone(), kind: None });
            deletions.push(EntryKey { list, field: "deleted", id }.write(Some(true.into())));
        }
        data.set_list(list, entries);
    }
    [flat.list_edits(&data), deletions].concat()
}

fn added(item: Item, file: File) -> Row {
    Row { item, version: Version::FIRST, at: now(), action: Action::Added, file }
}

/// The migration has put their content among the blobs.
async fn file_rows(connection: &mut AnyConnection, project: &ProjectId) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let query = sqlx::query_as(
        "SELECT id, name, deleted_at FROM scripts WHERE project_id = $1 ORDER BY position, id",
    );
    let scripts: Vec<(_, String, Option<i64>)> = query.bind(project).fetch_all(&mut *connection).await?;
    for (order_key, (id, name, deleted_at)) in order_keys(scripts.len()).zip(scripts) {
        let row = added(Item::Script(id), File { order_key, ..File::named(&name) });
        rows.push(if let Some(at) = deleted_at { Row { at, action: Action::Removed, ..row } } else { row });
    }

    let query = sqlx::query_as(
        "SELECT f.category AS name, '' AS order_key, f.hash, CAST(LENGTH(b.content) AS BIGINT) AS bytes, f.origin
         FROM block_files f JOIN blobs b ON b.hash = f.hash WHERE f.project_id = $1 ORDER BY f.position",
    );
    let categories: Vec<File> = query.bind(project).fetch_all(&mut *connection).await?;
    for (order_key, file) in order_keys(categories.len()).zip(categories) {
        rows.push(added(Item::Category(file.name.clone()), File { order_key, ..file }));
    }

    let query = sqlx::query_as(
        "SELECT name, tag, CAST(LENGTH(source) AS BIGINT) FROM text_files WHERE project_id = $1",
    );
    let texts: Vec<(String, _, _)> = query.bind(project).fetch_all(&mut *connection).await?;
    for (name, hash, bytes) in texts {
        rows.push(added(Item::Text(name.clone()), File { hash, bytes, ..File::named(&name) }));
    }

    let query = sqlx::query_as("SELECT shelf, id, media_type, tag, bytes FROM uploads WHERE project_id = $1");
    let uploads: Vec<(String, String, String, _, _)> = query.bind(project).fetch_all(connection).await?;
    for (shelf, id, media_type, hash, bytes) in uploads {
        let kind = AssetKind::named(&shelf).context("an upload is of no known kind")?;
        let (extension, _) = Upload::FORMATS
            .iter()
            .find(|(_, known)| *known == media_type)
            .context("an upload has no known format")?;
        rows.push(added(
            Item::Upload(kind, id.clone()),
            File { hash, bytes, ..File::named(&format!("{id}.{extension}")) },
        ));
    }
    Ok(rows)
}

/// Each bundle becomes a blob, and each block tree a document of its own, which is in no history.
async fn move_releases(store: &Store, connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    let query = sqlx::query_scalar("SELECT number FROM releases WHERE project_id = $1");
    let numbers: Vec<i64> = query.bind(project).fetch_all(&mut *connection).await?;
    for number in numbers {
        let query = sqlx::query_scalar::<_, Vec<u8>>(
            "SELECT gzip FROM releases WHERE project_id = $1 AND number = $2",
        );
        let bundle = Blob::new(query.bind(project).bind(number).fetch_one(&mut *connection).await?);
        blobs::write(store, connection, vec![bundle.clone()]).await?;
        let query = sqlx::query("UPDATE releases SET hash = $3 WHERE project_id = $1 AND number = $2");
        query.bind(project).bind(number).bind(bundle.hash).execute(&mut *connection).await?;
    }

    let query = sqlx::query_as("SELECT tag, tree FROM release_trees WHERE project_id = $1");
    let trees: HashMap<String, Vec<u8>> =
        query.bind(project).fetch_all(&mut *connection).await?.into_iter().collect();
    for (tag, compressed) in trees {
        let file = lz4_flex::block::decompress_size_prepended(&compressed)
            .context("a released script is damaged")?;
        let tree = Script::parse(&String::from_utf8_lossy(&file)).context("a released script is damaged")?;
        let (seed, document) = (Seed::of(&tree)?, DocumentId::random());
        blobs::write(store, connection, vec![seed.shared.clone()]).await?;
        seed.write(connection, (project, Version::FIRST), &document, None).await?;
        let query = sqlx::query("UPDATE document_log SET project_id = NULL WHERE document_id = $1");
        query.bind(&document).execute(&mut *connection).await?;
        let query = sqlx::query(
            "UPDATE release_scripts SET document_id = $3, position = 1 WHERE project_id = $1 AND tag = $2",
        );
        query.bind(project).bind(tag).bind(&document).execute(&mut *connection).await?;
    }
    Ok(())
}
