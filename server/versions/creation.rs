//! A project's first version. Whatever it has in common with another project is stored as a reference.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use prose_lang::flat::order_keys;
use prose_lang::layout::Layout;
use prose_lang::{Flat, Project, script_name};

use super::{Cause, File, Item, Patch, ProjectDocument, Snapshot, Versions};
use crate::platform::blobs::Blob;
use crate::platform::blocking;
use crate::platform::chunks::{self, WrittenAhead};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{AssignmentId, ProjectId, ScriptId, UserId, WorkId};
use crate::platform::people::Role;
use crate::platform::quota;
use crate::platform::store::{Store, now};
use crate::realtime::Transaction;
use crate::sync::Seed;

/// A project that is ready to be stored, as often as it is wanted.
pub struct NewProject {
    /// All but the scripts, whose ids are each project's own.
    files: Vec<(Item, File)>,
    blobs: Vec<Blob>,
    scripts: Vec<(String, Seed)>,
    /// The project's document without the objects' block scripts, as a seed and as maps.
    document: (Seed, Flat),
    layout: Layout,
    /// Only for one that is put back.
    id: Option<ProjectId>,
}

/// Whose storage a new project counts towards.
#[derive(Clone, Copy)]
pub enum Payer<'a> {
    Owner,
    /// For its starter.
    Assignment(&'a AssignmentId),
    /// It is not charged for the uploads that it begins with, which the starter or the same work has been.
    Work(&'a WorkId),
}

impl NewProject {
    /// This takes time, so call it before beginning a transaction.
    pub fn of(versions: &Versions, project: Project) -> Result<Self> {
        let Project { data, categories, scripts, texts, host, layout, uploads, .. } = project;
        let mut patch = versions.first_patch(None, None);
        blocking(|| {
            ProjectDocument::check(&data, &layout)?;
            patch.set_categories(categories);
            host.into_iter().for_each(|host| drop(patch.put_host(host.text)));
            texts.into_iter().for_each(|(name, text)| drop(patch.put_text(&name, text)));
            uploads.into_iter().for_each(|((kind, id), upload)| drop(patch.put_upload(kind, &id, upload)));
            let files = patch.files.into_iter().filter_map(|(item, file)| Some((item, file?))).collect();

            let mut flat = Flat::default();
            let names: HashSet<_> = scripts.iter().map(|script| script_name::key(&script.name)).collect();
            let bare = layout
                .clone()
                .with_scripts(|name| (!names.contains(&script_name::key(name))).then(|| name.to_owned()));
            let edits = flat.project_edits(&data, &bare);
            let seed = Seed::of_edits(&edits)?;
            flat.apply(edits);
            let scripts = scripts.into_iter().map(|it| match Seed::of(&it.script) {
                Ok(seed) => Ok((it.name, seed)),
                Err(error) => Err(Error::OverLimit(format!("scripts/{}.json: {error}", it.name))),
            });
            Ok(Self {
                files,
                blobs: patch.blobs,
                scripts: scripts.collect::<Result<_>>()?,
                document: (seed, flat),
                layout,
                id: None,
            })
        })
    }

    /// Its uploads are never read, so a copy costs the same however big they are.
    pub fn with_uploads_of(mut self, original: &Snapshot) -> Self {
        let uploads = original.catalog.files().filter(|(item, _)| matches!(item, Item::Upload(..)));
        self.files.extend(uploads.map(|(item, file)| (item.clone(), file.clone())));
        self
    }

    /// Call it before beginning the transaction, and keep the result until that has ended.
    pub async fn write_ahead(&self, store: &Store) -> Result<WrittenAhead> {
        let seeds = self.scripts.iter().map(|(_, seed)| seed).chain([&self.document.0]);
        chunks::write_ahead(store, self.blobs.iter().chain(seeds.map(|seed| &seed.shared)).collect()).await
    }

    /// For a project that a restore has lost: it gets its old id, and its own document as it was.
    pub fn put_back(self, id: ProjectId, document: Seed) -> Self {
        Self { id: Some(id), document: (document, Flat::default()), layout: Layout::default(), ..self }
    }

    pub async fn create(
        &self,
        versions: &Versions,
        transaction: &mut Transaction,
        owner: &UserId,
        name: &str,
        payer: Payer<'_>,
    ) -> Result<ProjectId> {
        let mut patch = versions.first_patch(self.id.clone(), Some(owner));
        let project = patch.base.project.clone();
        patch.rename(Item::Name, name);
        patch.files.extend(self.files.iter().map(|(item, file)| (item.clone(), Some(file.clone()))));
        patch.blobs.clone_from(&self.blobs);
        let ids: Vec<_> = self.scripts.iter().map(|_| ScriptId::random()).collect();
        for (at, order_key) in order_keys(ids.len()).enumerate() {
            let (name, seed) = &self.scripts[at];
            patch.set(Item::Script(ids[at].clone()), Some(File { order_key, ..File::named(name) }));
            patch.seeds.push((ids[at].document(), seed.clone()));
        }
        let (seed, flat) = &self.document;
        let layout = ProjectDocument::layout_by_id(
            &self.layout,
            self.scripts.iter().map(|(name, _)| &**name).zip(&ids),
        );
        patch
            .seeds
            .push((project.document(), blocking(|| seed.with(&flat.layout_edits(&flat.layout(), &layout)))?));

        let query = sqlx::query(
            "INSERT INTO projects (id, name, created_at, sequence)
             VALUES ($1, $2, $3, (SELECT COALESCE(MAX(sequence), 0) + 1 FROM projects))",
        );
        query.bind(&project).bind(name).bind(now()).execute(&mut **transaction).await?;
        let (account, prepaid) = match payer {
            Payer::Owner => (owner.as_ref(), 0),
            Payer::Assignment(assignment) => (assignment.as_ref(), 0),
            Payer::Work(work) => (work.as_ref(), self.cost_of_uploads()),
        };
        transaction.open_storage(&project, account).await?;
        transaction.charges.add(&project, -prepaid);
        patch.write(transaction, Cause::Create, None).await?;
        transaction.set_role(&project, owner, Some(Role::Owner)).await?;
        Ok(project)
    }

    fn cost_of_uploads(&self) -> i64 {
        let uploads = self.files.iter().filter(|(item, _)| matches!(item, Item::Upload(..)));
        let sizes: HashMap<_, _> = uploads.map(|(_, file)| (&file.hash, file.bytes as usize)).collect();
        sizes.into_values().map(quota::cost).sum()
    }
}

impl Versions {
    fn first_patch(&self, id: Option<ProjectId>, author: Option<&UserId>) -> Patch {
        Patch::new(Arc::new(Snapshot::empty(&self.documents, &id.unwrap_or_else(ProjectId::random))), author)
    }

    /// In a transaction of its own.
    pub async fn create(&self, content: &NewProject, owner: &UserId, name: &str) -> Result<ProjectId> {
        let _ahead = content.write_ahead(&self.hub.store).await?;
        let mut transaction = self.hub.begin().await?;
        let project = content.create(self, &mut transaction, owner, name, Payer::Owner).await?;
        transaction.commit().await?;
        Ok(project)
    }
}
