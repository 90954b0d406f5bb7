//! Every budget, at its edge and past it.

use prose_runtime::FaultKind::*;
use prose_runtime::*;

use crate::support::Run;

fn with(then: &str, objects: u64, limit: impl Fn(&mut Budgets)) -> Run {
    let functions = "function down(n) { if (n > 1) down(n - 1); } function split() { split(); split(); }";
    let mut run = Run::new(&format!("{functions} sentence A: {{ then: {{ {then} }} }}"), objects);
    limit(run.runtime.budgets_mut());
    run
}

/// `N` in the actions may be `most`, tick after tick, but no more.
fn edge(then: &str, most: usize, kind: FaultKind, limit: impl Fn(&mut Budgets)) {
    let mut at = with(&then.replace('N', &most.to_string()), 1, &limit);
    assert_eq!((at.tick(), at.tick()), (vec![], vec![]), "{then}");
    assert_eq!(with(&then.replace('N', &(most + 1).to_string()), 1, &limit).tick(), [kind], "{then}");
}

#[test]
fn depth_messages_spawns_and_text() {
    edge("down(N);", Budgets::default().depth, Depth, |_| {});
    edge("down(N);", 100_000, Depth, |budgets| budgets.depth = 100_000);
    edge(r#"for (var i = 0; i < N; i++) tell(self, "m");"#, 50, Messages, |budgets| budgets.messages = 50);
    edge(r#"for (var i = 0; i < N; i++) spawn("p");"#, 50, Objects, |budgets| budgets.spawns = 50);
    edge(r#"while (wbget(self, "n") < N) { spawn("p"); wbadd(self, "n", 1); }"#, 49, Objects, |budgets| {
        budgets.objects = 50
    });
    edge(r#"var t = ""; for (var i = 0; i < N; i++) t = join(t, "x");"#, 50, Memory, |budgets| {
        budgets.text = 50
    });
}

#[test]
fn a_message_to_many_counts_for_each() {
    assert_eq!(with(r#"tell_all("m");"#, 10, |budgets| budgets.messages = 100).tick(), []);
    assert_eq!(with(r#"tell_all("m");"#, 10, |budgets| budgets.messages = 99).tick(), [Messages]);
}

#[test]
fn objects_that_are_spawned_before_a_message_arrives_count_too() {
    let (tell, spawn) = (r#"tell_every("p", "m");"#, r#"spawn("p");"#);
    for then in [tell.repeat(9) + &spawn.repeat(9), spawn.repeat(9) + &tell.repeat(9)] {
        assert_eq!(with(&then, 1, |budgets| budgets.messages = 90).tick(), []);
        assert_eq!(with(&then, 1, |budgets| budgets.messages = 80).tick(), [Messages]);
    }
}

#[test]
fn steps() {
    let then = "for (var i = 0; i < 1000; i++) down(3);";
    let mut free = with(then, 1, |_| {});
    free.tick();
    let steps = free.runtime.steps();
    assert_eq!(with(then, 2, |budgets| budgets.steps = steps).tick(), []);
    assert_eq!(with(then, 2, |budgets| budgets.steps = steps - 1).tick(), [Steps]);
    assert_eq!(with(then, 2, |budgets| budgets.steps_per_tick = 2 * steps).tick(), []);
    assert_eq!(with(then, 2, |budgets| budgets.steps_per_tick = 2 * steps - 1).tick(), [Steps]);
    assert_eq!(with("split();", 1, |budgets| (budgets.steps, budgets.depth) = (1000, 1000)).tick(), [Steps]);
}

#[test]
fn runaways_share_one_budget_and_leave_room_for_small_loops() {
    let prose =
        "sentence A: { then: { while (true) {} } } sentence B: { then: { for (var i = 0; i < 9; i++) {} } }";
    let mut run = Run::new(prose, 100);
    *run.runtime.budgets_mut() = Budgets { steps: 10_000, steps_per_tick: 30_000, ..Budgets::default() };
    assert_eq!((run.tick(), run.runtime.faults()[0].count), (vec![Steps], 100));
    assert!(run.runtime.steps() < 30_000 + 101 * Budgets::LAST_STEPS);
}

#[test]
fn events_under_events_cannot_multiply_for_ever() {
    let mut run = Run::new(&(r#"sentence A: { events: told("m"); "#.repeat(30) + &"}".repeat(30)), 1);
    run.runtime.budgets_mut().steps_per_tick = 100_000;
    (0..10).for_each(|_| run.runtime.tell(Target::All, "m", Value::ZERO).unwrap());
    assert!(run.tick().contains(&Steps));
}

#[test]
fn memory() {
    let keys = "for (var i = 0; i < 100; i++) wbset(self, 9 * i + 9, i);";
    let mut free = with(keys, 1, |_| {});
    free.tick();
    let bytes = free.runtime.memory();
    assert_eq!(with(keys, 1, |budgets| budgets.memory = bytes).tick(), []);
    assert_eq!(with(keys, 1, |budgets| budgets.memory = bytes - 1).tick(), [Memory]);
    for hoard in [
        r#"wbset(self, join("k", i), 1);"#,
        r#"wbset(self, i, join("v", i));"#,
        r#"wbset(spawn("p"), "k", 1);"#,
        r#"tell(self, "m");"#,
    ] {
        let mut run =
            with(&format!("for (var i = 0; true; i++) {hoard}"), 1, |budgets| budgets.memory = 100_000);
        assert_eq!(run.tick(), [Memory], "{hoard}");
        assert!(run.runtime.memory() <= 100_000);
    }
}

#[test]
fn what_sentences_keep_for_each_object_counts_as_memory_until_it_is_let_go() {
    let variables: String = (0..100).map(|at| format!("var v{at} = 0; ")).collect();
    for hoard in [
        r#"sentence A: { events: told("m"); }"#.repeat(100),
        "sentence A: { events: every(99); }".repeat(100),
        format!("sentence A: {{ then: {{ {variables} wait(99); }} }}"),
    ] {
        let mut run = Run::new(&hoard, 500);
        let before = run.runtime.memory();
        run.runtime.budgets_mut().memory = before + 100_000;
        run.runtime.tell(Target::All, "m", Value::ZERO).unwrap();
        assert!(run.tick().contains(&Memory), "{hoard}");
        assert!((before + 90_000..=before + 100_000).contains(&run.runtime.memory()), "{hoard}");
        run.runtime.clear_scene();
        assert_eq!(run.tick(), []);
        assert!(run.runtime.memory() < 1_000, "{hoard}");
    }
    let mut run = Run::new(r#"sentence A: { then: { var kept = 1; wait(0); tell(self, "m"); } }"#, 9);
    let memory = [(); 2].map(|()| {
        (0..10).for_each(|_| drop(run.tick()));
        run.runtime.memory()
    });
    assert_eq!(memory[0], memory[1]);
}

#[test]
fn garbage_does_not_count_and_nothing_else_is_lost() {
    let prose = r#"
        function litter(keep) { for (var i = 0; i < 3000; i++) join("litter", i); return keep; }
        sentence A: { events: started(); then: { tell(self, join("a", 1), join("b", 2)); wbset(self, join("c", 3), join("d", 4)); } }
        sentence B: { events: told(join("a", 1)); then: {
            var kept = join("e", 5); wait(0);
            log(join("f", 6), litter(join("g", 7)), kept, message_value(), wbget(self, join("c", 3)), "constant");
        } }
        sentence C: { then: { litter(0); for (var i = 0; i < 100; i++) remove(spawn("p")); } }"#;
    let mut run = Run::new(prose, 1);
    run.runtime.budgets_mut().memory = 100_000;
    (0..20).for_each(|_| assert_eq!(run.tick(), []));
    assert_eq!(run.trace(), ["3 1: f6 g7 e5 b2 d4 constant"]);
}

#[test]
fn variables() {
    let check = |count: usize| (0..count).map(|at| format!("var v{at} = {at};\n")).collect::<String>();
    let mut run = Run::new(&(check(999) + "log(v998);"), 0);
    assert_eq!(run.runtime.check(&mut run.game, "main"), Ok(None));
    assert_eq!(run.trace(), ["0 0: 998"]);
    let refused = run.runtime.load(&mut run.game, &[Source::new("big", &check(1001))]).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "big, line 1001: This needs more than 1000 variables and values at once."
    );
}

#[test]
fn all_the_values_that_the_language_allows_at_once_have_registers() {
    let inputs: String = (0..999).map(|at| format!(", \"i{at}\"")).collect();
    let nested = "log(1, 2, 3, ".repeat(249) + "input(\"i998\")" + &")".repeat(249);
    let function = format!("sentence F: {{ events: called(\"f\"{inputs}); then: {{ {nested}; }} }}");
    let caller = format!("sentence A: {{ then: {{ call(\"f\"{}); }} }}", ", 7".repeat(999));
    let mut run = Run::new(&(function + &caller), 1);
    assert_eq!((run.tick(), run.trace().remove(0)), (vec![], "1 1: 1 2 3 7".into()));
}

#[test]
fn the_deepest_scripts_that_the_language_allows_run() {
    let sum = "1 + (".repeat(120) + "1" + &")".repeat(120);
    let mut run =
        Run::new(&("sentence A: { ".repeat(128) + &format!("then: {{ log({sum}); }}") + &"}".repeat(128)), 1);
    assert_eq!((run.tick(), run.trace()), (vec![], vec!["1 1: 121".into()]));
}

#[test]
fn the_game_s_own_mistakes_are_refused() {
    let mut run = Run::new(r#"sentence A: { then: { spawn("p"); finds(); } }"#, 1);
    assert_eq!(run.runtime.add(NewObject { id: 1, ..NewObject::default() }), Err(Error::IdTaken(1)));
    assert_eq!(run.runtime.set(1, "k", f64::NAN.into()), Err(Error::NotFinite));
    assert_eq!(run.runtime.set(9, "k", Value::ZERO), Err(Error::NoObject(9)));
    assert_eq!(run.runtime.check(&mut run.game, "other"), Err(Error::NoScript("other".into())));
    for (seconds, message) in [
        (f64::NAN, "This needs 1 or more values, but gets 0."),
        (-1.0, "There is already an object with the id 2."),
    ] {
        run.game.last_id = 1;
        assert_eq!(run.runtime.tick(&mut run.game, seconds)[0].message, message);
    }
    assert_eq!(run.runtime.time(), 0.0);
}
