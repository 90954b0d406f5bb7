//! The examples that are built on lists, played to their ends with nothing but keys and clicks.

use prose_stage::{Ending, Game, Input};

use crate::examples::start;
use crate::support::*;

fn click(game: &mut Game, (x, y): (f64, f64)) {
    for down in [true, false] {
        game.input(0, &Input::Pointer { x, y, down });
        game.run(2);
    }
}

fn places(game: &Game, prefab: &str) -> Vec<(f64, f64)> {
    game.objects().filter(|it| it.prefab == Some(prefab)).map(|it| (it.x, it.y)).collect()
}

/// Turns, and waits until the snake has crawled one step.
fn crawl(game: &mut Game, key: &str) {
    let head = |game: &Game| (game.named("snake").x, game.named("snake").y);
    let before = head(game.key(key, true).key(key, false));
    while head(game) == before && game.screen().ending.is_none() {
        game.run(1);
    }
    assert_eq!(game.faults(), []);
}

#[test]
fn the_snake_grows_by_eating_and_dies_on_its_tail() {
    let mut game = start("snake", 1);
    (0..7).for_each(|_| crawl(&mut game, "right"));
    assert_eq!(places(&game, "segment"), [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0)]);
    for key in ["right", "right", "up", "left"] {
        crawl(&mut game, key);
    }
    assert_eq!(places(&game, "segment"), [(3.0, 0.0), (4.0, 0.0), (5.0, 0.0), (5.0, 1.0)]);
    crawl(&mut game, "down");
    assert_eq!(game.screen().ending, Some(Ending::Loss));
}

#[test]
fn the_shop_is_won_with_just_what_the_keeper_wants() {
    let mut game = start("shop", 1);
    let wares = places(game.run(3), "ware");
    let has = |game: &Game, key| game.runtime.get(game.named("keeper").id, key).into_owned();
    click(&mut game, wares[3]);
    click(&mut game, wares[1]);
    assert_eq!(has(&game, "gold"), 3.0.into(), "the key was too dear");
    assert_eq!(has(game.key("space", true).run(2), "gold"), 10.0.into());
    (0..9).for_each(|_| click(&mut game, (0.0, -5.0)));
    wares[..3].iter().for_each(|ware| click(&mut game, *ware));
    assert_eq!((game.faults(), &game.screen().ending), (&[][..], &Some(Ending::Win)));
}

#[test]
fn the_waves_are_beaten_with_towers_and_not_without() {
    for (builds, ending) in [(true, Ending::Win), (false, Ending::Loss)] {
        let mut game = start("tower-defence", 1);
        while game.run(30).screen().ending.is_none() && game.ticks() < 300 * 60 {
            if let Some(&plot) = places(&game, "plot").first().filter(|_| builds) {
                click(&mut game, plot);
            }
        }
        assert_eq!((game.faults(), &game.screen().ending), (&[][..], &Some(ending)));
    }
}
