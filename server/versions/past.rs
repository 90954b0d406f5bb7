//! What a project's files used to be.

use super::{File, Item, Snapshot};
use crate::platform::error::Result;

impl Snapshot {
    /// Each content that a file has had, the present one included.
    pub async fn past_files(&self, item: &Item) -> Result<Vec<File>> {
        let query = sqlx::query_as(
            "SELECT DISTINCT name, order_key, hash, bytes, origin FROM files
             WHERE project_id = $1 AND item = $2 AND version <= $3",
        );
        let query = query.bind(&self.project).bind(item.to_string()).bind(self.version);
        Ok(query.fetch_all(&self.store().read).await?)
    }

    /// The hand-written file that has this name, or else the one that had it last and was renamed.
    pub async fn text_once_called(&self, name: &str) -> Result<Option<&File>> {
        let (mut name, mut since) = (name.to_owned(), None);
        loop {
            if let Some((_, file)) = self.catalog.find_text(&name) {
                return Ok(Some(file));
            }
            let removal = self.catalog.row(&Item::Text(name)).filter(|row| Some(row.version) > since);
            let Some(removal) = removal else { return Ok(None) };
            // A rename is one version that removes a file, and adds another with the same content.
            let query = sqlx::query_scalar(
                "SELECT name FROM files
                 WHERE project_id = $1 AND version = $2 AND hash = $3 AND action = 'added' AND item LIKE 'text/%'",
            );
            let query = query.bind(&self.project).bind(removal.version).bind(removal.file.tag());
            let Some(next) = query.fetch_optional(&self.store().read).await? else { return Ok(None) };
            (name, since) = (next, Some(removal.version));
        }
    }
}
