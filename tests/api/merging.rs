//! A folder and the server that have both changed one script.

use serde_json::{Value, json};

use crate::support::Team;
use crate::support::folder::Folder;

/// In `a b=2 ?c`, the sentence `a` says "a", `b` says "2", and a sentence without a uid says "c". `d:a` has a block with
/// the same uid as that of `a`, and `~e` is a block in the tray. `+f` stands under the sentence before it, and `!g` is its
/// `otherwise`.
fn script(words: &str) -> Value {
    const MARKS: [char; 4] = ['?', '~', '+', '!'];
    let (mut sentences, mut loose) = (Vec::<Value>::new(), Vec::new());
    for word in words.split(' ') {
        let (name, text) = word.split_once('=').unwrap_or((word, word.trim_start_matches(MARKS)));
        let (uid, block) = name.split_once(':').unwrap_or((name, name.trim_start_matches(MARKS)));
        let say = json!({ "uid": format!("say-{block}"), "category": "text", "id": "say", "inputs": { "1": text } });
        match word.as_bytes()[0] {
            b'~' => loose.push(say),
            b'?' => sentences.push(json!({ "then": [say] })),
            b'+' => sentences.last_mut().unwrap()["sentences"] = json!([{ "uid": block, "then": [say] }]),
            b'!' => sentences.push(json!({ "uid": block, "otherwise": true, "then": [say] })),
            _ => sentences.push(json!({ "uid": uid, "then": [say] })),
        }
    }
    json!({ "sentences": sentences, "loose": loose })
}

fn said(script: &Value) -> String {
    let sentences = script["sentences"].as_array().unwrap().iter();
    let blocks =
        sentences.flat_map(|it| [&it["then"][0], &it["sentences"][0]["then"][0]]).filter(|it| !it.is_null());
    let blocks = blocks.chain(script["loose"].as_array().into_iter().flatten());
    blocks.map(|block| block["inputs"]["1"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_to_different_sentences_merge_and_all_others_conflict() {
    // From `a b c`: the folder's, the server's, and what they merge to.
    let merging = [
        ("a=1 b c", "a b=2 c", "1 2 c"),
        ("a ?new b c", "a b=2", "a new 2"),
        ("c a b d", "a=1 b c ~e", "c 1 b d e"),
        ("a=1 c", "a=1 b c=3", "1 3"),
    ];
    let conflicting = [
        ("a=1 b c=3", "a=2 b=2 c", "1 2 3"),
        ("a c", "a b=2 c", "a c"),
        ("b a c", "a c b", "b a c"),
        ("a b c ~d", "a b c ~e", "a b c d"),
        ("?a ?b ?c=3", "b c", "a b 3"),
        ("a b c d:x=1", "a b c e:x=2", "a b c 1"),
        ("a=1 b c", "a +c b", "1 b c"),
        ("a b", "a +c b", "a b"),
        ("a=1 b c ?new", "a b c new", "1 b c new"),
        ("b c", "x=a y=2 z=c", "b c"),
        ("a !o b c", "a c b", "a o b c"),
    ];
    for (cases, merges) in [(&merging[..], true), (&conflicting[..], false)] {
        let team = Team::start().await;
        for number in 0..cases.len() {
            team.put_script(&format!("s{number}"), script("a b c")).await;
        }
        let (pusher, puller) = (Folder::pulled(&team), Folder::pulled(&team));
        let path = |number| format!("scripts/s{number}.json");
        for (number, (ours, theirs, _)) in cases.iter().enumerate() {
            [&pusher, &puller].iter().for_each(|folder| folder.write(&path(number), script(ours)));
            team.put_script(&format!("s{number}"), script(theirs)).await;
        }
        if merges {
            puller.ok("pull");
            puller.desk.ok("check game");
            pusher.ok("push");
            assert_eq!(puller.ok("push"), "");
        } else {
            for message in [puller.refused("pull"), pusher.refused("push")] {
                assert!((0..cases.len()).all(|number| message.contains(&path(number))), "{message}");
            }
            pusher.ok("push --force");
        }
        assert_eq!(pusher.ok("push"), "");
        pusher.ok("pull");
        for (number, (.., expected)) in cases.iter().enumerate() {
            assert_eq!(said(&team.tree(&format!("s{number}")).await), *expected);
            assert_eq!(said(&serde_json::from_str(&pusher.read(&path(number))).unwrap()), *expected);
            assert!(!merges || puller.read(&format!("scripts/s{number}.prose")).contains("say"));
        }
    }
}
