//! Checks made of blocks. They are sentences in the assignment's starter, so that their dropdowns offer its
//! objects and variables, and they are left out of students' copies.

use std::fmt::Write;
use std::sync::Arc;

use prose_lang::script::Node;
use prose_lang::syntax::{self, File, Item, Stmt};
use prose_lang::{
    Block, BlockScript, Category, Input, Loose, Project, Registry, Script, Sentence, Written, compile,
};
use serde_json::json;

use crate::platform::error::{Error, Result};

/// The name of the category, and of the script that is made for them.
const CHECKS: &str = "checks";
const SOURCE: &str = include_str!("../../../res/checks/blocks.json");
/// These stand in the file for the lists of the starter's own blocks, and of the stage's keys.
const EVERY_BLOCK: &str = r#"["every block"]"#;
const EVERY_KEY: &str = r#"["every key"]"#;

/// Gives a starter the check blocks, and a script to use them in.
pub fn make_room(starter: &mut Project) -> Result<()> {
    starter.categories.retain(|category| category.value.id != CHECKS);
    let registry = starter.registry();
    let options = registry.blocks().map(|(category, block)| {
        json!({ "id": format!("{}.{}", category.id, block.id), "name": format!("{}: {}", category.name, block.name) })
    });
    let options: Vec<_> = options.collect();
    let mut text = SOURCE.replace(EVERY_KEY, &json!(prose_stage::KEYS[..]).to_string());
    if !options.is_empty() {
        text = text.replace(EVERY_BLOCK, &json!(options).to_string());
    }
    let value = Arc::new(Category::parse(&text).map_err(Error::in_file(CHECKS))?);
    starter.categories.insert(0, Written { text, value });
    if !starter.scripts.iter().any(is_for_checks) {
        starter.scripts.push(BlockScript { name: CHECKS.to_owned(), script: Script::default(), prose: None });
    }
    Ok(())
}

pub fn strip(starter: &mut Project) {
    starter.categories.retain(|category| category.value.id != CHECKS);
    for BlockScript { script, .. } in &mut starter.scripts {
        script.sentences.retain_mut(strip_sentence);
        script.loose.retain_mut(|loose| match loose {
            Loose::Sentence(sentence) => strip_sentence(sentence),
            Loose::Block(block) => !holds_check_block(block),
        });
    }
    // A game may have had a script of that name before it became a starter.
    starter.scripts.retain(|script| !is_for_checks(script) || is_attached(&starter.layout, &script.name));
}

/// Whether anything of it is left. A WHEN that lost a block would be true more often, so its sentence goes whole.
fn strip_sentence(sentence: &mut Sentence) -> bool {
    sentence.then.retain(|block| !holds_check_block(block));
    sentence.sentences.retain_mut(strip_sentence);
    !sentence.when.iter().any(holds_check_block)
}

fn holds_check_block(block: &Block) -> bool {
    let mut found = false;
    Node::Block(block)
        .walk(&mut |node| found |= matches!(node, Node::Block(inner) if inner.category == CHECKS));
    found
}

fn is_for_checks(script: &BlockScript) -> bool {
    script.name.eq_ignore_ascii_case(CHECKS)
}

fn is_attached(layout: &prose_lang::layout::Layout, script: &str) -> bool {
    layout.objects().any(|thing| thing.scripts.contains(script))
}

/// The block that makes a sentence a check, and names it.
fn heading(sentence: &Sentence) -> Option<&Block> {
    sentence.when.iter().find(|block| block.category == CHECKS && block.id == "check")
}

/// The checks that are switched on, also under a sentence that is not one.
fn gather<'a>(sentences: &'a [Sentence], checks: &mut Vec<(&'a Sentence, &'a Block)>) {
    for sentence in sentences.iter().filter(|sentence| !sentence.disabled) {
        match heading(sentence) {
            Some(heading) => checks.push((sentence, heading)),
            None => gather(&sentence.sentences, checks),
        }
    }
}

/// Each check's name, with its text unless it has errors.
pub fn read(starter: &Project, registry: &Registry) -> Vec<(String, Option<String>)> {
    let mut checks = Vec::new();
    starter.scripts.iter().for_each(|script| gather(&script.script.sentences, &mut checks));
    let read = |(number, (sentence, heading)): (usize, (&Sentence, &Block))| {
        let name = heading.input(1).and_then(Input::as_value).map(|name| name.to_string().trim().to_owned());
        let alone =
            Script { sentences: vec![Sentence { otherwise: false, ..sentence.clone() }], loose: Vec::new() };
        let compiled = compile(&alone, registry, Some(&starter.data));
        let prose = (!compiled.has_errors()).then(|| as_statements(&syntax::parse(&compiled.prose).tree));
        (name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Check {number}")), prose)
    };
    (1..).zip(checks).map(read).collect()
}

/// A check has no sentences, so each WHEN becomes a function, and each THEN the body of an `if`.
fn as_statements(file: &File) -> String {
    fn print(statements: &[Stmt]) -> String {
        syntax::print(&File { items: statements.iter().cloned().map(Item::Statement).collect() })
    }
    fn add(sentence: &syntax::Sentence, functions: &mut Vec<String>, body: &mut String) {
        let when = sentence.when.as_deref().map_or_else(|| "return true;".to_owned(), print);
        let (number, start) = (functions.len(), if sentence.otherwise { "else if" } else { "if" });
        functions.push(format!("function when{number}() {{\n{when}\n}}\n"));
        let _ = writeln!(
            body,
            "{start} (when{number}()) {{\n{}",
            print(sentence.then.as_deref().unwrap_or_default())
        );
        sentence.sentences.iter().for_each(|inner| add(inner, functions, body));
        body.push_str("}\n");
    }
    let (mut functions, mut body) = (Vec::new(), String::new());
    file.sentences().for_each(|sentence| add(sentence, &mut functions, &mut body));
    functions.concat() + &body
}
