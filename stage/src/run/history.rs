//! The last minute of a game: the controls at every tick, and a snapshot now and then. A game is deterministic, so any
//! tick is reached by replaying from the snapshot before it.

use std::collections::VecDeque;
use std::sync::Arc;

use prose_runtime::Fault;

use super::Timeline;
use crate::controls::Controls;
use crate::limits::{MAX_REWIND_BYTES, MAX_REWIND_TICKS};
use crate::stage::Stage;
use crate::{Game, Inspector, Plan};

/// The ticks between two snapshots of a small game. Those of a big one are further apart.
const LEAST_INTERVAL: u64 = 30;
/// Roughly, besides its words and its whiteboard: an object's actor, its body, and its places in the grids.
const OBJECT_BYTES: usize = 640;
/// Roughly: the text, its source map and its code.
const BYTES_FOR_A_LETTER: usize = 24;

pub struct History {
    /// The players' own, which the game gets only at the end of the recording.
    pub live: Controls,
    /// For each tick after the first snapshot.
    inputs: VecDeque<Controls>,
    /// Never empty. There is one at every edit, so no replay crosses an edit.
    snapshots: VecDeque<Snapshot>,
}

struct Snapshot {
    runtime: prose_runtime::Snapshot,
    stage: Stage,
    faults: Vec<Fault>,
    /// Its own, and those of its plan, which it may share with its neighbours.
    bytes: usize,
    plan_bytes: usize,
}

impl Snapshot {
    fn of(game: &Game) -> Self {
        let words = game
            .objects()
            .flat_map(|it| [&it.looks.look, &it.looks.color, &it.looks.label, &it.looks.speech]);
        let contacts: usize =
            game.stage.space.bodies.iter().map(|body| size_of_val(&body.touching[..])).sum();
        let objects =
            game.stage.actors.len() * OBJECT_BYTES + words.map(String::len).sum::<usize>() + contacts;
        let plan_bytes = bytes_of(game.plan());
        Self {
            runtime: game.runtime.snapshot(),
            stage: game.stage.clone(),
            faults: game.faults.clone(),
            // The runtime keeps a little for each sentence, which its budget leaves out.
            bytes: game.runtime.memory() + objects + plan_bytes / 16,
            plan_bytes,
        }
    }

    fn tick(&self) -> u64 {
        self.stage.tick
    }
}

fn bytes_of(plan: &Plan) -> usize {
    let letters: usize = plan.programs.iter().map(|program| program.prose.len()).sum();
    let objects: usize = plan.layout.scenes.values().map(|scene| scene.objects.len()).sum();
    letters * BYTES_FOR_A_LETTER + (objects + plan.layout.prefabs.len()) * OBJECT_BYTES
}

impl History {
    pub fn new(game: &Game) -> Self {
        Self {
            live: game.stage.controls.clone(),
            inputs: VecDeque::new(),
            snapshots: [Snapshot::of(game)].into(),
        }
    }

    pub fn timeline(&self, game: &Game) -> Timeline {
        let (now, end) = (game.ticks(), self.end());
        Timeline { start: self.first().max(end.saturating_sub(MAX_REWIND_TICKS)), now, end }
    }

    pub fn is_replaying(&self, game: &Game) -> bool {
        game.ticks() < self.end()
    }

    /// Runs a tick with the recorded controls, or past their end with the live ones, which it records.
    pub fn tick(&mut self, game: &mut Game, inspectors: Vec<&mut Inspector>) {
        if !self.is_replaying(game) {
            self.inputs.push_back(self.live.clone());
        }
        game.stage.controls = self.inputs[(game.ticks() - self.first()) as usize].clone();
        game.tick_for(inspectors);
        self.live.follow(&game.stage.controls);
        let last = &self.snapshots[self.snapshots.len() - 1];
        // A minute of snapshots takes half the memory at most, which leaves room for edits and for growth.
        let interval = MAX_REWIND_TICKS * last.bytes as u64 / (MAX_REWIND_BYTES as u64 / 2);
        if game.ticks() >= last.tick() + interval.clamp(LEAST_INTERVAL, MAX_REWIND_TICKS) {
            self.keep(game);
        }
    }

    /// Brings the game to the moment after a tick, or as near as the timeline and the game's end allow.
    pub fn seek(&mut self, game: &mut Game, tick: u64, inspectors: &mut [&mut Inspector]) {
        let Timeline { start, end, .. } = self.timeline(game);
        let tick = tick.clamp(start, end);
        // From an earlier tick, so that the inspectors have one to see.
        let from = self.snapshots.iter().rfind(|it| it.tick() < tick).unwrap_or(&self.snapshots[0]);
        game.runtime.roll_back(&from.runtime);
        (game.stage, game.faults) = (from.stage.clone(), from.faults.clone());
        inspectors.iter_mut().for_each(|inspector| inspector.forget());
        while game.ticks() < tick && game.screen().ending.is_none() {
            let watching = if game.ticks() + 1 == tick { &mut *inspectors } else { &mut [] };
            self.tick(game, watching.iter_mut().map(|inspector| &mut **inspector).collect());
        }
    }

    /// Follows an edit. What came after this tick will now go differently, from the same inputs.
    pub fn branch(&mut self, game: &Game) {
        self.snapshots.retain(|it| it.tick() < game.ticks());
        self.keep(game);
    }

    /// Makes this tick the end of the recording.
    pub fn cut(&mut self, game: &Game) {
        self.inputs.truncate((game.ticks() - self.first()) as usize);
        self.snapshots.retain(|it| it.tick() <= game.ticks());
        self.live.follow(&game.stage.controls);
    }

    fn first(&self) -> u64 {
        self.snapshots[0].tick()
    }

    fn end(&self) -> u64 {
        self.first() + self.inputs.len() as u64
    }

    fn keep(&mut self, game: &Game) {
        self.snapshots.push_back(Snapshot::of(game));
        while let Some(second) = self.snapshots.get(1).map(Snapshot::tick)
            && (second + MAX_REWIND_TICKS < self.end() || self.bytes() > MAX_REWIND_BYTES)
        {
            self.inputs.drain(..(second - self.first()) as usize);
            self.snapshots.pop_front();
        }
    }

    fn bytes(&self) -> usize {
        let mut plan = None;
        let each = self.snapshots.iter().map(|it| {
            let is_shared =
                plan.replace(&it.stage.plan).is_some_and(|before| Arc::ptr_eq(before, &it.stage.plan));
            it.bytes + if is_shared { 0 } else { it.plan_bytes }
        });
        each.sum()
    }
}
