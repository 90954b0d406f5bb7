//! Edits that reach a running game, and seeing why sentences fire.

use prose_stage::{Game, Inspector};
use serde_json::json;

use crate::support::*;

#[test]
fn an_edit_changes_only_what_was_edited() {
    let start =
        on("started()", "", "wbadd(world, 'starts', 1); remove(nearest(self, 'wall')); spawn('thing');");
    let objects =
        |me, more: &[serde_json::Value]| [&[me, json!({ "prefab": "wall", "y": 5 })], more].concat().into();
    let before =
        objects(json!({ "name": "me", "whiteboard": { "hp": 3, "speed": 6 } }), &[json!({ "y": -5 })]);
    let own = |way| {
        start.clone()
            + &on("", "", &format!("move(self, '{way}', wbget(self, 'speed')); wbadd(self, 'hp', 1);"))
    };
    let mut game = game(before, &own("right"));
    game.run(10).frame();

    let me = json!({ "name": "me", "color": "red", "whiteboard": { "hp": 3, "speed": 12 } });
    let after = objects(me, &[json!({ "uid": "new", "x": 7 })]);
    game.reload(plan(after, &own("up"), &on("", "", "wbadd(world, 'theirs', 1);")));
    let frame = game.run(10).frame();
    assert_eq!((game.spot(), &*game.named("me").looks.color), ((1.0, 2.0), "red"));
    assert_eq!(game.runtime.get(game.named("me").id, "hp"), 23.0.into());
    assert_eq!(["starts", "theirs"].map(|key| game.world(key)), [1.0, 10.0].map(Into::into));
    assert_eq!(game.objects().map(|object| object.id).collect::<Vec<_>>(), [1, 4, 5]);
    assert_eq!(frame.gone, [3]);
}

#[test]
fn a_fault_is_kept_until_its_script_changes() {
    let objects = || json!([{ "name": "me" }]);
    let broken = on("", "", "move(self, 'sideways', 1);");
    let mut game = game(objects(), &broken);
    game.run(5).reload(plan(objects(), &broken, &on("", "", "")));
    let [fault] = game.faults() else { panic!("{:?}", game.faults()) };
    assert_eq!(
        (&*fault.message, fault.count),
        ("“sideways” is not a direction. Use left, right, up or down.", 5)
    );
    game.reload(plan(objects(), "", ""));
    assert_eq!(game.run(1).faults(), []);
}

#[test]
fn an_inspector_shows_what_fired_and_which_condition_was_false() {
    let own = on("key_pressed('a')", "", "wbset(self, 'friend', self); wbset(world, 'third', 1 / 3);")
        + &on("key_pressed('a')", "wbget(self, 'hp') < 1", "");
    let mut game = game(json!([{ "prefab": "thing" }, { "name": "me", "whiteboard": { "hp": 3 } }]), &own);
    let mut inspector = Inspector::default();
    inspector.look_at("own.prose".into(), None);
    let mut report = |game: &mut Game| {
        (0..5).for_each(|_| game.tick_for(vec![&mut inspector]));
        serde_json::to_value(inspector.report(game)).unwrap()
    };
    let insight = report(game.key("a", true));
    assert_eq!(insight["objects"], json!([{ "id": 2, "title": "ME", "has_script": true }]));
    assert_eq!(
        insight["whiteboard"],
        json!([{ "key": "friend", "value": "ME" }, { "key": "hp", "value": "3" }])
    );
    assert_eq!(insight["world"], json!([{ "key": "third", "value": "0.333" }]));
    assert_eq!(insight["sentences"][0]["fired"], true);
    let later = report(&mut game);
    assert_eq!(later["sentences"][0]["fired"], false);
    assert_eq!(later["sentences"][1]["values"], json!(["3", "1"]));
    assert_eq!(later["sentences"][1]["is_past"], true);
}
