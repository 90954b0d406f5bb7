use proptest::prelude::*;
use prose_lang::flat::{Diff, Fate};
use prose_lang::*;
use serde_json::{Value as Json, json};

use crate::generate::Random;
use crate::support::*;

fn say(uid: &str, what: Json) -> Json {
    json!({ "uid": uid, "category": "text", "id": "say", "inputs": { "1": what } })
}

fn row(uid: &str, blocks: &[&str]) -> Json {
    json!({ "uid": uid, "then": blocks.iter().map(|uid| say(uid, json!(1))).collect::<Vec<_>>() })
}

/// Each line as `number uid: blocks`, with `+`, `-` or `>` before what was added, removed or moved.
fn outline(old: Json, new: Json) -> Vec<String> {
    let diff = Diff::between(&script(old), &script(new));
    let show = |uid: &Option<String>| {
        let uid = uid.as_deref().unwrap();
        format!(
            "{}{uid}",
            diff.marks.get(uid).and_then(|mark| mark.fate).map_or("", |it| ["+", "-", ">"][it as usize])
        )
    };
    let line = |line: &flat::Line| {
        let Loose::Sentence(sentence) = &line.item else { panic!() };
        let blocks: Vec<_> = sentence.then.iter().map(|block| show(&block.uid)).collect();
        format!("{} {}: {}", line.number, show(&sentence.uid), blocks.join(" "))
    };
    diff.lines.iter().map(line).collect()
}

#[test]
fn what_is_removed_is_shown_where_it_stood_and_only_the_fewest_have_moved() {
    assert_eq!(
        outline(
            json!([row("s", &["a", "b", "c", "d", "e"]), row("t", &["f", "g"]), row("u", &[])]),
            json!([row("s", &["e", "a", "c", "x", "d"]), row("u", &[]), row("v", &["y", "g"])]),
        ),
        ["1 s: >e a -b c +x d", " -t: f >g", "2 u: ", "3 +v: y >g"],
    );
    assert_eq!(
        outline(
            json!([{ "uid": "s", "sentences": [row("t", &[]), row("u", &[])] }, row("v", &[])]),
            json!([{ "uid": "v", "sentences": [row("u", &[])] }]),
        ),
        [" -s: ", " -t: ", "1 v: ", "1.1 >u: "],
    );
}

#[test]
fn a_mark_keeps_what_a_slot_or_a_field_held() {
    let inner = say("i", json!(2));
    let marks = |old: &Json, new: &Json| {
        let version = |input: &Json| script(json!([{ "uid": "s", "then": [say("b", input.clone())] }]));
        json!(Diff::between(&version(old), &version(new)).marks)
    };
    let alone = |fate| json!({ "fate": fate, "changed": false, "was": {} });
    assert_eq!(marks(&json!(1), &json!("1")), json!({ "b": { "changed": true, "was": { "1": 1 } } }));
    assert_eq!(
        marks(&json!(1), &inner),
        json!({ "b": { "changed": false, "was": { "1": 1 } }, "i": alone("added") })
    );
    assert_eq!(
        marks(&inner, &json!(1)),
        json!({ "b": { "changed": false, "was": { "1": inner } }, "i": alone("removed") })
    );
    let (old, new) = (json!([{ "uid": "s", "name": "A" }]), json!([{ "uid": "s", "disabled": true }]));
    assert_eq!(
        json!(Diff::between(&script(old), &script(new)).marks["s"].was),
        json!({ "name": "A", "disabled": null })
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn two_versions_have_marks_exactly_when_they_differ(seed: u64) {
        let mut random = Random(seed);
        let old = random.tangle().read();
        prop_assert!(Diff::between(&old, &old).marks.is_empty());
        let new = random.tangle().read();
        let mut diff = Diff::between(&old, &new);
        diff.hide_unchanged();
        prop_assert_eq!(diff.lines.is_empty(), old == new);
        let mut present = Vec::new();
        new.walk(|node| present.extend(node.uid()));
        for (uid, mark) in &diff.marks {
            prop_assert_eq!(mark.fate == Some(Fate::Removed), !present.contains(&uid.as_str()));
        }
    }
}
