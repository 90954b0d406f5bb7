//! Walls, edges and bumping.

use proptest::prelude::*;
use prose_stage::Game;
use serde_json::json;

use crate::support::*;

#[test]
fn sliding_along_a_row_of_walls_never_catches_on_a_seam() {
    for look in ["box", "circle"] {
        let tiles = (-10..10).map(|x| json!({ "prefab": "wall", "x": x, "y": -1 }));
        let objects = tiles.chain([json!({ "name": "me", "x": -8, "look": look })]).collect();
        let mut game = game(objects, &on("", "", "move(self, 'down', 9); move(self, 'right', 7);"));
        assert_eq!(game.run(120).spot(), (6.0, 0.0), "{look}");
    }
}

#[test]
fn a_fast_bullet_hits_what_lies_in_its_path() {
    let objects =
        json!([{ "name": "me", "x": -11, "width": 0.2, "height": 0.2 }, { "prefab": "thing", "width": 0.2 }]);
    let own =
        on("started()", "", "launch(self, 0, 400);") + &on("bumped('thing')", "", "wbadd(world, 'hits', 1);");
    let mut game = game(objects, &own);
    assert_eq!(game.run(20).world("hits"), 1.0.into());
    assert_eq!(game.objects().count(), 1, "it has flown away");
}

#[test]
fn a_walker_stops_at_the_edge_and_reaches_it_once() {
    let own = on("", "", "move(self, 'right', 30);") + &on("hit_edge()", "", "wbadd(world, 'edges', 1);");
    let mut game = game(json!([{ "name": "me", "x": -20 }]), &own);
    assert_eq!((game.run(120).spot(), game.world("edges")), ((11.5, 0.0), 1.0.into()));
}

#[test]
fn a_bounce_off_a_neighbour_never_sends_a_ball_out_past_the_edge() {
    let objects = json!([{ "name": "me", "x": 11.45 }, { "prefab": "thing" }]);
    let own = on("started()", "", "launch(self, 0, 6); place(nearest(self, 'thing'), 10.7, 0);")
        + &on("hit_edge(), bumped('thing')", "", "bounce(self);");
    assert!(game(objects, &own).run(30).spot().0 < 11.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_ball_never_leaves_its_box_or_comes_to_rest(angle in 0..360, speed in 3..300, walled: bool) {
        let wall = |x, y, width, height| json!({ "prefab": "wall", "x": x, "y": y, "width": width, "height": height });
        let walls = [wall(5, 0, 0.1, 12.0), wall(-5, 0, 0.1, 12.0), wall(0, 5, 12.0, 0.1), wall(0, -5, 12.0, 0.1)];
        let objects = walls.into_iter().filter(|_| walled).chain([json!({ "name": "me" })]).collect();
        let own = on("started()", "", &format!("launch(self, {angle}, {speed});"))
            + &on("bumped('wall'), hit_edge()", "", "bounce(self);");
        let (mut game, reach) = (game(objects, &own), if walled { 4.46 } else { 11.51 + f64::from(speed) / 60.0 });
        for _ in 0..100 {
            let places: Vec<_> = (0..6).map(|_| game.run(1).spot()).collect();
            prop_assert!(places.iter().all(|(x, y)| x.abs().max(y.abs()) <= reach), "{places:?}");
            prop_assert!(places.iter().any(|place| *place != places[0]), "{places:?}");
        }
    }

    #[test]
    fn bumping_agrees_with_comparing_every_pair(
        boxes in prop::collection::vec((-40..40, -40..40, prop_oneof![9 => 1..8, 1 => 20..90], 1..8), 1..80),
    ) {
        let quarter = |number: i32| f64::from(number) / 4.0;
        let objects = boxes.iter().map(|&(x, y, width, height)| {
            json!({ "prefab": "thing", "look": "box", "x": quarter(x), "y": quarter(y), "width": quarter(width), "height": quarter(height) })
        });
        let mut game = Game::new(plan(objects.collect(), "", &on("bumped_any()", "", "wbadd(self, 'met', 1);")), 1, None);
        game.run(3);
        for (object, a) in game.objects().zip(&boxes) {
            let met = boxes.iter().filter(|b| 2 * (a.0 - b.0).abs() < a.2 + b.2 && 2 * (a.1 - b.1).abs() < a.3 + b.3);
            prop_assert_eq!(game.runtime.get(object.id, "met"), ((met.count() - 1) as f64).into());
        }
    }
}
