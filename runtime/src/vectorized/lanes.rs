//! Works out terms, tests and actions for the `active` objects of one chunk.

use super::kernel::Lanes;
use super::{Action, MAX_HEIGHT, Term, Test};
use crate::math::Binary;
use crate::state::{CHUNK, Cells, State, rows};
use crate::word::Word;

/// Room for the two operands of each level of a term.
pub struct Temporaries(Box<[Cells]>);

impl Default for Temporaries {
    fn default() -> Self {
        Self(vec![[Word::ZERO; CHUNK]; 2 * MAX_HEIGHT + 4].into())
    }
}

/// Gives the lanes for which a test is true, and those that must be left to the machine.
#[inline]
pub fn test(test: &Test, state: &State, chunk: usize, active: u64, room: &mut Temporaries) -> (u64, u64) {
    let mut reader = Reader { state, chunk, odd: 0 };
    let truth = reader.test(test, active, &mut room.0);
    (truth & !reader.odd, reader.odd)
}

/// Does an action, and gives the lanes that it left untouched for the machine.
#[inline]
pub fn act(action: &Action, state: &mut State, chunk: usize, active: u64, room: &mut Temporaries) -> u64 {
    let (out, rest) = room.0.split_first_mut().expect("there are several temporaries");
    let mut reader = Reader { state, chunk, odd: 0 };
    let same = match reader.value(&action.value, active, out, rest) {
        Lanes::Same(word) => Some(word),
        Lanes::Each(_) => None,
    };
    let mut odd = reader.odd;
    if same.is_none()
        && let Term::Own(column) = action.value
        && let Some(cells) = state.boards.cells(column, chunk)
    {
        *out = *cells;
    }
    let value = same.map_or(Lanes::Each(out), Lanes::Same);
    let Some(cells) = state.boards.cells_mut(action.column, chunk) else { return active };
    let active = active & !odd;
    if active == !0 && action.adds {
        Lanes::Each(cells).combine(value, &mut rest[0], |a, b| a + b + 0.0);
        if Lanes::Each(&rest[0]).not_finite() == 0 {
            *cells = rest[0];
            return 0;
        }
    }
    if action.adds {
        for lane in rows(0, active) {
            let sum = cells[lane].float() + value.at(lane).float() + 0.0;
            if sum.is_finite() { cells[lane] = Word::number(sum) } else { odd |= 1 << lane }
        }
    } else if active == !0 {
        (0..CHUNK).for_each(|lane| cells[lane] = value.at(lane).plain());
    } else {
        rows(0, active).for_each(|lane| cells[lane] = value.at(lane).plain());
    }
    odd
}

struct Reader<'a> {
    state: &'a State,
    chunk: usize,
    odd: u64,
}

fn pair(room: &mut [Cells]) -> (&mut Cells, &mut Cells, &mut [Cells]) {
    let [one, other, rest @ ..] = room else { unreachable!("terms have a limited height") };
    (one, other, rest)
}

impl<'a> Reader<'a> {
    fn test(&mut self, test: &Test, active: u64, room: &mut [Cells]) -> u64 {
        match test {
            Test::All(tests) => tests
                .iter()
                .fold(active, |left, test| if left == 0 { 0 } else { self.test(test, left, room) }),
            Test::Not(test) => active & !self.test(test, active, room),
            Test::Less(a, b) => {
                let (one, other, rest) = pair(room);
                active & self.number(a, active, one, rest).less(self.number(b, active, other, rest))
            }
            Test::Equal(a, b) => {
                let (one, other, rest) = pair(room);
                let has_constant = matches!(a, Term::Constant(_)) || matches!(b, Term::Constant(_));
                let (a, b) = (self.value(a, active, one, rest), self.value(b, active, other, rest));
                let equal = active & a.equal(b);
                if !has_constant {
                    // Lists and tables may be equal without being the same.
                    let unsure =
                        rows(0, active & !equal & a.not_finite()).filter(|lane| a.at(*lane).is_collection());
                    self.odd |= unsure.fold(0, |odd, lane| odd | 1 << lane);
                }
                equal
            }
            Test::IsTrue(term) => {
                let (one, _, rest) = pair(room);
                let lanes = self.value(term, active, one, rest);
                let is = |word| lanes.equal(Lanes::Same(word));
                let mut no = active & is(Word::ZERO);
                let mut unknown = active & !no & !is(Word::TRUE);
                if unknown != 0 {
                    no |= is(Word::FALSE);
                    unknown &= !no;
                }
                if unknown != 0 {
                    self.odd |= unknown & lanes.not_finite();
                }
                active & !no
            }
        }
    }

    #[inline(always)]
    fn number<'b>(&mut self, term: &Term, active: u64, out: &'b mut Cells, room: &mut [Cells]) -> Lanes<'b>
    where
        'a: 'b,
    {
        let lanes = self.unchecked(term, active, out, room);
        self.odd |= active & lanes.not_finite();
        lanes
    }

    #[inline(always)]
    fn value<'b>(&mut self, term: &Term, active: u64, out: &'b mut Cells, room: &mut [Cells]) -> Lanes<'b>
    where
        'a: 'b,
    {
        match term {
            Term::Unary(..) | Term::Binary(..) => self.number(term, active, out, room),
            _ => self.unchecked(term, active, out, room),
        }
    }

    /// Arithmetic that went wrong shows as a lane that is not finite.
    #[inline(always)]
    fn unchecked<'b>(&mut self, term: &Term, active: u64, out: &'b mut Cells, room: &mut [Cells]) -> Lanes<'b>
    where
        'a: 'b,
    {
        match term {
            Term::Constant(word) => Lanes::Same(*word),
            Term::Own(column) => {
                self.state.boards.cells(*column, self.chunk).map_or(Lanes::Same(Word::ZERO), Lanes::Each)
            }
            Term::World(column) => Lanes::Same(self.state.boards.cell(*column, 0)),
            Term::Time => Lanes::Same(Word::number(self.state.clock.time)),
            Term::DeltaTime => Lanes::Same(Word::number(self.state.clock.delta)),
            Term::Unary(..) | Term::Binary(..) => {
                self.compute(term, active, out, room).map_or(Lanes::Each(out), Lanes::Same)
            }
        }
    }

    /// Fills `out`, unless the result is the same for all.
    fn compute(&mut self, term: &Term, active: u64, out: &mut Cells, room: &mut [Cells]) -> Option<Word> {
        let (one, other, rest) = pair(room);
        // For functions that have no vector instruction.
        let mut one_by_one = |function: &dyn Fn(usize) -> f64| {
            out.fill(Word::ZERO);
            rows(0, active).for_each(|lane| out[lane] = Word::number(function(lane)));
        };
        match term {
            Term::Unary(function, operand) => match self.unchecked(operand, active, one, rest) {
                Lanes::Same(word) => return Some(Word::number(function.apply(word.float()))),
                Lanes::Each(cells) => one_by_one(&|lane| function.apply(cells[lane].float())),
            },
            Term::Binary(function, operands) => {
                // The others can turn an infinite operand into a finite result.
                let (a, b) = if matches!(function, Binary::Add | Binary::Subtract | Binary::Multiply) {
                    (
                        self.unchecked(&operands[0], active, one, rest),
                        self.unchecked(&operands[1], active, other, rest),
                    )
                } else {
                    (
                        self.number(&operands[0], active, one, rest),
                        self.number(&operands[1], active, other, rest),
                    )
                };
                match (function, a, b) {
                    (_, Lanes::Same(a), Lanes::Same(b)) => {
                        return Some(Word::number(function.apply(a.float(), b.float())));
                    }
                    (Binary::Add, ..) => a.combine(b, out, |a, b| Binary::Add.apply(a, b)),
                    (Binary::Subtract, ..) => a.combine(b, out, |a, b| Binary::Subtract.apply(a, b)),
                    (Binary::Multiply, ..) => a.combine(b, out, |a, b| Binary::Multiply.apply(a, b)),
                    (Binary::Divide, ..) => a.combine(b, out, |a, b| Binary::Divide.apply(a, b)),
                    (Binary::Min, ..) => a.combine(b, out, |a, b| if a < b { a } else { b }),
                    (Binary::Max, ..) => a.combine(b, out, |a, b| if a > b { a } else { b }),
                    _ => one_by_one(&|lane| function.apply(a.at(lane).float(), b.at(lane).float())),
                }
            }
            _ => unreachable!("the other terms need no work"),
        }
        None
    }
}
