use std::io::Read;

use rand::prelude::*;
use reqwest::Method;
use serde_json::json;

use crate::support::socket::Editor;
use crate::support::{Reply, Team, broken, doing, saying};

fn says(bundle: &Reply, script: &str) -> String {
    bundle.text_at(&format!("/scripts/{script}/prose")).split('"').nth(1).unwrap().to_owned()
}

fn is_stale(bundle: &Reply) -> bool {
    bundle.header("prose-stale") == Some("true")
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bundle_has_the_scripts_their_order_their_maps_the_data_and_what_the_game_must_offer() {
    let team = Team::start().await;
    team.put_script("zebra", saying("hi")).await;
    team.put_script("ant", doing("wb.wbset", json!({ "1": "hp", "2": 3 }))).await;
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "Ding" })).await.expect(201);
    team.owner.put_file(&team.at("/text/level.stuck"), "R > B;").await.expect(201);
    let by_hand =
        "function two() { return 2; }\nsentence S: { events: landed(pad()); then: { hop(two()); } }\n";
    team.owner.put_file(&team.at("/text/ant.prose"), by_hand).await.expect(201);

    let reply = team.bundle().await.expect(200);
    let bundle = reply.json();
    assert_eq!(bundle["format"], 1);
    assert_eq!(bundle["order"], json!(["zebra", "ant", "ant.prose", "level"]));
    assert_eq!(bundle["data"]["sounds"], json!([{ "id": "ding", "name": "Ding" }]));
    let functions = ["count", "hop", "pad", "say"];
    let constants = ["Pawns.Blue", "Pawns.Red"];
    assert_eq!(
        bundle["needs"],
        json!({ "functions": functions, "events": ["landed"], "constants": constants })
    );
    assert_eq!(bundle["scripts"]["ant.prose"]["prose"], by_hand);

    let scripts = prose_lang::Bundle::parse(&reply.body).unwrap().scripts;
    assert_eq!(scripts["zebra"].prose, team.prose("zebra").await.text());
    let block = scripts["zebra"].source_map.iter().find(|mapping| mapping.uid == "b1").unwrap();
    assert!(scripts["zebra"].prose[block.span.range()].starts_with("say(self, \"hi\")"));
    assert!(scripts["level"].check && !scripts["zebra"].check);
}

#[tokio::test(flavor = "multi_thread")]
async fn live_stays_on_the_last_state_without_errors_even_over_a_restart() {
    let team = Team::start().await;
    team.put_script("a", broken()).await;
    let never = team.bundle().await.expect(409).json();
    assert_eq!(
        (&never["diagnostics"][0]["name"], &never["diagnostics"][0]["uid"]),
        (&json!("a"), &json!("b1"))
    );

    team.put_script("a", saying("a1")).await;
    let b = team.put_script("b", saying("b1")).await;
    team.put_script("a", broken()).await;
    team.put_script("b", saying("b2")).await;
    team.owner.patch(&format!("/scripts/{b}"), json!({ "name": "c" })).await.expect(200);
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "Ding" })).await.expect(201);
    let old = team.bundle().await.expect(200);
    assert_eq!((says(&old, "a"), says(&old, "b"), is_stale(&old)), ("a1".into(), "b1".into(), true));
    assert_eq!(old.json()["data"]["sounds"], json!([]));

    let team = team.restart().await;
    assert_eq!(team.bundle().await.body, old.body);
    let cached = team.owner.with_header("if-none-match", old.header("etag").unwrap());
    assert!(is_stale(&cached.get(&team.at("/bundle")).await.expect(304)));

    team.owner.delete(&team.at("/scripts/a.json")).await.expect(204);
    let new = cached.get(&team.at("/bundle?channel=live")).await.expect(200);
    assert_eq!((&new.json()["order"], says(&new, "c"), is_stale(&new)), (&json!(["c"]), "b2".into(), false));
}

#[tokio::test(flavor = "multi_thread")]
async fn blocks_host_json_and_hand_written_files_can_each_hold_live_back() {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    let good = team.bundle().await.body;
    let text_blocks = team.owner.get(&team.at("/blocks/text")).await.body;
    let expect = async |stale| {
        let bundle = team.bundle().await.expect(200);
        assert_eq!((is_stale(&bundle), &bundle.body), (stale, &good));
    };
    team.owner.delete(&team.at("/blocks/text")).await.expect(204);
    expect(true).await;
    team.owner.put_file(&team.at("/blocks/text"), text_blocks).await.expect(201);
    expect(false).await;
    for (path, content) in [("/host", r#"{"functions": ["jump"]}"#), ("/text/x.stuck", "R >")] {
        assert!(team.owner.put_file(&team.at(path), content).await.status < 300);
        expect(true).await;
        team.owner.delete(&team.at(path)).await.expect(204);
        expect(false).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fetch_after_saved_has_the_edit_and_edits_do_not_pile_up_on_disk() {
    let team = Team::start().await;
    let mut editor = Editor::join(&team.owner, &team.put_script("a", saying("hi")).await).await;
    let first = team.bundle().await;
    for word in (0..20).map(|number| number.to_string()).chain(["hi".into()]) {
        editor.set("values", "b1|1", word.as_str()).await;
        editor.saved().await;
        assert_eq!(says(&team.bundle().await, "a"), word);
    }
    assert_eq!(team.bundle().await.header("etag"), first.header("etag"));
    let query = sqlx::query_scalar("SELECT COUNT(*) FROM parts WHERE project_id = $1");
    let id = team.project.rsplit('/').next().unwrap();
    let parts: i64 = query.bind(id).fetch_one(&mut team.studio.database().await).await.unwrap();
    assert_eq!(parts, 2, "the script and the manifest");
}

#[tokio::test(flavor = "multi_thread")]
async fn after_any_history_live_is_the_last_state_without_errors_plain_or_compressed() {
    let team = Team::start().await;
    let mut random = StdRng::seed_from_u64(1);
    let mut state = std::collections::BTreeMap::new();
    let (mut good, mut stale_steps) = (state.clone(), 0);
    team.bundle().await.expect(200);
    for step in 0..80 {
        let name = *["a", "b", "t.prose", "u.prose"].choose(&mut random).unwrap();
        let path =
            team.at(&if name.len() == 1 { format!("/scripts/{name}.json") } else { format!("/text/{name}") });
        let word = (random.random_range(0..5) > 0).then(|| format!("w{}", step % 3));
        if random.random_range(0..4) == 0 && state.remove(&name[..1]).is_some() {
            team.owner.delete(&path).await.expect(204);
        } else {
            if name.len() == 1 {
                team.put_script(name, word.as_deref().map_or(broken(), saying)).await;
            } else {
                let text = word.as_ref().map_or("(".into(), |word| format!("fail(\"{word}\");"));
                team.owner.put_file(&path, text).await;
            }
            state.insert(&name[..1], word);
        }
        let is_broken = state.values().any(Option::is_none);
        if is_broken {
            stale_steps += 1
        } else {
            good = state.clone()
        }

        let bundle = team.bundle().await.expect(200);
        let names = bundle.json()["scripts"].as_object().unwrap().clone();
        assert!(names.keys().eq(good.keys()), "step {step}");
        assert!(good.iter().all(|(name, word)| Some(says(&bundle, name)) == *word), "step {step}");
        assert_eq!(is_stale(&bundle), is_broken);
        let gzip = team.owner.with_header("accept-encoding", "br, gzip;q=0.8").get(&team.at("/bundle")).await;
        let mut plain = Vec::new();
        flate2::read::GzDecoder::new(&gzip.body[..]).read_to_end(&mut plain).unwrap();
        assert_eq!((gzip.header("content-encoding"), plain), (Some("gzip"), bundle.body));
    }
    assert!((10..70).contains(&stale_steps));
    let refusing = team.owner.with_header("accept-encoding", "gzip;q=0").get(&team.at("/bundle")).await;
    assert_eq!(refusing.header("content-encoding"), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_build_token_reaches_only_its_own_projects_compiled_output() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let other = team.owner.post("/projects", json!({ "name": "Other" })).await.text_at("/id");
    let (game, token) = team.game().await;
    game.get(&team.at("/bundle")).await.expect(200);
    game.get(&team.at("/scripts/a.prose")).await.expect(200);
    for path in ["bundle", "events", "scripts/a.prose"] {
        game.get(&format!("/projects/{other}/{path}")).await.expect(404);
    }
    let document = game.get("/openapi.json").await.json();
    for (template, item) in document["paths"].as_object().unwrap() {
        let path = template.replace("/projects/{project}", &team.project).replace("{script}", &script);
        let path = path.replace("{file}", "a.json").replace(['{', '}'], "");
        for (method, operation) in item.as_object().unwrap() {
            let is_open = operation["security"].as_array().is_some_and(Vec::is_empty);
            if method != "parameters" && !is_open && !path.ends_with("/bundle") && !path.ends_with("/events")
            {
                let status = game.send(method.to_uppercase().parse().unwrap(), &path, "{}").await.status;
                assert_eq!(status, 403, "{method} {template}");
            }
        }
    }
    team.owner.delete(&token).await.expect(204);
    game.get(&team.at("/bundle")).await.expect(401);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_site_may_read_with_a_token_and_never_with_a_cookie() {
    let team = Team::start().await;
    let (path, site) = (team.at("/bundle"), "https://game.example");
    let asking = team
        .studio
        .anonymous()
        .with_header("origin", site)
        .with_header("access-control-request-method", "GET");
    let asking = asking.with_header("access-control-request-headers", "authorization,if-none-match");
    let preflight = asking.send(Method::OPTIONS, &path, "").await.expect(200);
    assert_eq!(preflight.header("access-control-allow-headers"), Some("authorization,if-none-match"));

    let fetched = team.game().await.0.with_header("origin", site).get(&path).await.expect(200);
    assert_eq!(
        fetched.header("access-control-expose-headers"),
        Some("etag,retry-after,prose-stale,prose-release")
    );
    let refused =
        team.studio.anonymous().with_token("wrong").with_header("origin", site).get(&path).await.expect(401);
    for reply in [preflight, fetched, refused] {
        assert_eq!(reply.header("access-control-allow-origin"), Some(site));
        assert_eq!(reply.header("access-control-allow-credentials"), None);
    }

    let login = json!({ "username": "owner", "password": crate::support::PASSWORD });
    let browser =
        team.studio.anonymous().with_cookie_from(&team.studio.anonymous().post("/session", login).await);
    let visited = browser.with_header("origin", site).get(&path).await.expect(200);
    assert_eq!(visited.header("access-control-allow-origin"), None);
}
