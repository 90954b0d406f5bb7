//! How a scene or a prefab differs between two versions, object by object, and who did each part.

use std::collections::{BTreeSet, HashMap, HashSet};

use prose_lang::List;
use prose_lang::flat::{arrange, order_keys};
use prose_lang::layout::{Scene, SceneObject};
use prose_stage::run::UploadEntry;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::platform::blocking;
use crate::platform::error::Result;
use crate::projects::uploads::uploads_of;
use crate::review::history::authors::{Author, Authors};
use crate::review::history::trail::{Touch, Touches, Trail};
use crate::versions::{Action, ProjectDocument, Snapshot};

#[derive(Serialize, ToSchema)]
pub struct SceneComparison {
    #[schema(required)]
    before: Option<Side>,
    #[schema(required)]
    after: Option<Side>,
    /// Empty unless both versions have it.
    objects: Vec<ObjectChange>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = SceneSide)]
struct Side {
    name: String,
    /// Its objects have what they take from their prefabs. A prefab is a scene with one object.
    scene: Scene,
    uploads: Vec<UploadEntry>,
}

#[derive(Serialize, ToSchema)]
struct ObjectChange {
    /// Empty for the scene itself.
    uid: String,
    title: String,
    /// One that is `moved` stands in front of or behind others now.
    action: Action,
    /// Of one that was added, only those that someone else set.
    fields: Vec<FieldChange>,
    /// Who added, removed or moved it. Authors are known for versions that are not far apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<Author>,
}

#[derive(Serialize, ToSchema)]
struct FieldChange {
    /// As in the scene's file.
    field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<Author>,
}

impl Side {
    async fn of(snapshot: &Snapshot, list: List, id: &str) -> Result<Option<Self>> {
        let document = snapshot.document().await?;
        Ok(document.entry(list, id).map(|entry| {
            let mut scene = document.scene(list, id);
            for object in &mut scene.objects {
                if let Some(prefab) = object.prefab.as_ref().and_then(|id| document.layout.prefabs.get(id)) {
                    *object = object.on_top_of(prefab);
                }
            }
            Self { name: entry.name, scene, uploads: uploads_of(snapshot) }
        }))
    }
}

impl SceneComparison {
    pub async fn between(old: &Snapshot, new: &Snapshot, list: List, id: &str) -> Result<Self> {
        let (before, after) = (Side::of(old, list, id).await?, Side::of(new, list, id).await?);
        let (old_document, document) = (old.document().await?, new.document().await?);
        let (was, is) = (old_document.scene(list, id), document.scene(list, id));
        let Some(Side { name, .. }) = after.as_ref().filter(|_| before.is_some() && was != is) else {
            return Ok(Self { before, after, objects: Vec::new() });
        };
        let log = new.project.document();
        let trail =
            Trail::if_short(new.store(), &log, old.position(&log), new.position(&log), |_| ()).await?;
        let trail = trail.map_or_else(Trail::default, |((), trail)| trail);
        let authors = trail.authors(new.store()).await?;
        let objects = blocking(|| Comparer { trail, authors, document, id, name }.changes(was, is));
        Ok(Self { before, after, objects })
    }
}

struct Comparer<'a> {
    trail: Trail,
    authors: Authors,
    document: &'a ProjectDocument,
    id: &'a str,
    name: &'a str,
}

impl Comparer<'_> {
    fn changes(&self, mut was: Scene, mut is: Scene) -> Vec<ObjectChange> {
        let (old, new) = (std::mem::take(&mut was.objects), std::mem::take(&mut is.objects));
        let fields = self.fields(&format!("scene|{}", self.id), &was, &is);
        let own = ObjectChange {
            uid: String::new(),
            title: self.name.to_owned(),
            action: Action::Changed,
            fields,
            author: None,
        };
        let mut changes = Vec::from_iter(Some(own).filter(|own| !own.fields.is_empty()));

        let keys = Vec::from_iter(order_keys(old.len()));
        let mut earlier: HashMap<_, _> =
            old.iter().zip(&keys).map(|(object, key)| (&object.uid, (object, key.as_str()))).collect();
        let old_keys: Vec<_> = new.iter().map(|object| Some(earlier.get(&object.uid)?.1)).collect();
        let moved: HashSet<_> = arrange(&old_keys).into_iter().map(|(at, _)| at).collect();
        for (at, object) in new.iter().enumerate() {
            changes.extend(match earlier.remove(&object.uid) {
                None => {
                    let mut added = self.change(
                        object,
                        Action::Added,
                        self.fields(&object.uid, &SceneObject::default(), object),
                    );
                    added.fields.retain(|field| field.author.is_some() && field.author != added.author);
                    Some(added)
                }
                Some((old, _)) if old == object && !moved.contains(&at) => None,
                Some((old, _)) => {
                    let action = if moved.contains(&at) { Action::Moved } else { Action::Changed };
                    Some(self.change(object, action, self.fields(&object.uid, old, object)))
                }
            });
        }
        let removed = old.iter().filter(|object| earlier.contains_key(&object.uid));
        changes.extend(removed.map(|object| self.change(object, Action::Removed, Vec::new())));
        changes
    }

    fn change(&self, object: &SceneObject, action: Action, fields: Vec<FieldChange>) -> ObjectChange {
        let touch = self.trail.nodes.get(&object.uid).and_then(|Touches { made, placed, .. }| match action {
            Action::Added => made.as_ref().or(placed.as_ref()),
            Action::Changed => None,
            _ => placed.as_ref(),
        });
        ObjectChange {
            uid: object.uid.clone(),
            title: self.title(object),
            action,
            fields,
            author: self.author(touch),
        }
    }

    fn title(&self, object: &SceneObject) -> String {
        if object.uid.starts_with("prefab|") {
            return self.name.to_owned();
        }
        let names =
            [(List::Objects, &object.name), (List::Prefabs, &object.prefab), (List::Assets, &object.look)];
        let mut known = names
            .into_iter()
            .filter_map(|(list, id)| id.as_deref().map(|id| self.document.name_of(list, id).unwrap_or(id)));
        known.find(|name| !name.is_empty()).unwrap_or("circle").to_owned()
    }

    /// `owner` starts the keys of their values in the document.
    fn fields<T: Serialize>(&self, owner: &str, old: &T, new: &T) -> Vec<FieldChange> {
        let [old, new] = [old, new].map(|it| serde_json::to_value(it).expect("a scene is plain data"));
        let names: BTreeSet<_> =
            [&old, &new].into_iter().flat_map(Value::as_object).flat_map(|it| it.keys()).collect();
        let (uid, within) =
            owner.split_once('|').map_or((owner, String::new()), |(uid, id)| (uid, format!("{id}|")));
        let describe = |field: &String| {
            let is_its_key = |key: &str| match field.as_str() {
                "scripts" => key.starts_with("script:"),
                "whiteboard" => key.starts_with("wb:"),
                field => key == field,
            };
            let touches = self.trail.nodes.get(uid).into_iter().flat_map(|node| &node.fields);
            let own = touches
                .filter(|(key, _)| key.strip_prefix(&within).is_some_and(is_its_key))
                .map(|(_, touch)| touch);
            FieldChange { field: field.clone(), author: self.author(own.max_by_key(|touch| touch.position)) }
        };
        names.into_iter().filter(|field| old.get(field) != new.get(field)).map(describe).collect()
    }

    fn author(&self, touch: Option<&Touch>) -> Option<Author> {
        touch.map(|touch| self.authors.get(&touch.author))
    }
}
