//! Judges the images and sounds that a folder brings.

use std::collections::HashSet;

use prose_lang::Project;

use super::Link;
use super::inventory::FILES;
use crate::media::{self, Flaw};
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::ids::hash;
use crate::platform::limits::MAX_UPLOADS;
use crate::platform::store::Store;

/// The hashes of the files that a folder last had in common with a server.
pub struct Exchanged<'a>(HashSet<&'a str>);

impl<'a> Exchanged<'a> {
    pub fn of(link: Option<&'a Link>) -> Self {
        let marks = link.and_then(|link| link.base.as_ref()?.get(FILES));
        Self(marks.into_iter().flatten().map(|mark| mark.tag.as_str()).collect())
    }

    /// Version 0.1.0 stored files without decoding them, and those must not keep a project from moving. Nor does a
    /// file that is whole and merely empty. The page says that they cannot be used.
    pub fn excuses(&self, bytes: &[u8], flaw: Flaw) -> bool {
        flaw == Flaw::NoPicture || self.0.contains(&*hash(bytes))
    }
}

/// Refuses the folder if it brings a new file that cannot be shown or played.
pub async fn judge(store: &Store, project: &Project, link: Option<&Link>) -> Result<()> {
    if project.uploads.len() > MAX_UPLOADS {
        return Err(Error::OverLimit(format!("A project can have {MAX_UPLOADS} uploads at most.")));
    }
    let exchanged = Exchanged::of(link);
    for ((kind, id), upload) in &project.uploads {
        let stored = sqlx::query("SELECT 1 FROM files WHERE hash = $1 AND item LIKE 'uploads/%' LIMIT 1");
        if stored.bind(blocking(|| hash(&upload.bytes))).fetch_optional(&store.read).await?.is_none()
            && let Err(flaw) = media::judge(*kind, &upload.bytes).await?
            && !blocking(|| exchanged.excuses(&upload.bytes, flaw))
        {
            return Err(Error::Invalid(format!("{}: {flaw}", upload.path(*kind, id))));
        }
    }
    Ok(())
}
