//! Finds a project's files among the names in a zip.

use std::io::{Read, Seek};

use prose_lang::is_project_file;
use zip::ZipArchive;
use zip::result::ZipError;

use super::Link;
use crate::platform::error::{Error, Result};

/// The index in the zip, and the path in the project's folder, of each of the project's files and of its link.
pub fn project_files(zip: &mut ZipArchive<impl Read + Seek>) -> Result<Vec<(usize, String)>> {
    let paths = paths(zip)
        .map_err(|error| Error::Invalid(format!("This is not a zip that can be read: {error}.")))?;
    if let Some(path) = paths.iter().find(|path| leads_outside(path)) {
        return Err(Error::Invalid(format!(
            "The zip has the path “{path}”, which leads outside its folder."
        )));
    }
    let root = root(&paths)?;
    let inside = paths.iter().enumerate().filter_map(|(index, path)| Some((index, path.strip_prefix(root)?)));
    let wanted = inside.filter(|(_, path)| is_project_file(path) || *path == Link::PATH);
    Ok(wanted.map(|(index, path)| (index, path.to_owned())).collect())
}

/// Finder writes UTF-8 without saying so, and some Windows tools write backslashes.
fn paths(zip: &ZipArchive<impl Read + Seek>) -> Result<Vec<String>, ZipError> {
    let names = zip.file_names_raw().zip(zip.file_names()).map(|(raw, legacy)| match str::from_utf8(raw) {
        Ok(name) => Ok(name.replace('\\', "/")),
        Err(_) => Ok(legacy?.replace('\\', "/")),
    });
    names.collect()
}

fn leads_outside(path: &str) -> bool {
    path.starts_with('/') || path.as_bytes().get(1) == Some(&b':') || path.split('/').any(|part| part == "..")
}

/// The outermost folder that has a project.json.
fn root(paths: &[String]) -> Result<&str> {
    let folders = paths.iter().filter_map(|path| {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        file.eq_ignore_ascii_case("project.json").then(|| (folder.matches('/').count(), folder))
    });
    let mut folders: Vec<_> = folders.collect();
    folders.sort();
    match folders[..] {
        [] => Err(Error::Invalid("The zip has no project.json, so it is not a project folder.".to_owned())),
        [(depth, one), (same, other), ..] if depth == same && one != other => Err(Error::Invalid(format!(
            "The zip holds more than one project: “{one}” and “{other}”. Zip only one."
        ))),
        [(_, folder), ..] => Ok(folder),
    }
}
