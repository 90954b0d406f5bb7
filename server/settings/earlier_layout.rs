//! A scene or a prefab as an earlier file. Each is kept on its own, with its name and its place in its list.

use std::collections::BTreeMap;

use prose_lang::layout::Layout;
use prose_lang::{Entry, Files, Project, ProjectData};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::error::Result;

#[derive(Serialize, Deserialize)]
struct Listed<T> {
    position: usize,
    name: String,
    content: T,
}

/// Those of `old` that are not the same in `new`, as `scenes/ID` and `prefabs/ID`. `data` has the old lists.
pub fn replaced(old: &Layout, data: &ProjectData, new: &Layout) -> Result<Files> {
    let scenes = of_list("scenes", &data.scenes, &old.scenes, &new.scenes);
    scenes.chain(of_list("prefabs", &data.prefabs, &old.prefabs, &new.prefabs)).collect()
}

fn of_list<T: Serialize + Default + PartialEq>(
    list: &str,
    entries: &[Entry],
    old: &BTreeMap<String, T>,
    new: &BTreeMap<String, T>,
) -> impl Iterator<Item = Result<(String, Vec<u8>)>> {
    entries.iter().enumerate().filter_map(move |(position, Entry { id, name })| {
        let content = old.get(id).filter(|old| **old != T::default() && new.get(id) != Some(old))?;
        let json = serde_json::to_vec(&Listed { position, name: name.clone(), content });
        Some(json.map(|json| (format!("{list}/{id}"), json)).map_err(Into::into))
    })
}

/// False if the file is neither a scene nor a prefab.
pub fn put_back(Project { layout, data, .. }: &mut Project, path: &str, json: &[u8]) -> Result<bool> {
    match path.split_once('/') {
        Some(("scenes", id)) => put(&mut layout.scenes, &mut data.scenes, id, json)?,
        Some(("prefabs", id)) => put(&mut layout.prefabs, &mut data.prefabs, id, json)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn put<T: DeserializeOwned>(
    all: &mut BTreeMap<String, T>,
    entries: &mut Vec<Entry>,
    id: &str,
    json: &[u8],
) -> Result<()> {
    let Listed { position, name, content } = serde_json::from_slice(json)?;
    all.insert(id.to_owned(), content);
    if entries.iter().all(|entry| entry.id != id) {
        // Another may have taken the name, and a list's names differ.
        let name = if entries.iter().any(|entry| entry.name == name) { id.to_owned() } else { name };
        entries.insert(position.min(entries.len()), Entry { id: id.to_owned(), name });
    }
    Ok(())
}
