//! Who has their work open. A wall asks the other nodes each time that it is read, and shows their last answers.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::app::App;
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

fn here(app: &App, projects: &HashSet<ProjectId>) -> Presences {
    let connections = projects.iter().flat_map(|project| app.connections.of(project));
    connections.map(|it| (it.project.clone(), it.person.id.clone())).collect()
}

fn say(app: &App, note: &Note) {
    if app.bus.is_shared() {
        app.bus.publish(TOPIC, &serde_json::to_vec(note).expect("a note is plain data"));
    }
}

pub fn among(app: &App, assignment: &AssignmentId, projects: HashSet<ProjectId>) -> Presences {
    let mut present = here(app, &projects);
    say(app, &Note::Question(assignment.clone(), projects));
    for ((about, _), (heard, elsewhere)) in app.walls.answers.0.lock().iter() {
        if about == assignment && heard.elapsed() < RECHECK_INTERVAL {
            present.extend(elsewhere.iter().cloned());
        }
    }
    present
}

pub async fn keep_answering(app: App) {
    let Some(node) = app.bus.node() else { return };
    let mut notes = app.bus.subscribe(TOPIC);
    loop {
        match notes.next().await.and_then(|note| serde_json::from_slice(&note).ok()) {
            Some(Note::Question(about, projects)) => {
                say(&app, &Note::Answer(about, node, here(&app, &projects)))
            }
            Some(Note::Answer(about, node, present)) => {
                let mut answers = app.walls.answers.0.lock();
                answers.retain(|_, (heard, _)| heard.elapsed() < RECHECK_INTERVAL);
                answers.insert((about, node), (Instant::now(), present));
            }
            None => {}
        }
    }
}
