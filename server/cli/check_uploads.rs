//! The part of `prose check` that decodes images and sounds, as the server does.

use std::path::Path;

use prose_lang::layout::{AssetKind, Upload};
use prose_lang::{Checked, Diagnostic, Files};

use super::input;
use crate::folders::{Exchanged, Link};
use crate::media;

/// A file that a push would let through is only a hint. Those that are not even of a known format have been reported.
pub(super) fn in_folder(folder: &Path, files: &Files) -> Vec<Checked> {
    let link = std::fs::read(folder.join(Link::PATH)).ok().and_then(|bytes| Link::parse(&bytes).ok());
    let exchanged = Exchanged::of(link.as_ref());
    let uploads = files.iter().filter_map(|(path, bytes)| {
        let kind = AssetKind::named(&path.split_once('/')?.0.to_ascii_lowercase())?;
        Upload::read(kind, bytes.clone()).ok()?;
        let diagnostic = media::check(kind, bytes).err().map(|flaw| match exchanged.excuses(bytes, flaw) {
            true => Diagnostic::hint(CODE, flaw.to_string()),
            false => Diagnostic::error(CODE, flaw.to_string()),
        });
        Some(checked(path.clone(), diagnostic))
    });
    uploads.collect()
}

/// Nothing if it is not named as an image or a sound.
pub(super) fn alone(path: &Path, bytes: &[u8]) -> Option<Checked> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase().replace("jpeg", "jpg");
    let (_, media_type) = Upload::FORMATS.iter().find(|(known, _)| *known == extension)?;
    let kind = if media_type.starts_with("image/") { AssetKind::Images } else { AssetKind::Sounds };
    let outcome = Upload::read(kind, bytes.to_vec())
        .and_then(|_| media::check(kind, bytes).map_err(|flaw| flaw.to_string()));
    Some(checked(input::shown(path), outcome.err().map(|message| Diagnostic::error(CODE, message))))
}

const CODE: &str = "unusable-file";

fn checked(path: String, diagnostic: Option<Diagnostic>) -> Checked {
    Checked { path, text: String::new(), diagnostics: diagnostic.into_iter().collect(), prose: None }
}
