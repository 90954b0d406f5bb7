//! Which files a project has at one version, and which it once had.

use std::collections::{BTreeMap, HashMap};

use prose_lang::layout::{AssetKind, Upload};
use prose_lang::script_name;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AssertSqlSafe, FromRow};
use utoipa::ToSchema;

use super::Item;
use crate::platform::blobs::Blob;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, ScriptId, Version};
use crate::platform::store;

const ROWS_IN_A_STATEMENT: usize = 32;

#[derive(Clone, Default, PartialEq, FromRow)]
pub struct File {
    /// A script's or the project's name, a category's id, or a file's name with its extension.
    pub name: String,
    /// Sorts it among the scripts, or among the categories.
    pub order_key: String,
    /// Of its blob. The project's name has none, and nor has a script, whose content is its document.
    pub hash: Option<String>,
    pub bytes: i64,
    /// The hash of the standard file that a category started as.
    pub origin: Option<String>,
}

/// When several are done to one thing in a row, the later in this list speaks for them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ItemAction)]
pub enum Action {
    Moved,
    Renamed,
    Changed,
    Added,
    Removed,
}

/// What a version did to a file. One that was removed stays as it last was.
#[derive(Clone, FromRow)]
pub struct Row {
    #[sqlx(try_from = "String")]
    pub item: Item,
    pub version: Version,
    pub at: i64,
    #[sqlx(try_from = "String")]
    pub action: Action,
    #[sqlx(flatten)]
    pub file: File,
}

#[derive(Clone, Default)]
pub struct Catalog {
    /// The newest of each file.
    rows: BTreeMap<Item, Row>,
    by_name: HashMap<String, Item>,
}

impl File {
    /// An upload's extension and media type.
    pub fn upload_format(&self) -> Option<(&'static str, &'static str)> {
        Upload::FORMATS.into_iter().find(|(extension, _)| self.name.rsplit('.').next() == Some(extension))
    }

    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn holding(self, blob: &Blob) -> Self {
        Self { hash: Some(blob.hash.clone()), bytes: blob.content.len() as i64, ..self }
    }

    pub fn tag(&self) -> &str {
        self.hash.as_deref().unwrap_or_default()
    }
}

impl Action {
    const ALL: [Self; 5] = [Self::Moved, Self::Renamed, Self::Changed, Self::Added, Self::Removed];

    fn as_str(self) -> &'static str {
        ["moved", "renamed", "changed", "added", "removed"][self as usize]
    }

    pub(super) fn between(old: Option<&File>, new: Option<&File>) -> Option<Self> {
        match (old, new) {
            _ if old == new => None,
            (None, _) => Some(Self::Added),
            (_, None) => Some(Self::Removed),
            (Some(old), Some(new)) if (&old.hash, &old.origin) != (&new.hash, &new.origin) => {
                Some(Self::Changed)
            }
            (Some(old), Some(new)) if old.name != new.name => Some(Self::Renamed),
            _ => Some(Self::Moved),
        }
    }
}

impl TryFrom<String> for Action {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|action| action.as_str() == name);
        Ok(found.ok_or_else(|| anyhow::anyhow!("unknown action {name}"))?)
    }
}

impl Row {
    fn standing(&self) -> Option<&File> {
        (self.action != Action::Removed).then_some(&self.file)
    }

    pub async fn insert(connection: &mut AnyConnection, project: &ProjectId, rows: &[Self]) -> Result<()> {
        for chunk in rows.chunks(ROWS_IN_A_STATEMENT) {
            let mut query = sqlx::query(AssertSqlSafe(format!(
                "INSERT INTO files (project_id, item, version, at, action, name, order_key, hash, bytes, origin) {}",
                store::values(chunk.len(), 10),
            )));
            for Self { item, version, at, action, file } in chunk {
                query =
                    query.bind(project).bind(item.to_string()).bind(version).bind(at).bind(action.as_str());
                query = query
                    .bind(&file.name)
                    .bind(&file.order_key)
                    .bind(&file.hash)
                    .bind(file.bytes)
                    .bind(&file.origin);
            }
            query.execute(&mut *connection).await?;
        }
        Ok(())
    }
}

/// The same for two files that could not stand side by side in a folder.
pub(super) fn name_key(item: &Item, file_name: &str) -> String {
    let (folder, name) = match item {
        Item::Script(_) => ("scripts", file_name),
        Item::Text(name) => ("text", name.as_str()),
        Item::Category(id) => ("blocks", id.as_str()),
        Item::Upload(kind, id) => (kind.as_str(), id.as_str()),
        _ => return item.to_string(),
    };
    format!("{folder}/{}", script_name::key(name))
}

impl Catalog {
    /// The rows come in the order of their versions.
    pub(super) fn take_in(&mut self, rows: Vec<Row>) {
        for row in rows {
            if let Some(old) = self.get(&row.item) {
                let key = name_key(&row.item, &old.name);
                // Another file of this version may have taken the name already.
                if self.by_name.get(&key) == Some(&row.item) {
                    self.by_name.remove(&key);
                }
            }
            self.by_name
                .extend(row.standing().map(|file| (name_key(&row.item, &file.name), row.item.clone())));
            self.rows.insert(row.item.clone(), row);
        }
    }

    pub fn get(&self, item: &Item) -> Option<&File> {
        self.rows.get(item)?.standing()
    }

    /// Whether or not it has been removed.
    pub fn row(&self, item: &Item) -> Option<&Row> {
        self.rows.get(item)
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.values()
    }

    pub fn files(&self) -> impl Iterator<Item = (&Item, &File)> {
        self.rows().filter_map(|row| Some((&row.item, row.standing()?)))
    }

    pub fn removed(&self) -> impl Iterator<Item = &Row> {
        self.rows().filter(|row| row.action == Action::Removed)
    }

    pub fn is_removed(&self, item: &Item) -> bool {
        self.row(item).is_some_and(|row| row.action == Action::Removed)
    }

    pub(super) fn holder_of(&self, name_key: &str) -> Option<&Item> {
        self.by_name.get(name_key)
    }

    pub fn project_name(&self) -> &str {
        self.get(&Item::Name).map_or("", |file| &file.name)
    }

    /// In any letter case.
    pub fn find_script(&self, name: &str) -> Option<(&ScriptId, &File)> {
        let item = self.holder_of(&name_key(&Item::Script("".into()), name))?;
        item.script().zip(self.get(item))
    }

    /// In any letter case.
    pub fn find_text(&self, name: &str) -> Option<(&Item, &File)> {
        let item = self.holder_of(&name_key(&Item::Text(name.to_owned()), name))?;
        Some((item, self.get(item)?))
    }

    fn in_order<'a, K>(&'a self, pick: impl Fn(&'a Item) -> Option<K>) -> Vec<(K, &'a File)> {
        let mut files: Vec<_> = self.files().filter_map(|(item, file)| Some((pick(item)?, file))).collect();
        files.sort_by_key(|(_, file)| &file.order_key);
        files
    }

    /// In the order in which they run.
    pub fn scripts(&self) -> Vec<(&ScriptId, &File)> {
        self.in_order(Item::script)
    }

    /// In the order of the sidebar.
    pub fn categories(&self) -> Vec<(&str, &File)> {
        self.in_order(|item| if let Item::Category(id) = item { Some(id.as_str()) } else { None })
    }

    /// In the order of their names' bytes.
    pub fn texts(&self) -> impl Iterator<Item = (&Item, &File)> {
        self.files().filter(|(item, _)| matches!(item, Item::Text(_)))
    }

    /// The block scripts and then the hand-written files, in the order in which they run.
    pub fn sources(&self) -> Vec<(&Item, &File)> {
        let mut sources = self.in_order(|item| item.script().map(|_| item));
        sources.extend(self.texts());
        sources
    }

    pub fn uploads(&self) -> impl Iterator<Item = (AssetKind, &str, &File)> {
        self.files().filter_map(|(item, file)| match item {
            Item::Upload(kind, id) => Some((*kind, id.as_str(), file)),
            _ => None,
        })
    }
}
