//! The standard block library, which is built into the binary.

use std::sync::{Arc, LazyLock};

use prose_lang::{Category, Project, Written};

use crate::platform::ids::hash;

pub struct StandardFile {
    pub source: &'static str,
    pub hash: String,
    pub category: Arc<Category>,
}

macro_rules! sources {
    ($($id:literal),*) => { [$(include_str!(concat!("../../res/Scripting/blocks/", $id, ".json"))),*] };
}

/// In the order of the sidebar.
pub static FILES: LazyLock<[StandardFile; 11]> = LazyLock::new(|| {
    sources!(
        "events",
        "objects",
        "wb",
        "functions",
        "math",
        "movement",
        "logic",
        "control",
        "text",
        "lists",
        "audio"
    )
    .map(|source| {
        let category = Category::parse(source).expect("the standard library is tested");
        StandardFile { source, hash: hash(source), category: Arc::new(category) }
    })
});

pub fn file(category: &str) -> Option<&'static StandardFile> {
    FILES.iter().find(|file| file.category.id == category)
}

/// The text of the standard categories, as a project folder needs them.
pub fn sources() -> Vec<&'static str> {
    FILES.iter().map(|file| file.source).collect()
}

/// What a new project holds.
pub fn project() -> Project {
    let categories =
        FILES.iter().map(|file| Written { text: file.source.into(), value: file.category.clone() });
    Project { categories: categories.collect(), ..Project::default() }
}
