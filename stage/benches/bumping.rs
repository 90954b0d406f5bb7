//! The time of a tick in which every object flies about, bounces, and counts its bumps.

use std::time::Instant;

use prose_lang::Project;
use prose_stage::{Game, Plan};
use serde_json::json;

const BALL: &str = r#"
    sentence Start: { events: started(); then: { launch(self, random(0, 359), 4); } }
    sentence Bump: { events: bumped_any(); then: { wbadd(world, "bumps", 1); bounce(self); } }
    sentence Edge: { events: hit_edge(); then: { bounce(self); } }"#;
const TICKS: usize = 300;

/// One object in twenty is a wall, and a tenth of the scene is covered, whatever the count.
fn game(count: usize) -> Game {
    let across = (count as f64).sqrt().ceil() as usize;
    let place = |index: usize| (index as f64 + 0.5 - across as f64 / 2.0) * 3.0;
    let objects: Vec<_> = (0..count)
        .map(|at| match (place(at % across), place(at / across), at % 20) {
            (x, y, 0) => json!({ "x": x, "y": y, "width": 4, "look": "box", "solid": true }),
            (x, y, _) => json!({ "x": x, "y": y, "scripts": ["ball.prose"] }),
        })
        .collect();
    let files = [
        ("project.json", json!({ "scenes": [{ "id": "one", "name": "One" }] }).to_string()),
        (
            "scenes/one.json",
            json!({ "width": across * 3, "height": across * 3, "objects": objects }).to_string(),
        ),
        ("text/ball.prose", BALL.into()),
    ];
    let files = files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
    Game::new(Plan::of(&Project::from_files(&files, &[]).unwrap()).into(), 1, None)
}

fn main() {
    for count in [50, 500, 5_000, 10_000] {
        let mut game = game(count);
        let time = |_| {
            let start = Instant::now();
            game.tick();
            start.elapsed().as_secs_f64()
        };
        let mut times: Vec<_> = (0..TICKS).map(time).collect();
        times.sort_by(f64::total_cmp);
        let bumps = game.runtime.get(prose_runtime::Board::World, "bumps");
        assert!(bumps.is_true() && game.screen().ending.is_none() && game.objects().count() == count);
        let median = times[TICKS / 2];
        let each = median * 1e9 / count as f64;
        println!("{count} objects: {:.3} ms a tick, {each:.0} ns an object, {bumps} bumps", median * 1e3);
    }
}
