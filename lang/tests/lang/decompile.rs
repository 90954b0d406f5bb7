use proptest::prelude::*;
use prose_lang::limits::*;
use prose_lang::registry::{Section, Target};
use prose_lang::script::Node;
use prose_lang::*;
use serde_json::json;

use crate::b;
use crate::generate::{Random, as_blocks_lay_it_out};
use crate::support::*;

fn kinds(text: &str, registry: &Registry) -> Vec<String> {
    let mut kinds = Vec::new();
    decompile(text, registry).unwrap().walk(|node| {
        if let Node::Block(block) = node {
            kinds.push(block.id.clone());
        }
    });
    kinds
}

fn custom() -> Registry {
    let slot = |id, ty| json!({ "type": ty, "id": id });
    with_blocks(json!({
        "pawns": {
            "name": "Count", "argument": true, "returns": "NUMBER", "output": "count($1)",
            "content": [{ "type": "ENUM", "id": 1, "options": [{ "id": "red", "output": "Pawns.Red" }, "all"] }],
        },
        "between": {
            "name": "Between", "argument": true, "returns": "BOOLEAN", "output": "$1 >= $2 and $1 <= $3",
            "content": [slot(1, "NUMBER"), slot(2, "NUMBER"), slot(3, "NUMBER")],
        },
        "heal": { "name": "Heal", "content": [slot(1, "NUMBER")], "output": "wbadd(self, \"hp\", $1)" },
        "fail_if": { "name": "Fail if", "content": [slot(1, "BOOLEAN")], "output": "// stuck\nif ($1) fail();" },
    }))
}

#[test]
fn every_standard_block_comes_back_as_itself() {
    let mut lost = Vec::new();
    for (category, definition) in STANDARD.blocks().filter(|(_, it)| it.output != "$1") {
        let kind = format!("{}.{}", category.id, definition.id);
        let listed =
            definition.slots().map(|slot| if slot.ty.is_listed() { json!("x") } else { json!(null) });
        let inputs = definition.slots().zip(listed).filter(|(_, input)| !input.is_null());
        let mut block = block(&kind, Vec::new());
        inputs.for_each(|(slot, input)| block["inputs"][slot.id.to_string()] = input);
        for slot in definition.slots().filter(|slot| slot.ty == SlotType::Values) {
            block = holding(block, slot.id, json!([b!("lists.entry", "a"), b!("lists.entry", "b")]));
        }
        let fits = |section| definition.fits(Target::Row(section)).is_ok();
        let sentence = match (fits(Section::Condition), fits(Section::Action)) {
            (true, _) if kind != "logic.and" => json!({ "when": [block] }),
            (_, true) => json!({ "then": [block] }),
            _ => json!({ "then": [b!("wb.wbset", "x", block)] }),
        };
        let text = prose(&script(json!([sentence])));
        let back = decompile(&text, &STANDARD).unwrap();
        let mut is_there = false;
        back.walk(|node| is_there |= node.kind() == kind);
        assert_eq!(prose(&back), text);
        lost.extend((!is_there).then_some(kind));
    }
    assert_eq!(lost, [""; 0]);
}

#[test]
fn a_projects_own_blocks_come_back() {
    let text = sentence(
        "",
        "count(Pawns.Red) >= 1 && count(Pawns.Red) <= 3 && chance(5)",
        "wbadd(self, \"hp\", count(\"all\")); // stuck\nif (false) fail();",
    );
    assert_eq!(
        kinds(&text.replace("; //", ";\n//"), &custom()),
        ["between", "pawns", "chance", "heal", "pawns", "fail_if"]
    );
}

#[test]
fn what_no_block_can_say_is_kept_as_code_with_its_comments() {
    let text = r#"// About this file.

        function twice(x) { return x * 2; /* a */ }

        /* b */
        sentence Jump: // c
        {
            events: landed(2); // d
            // e
            when: { var high = twice(3); return high > 1 /* f */ && key_held("up"); // g
            }
            then: { say(self, 5); for (var i = 0; i < 3; i++) { hop(i); } // h
                    wait(twice(1)); }
            // i
        }
        // j"#;
    insta::assert_snapshot!(format!(
        "{:?}\n\n{}",
        kinds(text, &STANDARD),
        prose(&decompile(text, &STANDARD).unwrap())
    ));
}

#[test]
fn a_value_of_another_type_keeps_its_own_block() {
    let text = sentence("", "true", "var n = 1; if (n % 2) hide(self);");
    assert_eq!(kinds(&text, &STANDARD)[..3], ["let", "if", "value"]);
}

#[test]
fn a_check_survives_as_one_code_block() {
    let check = "var reds = count(Pawns.Red);\n\nif (reds > 2) fail(\"why\"); // three is a crowd\n";
    assert_eq!(prose(&decompile(check, &STANDARD).unwrap()), check);
}

#[test]
fn text_deeper_than_blocks_may_be_ends_in_a_code_block() {
    let text = sentence("", &format!("{}true", "not ".repeat(MAX_EXPRESSION_DEPTH - 1)), "");
    let script = Script::parse(&decompile(&text, &STANDARD).unwrap().to_json()).unwrap();
    assert_eq!(prose(&script), Source::Prose(&text).format().unwrap());
}

#[test]
fn a_chain_of_else_if_comes_back_however_long() {
    for (count, action) in
        [(100, "hide(self);"), (MAX_DEPTH * 2, "{ while (true) { if (chance(1)) { break; } } }")]
    {
        let text =
            sentence("started()", "true", &vec![format!("if (chance(5)) {action}"); count].join(" else "));
        let script = Script::parse(&decompile(&text, &STANDARD).unwrap().to_json()).unwrap();
        let compiled = compile(&script, &STANDARD, None);
        assert_eq!(compiled.diagnostics, []);
        assert_eq!(compiled.prose, Source::Prose(&text).format().unwrap());
    }
}

#[test]
fn text_that_no_script_could_hold_is_refused() {
    let text = sentence("", "true", &format!("say(self, \"{}\");", "x".repeat(MAX_TEXT_BYTES + 1)));
    assert_eq!(codes(&decompile(&text, &STANDARD).unwrap_err()), ["too-large"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn compile_decompile_compile_gives_the_same_bytes(seed: u64) {
        let registry = custom();
        let first = compile(&Random(seed).script(&registry), &registry, None);
        let file = decompile(&first.prose, &registry).unwrap().to_json();
        let second = compile(&Script::parse(&file).unwrap(), &registry, None);
        prop_assert!(first.has_errors() || !second.has_errors(), "{:?}", second.diagnostics);
        prop_assert_eq!(second.prose, as_blocks_lay_it_out(&first.prose));
    }

    #[test]
    fn ordinary_prose_needs_no_code_block_and_comes_back_as_it_was(seed: u64) {
        let text = Source::Prose(&Random(seed).handwriting()).format().unwrap();
        prop_assert_eq!(load(&text).diagnostics, []);
        prop_assert!(!kinds(&text, &STANDARD).iter().any(|id| id.starts_with("code")), "{text}");
        let file = stored(&decompile(&text, &STANDARD).unwrap()).read().to_json();
        let compiled = compile(&Script::parse(&file).unwrap(), &STANDARD, None);
        prop_assert!(!compiled.has_errors(), "{:?}", compiled.diagnostics);
        prop_assert_eq!(compiled.prose, text);
    }
}
