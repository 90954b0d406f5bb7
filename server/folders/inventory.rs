//! A project as items that can each change on their own: its files, and each entry of project.json.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use prose_lang::{BlockScript, Files, Project, Script, script_name};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

use super::parse;
use super::sentences::{self, SentenceTag};
use crate::platform::error::Result;
use crate::platform::ids::hash;

const MANIFEST: &str = "project.json";
/// The list of all other files. The rest are named after members of project.json.
pub const FILES: &str = "files";

/// All that need be remembered of an item to tell later whether it has changed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mark {
    /// The same for two items that could not stand side by side.
    pub key: String,
    pub label: String,
    /// A hash of the content.
    pub tag: String,
    /// Of a script's `.prose`, which follows the script and is no change in itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prose_tag: Option<String>,
    /// Of a script.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<SentenceTag>,
}

/// A project's items as they were at the last pull or push.
pub type Base = BTreeMap<String, Vec<Mark>>;

#[derive(Clone)]
pub struct Item<'a> {
    pub mark: Mark,
    content: Content<'a>,
}

#[derive(Clone)]
enum Content<'a> {
    /// Scripts are most of a project, so they are not written out and read again.
    Script(Cow<'a, BlockScript>),
    /// Any other file, with its path.
    File(String, Vec<u8>),
    /// One of a list in project.json.
    Entry(Value),
    /// A member of project.json that is not a list.
    Member(Value),
}

pub struct Inventory<'a>(pub BTreeMap<String, Vec<Item<'a>>>);

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = FolderChange)]
pub struct Difference {
    /// A file's path, or something in project.json.
    pub item: String,
    pub action: Action,
    /// What it was called before it was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = FolderAction)]
pub enum Action {
    Added,
    Changed,
    Renamed,
    Removed,
}

impl Mark {
    pub fn of_file(path: &str, bytes: &[u8]) -> Self {
        // Reading a folder turns CRLF into LF, but the server keeps a registry file as it was sent.
        let text = str::from_utf8(bytes).ok().filter(|_| path.ends_with(".json"));
        let tag = text.map_or_else(|| hash(bytes), |text| hash(text.replace("\r\n", "\n")));
        Self { key: script_name::key(path), label: path.to_owned(), tag, ..Self::default() }
    }

    /// macOS may spell an accent in a file's name another way, which is no change.
    pub fn is_like(&self, other: &Self) -> bool {
        self.tag == other.tag && self.label.nfc().eq(other.label.nfc())
    }
}

impl<'a> Item<'a> {
    fn file(path: String, bytes: Vec<u8>) -> Self {
        Self { mark: Mark::of_file(&path, &bytes), content: Content::File(path, bytes) }
    }

    pub fn script(script: Cow<'a, BlockScript>) -> Self {
        let (label, parts) = (format!("scripts/{}.json", script.name), sentences::parts(&script.script));
        let tag = hash(parts.iter().map(|(_, tag)| tag.as_str()).collect::<String>());
        let prose_tag = script.prose.as_ref().map(hash);
        Self {
            mark: Mark { key: script_name::key(&label), label, tag, prose_tag, parts },
            content: Content::Script(script),
        }
    }

    /// One of the parts of a script.
    pub fn part(mark: Mark, script: Script) -> Self {
        Self {
            mark,
            content: Content::Script(Cow::Owned(BlockScript { name: String::new(), script, prose: None })),
        }
    }

    pub fn as_script(&self) -> Option<&BlockScript> {
        if let Content::Script(script) = &self.content { Some(script) } else { None }
    }

    fn entry(list: &str, entry: Value) -> Self {
        let (key, tag) = match &entry {
            Value::String(name) => (script_name::key(name), hash(name.nfc().collect::<String>())),
            _ => (entry["id"].as_str().unwrap_or_default().to_owned(), hash(entry.to_string())),
        };
        let label = format!("“{key}” in the {list} of {MANIFEST}");
        Self { mark: Mark { key, label, tag, ..Mark::default() }, content: Content::Entry(entry) }
    }

    fn member(name: &str, value: Value) -> Self {
        let (label, tag) = (format!("the {name} in {MANIFEST}"), hash(value.to_string()));
        Self {
            mark: Mark { key: name.into(), label, tag, ..Mark::default() },
            content: Content::Member(value),
        }
    }

    /// A name in the list of scripts or categories comes and goes with its file, which speaks for both.
    pub fn is_worth_naming(&self) -> bool {
        !matches!(self.content, Content::Entry(Value::String(_)))
    }
}

pub fn order_label(list: &str) -> String {
    format!("the order of the {list} in {MANIFEST}")
}

impl<'a> Inventory<'a> {
    pub fn of(project: &'a Project) -> Result<Self> {
        let mut files = super::files(&project.with_empty_scripts())?;
        let manifest: Map<_, _> = serde_json::from_slice(&files.remove(MANIFEST).unwrap_or_default())?;
        let mut items: Vec<_> = project.scripts.iter().map(Cow::Borrowed).map(Item::script).collect();
        items.iter().for_each(|script| drop(files.remove(&script.mark.label)));
        items.extend(files.into_iter().map(|(path, bytes)| Item::file(path, bytes)));
        items.sort_by(|a, b| a.mark.key.cmp(&b.mark.key));
        let lists = manifest.into_iter().map(|(name, value)| {
            let items = match value {
                Value::Array(entries) => entries.into_iter().map(|entry| Item::entry(&name, entry)).collect(),
                value => vec![Item::member(&name, value)],
            };
            (name, items)
        });
        Ok(Self(lists.chain([(FILES.into(), items)]).collect()))
    }

    pub fn into_project(self) -> Result<Project> {
        let (mut files, mut manifest, mut scripts) = (Files::new(), Map::new(), HashMap::new());
        // Without this list, a folder has the standard categories.
        manifest.insert("categories".into(), Value::Array(Vec::new()));
        for (name, items) in self.0 {
            let mut entries = Vec::new();
            for item in items {
                match item.content {
                    Content::Script(script) => {
                        files.insert(item.mark.label, Script::default().to_json().into());
                        scripts.insert(script.name.clone(), script);
                    }
                    Content::File(path, bytes) => drop(files.insert(path, bytes)),
                    Content::Entry(entry) => entries.push(entry),
                    Content::Member(value) => drop(manifest.insert(name.clone(), value)),
                }
            }
            manifest.extend((!entries.is_empty()).then_some((name, Value::Array(entries))));
        }
        files.insert(MANIFEST.into(), serde_json::to_vec(&manifest)?);
        let mut project = parse(&files)?;
        project.scripts.iter_mut().for_each(|script| *script = scripts[&script.name].as_ref().clone());
        Ok(project)
    }

    pub fn list(&self, name: &str) -> &[Item<'a>] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn base(&self) -> Base {
        let marks = |items: &[Item]| items.iter().map(|item| item.mark.clone()).collect();
        self.0.iter().map(|(name, items)| (name.clone(), marks(items))).collect()
    }

    /// What makes `new` of this. A file that goes while another with the same content comes has been renamed.
    pub fn differences(&self, new: &Self) -> Vec<Difference> {
        let mut differences = Vec::new();
        let mut note = |item: &str, action, from: Option<&Mark>| {
            differences.push(Difference {
                item: item.into(),
                action,
                from: from.map(|from| from.label.clone()),
            });
        };
        for (name, after) in &new.0 {
            let before = self.list(name);
            let (old, kept) = (by_key(before), by_key(after));
            let mut gone: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
            for item in before.iter().filter(|it| it.is_worth_naming() && !kept.contains_key(&*it.mark.key)) {
                gone.entry(&item.mark.tag).or_default().push_back(&item.mark);
            }
            for Item { mark, .. } in after.iter().filter(|item| item.is_worth_naming()) {
                match old.get(&*mark.key).map(|old| &old.mark) {
                    Some(old) if old.is_like(mark) => {}
                    Some(old) if old.tag == mark.tag => note(&mark.label, Action::Renamed, Some(old)),
                    Some(_) => note(&mark.label, Action::Changed, None),
                    None => match gone.get_mut(&mark.tag).and_then(VecDeque::pop_front) {
                        None => note(&mark.label, Action::Added, None),
                        from => note(&mark.label, Action::Renamed, from),
                    },
                }
            }
            let mut removed: Vec<_> = gone.into_values().flatten().map(|mark| &mark.label).collect();
            removed.sort();
            removed.into_iter().for_each(|label| note(label, Action::Removed, None));
            if name != FILES && !agree(&keys(before).collect::<Vec<_>>(), &keys(after).collect::<Vec<_>>()) {
                note(&order_label(name), Action::Changed, None);
            }
        }
        differences
    }
}

pub fn keys<'a>(items: &'a [Item]) -> impl Iterator<Item = &'a str> {
    items.iter().map(|item| item.mark.key.as_str())
}

/// Whether what two lists share is in the same order in both.
pub fn agree(a: &[&str], b: &[&str]) -> bool {
    let (in_a, in_b): (HashSet<_>, HashSet<_>) = (a.iter().collect(), b.iter().collect());
    a.iter().filter(|key| in_b.contains(key)).eq(b.iter().filter(|key| in_a.contains(key)))
}

pub fn by_key<'a, 'b>(items: &'b [Item<'a>]) -> HashMap<&'b str, &'b Item<'a>> {
    items.iter().map(|item| (item.mark.key.as_str(), item)).collect()
}
