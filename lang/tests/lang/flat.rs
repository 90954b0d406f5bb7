use proptest::prelude::*;
use prose_lang::*;
use serde_json::json;

use crate::b;
use crate::generate::Random;
use crate::support::*;

fn says(words: &[&str]) -> Script {
    script(json!([{ "then": words.iter().map(|word| b!("text.say", word)).collect::<Vec<_>>() }]))
}

/// What the editor's `fractional-indexing` accepts.
fn is_order_key(key: &str) -> bool {
    let head = key.as_bytes()[0];
    let whole = 2 + usize::from(if head.is_ascii_lowercase() { head - b'a' } else { b'Z' - head });
    key.get(whole..).is_some_and(|fraction| !fraction.ends_with('0'))
}

#[test]
fn a_small_change_to_a_file_without_uids_is_a_small_edit() {
    let flat = stored(&says(&["a", "b", "c", "d"]));
    let count = |words| flat.edits_to(&says(words), 2).len();
    assert_eq!(count(&["a", "b", "c", "d"]), 0);
    assert_eq!(count(&["a", "B", "c", "d"]), 1);
    assert_eq!(count(&["d", "a", "b", "c"]), 1);
    assert_eq!(count(&["a", "c", "d"]), 1);
    assert_eq!(count(&["a", "b", "new", "c", "d"]), 3);
}

#[test]
fn a_block_keeps_its_id_when_it_moves_to_another_sentence_or_into_a_slot() {
    let get = b!("wb.wbget", "hp");
    let flat = stored(&script(json!([{ "when": [get] }, { "name": "B", "then": [b!("text.say")] }])));
    let edits = flat.edits_to(&script(json!([{}, { "name": "B", "then": [b!("text.say", get)] }])), 2);
    assert!(matches!(&edits[..], [Edit::SetPlace { .. }]), "{edits:?}");
}

#[test]
fn zero_and_minus_zero_are_different_values() {
    let wait = |seconds: f64| script(json!([{ "then": [b!("logic.wait", seconds)] }]));
    assert_eq!(stored(&wait(0.0)).edits_to(&wait(-0.0), 2).len(), 1);
}

#[test]
fn removing_a_sentence_trashes_only_the_sentence() {
    let flat = stored(&says(&["a", "b"]));
    let id = flat.read().sentences[0].uid.clone().unwrap();
    assert_eq!(flat.edits_to(&Script::default(), 2), [Edit::SetPlace { id, place: "trash||".into() }]);
}

#[test]
fn bringing_back_a_sentence_places_only_the_sentence() {
    let mut flat = stored(&says(&["a", "b"]));
    let before = flat.read();
    flat.apply(flat.edits_to(&Script::default(), 2));
    assert_eq!(flat.trashed_sentences(), before.sentences);
    assert!(matches!(&flat.edits_to(&before, 2)[..], [Edit::SetPlace { .. }]));
}

#[test]
fn inserting_between_equal_keys_rekeys_one_neighbour() {
    let mut flat = stored(&says(&["a", "b", "c"]));
    flat.places.values_mut().for_each(|place| *place = place.replace("|then|a1", "|then|a0"));
    let mut goal = flat.read();
    goal.sentences[0].then.insert(1, Block::of_kind("logic.on_start"));
    let edits = flat.edits_to(&goal, 2);
    assert_eq!(edits.len(), 3, "{edits:?}");
    flat.apply(edits);
    assert_eq!(without_uids(flat.read()), without_uids(goal));
}

#[test]
fn order_keys_stay_valid_and_short_wherever_blocks_are_inserted() {
    let (mut flat, mut random) = (stored(&says(&[])), Random(1));
    for round in 0..60 {
        let mut goal = flat.read();
        let row = &mut goal.sentences[0].then;
        let at = [0, row.len(), random.below(row.len() + 1)][round % 3];
        let count = random.pick(&[1, 2, 40]);
        row.splice(at..at, vec![Block::of_kind("logic.on_start"); count]);
        let edits = flat.edits_to(&goal, round as u64);
        assert_eq!(edits.len(), count * 2);
        flat.apply(edits);
        let row = flat.read().sentences.remove(0).then;
        assert!(
            goal.sentences[0]
                .then
                .iter()
                .zip(row)
                .all(|(goal, got)| goal.uid.is_none() || goal.uid == got.uid)
        );
    }
    let keys = flat.places.values().map(|place| place.rsplit('|').next().unwrap());
    keys.for_each(|key| assert!(is_order_key(key) && key.len() < 16, "{key}"));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_maps_can_be_made_to_read_as_any_script(seed: u64) {
        let mut random = Random(seed);
        let (mut flat, mut goal) = (random.tangle(), random.tangle().read());
        prop_assert_eq!(flat.edits_to(&flat.read(), seed), []);
        let mut partly = flat.clone();
        flat.apply(flat.edits_to(&goal, seed));
        prop_assert_eq!(&flat.read(), &goal);

        goal.walk_uids(|uid| drop(uid.take_if(|_| random.one_in(2))));
        partly.apply(partly.edits_to(&goal, seed));
        prop_assert_eq!(partly.edits_to(&goal, seed), []);
        prop_assert_eq!(without_uids(partly.read()), without_uids(goal));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_script_survives_the_maps_and_the_file(seed: u64) {
        let mut random = Random(seed);
        let (mut flat, goal) = (stored(&random.script(&STANDARD)), random.script(&STANDARD));
        flat.apply(flat.edits_to(&goal, seed));
        prop_assert_eq!(flat.edits_to(&goal, seed), []);
        let file = flat.read().to_json();
        prop_assert_eq!(&Script::parse(&file).unwrap().to_json(), &file);
        prop_assert_eq!(without_uids(flat.read()), goal);
    }
}

#[test]
fn a_sentence_without_a_uid_gets_the_same_one_wherever_it_stands() {
    let uids = |sentences| {
        let mut flat = Flat::default();
        flat.apply(Flat::first_edits(&script(sentences)));
        flat.read().sentences.into_iter().map(|sentence| sentence.uid).collect::<Vec<_>>()
    };
    let saying = |text| json!({ "then": [b!("text.say", text)] });
    let before = uids(json!([saying("a"), saying("a"), { "name": "Walk" }]));
    let after = uids(
        json!([saying("new"), saying("a"), saying("a"), { "name": "Walk", "then": [b!("movement.move")] }]),
    );
    assert_eq!(after[1..], before);
    assert_ne!(before[0], before[1]);
}
