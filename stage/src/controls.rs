//! The keys and the pointer. All players share them: a key is held while anyone holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::actor::within_reach;
use crate::limits::MAX_STROKES;
use crate::space::Point;

pub const KEYS: [&str; 44] = [
    "left", "right", "up", "down", "space", "enter", "escape", "shift", "a", "b", "c", "d", "e", "f", "g",
    "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "0", "1",
    "2", "3", "4", "5", "6", "7", "8", "9",
];

/// A set of keys, with the pointer's button after the last of them.
type Buttons = u64;
pub(crate) const POINTER: Buttons = 1 << KEYS.len();

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayerInput))]
#[serde(tag = "input", rename_all = "snake_case")]
pub enum Input {
    /// A key that the stage does not know is ignored.
    Key {
        key: String,
        down: bool,
    },
    Pointer {
        x: f64,
        y: f64,
        down: bool,
    },
    /// The player has left, or looked away.
    LetGo,
}

#[derive(Clone, Default)]
pub(crate) struct Controls {
    pub pointer: Point,
    /// Where its button last went down.
    pub click: Point,
    /// Since the last tick.
    pub pressed: Buttons,
    /// Each key that went down or came up since then, in order, and whether it went down.
    pub strokes: Vec<(&'static str, bool)>,
    held: Buttons,
    players: BTreeMap<u64, Buttons>,
}

/// No button at all for a name that is not a key's.
pub(crate) fn button(key: &str) -> Buttons {
    KEYS.iter().position(|known| known.eq_ignore_ascii_case(key)).map_or(0, |at| 1 << at)
}

fn keys_in(buttons: Buttons) -> impl Iterator<Item = &'static str> {
    KEYS.into_iter().enumerate().filter(move |(at, _)| buttons >> at & 1 != 0).map(|(_, key)| key)
}

impl Controls {
    pub fn take(&mut self, player: u64, input: &Input) {
        let (buttons, down) = match *input {
            Input::Key { ref key, down } => (button(key), down),
            Input::Pointer { x, y, down } => {
                self.pointer = if x.is_nan() || y.is_nan() { self.pointer } else { within_reach(x, y) };
                (POINTER, down)
            }
            Input::LetGo => (Buttons::MAX, false),
        };
        let before = self.players.remove(&player).unwrap_or(0);
        let after = if down { before | buttons } else { before & !buttons };
        self.players.extend((after != 0).then_some((player, after)));
        let held = self.players.values().fold(0, |all, own| all | own);
        self.pressed |= after & !before;
        self.strike(after & !before, self.held & !held);
        self.held = held;
        if after & !before == POINTER {
            self.click = self.pointer;
        }
    }

    /// Forgets what has gone down or up, but for the difference from `before`, whose place these controls take.
    pub fn follow(&mut self, before: &Self) {
        self.forget();
        self.pressed = self.held & !before.held;
        self.strike(self.pressed, before.held & !self.held);
    }

    pub fn forget(&mut self) {
        self.pressed = 0;
        self.strokes.clear();
    }

    fn strike(&mut self, down: Buttons, up: Buttons) {
        let strokes = keys_in(down).map(|key| (key, true)).chain(keys_in(up).map(|key| (key, false)));
        self.strokes.extend(strokes.take(MAX_STROKES - self.strokes.len()));
    }

    /// A tap that began and ended between two ticks is held for one.
    pub fn is_held(&self, buttons: Buttons) -> bool {
        (self.held | self.pressed) & buttons != 0
    }
}
