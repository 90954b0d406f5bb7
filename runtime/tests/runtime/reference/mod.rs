//! The meaning of a tick, written as plainly as possible, to hold the runtime's fast paths to.

mod evaluate;
mod lists;
mod statements;

use std::collections::{BTreeMap, HashMap};

use prose_lang::syntax::*;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Number(f64),
    Bool(bool),
    Text(String),
    /// An id. The world is 0.
    Object(usize),
    Nothing,
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

#[derive(Default)]
pub struct Object {
    pub removed: bool,
    pub prefab: String,
    pub scripts: Vec<usize>,
    pub whiteboard: BTreeMap<String, Value>,
    pub creator: Option<usize>,
    pub page: String,
    pub next_page: String,
    pub ticks: u64,
}

#[derive(Clone)]
pub struct Message {
    /// An object, a prefab's name, or true for all.
    pub to: Value,
    pub name: String,
    pub from: Value,
    pub value: Value,
}

#[derive(Clone)]
struct Task<'a> {
    me: usize,
    it: Value,
    /// The sender of its message.
    sender: Value,
    value: Value,
    /// `Start` counts as `Update` too.
    phase: Timing,
    variables: HashMap<&'a str, Value>,
    /// What is left to do, the next last.
    work: Vec<Work<'a>>,
}

#[derive(Clone)]
enum Work<'a> {
    Do(&'a Stmt),
    /// A `for` or a `while`, before its test.
    Test(&'a Stmt),
    /// The end of one of its rounds.
    Step(&'a Stmt),
    /// With the items that are left, the next last.
    Each(&'a ForEach, Vec<Value>),
}

/// What one object remembers of one sentence.
#[derive(Default)]
struct Memory<'a> {
    holds: bool,
    wait: Option<(f64, Task<'a>)>,
    slept_at: u64,
    woke_at: u64,
    /// The tick in which it began its turn early, and whether it fired then.
    early: (u64, bool),
    timer: Option<f64>,
    /// This tick's: each a message, or else `started` or `every`.
    events: Vec<Option<Message>>,
}

#[derive(Default)]
pub struct Reference<'a> {
    scripts: &'a [File],
    pub objects: Vec<Object>,
    pub trace: Vec<String>,
    pub faults: u64,
    random: u64,
    tick: u64,
    /// The objects before this one were there when the tick began.
    present: usize,
    sent: Vec<Message>,
    arrived: Vec<Message>,
    memories: HashMap<(*const Sentence, usize), Memory<'a>>,
}

const SECONDS: f64 = 0.25;
const SLACK: f64 = 1e-6;

fn tree(top: &Sentence, under_event: bool) -> Vec<(&Sentence, bool)> {
    let under_event = under_event || !top.events.is_empty();
    [(top, under_event)]
        .into_iter()
        .chain(top.sentences.iter().flat_map(|sub| tree(sub, under_event)))
        .collect()
}

impl<'a> Reference<'a> {
    pub fn new(scripts: &'a [File]) -> Self {
        Self { scripts, ..Self::default() }
    }

    /// How many deliveries the next tick has, at most.
    pub fn messages(&self) -> usize {
        self.sent
            .iter()
            .map(|it| if matches!(it.to, Value::Object(_)) { 1 } else { self.objects.len() })
            .sum()
    }

    pub fn tick(&mut self) {
        (self.tick, self.present, self.faults) = (self.tick + 1, self.objects.len(), 0);
        self.arrived = std::mem::take(&mut self.sent);
        let (scripts, tick) = (self.scripts.iter().enumerate(), self.tick);
        for (script, file) in scripts.clone() {
            // The first has nothing to be `otherwise` to.
            let tops = file.sentences().enumerate().filter(|(at, top)| *at == 0 || !top.otherwise);
            tops.for_each(|(_, top)| self.start(top, script));
        }
        for (script, file) in scripts {
            let (cast, mut taken) = (self.cast(script), vec![false; self.present]);
            for top in file.sentences() {
                if cast.iter().all(|me| self.memory(top, *me).early.0 != tick) {
                    self.gather_all(top, &cast);
                }
                for &me in &cast {
                    tree(top, false).into_iter().for_each(|(sentence, under)| self.wake(sentence, under, me));
                    taken[me] &= top.otherwise;
                    taken[me] |= self.visit(top, false, &Task::new(me), !taken[me]);
                    taken[me] |= self.memory(top, me).early == (tick, true);
                }
            }
        }
        for object in &mut self.objects[..self.present] {
            (object.page, object.ticks) = (object.next_page.clone(), object.ticks + 1);
        }
    }

    fn cast(&self, script: usize) -> Vec<usize> {
        (1..self.present).filter(|me| self.objects[*me].scripts.contains(&script)).collect()
    }

    /// Tries a sentence for `started()`, ahead of its turn.
    fn start(&mut self, top: &'a Sentence, script: usize) {
        let cast = self.cast(script);
        let is_new = |me: &usize| self.objects[*me].ticks == 0 && !self.objects[*me].removed;
        let new: Vec<_> = cast.iter().copied().filter(is_new).collect();
        if new.is_empty() || !top.events.iter().any(|event| matches!(event.as_call(), Some(("started", _)))) {
            return;
        }
        self.gather_all(top, &cast);
        for me in new {
            self.memory(top, me).events.remove(0);
            let fired = self.attempt(top, true, Task::new(me), true);
            self.memory(top, me).early = (self.tick, fired);
        }
    }

    fn gather_all(&mut self, top: &'a Sentence, cast: &[usize]) {
        for (sentence, _) in tree(top, false) {
            cast.iter().for_each(|me| self.gather(sentence, *me));
        }
    }

    fn time(&self) -> f64 {
        self.tick as f64 * SECONDS
    }

    fn memory(&mut self, sentence: &Sentence, me: usize) -> &mut Memory<'a> {
        self.memories.entry((sentence, me)).or_default()
    }

    fn gather(&mut self, sentence: &'a Sentence, me: usize) {
        if sentence.events.is_empty() || self.objects[me].removed {
            return;
        }
        let named = |wanted| {
            sentence.events.iter().filter_map(Expr::as_call).filter(move |(name, _)| *name == wanted)
        };
        let object = &self.objects[me];
        let mut events: Vec<_> = named("started").filter(|_| object.ticks == 0).map(|_| None).collect();
        let addresses = [Value::Object(me), Value::Text(object.prefab.clone()), Value::Bool(true)];
        let is_heard =
            |message: &&Message| named("told").any(|(_, name)| name[0].as_text() == Some(&message.name));
        events.extend(
            self.arrived.iter().filter(|it| addresses.contains(&it.to)).filter(is_heard).cloned().map(Some),
        );
        for (_, seconds) in named("every") {
            let interval = |this: &mut Self| this.number(&seconds[0], &mut Task::new(me)).unwrap();
            let now = self.time();
            let mut due = self.memory(sentence, me).timer.unwrap_or_else(|| now - SECONDS + interval(self));
            if due <= now + SLACK {
                events.push(None);
                due = now.max(due + interval(self));
            }
            self.memory(sentence, me).timer = Some(due);
        }
        self.memory(sentence, me).events = events;
    }

    fn wake(&mut self, sentence: &'a Sentence, under_event: bool, me: usize) {
        let (now, tick) = (self.time(), self.tick);
        let memory = self.memory(sentence, me);
        if let Some((_, task)) = memory.wait.take_if(|(due, _)| *due <= now && memory.slept_at < tick) {
            self.memory(sentence, me).woke_at = tick;
            if !self.objects[me].removed {
                self.act(sentence, under_event, task);
            }
        }
    }

    /// Says whether it fired.
    fn visit(&mut self, sentence: &'a Sentence, under_event: bool, task: &Task<'a>, allowed: bool) -> bool {
        let (under_event, tick, me) = (under_event || !sentence.events.is_empty(), self.tick, task.me);
        let memory = self.memory(sentence, me);
        let (woke, events) = (memory.woke_at == tick, memory.events.clone());
        if memory.wait.is_some() || woke && !under_event {
            return under_event || memory.holds;
        }
        if sentence.events.is_empty() {
            return self.attempt(sentence, under_event, task.clone(), allowed) | woke;
        }
        events.into_iter().filter(|_| allowed).fold(woke, |fired, event| {
            let task = event.map_or(task.clone(), |it| Task {
                sender: it.from.clone(),
                it: it.from,
                value: it.value,
                ..task.clone()
            });
            fired | (self.memory(sentence, me).wait.is_none() && self.attempt(sentence, true, task, true))
        })
    }

    fn attempt(
        &mut self,
        sentence: &'a Sentence,
        under_event: bool,
        mut task: Task<'a>,
        allowed: bool,
    ) -> bool {
        let object = &self.objects[task.me];
        if object.removed {
            return false;
        }
        let is_tried = allowed && sentence.page.as_ref().is_none_or(|page| *page == object.page);
        let Some([Stmt { kind: StmtKind::Return(Some(when)), .. }]) = sentence.when.as_deref() else {
            panic!()
        };
        let Some(truth) = (if is_tried { self.test(when, &mut task) } else { Some(false) }) else {
            self.faults += 1;
            return false;
        };
        let held = std::mem::replace(&mut self.memory(sentence, task.me).holds, truth) && !under_event;
        task.phase =
            [[Timing::End; 2], [Timing::Start, Timing::Update]][usize::from(truth)][usize::from(held)];
        let mut timing = Timing::Update;
        task.work.clear();
        for statement in sentence.then.iter().flatten().filter(|_| truth || held) {
            if let StmtKind::Timing(next) = statement.kind {
                timing = next;
            } else if timing == task.phase || (timing, task.phase) == (Timing::Update, Timing::Start) {
                task.work.insert(0, Work::Do(statement));
            }
        }
        self.act(sentence, under_event, task);
        truth
    }

    /// Does what is left of a THEN, and then the sub-sentences.
    fn act(&mut self, sentence: &'a Sentence, under_event: bool, mut task: Task<'a>) {
        match self.work(&mut task) {
            None => self.faults += 1,
            Some(Some(seconds)) => {
                let due = self.time() + seconds;
                let me = task.me;
                self.memory(sentence, me).wait = Some((due, task));
                self.memory(sentence, me).slept_at = self.tick;
            }
            Some(None) => {
                let mut taken = false;
                for sub in &sentence.sentences {
                    taken &= sub.otherwise;
                    taken |= self.visit(sub, under_event, &task, task.phase != Timing::End && !taken);
                }
            }
        }
    }
}

impl Task<'_> {
    fn new(me: usize) -> Self {
        let (it, value) = (Value::Nothing, Value::Number(0.0));
        Self {
            me,
            sender: it.clone(),
            it,
            value,
            phase: Timing::Start,
            variables: HashMap::new(),
            work: Vec::new(),
        }
    }
}
