//! The control of a run: what the debugger says, and what one player does to the others.

use prose_stage::run::Setup;
use serde_json::{Value, json};

use crate::support::*;

fn table(own: &str) -> Table {
    let setup = Setup { is_remote: true, ..Setup::default() };
    Table::new(plan(json!([{ "name": "me" }]), own, ""), setup, &["Ada", "Bo"])
}

fn pause_of(table: &mut Table) -> Value {
    let status = table.beats(6).status();
    json!([status["pause_cause"], status["paused_by"]])
}

#[test]
fn the_values_of_an_old_event_are_forgotten_after_an_edit_and_a_restart() {
    let own = |limit: u8| on("key_pressed('a')", &format!("wbget(self, 'hp') > {limit}"), "");
    let edited = |limit, theirs: &str| plan(json!([{ "name": "me" }]), &own(limit), theirs);
    let values = |table: &mut Table| {
        table.beats(6).heard(Some(1), "insight")["insight"]["sentences"][0]["values"].take()
    };
    let mut table = table(&own(5));
    table.inspect(1, "own.prose", &[]).key("a", true);
    assert_eq!(values(&mut table), json!(["0", "5"]));
    assert_eq!(
        values(table.edit(edited(5, &on("", "", "")))),
        json!(["0", "5"]),
        "another script was edited"
    );
    assert_eq!(values(table.edit(edited(7, ""))), json!([]));
    assert_eq!(values(table.key("a", false).key("a", true)), json!(["0", "7"]));
    assert_eq!(values(table.send(1, json!({ "type": "restart" }))), json!([]));
}

#[test]
fn slow_motion_is_named_and_leaves_with_its_player() {
    let mut table = table("");
    let status = table.send(1, json!({ "type": "slow", "times": 4 })).beats(6).status();
    assert_eq!((&status["slowed"], &status["slowed_by"]), (&json!(4), &json!("Ada")));
    table.run.leave(1);
    let before = table.ticks();
    assert_eq!(table.beats(6).ticks(), before + 6);
    assert_eq!(table.status()["slowed_by"], Value::Null);
}

#[test]
fn a_breakpoint_is_named_and_ends_when_another_player_carries_on_or_its_own_leaves() {
    let mut table = table(&on("", "", ""));
    assert_eq!(pause_of(table.inspect(1, "own.prose", &["S"])), json!(["breakpoint", "Ada"]));
    assert_eq!(pause_of(table.pause(1, false)), json!(["breakpoint", "Ada"]));
    assert_eq!(pause_of(table.pause(2, false)), json!([null, null]));
    assert_eq!(table.heard(Some(1), "breakpoint_cleared")["by"], "Bo");

    assert_eq!(pause_of(table.inspect(1, "own.prose", &["S"])), json!(["breakpoint", "Ada"]));
    table.run.leave(1);
    assert_eq!(pause_of(&mut table), json!([null, null]));
}

#[test]
fn a_held_player_cannot_move_the_game_and_keeps_their_own_pause() {
    let hold = |paused| json!({ "type": "hold", "paused": paused, "muted": false });
    let mut table = table("");
    table.beats(3).send(1, hold(true));
    for command in ["step", "restart"] {
        table.send(1, json!({ "type": command }));
    }
    assert_eq!(pause_of(table.pause(1, false)), json!(["teacher", "Ada"]));
    assert_eq!(table.ticks(), 3);
    assert_eq!(pause_of(table.pause(1, true).send(1, hold(false))), json!(["player", "Ada"]));
    assert_eq!(pause_of(table.send(1, hold(true)).pause(2, false)), json!([null, null]), "Bo is not held");
}
