//! What a project's scripts are compiled against.

use std::sync::{Arc, LazyLock};

use prose_lang::{Category, Compiled, Facts, Host, ProjectData, Registry, Script, Source};

use super::{File, Item, Snapshot};
use crate::platform::blocking_if;
use crate::platform::budget::cost::{self, FOR_EACH_BYTE_OF_SYNTAX};
use crate::platform::budget::{self, LIGHT_NEED};
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::{Error, Result};
use crate::platform::ids::hash;

/// By the hash of their source, so projects share them and an entry is never out of date.
static CATEGORIES: LazyLock<SizedCache<String, Arc<Category>>> = LazyLock::new(|| sized_cache(CACHE_BYTES));
static REGISTRIES: LazyLock<SizedCache<String, Arc<Registry>>> = LazyLock::new(|| sized_cache(CACHE_BYTES));
const CACHE_BYTES: usize = 16 * 1024 * 1024;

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
            let bytes = files.iter().map(|(_, file)| file.bytes as usize).sum();
            Ok::<_, Error>((Arc::new(Registry::new(categories)), cost::of_copies(bytes)))
        };
        let (registry, _) = REGISTRIES.get_or_insert_async(&hashes, gather).await?;
        let host_file = snapshot.host_file();
        let host = match host_file {
            Some(file) => Some(parse_host(&snapshot.text(file).await?)?),
            None => None,
        };
        let data = snapshot.document().await?.data.clone();
        let hash = hash(serde_json::to_vec(&(hashes, host_file.map(File::tag), &data))?);
        Ok(Self { hash, data, registry, host })
    }

    /// Waits for the memory that compiling the script takes, and gives how much that is.
    pub async fn need_for(&self, script: &Script) -> Result<usize> {
        loop {
            let allowed = budget::allowance().await;
            let weigh = || prose_lang::weigh(script, &self.registry, allowed / FOR_EACH_BYTE_OF_SYNTAX);
            let cost = blocking_if(allowed > LIGHT_NEED, weigh) * FOR_EACH_BYTE_OF_SYNTAX;
            if cost <= allowed {
                return Ok(cost);
            }
            budget::need(allowed * 4).await?;
        }
    }

    pub fn compile(&self, source: Source) -> (Compiled, Facts) {
        source.compile_in(&self.registry, &self.data, self.host.as_ref())
    }
}

impl Snapshot {
    /// The `host.json` that its scripts are held to.
    pub fn host_file(&self) -> Option<&File> {
        self.catalog.get(&Item::Host).filter(|_| !self.is_starter)
    }

    pub async fn category(&self, file: &File) -> Result<Arc<Category>> {
        let read = async {
            let text = self.text(file).await?;
            Ok::<_, Error>((parse_category(&file.name, &text)?, cost::of_copies(text.len())))
        };
        Ok(CATEGORIES.get_or_insert_async(file.tag(), read).await?.0)
    }
}

pub fn parse_category(id: &str, source: &str) -> Result<Arc<Category>> {
    Category::parse_as(id, source).map(Arc::new).map_err(Error::in_file(&format!("{id}.json")))
}

pub fn parse_host(source: &str) -> Result<Host> {
    Host::parse(source).map_err(Error::in_file("host.json"))
}
