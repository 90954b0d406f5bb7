//! The standard blocks, and short ways to write scripts.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use proptest::test_runner::{Config, RngSeed};
use prose_lang::*;
use serde_json::{Value as Json, json};

pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub static STANDARD_FILES: LazyLock<[String; 11]> = LazyLock::new(|| {
    let ids = [
        "events",
        "objects",
        "wb",
        "functions",
        "math",
        "movement",
        "logic",
        "control",
        "lists",
        "text",
        "audio",
    ];
    let read = |id| std::fs::read_to_string(repository(&format!("res/Scripting/blocks/{id}.json"))).unwrap();
    ids.map(read)
});

pub static STANDARD: LazyLock<Registry> = LazyLock::new(|| {
    Registry::new(STANDARD_FILES.iter().map(|text| Arc::new(Category::parse(text).unwrap())).collect())
});

/// The standard blocks, and a category `game` with these.
pub fn with_blocks(blocks: Json) -> Registry {
    let file = json!({ "category": { "id": "game", "name": "Game" }, "blocks": blocks });
    let game = Arc::new(Category::parse(&file.to_string()).unwrap());
    Registry::new([STANDARD.categories(), &[game]].concat())
}

/// `b!("wb.wbset", "hp", 3)` is a block with its inputs in order. `null` leaves a slot empty.
#[macro_export]
macro_rules! b {
    ($kind:expr $(, $input:expr)*) => { $crate::support::block($kind, vec![$(serde_json::json!($input)),*]) };
}

pub fn block(kind: &str, inputs: Vec<Json>) -> Json {
    let (category, id) = kind.split_once('.').unwrap();
    let filled = inputs.into_iter().zip(1..).filter(|(input, _)| !input.is_null());
    let inputs: serde_json::Map<_, _> = filled.map(|(input, slot)| (slot.to_string(), input)).collect();
    json!({ "category": category, "id": id, "inputs": inputs })
}

/// The block, with these blocks in one of its rows.
pub fn holding(mut block: Json, slot: u16, row: Json) -> Json {
    block["rows"][slot.to_string()] = row;
    block
}

pub fn script(sentences: Json) -> Script {
    Script::parse(&json!({ "sentences": sentences }).to_string()).unwrap()
}

/// A script as the server holds it.
pub fn stored(script: &Script) -> Flat {
    let mut flat = Flat::default();
    flat.apply(flat.edits_to(script, 1));
    flat
}

pub fn without_uids(mut script: Script) -> Script {
    script.walk_uids(|uid| *uid = None);
    script
}

pub fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect()
}

/// Seeded property tests. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn them into a longer search.
pub fn seeded(cases: u32) -> Config {
    let is_set = |name| std::env::var_os(name).is_some();
    let usual = Config::default();
    Config {
        cases: if is_set("PROPTEST_CASES") { usual.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { usual.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        ..usual
    }
}

pub fn prose(script: &Script) -> String {
    compile(script, &STANDARD, None).prose
}

/// A sentence as text.
pub fn sentence(events: &str, when: &str, then: &str) -> String {
    let events = if events.is_empty() { String::new() } else { format!("events: {events};") };
    format!("sentence S: {{ {events} when: {{ return {when}; }} then: {{ {then} }} }}\n")
}
