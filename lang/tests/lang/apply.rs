use proptest::prelude::*;
use prose_lang::*;
use serde_json::json;

use crate::b;
use crate::generate::{Random, as_blocks_lay_it_out};
use crate::support::*;

fn sample() -> Flat {
    let low = b!("logic.less", b!("wb.wbget", "hp"), " 3 ");
    let file = json!({
        "sentences": [
            { "when": [b!("logic.and", low, b!("math.chance")), b!("events.told", "hit")], "then": [b!("text.say", "ouch"), b!("text.say", b!("math.number", 7))] },
            { "disabled": true, "then": [b!("text.say", "asleep")] },
            { "then": [b!("functions.code", "log(1); log(2)"), b!("gone.block", "kept"), b!("movement.move")], "sentences": [{ "disabled": true }] },
        ],
        "loose": [b!("text.say", "spare")],
    });
    stored(&Script::parse(&file.to_string()).unwrap())
}

/// The edits for a change to the text of `base`, once they are made to `flat`.
fn edit(base: &Script, flat: &mut Flat, change: impl Fn(String) -> String) -> Vec<Edit> {
    let edits = apply_text(base, &change(prose(base)), flat, &STANDARD, 9).unwrap();
    flat.apply(edits.clone());
    edits
}

fn count(from: &str, to: &str) -> usize {
    let (base, mut flat) = (sample().read(), sample());
    assert!(prose(&base).contains(from));
    let edits = edit(&base, &mut flat, |text| text.replace(from, to));
    assert_eq!(Ok(prose(&flat.read())), Source::Prose(&prose(&base).replace(from, to)).format());
    assert_eq!((flat.read().loose, &flat.read().sentences[1]), (base.loose, &base.sentences[1]));
    edits.len()
}

#[test]
fn a_small_change_to_the_text_is_a_small_edit() {
    assert_eq!(count("\t", "  "), 0);
    assert_eq!(count("\"ouch\"", "\"ow\""), 1);
    assert_eq!(count("< 3", "< 4"), 1);
    assert_eq!(count("\"right\"", "\"up\""), 1);
    assert_eq!(count("say(self, 7);", ""), 1);
    assert_eq!(count("say(self, 7);", "say(self, 7); on_start;"), 2);
    assert_eq!(count("Sentence3", "Walk"), 1);
    assert_eq!(count("sentence Sentence3", "// why\nsentence Sentence3"), 1);
    assert_eq!(
        count(
            "log(1);\n\t\tlog(2);\n\t\tmissing_block(\"gone.block\");",
            "missing_block(\"gone.block\"); log(1); log(2);"
        ),
        1
    );
}

#[test]
fn a_sentence_typed_above_the_others_leaves_them_alone() {
    let (base, mut flat) = (sample().read(), sample());
    edit(&base, &mut flat, |text| "sentence Sentence1: { then: { hide(self); } }\n".to_owned() + &text);
    let now = flat.read();
    assert_eq!((&now.sentences[1..], &now.sentences[0].name), (&base.sentences[..], &None));
}

#[test]
fn what_others_did_meanwhile_is_kept() {
    let (base, mut flat) = (sample().read(), sample());
    let mut theirs = base.clone();
    theirs.sentences[0].then.remove(1);
    theirs.sentences[0].then.push(Block::of_kind("objects.hide"));
    theirs.sentences[2].then[2].set_input(2, Input::Value(9.0.into()));
    theirs.sentences.swap(0, 2);
    flat.apply(flat.edits_to(&theirs, 3));
    let expected = prose(&flat.read()).replace("ouch", "ow").replace("right", "up");
    assert_eq!(edit(&base, &mut flat, |text| text.replace("ouch", "ow").replace("right", "up")).len(), 2);
    assert_eq!(prose(&flat.read()), expected);
}

#[test]
fn deleting_a_sentence_sends_what_the_author_never_saw_to_the_tray() {
    let (base, mut flat) = (sample().read(), sample());
    let mut theirs = base.clone();
    theirs.sentences[2].then.push(Block::of_kind("objects.hide"));
    flat.apply(flat.edits_to(&theirs, 3));
    edit(&base, &mut flat, |text| text[..text.find("sentence Sentence3").unwrap()].into());
    let now = flat.read();
    let tray: Vec<_> = now.children().skip(2).map(|(_, node)| node.kind()).collect();
    assert_eq!(tray, ["text.say", "objects.hide", "sentence"]);
}

#[test]
fn text_that_would_lose_something_is_refused() {
    let flat = sample();
    let refusal =
        |text: String| apply_text(&flat.read(), &text, &flat, &STANDARD, 1).unwrap_err().remove(0).code;
    assert_eq!(refusal(prose(&flat.read()).replace(");", ";")), "syntax");
    assert_eq!(
        refusal(prose(&flat.read()).replace("\"ouch\"", "missing_block(\"gone.block\")")),
        "unknown-block"
    );
}

#[test]
fn an_otherwise_under_a_disabled_sentence_stays_hidden_or_goes() {
    let named = |name, otherwise| json!({ "name": name, "otherwise": otherwise });
    let mut flat = stored(&script(
        json!([named("A", false), { "disabled": true }, named("B", true), named("C", false), named("D", false)]),
    ));
    let (base, text) = (flat.read(), prose(&flat.read()));
    assert_eq!(edit(&base, &mut flat, |text| text), []);
    let typed = text.replace("B:\n{", "B: { otherwise;");
    assert_eq!(codes(&apply_text(&base, &typed, &flat, &STANDARD, 1).unwrap_err()), ["misplaced"]);

    let parts: Vec<_> = text.trim_end().split("\n\n").collect();
    let moved = [0, 2, 3, 1].map(|at| parts[at]).join("\n\n") + "\n";
    edit(&base, &mut flat, |_| moved.clone());
    assert_eq!(prose(&flat.read()), moved);
}

#[test]
fn text_is_not_applied_to_a_script_that_makes_too_much() {
    let twice = json!({ "name": "x", "argument": true, "content": [{ "type": "ANY", "id": 1 }], "output": "$1 * $1" });
    let doubled = (0..20).fold(json!("x".repeat(10_000)), |inner, _| b!("game.twice", inner));
    let flat = stored(&script(json!([{ "when": [doubled] }])));
    let refusal =
        apply_text(&flat.read(), "", &flat, &with_blocks(json!({ "twice": twice })), 1).unwrap_err();
    assert_eq!(codes(&refusal), ["too-large"]);
}

/// Sentences are renumbered.
fn gist(text: &str) -> Vec<String> {
    as_blocks_lay_it_out(text)
        .lines()
        .filter(|line| !line.contains("sentence Sentence"))
        .map(Into::into)
        .collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn handwriting_can_take_the_place_of_other_handwriting(seed: u64) {
        let mut random = Random(seed);
        let mut flat = stored(&decompile(&random.handwriting(), &STANDARD).unwrap());
        let text = Source::Prose(&random.handwriting()).format().unwrap();
        edit(&flat.read(), &mut flat, |_| text.clone());
        prop_assert_eq!(gist(&prose(&flat.read())).join("\n"), gist(&text).join("\n"));
    }

    #[test]
    fn the_script_ends_up_saying_what_the_text_says(seed: u64) {
        let mut random = Random(seed);
        let mut flat = stored(&random.script(&STANDARD));
        let base = flat.read();
        prop_assert_eq!(edit(&base, &mut flat, |text| text), []);

        let mut goal = base.clone();
        for _ in 0..3 {
            random.disturb(&mut goal.sentences, &STANDARD);
        }
        let text = prose(&goal);
        match apply_text(&base, &text, &flat, &STANDARD, 9) {
            Ok(edits) => flat.apply(edits),
            Err(refusal) => {
                prop_assert!(refusal[0].message.contains("under a sentence that is switched off"));
                return Err(TestCaseError::reject("refused"));
            }
        }
        let now = flat.read();
        prop_assert_eq!(gist(&prose(&now)).join("\n"), gist(&text).join("\n"));
        prop_assert_eq!(&now.loose[..base.loose.len()], &base.loose[..]);
        prop_assert!(base.sentences.iter().filter(|it| it.disabled).all(|it| now.sentences.contains(it)));
    }
}
