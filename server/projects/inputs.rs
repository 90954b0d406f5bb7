//! What a project's scripts are compiled against.

use std::sync::Arc;

use prose_lang::{Compiled, Facts, Host, ProjectData, Registry, Source};

use super::registry;
use crate::platform::error::{Error, Result};
use crate::platform::ids::ProjectId;
use crate::platform::store::Store;

pub struct Inputs {
    pub revision: i64,
    pub data: ProjectData,
    pub registry: Arc<Registry>,
    /// An assignment's starter only passes its own on to the copies, since no engine offers what checks call.
    pub host: Option<Host>,
}

impl Inputs {
    /// The revision is read first, so a change that lands meanwhile makes these inputs look old, never new.
    pub async fn read(store: &Store, project: &ProjectId) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT p.revision, p.data, CASE WHEN h.kind = 'starter' THEN NULL ELSE p.host END
             FROM projects p LEFT JOIN class_projects h ON h.project_id = p.id WHERE p.id = $1",
        );
        let (revision, data, host): (i64, String, Option<String>) =
            query.bind(project).fetch_one(&store.read).await?;
        let registry = registry::read(store, project).await?;
        let host = host.as_deref().map(parse_host).transpose()?;
        Ok(Self { revision, data: serde_json::from_str(&data)?, registry, host })
    }

    pub fn compile(&self, source: Source) -> (Compiled, Facts) {
        source.compile_in(&self.registry, &self.data, self.host.as_ref())
    }
}

pub fn parse_host(source: &str) -> Result<Host> {
    // Even in a comment: PostgreSQL cannot store it, so it would stop a restore.
    if source.contains('\0') {
        return Err(Error::Invalid("host.json holds a NUL character.".to_owned()));
    }
    Host::parse(source).map_err(Error::in_file("host.json"))
}
