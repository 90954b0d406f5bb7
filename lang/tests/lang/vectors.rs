//! The cases that hold Rust and TypeScript together.

use std::sync::Arc;

use prose_lang::registry::{Section, Target};
use prose_lang::*;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value as Json, from_str};

use crate::support::repository;

fn vectors(name: &str) -> String {
    std::fs::read_to_string(repository("tests/vectors").join(name)).unwrap()
}

#[test]
fn maps_read_as_the_editor_reads_them() {
    #[derive(Deserialize)]
    struct Expected {
        script: Box<RawValue>,
    }
    let text = vectors("tree.json");
    let (flats, expected): (Vec<Flat>, Vec<Expected>) = (from_str(&text).unwrap(), from_str(&text).unwrap());
    assert!(flats.len() > 20);
    for (number, (flat, expected)) in flats.iter().zip(expected).enumerate() {
        assert_eq!(
            flat.read().to_json(),
            Script::parse(expected.script.get()).unwrap().to_json(),
            "case {number}"
        );
    }
}

#[test]
fn blocks_fit_where_the_editor_lets_them() {
    let file: Json = from_str(&vectors("placement.json")).unwrap();
    let list = |name| file[name].as_array().unwrap().iter();
    let registry = Registry::new(
        list("categories").map(|file| Arc::new(Category::parse(&file.to_string()).unwrap())).collect(),
    );
    let definition = |kind: &Json| registry.definition(&Block::of_kind(kind.as_str().unwrap())).unwrap();
    assert!(list("cases").len() > 100);
    for case in list("cases") {
        let at = &case["at"];
        let target = match at.as_str() {
            Some("when") => Target::Row(Section::Condition),
            Some(_) => Target::Row(Section::Action),
            None => definition(&at["block"]).slot(at["slot"].as_u64().unwrap() as u16).unwrap().ty.target(),
        };
        assert_eq!(definition(&case["block"]).fits(target).is_ok(), case["fits"], "{case}");
    }
}

#[test]
fn lists_read_and_get_their_ids_as_in_the_editor() {
    let file: Json = from_str(&vectors("lists.json")).unwrap();
    for case in file["readings"].as_array().unwrap() {
        let flat =
            Flat { values: serde_json::from_value(case["values"].clone()).unwrap(), ..Flat::default() };
        let expected = ["lists", "deleted"].map(|which| serde_json::from_value(case[which].clone()).unwrap());
        assert_eq!([flat.lists(), flat.deleted_entries()], expected, "{}", case["about"]);
    }
    for case in file["ids"].as_array().unwrap() {
        let list = prose_lang::List::named(case["list"].as_str().unwrap()).unwrap();
        let taken = case["taken"].as_array().unwrap().iter().map(|id| id.as_str().unwrap());
        assert_eq!(
            list.fresh_id(case["name"].as_str().unwrap(), case["kind"].as_str(), taken),
            case["id"],
            "{case}"
        );
    }
}
