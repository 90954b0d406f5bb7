use proptest::prelude::*;
use prose_lang::limits::*;
use prose_lang::*;
use serde_json::{Value as Json, json};

use crate::b;
use crate::generate::Random;
use crate::support::*;

fn compiled(sentences: Json) -> Compiled {
    compile(&script(sentences), &STANDARD, None)
}

/// The one line that an action compiles to.
fn action(block: Json) -> String {
    compiled(json!([{ "then": [block] }])).prose.lines().nth(8).unwrap().trim().to_owned()
}

fn errors(compiled: &Compiled) -> Vec<&str> {
    compiled.diagnostics.iter().filter(|found| found.is_error()).map(|found| found.code.as_str()).collect()
}

#[test]
fn sentences_print_in_the_standard_layout() {
    let Compiled { prose, diagnostics, .. } = compiled(json!([
        { "disabled": true },
        {
            "note": "Two\r\nlines",
            "when": [b!("logic.less", b!("wb.wbget", "hp"), 1), b!("events.started"), b!("events.told", "hit"), b!("events.key_held"), b!("math.chance")],
            "then": [b!("logic.on_start"), b!("objects.shoot", "ball")],
            "sentences": [{ "name": "low health", "page": "fight", "when": [b!("wb.wbget", "weak")], "then": [b!("logic.wait")] }, { "otherwise": true, "then": [b!("events.tell", "door", "open")] }],
        },
    ]));
    assert_eq!(diagnostics, []);
    insta::assert_snapshot!(prose);
}

#[test]
fn slots_are_filled_on_the_tree_so_text_stays_text() {
    assert_eq!(action(b!("wb.wbset", "$2", "\"); x(\n")), r#"wbset(self, "$2", "\"); x(\n");"#);
    let product = b!("math.multiply", b!("math.add", 1, 2), b!("math.negate", -3));
    assert_eq!(action(b!("text.say", product)), "say(self, ((1 + 2) * -(-3)));");
}

#[test]
fn each_slot_type_has_its_literal() {
    assert_eq!(action(b!("movement.place", "creator", " 7 ", ".5")), "place(creator, 7, 0.5);");
    assert_eq!(action(b!("movement.place", Json::Null, 1e21, "")), "place(self, 1e21, 0);");
    assert_eq!(action(b!("movement.move")), "move(self, \"right\", 5);");
    assert_eq!(action(b!("wb.worldset", "score", "7")), "wbset(world, \"score\", \"7\");");
    assert_eq!(action(b!("text.say", 5)), "say(self, \"5\");");
    assert_eq!(action(b!("text.say", b!("logic.not"))), "say(self, not false);");
}

#[test]
fn errors_name_their_block_and_slot() {
    let inner = json!({ "uid": "sum", "category": "math", "id": "add", "inputs": { "2": "lots" } });
    let Compiled { prose, diagnostics, .. } = compiled(json!([{ "then": [b!("text.say", inner)] }]));
    let [Diagnostic { code, uid: Some(uid), slot: Some(2), span: Some(span), .. }] = &diagnostics[..] else {
        panic!("{diagnostics:?}")
    };
    assert_eq!((code.as_str(), uid.as_str(), &prose[span.range()]), ("not-a-number", "sum", "\"lots\""));
}

#[test]
fn mistakes_in_blocks_are_errors() {
    let then = |block| json!([{ "then": [block] }]);
    for (sentences, code) in [
        (then(b!("wb.gone", 1)), "unknown-block"),
        (then(b!("text.say", "a", "b")), "unknown-slot"),
        (then(b!("events.started")), "misplaced"),
        (then(b!("text.say", b!("text.say"))), "misplaced"),
        (then(b!("logic.wait", b!("logic.less"))), "misplaced"),
        (then(b!("logic.wait", "NaN")), "not-a-number"),
        (then(b!("logic.wait", "1e999")), "not-a-number"),
        (then(b!("logic.wait", true)), "not-a-number"),
        (then(b!("movement.move", "sideways")), "unknown-choice"),
        (then(b!("audio.play_sound")), "empty-slot"),
        (then(b!("functions.run", "nothing")), "unknown-function"),
        (then(b!("functions.return", 1)), "misplaced"),
        (then(b!("functions.code", "}")), "syntax"),
        (then(b!("functions.code", "x = 1")), "unknown-name"),
        (
            json!([{ "when": [b!("events.started")], "sentences": then(b!("logic.on_end")) }]),
            "end-under-event",
        ),
        (
            json!([{ "when": [b!("functions.define1", "f")], "then": [b!("functions.run", "f")] }]),
            "wrong-count",
        ),
        (json!([{ "when": [b!("functions.define")], "then": [b!("logic.wait")] }]), "misplaced"),
    ] {
        assert_eq!(errors(&compiled(sentences.clone())), [code], "{sentences}");
    }
}

#[test]
fn dropdown_ids_are_held_against_the_project() {
    let script = script(
        json!([{ "when": [b!("events.started")], "then": [b!("objects.spawn", "coin"), b!("audio.play_sound", "ding")] }]),
    );
    let mut data = ProjectData::default();
    let without = compile(&script, &STANDARD, Some(&data));
    assert_eq!(
        (codes(&without.diagnostics), errors(&without).len()),
        (vec!["missing-entry", "missing-asset"], 1)
    );
    data.prefabs.push(Entry { id: "coin".into(), name: "Gold".into() });
    data.sounds.push(Entry { id: "ding".into(), name: "Ding".into() });
    let with = compile(&script, &STANDARD, Some(&data));
    assert_eq!((with.diagnostics, with.prose), (vec![], without.prose));
}

#[test]
fn an_otherwise_does_not_join_a_stranger_when_its_sentence_is_disabled() {
    let count = |sentences| compiled(sentences).prose.matches("otherwise;").count();
    assert_eq!(count(json!([{}, { "disabled": true }, { "otherwise": true }])), 0);
    assert_eq!(count(json!([{}, { "disabled": true, "otherwise": true }, { "otherwise": true }])), 1);
}

#[test]
fn the_source_map_gives_each_uid_its_text() {
    let script = stored(&script(json!([{ "then": [b!("text.say", b!("math.number", b!("math.add", 1, 2))), b!("objects.spawn_at", "é")] }]))).read();
    let Compiled { prose, source_map, .. } = compile(&script, &STANDARD, None);
    let texts: Vec<_> = source_map.iter().map(|mapping| &prose[mapping.span.range()]).collect();
    assert_eq!(
        texts,
        [
            prose.trim_end(),
            "say(self, (1 + 2));",
            "(1 + 2)",
            "(1 + 2)",
            "{\n\t\t\tvar new_x = 0;\n\t\t\tvar new_y = 0;\n\t\t\tspawn(\"é\");\n\t\t\tplace(it, new_x, new_y);\n\t\t}"
        ]
    );
}

#[test]
fn the_deepest_script_compiles_and_parses() {
    let sum = (3..=MAX_DEPTH).fold(json!(1), |inner, _| b!("math.clamp", inner));
    let compiled = compiled(json!([{ "then": [b!("text.say", sum)] }]));
    assert_eq!((errors(&compiled), load(&compiled.prose).diagnostics), (vec![], vec![]));
}

#[test]
fn templates_that_explode_are_refused_quickly() {
    let value = |default: Json, output| json!({ "name": "x", "argument": true, "content": [{ "type": "ANY", "id": 1, "default": default }], "output": output });
    let wordy = json!({ "name": "x", "content": [{ "type": "CODE", "id": 1, "default": "1;".repeat(30_000) }], "output": "$1" });
    let registry = with_blocks(
        json!({ "wordy": wordy, "breaks": { "name": "x", "output": format!("while (true) {{ {} }}", "break;".repeat(10_000)) }, "twice": value(json!(1), "$1 * $1"), "itself": value(b!("game.itself"), "-$1") }),
    );
    let doubled = (0..100).fold(json!("x".repeat(1000)), |inner, _| b!("game.twice", inner));
    for (row, code) in [
        (vec![doubled], "too-large"),
        (vec![b!("game.wordy"); 50], "too-large"),
        (vec![b!("game.breaks"); 150], "too-large"),
        (vec![b!("game.itself")], "too-deep"),
        (vec![b!("math.chance"); 300], "too-deep"),
    ] {
        let compiled = compile(&script(json!([{ "when": row }])), &registry, None);
        assert_eq!((errors(&compiled)[0], syntax::parse(&compiled.prose).diagnostics), (code, vec![]));
        assert!(code == "too-large" || !errors(&compiled).contains(&"too-large"));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn compiled_prose_always_parses_and_is_already_formatted(seed: u64) {
        let prose = compile(&Random(seed).script(&STANDARD), &STANDARD, None).prose;
        let parsed = syntax::parse(&prose);
        prop_assert_eq!(parsed.diagnostics, [], "{}", prose);
        prop_assert_eq!(syntax::print(&parsed.tree), prose);
    }
}
