//! The ids and calls that a new block or slot must not take.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use prose_lang::script::Node;
use prose_lang::{Flat, Registry, Script};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Viewer;
use crate::platform::error::Result;
use crate::platform::http::Path;
use crate::platform::ids::ProjectId;
use crate::platform::{blocking, standard};
use crate::versions::{Item, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_taken_ids))
}

#[derive(Default, Serialize, ToSchema)]
struct TakenIds {
    /// Every block that the category has ever had, or that a script takes it to have. For each, every slot that it has
    /// ever had, with the names of the scripts that hold something in it now.
    #[schema(value_type = BTreeMap<String, BTreeMap<String, Vec<String>>>)]
    blocks: BTreeMap<String, BTreeMap<u16, BTreeSet<String>>>,
    /// The language's own words, and the calls of the standard blocks and of the project's.
    calls: BTreeSet<String>,
}

/// What a new block or slot must not be called, lest it take over the values of a removed one, or another's call.
#[utoipa::path(get, path = "/projects/{project}/blocks/{category}/ids", responses((status = 200, body = TakenIds)))]
async fn get_taken_ids(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, id)): Path<(ProjectId, String)>,
) -> Result<Json<TakenIds>> {
    let (snapshot, mut taken) = (versions.of(&member).await?, TakenIds::default());
    let standard = Registry::new(standard::FILES.iter().map(|file| file.category.clone()).collect());
    let own = snapshot.inputs().await?.registry.clone();
    taken.calls = standard.taken_calls().chain(own.taken_calls()).map(str::to_owned).collect();

    for file in snapshot.past_files(&Item::Category(id.clone())).await? {
        for block in &snapshot.category(&file).await?.blocks {
            let slots = taken.blocks.entry(block.id.clone()).or_default();
            slots.extend(block.slots().map(|slot| (slot.id, BTreeSet::new())));
        }
    }
    // A script that came from elsewhere may hold what no version of the file has had.
    for row in snapshot.catalog.rows() {
        let Some(script) = row.item.script() else { continue };
        let flat = snapshot.flat(&script.document()).await?;
        if blocking(|| taken.add_stored(&id, &flat)) && !snapshot.catalog.is_removed(&row.item) {
            let tree = snapshot.tree(script).await?;
            blocking(|| taken.add_holder(&id, &tree, &row.file.name));
        }
    }
    Ok(Json(taken))
}

impl TakenIds {
    fn slot(&mut self, block: &str, slot: u16) -> &mut BTreeSet<String> {
        self.blocks.entry(block.to_owned()).or_default().entry(slot).or_default()
    }

    /// Adds all that a script has of the category, deleted or not, and says whether it has any.
    fn add_stored(&mut self, category: &str, flat: &Flat) -> bool {
        let block_of = |uid: &str| flat.kinds.get(uid)?.strip_prefix(category)?.strip_prefix('.');
        let blocks: BTreeSet<_> = flat.kinds.keys().filter_map(|uid| block_of(uid)).collect();
        for block in &blocks {
            self.blocks.entry((*block).to_owned()).or_default();
        }
        // The key of a value and the place of a block both start with an owner and its slot.
        for address in flat.values.keys().chain(flat.places.values()) {
            let mut parts = address.split('|');
            if let Some(block) = parts.next().and_then(block_of)
                && let Some(slot) = parts.next().and_then(|slot| slot.trim_start_matches("row").parse().ok())
            {
                self.slot(block, slot);
            }
        }
        !blocks.is_empty()
    }

    fn add_holder(&mut self, category: &str, script: &Script, name: &str) {
        script.walk(|node| match node {
            Node::Block(block) if block.category == category => {
                for slot in
                    block.inputs.iter().map(|(slot, _)| slot).chain(block.rows.iter().map(|(slot, _)| slot))
                {
                    self.slot(&block.id, *slot).insert(name.to_owned());
                }
            }
            _ => {}
        });
    }
}
