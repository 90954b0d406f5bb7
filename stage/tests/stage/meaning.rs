//! Games that do what a beginner means.

use prose_runtime::Value;
use prose_stage::Game;
use serde_json::json;

use crate::support::*;

#[test]
fn boxes_side_by_side_or_corner_to_corner_do_not_bump() {
    for (prefab, x, y, bumps) in [
        ("thing", 1.0, 0.0, 0.0),
        ("thing", 1.0, 1.0, 0.0),
        ("wall", 1.0, 0.0, 0.0),
        ("wall", 1.0, 1.0, 0.0),
        ("thing", 0.99, 0.0, 1.0),
    ] {
        let objects =
            json!([{ "name": "me", "look": "box" }, { "prefab": prefab, "look": "box", "x": x, "y": y }]);
        let mut game = game(objects, &on("bumped_any()", "", "wbadd(world, 'bumps', 1);"));
        assert_eq!(game.run(5).world("bumps"), bumps.into(), "{prefab} at {x}, {y}");
    }
}

#[test]
fn moving_into_a_wall_is_one_bump() {
    let objects = json!([{ "name": "me", "look": "box" }, { "prefab": "wall", "x": 1 }]);
    let own = on("", "", "move(self, 'right', 3);") + &on("bumped('wall')", "", "wbadd(world, 'bumps', 1);");
    assert_eq!(game(objects, &own).run(30).world("bumps"), 1.0.into());
}

#[test]
fn what_removed_itself_on_a_bump_can_be_read_in_either_order() {
    let (shot, creep) =
        (json!({ "prefab": "thing", "x": 0.5, "whiteboard": { "damage": 2 } }), json!({ "name": "me" }));
    let own = on("bumped('thing')", "", "wbset(world, 'read', [wbget(it, 'damage'), x_of(it)]);");
    for objects in [json!([shot, creep]), json!([creep, shot])] {
        let mut game = Game::new(plan(objects, &own, &on("bumped_any()", "", "remove(self);")), 1, None);
        assert_eq!(game.run(3).world("read"), Value::List(vec![2.0.into(), 0.5.into()]));
        assert_eq!(game.objects().count(), 1);
    }
}

#[test]
fn two_heroes_cannot_both_take_one_coin() {
    let objects =
        json!([{ "prefab": "thing", "x": -0.7 }, { "prefab": "thing", "x": 0.7 }, { "name": "me" }]);
    let hero = on("bumped_any()", "", "remove(it); wbadd(world, 'score', 1);");
    assert_eq!(Game::new(plan(objects, "", &hero), 1, None).run(3).world("score"), 1.0.into());
}

#[test]
fn a_coin_made_at_the_start_counts_before_anyone_can_win() {
    let own =
        on("", "count_of('thing') < 1", "wbset(world, 'won', 1);") + &on("started()", "", "spawn('thing');");
    assert_eq!(alone(&own).run(3).world("won"), 0.0.into());
}

#[test]
fn keys_pressed_within_one_tick_come_in_order() {
    let mut game = alone(&on(
        "key_pressed('a'), key_pressed('o'), key_pressed('t')",
        "",
        "wbappend(world, 'typed', event_value(1));",
    ));
    for key in ["t", "o", "o", "a"] {
        game.key(key, true).key(key, false);
    }
    assert_eq!(game.run(1).world("typed"), Value::List(["t", "o", "o", "a"].map(Value::from).into()));
}

#[test]
fn a_starting_whiteboard_holds_a_list_of_tables() {
    let objects = json!([{ "name": "me", "whiteboard": { "waves": [{ "size": 3 }, { "size": 5 }] } }]);
    let own =
        on("started()", "", "for (var wave in wbget(self, 'waves')) wbadd(world, 'creeps', wave['size']);");
    assert_eq!(game(objects, &own).run(1).world("creeps"), 8.0.into());
}
