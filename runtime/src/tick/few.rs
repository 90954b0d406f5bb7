//! Scripts that only a few objects have, such as the player's. Starting each sentence's turn would cost more than
//! its work, so the machine runs on from one plain sentence into the next.

use super::Tick;
use crate::program::Sentence;
use crate::state::rows;
use crate::vm::{Owner, Task};

/// Beyond this many objects, the vectorized form is quicker.
const FEW: usize = 4;

impl Tick<'_> {
    /// Takes the turns of some plain sentences, from `top` on, and says of how many.
    pub(super) fn run_through(&mut self, top: &Sentence) -> usize {
        let objects = &self.machine.state.objects;
        let mut players = (0..objects.casts[top.cast].chunks())
            .flat_map(|chunk| rows(chunk, objects.players(top.cast, chunk)));
        let few: [_; FEW + 1] = std::array::from_fn(|_| players.next());
        // Object by object is the same order when there is one, and as good when they cannot see each other.
        let count = match few {
            [_, None, ..] => top.plain,
            [.., None] if !self.machine.watcher.is_on => top.plain_and_self_contained,
            _ => 0,
        };
        for row in few.into_iter().flatten() {
            let mut left = top.index as u32..top.index as u32 + count;
            while let Some(index) = left.next().filter(|_| self.machine.state.objects.running.has(row)) {
                let (index, mut task) = (index as usize, Task::new(row));
                let start = self.machine.program.sentences[index].when;
                self.machine.run_on(Owner::Sentence(index), start, &mut task, &mut left);
            }
        }
        count as usize
    }
}
