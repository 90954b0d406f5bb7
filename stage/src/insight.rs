//! What one person sees of a game's insides: an object's whiteboard, and why its sentences do or do not fire.

use prose_runtime::{Board, ObjectId, Observation, Outcome, Value};
use serde::Serialize;

use crate::plan::name_in;
use crate::screen::clipped;
use crate::{Game, Plan};

const MAX_CHOICES: usize = 50;
const MAX_ROWS: usize = 100;
const MAX_LIST_BYTES: usize = 400;
const MAX_SENTENCES: usize = 1_000;

/// Follows one object and one of its scripts from tick to tick.
#[derive(Default)]
pub struct Inspector {
    /// The key of the script that the person has open.
    script: String,
    /// The object that they chose. While that is not there, it is the oldest that has the script.
    chosen: Option<ObjectId>,
    object: Option<ObjectId>,
    seen: Vec<Seen>,
}

/// What has become of one sentence.
struct Seen {
    latest: Observation,
    /// Since the last report.
    has_fired: bool,
    /// The false condition of its last event. An event is over in one tick, which is too quick to read.
    miss: Option<Outcome>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Insight {
    /// The objects that have the script, after the one that is shown.
    pub objects: Vec<Choice>,
    pub whiteboard: Vec<Row>,
    pub world: Vec<Row>,
    pub page: String,
    pub sentences: Vec<Verdict>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = StageObject))]
pub struct Choice {
    pub id: ObjectId,
    pub title: String,
    pub has_script: bool,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = WhiteboardRow))]
pub struct Row {
    pub key: String,
    pub value: String,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = SentenceVerdict))]
pub struct Verdict {
    /// Its uid, or else its name.
    pub sentence: String,
    pub fired: bool,
    pub why: &'static str,
    /// The condition that was false, and the values that it tested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    pub values: Vec<String>,
    /// Whether those are of the last time that its event came, and not of the last tick.
    pub is_past: bool,
}

impl Inspector {
    pub fn script(&self) -> &str {
        &self.script
    }

    pub fn look_at(&mut self, script: String, object: Option<ObjectId>) {
        if script != self.script || object.is_some() && object != self.object {
            self.forget();
        }
        (self.script, self.chosen) = (script, object);
    }

    /// For when what it has seen is no longer true of the game.
    pub fn forget(&mut self) {
        self.seen.clear();
    }

    /// Forgets what it has seen if its script differs between the two plans.
    pub fn follow_edit(&mut self, before: &Plan, after: &Plan) {
        let [before, after] =
            [before, after].map(|plan| plan.programs.iter().find(|it| it.key == self.script));
        if before != after {
            self.forget();
        }
    }

    fn aim(&mut self, game: &Game) -> Option<ObjectId> {
        let is_there = |id: &ObjectId| game.stage.find(*id).is_some();
        let oldest =
            || game.objects().find(|object| object.scripts.contains(&self.script)).map(|object| object.id);
        let object = self.chosen.filter(is_there).or_else(oldest);
        if std::mem::replace(&mut self.object, object) != object {
            // A sentence that removed its own object still gets its flash.
            self.seen.iter_mut().for_each(|seen| (seen.latest.outcome, seen.miss) = (Outcome::Stopped, None));
        }
        object
    }

    /// Takes note of the tick that has just run.
    fn observe(&mut self, game: &Game) {
        let Some(object) = self.object else { return };
        let own = game
            .runtime
            .observations(object)
            .iter()
            .filter(|it| it.script == self.script)
            .take(MAX_SENTENCES);
        let mut count = 0;
        for now in own {
            let fired = now.outcome == Outcome::Fired;
            match self.seen.get_mut(count) {
                Some(seen) if (&seen.latest.uid, &seen.latest.sentence) == (&now.uid, &now.sentence) => {
                    seen.has_fired |= fired;
                    let before = std::mem::replace(&mut seen.latest.outcome, now.outcome.clone());
                    match (before, &now.outcome) {
                        (miss @ Outcome::False { .. }, Outcome::NoEvent) => seen.miss = Some(miss),
                        (_, Outcome::NoEvent) => {}
                        _ => seen.miss = None,
                    }
                }
                _ => {
                    self.seen.truncate(count);
                    self.seen.push(Seen { latest: now.clone(), has_fired: fired, miss: None });
                }
            }
            count += 1;
        }
        self.seen.truncate(count);
    }

    pub fn report(&mut self, game: &Game) -> Insight {
        let shown = self.aim(game);
        let others = game.objects().filter(|it| Some(it.id) != shown && it.scripts.contains(&self.script));
        let choice = |id| {
            let origin = &game.stage.actors[game.stage.find(id)?].origin;
            Some(Choice {
                id,
                title: game.plan().title(origin).into(),
                has_script: origin.scripts.contains(&self.script),
            })
        };
        let rows = |board: Board| -> Vec<Row> {
            let names = if board == Board::World { &game.plan().data.variables[..] } else { &[] };
            let entries = game.runtime.whiteboard(board).into_iter().take(MAX_ROWS);
            entries
                .map(|(key, value)| Row {
                    key: clipped(name_in(names, &key)).into(),
                    value: game.spell(&value),
                })
                .collect()
        };
        let sentences = self.seen.iter_mut().map(|Seen { latest, has_fired, miss }| {
            let (block, values) = match miss.as_ref().unwrap_or(&latest.outcome) {
                Outcome::False { block, values, .. } => {
                    (block.clone(), values.iter().map(|it| game.spell(it)).collect())
                }
                _ => Default::default(),
            };
            let sentence = latest.uid.as_ref().unwrap_or(&latest.sentence).clone();
            let fired = std::mem::take(has_fired) || latest.outcome == Outcome::Fired;
            Verdict { sentence, fired, why: why(&latest.outcome), block, values, is_past: miss.is_some() }
        });
        Insight {
            objects: shown
                .into_iter()
                .chain(others.map(|it| it.id))
                .take(MAX_CHOICES)
                .filter_map(choice)
                .collect(),
            whiteboard: shown.map_or_else(Vec::new, |id| rows(id.into())),
            world: rows(Board::World),
            page: shown
                .and_then(|id| game.runtime.page(id))
                .map_or_else(String::new, |page| clipped(&page).into()),
            sentences: sentences.collect(),
        }
    }
}

/// The first items of a list or a table, and how many there are if that is not all.
fn abridged(items: impl ExactSizeIterator<Item = String>) -> String {
    let (count, mut shown) = (items.len(), String::new());
    for (at, item) in items.enumerate() {
        shown.extend([if at > 0 { ", " } else { "" }, &item]);
        if shown.len() > MAX_LIST_BYTES && at + 1 < count {
            return format!("{shown}, … ({count})");
        }
    }
    shown
}

fn why(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Fired => "It is firing.",
        Outcome::False { .. } => "A condition is false.",
        Outcome::Waiting => "It is in the middle of a Wait.",
        Outcome::NoEvent => "It is waiting for its event.",
        Outcome::OtherPage => "The object is on another page.",
        Outcome::Otherwise => "The sentence above it fired instead.",
        Outcome::ParentFalse => "The sentence that it stands under is not firing.",
        Outcome::Stopped => "A fault stopped it, or its object is gone.",
    }
}

impl Game {
    /// A tick that inspectors follow.
    pub fn tick_for(&mut self, mut inspectors: Vec<&mut Inspector>) {
        let objects: Vec<_> = inspectors.iter_mut().filter_map(|inspector| inspector.aim(self)).collect();
        self.runtime.watch(&objects);
        self.tick();
        inspectors.into_iter().for_each(|inspector| inspector.observe(self));
        // A frame does this too, and the game must not depend on how often frames are taken.
        self.stage.sweep();
    }

    /// A value as a person would write it.
    fn spell(&self, value: &Value) -> String {
        match value {
            Value::Number(number) if number.abs() < 1e12 => {
                Value::Number((number * 1e3).round() / 1e3 + 0.0).to_string()
            }
            Value::Text(text) => format!("“{}”", clipped(text)),
            Value::Object(id) => self
                .stage
                .find(*id)
                .map_or("nothing", |at| self.plan().title(&self.stage.actors[at].origin))
                .into(),
            Value::List(items) => format!("[{}]", abridged(items.iter().map(|item| self.spell(item)))),
            Value::Table(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| format!("{}: {}", clipped(key), self.spell(value)));
                format!("{{{}}}", abridged(entries))
            }
            _ => value.to_string(),
        }
    }
}
