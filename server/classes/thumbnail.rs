//! A picture of a script, small enough for hundreds to be on one page.

use prose_lang::registry::{Color, Slot};
use prose_lang::{Block, Input, Project, ProjectData, Registry, Script, SlotType};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const SENTENCES: usize = 6;
const BLOCKS_IN_A_ROW: usize = 3;
const LETTERS: usize = 32;

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Thumbnail {
    name: String,
    /// The last ones, which is where a script grows.
    sentences: Vec<Sketch>,
    /// How many sentences come before these.
    earlier: usize,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
struct Sketch {
    when: Vec<Chip>,
    then: Vec<Chip>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
struct Chip {
    text: String,
    /// Absent for a block that the project does not have.
    color: Option<Color>,
}

impl Thumbnail {
    pub fn of(name: &str, script: &Script, project: &Project) -> Self {
        let registry = project.registry();
        let chip = |block: &Block| Chip {
            text: words(block, &registry, &project.data).chars().take(LETTERS).collect(),
            color: registry.category(&block.category).map(|category| category.color),
        };
        let row = |blocks: &[Block]| blocks.iter().take(BLOCKS_IN_A_ROW).map(chip).collect();
        let earlier = script.sentences.len().saturating_sub(SENTENCES);
        let sentences = script.sentences[earlier..].iter();
        let sentences =
            sentences.map(|sentence| Sketch { when: row(&sentence.when), then: row(&sentence.then) });
        Self { name: name.to_owned(), sentences: sentences.collect(), earlier }
    }
}

fn words(block: &Block, registry: &Registry, data: &ProjectData) -> String {
    let filling = |slot: &Slot| match block.input(slot.id).or(slot.default.as_ref()) {
        // A default may hold its own kind of block, and so never end.
        Some(Input::Block(_)) if block.input(slot.id).is_none() => "…".to_owned(),
        Some(Input::Block(inner)) => words(inner, registry, data),
        Some(Input::Value(value)) => name_of(value.to_string(), slot, data),
        None => name_of(slot.blank().map(|value| value.to_string()).unwrap_or_default(), slot, data),
    };
    registry.definition(block).map_or_else(|| block.kind(), |definition| definition.words(filling).join(" "))
}

/// A value as its dropdown shows it.
fn name_of(value: String, slot: &Slot, data: &ProjectData) -> String {
    let options = slot.options.iter().map(|option| (&option.id, &option.name));
    match options.chain(data.entries(slot)).find(|(id, _)| **id == value) {
        Some((_, name)) => name.clone(),
        None if slot.ty == SlotType::Entity && value == "self" => "me".to_owned(),
        None => value.chars().take(LETTERS).collect(),
    }
}
