//! Keeps the generated parts of the docs in step with the code.

use std::fmt::Write;

use prose_lang::builtin::{BUILTINS, LIBRARY, builtin};
use prose_lang::registry::{BlockDefinition, Section, Target};
use prose_lang::*;

use crate::support::*;

fn place(block: &BlockDefinition) -> &str {
    let fits = |section| block.fits(Target::Row(section)).is_ok();
    match (block.event, block.argument, fits(Section::Condition), fits(Section::Action)) {
        (true, ..) => "event",
        (_, true, true, _) => "condition",
        (_, true, ..) => "value",
        (.., true, true) => "either row",
        _ => "action",
    }
}

fn reference() -> String {
    let mut page = String::from(
        "# The standard blocks\n\nThis page is generated from `res/Scripting/blocks/` by \
         `UPDATE_DOCS=1 cargo test -p prose-lang reference`.\n\nAn event or a condition stands in WHEN, an action in THEN, \
         and a value or a condition in a slot. Slots are in brackets, and … is a row of blocks. The sidebar keeps those\nmarked \"more\" behind **More**.\n",
    );
    for category in STANDARD.categories() {
        write!(
            page,
            "\n## {}\n\n{}\n\n| Block | Id | Is | Does | Prose |\n|---|---|---|---|---|\n",
            category.name, category.description
        )
        .unwrap();
        for block in &category.blocks {
            let words = block.words(|slot| format!("[{}]", slot.label)).join(" ");
            let BlockDefinition { id, description, output, .. } = block;
            writeln!(
                page,
                "| {words} | `{}.{id}` | {}{} | {description} | `{output}` |",
                category.id,
                place(block),
                if block.more { ", more" } else { "" }
            )
            .unwrap();
        }
    }
    page
}

#[test]
fn the_block_reference_is_current() {
    let path = repository("docs/standard-blocks.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, reference()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == reference(), "Run: UPDATE_DOCS=1 cargo test -p prose-lang reference");
}

#[test]
fn the_language_page_has_every_call_and_its_examples_load() {
    let page = std::fs::read_to_string(repository("docs/language.md")).unwrap();
    let outputs = STANDARD
        .blocks()
        .flat_map(|(_, block)| block.output.split_inclusive('(').filter_map(|part| part.strip_suffix('(')));
    // What is left out is a keyword, a bare parenthesis or a slot.
    let names = outputs.filter_map(|part| part.rsplit([' ', '(']).next());
    let calls = names.filter(|name| name.starts_with(char::is_alphabetic) && builtin(name).is_none());
    for name in calls.chain(BUILTINS.iter().chain(LIBRARY).map(|builtin| builtin.name)) {
        assert!(page.contains(&format!("`{name}(")) || page.contains(&format!("`{name}`")), "{name}");
    }
    let examples: Vec<_> =
        page.split("```prose").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 3 && examples.iter().all(|example| load(example).diagnostics.is_empty()));
}
