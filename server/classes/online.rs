//! Who has their work open. A wall asks the other nodes each time that it is read, and shows their last answers.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::School;
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::ids::{AssignmentId, ProjectId, UserId};

const TOPIC: &str = "online";

type Presences = HashSet<(ProjectId, UserId)>;

#[derive(Serialize, Deserialize)]
enum Note {
    Question(AssignmentId, HashSet<ProjectId>),
    Answer(AssignmentId, u64, Presences),
}

/// By assignment and node, with when each came.
#[derive(Default)]
pub struct Answers(Mutex<HashMap<(AssignmentId, u64), (Instant, Presences)>>);

fn here(school: &School, projects: &HashSet<ProjectId>) -> Presences {
    let connections = projects.iter().flat_map(|project| school.hub.connections.of(project));
    connections.map(|it| (it.project.clone(), it.person.id.clone())).collect()
}

fn say(school: &School, note: &Note) {
    if school.hub.bus.is_shared() {
        school.hub.bus.publish(TOPIC, &serde_json::to_vec(note).expect("a note is plain data"));
    }
}

pub fn among(school: &School, assignment: &AssignmentId, projects: HashSet<ProjectId>) -> Presences {
    let mut present = here(school, &projects);
    say(school, &Note::Question(assignment.clone(), projects));
    for ((about, _), (heard, elsewhere)) in school.walls.answers.0.lock().iter() {
        if about == assignment && heard.elapsed() < RECHECK_INTERVAL {
            present.extend(elsewhere.iter().cloned());
        }
    }
    present
}

pub async fn keep_answering(school: School) {
    let Some(node) = school.hub.bus.node() else { return };
    let mut notes = school.hub.bus.subscribe(TOPIC);
    loop {
        match notes.next().await.and_then(|note| serde_json::from_slice(&note).ok()) {
            Some(Note::Question(about, projects)) => {
                say(&school, &Note::Answer(about, node, here(&school, &projects)))
            }
            Some(Note::Answer(about, node, present)) => {
                let mut answers = school.walls.answers.0.lock();
                answers.retain(|_, (heard, _)| heard.elapsed() < RECHECK_INTERVAL);
                answers.insert((about, node), (Instant::now(), present));
            }
            None => {}
        }
    }
}
