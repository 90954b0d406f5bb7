//! Blocks that hold rows of other blocks, and the slots for names and lists.

use prose_lang::flat::{Diff, Fate};
use prose_lang::*;
use serde_json::{Value as Json, json};

use crate::b;
use crate::support::*;

fn acting(then: Json) -> Script {
    script(json!([{ "when": [b!("events.started")], "then": then }]))
}

fn assert_says(registry: &Registry, then: Json, text: &str) {
    let expected = sentence("started()", "true", text).replace("sentence S", "sentence Sentence1");
    let compiled = compile(&acting(then), registry, None);
    assert_eq!((Ok(compiled.prose), compiled.diagnostics), (Source::Prose(&expected).format(), vec![]));
}

fn repeat(row: Json) -> Json {
    holding(b!("control.repeat", 2), 2, row)
}

#[test]
fn names_and_lists_are_typed_as_words() {
    let each = b!("control.for_each", "my  item", "a b, 1.50,true, ,\"");
    let say = b!("text.say", b!("control.variable", "my item"));
    assert_says(
        &STANDARD,
        json!([holding(each, 3, json!([say]))]),
        r#"for (var my_item in ["a b", 1.5, true, "", "\""]) { say(self, my_item); }"#,
    );
    for name in ["if", "1st", "a.b", "a = 1; remove(self); var b"] {
        let compiled = compile(&acting(json!([b!("control.let", name, 1)])), &STANDARD, None);
        assert_eq!(codes(&compiled.diagnostics), ["needs-name"], "{name}");
    }
}

#[test]
fn a_block_in_the_wrong_row_is_reported_where_it_stands() {
    let mut wrong = b!("events.clicked");
    wrong["uid"] = "wrong".into();
    let mut stray = b!("control.break");
    stray["uid"] = "wrong".into();
    for block in [repeat(json!([wrong])), holding(b!("control.if", b!("math.chance")), 2, json!([stray]))] {
        let found = compile(&acting(json!([block])), &STANDARD, None).diagnostics;
        assert_eq!((found[0].code.as_str(), found[0].uid.as_deref()), ("misplaced", Some("wrong")));
    }
}

#[test]
fn a_row_that_the_definition_has_lost_is_kept_until_its_fix() {
    let hide = b!("objects.hide");
    let mut flat = stored(&acting(json!([holding(hide.clone(), 7, json!([hide, hide]))])));
    let mut found = compile(&flat.read(), &STANDARD, None).diagnostics;
    assert_eq!(codes(&found), ["unknown-slot"]);
    flat.apply(found.remove(0).fix.unwrap().edits);
    assert_eq!(without_uids(flat.read()), acting(json!([hide])));
}

#[test]
fn a_projects_own_block_can_hold_actions() {
    let content = json!([{ "type": "NUMBER", "id": 1 }, { "type": "ACTIONS", "id": 2 }]);
    let output = "if (chance($1)) { show(self); $2; hide(self); }";
    let registry = with_blocks(json!({ "peek": { "name": "Peek", "content": content, "output": output } }));
    let then = json!([holding(b!("game.peek", 5), 2, json!([b!("logic.wait", 1), b!("logic.wait", 2)]))]);
    assert_says(&registry, then.clone(), "if (chance(5)) { show(self); wait(1); wait(2); hide(self); }");
    let text = compile(&acting(then.clone()), &registry, None).prose;
    assert_eq!(decompile(&text, &registry), Ok(acting(then)));

    for output in ["log($1);", "$2; $2;", "log($2);", "var $1 = 1; $2;"] {
        let blocks = json!({ "peek": { "name": "Peek", "content": content, "output": output } });
        let file = json!({ "category": { "id": "game", "name": "Game" }, "blocks": blocks });
        assert!(Category::parse(&file.to_string()).is_err(), "{output}");
    }
}

#[test]
fn a_block_that_moves_into_a_row_keeps_its_id_and_shows_as_moved() {
    let (say, hide) = (b!("text.say", "hi"), b!("objects.hide"));
    let mut flat = stored(&acting(json!([say, repeat(json!([hide]))])));
    let (before, edits) = (flat.read(), flat.edits_to(&acting(json!([repeat(json!([hide, say]))])), 2));
    assert!(matches!(&edits[..], [Edit::SetPlace { place, .. }] if place.contains("|row2|")), "{edits:?}");
    flat.apply(edits);
    let marks = Diff::between(&before, &flat.read()).marks;
    assert_eq!(marks[before.sentences[0].then[0].uid.as_ref().unwrap()].fate, Some(Fate::Moved));
}

#[test]
fn text_edited_inside_a_loop_merges_with_a_block_that_was_added_to_it() {
    let says = |words: &[&str]| {
        acting(json!([repeat(json!([repeat(words.iter().map(|word| b!("text.say", word)).collect())]))]))
    };
    let mut flat = stored(&says(&["a", "b"]));
    let base = flat.read();
    flat.apply(flat.edits_to(&says(&["a", "b", "theirs"]), 2));
    let edits = apply_text(&base, &prose(&base).replace("\"a\"", "\"mine\""), &flat, &STANDARD, 3).unwrap();
    assert_eq!(edits.len(), 1);
    flat.apply(edits);
    assert_eq!(without_uids(flat.read()), says(&["mine", "b", "theirs"]));
}

#[test]
fn a_change_to_the_text_of_a_function_is_a_small_edit() {
    let text = "function f() { log(1); if (true) { log(2); } } function g(a) { return a; }";
    let flat = stored(&decompile(&format!("{text}{}", sentence("", "true", "f();")), &STANDARD).unwrap());
    for (from, to) in [("log(2)", "log(3)"), ("g(a)", "g(a, b)"), ("log(1);", "")] {
        let (mut flat, typed) = (flat.clone(), prose(&flat.read()).replace(from, to));
        let edits = apply_text(&flat.read(), &typed, &flat, &STANDARD, 2).unwrap();
        assert_eq!(edits.len(), 1, "{edits:?}");
        flat.apply(edits);
        assert_eq!(Ok(prose(&flat.read())), Source::Prose(&typed).format());
    }
}
