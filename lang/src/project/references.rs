//! What refers to what in a project. A script's references are among its `Facts`.

use crate::layout::{BUILT_IN_LOOKS, Layout, SceneObject};
use crate::{Diagnostic, Entry, Facts, List, ProjectData};

/// Something that scripts, objects or prefabs name by its id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target<'a> {
    /// A block script, or a hand-written file.
    Script(&'a str),
    Entry(List, &'a str),
}

impl Layout {
    /// Each scene with its objects, and each prefab as its one object, in the order of their lists.
    pub fn holders<'a>(
        &'a self,
        data: &'a ProjectData,
    ) -> impl Iterator<Item = (List, &'a Entry, &'a [SceneObject])> {
        let scenes = data
            .scenes
            .iter()
            .filter_map(|entry| Some((List::Scenes, entry, &self.scenes.get(&entry.id)?.objects[..])));
        scenes.chain(data.prefabs.iter().filter_map(|entry| {
            Some((List::Prefabs, entry, std::slice::from_ref(self.prefabs.get(&entry.id)?)))
        }))
    }
}

impl SceneObject {
    /// A prefab has none.
    pub fn own_uid(&self) -> Option<&str> {
        Some(&*self.uid).filter(|uid| !uid.is_empty())
    }

    /// Its own, without its prefab's, each with the field that holds it.
    pub fn references(&self) -> impl Iterator<Item = (&'static str, Target<'_>)> {
        let fields = [
            ("name", List::Objects, &self.name),
            ("prefab", List::Prefabs, &self.prefab),
            ("look", List::Assets, &self.look),
        ];
        let entries = fields.into_iter().flat_map(|(field, list, id)| {
            id.as_deref().filter(|id| !id.is_empty()).map(|id| (field, Target::Entry(list, id)))
        });
        entries.chain(self.scripts.iter().map(|script| ("scripts", Target::Script(script))))
    }
}

impl Target<'_> {
    /// Whether it is there in every project.
    pub fn is_built_in(self) -> bool {
        matches!(self, Self::Entry(List::Assets, look) if BUILT_IN_LOOKS.contains(&look))
    }

    /// The hint for a block that looks for a name which no object has any more.
    pub fn vacant_name(name: &str) -> Diagnostic {
        Diagnostic::hint(
            "missing-name",
            format!("No object is called “{name}” any more, so this finds nothing."),
        )
        .advise("Give an object that name, or choose another.")
    }

    /// The hint for an object or a prefab that refers to this while it is missing. `name` is what it was called.
    pub fn missing(self, name: &str, uid: Option<&str>) -> Diagnostic {
        let (code, message) = match self {
            Self::Script(_) => {
                ("missing-script", format!("The script “{name}” is missing, so it does not run."))
            }
            Self::Entry(List::Prefabs, _) => (
                "missing-prefab",
                format!("The prefab “{name}” is missing, so this object gets nothing from it."),
            ),
            Self::Entry(List::Objects, _) => {
                ("missing-name", format!("The name “{name}” is missing, so blocks cannot find this object."))
            }
            Self::Entry(List::Assets, _) => ("missing-asset", format!("The picture “{name}” is missing.")),
            Self::Entry(..) => ("missing-asset", format!("The sound “{name}” is missing, so nothing plays.")),
        };
        let hint = Diagnostic::hint(code, message).advise("Bring it back from History, or choose another.");
        Diagnostic { uid: uid.map(str::to_owned), ..hint }
    }
}

impl Facts {
    /// How many times the script names `target`, and the first block that does.
    pub fn uses_of(&self, target: Target) -> Option<(usize, Option<&str>)> {
        let Target::Entry(list, id) = target else { return None };
        let uses = self.entries.get(&list)?.get(id)?;
        Some((uses.count, uses.places.first().and_then(|place| place.uid.as_deref())))
    }

    /// The hint, at each place that names the entry.
    pub fn mark_uses(&self, list: List, id: &str, hint: &Diagnostic) -> Vec<Diagnostic> {
        let places =
            self.entries.get(&list).and_then(|ids| ids.get(id)).into_iter().flat_map(|it| &it.places);
        places.map(|place| place.locate(hint.clone())).collect()
    }
}
