//! What a project's scripts are compiled against.

use std::sync::{Arc, LazyLock};

use prose_lang::{Category, Compiled, Facts, Host, ProjectData, Registry, Source};
use quick_cache::sync::Cache;

use super::{File, Item, Snapshot};
use crate::platform::error::{Error, Result};
use crate::platform::ids::hash;

/// By the hash of their source, so projects share them and an entry is never out of date.
static CATEGORIES: LazyLock<Cache<String, Arc<Category>>> = LazyLock::new(|| Cache::new(1024));
static REGISTRIES: LazyLock<Cache<String, Arc<Registry>>> = LazyLock::new(|| Cache::new(256));

#[derive(Clone)]
pub struct Inputs {
    /// Of all the rest.
    pub hash: String,
    pub data: ProjectData,
    pub registry: Arc<Registry>,
    pub host: Option<Host>,
}

impl Inputs {
    pub(super) async fn read(snapshot: &Snapshot) -> Result<Self> {
        let files = snapshot.catalog.categories();
        let hashes: String = files.iter().map(|(_, file)| file.tag()).collect();
        let gather = async {
            let mut categories = Vec::new();
            for (_, file) in &files {
                categories.push(snapshot.category(file).await?);
            }
            Ok::<_, Error>(Arc::new(Registry::new(categories)))
        };
        let registry = REGISTRIES.get_or_insert_async(&hashes, gather).await?;
        let host_file = snapshot.catalog.get(&Item::Host).filter(|_| !snapshot.is_starter);
        let host = match host_file {
            Some(file) => Some(parse_host(&snapshot.text(file).await?)?),
            None => None,
        };
        let data = snapshot.document().await?.data.clone();
        let hash = hash(serde_json::to_vec(&(hashes, host_file.map(File::tag), &data))?);
        Ok(Self { hash, data, registry, host })
    }

    pub fn compile(&self, source: Source) -> (Compiled, Facts) {
        source.compile_in(&self.registry, &self.data, self.host.as_ref())
    }
}

impl Snapshot {
    pub async fn category(&self, file: &File) -> Result<Arc<Category>> {
        CATEGORIES
            .get_or_insert_async(file.tag(), async { parse_category(&file.name, &self.text(file).await?) })
            .await
    }
}

pub fn parse_category(id: &str, source: &str) -> Result<Arc<Category>> {
    let file = format!("{id}.json");
    let category = Category::parse(source).map_err(Error::in_file(&file))?;
    match category.id == id {
        true => Ok(Arc::new(category)),
        false => Err(Error::Invalid(format!("{file}: the category's id is “{}”, not “{id}”.", category.id))),
    }
}

pub fn parse_host(source: &str) -> Result<Host> {
    Host::parse(source).map_err(Error::in_file("host.json"))
}
