//! A project as an editor holds it: told of each change, it works out again only what that touches, and only when asked.
//!
//! A project arrives in pieces. A question whose pieces are still on their way is answered with `None`.

mod missing;
mod preview;
mod problems;
mod unit;
mod update;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use missing::MissingReference;
pub use preview::{Breakage, Effect, Preview};
pub use problems::{Problems, ProjectProblems};
use unit::{LastGood, Unit};
pub use update::{Body, Content, DOCUMENT_KEY, Definitions, Listing, Outline, Update, Writes};

use crate::bundle::BundledScript;
use crate::layout::{Layout, MissingUpload, UploadEntry};
use crate::{Category, Compiled, Entry, Facts, FileError, Flat, Host, Index, ProjectData, Registry, Source};

#[derive(Default)]
pub struct Workspace {
    listing: Listing,
    missing_uploads: Vec<MissingUpload>,
    definitions: Option<(Registry, Option<Host>)>,
    document: Option<Document>,
    /// By key. An open script may be here before it is listed, and a deleted one stays.
    units: HashMap<String, Unit>,
    /// Whether all its scripts have been here at once. From then on, one that is on its way counts as not yet made.
    is_complete: bool,
    index: Index,
    /// The facts that the index has, by key.
    indexed: HashMap<String, Arc<Facts>>,
}

/// The project's own document, and how it reads.
struct Document {
    flat: Flat,
    data: ProjectData,
    layout: Layout,
    /// The keys that the scenes give their objects.
    facts: Arc<Facts>,
    /// The ids of the names that an object had, and that none has now.
    vacant_names: BTreeSet<String>,
}

impl Document {
    fn new(flat: Flat) -> Self {
        let data = flat.lists();
        let layout = flat.layout().listed_in(&data);
        let held: HashSet<_> = layout.objects().filter_map(|object| object.name.as_deref()).collect();
        let vacant_names =
            flat.names_ever_given().filter(|id| !held.contains(id)).map(str::to_owned).collect();
        Self { facts: Arc::new(Facts::given("key", layout.keys())), flat, data, layout, vacant_names }
    }
}

/// What scripts are compiled against.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub registry: &'a Registry,
    pub host: Option<&'a Host>,
    pub data: &'a ProjectData,
}

impl<'a> Inputs<'a> {
    /// It takes fields rather than a workspace, whose units can then change meanwhile.
    fn of(definitions: &'a Option<(Registry, Option<Host>)>, document: &'a Option<Document>) -> Option<Self> {
        let (registry, host) = definitions.as_ref()?;
        Some(Self { registry, host: host.as_ref(), data: &document.as_ref()?.data })
    }

    pub fn compile(self, source: Source) -> (Compiled, Facts) {
        source.compile_in(self.registry, self.data, self.host)
    }
}

/// A block script or a hand-written file, as a game gets it.
pub struct Runnable {
    pub key: String,
    pub name: String,
    /// Whether it has errors now.
    pub is_broken: bool,
    pub last_good: Option<BundledScript>,
}

impl Workspace {
    /// It fails only for definitions that it cannot read.
    pub fn update(&mut self, update: Update) -> Result<(), FileError> {
        match update {
            Update::Outline(outline) => self.take_outline(outline)?,
            Update::Contents(contents) => contents.into_iter().for_each(|content| self.take_content(content)),
            Update::Writes(writes) => self.take_writes(writes),
        }
        let has_arrived = |it: &Entry| self.units.get(&it.id).is_some_and(|unit| unit.body.is_some());
        self.is_complete =
            self.is_complete || self.inputs().is_some() && self.listing.sources.iter().all(has_arrived);
        Ok(())
    }

    fn take_outline(&mut self, outline: Outline) -> Result<(), FileError> {
        if let Some(Definitions { categories, host }) = outline.definitions {
            let categories = categories.iter().map(|text| Category::parse(text).map(Arc::new));
            let registry = Registry::new(categories.collect::<Result<_, _>>()?);
            self.definitions = Some((registry, host.as_deref().map(Host::parse).transpose()?));
            self.units.values_mut().for_each(Unit::outdate);
        }
        if let Some(listing) = outline.listing {
            self.listing = listing;
        }
        self.missing_uploads = outline.missing_uploads;
        Ok(())
    }

    fn take_content(&mut self, Content { key, body, last_good }: Content) {
        let last_good = last_good.map(|compiled| LastGood::new(compiled.into()));
        match body {
            Some(Body::Maps(flat)) if key == DOCUMENT_KEY => self.set_document(flat),
            Some(_) => {
                self.units.insert(key.clone(), Unit { body, last_good, ..Unit::default() });
                // At once, so that it has a last good version if a change to the lists breaks it.
                self.compiled(&key);
            }
            None => {
                let unit = self.units.entry(key).or_default();
                unit.last_good = unit.last_good.take().or(last_good);
            }
        }
    }

    fn take_writes(&mut self, writes: Writes) {
        let old = match writes.key.as_str() {
            _ if writes.is_whole => Some(Flat::default()),
            DOCUMENT_KEY => self.document.as_mut().map(|document| std::mem::take(&mut document.flat)),
            key => match self.units.get_mut(key).and_then(|unit| unit.body.take()) {
                Some(Body::Maps(flat)) => Some(flat),
                _ => None,
            },
        };
        let (Some(mut flat), key) = (old, writes.key.clone()) else { return };
        writes.apply(&mut flat);
        if key == DOCUMENT_KEY {
            return self.set_document(flat);
        }
        let unit = self.units.entry(key).or_default();
        unit.body = Some(Body::Maps(flat));
        unit.outdate();
    }

    fn set_document(&mut self, flat: Flat) {
        let new = Document::new(flat);
        if self.document.as_ref().is_some_and(|old| old.data != new.data) {
            self.units.values_mut().for_each(|unit| unit.compiled = None);
        }
        self.document = Some(new);
    }

    pub fn inputs(&self) -> Option<Inputs<'_>> {
        Inputs::of(&self.definitions, &self.document)
    }

    /// The project's lists, and its scenes and prefabs.
    pub fn lists(&self) -> Option<(&ProjectData, &Layout)> {
        self.document.as_ref().map(|document| (&document.data, &document.layout))
    }

    /// The keys and names of the block scripts and hand-written files, in the order in which they run.
    pub fn sources(&self) -> Option<&[Entry]> {
        self.is_complete.then_some(&self.listing.sources)
    }

    /// Those of a block script.
    pub fn maps(&self, key: &str) -> Option<&Flat> {
        match self.units.get(key)?.body.as_ref()? {
            Body::Maps(flat) => Some(flat),
            Body::Text(_) => None,
        }
    }

    pub fn uploads(&self) -> &[UploadEntry] {
        &self.listing.uploads
    }

    /// Those whose entries are still in the lists.
    pub fn missing_uploads(&self) -> impl Iterator<Item = &MissingUpload> {
        self.missing_uploads.iter().filter(|MissingUpload { shelf, id }| {
            self.lists().is_some_and(|(data, _)| data.name_of(shelf.list().0, id).is_some())
        })
    }

    /// A script as it is now, errors and all.
    pub fn compiled(&mut self, key: &str) -> Option<Arc<Compiled>> {
        self.units.get_mut(key)?.compile(key, Inputs::of(&self.definitions, &self.document)?)
    }

    /// In the order in which they run.
    pub fn runnables(&mut self) -> Option<Vec<Runnable>> {
        let runnables = self.sources()?.to_vec().into_iter().filter_map(|Entry { id: key, name }| {
            let is_broken = self.compiled(&key)?.has_errors();
            let last_good = self.units[&key].last_good.as_ref().and_then(LastGood::script);
            Some(Runnable { key, name, is_broken, last_good })
        });
        Some(runnables.collect())
    }

    /// The names in the listed scripts that have arrived, and in the scenes.
    pub fn index(&mut self) -> Option<&Index> {
        let inputs = Inputs::of(&self.definitions, &self.document)?;
        let of_sources = self.listing.sources.iter().filter_map(|Entry { id: key, .. }| {
            Some((key.as_str(), self.units.get_mut(key)?.facts(key, inputs)?))
        });
        let mut current: HashMap<_, _> = of_sources.collect();
        current.insert(DOCUMENT_KEY, self.document.as_ref()?.facts.clone());
        for (key, facts) in &current {
            if self.indexed.get(*key).is_none_or(|old| !Arc::ptr_eq(old, facts)) {
                // Adding comes first, so that the names in both are not taken out and put back.
                self.index.add(facts);
                self.indexed.insert((*key).into(), facts.clone()).inspect(|old| self.index.remove(old));
            }
        }
        let gone = self.indexed.extract_if(|key, _| !current.contains_key(key.as_str()));
        gone.for_each(|(_, old)| self.index.remove(&old));
        Some(&self.index)
    }
}
