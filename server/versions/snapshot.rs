//! A project at one version. It never changes, and its bigger parts are read when they are first asked for.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;
use prose_lang::layout::Layout;
use prose_lang::{Flat, Script, Source};
use sqlx::FromRow;
use tokio::sync::OnceCell;

use super::catalog::{Catalog, Row};
use super::{Documents, File, Inputs, Item, ProjectDocument};
use crate::platform::budget::{self, cost};
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, ProjectId, ScriptId, Version};
use crate::platform::store::Store;
use crate::platform::{LIGHT_BYTES, blobs, blocking, blocking_if};
use crate::sync::log::document_size;

/// About what a block takes in a tree.
const NODE_BYTES: usize = 256;

#[derive(Clone)]
pub struct Snapshot {
    pub project: ProjectId,
    pub version: Version,
    pub catalog: Arc<Catalog>,
    tips: HashMap<DocumentId, Tip>,
    /// An assignment's starter only passes its `host.json` on to the copies, since no engine offers what checks call.
    pub(super) is_starter: bool,
    pub(super) documents: Documents,
    document: Arc<OnceCell<ProjectDocument>>,
    inputs: Arc<OnceCell<Arc<Inputs>>>,
}

/// The last row of a document's log.
#[derive(Clone, FromRow)]
struct Tip {
    document_id: DocumentId,
    position: i64,
    version: Version,
    size: i64,
}

impl Snapshot {
    pub(super) fn empty(documents: &Documents, project: &ProjectId) -> Self {
        Self {
            project: project.clone(),
            version: Version::NONE,
            catalog: Arc::default(),
            tips: HashMap::new(),
            is_starter: false,
            documents: documents.clone(),
            document: Arc::default(),
            inputs: Arc::default(),
        }
    }

    pub(super) async fn read(documents: &Documents, project: &ProjectId, version: Version) -> Result<Self> {
        let database = &documents.rooms.hub.store.read;
        let rows = sqlx::query_as(
            "SELECT f.* FROM files f JOIN (
                 SELECT item, MAX(version) AS version FROM files WHERE project_id = $1 AND version <= $2 GROUP BY item
             ) AS newest ON f.project_id = $1 AND f.item = newest.item AND f.version = newest.version",
        );
        let rows = rows.bind(project).bind(version).fetch_all(database).await?;
        let tips = sqlx::query_as(concat!(
            "SELECT l.document_id, l.position, l.version, ",
            document_size!(),
            " AS size FROM documents d JOIN document_log l
             ON l.document_id = d.id AND l.position = (
                 SELECT position FROM document_log WHERE document_id = d.id AND version <= $2 ORDER BY position DESC LIMIT 1)
             WHERE d.project_id = $1",
        ));
        let tips = tips.bind(project).bind(version).fetch_all(database).await?;
        let starter = sqlx::query("SELECT 1 FROM class_projects WHERE project_id = $1 AND kind = 'starter'");
        let is_starter = starter.bind(project).fetch_optional(database).await?.is_some();
        Ok(Self { is_starter, ..Self::empty(documents, project) }.with(version, rows, tips))
    }

    pub(super) async fn advanced_to(&self, version: Version) -> Result<Self> {
        let (database, project) = (&self.store().read, &self.project);
        let rows = sqlx::query_as(
            "SELECT * FROM files WHERE project_id = $1 AND version > $2 AND version <= $3 ORDER BY version",
        );
        let rows = rows.bind(project).bind(self.version).bind(version).fetch_all(database).await?;
        let tips = sqlx::query_as(concat!(
            "SELECT l.*, ",
            document_size!(),
            " AS size FROM (
                 SELECT document_id, MAX(position) AS position, MAX(version) AS version FROM document_log
                 WHERE project_id = $1 AND version > $2 AND version <= $3 GROUP BY document_id) AS l",
        ));
        let tips = tips.bind(project).bind(self.version).bind(version).fetch_all(database).await?;
        Ok(self.clone().with(version, rows, tips))
    }

    fn with(mut self, version: Version, rows: Vec<Row>, tips: Vec<Tip>) -> Self {
        let changes_document = tips.iter().any(|tip| tip.document_id == self.project.document());
        if changes_document {
            self.document = Arc::default();
        }
        if changes_document || rows.iter().any(|row| matches!(row.item, Item::Category(_) | Item::Host)) {
            self.inputs = Arc::default();
        }
        if !rows.is_empty() {
            Arc::make_mut(&mut self.catalog).take_in(rows);
        }
        self.tips.extend(tips.into_iter().map(|tip| (tip.document_id.clone(), tip)));
        Self { version, ..self }
    }

    pub fn store(&self) -> &Store {
        &self.documents.rooms.hub.store
    }

    /// Where the document's log ends, which is 0 if it has not begun.
    pub fn position(&self, document: &DocumentId) -> i64 {
        self.tips.get(document).map_or(0, |tip| tip.position)
    }

    /// About how many bytes it has.
    pub(super) fn document_size(&self, document: &DocumentId) -> usize {
        self.tips.get(document).map_or(0, |tip| tip.size as usize)
    }

    /// The version at which a document was last written to.
    pub fn last_edited(&self, document: &DocumentId) -> Version {
        self.tips.get(document).map(|tip| tip.version).unwrap_or_default()
    }

    /// The version at which a file was last touched in any way.
    pub fn last_touched(&self, item: &Item) -> Version {
        let edited = item.script().map(|script| self.last_edited(&script.document()));
        self.catalog.row(item).map(|row| row.version).max(edited).unwrap_or_default()
    }

    /// The last version that changed more than what is inside block scripts.
    pub fn last_arranged(&self) -> Version {
        let tip = self.tips.get(&self.project.document()).map(|tip| tip.version);
        self.catalog.rows().map(|row| row.version).chain(tip).max().unwrap_or_default()
    }

    /// The prefabs and scenes of this version or an earlier one, as a folder has them.
    pub async fn layout_at(&self, version: Version) -> Result<Layout> {
        let earlier = match version < self.last_arranged() {
            true => Some(Self::read(&self.documents, &self.project, version).await?),
            false => None,
        };
        let then = earlier.as_ref().unwrap_or(self);
        let document = then.document().await?;
        let is_big = then.document_size(&self.project.document()) > LIGHT_BYTES;
        Ok(blocking_if(is_big, || document.layout_by_name(&then.catalog)))
    }

    pub async fn flat(&self, document: &DocumentId) -> Result<Flat> {
        budget::need(cost::of_document(self.document_size(document))).await?;
        self.documents.rooms.read(document, self.position(document)).await
    }

    pub async fn tree(&self, script: &ScriptId) -> Result<Arc<Script>> {
        // Also for one that is at hand, since the caller goes on to work on it.
        budget::need(cost::of_document(self.document_size(&script.document()))).await?;
        let (trees, position) = (&self.documents.trees, self.position(&script.document()));
        if let Some(((_, tree), _)) = trees.get(script).filter(|((kept, _), _)| *kept == position) {
            return Ok(tree);
        }
        let flat = self.flat(&script.document()).await?;
        let size = flat.kinds.len() * NODE_BYTES;
        let tree = Arc::new(blocking_if(size > LIGHT_BYTES, move || flat.read()));
        trees.insert(script.clone(), ((position, tree.clone()), size));
        Ok(tree)
    }

    pub async fn text(&self, file: &File) -> Result<String> {
        budget::need(cost::of_copies(file.bytes as usize)).await?;
        blobs::read_text(self.store(), file.tag()).await
    }

    /// Reads a block script or a hand-written file.
    pub async fn with_source<T>(&self, item: &Item, read: impl FnOnce(Source) -> T) -> Result<T> {
        if let Item::Script(script) = item {
            let tree = self.tree(script).await?;
            return Ok(blocking(|| read(Source::Blocks(&tree))));
        }
        let file = self.catalog.get(item).context("a source is missing")?;
        budget::need(self.cost_of(item)).await?;
        let text = self.text(file).await?;
        let source =
            Source::of_file(&file.name, &text).context("a hand-written file has no known extension")?;
        Ok(blocking(|| read(source)))
    }

    /// The lists, scenes and prefabs.
    pub async fn document(&self) -> Result<&ProjectDocument> {
        let read = async || {
            let flat = self.flat(&self.project.document()).await?;
            Ok(blocking_if(flat.values.len() * NODE_BYTES > LIGHT_BYTES, move || ProjectDocument::of(&flat)))
        };
        if !self.document.initialized() {
            budget::need(self.cost_of_inputs()).await?;
        }
        self.document.get_or_try_init(read).await
    }

    pub async fn inputs(&self) -> Result<Arc<Inputs>> {
        if !self.inputs.initialized() {
            budget::need(self.cost_of_inputs()).await?;
        }
        self.inputs.get_or_try_init(async || Inputs::read(self).await.map(Arc::new)).await.cloned()
    }

    /// What people call an item, or called it before it was deleted.
    pub fn name_of(&self, item: &Item, document: &ProjectDocument) -> String {
        let name = match item {
            Item::Entry(list, id) => document.name_of(*list, id).or(Some(id)),
            Item::Upload(kind, id) => document.name_of(kind.list().0, id),
            _ => None,
        };
        name.or(self.catalog.row(item).map(|row| &*row.file.name))
            .map_or_else(|| item.to_string(), str::to_owned)
    }
}
