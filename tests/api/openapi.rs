use reqwest::Method;

use crate::support::{Team, saying};

/// Walks the document, so that a route added later cannot forget its permission.
#[tokio::test(flavor = "multi_thread")]
async fn every_route_turns_away_strangers_and_every_write_turns_away_viewers() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let (outsider, viewer) = (team.outsider("outsider").await, team.member("viewer").await);
    let document = team.studio.anonymous().get("/openapi.json").await.expect(200).json();
    let mut tried = 0;
    for (template, item) in document["paths"].as_object().unwrap() {
        let is_in_project = template.contains("{project}") || template.contains("{script}");
        let path = template.replace("/projects/{project}", &team.project).replace("{script}", &script);
        let path = path.replace(['{', '}'], "");
        for (method, operation) in item.as_object().unwrap() {
            if method == "parameters" || operation["security"].as_array().is_some_and(Vec::is_empty) {
                continue;
            }
            let method: Method = method.to_uppercase().parse().unwrap();
            let status =
                async |caller: &crate::support::Caller| caller.send(method.clone(), &path, "{}").await.status;
            assert_eq!(status(&team.studio.anonymous()).await, 401, "{method} {template}");
            if is_in_project {
                assert_eq!(status(&outsider).await, 404, "{method} {template}");
            }
            if is_in_project && method != Method::GET {
                assert_eq!(status(&viewer).await, 403, "{method} {template}");
            }
            tried += 1;
        }
    }
    assert!(tried > 30);
}
