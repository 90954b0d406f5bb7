use rand::prelude::*;
use serde_json::{Value, json};

use crate::support::folder::Folder;
use crate::support::socket::Editor;
use crate::support::{Team, broken, saying};

const OWN_BLOCKS: &str = r#"// Ours.
{ "category": { "id": "game", "name": "Game" }, "blocks": { "hop": { "name": "Hop", "output": "hop()" } } }
"#;

/// A project with one of everything.
async fn team() -> Team {
    let team = Team::start().await;
    team.put_script("zebra", saying("z")).await;
    team.put_script("ant", saying("a")).await;
    team.owner.put_file(&team.at("/blocks/game"), OWN_BLOCKS.replace('\n', "\r\n")).await.expect(201);
    team.owner.put_file(&team.at("/text/level.stuck"), "R > B;\n").await.expect(201);
    team.owner.put_file(&team.at("/host"), r#"{"functions": ["say", "count", "hop"]}"#).await.expect(204);
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "Ding" })).await.expect(201);
    team
}

async fn project(team: &Team) -> Value {
    team.owner.get(&team.project).await.json()
}

async fn export(team: &Team) -> Vec<u8> {
    team.owner.get(&team.at("/folder")).await.expect(200).body
}

fn without_uids(text: &str) -> Value {
    json!({ "sentences": [{ "then": [{ "category": "text", "id": "say", "inputs": { "1": text } }] }] })
}

#[tokio::test(flavor = "multi_thread")]
async fn pull_then_push_changes_nothing_even_from_a_windows_checkout() {
    let team = team().await;
    team.put_script("Café", saying("c")).await;
    let (folder, before) = (Folder::pulled(&team), export(&team).await);
    assert_eq!(folder.read("scripts/ant.prose"), team.prose("ant").await.text());
    assert_eq!(folder.read(".prose/.gitignore"), "*\n");
    assert!(folder.files().values().all(|file| !String::from_utf8_lossy(file).contains(&folder.token)));
    folder.desk.ok("check game");
    assert_eq!(folder.ok("push"), "");

    for (path, bytes) in folder.sources() {
        let text = String::from_utf8(bytes).unwrap().replace("\r\n", "\n").replace('\n', "\r\n");
        folder.remove(&path);
        folder
            .write(&path.replace('é', "e\u{301}").replace("ant.json", "ant.JSON"), format!("\u{feff}{text}"));
    }
    let checkout = folder.sources();
    assert_eq!((folder.ok("push"), folder.ok("pull")), (String::new(), String::new()));
    assert_eq!(export(&team).await, before);
    assert_eq!(folder.sources().len(), checkout.len());
    assert_eq!(folder.sources()["scripts/ant.JSON"], checkout["scripts/ant.JSON"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn build_gives_the_servers_bytes_and_nothing_when_there_are_errors() {
    let team = team().await;
    let folder = Folder::pulled(&team);
    folder.write("scripts/new.json", without_uids("n"));
    folder.write("text/new.prose", "fail();\r\n");
    folder.ok("push");
    folder.desk.ok("build game -o out/bundle.json");
    let served = team.bundle().await.text();
    assert_eq!(
        (folder.desk.read("out/bundle.json"), folder.desk.ok("build game")),
        (served.clone(), served.clone())
    );

    for (path, content) in [
        ("scripts/x.json", broken().to_string()),
        ("scripts/x.json", "{".into()),
        ("text/x.prose", "fly();".into()),
    ] {
        folder.write(path, content);
        let outcome = folder.desk.run("build game -o out/bundle.json");
        assert!(outcome.code == 1 && outcome.stderr.contains(&format!("{path}:1:")), "{outcome:?}");
        assert_eq!(folder.desk.read("out/bundle.json"), served);
        folder.remove(path);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_reaches_an_open_editor_as_the_smallest_edit_and_follows_a_rename() {
    let team = team().await;
    let id = team.put_script("ant", saying("a")).await;
    let (folder, mut editor) = (Folder::pulled(&team), Editor::join(&team.owner, &id).await);
    folder.write("scripts/ant.json", without_uids("changed"));
    assert_eq!(folder.ok("push --dry-run"), "changed scripts/ant.json\n");
    assert_eq!(team.tree("ant").await, saying("a"));
    folder.ok("push");
    assert!(editor.step().await.len() < 60);
    assert_eq!(editor.get("values", "b1|1").unwrap(), "changed");

    for (old, new) in [("ant", "Ant"), ("Ant", "bee")] {
        let script = folder.read(&format!("scripts/{old}.json"));
        folder.remove(&format!("scripts/{old}.json"));
        folder.write(&format!("scripts/{new}.json"), script);
        assert_eq!(folder.ok("push"), format!("renamed scripts/{old}.json -> scripts/{new}.json\n"));
        assert_eq!(
            project(&team).await["scripts"][1],
            json!({ "id": id, "name": new, "errors": 0, "deleted_at": null })
        );
    }
    editor.saved().await;
    folder.remove("scripts/bee.json");
    folder.ok("push");
    assert_eq!(editor.socket.close_code().await, 4404);
    assert_eq!(project(&team).await["deleted_scripts"][0]["id"], id);
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_to_different_things_pass_each_other() {
    let team = team().await;
    let folder = Folder::pulled(&team);
    folder.write("scripts/zebra.json", format!("// Mine.\n{}", saying("mine")));
    folder.replace("project.json", "\"Ding\"", "\"Dong\"");
    folder.remove("text/level.stuck");
    folder.write("blocks/ours.json", OWN_BLOCKS);
    folder.remove("blocks/game.json");
    folder.write("notes.txt", "not the project's");

    let ant = team.put_script("ant", saying("theirs")).await;
    team.owner.patch(&format!("/scripts/{ant}"), json!({ "name": "ANT" })).await.expect(200);
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "Beep" })).await.expect(201);
    team.owner.put_file(&team.at("/blocks/game"), OWN_BLOCKS.replace("Hop", "Skip")).await.expect(200);
    team.owner.delete(&team.at("/host")).await.expect(204);
    team.owner.patch(&team.project, json!({ "name": "Renamed" })).await.expect(204);

    folder.ok("pull");
    let names: Vec<_> = folder.sources().into_keys().filter(|path| !path.starts_with("blocks/")).collect();
    let scripts = ["scripts/ANT.json", "scripts/ANT.prose", "scripts/zebra.json", "scripts/zebra.prose"];
    assert_eq!(names, [&["notes.txt", "project.json"][..], &scripts].concat());
    assert!(
        folder.read("scripts/zebra.json").starts_with("// Mine.")
            && folder.read("blocks/ours.json").contains("Skip")
    );
    assert!(folder.read("project.json").contains("Renamed"));

    team.put_script("ANT", saying("later")).await;
    let pushed = "changed scripts/zebra.json\nremoved text/level.stuck\nchanged “ding” in the sounds of project.json\n";
    assert_eq!(folder.ok("push"), pushed);
    assert_eq!((team.tree("zebra").await, team.tree("ANT").await), (saying("mine"), saying("later")));
    let sounds = json!([{ "id": "ding", "name": "Dong" }, { "id": "beep", "name": "Beep" }]);
    assert_eq!(project(&team).await["data"]["sounds"], sounds);

    team.put_script("zebra", saying("last")).await;
    folder.ok("pull");
    let is_copy = |path: &str| path.contains("/replaced/") && path.contains("/scripts/");
    let copies: Vec<_> = folder.files().into_iter().filter(|(path, _)| is_copy(path)).collect();
    assert!(
        matches!(&copies[..], [(_, copy)] if copy.starts_with(b"// Mine.")),
        "only the file with a comment"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_to_the_same_thing_stop_both_commands_until_forced() {
    let team = team().await;
    team.put_script("cat", saying("c")).await;
    let (folder, other) = (Folder::pulled(&team), Folder::pulled(&team));
    for folder in [&folder, &other] {
        folder.write("scripts/ant.json", saying("mine"));
        folder.remove("scripts/zebra.json");
        folder.write("scripts/cat.json", saying("mine"));
        folder.write("scripts/NEW.json", saying("mine"));
        folder.write("text/fine.prose", "fail();\n");
    }
    for name in ["ant", "zebra", "new", "unrelated"] {
        team.put_script(name, saying("theirs")).await;
    }
    team.owner.delete(&team.at("/scripts/cat.json")).await.expect(204);
    let before = export(&team).await;
    for command in ["push", "pull"] {
        let message = folder.refused(command).to_lowercase();
        assert!(
            ["ant", "zebra", "cat", "new"]
                .iter()
                .all(|name| message.contains(&format!("  scripts/{name}.json\n")))
        );
    }
    assert_eq!(export(&team).await, before);

    other.ok("pull --force");
    assert!(
        other.read("scripts/ant.json").contains("theirs") && other.read("text/fine.prose") == "fail();\n"
    );
    let kept = other
        .files()
        .into_iter()
        .filter(|(path, _)| path.starts_with(".prose/replaced/") && path.ends_with(".json"));
    assert_eq!(kept.filter(|(_, file)| *file == saying("mine").to_string().as_bytes()).count(), 3);

    folder.ok("push --force");
    assert_eq!((team.tree("NEW").await, team.tree("unrelated").await), (saying("mine"), saying("theirs")));
    team.prose("zebra").await.expect(404);
    folder.ok("push --replace");
    team.prose("unrelated").await.expect(404);
    other.write("scripts/ant.json", "<<<<<<< a merge gone wrong");
    other.ok("pull --replace");
    assert!(other.sources() == Folder::pulled(&team).sources());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_that_was_never_pulled_overwrites_nothing_but_fills_an_empty_project() {
    let team = team().await;
    let clone = Folder::new(&team, &team.owner);
    for (path, bytes) in Folder::pulled(&team).sources() {
        clone.write(&path, String::from_utf8(bytes).unwrap());
    }
    clone.remove("blocks/audio.json");
    clone.replace("blocks/math.json", "{", "// Changed.\n{");
    team.put_script("ant", saying("theirs")).await;
    for command in ["push", "pull"] {
        assert!(clone.refused(&format!("{command} {}", clone.address)).contains("  scripts/ant.json\n"));
    }
    let server = format!("--server http://{}", team.studio.server.address);
    let empty = team.owner.post("/projects", json!({ "name": "Empty" })).await.text_at("/id");
    clone.ok(&format!("push {server} --project {empty}"));
    let created = clone.ok("push --new");
    for (id, name) in [(&*empty, "Empty"), (created.trim(), "Game")] {
        let copy = Folder::new(&team, &team.owner);
        copy.ok(&format!("pull {server} --project {id}"));
        copy.replace("project.json", name, "Game");
        copy.replace("project.json", "\"lists\",", "\"lists\",\n    \"audio\",");
        copy.write("blocks/game.json", clone.read("blocks/game.json"));
        assert!(copy.sources() == clone.sources(), "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_written_unless_all_can_be() {
    let team = team().await;
    team.member("editor").await;
    let (folder, before) = (Folder::pulled(&team), export(&team).await);
    folder.write("scripts/ant.json", saying("fine"));
    let manifest = folder.read("project.json");
    let faults = [
        ("scripts/zz.json", "{ \"sentenses\": [] }".to_owned(), "zz.json:1:"),
        ("scripts/nul.json", "{}".to_owned(), "Windows"),
        (
            "blocks/big.json",
            OWN_BLOCKS.replace("\"game\"", "\"big\"") + &" ".repeat(1 << 20),
            "blocks/big.json is over",
        ),
        ("project.json", manifest.replace("\"ding\"", "\"self\""), "cannot be an id"),
        ("scripts/zebra.prose", "// Typed in.".to_owned(), "prose decompile"),
    ];
    for (path, content, said) in faults {
        folder.write(path, content);
        let message = folder.refused("push");
        assert!(message.contains(said), "{message}");
        if path.starts_with("scripts/") {
            folder.refused("pull");
        }
        folder.remove(path);
        folder.write("project.json", &manifest);
    }
    let viewer = Folder::new(&team, &team.member("viewer").await);
    viewer.ok(&format!("pull {}", viewer.address));
    assert!(viewer.refused("push").contains("editor role"));
    team.set_role("viewer", "editor").await;
    viewer.replace("project.json", "\"Game\"", "\"Mine\"");
    assert!(viewer.refused("push").contains("Only an owner"));
    assert_eq!(export(&team).await, before);
    assert_eq!(folder.desk.run("push game").code, 2);

    // A link that came with the folder says nothing about where this user's token may go.
    viewer.write(".prose/link.json", folder.read(".prose/link.json"));
    let outcome = viewer.desk.run(&viewer.arguments("pull"));
    assert!(outcome.code == 2 && outcome.stderr.contains("confirm it with --server"), "{outcome:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_that_fails_at_its_last_write_leaves_nothing_behind() {
    let team = team().await;
    team.owner.post(&team.at("/lists/scenes"), json!({ "name": "One" })).await.expect(201);
    let (folder, before, bundle) = (Folder::pulled(&team), export(&team).await, team.bundle().await.body);
    folder.write("scripts/ant.json", saying("new"));
    folder.remove("scripts/zebra.json");
    folder.write("text/level.stuck", "R > 1;\n");
    folder.write("scenes/one.json", r#"{ "objects": [{ "scripts": ["ant"] }] }"#);
    team.studio.refuse_edits(true).await;
    folder.refused("push");
    team.studio.refuse_edits(false).await;
    assert!(export(&team).await == before && team.bundle().await.body == bundle);

    assert_eq!(folder.ok("push").lines().count(), 4);
    let team = team.restart().await;
    assert_eq!(folder.desk.ok("build game"), team.bundle().await.text());
    assert!(Folder::pulled(&team).read("scenes/one.json").contains("\"ant\""));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_that_only_pushes_change_gets_snapshots_and_loads_from_them() {
    let team = team().await;
    let folder = Folder::pulled(&team);
    for letter in ["a", "b", "c"] {
        folder.write("scripts/ant.json", saying(&letter.repeat(40_000)));
        folder.ok("push");
    }
    let mut database = team.studio.database().await;
    let snapshots = sqlx::query_scalar::<_, i64>("SELECT position FROM checkpoints");
    assert_eq!(snapshots.fetch_all(&mut database).await.unwrap(), [3]);
    let id = project(&team).await["scripts"][1]["id"].as_str().unwrap().to_owned();
    let version = team.owner.get(&format!("/scripts/{id}/versions/4")).await;
    assert_eq!(version.json(), saying(&"c".repeat(40_000)));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_was_typed_into_compiled_prose_is_never_lost() {
    let team = team().await;
    let clone = Folder::new(&team, &team.owner);
    for (path, bytes) in Folder::pulled(&team).sources() {
        clone.write(&path, String::from_utf8(bytes).unwrap());
    }
    clone.replace("scripts/ant.prose", "\"a\"", "\"typed\"");
    for command in ["push", "pull"] {
        assert!(clone.refused(&format!("{command} {}", clone.address)).contains("  scripts/ant.prose\n"));
    }
    clone.ok(&format!("push --replace {}", clone.address));
    clone.ok("pull");
    let copies =
        || clone.files().into_iter().filter(|(path, _)| path.contains("/replaced/")).collect::<Vec<_>>();
    assert!(matches!(&copies()[..], [(_, copy)] if String::from_utf8_lossy(copy).contains("typed")));

    // A file that is only behind its script is not worth a copy.
    clone.replace("scripts/zebra.json", "\"z\"", "\"newer\"");
    clone.replace("scripts/ant.prose", "\"a\"", "\"kept\"");
    clone.desk.ok("decompile --write game/scripts/ant.prose");
    clone.ok("push");
    clone.ok("pull");
    assert_eq!((team.tree("ant").await, copies().len()), (saying("kept"), 1));
    assert!(clone.read("scripts/zebra.prose").contains("newer"));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_pull_does_not_write_through_links() {
    let team = team().await;
    let folder = Folder::new(&team, &team.owner);
    folder.write("notes.txt", "");
    folder.desk.write("elsewhere/notes.txt", "");
    std::os::unix::fs::symlink("../elsewhere", folder.desk.path("game/scripts")).unwrap();
    assert!(folder.refused(&format!("pull {}", folder.address)).contains("is a link"));
    assert_eq!(std::fs::read_dir(folder.desk.path("elsewhere")).unwrap().count(), 1);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_push_does_not_send_files_from_outside_its_folder() {
    let team = team().await;
    let folder = Folder::pulled(&team);
    folder.desk.write("private.prose", "// Not for the team.");
    folder.write("text/own.prose", "");
    std::os::unix::fs::symlink("../../private.prose", folder.desk.path("game/text/linked.prose")).unwrap();
    assert!(folder.refused("push").contains("text/linked.prose is a link to a file outside"));
    team.owner.get(&team.at("/text/linked.prose")).await.expect(404);
}

/// Each folder owns its scripts and sounds, so nothing conflicts, and nothing that either wrote may go missing.
#[tokio::test(flavor = "multi_thread")]
async fn two_folders_that_push_and_pull_in_any_order_end_up_with_all_the_work() {
    let team = Team::start().await;
    let folders = [Folder::pulled(&team), Folder::pulled(&team)];
    let (mut random, mut expected) = (StdRng::seed_from_u64(2), std::collections::BTreeMap::new());
    for step in 0..60 {
        let who = random.random_range(0..2);
        let (folder, name) = (&folders[who], format!("s{who}{}", random.random_range(0..3)));
        match random.random_range(0..6) {
            0 => drop(folder.ok("push")),
            1 => drop(folder.ok("pull")),
            2 if expected.remove(&name).is_some() => folder.remove(&format!("scripts/{name}.json")),
            _ => {
                folder.write(&format!("scripts/{name}.json"), without_uids(&format!("step {step}")));
                expected.insert(name, format!("\"step {step}\""));
            }
        }
    }
    for command in ["push", "pull"] {
        folders.iter().for_each(|folder| drop(folder.ok(command)));
    }
    let bundle = team.bundle().await;
    let scripts = prose_lang::Bundle::parse(&bundle.body).unwrap().scripts;
    assert!(
        scripts.keys().eq(expected.keys())
            && expected.iter().all(|(name, said)| scripts[name].prose.contains(said))
    );
    assert!(folders.iter().all(|folder| folder.desk.ok("build game") == bundle.text()));
}
