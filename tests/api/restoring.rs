//! Two people change a project at random, and every version of it must come back as it was.

use std::collections::BTreeMap;

use rand::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::folder::{unzip, zip};
use crate::support::media::WAV;
use crate::support::socket::Editor;
use crate::support::{Caller, Reply, Team, broken, doing, saying};

const LISTS: [&str; 6] = ["variables", "prefabs", "sounds", "objects", "scenes", "assets"];
const KINDS_OF_CHANGE: usize = 22;

type Files = BTreeMap<String, String>;

/// The export, without the `.prose` of a broken script, which is only the last one that compiled.
async fn export(team: &Team) -> Files {
    let mut files = unzip(&team.owner.get(&team.at("/folder")).await.expect(200).body);
    for script in team.owner.get(&team.at("/scripts")).await.json().as_array().unwrap() {
        if script["errors"] != 0 {
            files.remove(&format!("scripts/{}.prose", script["name"].as_str().unwrap()));
        }
    }
    files
}

struct Person<'a> {
    team: &'a Team,
    caller: Caller,
    random: StdRng,
    /// What the project was when they last looked.
    project: Value,
}

impl Person<'_> {
    /// There are few names, so that they often clash.
    fn name(&mut self) -> &'static str {
        ["ant", "Ant", "bee", "cat", "dog"].choose(&mut self.random).unwrap()
    }

    fn id_in(&mut self, pointer: &str) -> Option<String> {
        Some(self.project.pointer(pointer)?.as_array()?.choose(&mut self.random)?["id"].as_str()?.to_owned())
    }

    async fn send(&self, method: Method, path: &str, body: impl ToString) -> Reply {
        let path = if path.starts_with("/scripts/") { path.to_owned() } else { self.team.at(path) };
        self.caller.send(method, &path, body.to_string()).await
    }

    async fn write(&self, document: &str, writes: &[(&str, String, Value)]) -> Option<()> {
        let mut editor = Editor::join(&self.caller, document).await;
        for (map, key, value) in writes {
            editor.set(map, key, serde_json::from_value::<yrs::Any>(value.clone()).unwrap()).await;
        }
        editor.saved().await;
        Some(())
    }

    /// Gives nothing if the project has nothing that this kind of change applies to.
    async fn change(&mut self, kind: usize) -> Option<()> {
        self.project = self.caller.get(&self.team.project).await.json();
        let (name, number) = (self.name(), self.random.random_range(0..4));
        let (list, own) = (*LISTS.choose(&mut self.random).unwrap(), self.project["id"].as_str()?.to_owned());
        let (script, entry) = (self.id_in("/scripts"), self.id_in(&format!("/data/{list}")));
        let version = self.random.random_range(1..=self.project["version"].as_i64()?);
        let delete_or = |method| if number == 0 { Method::DELETE } else { method };
        let (method, path, body) = match kind {
            0 | 1 => {
                let sets_key = doing("wb.wbset", json!({ "1": name, "2": number }));
                let tree = [saying(name), saying("hi"), sets_key, broken()][number].clone();
                let path = self.team.at(&format!("/scripts/{name}.json"));
                let created = self.caller.put(&path, tree.clone()).await;
                return (created.status == 201
                    || self.caller.with_header("if-match", "*").put(&path, tree).await.status == 200)
                    .then_some(());
            }
            2 => return self.write(&script?, &[("values", "s1|note".into(), json!(name))]).await,
            3 => (
                delete_or(Method::PATCH),
                format!("/scripts/{}", script?),
                json!({ "name": name }).to_string(),
            ),
            4 => {
                let mut order: Vec<_> =
                    self.project["scripts"].as_array()?.iter().map(|it| it["id"].clone()).collect();
                order.shuffle(&mut self.random);
                (Method::PUT, "/order".into(), json!(order).to_string())
            }
            5 => (delete_or(Method::PUT), format!("/text/{name}.stuck"), format!("R > {number};")),
            6 => (
                delete_or(Method::PUT),
                "/host".into(),
                format!("// {name}\n{}", json!({ "functions": ["say", "count"] })),
            ),
            7 => {
                let id = ["own", "audio"][number % 2];
                let file = json!({ "category": { "id": id, "name": name }, "blocks": {} });
                (delete_or(Method::PUT), format!("/blocks/{id}"), file.to_string())
            }
            8 => (Method::POST, format!("/uploads/sounds?name={name}"), format!("{WAV}{number}")),
            9 => (Method::DELETE, format!("/uploads/sounds/{}", self.id_in("/data/sounds")?), String::new()),
            10 => {
                (Method::POST, format!("/lists/{list}"), json!({ "name": name, "kind": "dance" }).to_string())
            }
            11 => (
                Method::POST,
                format!("/lists/{}", ["scenes", "prefabs"][number % 2]),
                json!({ "name": name }).to_string(),
            ),
            12 => (
                delete_or(Method::PUT),
                format!("/lists/{list}/{}", entry?),
                json!({ "name": name, "first": true }).to_string(),
            ),
            13 => {
                return self
                    .write(&own, &[("values", format!("list|{list}|deleted|{}", entry?), json!(true))])
                    .await;
            }
            14 => {
                let (uid, scene, prefab) =
                    (format!("o{number}"), self.id_in("/data/scenes")?, self.id_in("/data/prefabs"));
                let writes = [
                    ("kinds", uid.clone(), json!("object")),
                    ("places", uid.clone(), json!(format!("loose||a{}", self.random.random_range(0..9)))),
                    ("values", format!("{uid}|scene"), json!(scene)),
                    ("values", format!("{uid}|prefab"), json!(prefab.unwrap_or_default())),
                    ("values", format!("{uid}|wb:{name}"), json!(number)),
                    ("values", format!("{uid}|script:{}", script.unwrap_or("ant.stuck".into())), json!(true)),
                ];
                return self.write(&own, &writes).await;
            }
            15 => return self.write(&own, &[("places", format!("o{number}"), json!("trash||"))]).await,
            16 => {
                let key = format!("prefab|{}|width", self.id_in("/data/prefabs")?);
                return self.write(&own, &[("values", key, json!(number + 1))]).await;
            }
            17 => (Method::PATCH, String::new(), json!({ "name": name }).to_string()),
            18 => (
                Method::POST,
                "/rename".into(),
                json!({ "kind": "key", "from": name, "to": self.name(), "merge": true }).to_string(),
            ),
            19 => {
                let deleted = self.caller.get(&self.team.at("/deleted")).await.json();
                (
                    Method::POST,
                    "/deleted".into(),
                    json!({ "item": deleted.as_array()?.choose(&mut self.random)?["item"] }).to_string(),
                )
            }
            20 => (
                Method::POST,
                format!("/versions/{version}/{}", if number == 0 { "restore" } else { "undo" }),
                "{}".into(),
            ),
            _ => {
                let mut files = export(self.team).await;
                files.retain(|path, _| !path.starts_with("text/"));
                files.insert("scripts/imported.json".into(), saying(name).to_string());
                let zip = zip(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
                let reply =
                    self.caller.send(Method::POST, &self.team.at("/folder?overwrite=everything"), zip).await;
                reply.expect(200);
                return Some(());
            }
        };
        let reply = self.send(method, &path, body).await;
        assert!(reply.status < 500, "{path}: {}", reply.text());
        (reply.status < 300).then_some(())
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn restoring_any_version_gives_the_folder_that_was_exported_then() {
    let mut made = [false; KINDS_OF_CHANGE];
    for seed in 0..if std::env::var_os("PROSE_LONG").is_some() { 40 } else { 2 } {
        let (team, mut random) = (Team::start().await, StdRng::seed_from_u64(seed));
        let mut people = [team.owner.clone(), team.member("editor").await].map(|caller| Person {
            team: &team,
            caller,
            random: StdRng::from_rng(&mut random),
            project: Value::Null,
        });
        let mut exports = BTreeMap::from([(team.version().await, export(&team).await)]);
        for _ in 0..4 {
            let mut kinds = Vec::from_iter(0..KINDS_OF_CHANGE);
            kinds.shuffle(&mut random);
            for kind in kinds {
                made[kind] |= people.choose_mut(&mut random).unwrap().change(kind).await.is_some();
                exports.insert(team.version().await, export(&team).await);
            }
        }

        let mut versions = Vec::from_iter(&exports);
        versions.shuffle(&mut random);
        let mut now = export(&team).await;
        for (&version, then) in versions {
            let at = |path: &str| team.at(&format!("/versions/{version}{path}"));
            assert_eq!(
                unzip(&team.owner.get(&at("/folder")).await.body),
                *then,
                "seed {seed}, version {version}"
            );
            let restored = team.owner.post(&at("/restore"), json!({})).await.expect(200).json();
            assert_eq!(export(&team).await, *then, "seed {seed}, restoring version {version}");
            match restored["version"].as_i64().filter(|_| random.random_bool(0.3)) {
                Some(step) => {
                    team.owner.post(&team.at(&format!("/versions/{step}/undo")), json!({})).await.expect(200);
                    assert_eq!(
                        export(&team).await,
                        now,
                        "seed {seed}, undoing the restore of version {version}"
                    );
                }
                None => now = then.clone(),
            }
        }
    }
    assert_eq!(made, [true; KINDS_OF_CHANGE]);
}
