//! The example games, played to their ends with nothing but keys and clicks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use prose_lang::{Project, check_folder};
use prose_stage::{Ending, Game, Input, Object, Plan};

use crate::support::*;

pub fn start(name: &str, seed: u64) -> Game {
    let project = Project::from_files(&read_folder(&resource("examples").join(name)), &standard()).unwrap();
    Game::new(Plan::of(&project).into(), seed, None)
}

#[test]
fn a_still_picture_is_what_the_game_starts_with() {
    for example in std::fs::read_dir(resource("examples")).unwrap().map(Result::unwrap) {
        let plan = start(example.file_name().to_str().unwrap(), 1).plan().clone();
        let scenes = plan.data.scenes.iter().map(|scene| Some(&*scene.id));
        for scene in scenes.chain([None, Some("deleted")]) {
            let mut start = Game::new(plan.clone(), 1, scene).picture();
            // Only a game has touch controls.
            start.screen.as_mut().unwrap().keys.clear();
            assert_eq!(plan.picture(scene), start, "{example:?} {scene:?}");
        }
    }
}

/// Lets `player` choose keys every few ticks, until `is_done` or for three minutes of the game's time.
fn play(game: &mut Game, player: impl Fn(&Game) -> Vec<&'static str>, is_done: impl Fn(&Game) -> bool) {
    while !is_done(game) && game.screen().ending.is_none() && game.ticks() < 180 * 60 {
        let held = player(game);
        for key in ["left", "right", "up", "down", "space"] {
            game.key(key, held.contains(&key));
        }
        game.run(4);
    }
    assert_eq!(game.faults(), []);
}

/// The first move of the cheapest way to a goal, over half steps, where the ground near a danger costs more.
fn seek(
    game: &Game,
    is_goal: impl Fn(&Object) -> bool,
    is_danger: impl Fn(&Object) -> bool,
) -> Vec<&'static str> {
    const WIDTH: usize = 49;
    let cell =
        |it: &Object| ((it.y + 9.0) * 2.0).round() as usize * WIDTH + ((it.x + 12.0) * 2.0).round() as usize;
    let mut costs = vec![Some(1); WIDTH * 37];
    for object in game.objects().filter(|it| it.looks.solid || is_danger(it)) {
        let margin = if object.looks.solid { 0.6 } else { 2.0 };
        let range = |middle: f64, side: f64, last: usize| {
            ((middle - side / 2.0 - margin) * 2.0).ceil() as usize
                ..=last.min(((middle + side / 2.0 + margin) * 2.0) as usize)
        };
        for y in range(object.y + 9.0, object.looks.height, 36) {
            for x in range(object.x + 12.0, object.looks.width, WIDTH - 1) {
                let distance = (x as f64 / 2.0 - 12.0 - object.x).hypot(y as f64 / 2.0 - 9.0 - object.y);
                let cost = &mut costs[y * WIDTH + x];
                *cost =
                    cost.filter(|_| !object.looks.solid).map(|cost| cost + (25.0 * (2.7 - distance)) as u32);
            }
        }
    }
    let me = cell(&game.named("player"));
    let mut queue: BinaryHeap<_> =
        game.objects().filter(is_goal).map(|goal| Reverse((0, cell(&goal), ""))).collect();
    while let Some(Reverse((total, at, key))) = queue.pop() {
        if at == me {
            return vec![key];
        }
        if let Some(cost) = costs[at].take() {
            let next = [(at + 1, "left"), (at - 1, "right"), (at + WIDTH, "down"), (at - WIDTH, "up")];
            queue.extend(next.map(|(next, key)| Reverse((total + cost, next, key))));
        }
    }
    Vec::new()
}

fn collect_coins(game: &Game) -> Vec<&'static str> {
    seek(game, |it| matches!(it.prefab, Some("coin" | "star")), |it| it.looks.color == "red")
}

#[test]
fn the_examples_are_clean_and_need_no_code_blocks() {
    for name in
        ["starter", "coin-cave", "key-quest", "rock-race", "snake", "shop", "tower-defence", "lava-leap"]
    {
        let files = read_folder(&resource("examples").join(name));
        for file in check_folder(&files, &standard()) {
            assert_eq!(file.diagnostics, [], "{name}/{}", file.path);
            assert!(!file.text.contains("\"id\": \"code"), "{name}/{}", file.path);
        }
    }
}

#[test]
fn coin_cave_is_won_by_collecting_every_coin() {
    let mut game = start("coin-cave", 1);
    play(&mut game, collect_coins, |game| game.screen().scene == "victory");
    assert_eq!(game.screen().scene, "victory", "after {} ticks", game.ticks());
    assert!(game.run(30).objects().any(|object| object.looks.label.contains(" points in ")));
    assert_eq!(game.key("enter", true).run(1).screen().ending, Some(Ending::Win));
}

#[test]
fn in_coin_cave_ghosts_take_one_life_every_two_seconds_at_most() {
    let mut game = start("coin-cave", 1);
    let mut hits = Vec::new();
    for lives in [2.0, 1.0, 0.0] {
        let chase = |game: &Game| seek(game, |it| it.prefab == Some("ghost"), |_| false);
        play(&mut game, chase, |game| game.runtime.get(game.named("player").id, "lives") == lives.into());
        hits.push(game.ticks());
    }
    assert!(hits[1] - hits[0] >= 116 && hits[2] - hits[1] >= 116, "{hits:?}");
    assert_eq!(game.screen().ending, Some(Ending::Loss));
}

#[test]
fn key_quest_leads_from_its_menu_through_both_levels() {
    let mut game = start("key-quest", 1);
    game.input(0, &Input::Pointer { x: -4.0, y: -3.0, down: true });
    assert_eq!(game.run(1).screen().scene, "garden");
    let explore = |game: &Game| {
        let is_prize = |it: &Object| matches!(it.prefab, Some("key" | "gem"));
        let any_left = game.objects().any(|it| is_prize(&it));
        let is_goal = |it: &Object| if any_left { is_prize(it) } else { it.prefab == Some("door") };
        seek(game, is_goal, |it| game.runtime.get(it.id, "hurts").is_true())
    };
    play(&mut game, explore, |_| false);
    let screen = game.screen();
    assert_eq!(
        (&*screen.scene, &screen.ending, &*screen.banner),
        ("castle", &Some(Ending::Win), "6 of 6 gems")
    );
}

fn shoot_rocks(game: &Game) -> Vec<&'static str> {
    let me = game.named("you");
    let targets = game.objects().filter(|it| matches!(it.prefab, Some("rock" | "pebble")));
    let nearest =
        targets.map(|it| (it.x - me.x, it.y - me.y)).min_by(|a, b| a.0.hypot(a.1).total_cmp(&b.0.hypot(b.1)));
    let turn = nearest
        .map_or(0.0, |(x, y)| (y.atan2(x).to_degrees() - me.heading + 180.0).rem_euclid(360.0) - 180.0);
    [("left", turn > 9.0), ("right", turn < -9.0), ("space", true)]
        .into_iter()
        .filter(|it| it.1)
        .map(|it| it.0)
        .collect()
}

#[test]
fn rock_race_goes_to_whoever_shoots_better() {
    let mut game = start("rock-race", 1);
    play(&mut game, shoot_rocks, |_| false);
    assert_eq!(game.screen().ending, Some(Ending::Win), "{:?}", game.screen());

    let mut game = start("rock-race", 1);
    play(&mut game, |_| Vec::new(), |_| false);
    assert_eq!((&game.screen().ending, &*game.screen().displays[0].1), (&Some(Ending::Loss), "0"));
}

#[derive(Debug, Clone, Copy)]
enum Step {
    /// Runs to an x, and stands there.
    Run(f64),
    Leap(f64),
    /// Runs until it is at an x, even in the air.
    Pass(f64),
    /// Stands until the lift is at an x.
    Await(f64),
}

fn follow(game: &mut Game, route: &[Step]) {
    let scene = game.screen().scene.clone();
    let x_of = |game: &Game, prefab| game.objects().find(|it| it.prefab == Some(prefab)).unwrap().x;
    let stands = |game: &Game| {
        let hero = game.objects().find(|it| it.prefab == Some("hero")).unwrap();
        game.runtime.get(hero.id, "can jump") == (game.runtime.time() + 0.1).into()
    };
    for step in route {
        game.key("up", matches!(step, Step::Leap(_))).key("up", false).run(2);
        let deadline = game.ticks() + 600;
        while game.screen().scene == scene && game.screen().ending.is_none() {
            let (Step::Run(x) | Step::Leap(x) | Step::Pass(x) | Step::Await(x)) = *step;
            let way = x - x_of(game, if let Step::Await(_) = step { "lift" } else { "hero" });
            let steers = way.abs() > 0.15 && !matches!(step, Step::Await(_));
            game.key("left", steers && way < 0.0).key("right", steers && way > 0.0);
            if way.abs() <= 0.15 && (matches!(step, Step::Pass(_)) || stands(game)) {
                break;
            }
            assert!(game.run(1).ticks() < deadline, "stuck at {step:?} in {scene}");
        }
    }
    assert_eq!(game.faults(), []);
}

#[test]
fn lava_leap_is_won_by_climbing_and_lost_by_standing_still() {
    use Step::*;
    #[rustfmt::skip]
    let cavern = [
        Run(-4.2), Leap(0.8), Pass(10.6), Run(7.0), Run(5.0), Leap(1.5), Leap(-2.5), Leap(-7.0), Run(-8.0), Leap(-10.75),
        Run(-9.8), Await(-5.0), Leap(-6.3), Await(1.8), Leap(6.5), Run(10.5),
    ];
    #[rustfmt::skip]
    let chimney = [
        Run(-5.2), Leap(-1.0), Leap(3.5), Leap(8.0), Leap(10.75), Run(9.8), Leap(6.0), Leap(1.5), Run(-2.3), Await(-7.0),
        Leap(-6.3), Await(-9.0), Leap(-11.0), Leap(-6.7), Leap(-2.0), Leap(2.3), Run(10.5),
    ];
    let mut game = start("lava-leap", 1);
    follow(game.run(5), &cavern);
    assert_eq!(game.screen().scene, "chimney");
    follow(game.run(5), &chimney);
    assert_eq!(game.screen().ending, Some(Ending::Win), "{:?}", game.screen());

    let mut game = start("lava-leap", 1);
    follow(game.run(5), &cavern);
    assert_eq!(game.run(3600).screen().ending, Some(Ending::Loss));
}

#[test]
fn the_same_seed_and_keys_give_the_same_game() {
    let picture = |seed| {
        let mut game = start("rock-race", seed);
        play(&mut game, shoot_rocks, |game| game.ticks() >= 600);
        game.picture()
    };
    assert_eq!(picture(5), picture(5));
    assert_ne!(picture(5), picture(6));
}
