//! The puzzle. A pawn slides until a wall, the edge or another pawn stops it, and leaves if it stops on an exit of
//! its colour. All that this file knows of scripts is the `Host` trait.

use std::collections::{HashSet, VecDeque};
use std::str::FromStr;

use prose_runtime::{Call, Host, Value};

/// A capital letter is a pawn, and a small one is its exit.
const COLOURS: [(&str, u8); 3] = [("Pawns.Red", b'R'), ("Pawns.Green", b'G'), ("Pawns.Blue", b'B')];
const FUNCTIONS: [&str; 2] = ["count", "hasPathToExit"];

type Square = (usize, usize);

#[derive(Debug)]
pub struct Board(Vec<Vec<u8>>);

/// Rows with `/` between them, in which `.` is floor and `#` is wall.
impl FromStr for Board {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.chars().find(|letter| !"RGBrgb.#/".contains(*letter)) {
            Some(letter) => Err(format!("A board cannot hold “{letter}”.")),
            None => Ok(Self(text.split('/').map(Vec::from).collect())),
        }
    }
}

impl Board {
    fn at(&self, (x, y): Square) -> u8 {
        self.0.get(y).and_then(|row| row.get(x)).copied().unwrap_or(b'#')
    }

    pub fn pawns(&self, colour: u8) -> impl Iterator<Item = Square> {
        let squares = self.0.iter().enumerate().flat_map(|(y, row)| (0..row.len()).map(move |x| (x, y)));
        squares.filter(move |square| self.at(*square) == colour)
    }

    /// Whether every pawn of a colour can reach an exit while the others stand still.
    pub fn has_path(&self, colour: u8) -> bool {
        self.pawns(colour).all(|home| self.can_leave(home, colour.to_ascii_lowercase()))
    }

    fn can_leave(&self, home: Square, exit: u8) -> bool {
        let is_free = |square: &Square| *square == home || matches!(self.at(*square), b'.' | b'a'..=b'z');
        let (mut seen, mut next) = (HashSet::from([home]), VecDeque::from([home]));
        while let Some(from) = next.pop_front() {
            for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let step =
                    |(x, y): &Square| Some((x.wrapping_add_signed(right), y.wrapping_add_signed(down)));
                let stop = std::iter::successors(Some(from), step).take_while(is_free).last();
                next.extend(stop.filter(|stop| seen.insert(*stop)));
            }
        }
        seen.into_iter().any(|square| self.at(square) == exit)
    }
}

impl Host for Board {
    fn function(&mut self, name: &str) -> Option<u32> {
        FUNCTIONS.iter().position(|known| *known == name).map(|number| number as u32)
    }

    fn constant<'a>(&'a mut self, name: &'a str) -> Option<Value<'a>> {
        COLOURS.iter().any(|(known, _)| *known == name).then_some(name.into())
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        let name = call.text(0)?;
        let (_, colour) =
            *COLOURS.iter().find(|(known, _)| *known == name).ok_or("This needs a colour of pawns.")?;
        let count = self.pawns(colour).count();
        if FUNCTIONS[function as usize] == "count" {
            return Ok((count as f64).into());
        }
        call.spend((count * self.0.iter().map(Vec::len).sum::<usize>()).try_into().unwrap_or(u32::MAX));
        Ok(self.has_path(colour).into())
    }
}
