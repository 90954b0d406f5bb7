//! Finds a project's files among the names in a zip.

use std::collections::HashSet;
use std::io::{Read, Seek};

use prose_lang::{is_project_file, script_name};
use zip::ZipArchive;
use zip::result::ZipError;

use super::Link;
use super::code_pages::{self, Decode};
use crate::platform::error::{Error, Result};

/// The flag by which an entry says that its name is UTF-8. The reader also sets it when it has taken the name from a
/// Unicode path field.
const IS_UTF_8: u16 = 1 << 11;
const MANIFEST: &str = "project.json";
/// Of project.json, when it is read only for its names.
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// The index in the zip, and the path in the project's folder, of each of the project's files and of its link.
type Found = Vec<(usize, String)>;

struct Name {
    bytes: Vec<u8>,
    is_certain: bool,
}

/// Names that do not say how they are spelt are read in the way that finds most of those that project.json lists.
pub fn project_files(zip: &mut ZipArchive<impl Read + Seek>) -> Result<Found> {
    let names = names(zip)
        .map_err(|error| Error::Invalid(format!("This is not a zip that can be read: {error}.")))?;
    let as_utf_8 = find(&names, code_pages::UTF_8)?;
    if names.iter().all(|name| name.is_certain) {
        return Ok(as_utf_8);
    }
    let listed = listed_names(zip, &as_utf_8)?;
    let is_listed = |path: &str| listed.contains(&script_name::key(stem(path)));
    let evidence =
        |found: &Found| found.iter().filter(|(_, path)| !path.is_ascii() && is_listed(path)).count();
    let is_legible =
        |found: &Found| found.iter().all(|(_, path)| !path.contains(char::REPLACEMENT_CHARACTER));

    let mut best = (0, Vec::new());
    for found in code_pages::WINDOWS.iter().filter_map(|decode| find(&names, *decode).ok()) {
        let evidence = evidence(&found);
        if evidence > best.0 {
            best = (evidence, Vec::new());
        }
        // Two that differ are enough to leave doubt.
        if evidence == best.0 && best.1.len() < 2 && !best.1.contains(&found) {
            best.1.push(found);
        }
    }
    let (most, mut readings) = best;
    // A second byte in Shift JIS can be a backslash, which hides a file from any other reading.
    let is_complete =
        names.iter().all(|name| str::from_utf8(&name.bytes).is_ok() || !name.bytes.contains(&b'\\'));
    match &readings[..] {
        _ if is_legible(&as_utf_8) && is_complete && evidence(&as_utf_8) >= most => Ok(as_utf_8),
        [only] if is_legible(only) => Ok(readings.remove(0)),
        _ => Err(doubt(&names, &readings)),
    }
}

fn names(zip: &ZipArchive<impl Read + Seek>) -> Result<Vec<Name>, ZipError> {
    let names = (0..zip.len()).map(|index| {
        let entry = zip.by_index_data(index)?;
        let bytes = entry.name_raw().to_vec();
        let is_marked = entry.flags().as_u16() & IS_UTF_8 != 0 && str::from_utf8(&bytes).is_ok();
        Ok(Name { is_certain: is_marked || bytes.is_ascii(), bytes })
    });
    names.collect()
}

fn find(names: &[Name], decode: Decode) -> Result<Found> {
    let spelt =
        names.iter().map(|name| if name.is_certain { code_pages::UTF_8 } else { decode }(&name.bytes));
    // Some Windows tools write backslashes.
    let paths: Vec<_> = spelt.map(|path| path.replace('\\', "/")).collect();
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

/// One that is too big or cannot be unpacked lists nothing.
fn listed_names(zip: &mut ZipArchive<impl Read + Seek>, found: &Found) -> Result<HashSet<String>> {
    let mut read = || {
        let (index, _) = found.iter().find(|(_, path)| path.eq_ignore_ascii_case(MANIFEST))?;
        let entry = zip.by_index(*index).ok().filter(|entry| entry.size() <= MAX_MANIFEST_BYTES)?;
        let mut bytes = Vec::new();
        entry.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    let names =
        read().map(|bytes| prose_lang::listed_names(&bytes)).transpose().map_err(Error::in_file(MANIFEST))?;
    Ok(names.iter().flatten().map(|name| script_name::key(name)).collect())
}

fn stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// Names a file on which the readings do not agree.
fn doubt(names: &[Name], readings: &[Found]) -> Error {
    let is_settled = |file: &(usize, String)| {
        !file.1.contains(char::REPLACEMENT_CHARACTER)
            && readings.iter().all(|found| found.binary_search(file).is_ok())
    };
    let name =
        readings.iter().flatten().find(|file| !is_settled(file)).map(|(index, _)| &names[*index].bytes);
    let shown: String = name
        .into_iter()
        .flatten()
        .map(|byte| if byte.is_ascii() { char::from(*byte) } else { '?' })
        .collect();
    Error::Invalid(format!(
        "The zip does not say which letters the name “{shown}” has, as happens with zips that Windows makes. \
         Zip the folder with a program that writes names in UTF-8, such as 7-Zip with the parameter cu=on, \
         or send it with `prose push`."
    ))
}

fn leads_outside(path: &str) -> bool {
    path.starts_with('/') || path.as_bytes().get(1) == Some(&b':') || path.split('/').any(|part| part == "..")
}

/// The outermost folder that has a project.json.
fn root(paths: &[String]) -> Result<&str> {
    let folders = paths.iter().filter_map(|path| {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        file.eq_ignore_ascii_case(MANIFEST).then(|| (folder.matches('/').count(), folder))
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
