//! What a project's scripts are compiled against.

use prose_lang::{Compiled, Diagnostic, Facts, Host, Index, ProjectData, Registry, Source};

use super::{host, registry};
use crate::error::Result;
use crate::ids::ProjectId;
use crate::store::Store;

pub struct Inputs {
    pub revision: i64,
    pub data: ProjectData,
    pub registry: Registry,
    pub host: Option<Host>,
}

impl Inputs {
    /// The revision is read first, so a change that lands meanwhile makes these inputs look old, never new.
    pub async fn read(store: &Store, project: &ProjectId) -> Result<Self> {
        let query = sqlx::query_as("SELECT revision, data, host FROM projects WHERE id = $1");
        let (revision, data, host): (i64, String, Option<String>) =
            query.bind(project).fetch_one(&store.read).await?;
        let registry = Registry::new(registry::categories(store, project).await?);
        let host = host.as_deref().map(host::parse).transpose()?;
        Ok(Self { revision, data: serde_json::from_str(&data)?, registry, host })
    }

    /// With all the errors that a script can have. Only hints depend on the other scripts.
    pub fn compile(&self, source: Source) -> (Compiled, Facts) {
        let mut compiled = source.compile(&self.registry, Some(&self.data));
        let facts = Facts::new(source, &self.registry);
        if self.host.is_some() {
            let calls = Index::default().problems(&facts, &self.registry, self.host.as_ref());
            compiled.diagnostics.splice(..0, calls.into_iter().filter(Diagnostic::is_error));
        }
        (compiled, facts)
    }
}
