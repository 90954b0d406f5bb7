//! A project as the compiler in a page has it.

use prose_lang::workspace::{Update, Workspace};
use serde_json::{Value, from_value, json};

use super::Team;

#[derive(Default)]
pub struct Mirror {
    pub workspace: Workspace,
    /// The query that asks for what has changed.
    pub since: String,
}

impl Mirror {
    pub async fn of(team: &Team) -> Self {
        let mut mirror = Self::default();
        mirror.catch_up(team).await;
        mirror
    }

    /// Gives the keys of each answer that it took.
    pub async fn catch_up(&mut self, team: &Team) -> Vec<Vec<String>> {
        let changes = team.owner.get(&team.at(&format!("/outline?{}", self.since))).await.expect(200).json();
        self.since = format!("version={}&at={}", changes["stamp"]["version"], changes["stamp"]["at"]);
        self.workspace.update(Update::Outline(from_value(changes["outline"].clone()).unwrap())).unwrap();
        let (mut due, mut answers): (Vec<String>, _) =
            (from_value(changes["changed"].clone()).unwrap(), Vec::new());
        while !due.is_empty() {
            let contents = team.owner.get(&team.at(&format!("/contents?keys={}", due.join("/")))).await;
            let contents: Vec<_> = from_value(contents.expect(200).json()).unwrap();
            answers.push(due.drain(..contents.len()).collect());
            self.workspace.update(Update::Contents(contents)).unwrap();
        }
        answers
    }

    pub async fn problems(&mut self, team: &Team) -> Value {
        self.catch_up(team).await;
        let problems = self.workspace.problems().unwrap();
        assert!(problems.is_complete);
        json!(problems.groups)
    }
}

impl Team {
    /// As a page that has just been opened shows them.
    pub async fn problems(&self) -> Value {
        Mirror::default().problems(self).await
    }
}
