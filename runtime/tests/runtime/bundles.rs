//! Bundles, reloading and saved games. conformance/reloading.toml has more.

use prose_lang::{Bundle, Files, Project};
use prose_runtime::*;
use serde_json::json;

use crate::support::Run;

/// A bundle whose script `main` is made of code blocks: each sentence is a uid, its event and its actions.
pub fn bundle(sentences: &[(&str, &str, &str)]) -> Vec<u8> {
    let block =
        |uid: String, id, code| json!({"uid": uid, "category": "functions", "id": id, "inputs": {"1": code}});
    let sentences = sentences.iter().map(|(uid, event, then)| {
        let when = [block(format!("{uid}-when"), "code_event", event)];
        json!({"uid": uid, "when": when, "then": [block(format!("{uid}-then"), "code", then)]})
    });
    bundle_of(json!({"format": 1, "sentences": sentences.collect::<Vec<_>>()}))
}

fn bundle_of(script: serde_json::Value) -> Vec<u8> {
    let files = Files::from([
        ("project.json".into(), br#"{"format": 1}"#.into()),
        ("scripts/main.json".into(), script.to_string().into()),
        ("text/level.prose".into(), br#"fail("Stuck");"#.into()),
    ]);
    let project =
        Project::from_files(&files, &[include_str!("../../../res/Scripting/blocks/functions.json")]);
    Bundle::write(&project.unwrap()).unwrap().into()
}

#[test]
fn a_bundle_that_the_game_cannot_run_is_refused_and_the_old_one_runs_on() {
    let mut run = Run::new("", 1);
    run.runtime
        .load_bundle(
            &mut run.game,
            &bundle(&[(
                "a",
                "every(0)",
                r#"wbadd(self, join("k", ""), 1); log(wbget(self, join("k", "")));"#,
            )]),
        )
        .unwrap();
    assert_eq!(
        (run.runtime.scripts().collect(), run.runtime.checks().collect()),
        (vec!["main"], vec!["level"])
    );
    assert_eq!(run.runtime.check(&mut run.game, "level").unwrap().unwrap().message, "Stuck");
    run.tick();
    let newer = bundle(&[("a", "unheard_of()", r#"fly(wbget(self, "k")); swim();"#)]);
    let refusal = run.runtime.load_bundle(&mut run.game, &newer).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "These scripts need what this game does not offer: fly, swim, unheard_of."
    );
    assert!(matches!(
        run.runtime.load_bundle(&mut run.game, &newer[..newer.len() / 2]),
        Err(Error::Bundle(_))
    ));
    assert!(matches!(
        run.runtime.load(&mut run.game, &[Source::new("main", "\nvar;")]),
        Err(Error::Script { line: 2, .. })
    ));
    run.tick();
    assert_eq!(run.trace(), ["1 1: 1", "2 1: 2"]);
}

#[test]
fn a_uid_follows_its_sentence_through_a_reload_and_into_a_newer_release() {
    let mut run = Run::new("", 1);
    let (a, b) = (("a", "started()", r#"wait(0.5); log("a");"#), ("b", "started()", r#"log("b");"#));
    run.runtime.load_bundle(&mut run.game, &bundle(&[a, b])).unwrap();
    run.tick();
    let save = run.runtime.save();
    run.runtime.load_bundle(&mut run.game, &bundle(&[("copy", b.1, b.2), b, a])).unwrap();
    (0..2).for_each(|_| drop(run.tick()));
    assert_eq!(run.trace(), ["1 1: b", "2 1: b", "3 1: a"]);

    let newer = [("b", b.1, r#"log("b2");"#), ("a", a.1, "wait(9); log(1 / 0);")];
    run.runtime.load_bundle(&mut run.game, &bundle(&newer)).unwrap();
    run.runtime.restore(save.as_bytes()).unwrap();
    assert_eq!((run.tick(), run.tick(), run.trace()), (vec![], vec![FaultKind::Arithmetic], vec![]));
    let fault = &run.runtime.faults()[0];
    assert_eq!((fault.sentence_uid.as_deref(), fault.block.as_deref()), (Some("a"), Some("a-then")));
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let mut run = Run::new(r#"sentence A: { then: { wbset(self, "w", world); wbadd(self, "n", 1); } }"#, 2);
    run.tick();
    let save = run.runtime.save();
    run.tick();
    let now = run.runtime.save();
    for damaged in [
        &save[..save.len() - 1],
        "",
        &save.replace(r#""format":1"#, r#""format":3"#),
        &save.replace(r#""id":2"#, r#""id":1"#),
    ] {
        assert!(matches!(run.runtime.restore(damaged.as_bytes()), Err(Error::Save(_))), "{damaged}");
        assert_eq!(run.runtime.save(), now);
    }
    run.runtime.restore(save.as_bytes()).unwrap();
    assert_eq!(
        (run.runtime.get(2, "n"), run.runtime.get(2, "w"), run.runtime.time()),
        (1.0.into(), Value::World, 0.25)
    );
}

#[test]
fn an_id_can_be_used_again_and_scripts_can_be_changed() {
    let prose = r#"sentence A: { events: started(); then: { log(exists(wbget(world, "last"))); wbset(world, "last", self); } }"#;
    let mut run = Run::new(prose, 1);
    run.tick();
    assert!(run.runtime.remove(1) && !run.runtime.remove(1));
    run.runtime.add(NewObject { id: 1, ..NewObject::default() }).unwrap();
    for scripts in [&["main"][..], &["main", "other"], &[], &["main"]] {
        run.runtime.set_scripts(1, scripts).unwrap();
        run.tick();
    }
    assert_eq!(run.trace(), ["1 1: false", "2 1: false", "5 1: true"]);
}

#[test]
fn a_save_in_the_format_of_0_1_0_carries_on() {
    let save = r#"{"format":1,"time":0.25,"carry":0.0,"random":0,"next_gone":3,"world":{"w":{"object":1}},
        "objects":[{"id":1,"prefab":"","name":"","page":"","creator":{"gone":0},"scripts":["main"],"whiteboard":{}}],
        "letters":[],"sentences":[{"script":"main","uid":null,"name":"A","fingerprint":1713419040954207549,"started":[1],
        "holds":[],"timers":[[[1,1.0]]],"points":1,"waits":[{"object":1,"due":0.75,"point":0,"phase":"start",
        "it":{"gone":0},"value":0.0,"variables":[["n",9.0]]}]}]}"#;
    let prose =
        "sentence A: { events: started(), every(1); then: { var n = 5; n += 1; wait(0.5); log(n); } }";
    let mut run = Run::new(prose, 0);
    run.runtime.restore(save.as_bytes()).unwrap();
    (0..5).for_each(|_| assert_eq!(run.tick(), []));
    // The timer is only kept if the fingerprint is still the same.
    assert_eq!(
        (run.trace(), run.runtime.get(Board::World, "w")),
        (vec!["2 1: 9".into(), "5 1: 6".into()], Value::Object(1))
    );

    // Such a save cannot say which of two waits it was at.
    let mut run = Run::new(&prose.replace("log(n);", "log(n); wait(1);"), 0);
    run.runtime.restore(save.as_bytes()).unwrap();
    assert_eq!((run.tick(), run.tick()), (vec![FaultKind::Missing], vec![]));
}

#[test]
fn a_saved_wait_is_found_again_by_its_block() {
    let mut run = Run::new("", 1);
    run.runtime
        .load_bundle(&mut run.game, &bundle(&[("a", "started()", r#"wait(0.5); log("old");"#)]))
        .unwrap();
    run.tick();
    let save = run.runtime.save();
    let mut newer = json!({"format": 1, "sentences": [{"uid": "a",
        "when": [{"uid": "a-when", "category": "functions", "id": "code_event", "inputs": {"1": "started()"}}]}]});
    let blocks = [("added", r#"wait(0.5); log("old");"#), ("a-then", r#"wait(9); log("same block");"#)];
    newer["sentences"][0]["then"] = blocks
        .map(|(uid, code)| json!({"uid": uid, "category": "functions", "id": "code", "inputs": {"1": code}}))
        .into_iter()
        .collect();
    run.runtime.load_bundle(&mut run.game, &bundle_of(newer)).unwrap();
    run.runtime.restore(save.as_bytes()).unwrap();
    assert_eq!((run.tick(), run.tick(), run.trace()), (vec![], vec![], vec!["3 1: same block".into()]));
}
