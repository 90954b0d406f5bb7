use prose_stage::limits::*;
use prose_stage::{Ending, Game};
use serde_json::json;

use crate::support::*;

#[test]
fn a_runaway_script_stops_the_game_and_says_why() {
    let cases = [
        (on("", "", "spawn('thing');"), "“theirs.prose” keeps making objects."),
        (
            on("started(), told('x')", "", "tell_all('x'); tell_all('x');"),
            "“theirs.prose” is sending a storm of messages.",
        ),
        (on("", "", "while (true) {}"), "“theirs.prose” was stopped. This takes too many steps."),
        (
            on("started(), bumped_any()", "count_of('thing') < 3000", "spawn('thing');"),
            "Too many objects are bumping",
        ),
        (
            on("", "count_of('thing') < 4000", "spawn('thing');") + &on("", "", "nearest(self, 'thing');"),
            "looking for each other",
        ),
        (
            on("started()", "", "for (var i = 0; i < 9000; i++) tell(self, 'm');")
                + &on(
                    "told('m')",
                    "",
                    &format!("if (time() < 0) {{ {} }}", "wbadd(self, 'n', 1);".repeat(5000)),
                ),
            "too many steps",
        ),
        (
            on(
                "",
                "",
                "var s = 's'; for (var i = 0; i < 19; i++) s = join(s, s); for (var j = 0; j < 300; j++) nearest(self, s);",
            ),
            "too many steps",
        ),
    ];
    for (script, expected) in cases {
        let mut game = Game::new(plan(json!([{ "prefab": "thing" }]), "", &script), 1, None);
        let ending = game.run(40).screen().ending.clone();
        assert!(
            matches!(&ending, Some(Ending::Stopped { why }) if why.contains(expected)),
            "{expected} {ending:?}"
        );
        assert!(game.objects().count() <= MAX_OBJECTS);
    }
}

#[test]
fn a_big_prefab_is_not_copied_into_every_object() {
    let mut plan = (*plan(json!(vec![json!({ "prefab": "thing" }); 300]), "", "")).clone();
    plan.layout.prefabs.get_mut("thing").unwrap().label = Some("x".repeat(60_000));
    assert_eq!(plan.homes()["theirs.prose"].len(), 2);
    let still = plan.picture(None).screen.unwrap();
    let ending = Game::new(plan.into(), 1, None).screen().ending.clone();
    assert_eq!(still.ending, ending);
    assert!(matches!(ending, Some(Ending::Stopped { why }) if why.contains("prefabs that hold so much")));
}

#[test]
fn a_frame_stays_small_whatever_a_script_writes() {
    let flood = "var long = 'é'; for (var i = 0; i < 12; i++) long = join(long, long);
        for (var j = 0; j < 100; j++) { var text = join(j, long); say(self, text); log(text); play_sound(text); show_value(text, text); }";
    let frame = alone(&on("", "", flood)).run(2).frame();
    assert_eq!([frame.log.len(), frame.sounds.len()], [MAX_NEWS; 2]);
    assert_eq!(frame.looks[0].looks.speech.chars().count(), MAX_WORDS_CHARS);
    assert_eq!(frame.screen.unwrap().displays.len(), MAX_DISPLAYS);
}

#[test]
fn extreme_numbers_never_spoil_a_place() {
    let objects = json!([{ "name": "me", "x": 1e300, "width": -4, "height": 1e300 }, { "prefab": "wall", "width": 1e9 }]);
    let own = "place(self, -1e308, 1e308); set_size(self, 1e308); turn(self, 'left', 1e308); launch(self, 1e308, -1e308); bounce(self); stop(self);";
    let mut game = game(objects, &on("", "", own));
    assert_eq!(game.run(5).spot(), (-MAX_DISTANCE, MAX_DISTANCE));
    assert!(game.named("me").heading.is_finite() && game.faults().is_empty());
}
