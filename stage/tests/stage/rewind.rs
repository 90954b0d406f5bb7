//! Going back through a run, and replaying its inputs.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prose_lang::Project;
use prose_stage::Plan;
use prose_stage::limits::MAX_REWIND_TICKS;
use prose_stage::run::Setup;
use serde_json::{Value, json};

use crate::support::*;

static EXAMPLES: LazyLock<[Arc<Plan>; 4]> = LazyLock::new(|| {
    ["coin-cave", "key-quest", "rock-race", "lava-leap"].map(|name| {
        let files = read_folder(&resource("examples").join(name));
        Plan::of(&Project::from_files(&files, &standard()).unwrap()).into()
    })
});

const KEYS: [&str; 6] = ["left", "right", "up", "down", "space", "1"];

fn debugged(plan: Arc<Plan>, seed: u64) -> Table {
    let script = plan.programs[0].key.clone();
    let mut table = Table::new(plan, Setup { seed, ..Setup::default() }, &[""]);
    table.inspect(1, &script, &[]);
    table
}

fn rewind(table: &mut Table, tick: u64) -> &mut Table {
    table.send(1, json!({ "type": "rewind", "tick": tick })).beats(1)
}

fn timeline(table: &mut Table) -> [u64; 3] {
    let report = table.beats(6).heard(None, "timeline");
    ["start", "now", "end"].map(|key| report["timeline"][key].as_u64().unwrap())
}

/// All that the scripts hold, and all that is shown.
fn state(table: &Table) -> String {
    let game = table.run.game();
    format!(
        "{} {:?} {:?} {:?}",
        game.runtime.save(),
        game.objects().collect::<Vec<_>>(),
        game.screen(),
        game.faults()
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    /// The game to compare with has no debugger, and so records nothing.
    #[test]
    fn a_rewind_without_an_edit_gives_the_same_game(
        example in 0..4usize,
        seed: u64,
        presses in prop::collection::vec((0..=KEYS.len(), any::<bool>(), 0..14usize), 20..40),
        stops in prop::collection::vec(any::<prop::sample::Index>(), 1..5),
    ) {
        let plan = &EXAMPLES[example];
        let mut plain = Table::new(plan.clone(), Setup { seed, ..Setup::default() }, &[""]);
        let mut table = debugged(plan.clone(), seed);
        let mut states = vec![state(&plain)];
        for (key, down, ticks) in presses {
            let input = match KEYS.get(key) {
                Some(key) => json!({ "input": "key", "key": key, "down": down }),
                None => json!({ "input": "pointer", "x": 0, "y": -(ticks as f64) / 3.0, "down": down }),
            };
            let command = json!({ "type": "input", "input": input });
            table.send(1, command.clone()).beats(ticks);
            plain.send(1, command);
            states.extend((0..ticks).map(|_| state(plain.beats(1))));
        }
        let end = plain.ticks() as usize;
        for stop in stops {
            let tick = stop.index(end);
            prop_assert_eq!(&state(rewind(&mut table, tick as u64)), &states[tick]);
            // Keys that are pressed meanwhile change nothing.
            table.pause(1, false).key("left", true).key("space", true);
            for expected in states[tick + 1..=end].iter().take(40) {
                prop_assert_eq!(&state(table.beats(1)), expected);
            }
        }
        prop_assert_eq!(&state(rewind(&mut table, u64::MAX)), &states[end]);
    }
}

fn walker(way: &str) -> Arc<Plan> {
    plan(json!([{ "name": "me" }]), &on("", "key_held('a')", &format!("move(self, '{way}', 6);")), "")
}

/// It walks two steps to the right in the ticks 41 to 60, of 100.
fn walked() -> Table {
    let mut table = debugged(walker("right"), 1);
    table.beats(40).key("a", true).beats(20).key("a", false).beats(40);
    table
}

fn spot(table: &Table) -> (f64, f64) {
    table.run.game().spot()
}

#[test]
fn the_same_inputs_play_out_differently_after_an_edit() {
    let mut table = walked();
    assert_eq!(spot(rewind(&mut table, 50)), (1.0, 0.0));
    table.edit(walker("up")).pause(1, false).beats(70);
    assert_eq!((table.ticks(), spot(&table)), (100, (1.0, 1.0)));
    assert_eq!(table.status()["pause_cause"], "replayed");

    assert_eq!(spot(rewind(&mut table, 45)), (0.5, 0.0), "what came before the edit is as it was");
    assert_eq!(table.heard(Some(1), "insight")["insight"]["sentences"], json!([]));
    assert_eq!(spot(rewind(&mut table, 55)), (0.5, 1.0), "going forward again runs the edit");
    rewind(&mut table, 0).pause(1, false).beats(1);
    assert_eq!(spot(rewind(&mut table, 100)), (0.0, 2.0), "what is played runs the newest scripts");
}

#[test]
fn taking_over_drops_the_rest_and_lets_go_of_the_recorded_keys() {
    let mut table = walked();
    rewind(&mut table, 50).send(1, json!({ "type": "take_over" })).beats(10).pause(1, true);
    assert_eq!((timeline(&mut table), spot(&table)), ([0, 60, 60], (1.0, 0.0)));
    table.key("a", true).pause(1, false).beats(10);
    assert_eq!(spot(&table), (2.0, 0.0));
}

#[test]
fn a_game_that_has_ended_can_be_rewound_and_a_restart_forgets_it() {
    let own = on("key_pressed('a')", "", "while (true) {}");
    let mut table = debugged(plan(json!([{ "name": "me" }]), &own, ""), 1);
    assert!(table.beats(10).key("a", true).beats(10).run.game().screen().ending.is_some());
    let game = rewind(&mut table, 10).run.game();
    assert_eq!((&game.screen().ending, game.faults()), (&None, &[][..]));
    table.send(1, json!({ "type": "restart" })).beats(3).pause(1, true);
    assert_eq!(timeline(&mut table), [0, 3, 3]);
}

#[test]
fn only_the_last_minute_is_kept() {
    let mut table = debugged(walker("up"), 1);
    let end = MAX_REWIND_TICKS + 100;
    table.beats(end as usize);
    assert_eq!(timeline(rewind(&mut table, 0)), [100, 100, end]);
}

/// Each edit needs a snapshot, and each of these holds about 4 MB of text.
#[test]
fn a_game_whose_snapshots_outgrow_the_memory_keeps_less() {
    let fill = "var text = 'x'; for (var i = 0; i < 12; i += 1) text = join(text, text);
                for (var i = 0; i < 1000; i += 1) wbset(self, join('k', i), join(text, i));";
    let heavy = || plan(json!([{ "name": "me" }]), &on("started()", "", fill), "");
    let mut table = debugged(heavy(), 1);
    for _ in 0..20 {
        table.beats(1).edit(heavy());
    }
    assert_eq!(table.run.game().faults(), []);
    let [start, now, end] = timeline(rewind(&mut table, 0));
    assert!(start == now && (8..=12).contains(&(end - start)), "{start} {now} {end}");
}

#[test]
fn a_remote_run_records_nothing() {
    let mut table = Table::new(walker("up"), Setup { is_remote: true, ..Setup::default() }, &[""]);
    assert_eq!(rewind(table.inspect(1, "own.prose", &[]).beats(10), 0).ticks(), 11);
    assert_eq!(table.heard(None, "timeline"), Value::Null);
}
