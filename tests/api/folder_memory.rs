//! A folder acts on what it remembers of its last pull or push, and that may no longer be true.

use serde_json::json;

use crate::support::folder::Folder;
use crate::support::{Team, saying};

#[tokio::test(flavor = "multi_thread")]
async fn what_the_last_pulls_overwrote_or_removed_is_kept() {
    let team = Team::start().await;
    team.put_script("a", saying("first")).await;
    team.put_script("b", saying("first")).await;
    let folder = Folder::pulled(&team);
    let copies = || -> Vec<_> {
        let files = folder.files().into_iter().filter(|(path, _)| path.starts_with(".prose/previous/"));
        files.filter(|(path, _)| path.contains("/scripts/")).map(|(_, copy)| copy).collect()
    };
    let before = ["a", "b"].map(|name| folder.read(&format!("scripts/{name}.json")).into_bytes());
    team.put_script("a", saying("second")).await;
    team.owner.delete(&team.at("/scripts/b.json")).await.expect(204);
    folder.ok("pull");
    assert_eq!(copies(), before);

    (1..=20).for_each(|time| folder.write(&format!(".prose/previous/{time}/scripts/old.json"), time));
    team.put_script("a", saying("third")).await;
    folder.ok("pull");
    assert_eq!(copies().len(), 18 + 2 + 1);
    assert!(copies().contains(&before[1]) && !copies().contains(&b"2".to_vec()));
}

#[tokio::test(flavor = "multi_thread")]
async fn another_git_branch_deletes_nothing_that_it_never_had() {
    let team = Team::start().await;
    team.put_script("theirs", saying("hi")).await;
    let folder = Folder::new(&team, &team.owner);
    folder.desk.write(".git/HEAD", "ref: refs/heads/main\n");
    folder.ok(&format!("pull {}", folder.address));

    folder.desk.write(".git/HEAD", "ref: refs/heads/older\n");
    let remove = || ["json", "prose"].map(|extension| folder.remove(&format!("scripts/theirs.{extension}")));
    remove();
    assert_eq!(folder.ok("push"), "");
    assert_eq!(folder.ok("pull"), "added   scripts/theirs.json\n");
    remove();
    assert_eq!(folder.ok("push"), "removed scripts/theirs.json\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_flag_leads_a_folder_to_another_project() {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    let folder = Folder::pulled(&team);
    let other = team.owner.post("/projects", json!({ "name": "Other" })).await.text_at("/id");
    let push = |flags: &str, variable: &str| {
        let mut command = folder.desk.command(&folder.arguments(&format!("push {flags}")));
        command.env("PROSE_PROJECT", variable).output().unwrap().status.code()
    };
    assert_eq!(push("--replace", team.project.trim_start_matches("/projects/")), Some(0));
    assert_eq!(push("--replace", &other), Some(2));
    assert_eq!(push(&format!("--server http://{}{}", team.owner.address, team.project), ""), Some(2));
    team.owner.get(&format!("/projects/{other}/scripts/a.json")).await.expect(404);
    assert_eq!(push(&format!("--project {other}"), "unused"), Some(0));
    team.owner.get(&format!("/projects/{other}/scripts/a.json")).await.expect(200);
}
