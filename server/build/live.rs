//! The bundle of the channel `live`, joined from its parts.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;
use futures_util::future::OptionFuture;
use prose_lang::ProjectData;
use prose_lang::bundle::{Envelope, Part};
use prose_lang::layout::Layout;
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;

use super::Packed;
use super::gzip::{self, Stretch};
use super::parts::{MANIFEST, StoredPart};
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ScriptId, Version, hash};
use crate::versions::{Item, Snapshot};

/// Which scripts a bundle has, and in what order.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    data: ProjectData,
    scripts: Vec<(ScriptId, String)>,
    texts: Vec<String>,
    /// The version whose prefabs, scenes and uploads go with it. The history has them, so moving an object copies none.
    /// A manifest of 0.1.0 has none.
    version: Option<Version>,
}

impl Manifest {
    pub async fn of(snapshot: &Snapshot) -> Result<Self> {
        Ok(Self {
            data: snapshot.document().await?.data.clone(),
            scripts: snapshot
                .catalog
                .scripts()
                .into_iter()
                .map(|(id, file)| (id.clone(), file.name.clone()))
                .collect(),
            texts: snapshot.catalog.texts().map(|(_, file)| file.name.clone()).collect(),
            version: Some(snapshot.last_arranged()),
        })
    }

    pub fn to_part(&self) -> Result<Part> {
        Ok(Part { json: serde_json::to_string(self)?, needs: Default::default() })
    }
}

/// A bundle that is ready to send.
#[derive(Clone)]
pub struct Bundled {
    pub packed: Packed,
    /// A version of the project that has the uploads which go with it. A bundle of 0.1.0 has none.
    pub version: Option<Version>,
}

/// Builds share one for as long as no part goes live.
#[derive(Default)]
pub struct Live {
    pub parts: HashMap<String, Arc<StoredPart>>,
    bundle: OnceCell<Bundled>,
}

impl Live {
    pub fn with(&self, newer: impl Iterator<Item = (String, Arc<StoredPart>)>) -> Result<Self> {
        let mut parts = self.parts.clone();
        parts.extend(newer);
        if let Some(manifest) =
            parts.get(MANIFEST).filter(|_| parts.keys().any(|item| item.starts_with("text/")))
        {
            let Manifest { texts, .. } = serde_json::from_slice(&manifest.content)?;
            parts.retain(|item, _| {
                item.strip_prefix("text/")
                    .is_none_or(|name| texts.binary_search_by(|it| it.as_str().cmp(name)).is_ok())
            });
        }
        Ok(Self { parts, bundle: OnceCell::new() })
    }

    /// `None` if the project has never compiled without errors. `snapshot` is no older than any part.
    pub async fn bundle(&self, snapshot: &Snapshot) -> Result<Option<&Bundled>> {
        let Some(part) = self.parts.get(MANIFEST) else { return Ok(None) };
        if !self.bundle.initialized() {
            let parts = self.parts.values().map(|part| part.content.len()).sum();
            budget::need(cost::of_copies(parts) + snapshot.cost_of_inputs()).await?;
        }
        let pack = async || {
            let manifest: Manifest = serde_json::from_slice(&part.content)?;
            let version = manifest.version;
            let layout = OptionFuture::from(version.map(|it| snapshot.layout_at(it))).await.transpose()?;
            Ok::<_, Error>(Bundled { packed: blocking(|| self.pack(part, manifest, layout))?, version })
        };
        Ok(Some(self.bundle.get_or_try_init(pack).await?))
    }

    fn pack(
        &self,
        stored: &StoredPart,
        manifest: Manifest,
        layout: Option<Layout>,
    ) -> anyhow::Result<Packed> {
        let Manifest { data, scripts, texts, .. } = manifest;
        let items = scripts
            .iter()
            .map(|(id, _)| Item::Script(id.clone()))
            .chain(texts.iter().cloned().map(Item::Text));
        let parts: Option<Vec<_>> = items.map(|item| self.parts.get(&item.to_string())).collect();
        let parts = parts.context("a part of the live bundle is missing")?;
        let Envelope { head, leads } = Envelope::new(
            &data,
            layout,
            &scripts.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>(),
            &texts.iter().map(String::as_str).collect::<Vec<_>>(),
            parts.iter().map(|part| &part.needs),
        );
        let (mut plain, mut digest) = (vec![head.as_bytes()], vec![head.as_str()]);
        let mut stretches = vec![stored.compressed(&head, &[])];
        for (lead, part) in leads.iter().zip(parts) {
            plain.extend([lead.as_bytes(), &part.content]);
            digest.extend([lead.as_str(), &part.tag]);
            stretches.push(part.compressed(lead, &part.content));
        }
        plain.push(Envelope::TAIL.as_bytes());
        stretches.push(Arc::new(Stretch::new(&[Envelope::TAIL.as_bytes()])));
        let stretches: Vec<_> = stretches.iter().map(Arc::as_ref).collect();
        Ok(Packed {
            tag: hash(digest.concat()),
            plain: plain.concat().into(),
            gzip: gzip::join(&stretches).into(),
        })
    }
}
