use serde_json::json;

use super::{Caller, PASSWORD, Team};

/// A team's server, with a teacher called `teacher` and a class of theirs.
pub struct School {
    pub team: Team,
    pub teacher: Caller,
    /// `/classes/ID`
    pub class: String,
    pub code: String,
}

impl Team {
    pub async fn teacher(&self, username: &str) -> Caller {
        let link = self.owner.post("/invites", json!({ "teacher": true })).await.expect(201).text_at("/path");
        self.studio.accept(link.split_once('#').unwrap().1, username).await
    }
}

impl School {
    pub async fn start() -> Self {
        let team = Team::start().await;
        let teacher = team.teacher("teacher").await;
        let (class, code) = create_class(&teacher).await;
        Self { team, teacher, class, code }
    }

    /// A path inside the class.
    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.class)
    }

    /// A new student who joins with the code.
    pub async fn student(&self, username: &str) -> Caller {
        let anonymous = self.team.studio.anonymous();
        let form = json!({ "code": self.code, "username": username, "password": PASSWORD });
        anonymous.with_cookie_from(&anonymous.post("/classes/join", form).await.expect(201))
    }
}

/// Its path and its code.
pub async fn create_class(teacher: &Caller) -> (String, String) {
    let class = teacher.post("/classes", json!({ "name": "Year 7" })).await.expect(201);
    (format!("/classes/{}", class.text_at("/id")), class.text_at("/code"))
}
