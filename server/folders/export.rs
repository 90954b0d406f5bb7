//! Gives a project's folder one file at a time, so that exporting it takes the memory of its largest file.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use prose_lang::{BlockScript, Files};

use super::inventory::{self, FILES, Inventory, Mark};
use super::read::{outline, prose, stored_upload};
use super::{Base, Link};
use crate::build::Build;
use crate::platform::budget::{self, Hold, cost};
use crate::platform::error::Result;
use crate::platform::ids::ScriptId;
use crate::platform::{blobs, blocking};
use crate::versions::{File, Item, Snapshot, Stamp};

pub struct Export {
    snapshot: Arc<Snapshot>,
    /// Has the last good `.prose` files. Without it, the scripts are compiled.
    build: Option<Arc<Build>>,
    files: VecDeque<(String, Content)>,
    /// Only in a folder that gets a link.
    base: Option<Base>,
    stamp: Option<Stamp>,
    marks: HashMap<String, Mark>,
    _memory: Hold,
}

enum Content {
    Ready(Vec<u8>),
    Stored(File),
    Script { id: ScriptId, name: String },
}

impl Export {
    /// With a link, importing the folder later carries only its changes.
    pub async fn new(snapshot: Arc<Snapshot>, build: Option<Arc<Build>>, has_link: bool) -> Result<Self> {
        let (mut project, catalog) = (outline(&snapshot).await?, &snapshot.catalog);
        let mut unread = HashMap::new();
        for (id, file) in catalog.scripts() {
            let script = Content::Script { id: id.clone(), name: file.name.clone() };
            unread.insert(format!("scripts/{}.json", file.name), script);
        }
        for (_, file) in catalog.texts() {
            unread.insert(format!("text/{}", file.name), Content::Stored(file.clone()));
        }
        for (kind, id, file) in catalog.uploads() {
            let upload = stored_upload(file, Vec::new())?;
            unread.insert(upload.path(kind, id), Content::Stored(file.clone()));
            project.uploads.insert((kind, id.to_owned()), upload);
        }
        let base = has_link.then(|| blocking(|| Inventory::of(&project).map(|it| it.base()))).transpose()?;
        let files = blocking(|| super::files(&project))?;
        let _memory = budget::hold(files.values().map(Vec::len).sum())?;
        let files = files.into_iter().map(|(path, bytes)| {
            let content = unread.remove(&path).unwrap_or(Content::Ready(bytes));
            (path, content)
        });
        let stamp = Stamp::of(snapshot.store(), &snapshot.project, snapshot.version).await?;
        Ok(Self { files: files.collect(), snapshot, build, base, stamp, marks: HashMap::new(), _memory })
    }

    /// The next file, or the two that belong together.
    pub async fn next(&mut self) -> Result<Option<Files>> {
        match self.files.pop_front() {
            Some((path, content)) => self.read(path, content).await.map(Some),
            None => Ok(self.link()),
        }
    }

    async fn read(&mut self, path: String, content: Content) -> Result<Files> {
        match content {
            Content::Ready(bytes) => Ok([(path, bytes)].into()),
            Content::Stored(file) => {
                budget::need(cost::of_copies(file.bytes as usize)).await?;
                let bytes = blobs::read(self.snapshot.store(), file.tag()).await?;
                self.remember(|| Mark::of_file(&path, &bytes));
                Ok([(path, bytes)].into())
            }
            Content::Script { id, name } => {
                budget::need(self.snapshot.cost_of(&Item::Script(id.clone()))).await?;
                let tree = self.snapshot.tree(&id).await?;
                let prose = prose(&self.snapshot, self.build.as_deref(), &id, &tree).await?;
                let script = blocking(|| BlockScript { name, script: (*tree).clone(), prose });
                self.remember(|| inventory::Item::script(Cow::Borrowed(&script)).mark);
                let BlockScript { name, script, prose } = script;
                let prose = prose.map(|prose| (format!("scripts/{name}.prose"), prose.into()));
                Ok([(path, blocking(move || script.to_json()).into())].into_iter().chain(prose).collect())
            }
        }
    }

    fn remember(&mut self, mark: impl FnOnce() -> Mark) {
        if self.base.is_some() {
            let mark = blocking(mark);
            self.marks.insert(mark.label.clone(), mark);
        }
    }

    /// It comes last, when the marks of the outline's empty files can be replaced by the real ones.
    fn link(&mut self) -> Option<Files> {
        let mut base = self.base.take()?;
        for mark in base.get_mut(FILES).into_iter().flatten() {
            if let Some(real) = self.marks.remove(&mark.label) {
                *mark = real;
            }
        }
        let link = Link {
            project: self.snapshot.project.to_string(),
            base: Some(base),
            stamp: self.stamp,
            ..Link::default()
        };
        Some(blocking(|| link.to_files()))
    }
}
