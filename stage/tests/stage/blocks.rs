//! What each call of the standard blocks does.

use prose_lang::bundle::Needs;
use prose_lang::{Category, Registry, Script, compile};
use prose_stage::*;
use serde_json::json;

use crate::support::*;

fn registry() -> Registry {
    Registry::new(standard().into_iter().map(|text| Category::parse(text).unwrap().into()).collect())
}

#[test]
fn a_block_that_creates_reads_its_slots_before_the_new_object_is_it() {
    let block = |category, id, inputs| json!({ "category": category, "id": id, "inputs": inputs });
    let cases = [
        ("spawn_at", json!({ "1": "thing", "2": "X", "3": "X" }), vec![(3.0, 3.0)]),
        ("spawn_many", json!({ "1": "X", "2": "thing" }), vec![(0.0, 0.0); 3]),
        ("shoot", json!({ "1": "thing", "2": "X" }), vec![(3.0, 0.0)]),
    ];
    let x_of_it = block("movement", "x", json!({ "1": "it" })).to_string();
    for (id, inputs, expected) in cases {
        let told = block("events", "told", json!({ "1": "go" }));
        let script = json!({ "sentences": [{ "when": [told], "then": [block("objects", id, inputs)] }] });
        let script = Script::parse(&script.to_string().replace("\"X\"", &x_of_it)).unwrap();
        let (own, theirs) = (
            compile(&script, &registry(), None).prose,
            on("started()", "creator != object('me')", "tell_all('go');"),
        );
        let objects = json!([{ "name": "me" }, { "prefab": "thing", "x": 3, "y": 7 }]);
        let mut game = Game::new(plan(objects, &own, &theirs), 1, None);
        let made: Vec<_> = game.run(61).objects().skip(2).map(|object| (object.x, object.y)).collect();
        assert_eq!(made, expected, "{own}");
    }
}

#[test]
fn the_stage_knows_every_call_that_a_standard_block_makes() {
    let (registry, mut all) = (registry(), Needs::default());
    for category in serde_json::to_value(&registry).unwrap()["categories"].as_array().unwrap() {
        for block in category["blocks"].as_array().unwrap() {
            let row = if block["event"] == true || block["argument"] == true { "when" } else { "then" };
            let block = json!({ "category": category["id"], "id": block["id"] });
            let script =
                Script::parse(&json!({ "format": 1, "sentences": [{ row: [block] }] }).to_string()).unwrap();
            let needs = Needs::of(&prose_lang::load(&compile(&script, &registry, None).prose).tree);
            all.events.extend(needs.events);
            all.functions.extend(needs.functions);
        }
    }
    // These only fill the slot in which people type a name of their own.
    assert!(all.events.remove("landed") && all.functions.remove("twice"));
    assert!(all.events.len() >= 7 && all.functions.len() >= 50, "{all:?}");
    let events = all.events.iter().map(|name| on(&format!("{name}()"), "", ""));
    let calls = all.functions.iter().map(|name| on("", "", &format!("{name}();")));
    assert_eq!(alone(&events.chain(calls).collect::<String>()).run(1).frame().log, [""; 0]);
}

#[test]
fn a_call_of_another_engine_is_logged_once_and_skipped() {
    let mut game = alone(&(on("", "", "rumble(3); wbadd(world, 'after', 1);") + &on("landed()", "", "")));
    let log = game.run(3).frame().log;
    assert_eq!(
        log,
        ["landed", "rumble"].map(|name| format!("The stage does not know {name}(), so it skips it."))
    );
    assert_eq!(game.world("after"), 3.0.into());
}

#[test]
fn each_way_of_moving_covers_its_speed_in_a_second() {
    let cases = [
        ("move(self, 'left', 5);", (-5.0, 0.0)),
        ("move(self, 'up', 2); move(self, 'right', 3);", (3.0, 2.0)),
        ("set_heading(self, 270); move_forward(self, 4);", (0.0, -4.0)),
        ("move_toward(self, nearest(self, 'thing'), 2.5);", (1.5, 2.0)),
        ("move_toward(self, nearest(self, 'thing'), 50);", (3.0, 4.0)),
        ("move_away(self, nearest(self, 'thing'), 5);", (-3.0, -4.0)),
        ("move_toward(self, nearest(self, 'wall'), 5);", (0.0, 0.0)),
        ("face(self, nearest(self, 'thing')); move_forward(self, 2.5);", (1.5, 2.0)),
        ("on_start; launch(self, 90, 6); wait(0.5); stop(self);", (0.0, 3.0)),
        ("on_start; launch(self, 90, 5); face_point(self, -1, 0);", (-5.0, 0.0)),
        ("place(self, 2, -1);", (2.0, -1.0)),
        ("go_to(self, nearest(self, 'thing'));", (3.0, 4.0)),
        ("move(self, 'right', 1e308);", (11.5, 0.0)),
    ];
    for (actions, expected) in cases {
        let mut game =
            game(json!([{ "name": "me" }, { "prefab": "thing", "x": 3, "y": 4 }]), &on("", "", actions));
        assert_eq!(game.run(60).spot(), expected, "{actions}");
        assert_eq!(game.faults(), []);
    }
    assert_eq!(alone(&on("", "", "turn(self, 'right', 90);")).run(60).named("me").heading.round(), 270.0);
}

#[test]
fn what_falls_lands_jumps_and_rides_on_a_moving_wall() {
    let falls = on("started()", "", "set_gravity(self, 40);")
        + &on("key_pressed('up')", "on_ground(self)", "jump(self, 15);")
        + &on(
            "",
            "",
            "wbset(world, 'grounded', on_ground(self)); wbset(world, 'speed', join(speed_x(self), speed_y(self)));",
        );
    let mut game = alone(&falls);
    game.run(10);
    assert_eq!((game.world("grounded"), game.world("speed")), (false.into(), "0-6".into()));
    assert_eq!((game.run(60).spot(), game.world("grounded")), ((0.0, -8.5), true.into()));
    assert_eq!(game.key("up", true).run(22).spot(), (0.0, -5.81));
    assert_eq!(game.key("up", false).key("up", true).run(30).spot(), (0.0, -8.5));

    // The wall is younger than its rider, rises, sinks, and at last gives way.
    let lift = on("", "", "move(self, 'right', 2); move(self, 'up', 3 - 6 * floor(time()));")
        + &on("key_pressed('a')", "", "set_solid(self, false);");
    let objects =
        json!([{ "name": "me", "y": 1 }, { "prefab": "thing", "solid": true, "look": "box", "width": 3 }]);
    let mut game = Game::new(plan(objects, &falls, &lift), 1, None);
    game.run(5);
    assert!((0..110).all(|_| game.run(1).world("grounded").is_true()));
    assert_eq!(game.world("speed"), "2-3".into());
    assert_eq!(game.key("a", true).run(60).spot().1, -8.5);
}

#[test]
fn what_falls_slides_down_walls_and_can_bounce_and_look_ahead() {
    let objects = json!([{ "name": "me" }, { "prefab": "wall", "x": 2, "y": -3, "height": 12 }]);
    let start = on("started()", "", "set_gravity(self, 40);");
    let ahead =
        on("", "", "move_forward(self, 6); wbset(world, 'wall', wall_at(x_of(self) + 0.6, y_of(self)));");
    let mut walker = game(objects.clone(), &(start.clone() + &ahead));
    assert_eq!(walker.run(2).world("wall"), false.into());
    assert_eq!((walker.run(40).spot(), walker.world("wall")), ((1.0, -8.5), true.into()));

    let mut patrol = game(objects, &(start.clone() + &ahead + &on("bumped('wall')", "", "bounce(self);")));
    assert_eq!(patrol.run(60).named("me").heading, 180.0);
    let mut ball = alone(&(start + &on("hit_edge()", "", "bounce(self);")));
    assert!(ball.run(78).spot().1.abs() < 1.0, "{:?}", ball.spot());
}

#[test]
fn keys_are_shared_and_a_quick_tap_is_not_lost() {
    let count = |events, when, key| on(events, when, &format!("wbadd(world, '{key}', 1);"));
    let mut game = alone(
        &[
            count("key_pressed('a')", "", "down"),
            count("key_released('a')", "", "up"),
            count("", "key_held('a')", "held"),
        ]
        .concat(),
    );
    let counts = |game: &Game| ["down", "held", "up"].map(|key| game.world(key).to_string()).join(" ");
    assert_eq!(counts(game.key("a", true).key("a", false).key("b", true).run(5)), "1 1 1");
    game.input(7, &Input::Key { key: "a".into(), down: true });
    assert_eq!(counts(game.key("a", true).run(2).key("a", false).run(2)), "3 5 1");
    game.input(7, &Input::LetGo);
    assert_eq!(counts(game.run(2)), "3 5 2");
    assert_eq!(game.screen().keys, ["a"]);
}

#[test]
fn a_click_goes_to_the_front_object_that_has_a_script() {
    let own = on("clicked()", "", "wbadd(world, 'me', 1);")
        + &on("pointer_pressed()", "pointer_held()", "wbset(world, 'at', join(pointer_x(), pointer_y()));");
    let objects =
        json!([{ "name": "me", "width": 4 }, { "prefab": "thing", "x": 1 }, { "look": "words", "width": 9 }]);
    let mut game = Game::new(plan(objects, &own, &on("clicked()", "", "wbadd(world, 'thing', 1);")), 1, None);
    for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (-1.2, 0.1), (5.0, 7.0)] {
        [true, false].into_iter().for_each(|down| game.input(0, &Input::Pointer { x, y, down }));
        game.tick();
    }
    assert_eq!(["me", "thing", "at"].map(|key| game.world(key)), [2.0.into(), 1.0.into(), "57".into()]);
}

#[test]
fn seeing_finds_the_nearest_that_no_wall_hides() {
    let objects = json!([
        { "name": "me" }, { "prefab": "wall", "x": 1.5, "height": 3 },
        { "prefab": "thing", "x": 3 }, { "prefab": "thing", "y": -4 }, { "prefab": "thing", "y": 6 },
    ]);
    let own = on("", "sees('thing', 7)", "wbset(world, 'seen', y_of(it));")
        + &on("", "sees('thing', 3.9)", "wbset(world, 'near', 1);")
        + &on("", "", "wbset(world, 'distance', distance(self, nearest(self, 'thing')));");
    let mut game = game(objects, &own);
    game.tick();
    assert_eq!(["seen", "near", "distance"].map(|key| game.world(key)), [-4.0, 0.0, 3.0].map(Into::into));
}

#[test]
fn a_spawned_object_starts_at_its_creator_and_bumps_once() {
    let own = on("started()", "", "place(self, -5, 0); spawn('thing'); launch(it, 0, 6);");
    let theirs = on("bumped('wall')", "", "wbadd(world, 'bumps', 1); wbset(world, 'x', x_of(self));")
        + &on("", "touching('wall')", "wbset(world, 'touched', is_a(it, 'wall'));");
    let mut game = Game::new(plan(json!([{ "name": "me" }, { "prefab": "wall" }]), &own, &theirs), 1, None);
    game.run(120);
    assert_eq!(
        ["bumps", "x", "touched"].map(|key| game.world(key)),
        [1.0.into(), (-1.0).into(), true.into()]
    );
}

#[test]
fn looks_words_and_sounds_reach_the_frame_once() {
    let always = "set_color(self, 'red'); set_size(self, 250); set_look(self, 'ghost'); set_label(self, 'A'); hide(self);
        show_value('Score', 3); show_banner('Go'); play_music('theme'); set_volume(40);";
    let once = "say_for(self, 'Hi', 0.5); play_sound('old'); stop_sounds(); play_sound('ding'); play_sound('ding'); log(7);";
    let mut game = alone(&(on("", "", always) + &on("started()", "", once)));
    assert_eq!(
        serde_json::to_value(game.run(1).frame()).unwrap(),
        json!({
            "screen": {
                "scene": "one", "width": 24.0, "height": 18.0, "background": "", "displays": [["Score", "3"]],
                "banner": "Go", "music": "theme", "volume": 0.4, "keys": [], "ending": null,
            },
            "looks": [{
                "id": 1, "look": "ghost", "color": "red", "width": 2.5, "height": 2.5, "label": "A", "speech": "Hi",
                "hidden": true, "solid": false,
            }],
            "moves": [1, 0, 0, 0], "sounds": ["", "ding"], "log": ["7"],
        })
    );
    assert!(game.run(29).frame().is_empty());
    assert_eq!(game.run(1).frame().looks[0].looks.speech, "");
}

#[test]
fn the_world_outlasts_a_scene_and_an_ending_stops_everything() {
    let own = on("started()", "", "wbadd(world, 'starts', 1); show_banner('One');")
        + &on("", "wbget(world, 'starts') < 3", "restart_scene();")
        + &on("", "wbget(world, 'starts') == 3", "go_to_scene('two');");
    let theirs = on("", "", "wbadd(world, 'ticks', 1);") + &on("every(0.5)", "", "end_game('loss');");
    let mut game = Game::new(plan(json!([{ "name": "me" }]), &own, &theirs), 1, None);
    let screen = game.run(100).screen().clone();
    assert_eq!(
        (&*screen.scene, screen.width, &*screen.banner, screen.ending),
        ("two", 10.0, "", Some(Ending::Loss))
    );
    assert_eq!(["starts", "ticks"].map(|key| game.world(key)), [3.0, 30.0].map(Into::into));
}

#[test]
fn without_scenes_each_script_gets_an_object() {
    let mut plan = (*plan(json!([]), &on("", "", "move(self, 'up', 6);"), "")).clone();
    plan.data.scenes.clear();
    let places: Vec<_> =
        Game::new(plan.into(), 1, None).run(10).objects().map(|it| (it.x, it.y.round())).collect();
    assert_eq!(places, [(0.0, 1.0)]);
}

#[test]
fn walls_are_known_as_they_are_within_a_tick() {
    let steps = ["spawn('wall'); place(it, 3, 0);", "place(it, 6, 0);", "set_solid(it, false);"];
    let build = steps.map(|step| format!("{step} log(join(wall_at(3, 0), wall_at(6, 0)));")).concat();
    assert_eq!(
        alone(&on("started()", "", &build)).run(1).frame().log,
        ["truefalse", "falsetrue", "falsefalse"]
    );
}

#[test]
fn no_gravity_ends_a_fall_and_turning_does_not_end_a_jump() {
    let mut climber = alone(&on("started()", "", "set_gravity(self, 10); wait(0.3); set_gravity(self, 0);"));
    assert_eq!(climber.run(30).spot(), climber.run(30).spot());
    assert_eq!(
        alone(&on("started()", "", "jump(self, 5); set_heading(self, 180);")).run(60).spot(),
        (-5.0, 0.0)
    );
}
