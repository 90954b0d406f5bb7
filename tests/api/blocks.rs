use serde_json::json;

use crate::support::mirror::Mirror;
use crate::support::{Team, doing};

const MAGIC: &str = r#"{
  // A project's own category.
  "category": { "id": "magic", "name": "Magic", "description": "Spells", "color": { "text": [255, 255, 255], "bg": [90, 20, 140] } },
  "blocks": {
    "zap": {
      "name": "Zap", "description": "Zaps.",
      "content": [{ "type": "NUMBER", "label": "power", "id": 1 },],
      "output": "zap($1 * 2)",
    },
  },
}"#;

async fn team_with_magic() -> Team {
    let team = Team::start().await;
    team.owner.put_file(&team.at("/blocks/magic"), MAGIC).await.expect(201);
    team.put_script("a", doing("magic.zap", json!({ "1": 4 }))).await;
    team
}

#[tokio::test(flavor = "multi_thread")]
async fn a_projects_own_block_compiles_and_follows_its_definition() {
    let team = team_with_magic().await;
    assert!(team.prose("a").await.text().contains("zap((4 * 2));"));
    assert_eq!(team.owner.get(&team.at("/blocks/magic")).await.text(), MAGIC);
    assert_eq!(team.owner.get(&team.at("/registry")).await.text_at("/categories/11/blocks/0/id"), "zap");

    team.owner.put_file(&team.at("/blocks/magic"), MAGIC.replace("* 2", "* 3")).await.expect(200);
    assert!(team.prose("a").await.text().contains("zap((4 * 3));"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_file_is_refused_with_its_line_and_the_old_one_stays() {
    let team = team_with_magic().await;
    let path = team.at("/blocks/magic");
    for (from, to, line) in
        [("$1 * 2", "$1 *", 8), ("$1", "$2", 8), ("NUMBER", "NUMBRE", 7), ("\"Zap\",", "\"Zap\"", 6)]
    {
        let problem = team.owner.put_file(&path, MAGIC.replace(from, to)).await.expect(422).json();
        assert_eq!((&problem["file"], &problem["line"]), (&json!("magic.json"), &json!(line)), "{problem}");
    }
    team.owner.put_file(&team.at("/blocks/other"), MAGIC).await.expect(422);
    team.owner
        .with_header("if-match", "\"old\"")
        .put_file(&path, MAGIC.replace("Zaps", "Fizzes"))
        .await
        .expect(412);
    assert_eq!(team.owner.get(&path).await.text(), MAGIC);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_from_windows_reads_like_a_clean_one() {
    let team = team_with_magic().await;
    let clean = team.owner.get(&team.at("/registry")).await.text();
    let utf16: Vec<u8> = format!("\u{feff}{}", MAGIC.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    team.owner.put_file(&team.at("/blocks/magic"), utf16).await.expect(200);
    assert_eq!(team.owner.get(&team.at("/registry")).await.text(), clean);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_has_only_new_errors_and_refuses_what_the_server_would() {
    let team = team_with_magic().await;
    team.put_script("broken anyway", doing("magic.alien", json!({}))).await;
    let mut workspace = Mirror::of(&team).await.workspace;
    let mut preview = |text: Option<&str>| json!(workspace.preview("magic", text).unwrap());

    assert_eq!(preview(Some(&MAGIC.replace("* 2", "* 3")))["effect"]["breaks"], json!([]));
    for text in [None, Some(&*MAGIC.replace("\"zap\"", "\"fizz\""))] {
        let breaks = preview(text)["effect"]["breaks"].take();
        assert_eq!((&breaks[0]["name"], &breaks[0]["errors"][0]["uid"]), (&json!("a"), &json!("b1")));
        assert_eq!(breaks.as_array().unwrap().len(), 1, "{breaks}");
    }
    for text in [MAGIC.replace("$1", "$2"), MAGIC.replace("\"magic\"", "\"other\""), String::new()] {
        let fault = preview(Some(&text))["fault"].take();
        let problem = team.owner.put_file(&team.at("/blocks/magic"), text).await.expect(422).json();
        assert_eq!((&fault["line"], &fault["column"]), (&problem["line"], &problem["column"]));
        assert!(problem["detail"].as_str().unwrap().contains(fault["message"].as_str().unwrap()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_outlives_its_blocks_definition() {
    let team = team_with_magic().await;
    let (tree, good) = (team.tree("a").await, team.prose("a").await.text());
    team.owner.delete(&team.at("/blocks/magic")).await.expect(204);
    assert_eq!(team.prose("a").await.header("prose-stale"), Some("true"));
    assert_eq!(team.tree("a").await, tree);

    team.owner.put_file(&team.at("/blocks/magic"), MAGIC).await.expect(201);
    let mended = team.prose("a").await;
    assert_eq!((mended.header("prose-stale"), mended.text()), (None, good));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_newer_standard_library_is_offered_and_not_forced() {
    let team = Team::start().await;
    let status = async || team.owner.get(&team.at("/blocks")).await.text_at("/0/status");
    assert_eq!(status().await, "standard");
    let standard = team.owner.get("/standard/blocks/events").await.expect(200).text();
    let own = format!("// ours\n{standard}");
    team.owner.put_file(&team.at("/blocks/events"), own.clone()).await.expect(200);
    assert_eq!(status().await, "changed");

    // As if an earlier server had made the project.
    let next_version = "INSERT INTO files SELECT project_id, item, version + 1, at, action, name, order_key, hash, bytes, 'older'
                        FROM files WHERE item = 'blocks/events' AND action = 'changed';
                        UPDATE projects SET version = version + 1 WHERE name = 'Game'";
    sqlx::raw_sql(next_version).execute(&mut team.studio.database().await).await.unwrap();
    assert_eq!(status().await, "newer_on_offer");
    assert_eq!(team.owner.get(&team.at("/blocks/events")).await.text(), own);

    team.owner.put_file(&team.at("/blocks/events"), standard).await.expect(200);
    assert_eq!(status().await, "standard");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_ids_of_removed_blocks_and_slots_stay_taken() {
    let team = team_with_magic().await;
    let path = team.at("/blocks/magic");
    team.owner.put_file(&path, MAGIC.replace("\"id\": 1", "\"id\": 2").replace("$1", "$2")).await.expect(200);
    team.owner.put_file(&path, MAGIC.replace("zap", "fizz")).await.expect(200);
    let stray = team.put_script("stray", doing("magic.alien", json!({ "7": 1 }))).await;
    team.owner.delete(&format!("/scripts/{stray}")).await.expect(204);
    team.owner.delete(&team.at("/blocks/movement")).await.expect(204);

    let taken = team.owner.get(&team.at("/blocks/magic/ids")).await.expect(200).json();
    let blocks = json!({ "alien": { "7": [] }, "fizz": { "1": [] }, "zap": { "1": ["a"], "2": [] } });
    assert_eq!(taken["blocks"], blocks);
    for call in ["jump", "wait", "while", "self", "fizz"] {
        assert!(taken["calls"].as_array().unwrap().contains(&json!(call)), "{call}");
    }
}
