//! Tells a sentence that fires on every tick from one that holds itself back, as a cool-down does.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::syntax::Sentence;

/// Actions after which a sentence is not tried again straight away.
const BRAKES: [&str; 6] = ["wait", "remove", "set_page", "go_to_scene", "restart_scene", "end_game"];

/// Few sentences are ever asked about, so the answer is worked out only then.
pub(super) struct Pace<'a> {
    sentence: &'a Sentence,
    parent: Option<&'a Pace<'a>>,
    habits: OnceCell<Habits>,
}

/// The keys and prefabs that a WHEN looks at, and those that its THEN changes.
#[derive(Default)]
struct Habits {
    watched: HashSet<String>,
    changed: HashSet<String>,
    holds_back: bool,
}

impl<'a> Pace<'a> {
    pub fn new(sentence: &'a Sentence, parent: Option<&'a Pace<'a>>) -> Self {
        Self { sentence, parent, habits: OnceCell::new() }
    }

    pub fn holds_back(&self) -> bool {
        self.habits().holds_back
    }

    fn habits(&self) -> &Habits {
        self.habits.get_or_init(|| {
            let mut own = Habits::of(self.sentence);
            let meets = |other: &Habits| {
                !own.changed.is_disjoint(&other.watched) || !own.watched.is_disjoint(&other.changed)
            };
            let mut above = std::iter::successors(self.parent, |pace| pace.parent).map(Pace::habits);
            own.holds_back |= meets(&own) || above.any(|outer| outer.holds_back || meets(outer));
            own
        })
    }
}

impl Habits {
    fn of(sentence: &Sentence) -> Self {
        let mut habits = Self::default();
        for statement in sentence.when.iter().flatten() {
            statement.walk_expressions(&mut |expr| match expr.as_call() {
                Some(("wbget", [_, subject]) | ("count_of", [subject])) => {
                    habits.watched.extend(subject.as_text().map(str::to_owned));
                }
                Some(("chance" | "random", _)) => habits.holds_back = true,
                _ => {}
            });
        }
        for statement in sentence.then.iter().flatten() {
            statement.walk_expressions(&mut |expr| match expr.as_call() {
                Some((name, [_, key, _, ..])) if name.starts_with("wb") => {
                    habits.changed.extend(key.as_text().map(str::to_owned));
                }
                Some(("spawn", [prefab])) => habits.changed.extend(prefab.as_text().map(str::to_owned)),
                Some((name, _)) => habits.holds_back |= BRAKES.contains(&name),
                None => {}
            });
        }
        habits
    }
}
