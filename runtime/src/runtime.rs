//! One run of a game's scripts: loading them, ticking, and checks.

use std::sync::Arc;

use prose_lang::Bundle;

use crate::compile::compile;
use crate::program::Program;
use crate::reload::carry_over;
use crate::state::{Spent, State};
use crate::tick::{Scratch, Tick};
use crate::vm::{Faults, Machine, Stack};
use crate::watch::Watcher;
use crate::{Budgets, Error, Fault, FaultKind, Host, Source};

/// Scripts, and the objects that run them. It shares nothing with other runtimes, and may move between threads.
pub struct Runtime {
    pub(crate) program: Arc<Program>,
    pub(crate) state: State,
    pub(crate) watcher: Watcher,
    stack: Stack,
    scratch: Scratch,
    found: Faults,
    faults: Vec<Fault>,
    /// The waits that the last restore could not carry on, which are faults of the next tick.
    pub(crate) lost_waits: Vec<Fault>,
}

/// A runtime between two ticks, with the scripts that it had then. Unlike a save, it is exact and stays in memory.
pub struct Snapshot {
    program: Arc<Program>,
    state: State,
}

impl Runtime {
    /// The same scripts, seed and inputs give the same run on every machine.
    pub fn new(seed: u64) -> Self {
        Self {
            program: Arc::default(),
            state: State::new(seed),
            watcher: Watcher::default(),
            stack: Stack::default(),
            scratch: Scratch::default(),
            found: Faults::default(),
            faults: Vec::new(),
            lost_waits: Vec::new(),
        }
    }

    pub fn budgets_mut(&mut self) -> &mut Budgets {
        &mut self.state.budgets
    }

    /// Replaces all scripts and checks; they run in the order given. If it fails, the old ones keep running.
    ///
    /// Objects, whiteboards and messages stay, and unchanged sentences carry on where they were. A new or changed
    /// sentence starts afresh, so `started()` and `on_start` happen for it.
    pub fn load(&mut self, host: &mut dyn Host, sources: &[Source]) -> Result<(), Error> {
        let program = compile(sources, &mut self.state, host)?;
        self.state.progress = carry_over(&self.program, &program, std::mem::take(&mut self.state.progress));
        self.state.recount();
        self.state.objects.newcomers = true;
        self.program = Arc::new(program);
        Ok(())
    }

    /// [Loads](Self::load) the scripts of a bundle, from its JSON.
    pub fn load_bundle(&mut self, host: &mut dyn Host, json: &[u8]) -> Result<(), Error> {
        let bundle = Bundle::parse(json).map_err(|error| Error::Bundle(error.to_string()))?;
        let sources =
            bundle.in_order().map(|(name, it)| Source { name, prose: &it.prose, source_map: &it.source_map });
        self.load(host, &sources.collect::<Vec<_>>())
    }

    /// Runs one tick that lasts so many seconds, and gives its faults. A duration that is negative or not finite
    /// counts as 0.
    pub fn tick(&mut self, host: &mut dyn Host, seconds: f64) -> &[Fault] {
        let seconds = if (self.state.clock.time + seconds).is_finite() { seconds.max(0.0) } else { 0.0 };
        let (machine, scratch) = self.machine(host);
        Tick { machine, scratch }.run(seconds);
        self.end_run();
        if !self.lost_waits.is_empty() {
            self.faults.splice(..0, std::mem::take(&mut self.lost_waits));
        }
        &self.faults
    }

    /// Runs a check. It has passed if there is no fault; calling `fail` is a fault of the kind
    /// [`Failed`](crate::FaultKind::Failed). In a script of sentences each is tried once, for no object.
    pub fn check(&mut self, host: &mut dyn Host, name: &str) -> Result<Option<&Fault>, Error> {
        let script = self.program.scripts.iter().position(|script| script.name == name);
        let script = script.ok_or_else(|| Error::NoScript(name.into()))?;
        self.state.objects.settle();
        let spent = std::mem::take::<Spent>(&mut self.state.spent);
        self.machine(host).0.check(script);
        self.state.spent = spent;
        self.state.just_removed.clear();
        Ok(self.end_run().first())
    }

    /// It takes about as much memory as [`memory`](Self::memory) says.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { program: self.program.clone(), state: self.state.clone() }
    }

    /// Goes back, or forward, to a snapshot. Breakpoints and watched objects stay as they are.
    pub fn roll_back(&mut self, snapshot: &Snapshot) {
        (self.program, self.state) = (snapshot.program.clone(), snapshot.state.clone());
        self.faults.clear();
    }

    /// The faults of the last tick or check, in the order of the scripts.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The steps that the last tick took.
    pub fn steps(&self) -> u64 {
        self.state.spent.steps
    }

    /// The bytes that count against the memory budget.
    pub fn memory(&self) -> usize {
        self.state.bytes()
    }

    /// The seconds of all ticks so far.
    pub fn time(&self) -> f64 {
        self.state.clock.time
    }

    /// The names of the loaded scripts that are not checks.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.program.scripts.iter().filter(|script| script.check.is_none()).map(|script| script.name.as_str())
    }

    pub fn checks(&self) -> impl Iterator<Item = &str> {
        self.program.scripts.iter().filter(|script| script.check.is_some()).map(|script| script.name.as_str())
    }

    fn machine<'a>(&'a mut self, host: &'a mut dyn Host) -> (Machine<'a>, &'a mut Scratch) {
        let Self { program, state, watcher, stack, scratch, found, .. } = self;
        (Machine { program, state, host, stack, faults: found, watcher }, scratch)
    }

    fn end_run(&mut self) -> &[Fault] {
        self.faults.clear();
        self.faults.extend(self.found.take());
        if self.state.has_garbage() || self.faults.iter().any(|fault| fault.kind == FaultKind::Memory) {
            self.state.collect(&self.program.constants, &mut []);
        }
        &self.faults
    }
}
