//! What lists cost, and how they pass between scripts and the game. conformance/lists.toml has what they mean.

use prose_runtime::FaultKind::{Depth, Memory, Range};
use prose_runtime::*;

use crate::support::Run;

const LENGTH: usize = 100_000;

fn numbers(length: usize) -> Value<'static> {
    Value::List((0..length).map(|at| (at as f64).into()).collect())
}

fn always(then: &str) -> Run {
    Run::new(&format!("sentence A: {{ then: {{ {then} }} }}"), 1)
}

#[test]
fn changing_one_item_of_a_long_list_does_not_copy_it() {
    for change in [
        r#"wbreplace(self, "l", 500, time());"#,
        r#"wbreplace(self, "l", 500, join("t", time()));"#,
        r#"wbappend(self, "l", 1); wbremove(self, "l", length(wbget(self, "l")));"#,
        r#"var l = wbget(self, "l"); l[500] += 1; wbset(self, "l", l);"#,
        r#"wbset(self, "l", replaced(wbget(self, "l"), 500, time()));"#,
        r#"var grid = wbget(self, "grid"); grid["row"][500] += 1; wbset(self, "grid", grid);"#,
        r#"tell(self, "m", wbget(self, "l")); wbreplace(self, "l", 500, time());"#,
    ] {
        let mut run = always(change);
        run.runtime.set(1, "l", numbers(LENGTH)).unwrap();
        run.runtime.set(1, "grid", Value::Table(vec![("row".into(), numbers(LENGTH))])).unwrap();
        // Lets the first collection of garbage pass, which takes steps.
        run.runtime.set_scripts(1, &[]).unwrap();
        run.tick();
        run.runtime.set_scripts(1, &["main"]).unwrap();
        let before = run.runtime.memory();
        for _ in 0..100 {
            assert_eq!(run.tick(), [], "{change}");
            assert!(run.runtime.steps() < 100, "{change} took {} steps", run.runtime.steps());
            assert!(run.runtime.memory() < before + LENGTH, "{change}");
        }
    }
}

#[test]
fn a_copy_is_made_once_both_versions_are_used() {
    let mut run = always(
        r#"var old = wbget(self, "l"); wbreplace(self, "l", 1, 7); log(old[1], wbget(self, "l")[1]);"#,
    );
    run.runtime.set(1, "l", numbers(LENGTH)).unwrap();
    let before = run.runtime.memory();
    run.runtime.budgets_mut().memory = before + LENGTH;
    assert_eq!(run.tick(), [Memory]);
    run.runtime.set(1, "l", numbers(LENGTH)).unwrap();
    run.runtime.budgets_mut().memory = 4 * before;
    assert_eq!((run.tick(), run.trace()), (vec![], vec!["2 1: 0 7".into()]));
}

#[test]
fn lists_and_tables_count_as_memory_until_they_are_let_go() {
    for hoard in [
        r#"wbappend(self, "l", i);"#,
        r#"wbappend(self, "l", [i]);"#,
        r#"wbappend(self, "l", join("v", i));"#,
        r#"wbreplace(self, "l", join("k", i), i);"#,
        r#"wbset(self, i, [i, i, i, i]);"#,
        r#"wbset(self, "l", [wbget(self, "l"), wbget(self, "l")]);"#,
    ] {
        let mut run = always(&format!("for (var i = 0; true; i++) {hoard}"));
        run.runtime.budgets_mut().memory = 200_000;
        assert_eq!(run.tick(), [Memory], "{hoard}");
        assert!(run.runtime.memory() <= 200_000, "{hoard}");
        run.runtime.clear_scene();
        run.runtime.add(NewObject { id: 2, scripts: &["main"], ..NewObject::default() }).unwrap();
        let again = r#"sentence A: { then: { for (var i = 0; i < 10000; i++) wbappend(self, "l", i); } }"#;
        run.runtime.load(&mut run.game, &[Source::new("main", again)]).unwrap();
        assert_eq!(run.tick(), [], "{hoard}");
        assert!(run.runtime.memory() >= 80_000, "{hoard}");
    }
}

#[test]
fn a_game_that_has_used_up_its_memory_recovers_once_it_lets_a_list_go() {
    let prose = r#"
        sentence Hoard: { events: started(); then: { while (true) wbappend(self, "l", 1); } }
        sentence Drop: { when: { return time() == 0.5; } then: { wbset(self, "l", 0); } }
        sentence Use: { then: { wbset(self, "letters", split_text("abcdefghijklmnopqrstuvwxyz", "")); for (var i = 0; i < 999; i++) wbappend(self, "letters", i); } }"#;
    let mut run = Run::new(prose, 1);
    run.runtime.budgets_mut().memory = 200_000;
    assert!(run.tick().contains(&Memory));
    run.tick();
    assert_eq!(run.tick(), []);
}

#[test]
fn a_list_that_keeps_changing_stays_within_a_small_budget() {
    let mut run = always(
        r#"for (var i = 0; i < 500; i++) {
            wbappend(self, "queue", [i]); wbremove(self, "queue", 1);
            wbreplace(self, "table", join("k", i), i); wbremove(self, "table", join("k", i));
        }"#,
    );
    run.runtime.set(1, "queue", numbers(100)).unwrap();
    run.runtime.set(1, "kept", numbers(100)).unwrap();
    run.runtime.budgets_mut().memory = 200_000;
    (0..30).for_each(|_| assert_eq!(run.tick(), []));
    assert_eq!(
        (run.runtime.get(1, "kept"), run.runtime.get(1, "table")),
        (numbers(100), Value::Table(vec![]))
    );
}

#[test]
fn an_index_out_of_range_names_the_index_and_the_length() {
    for (then, message) in [
        ("log([7, 8, 9][4]);", "There is no item 4 in a list whose length is 3."),
        ("log([7, 8, 9][0.1 * 3 * 10]);", "There is no item 3.0000000000000004 in a list whose length is 3."),
        (r#"wbremove(self, "l", 0.5);"#, "There is no item 0.5 in a list whose length is 0."),
        (r#"log(letter_of("né", 0));"#, "There is no letter 0 in a text whose length is 2."),
    ] {
        let mut run = always(then);
        assert_eq!((run.tick(), run.runtime.faults()[0].message.as_str()), (vec![Range], message));
    }
}

#[test]
fn a_call_of_the_library_with_too_few_values_loads_and_is_a_fault() {
    for then in [r#"wbappend(self, "l");"#, "log(sorted());"] {
        assert_eq!(always(then).tick(), [prose_runtime::FaultKind::Missing], "{then}");
    }
}

#[test]
fn the_game_s_lists_may_be_as_deep_as_a_script_s_and_are_saved_in_a_format_of_their_own() {
    let nested = |depth: usize| (0..depth).fold(Value::ZERO, |inner, _| Value::List(vec![inner]));
    let deepest = prose_lang::limits::MAX_VALUE_DEPTH;
    let mut run = always(r#"wbset(self, "l", [wbget(self, "l")]);"#);
    assert!(run.runtime.save().contains(r#""format":1"#));
    assert_eq!(run.runtime.set(1, "l", nested(deepest + 1)), Err(Error::TooDeep));
    run.runtime.set(1, "l", nested(deepest - 1)).unwrap();
    assert_eq!((run.tick(), run.tick()), (vec![], vec![Depth]));
    let save = run.runtime.save();
    assert!(save.contains(r#""format":2"#));
    run.runtime.clear_scene();
    run.runtime.restore(save.as_bytes()).unwrap();
    assert_eq!(run.runtime.get(1, "l"), nested(deepest));
}

#[test]
fn a_game_s_own_function_comes_before_the_library_s() {
    struct Own;
    impl Host for Own {
        fn function(&mut self, name: &str) -> Option<u32> {
            (name == "sorted").then_some(0)
        }
        fn call(&mut self, _: u32, _: &mut Call) -> Result<Value<'_>, String> {
            Ok("own".into())
        }
    }
    let mut runtime = Runtime::new(0);
    let prose = r#"wbset(world, "got", [sorted(1, 2, 3), reversed([1, 2])]);"#;
    runtime.load(&mut Own, &[Source::new("main", prose)]).unwrap();
    assert_eq!(runtime.check(&mut Own, "main"), Ok(None));
    assert_eq!(runtime.get(Board::World, "got").to_string(), r#"["own", [2, 1]]"#);
}
