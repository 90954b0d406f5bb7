use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Caller, PASSWORD, Team, saying};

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

    /// Sets an assignment whose starter has the one script `player`, which says "hi". Returns its path.
    pub async fn assign(&self, mut details: Value) -> String {
        let starter =
            self.teacher.post("/projects", json!({ "name": "Starter" })).await.expect(201).text_at("/id");
        self.teacher.put(&format!("/projects/{starter}/scripts/player.json"), saying("hi")).await.expect(201);
        (details["name"], details["starter"]) = (json!("Greetings"), json!(starter));
        self.post_assignment(details).await
    }

    pub async fn post_assignment(&self, form: Value) -> String {
        let assignment = self.teacher.post(&self.at("/assignments"), form).await.expect(201);
        format!("/assignments/{}", assignment.text_at("/id"))
    }

    /// The rows of results.csv, each by its column headings.
    pub async fn results(&self, assignment: &str) -> Vec<HashMap<String, String>> {
        let table = self.teacher.get(&format!("{assignment}/results.csv")).await.expect(200).body;
        csv::Reader::from_reader(&table[..]).deserialize().map(Result::unwrap).collect()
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

/// Starts an assignment, and returns the path of the student's copy.
pub async fn start(student: &Caller, assignment: &str) -> String {
    let reply = student.post(&format!("{assignment}/start"), json!({})).await;
    format!("/projects/{}", reply.text_at("/project"))
}

pub async fn replace_script(caller: &Caller, project: &str, name: &str, sentences: Value) {
    let path = format!("{project}/scripts/{name}.json");
    caller
        .with_header("if-match", "*")
        .put(&path, json!({ "format": 1, "sentences": sentences }))
        .await
        .expect(200);
}

/// A block of a kind such as `text.say`, with its slots filled in order.
pub fn block(kind: &str, inputs: Value) -> Value {
    let (category, id) = kind.split_once('.').unwrap();
    let inputs =
        (1..).zip(inputs.as_array().unwrap()).map(|(slot, input)| (format!("{slot}"), input.clone()));
    json!({ "category": category, "id": id, "inputs": inputs.collect::<serde_json::Map<_, _>>() })
}
