//! What the server makes of updates that are malformed, outside the schema, or out of order.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use yrs::encoding::write::Write;
use yrs::updates::decoder::Decode;
use yrs::{Any, Array, Doc, Map, MapPrelim, ReadTxn, Text, Transact, TransactionMut, Update, WriteTxn};

use crate::support::socket::{Editor, framed};
use crate::support::{Team, saying};

fn update(edit: impl FnOnce(&mut TransactionMut)) -> Vec<u8> {
    let doc = Doc::new();
    let mut transaction = doc.transact_mut();
    // A valid write comes first, to show that nothing of a refused update stays.
    transaction.get_or_insert_map("values").insert(&mut transaction, "s1|name", "Trace");
    edit(&mut transaction);
    framed(&[0, 2], &transaction.encode_update_v1())
}

fn writing(map: &str, key: &str, value: impl Into<Any>) -> Vec<u8> {
    update(|t| _ = t.get_or_insert_map(map).insert(t, key, value.into()))
}

fn deeply_nested() -> Vec<u8> {
    let mut update = vec![1, 1, 7, 0, 0x28, 1];
    update.write_string("values");
    update.write_string("b1|1");
    update.push(1);
    update.extend([117, 1].repeat(100_000));
    update.extend([126, 0]);
    framed(&[0, 2], &update)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_update_leaves_no_trace() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut bystander = Editor::join(&team.owner, &script).await;
    let before = bystander.doc.transact().state_vector();
    let cases = [
        (deeply_nested(), 4400),
        (writing("secrets", "a", "b"), 4400),
        (writing("kinds", "not an id", "sentence"), 4400),
        (writing("kinds", "root", "sentence"), 4400),
        (writing("values", "b1", "no field"), 4400),
        (writing("values", "b1|1", f64::NAN), 4400),
        (writing("values", "b1|1", Any::Null), 4400),
        (writing("values", "b1|1", vec![1u8, 2]), 4400),
        (update(|t| _ = t.get_or_insert_map("values").insert(t, "b1|1", MapPrelim::default())), 4400),
        (update(|t| t.get_or_insert_text("kinds").push(t, "text")), 4400),
        (update(|t| _ = t.get_or_insert_array("places").push_back(t, "item")), 4400),
        (framed(&[0, 2], &[255, 255, 255, 255, 15]), 4400),
        (framed(&[0, 0], &[255, 255, 255, 255, 15]), 4400),
        (vec![0, 2, 50, 1], 4400),
        (vec![77], 4400),
        (vec![], 4400),
        (writing("values", "b1|1", "x".repeat(64 * 1024 + 1)), 4413),
    ];
    for (number, (message, code)) in cases.into_iter().enumerate() {
        let mut editor = Editor::join(&team.owner, &script).await;
        editor.socket.send(message).await;
        editor.ask_if_saved().await;
        assert_eq!(editor.socket.close_code().await, code, "case {number}");
    }
    bystander.catch_up().await;
    assert_eq!(bystander.doc.transact().state_vector(), before);
    assert_eq!(team.tree("a").await, saying("hi"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_block_limit_holds_and_trash_does_not_count() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let adding = |place: &'static str| {
        update(move |t| {
            let (kinds, places) = (t.get_or_insert_map("kinds"), t.get_or_insert_map("places"));
            for n in 0..prose_lang::limits::MAX_BLOCKS {
                kinds.insert(t, format!("n{n}"), "text.say");
                places.insert(t, format!("n{n}"), place);
            }
        })
    };
    let mut editor = Editor::join(&team.owner, &script).await;
    editor.socket.send(adding("loose||a0")).await;
    assert_eq!(editor.socket.close_code().await, 4413);

    let mut editor = Editor::join(&team.owner, &script).await;
    assert_eq!(editor.get("kinds", "n0"), None);
    editor.socket.send(adding("trash||")).await;
    editor.saved().await;
}

/// Three people edit a few keys and sync with each other at random, so their updates depend on one another.
fn tangled_history(random: &mut StdRng) -> (Vec<Vec<u8>>, Doc) {
    let docs = [(); 3].map(|()| Doc::with_client_id(random.random_range(1..1 << 32)));
    let mut updates: Vec<Vec<u8>> = Vec::new();
    let learn = |doc: &Doc, updates: &[Vec<u8>]| {
        updates
            .iter()
            .for_each(|update| doc.transact_mut().apply_update(Update::decode_v1(update).unwrap()).unwrap());
    };
    for step in 0..60 {
        let doc = &docs[random.random_range(0..3)];
        if random.random_bool(0.4) {
            learn(doc, &updates);
        }
        let mut transaction = doc.transact_mut();
        let (values, key) =
            (transaction.get_or_insert_map("values"), format!("n|{}", random.random_range(1..5)));
        match random.random_bool(0.2) {
            true => drop(values.remove(&mut transaction, &key)),
            false => drop(values.insert(&mut transaction, key, format!("step {step}"))),
        }
        updates.push(transaction.encode_update_v1());
    }
    learn(&docs[0], &updates);
    (updates, docs[0].clone())
}

#[tokio::test(flavor = "multi_thread")]
async fn shuffled_and_repeated_updates_converge() {
    let team = Team::start().await;
    for seed in 0..12 {
        let random = &mut StdRng::seed_from_u64(seed);
        let script = team.put_script(&format!("s{seed}"), saying("hi")).await;
        let (updates, expected) = tangled_history(random);
        let mut sent = [&updates[..], &updates[..20]].concat();
        sent.shuffle(random);

        let mut watcher = Editor::join(&team.owner, &script).await;
        let mut sender = Editor::join(&team.owner, &script).await;
        sender.answers = false;
        for update in &sent {
            sender.send_update(update).await;
        }
        sender.saved().await;
        // Only relayed updates, with no sync to paper over a gap.
        watcher.saved().await;
        assert!(!watcher.doc.transact().has_missing_updates());
        let expected = Editor { doc: expected, ..sender };
        for key in ["n|1", "n|2", "n|3", "n|4"] {
            assert_eq!(watcher.get("values", key), expected.get("values", key), "seed {seed}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn damaged_updates_never_leave_a_script_that_will_not_open() {
    let mut team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let random = &mut StdRng::seed_from_u64(1);
    for _ in 0..150 {
        let mut damaged = tangled_history(random).1.transact().encode_diff_v1(&Default::default());
        let at = random.random_range(0..damaged.len());
        damaged[at] ^= 1 << random.random_range(0..8);
        let mut editor = Editor::join(&team.owner, &script).await;
        editor.send_update(&damaged).await;
        editor.socket.send(vec![77]).await;
        assert_eq!(editor.socket.close_code().await, 4400);
    }
    let before = Editor::join(&team.owner, &script).await;
    team = team.restart().await;
    let after = Editor::join(&team.owner, &script).await;
    assert!(after.doc.transact().state_vector().len() > 10, "some of the damage is harmless");
    assert_eq!(after.doc.transact().snapshot(), before.doc.transact().snapshot());
    assert_eq!(team.tree("a").await, saying("hi"));
}
