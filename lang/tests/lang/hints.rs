//! Hints that need only the script itself.

use prose_lang::*;
use serde_json::{Value as Json, json};

use crate::b;
use crate::support::*;

fn hints(text: &str) -> Vec<String> {
    let compiled = Source::Prose(text).compile(&STANDARD, None);
    assert!(!compiled.has_errors(), "{:?}", compiled.diagnostics);
    compiled.diagnostics.into_iter().map(|hint| hint.code).collect()
}

/// The script after the fix of its first hint.
fn fixed(sentences: Json) -> Script {
    let mut flat = stored(&script(sentences));
    let mut compiled = compile(&flat.read(), &STANDARD, None);
    compiled.add_fixes(&flat);
    flat.apply(compiled.diagnostics.remove(0).fix.unwrap().edits);
    assert_eq!(compile(&flat.read(), &STANDARD, None).diagnostics, []);
    without_uids(flat.read())
}

#[test]
fn conditions_whose_answer_never_changes() {
    let hp = r#"wbget(self, "hp")"#;
    for (when, expected) in [
        ("1 + 1 < 3".into(), &["always-true"][..]),
        ("chance(5) and \"a\" == \"b\"".into(), &["always-false"]),
        ("chance(5) or not false".into(), &["always-true"]),
        (format!("{hp} < {hp}"), &["always-false"]),
        (format!("{hp} < 1 and chance(5) and {hp} > 5"), &["always-false"]),
        (format!("{hp} > 1 and {hp} < 2"), &[]),
        (format!("{hp} >= 1 and {hp} <= 1"), &[]),
        ("random(1, 6) == random(1, 6)".into(), &[]),
        ("true".to_owned(), &[]),
    ] {
        assert_eq!(hints(&sentence("", &when, "hide(self);")), expected, "{when}");
    }
}

#[test]
fn text_that_looks_like_a_number() {
    let set =
        |value: Json| json!([{ "when": [b!("events.started")], "then": [b!("wb.wbset", "gold", value)] }]);
    let found = |value| compile(&script(set(value)), &STANDARD, None).diagnostics;
    for text in ["1,000", "5", " -0.5", "1.000.000", "1,00,0", "1 000", "1e999", "٣"] {
        assert_eq!(codes(&found(json!(text))), ["looks-like-number"], "{text}");
    }
    for value in
        [json!(1000), json!("level 1"), json!("..."), json!("inf"), json!(""), b!("text.text", "1,000")]
    {
        assert_eq!(found(value), []);
    }
    assert!(found(json!("1,500"))[0].hint.as_ref().unwrap().contains("1500 or 1.5"));
    assert_eq!(fixed(set(json!("1,000"))), script(set(json!(1000))));
    assert_eq!(fixed(set(json!("5"))), script(set(json!(5))));

    let wait = |value: Json| json!([{ "then": [b!("logic.wait", value)] }]);
    assert_eq!(fixed(wait(json!("-1,000"))), script(wait(json!(-1000))));

    assert!(found(json!("1.125"))[0].hint.as_ref().unwrap().contains("1125 or 1,125"));
    assert_eq!(fixed(set(json!("1.000"))), script(set(json!(1000))));
    assert_eq!(fixed(wait(json!("10.000"))), script(wait(json!(10000))));
    for value in [json!(1.125), json!("0.125"), json!("1.5"), json!("1000.125"), json!("1.5e3")] {
        assert_eq!(compile(&script(wait(value)), &STANDARD, None).diagnostics, []);
    }
}

#[test]
fn one_shot_actions_on_every_tick() {
    for (events, when, then, count) in [
        ("", "key_held(\"a\")", "play_sound(\"x\"); spawn(\"y\");", 2),
        ("", "true", "on_start; spawn(\"y\"); on_update; spawn(\"y\");", 1),
        ("", "true", "on_end; spawn(\"y\");", 0),
        ("clicked()", "true", "spawn(\"y\");", 0),
        ("", "true", "spawn(\"y\"); wait(1);", 0),
        ("", "count_of(\"y\") < 5", "spawn(\"y\");", 0),
        ("", "touching(\"y\")", "play_sound(\"x\"); remove(it);", 0),
        ("", "time() >= wbget(self, \"t\")", "spawn(\"y\"); wbset(self, \"t\", time() + 1);", 0),
    ] {
        assert_eq!(hints(&sentence(events, when, then)), vec!["every-tick"; count], "{when} {then}");
    }
}

#[test]
fn values_of_the_wrong_type_or_from_nowhere() {
    for (events, then, expected) in [
        ("started()", "say(self, \"Score: \" + 1);", &["type-mismatch"][..]),
        ("started()", "say(self, time() == \"5\");", &["type-mismatch"]),
        ("started()", "tell(\"door\", \"open\");", &["type-mismatch"]),
        ("started()", "say(self, 1 / 0);", &["divide-by-zero"]),
        ("started()", "var x = 1; x == 2;", &["unused-value"]),
        ("started()", "remove(it);", &["no-it"]),
        ("", "on_start; spawn(\"y\"); on_end; remove(it); on_update; hide(it);", &["no-it"]),
        ("started()", "remove(self); spawn(\"y\"); place(it, x_of(self), 0); wait(1);", &["after-remove"; 2]),
        ("started()", "spawn(\"y\"); remove(it);", &[]),
        ("started()", "say(self, [1] + 1); say(self, sorted(3));", &["type-mismatch"; 2]),
        ("started()", "var a = [1]; appended(a, 2);", &["unused-value"]),
        ("started()", "var a = [1]; say(self, a[0]); say(self, a[1]);", &["index-zero"]),
        ("started()", "say(self, letter_of(\"a\"));", &["wrong-count"]),
        ("bumped_any()", "say(it, message_value());", &["no-message"]),
        ("told(\"x\")", "say(it, message_value());", &[]),
    ] {
        assert_eq!(hints(&sentence(events, "true", then)), expected, "{then}");
    }
}

#[test]
fn empty_and_duplicate_sentences() {
    let (hide, idle) = (sentence("", "true", "hide(self);"), sentence("", "chance(5)", "on_start;"));
    assert_eq!(hints(&format!("{hide}{idle}{hide}")), ["empty-sentence", "duplicate-sentence"]);
    assert_eq!(
        hints(&format!(
            "{idle}{}",
            hide.replace(": { ", ": { otherwise;")
                .replace("otherwise;return", "return")
                .replace("otherwise;hide", "hide")
        )),
        [""; 0]
    );
}

#[test]
fn a_fix_removes_its_hint_and_changes_nothing_else() {
    let (sound, walk, held) = (b!("audio.play_sound", "x"), b!("movement.move"), b!("events.key_held"));
    assert_eq!(
        fixed(json!([{ "when": [held], "then": [walk, sound, sound, walk] }])),
        script(
            json!([{ "when": [held], "then": [walk, b!("logic.on_start"), sound, sound, b!("logic.on_update"), walk] }])
        ),
    );
    let plain = json!({ "when": [held], "then": [walk] });
    for sentences in [
        json!([plain, plain]),
        json!([plain, {}]),
        json!([{ "when": [held, b!("logic.less", 1, 2)], "then": [walk] }]),
    ] {
        assert_eq!(fixed(sentences), script(json!([plain])));
    }
}

#[test]
fn a_sentence_that_makes_the_next_one_true() {
    let step = |event: &str, from: u8, then: &str| {
        sentence(event, &format!("wbget(self, \"line\") == {from}"), then)
    };
    let (next, wait) = ("wbadd(self, \"line\", 1);", "wait(1); wbadd(self, \"line\", 1);");
    for (first, second, count) in [
        (step("clicked()", 0, next), step("clicked()", 1, next), 1),
        (step("clicked()", 0, "wbset(self, \"line\", 5);"), step("clicked()", 5, next), 1),
        (step("clicked()", 1, next), step("clicked()", 0, next), 0),
        (step("clicked()", 0, next), step("clicked()", 2, next), 0),
        (step("clicked()", 0, next), step("started()", 1, next), 0),
        (step("clicked()", 0, wait), step("clicked()", 1, next), 0),
    ] {
        assert_eq!(hints(&format!("{first}{second}")), vec!["cascade"; count], "{first}{second}");
    }

    let on = b!("wb.wbget", "on");
    let switch = |otherwise: bool| {
        json!([
            { "when": [b!("events.clicked"), on], "then": [b!("wb.wbset", "on", false)] },
            { "otherwise": otherwise, "when": [b!("events.clicked"), b!("logic.not", on)], "then": [b!("wb.wbset", "on", true)] },
        ])
    };
    assert_eq!(fixed(switch(false)), script(switch(true)));
}

/// The text after the fix of its only hint.
fn retyped(text: &str, code: &str) -> String {
    let found = Source::Prose(text).compile(&STANDARD, None).diagnostics;
    assert_eq!(codes(&found), [code]);
    let mut text = text.to_owned();
    text.replace_range(
        found[0].span.unwrap().range(),
        found[0].fix.as_ref().unwrap().replacement.as_ref().unwrap(),
    );
    assert_eq!(hints(&text), [""; 0]);
    text
}

#[test]
fn an_exact_comparison_with_what_changes_by_fractions() {
    for (when, then, count) in [
        ("time() - 1 == 3", "hide(self);", 1),
        ("round(time()) == 3", "hide(self);", 0),
        ("x_of(self) == 3", "move(self, \"left\", 1);", 1),
        ("x_of(self) == 3", "place(self, 1, 1);", 0),
    ] {
        assert_eq!(hints(&sentence("", when, then)), vec!["exact-fraction"; count], "{when} {then}");
    }
    let at = |when| sentence("", when, "hide(self);");
    assert_eq!(retyped(&at("time() == 3"), "exact-fraction"), at("time() >= 3"));
}

#[test]
fn a_key_or_a_direction_that_does_not_exist() {
    let on = |key: &str| sentence(&format!("key_pressed(\"{key}\")"), "true", "hide(self);");
    for (typed, meant) in [("Space", "space"), ("ArrowLeft", "left"), ("spacebar", "space"), ("A", "a")] {
        assert_eq!(retyped(&on(typed), "unknown-choice"), on(meant));
    }
    let north = Source::Prose("move(self, \"north\", 1);").compile(&STANDARD, None).diagnostics;
    assert!(north[0].hint.as_ref().unwrap().starts_with("Use one of: ") && north[0].fix.is_none());
    assert_eq!(hints("set_color(self, \"#123456\"); move(self, join(\"u\", \"p\"), 1);"), [""; 0]);
    assert_eq!(hints("function move(a, b, c) {} move(self, \"north\", 1);"), [""; 0]);
}
