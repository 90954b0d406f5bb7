//! Finding the sentences and objects that this tick's events are for.

use super::Tick;
use crate::program::{Listener, Sentence};
use crate::state::{CHUNK, Delivery, Items, Letter, State, rows};
use crate::vm::{Exit, NOBODY, Owner, Task};
use crate::word::Word;

/// An inbox that has had a rush gives back its room beyond so many events.
const KEPT_INBOX: usize = 16 * 1024;

impl Tick<'_> {
    /// Sorts what has arrived by topic, and then by object.
    pub(super) fn route(&mut self) {
        let (program, state, topics) =
            (self.machine.program, &mut *self.machine.state, &mut self.scratch.topics);
        topics.resize_with(program.topics.len(), Vec::new);
        topics.iter_mut().for_each(Vec::clear);
        if program.reads_events {
            list_values(state);
        }
        // Letters of one kind tend to come in runs, which need only one look-up.
        let (mut kind, mut found) = (None, [None; 2]);
        for (index, letter) in state.arrived.letters.iter().enumerate() {
            if kind != Some((letter.name, letter.first)) {
                kind = Some((letter.name, letter.first));
                found = [Some(letter.first), None].map(|first| program.topics.get(&(letter.name, first)));
            }
            for &topic in found.into_iter().flatten() {
                let deliver = |row| Delivery::of_letter(row, index);
                if let Some(row) = letter.to.as_row() {
                    topics[topic].push(deliver(row));
                } else if letter.to == Letter::EVERYONE {
                    topics[topic].extend(state.objects.running.iter().map(deliver));
                } else {
                    topics[topic].extend(state.objects.of_prefab(letter.to).iter().copied().map(deliver));
                }
            }
        }
        topics.iter_mut().for_each(|deliveries| deliveries.sort_unstable());
    }

    /// Fills the inboxes of a sentence and of those under it.
    pub(super) fn gather_events(&mut self, top: &Sentence) {
        let program = self.machine.program;
        for sentence in program.sentences[top.tree()].iter().filter(|each| !each.listeners.is_empty()) {
            let mut inbox = std::mem::take(&mut self.machine.state.progress[sentence.index].inbox);
            let roomy = (4 * inbox.len()).max(KEPT_INBOX);
            inbox.clear();
            inbox.shrink_to(roomy);
            for listener in &sentence.listeners {
                match *listener {
                    Listener::Started => self.gather_started(sentence, &mut inbox),
                    Listener::Every { arguments, timer } => {
                        self.gather_timer(sentence, arguments, timer, &mut inbox)
                    }
                    Listener::Topic { topic, arguments } => {
                        self.gather_topic(sentence, topic, arguments, &mut inbox)
                    }
                }
            }
            if sentence.listeners.len() > 1 {
                inbox.sort_unstable();
                inbox.dedup();
            }
            if inbox.first().is_some_and(|first| !self.afford(sentence, first.row(), size_of_val(&inbox[..])))
            {
                inbox = Vec::new();
            }
            self.machine.state.spent.deliveries += inbox.len();
            self.machine.state.progress[sentence.index].inbox = inbox;
        }
    }

    /// Reports a fault in the sentence if the memory budget lacks so many bytes.
    fn afford(&mut self, sentence: &Sentence, row: usize, bytes: usize) -> bool {
        let (owner, at) = (Owner::Sentence(sentence.index), sentence.when as usize);
        self.machine
            .state
            .afford(bytes)
            .map_err(|trouble| self.machine.report(owner, at, row, trouble))
            .is_ok()
    }

    fn gather_started(&mut self, sentence: &Sentence, inbox: &mut Vec<Delivery>) {
        let state = &mut *self.machine.state;
        if !state.objects.newcomers {
            return;
        }
        for chunk in 0..state.objects.casts[sentence.cast].chunks() {
            let players = state.objects.players(sentence.cast, chunk);
            let started = state.progress[sentence.index].started.chunk_mut(chunk);
            inbox.extend(rows(chunk, players & !*started).map(Delivery::started));
            *started |= players;
        }
    }

    fn gather_topic(
        &mut self,
        sentence: &Sentence,
        topic: usize,
        arguments: Option<(u32, usize)>,
        inbox: &mut Vec<Delivery>,
    ) {
        for at in 0..self.scratch.topics[topic].len() {
            let delivery = self.scratch.topics[topic][at];
            let row = delivery.row();
            if self.machine.state.objects.players(sentence.cast, row / CHUNK) >> (row % CHUNK) & 1 != 0
                && arguments.is_none_or(|(code, count)| self.matches(sentence, code, count, delivery))
            {
                inbox.push(delivery);
            }
        }
    }

    /// Whether the values that a sentence gives are the first values of an event.
    fn matches(&mut self, sentence: &Sentence, code: u32, count: usize, delivery: Delivery) -> bool {
        let exit = self.machine.run(Owner::Sentence(sentence.index), code, &mut Task::new(delivery.row()));
        let (state, arrived) = (&*self.machine.state, &self.machine.state.arrived);
        let mut given = delivery.letter(arrived).into_iter().flat_map(|letter| arrived.arguments(letter));
        let wanted = &self.machine.stack.words[..count];
        exit == Exit::Done
            && wanted.iter().all(|wanted| given.next().is_some_and(|given| state.same(given, *wanted)))
    }

    fn gather_timer(&mut self, sentence: &Sentence, code: u32, timer: usize, inbox: &mut Vec<Delivery>) {
        let state = &mut *self.machine.state;
        let timers = &mut state.progress[sentence.index].timers;
        timers.resize_with(timers.len().max(timer + 1), Vec::new);
        let chunks = state.objects.casts[sentence.cast].chunks();
        let growth = (chunks * CHUNK).saturating_sub(timers[timer].len()) * size_of::<f64>();
        if growth > 0 && !self.afford(sentence, NOBODY, growth) {
            return;
        }
        let state = &mut *self.machine.state;
        state.remembered += growth;
        let mut dues = std::mem::take(&mut state.progress[sentence.index].timers[timer]);
        let clock = &state.clock;
        let (now, began, horizon) = (clock.time, clock.time - clock.delta, clock.horizon());
        dues.resize(dues.len().max(chunks * CHUNK), f64::NAN);
        for chunk in 0..chunks {
            for row in rows(chunk, self.machine.state.objects.players(sentence.cast, chunk)) {
                if dues[row].is_nan() {
                    dues[row] = began + self.interval(sentence, code, row);
                }
                if dues[row] <= horizon {
                    inbox.push(Delivery::of_timer(row, timer));
                    // A timer that falls behind does not make up for it later.
                    dues[row] = (dues[row] + self.interval(sentence, code, row)).clamp(now, f64::MAX);
                }
            }
        }
        self.machine.state.progress[sentence.index].timers[timer] = dues;
    }

    /// NaN after a fault, so that the timer is set afresh on the next tick.
    fn interval(&mut self, sentence: &Sentence, code: u32, row: usize) -> f64 {
        let owner = Owner::Sentence(sentence.index);
        if self.machine.run(owner, code, &mut Task::new(row)) != Exit::Done {
            return f64::NAN;
        }
        self.machine.state.number(self.machine.stack.words[0]).unwrap_or_else(|trouble| {
            self.machine.report(owner, code as usize, row, trouble);
            f64::NAN
        })
    }
}

/// Gives each event of the game's the list of its values.
fn list_values(state: &mut State) {
    for at in 0..state.arrived.letters.len() {
        let letter = &state.arrived.letters[at];
        if letter.name != state.told && (letter.first != Word::NOTHING || !letter.rest.is_empty()) {
            let values = Items::list(state.arrived.arguments(letter).collect());
            state.arrived.letters[at].value = state.adopt(false, values).unwrap_or(Word::ZERO);
        }
    }
}
