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
