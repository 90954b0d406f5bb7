use std::cell::RefCell;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use prose_lang::{Bundle, Project, is_project_file};
use prose_runtime::Runtime;

use crate::{Board, is_stuck};

fn bundle() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/puzzle/project");
    let files = walkdir::WalkDir::new(&root).into_iter().filter_map(|entry| {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        is_project_file(&name).then(|| (name, std::fs::read(path).unwrap()))
    });
    Bundle::write(
        &Project::from_files(&files.collect(), &[include_str!("../../../res/Scripting/blocks/logic.json")])
            .unwrap(),
    )
    .unwrap()
}

#[test]
fn a_pawn_must_come_to_a_stop_on_its_exit() {
    for (board, has_path) in [
        ("B.b", true),
        ("Bb.", false),
        ("BbR", true),
        ("B#b/...", true),
        ("B#b", false),
        ("B.r", false),
        ("BBb", false),
    ] {
        assert_eq!(board.parse::<Board>().unwrap().has_path(b'B'), has_path, "{board}");
    }
}

#[test]
fn the_rule_gives_one_verdict_however_it_is_written() {
    let mut runtime = Runtime::new(0);
    runtime.load_bundle(&mut "".parse::<Board>().unwrap(), bundle().as_bytes()).unwrap();
    let (runtime, seen) = (RefCell::new(runtime), RefCell::new(std::collections::HashSet::new()));
    let square = prop::sample::select("..........##RRGBbbr".chars().collect::<Vec<_>>());
    let row = prop::collection::vec(square, 4).prop_map(String::from_iter);
    let config =
        Config { cases: 1000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(row, 1..5), |rows| {
        let mut board: Board = rows.join("/").parse().unwrap();
        let [red, green, blue] = [b'R', b'G', b'B'].map(|colour| board.pawns(colour).count());
        let reasons = [green > red, blue > green && !board.has_path(b'B'), red == 1 && !board.has_path(b'R')];
        seen.borrow_mut().insert(reasons);
        for rule in ["rules", "text", "blocks"] {
            prop_assert_eq!(
                is_stuck(&mut runtime.borrow_mut(), rule, &mut board).unwrap(),
                reasons.contains(&true),
                "{}",
                rule
            );
        }
        Ok(())
    });
    outcome.unwrap();
    for only in 0..=3 {
        assert!(
            seen.borrow().contains(&[1, 2, 3].map(|reason| reason == only)),
            "no board had only reason {only}"
        );
    }
}
