//! A name for a version that no other version ever has, even on a database that was put back from an older copy.

use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::{IntoParams, ToSchema};

use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, Version};
use crate::platform::store::Store;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, FromRow, ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Stamp {
    pub version: Version,
    /// When it was made. It is only ever compared for equality, so the clock need not be right.
    pub at: i64,
}

impl Stamp {
    /// That of the last version up to `version` that wrote anything.
    pub async fn of(store: &Store, project: &ProjectId, version: Version) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT version, at FROM changes WHERE project_id = $1
                 AND version = (SELECT MAX(version) FROM changes WHERE project_id = $1 AND version <= $2)
             UNION ALL SELECT version, at FROM document_log WHERE project_id = $1
                 AND version = (SELECT MAX(version) FROM document_log WHERE project_id = $1 AND version <= $2)
             ORDER BY version DESC, at DESC LIMIT 1",
        );
        Ok(query.bind(project).bind(version).fetch_optional(&store.read).await?)
    }

    /// Whether the project's history has this very version.
    pub async fn is_known(self, store: &Store, project: &ProjectId) -> Result<bool> {
        Ok(Self::of(store, project, self.version).await? == Some(self))
    }
}
