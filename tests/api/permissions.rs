//! Every route of the OpenAPI document, as every kind of caller.

use reqwest::Method;
use serde_json::json;

use crate::support::school::{School, create_class, start};
use crate::support::{Caller, PASSWORD};

/// Who may use a route.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    Login,
    MayTeach,
    Admin,
    /// A member of the project, or its build token.
    Fetcher,
    Viewer,
    Commenter,
    Editor,
    Owner,
    /// A teacher or a student of the class.
    Attendee,
    Student,
    Teacher,
}

/// A route that is not here needs a viewer to read a project, an editor to change one, and a teacher for a class.
const EXCEPTIONS: &[(Needs, &[&str])] = &[
    (
        Needs::Nothing,
        &[
            "POST /session",
            "POST /users",
            "POST /invites/check",
            "POST /classes/join",
            "POST /classes/join/check",
            "GET /server",
            "GET /oidc/start",
            "GET /oidc/callback",
            "GET /play-links/{link}/game",
            "GET /play-links/{link}/game/uploads/{shelf}/{upload}",
        ],
    ),
    (
        Needs::Login,
        &[
            "GET /session",
            "PATCH /session",
            "DELETE /session",
            "PUT /password",
            "GET /storage",
            "GET /tokens",
            "POST /tokens",
            "DELETE /tokens/{token}",
            "GET /projects",
            "POST /projects",
            "POST /projects/import",
            "POST /projects/put-back",
            "POST /documents/check",
            "GET /standard/blocks/{category}",
            "GET /session/hold",
            "GET /classes",
            "GET /lessons",
            "GET /examples",
            "POST /examples/{example}/copies",
        ],
    ),
    (Needs::MayTeach, &["POST /classes"]),
    (
        Needs::Admin,
        &[
            "GET /invites",
            "POST /invites",
            "DELETE /invites/{invite}",
            "GET /build-tokens",
            "DELETE /build-tokens/{token}",
            "GET /play-links",
            "DELETE /play-links/{link}",
            "GET /users/{username}/erase",
            "POST /users/{username}/erase",
            "GET /users/{username}/handover",
            "POST /users/{username}/handover",
            "GET /metrics",
            "GET /backups",
            "DELETE /backups/restore",
            "POST /backups/restore/revoke",
            "PUT /users/{username}/quota",
            "GET /users",
            "PATCH /users/{username}",
            "PUT /users/{username}/password",
        ],
    ),
    (
        Needs::Fetcher,
        &[
            "GET /projects/{project}/scripts/{file}",
            "GET /projects/{project}/bundle",
            "GET /projects/{project}/events",
        ],
    ),
    (Needs::Viewer, &["PUT /scripts/{script}/threads/{thread}/seen"]),
    (
        Needs::Commenter,
        &[
            "POST /scripts/{script}/threads",
            "PATCH /scripts/{script}/threads/{thread}",
            "POST /scripts/{script}/threads/{thread}/comments",
            "PATCH /scripts/{script}/threads/{thread}/comments/{number}",
            "DELETE /scripts/{script}/threads/{thread}/comments/{number}",
        ],
    ),
    (Needs::Editor, &["GET /projects/{project}/tokens"]),
    (
        Needs::Owner,
        &[
            "PATCH /projects/{project}",
            "DELETE /projects/{project}",
            "POST /projects/{project}/restore",
            "POST /projects/{project}/purge",
            "PUT /projects/{project}/storage",
            FOR_A_TEACHER_IN_A_COPY,
            "POST /projects/{project}/members",
            "PUT /projects/{project}/members/{username}",
            "PATCH /projects/{project}/members/{username}",
            "DELETE /projects/{project}/members/{username}",
        ],
    ),
    (
        Needs::Attendee,
        &[
            "GET /classes/{class}",
            "GET /classes/{class}/assignments",
            "GET /assignments/{assignment}",
            "GET /assignments/{assignment}/gallery",
            "GET /assignments/{assignment}/gallery/{game}/play",
            "GET /assignments/{assignment}/gallery/{game}/uploads/{shelf}/{upload}",
        ],
    ),
    (
        Needs::Student,
        &[
            "POST /assignments/{assignment}/start",
            "GET /assignments/{assignment}/work",
            "PUT /assignments/{assignment}/hand",
            "POST /assignments/{assignment}/hand-in",
        ],
    ),
];

/// What an editor may do in a team's project, and not in a class's.
const NOT_IN_A_COPY: &str = "POST /projects/{project}/tokens";
/// What takes an owner in a team's project, and a teacher in a class's, which has no owner.
const FOR_A_TEACHER_IN_A_COPY: &str = "PUT /projects/{project}/play-links/{channel}";

fn is_in_project(route: &str) -> bool {
    route.contains("{project}") || route.contains("{script}")
}

fn needs(route: &str) -> Option<Needs> {
    let listed = EXCEPTIONS.iter().find(|(_, routes)| routes.contains(&route)).map(|(needs, _)| *needs);
    listed.or(match route.starts_with("GET") {
        _ if route.contains("{class}") || route.contains("{assignment}") => Some(Needs::Teacher),
        true if is_in_project(route) => Some(Needs::Viewer),
        false if is_in_project(route) => Some(Needs::Editor),
        _ => None,
    })
}

/// The status that this caller is refused with, if they are. `in_copy` is for a student's copy of an assignment.
fn refusal(route: &str, needs: Needs, who: &str, in_copy: bool) -> Option<u16> {
    let forbidden_unless = |allowed: bool| (!allowed).then_some(403);
    let role = match (who, in_copy) {
        ("build", false) => Some(Needs::Fetcher),
        ("viewer", false) => Some(Needs::Viewer),
        ("commenter", false) => Some(Needs::Commenter),
        ("editor", false) | ("student" | "teacher", true) => Some(Needs::Editor),
        ("maker", false) => Some(Needs::Owner),
        _ => None,
    };
    match (needs, who) {
        (Needs::Nothing, _) => None,
        (_, "anonymous") => Some(401),
        (_, "build")
            if !is_in_project(route)
                || ["{project}/restore", "/purge"].iter().any(|end| route.ends_with(end)) =>
        {
            Some(403)
        }
        (Needs::Login, "student" | "classmate" | "former") if route == "PATCH /session" => Some(403),
        (Needs::Login, _) => None,
        (Needs::Owner, "teacher") if in_copy && route == FOR_A_TEACHER_IN_A_COPY => None,
        (Needs::MayTeach, _) => forbidden_unless(["owner", "teacher", "colleague"].contains(&who)),
        (Needs::Admin, _) => forbidden_unless(who == "owner"),
        (Needs::Attendee | Needs::Teacher, "teacher") => None,
        (Needs::Attendee | Needs::Student, "student" | "classmate") => None,
        (Needs::Student | Needs::Teacher, "teacher" | "student" | "classmate") => Some(403),
        (Needs::Attendee | Needs::Student | Needs::Teacher, _) => Some(404),
        _ => role.map_or(Some(404), |role| {
            forbidden_unless(role >= needs && !(in_copy && route == NOT_IN_A_COPY))
        }),
    }
}

struct Cast {
    school: School,
    assignment: String,
    /// By username. `owner` is the admin, who is in nothing; `maker` owns the team's project.
    callers: Vec<(&'static str, Caller)>,
    /// The team's project and the student's copy, each with the caller who mends it and one of its scripts.
    projects: [(String, Caller, String); 2],
}

impl Cast {
    async fn gather() -> Self {
        let school = School::start().await;
        let (team, assignment) = (&school.team, school.assign(json!({ "gallery": true })).await);
        let (maker, student) = (team.outsider("maker").await, school.student("student").await);
        let project = maker.post("/projects", json!({ "name": "Game" })).await.text_at("/id");
        let project = format!("/projects/{project}");
        let token = maker.post(&format!("{project}/tokens"), json!({ "name": "CI" })).await.text_at("/token");
        let colleague = team.teacher("colleague").await;
        create_class(&colleague).await;
        school.student("former").await;
        school.student("classmate").await;
        school.teacher.delete(&school.at("/students/former")).await.expect(204);
        for role in ["viewer", "commenter", "editor"] {
            team.outsider(role).await;
            maker.put(&format!("{project}/members/{role}"), json!({ "role": role })).await.expect(200);
        }
        let anonymous = team.studio.anonymous();
        let callers = vec![("anonymous", anonymous.clone()), ("build", anonymous.with_token(&token))];
        let copy = start(&student, &assignment).await;
        let projects = [(project, maker, String::new()), (copy, student, String::new())];
        let mut cast = Self { school, assignment, callers, projects };
        for who in [
            "owner",
            "maker",
            "editor",
            "commenter",
            "viewer",
            "teacher",
            "colleague",
            "student",
            "classmate",
            "former",
        ] {
            cast.callers.push((who, cast.log_in(who).await));
        }
        cast.mend(0).await;
        cast.mend(1).await;
        cast
    }

    async fn log_in(&self, username: &str) -> Caller {
        let anonymous = self.school.team.studio.anonymous();
        let form = json!({ "username": username, "password": PASSWORD });
        anonymous.with_cookie_from(&anonymous.post("/session", form).await.expect(200))
    }

    /// Undoes a deletion that was allowed.
    async fn mend(&mut self, project: usize) {
        let (path, keeper, script) = &mut self.projects[project];
        keeper.post(&format!("{path}/restore"), json!({})).await;
        if keeper.get(path).await.json()["scripts"].as_array().unwrap().is_empty() {
            keeper.post(&format!("{path}/scripts"), json!({ "name": "player" })).await.expect(201);
        }
        *script = keeper.get(path).await.text_at("/scripts/0/id");
    }

    /// A parameter that is not filled in here names nothing, which is found out only once the caller is let in.
    fn path(&self, template: &str, project: usize) -> String {
        let (path, _, script) = &self.projects[project];
        let filled = template.replace("/projects/{project}", path).replace("{script}", script);
        let filled = filled.replace("/classes/{class}", &self.school.class).replace("{file}", "player.prose");
        filled.replace("/assignments/{assignment}", &self.assignment).replace(['{', '}'], "")
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_route_lets_in_exactly_whom_it_should() {
    let mut cast = Cast::gather().await;
    let document = cast.school.team.studio.anonymous().get("/openapi.json").await.expect(200).json();
    let (mut routes, mut faults) = (Vec::new(), Vec::new());
    for (template, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap().iter().filter(|(key, _)| *key != "parameters") {
            let method: Method = method.to_uppercase().parse().unwrap();
            let route = format!("{method} {template}");
            routes.push(route.clone());
            let Some(needs) = needs(&route) else {
                faults.push(format!("{route}: say who may use it, in EXCEPTIONS of {}", file!()));
                continue;
            };
            if (needs == Needs::Nothing) != (operation["security"] == json!([])) {
                faults.push(format!(
                    "{route}: the document and EXCEPTIONS disagree on whether it needs a login"
                ));
            }
            for project in 0..=usize::from(is_in_project(&route)) {
                for index in 0..cast.callers.len() {
                    let (who, caller) = cast.callers[index].clone();
                    let (status, detail) =
                        caller.attempt(method.clone(), &cast.path(template, project)).await;
                    let is_hidden = ["project", "script", "class", "assignment"]
                        .iter()
                        .any(|thing| detail == format!("There is no such {thing}."));
                    let got = (matches!(status, 401 | 403 | 500..) || is_hidden).then_some(status);
                    let expected = refusal(&route, needs, who, project == 1);
                    if got != expected {
                        let expected =
                            expected.map_or("to be let in".to_owned(), |status| status.to_string());
                        let place = ["", " in a student's copy"][project];
                        faults.push(format!(
                            "{route}{place}: {who} got {status}, and expected {expected}. {detail}"
                        ));
                    }
                    match (status, route.as_str()) {
                        (204, "DELETE /session") => cast.callers[index].1 = cast.log_in(who).await,
                        (204, _) if method == Method::DELETE => cast.mend(project).await,
                        _ => {}
                    }
                }
            }
        }
    }
    let listed = EXCEPTIONS.iter().flat_map(|(_, routes)| *routes);
    faults.extend(
        listed.filter(|it| !routes.iter().any(|route| route == *it)).map(|it| format!("{it}: no such route")),
    );
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
