//! What a request wants to change in a snapshot. All the slow work is done here, before any transaction.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;
use std::sync::Arc;

use prose_lang::flat::arrange;
use prose_lang::layout::{AssetKind, Upload};
use prose_lang::{Category, Edit, Flat, Script, Written};

use super::{File, Item, Snapshot};
use crate::platform::blobs::Blob;
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, ScriptId, UserId};
use crate::platform::{blocking, standard};
use crate::sync::{Amendment, Draft, Seed};

/// A wholesale edit writes its author's id under this key. Those whose values it replaces are then told by their editors.
const WHOLESALE: &str = "document|wholesale";

pub struct Patch {
    pub base: Arc<Snapshot>,
    /// What comes with a new project has none.
    pub(super) author: Option<UserId>,
    /// `None` removes one.
    pub(super) files: BTreeMap<Item, Option<File>>,
    pub(super) blobs: Vec<Blob>,
    pub(super) seeds: Vec<(DocumentId, Seed)>,
    pub(super) amendments: HashMap<DocumentId, (Vec<Edit>, Amendment)>,
    /// It replaces values that its author has not looked at one by one, as a restore or an upload does.
    pub is_wholesale: bool,
}

impl Patch {
    pub fn new(base: Arc<Snapshot>, author: Option<&UserId>) -> Self {
        let (files, amendments, author) = (BTreeMap::new(), HashMap::new(), author.cloned());
        Self { base, author, files, blobs: Vec::new(), seeds: Vec::new(), amendments, is_wholesale: false }
    }

    /// As it is with the patch.
    pub fn file(&self, item: &Item) -> Option<&File> {
        self.files.get(item).map_or_else(|| self.base.catalog.get(item), Option::as_ref)
    }

    /// Those of the same kind as `item`, as they are with the patch.
    pub(super) fn files_like<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a File> {
        let kept = self.base.catalog.files().filter(|(other, _)| !self.files.contains_key(other));
        let all = kept.chain(self.files.iter().filter_map(|(other, file)| Some((other, file.as_ref()?))));
        all.filter(move |(other, _)| discriminant(*other) == discriminant(item)).map(|(_, file)| file)
    }

    /// The file's blob is stored already.
    pub fn set(&mut self, item: Item, file: Option<File>) {
        match self.base.catalog.get(&item) == file.as_ref() {
            true => self.files.remove(&item),
            false => self.files.insert(item, file),
        };
    }

    pub fn remove(&mut self, item: Item) {
        self.set(item, None);
    }

    /// For a script, or for the project's own name.
    pub fn rename(&mut self, item: Item, name: &str) {
        let file = File { name: name.to_owned(), ..self.file(&item).cloned().unwrap_or_default() };
        self.set(item, Some(file));
    }

    fn put(&mut self, item: Item, file: File, content: Blob) {
        self.set(item, Some(file.holding(&content)));
        self.blobs.push(content);
    }

    /// The source has been checked. Gives its tag.
    pub fn put_host(&mut self, source: String) -> String {
        let content = Blob::new(source);
        self.put(Item::Host, File::named("host.json"), content.clone());
        content.hash
    }

    /// The name has been checked. Gives the file's tag.
    pub fn put_text(&mut self, name: &str, text: String) -> String {
        let content = Blob::new(text);
        self.put(Item::Text(name.to_owned()), File::named(name), content.clone());
        content.hash
    }

    /// Gives the file's tag.
    pub fn put_category(&mut self, Written { text, value }: Written<Arc<Category>>) -> String {
        let (item, content) = (Item::Category(value.id.clone()), Blob::new(text));
        let standard = standard::file(&value.id).map(|standard| standard.hash.clone());
        let file = match self.file(&item).cloned() {
            Some(old) if standard.as_ref() != Some(&content.hash) => old,
            old => File { origin: standard, ..old.unwrap_or_else(|| self.last(&item, &value.id)) },
        };
        self.put(item, file, content.clone());
        content.hash
    }

    /// The project gets these categories and no others.
    pub fn set_categories(&mut self, categories: Vec<Written<Arc<Category>>>) {
        let wanted: Vec<_> =
            categories.iter().map(|category| Item::Category(category.value.id.clone())).collect();
        let base = self.base.clone();
        let old = base.catalog.categories().into_iter().map(|(id, _)| Item::Category(id.to_owned()));
        old.filter(|item| !wanted.contains(item)).for_each(|item| self.remove(item));
        categories.into_iter().for_each(|category| drop(self.put_category(category)));
        self.arrange(&wanted);
    }

    /// Gives the file's tag.
    pub fn put_upload(&mut self, kind: AssetKind, id: &str, Upload { extension, bytes }: Upload) -> String {
        let content = Blob::new(bytes);
        self.put(
            Item::Upload(kind, id.to_owned()),
            File::named(&format!("{id}.{extension}")),
            content.clone(),
        );
        content.hash
    }

    pub fn add_script(&mut self, name: &str, tree: &Script) -> Result<ScriptId> {
        let script = ScriptId::random();
        self.add_seeded_script(&script, name, Seed::of(tree)?);
        Ok(script)
    }

    /// No document has this id yet.
    pub fn add_seeded_script(&mut self, script: &ScriptId, name: &str, seed: Seed) {
        let item = Item::Script(script.clone());
        self.set(item.clone(), Some(self.last(&item, name)));
        self.seeds.push((script.document(), seed));
    }

    /// A new file that stands after all of its kind, those that may come back included.
    fn last(&self, item: &Item, name: &str) -> File {
        let removed = self.base.catalog.removed().filter(|row| discriminant(&row.item) == discriminant(item));
        let keys =
            self.files_like(item).chain(removed.map(|row| &row.file)).map(|file| file.order_key.as_str());
        let (_, order_key) = arrange(&[keys.max(), None]).pop().expect("the new file has no key");
        File { order_key, ..File::named(name) }
    }

    /// Puts scripts or categories in this order, by moving as few as it can.
    pub fn arrange(&mut self, items: &[Item]) {
        let keys: Vec<_> = items.iter().map(|item| Some(self.file(item)?.order_key.as_str())).collect();
        for (at, order_key) in arrange(&keys) {
            let moved = self.file(&items[at]).map(|file| File { order_key, ..file.clone() });
            self.set(items[at].clone(), moved);
        }
    }

    /// Makes the edits that `plan` finds for a document of the base. A patch edits each document once.
    pub async fn edit(
        &mut self,
        document: &DocumentId,
        plan: impl FnOnce(&Flat) -> Result<Vec<Edit>>,
    ) -> Result<()> {
        let draft = Draft::read(self.base.store(), document, self.base.position(document)).await?;
        let mut edits = blocking(|| plan(&draft.flat))?;
        let planned = edits.len();
        if let Some(author) = self.author.as_ref().filter(|_| self.is_wholesale && planned > 0) {
            edits.push(Edit::SetValue { key: WHOLESALE.into(), value: author.as_ref().into() });
        }
        let amendment = draft.amend(self.author.as_ref(), &edits)?;
        edits.truncate(planned);
        self.amendments.extend(amendment.map(|amendment| (document.clone(), (edits, amendment))));
        Ok(())
    }

    pub async fn edit_script(&mut self, script: &ScriptId, wanted: &Script) -> Result<()> {
        self.edit(&script.document(), |flat| Ok(flat.edits_to(wanted, rand::random()))).await
    }

    /// For the lists, scenes and prefabs.
    pub async fn edit_document(&mut self, plan: impl FnOnce(&Flat) -> Result<Vec<Edit>>) -> Result<()> {
        self.edit(&self.base.project.document(), plan).await
    }
}
