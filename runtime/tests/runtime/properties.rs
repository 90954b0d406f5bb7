use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult};
use prose_runtime::{Board, NewObject, Runtime, Source, Value};

use crate::generate;
use crate::reference::{self, Reference};
use crate::support::{Game, Run};

/// Three chunks of rows, of which one is full and one is nearly empty.
const MOST: usize = 129;
const TICKS: u64 = 8;

fn start(scripts: &[String], game: &mut Game) -> Runtime {
    let mut runtime = Runtime::new(0);
    runtime.define_prefab("p", &["0"], &[]).unwrap();
    load(&mut runtime, scripts, game);
    runtime
}

fn load(runtime: &mut Runtime, scripts: &[String], game: &mut Game) {
    runtime.load(game, &[Source::new("0", &scripts[0]), Source::new("1", &scripts[1])]).unwrap();
}

/// Gives both the same objects. A few start with values that arithmetic cannot use.
fn populate(runtime: &mut Runtime, reference: &mut Reference, objects: usize, salt: usize) {
    reference.objects.push(reference::Object::default());
    for id in 1..=objects {
        let (prefab, scripts) = if id < 64 && id % 5 == 0 { ("q", vec![1]) } else { ("p", vec![0, 1]) };
        runtime
            .add(NewObject { id: id as u64, prefab: Some(prefab), scripts: &["1"], ..NewObject::default() })
            .unwrap();
        reference.objects.push(reference::Object { prefab: prefab.into(), scripts, ..Default::default() });
    }
    for (id, (at, key)) in
        (1..=objects).flat_map(|id| ["a", "b", "c", "pal"].into_iter().enumerate().map(move |it| (id, it)))
    {
        let (mixed, pal) = ((id * 31 + at * 17 + salt) * (id + salt) % 101, (id + salt) % objects + 1);
        let (ours, theirs) = match mixed {
            _ if key == "pal" => (Value::Object(pal as u64), reference::Value::Object(pal)),
            1 => ("x".into(), reference::Value::Text("x".into())),
            2 => (true.into(), reference::Value::Bool(true)),
            3 => (Value::Object(pal as u64), reference::Value::Object(pal)),
            _ => (((mixed % 5) as f64).into(), reference::Value::Number((mixed % 5) as f64)),
        };
        runtime.set(id as u64, key, ours).unwrap();
        reference.objects[id].whiteboard.insert(key.into(), theirs);
    }
    let list = |length: usize| {
        reference::Value::List((0..length).map(|at| reference::Value::Number(at as f64)).collect())
    };
    let lists =
        (1..=objects).filter(|id| !(id + salt).is_multiple_of(5)).map(|id| (id, "l", list((id + salt) % 5)));
    for (id, key, value) in lists.chain([(0, "pal", reference::Value::Object(objects))]) {
        let board = if id == 0 { Board::World } else { (id as u64).into() };
        runtime.set(board, key, exported(reference, &value)).unwrap();
        reference.objects[id].whiteboard.insert(key.into(), value);
    }
}

type Boards = Vec<(usize, BTreeMap<String, Value<'static>>)>;

fn our_boards(runtime: &Runtime) -> Boards {
    let boards = [(0, Board::World)].into_iter().chain(runtime.objects().map(|id| (id as usize, id.into())));
    let values = |board| {
        runtime
            .whiteboard(board)
            .into_iter()
            .map(|(key, value)| (key.to_string(), value.into_owned()))
            .collect()
    };
    boards.map(|(id, board)| (id, values(board))).collect()
}

fn their_boards(reference: &Reference) -> Boards {
    let values = |it: &reference::Object| {
        it.whiteboard.iter().map(|(key, value)| (key.clone(), exported(reference, value))).collect()
    };
    let living = reference.objects.iter().enumerate().filter(|(_, it)| !it.removed);
    living.map(|(id, it)| (id, values(it))).collect()
}

fn exported(reference: &Reference, value: &reference::Value) -> Value<'static> {
    use reference::Value::*;
    let export = |value| exported(reference, value);
    match value {
        Number(number) => (*number).into(),
        Bool(truth) => (*truth).into(),
        Text(text) => text.clone().into(),
        Object(0) => Value::World,
        Object(id) if !reference.objects[*id].removed => Value::Object(*id as u64),
        Object(_) | Nothing => Value::Nothing,
        List(items) => Value::List(items.iter().map(export).collect()),
        Table(entries) => {
            Value::Table(entries.iter().map(|(key, it)| (key.clone().into(), export(it))).collect())
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    /// Watching, reloading, and saving and restoring must leave no trace either.
    #[test]
    fn the_runtime_agrees_with_the_reference(
        scripts in [generate::script(), generate::script()],
        objects in prop::sample::select(vec![1, 1, 3, 9, 20, MOST]),
        salt in 0..100usize,
        moments in [1..2 * TICKS, 1..2 * TICKS, 1..2 * TICKS],
    ) {
        compare(scripts, objects, salt, moments)?;
    }

    #[test]
    fn so_it_does_where_all_is_lists_and_tables(
        scripts in [generate::script_of_lists(), generate::script_of_lists()],
        objects in 1..4usize,
        salt in 0..100usize,
        moments in [1..2 * TICKS, 1..TICKS, 2..TICKS],
    ) {
        compare(scripts, objects, salt, moments)?;
    }
}

fn compare(
    scripts: [String; 2],
    objects: usize,
    salt: usize,
    [watch_at, reload_at, restore_at]: [u64; 3],
) -> TestCaseResult {
    let files = scripts.each_ref().map(|script| prose_lang::syntax::parse(script).tree);
    let mut reference = Reference::new(&files);
    let mut game = Game { last_id: objects as u64, ..Game::default() };
    let mut run = Run { runtime: start(&scripts, &mut game), game };
    populate(&mut run.runtime, &mut reference, objects, salt);
    for tick in 1..=TICKS {
        if tick == watch_at {
            run.runtime.watch(&[3, 70]);
        }
        if tick == reload_at {
            load(&mut run.runtime, &scripts, &mut run.game);
        }
        if tick == restore_at {
            let save = run.runtime.save();
            run.runtime = start(&scripts, &mut run.game);
            run.runtime.restore(save.as_bytes()).unwrap();
        }
        run.tick();
        reference.tick();
        prop_assert_eq!(run.trace(), std::mem::take(&mut reference.trace));
        prop_assert_eq!(run.runtime.faults().iter().map(|fault| fault.count).sum::<u64>(), reference.faults);
        let (ours, theirs) = (our_boards(&run.runtime), their_boards(&reference));
        prop_assert_eq!(ours.len(), theirs.len());
        prop_assert_eq!(ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs), None);
        // Scripts that spawn and tell in turn grow too fast for the reference.
        if reference.objects.len() > 4 * MOST || reference.messages() > 20 * MOST {
            break;
        }
    }
    Ok(())
}
