//! The machine's inner loop.

use std::ops::Range;

use super::faults::{bad_number, bad_numbers};
use super::{Builtin, CallFrame, Exit, Machine, NOBODY, OUT, Op, Owner, REGISTERS, Register, Task};
use crate::fault::Trouble;
use crate::math::{Binary, is_finite};
use crate::state::{Change, Wait};
use crate::word::Word;
use crate::{Budgets, Call, FaultKind, library};

/// What a call to the game costs inside a loop, beside what the game itself asks for.
const HOST_STEPS: u32 = 10;

fn window(words: &mut [Word], base: usize) -> &mut [Word; REGISTERS] {
    words[base..].first_chunk_mut().expect("the stack has a full window above every frame")
}

impl Machine<'_> {
    #[inline]
    pub fn run(&mut self, owner: Owner, start: u32, task: &mut Task) -> Exit {
        self.run_on(owner, start, task, &mut (0..0))
    }

    /// Goes on to try as many of the `following` sentences as it can, and takes them out of the range.
    pub fn run_on(
        &mut self,
        mut owner: Owner,
        start: u32,
        task: &mut Task,
        following: &mut Range<u32>,
    ) -> Exit {
        let Self { program, state, host, stack, watcher, .. } = self;
        let state = &mut **state;
        let code = &program.code[..];
        let mut allowed = state.allowance();
        let (mut steps, mut next, mut base) = (allowed, start as usize, 0);
        let mut registers = window(&mut stack.words, 0);
        // The row whose whiteboard is `self`'s: nobody's, once the object has removed itself.
        let mut own = task.row;

        let outcome: Result<Exit, Trouble> = 'run: loop {
            // The remainder costs one instruction and spares a bounds check.
            macro_rules! r {
                ($register:expr) => {
                    registers[usize::from($register) % REGISTERS]
                };
            }
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(trouble) => break 'run Err(trouble),
                    }
                };
            }
            macro_rules! spend {
                ($steps:expr) => {{
                    steps -= $steps as i64;
                    if steps < 0 {
                        break 'run Err(Trouble::steps());
                    }
                }};
            }
            // Code without loops ends by itself, so only the way back costs steps: one for each instruction.
            macro_rules! jump_if {
                ($test:expr, $goto:expr) => {
                    if $test {
                        let goto = $goto as usize;
                        if goto < next {
                            spend!(next - goto);
                        }
                        next = goto;
                    }
                };
            }
            macro_rules! compute {
                ($function:expr, $a:expr, $b:expr) => {{
                    let (function, a, b): (Binary, f64, f64) = ($function, $a.float(), $b.float());
                    let result = function.apply(a, b);
                    if !is_finite(result) {
                        let divides = matches!(function, Binary::Divide | Binary::Remainder);
                        break 'run Err(bad_numbers(state, a, b, divides));
                    }
                    Word::number(result)
                }};
            }
            macro_rules! order {
                ($a:expr, $holds:tt, $b:expr, $goto:expr) => {{
                    let (a, b): (f64, f64) = ($a.float(), $b.float());
                    if a.is_nan() | b.is_nan() {
                        break 'run Err(bad_numbers(state, a, b, false));
                    }
                    jump_if!(a $holds b, $goto)
                }};
            }
            macro_rules! add_to {
                ($column:expr, $row:expr, $amount:expr) => {{
                    let sum = compute!(Binary::Add, state.boards.cell($column, $row), $amount);
                    attempt!(state.write_cell($column, $row, sum))
                }};
            }
            macro_rules! row_of {
                ($register:expr) => {
                    attempt!(state.row(r!($register))).unwrap_or(NOBODY)
                };
            }
            // Before anything that can make text or a list, while every value is still in a register.
            macro_rules! collect_garbage {
                () => {
                    if state.has_garbage() {
                        state.collect(&program.constants, &mut stack.words[..base + REGISTERS]);
                        registers = window(&mut stack.words, base);
                        state.spent.steps += state.bytes() as u64 / 8;
                        if state.spent.steps > state.budgets.steps_per_tick {
                            steps = steps.min(Budgets::LAST_STEPS as i64);
                        }
                    }
                };
            }

            // For work that counts its steps in the state.
            macro_rules! work {
                ($result:expr) => {{
                    collect_garbage!();
                    let result = attempt!($result);
                    spend!(std::mem::take(&mut state.effort));
                    result
                }};
            }
            macro_rules! equal {
                ($a:expr, $b:expr) => {
                    r!($a).equals(r!($b))
                        || r!($a).is_collection() && work!(state.equal_contents(r!($a), r!($b)))
                };
            }
            macro_rules! change_on {
                ($row:expr, $column:expr, $change:expr, $index:expr, $value:expr) => {{
                    let (row, held) = ($row, state.boards.cell($column, $row));
                    let quick = match $change {
                        Change::Append => state.collections.append_number(held, r!($value)),
                        Change::Replace => state.collections.replace_number(held, r!($index), r!($value)),
                        _ => None,
                    };
                    match quick {
                        Some(changed) => attempt!(state.write_cell($column, row, changed)),
                        None if row == NOBODY => {}
                        None => work!(
                            state
                                .change($change, state.boards.cell($column, row), r!($index), r!($value))
                                .and_then(|changed| state.write_cell($column, row, changed))
                        ),
                    }
                }};
            }
            macro_rules! builtin {
                ($builtin:expr, $to:expr, $arguments:expr) => {{
                    collect_garbage!();
                    let (result, cost) = attempt!($builtin.call(state, &mut **host, task, $arguments));
                    r!($to) = result;
                    own = if state.objects.alive.has(own) { own } else { NOBODY };
                    spend!(cost + std::mem::take(&mut state.effort));
                }};
            }
            macro_rules! end {
                ($exit:expr) => {{
                    let Some(index) = following.next().filter(|_| own != NOBODY) else {
                        break 'run Ok($exit);
                    };
                    (owner, task.it) = (Owner::Sentence(index as usize), Word::NOTHING);
                    next = program.sentences[index as usize].when as usize;
                    if steps != allowed {
                        state.spent.steps = state.spent.steps.saturating_add(allowed.abs_diff(steps));
                        allowed = state.allowance();
                        steps = allowed;
                    }
                }};
            }

            let op = &code[next];
            next += 1;
            match *op {
                Op::Constant { to, k } => r!(to) = k,
                Op::Move { to, from } => r!(to) = r!(from),
                Op::Me { to } => r!(to) = task.me(),
                Op::It { to } => r!(to) = task.it,
                Op::BindIt { from } => task.it = r!(from),
                Op::MessageValue { to } => r!(to) = task.value,
                Op::Time { to } => r!(to) = Word::number(state.clock.time),
                Op::DeltaTime { to } => r!(to) = Word::number(state.clock.delta),

                Op::Add { to, a, b } => r!(to) = compute!(Binary::Add, r!(a), r!(b)),
                Op::Subtract { to, a, b } => r!(to) = compute!(Binary::Subtract, r!(a), r!(b)),
                Op::Multiply { to, a, b } => r!(to) = compute!(Binary::Multiply, r!(a), r!(b)),
                Op::Divide { to, a, b } => r!(to) = compute!(Binary::Divide, r!(a), r!(b)),
                Op::AddK { to, a, k } => r!(to) = compute!(Binary::Add, r!(a), k),
                Op::MultiplyK { to, a, k } => r!(to) = compute!(Binary::Multiply, r!(a), k),
                Op::DivideK { to, a, k } => r!(to) = compute!(Binary::Divide, r!(a), k),
                Op::RemainderK { to, a, k } => r!(to) = compute!(Binary::Remainder, r!(a), k),
                Op::Binary { function, to, a, b } => r!(to) = compute!(function, r!(a), r!(b)),
                Op::Unary { function, to, a } => {
                    let result = function.apply(r!(a).float());
                    if !is_finite(result) {
                        break Err(bad_number(state, r!(a).float()));
                    }
                    r!(to) = Word::number(result);
                }

                Op::Jump { goto } => jump_if!(true, goto),
                Op::IfTrue { a, goto } => jump_if!(state.is_true(r!(a)), goto),
                Op::IfFalse { a, goto } => jump_if!(!state.is_true(r!(a)), goto),
                Op::IfLess { a, b, goto } => order!(r!(a), <, r!(b), goto),
                Op::IfAtMost { a, b, goto } => order!(r!(a), <=, r!(b), goto),
                Op::IfEqual { a, b, goto } => jump_if!(equal!(a, b), goto),
                Op::IfUnequal { a, b, goto } => jump_if!(!equal!(a, b), goto),
                Op::IfLessK { a, k, goto } => order!(r!(a), <, k, goto),
                Op::IfAtMostK { a, k, goto } => order!(r!(a), <=, k, goto),
                Op::IfGreaterK { a, k, goto } => order!(r!(a), >, k, goto),
                Op::IfAtLeastK { a, k, goto } => order!(r!(a), >=, k, goto),
                Op::IfEqualK { a, k, goto } => jump_if!(r!(a).equals(k), goto),
                Op::IfUnequalK { a, k, goto } => jump_if!(!r!(a).equals(k), goto),
                Op::Count { a, step, limit, inclusive, goto } => {
                    let count = compute!(Binary::Add, r!(a), r!(step));
                    r!(a) = count;
                    if inclusive {
                        order!(count, <=, r!(limit), goto)
                    } else {
                        order!(count, <, r!(limit), goto)
                    }
                }
                Op::UnlessPhase { phases, goto } => jump_if!(phases & task.phase as u8 == 0, goto),

                Op::GetOwn { to, column } => r!(to) = state.boards.cell(column, own),
                Op::SetOwn { from, column } => attempt!(state.write_cell(column, own, r!(from))),
                Op::AddOwn { from, column } => add_to!(column, own, r!(from)),
                Op::AddOwnK { k, column } => add_to!(column, own, k),
                Op::Get { to, object, column } => {
                    let row = attempt!(state.readable_row(r!(object), task));
                    r!(to) = state.boards.cell(column, row.unwrap_or(NOBODY));
                }
                Op::Set { from, object, column } => {
                    let row = row_of!(object);
                    attempt!(state.write_cell(column, row, r!(from)));
                }
                Op::AddTo { from, object, column } => {
                    let row = row_of!(object);
                    add_to!(column, row, r!(from));
                }

                Op::GetKey { to, object, key } => match state.listed(r!(object), r!(key)) {
                    Some(held) => r!(to) = *held,
                    None => builtin!(Builtin::Get, to, &[r!(object), r!(key)]),
                },
                Op::SetKey { to, object, key, from } => match state.listed(r!(object), r!(key)) {
                    Some(held) => (*held, r!(to)) = (r!(from).plain(), Word::ZERO),
                    None => builtin!(Builtin::Set, to, &[r!(object), r!(key), r!(from)]),
                },

                Op::EmptyIfUnset { a } => r!(a) = if r!(a) == Word::UNSET { Word::EMPTY } else { r!(a) },
                Op::Item { to, whole, index } => {
                    r!(to) = match state.collections.item(r!(whole), r!(index)) {
                        Some(item) => item,
                        None => work!({
                            let index = r!(index);
                            library::item(state, &mut r!(whole), index)
                        }),
                    }
                }
                Op::Next { list, goto } => match state.collections.newest(r!(list)) {
                    Some(newest) => {
                        let rounds = r!(list + 1).float();
                        if let Some(item) = newest.items.values.get(rounds as u32 as usize) {
                            (r!(list + 1), r!(list + 2)) = (Word::number(rounds + 1.0), *item);
                            jump_if!(true, goto);
                        }
                    }
                    None => (r!(list), next) = (work!(library::rounds(state, r!(list))), next - 1),
                },
                Op::Append { to, whole, value } => {
                    r!(to) = match state.collections.append_number(r!(whole), r!(value)) {
                        Some(changed) => changed,
                        None => work!(state.change(Change::Append, r!(whole), Word::ZERO, r!(value))),
                    }
                }
                Op::Replace { to, whole, index, value } => {
                    r!(to) = match state.collections.replace_number(r!(whole), r!(index), r!(value)) {
                        Some(changed) => changed,
                        None => work!(state.change(Change::Replace, r!(whole), r!(index), r!(value))),
                    }
                }
                Op::Change { change, to, whole, index, value } => {
                    r!(to) = work!(state.change(change, r!(whole), r!(index), r!(value)))
                }
                Op::ChangeOwn { change, index, value, column } => {
                    change_on!(own, column, change, index, value)
                }
                Op::ChangeOn { change, object, index, value, column } => {
                    let row = row_of!(object);
                    change_on!(row, column, change, index, value)
                }

                Op::Builtin { builtin, to, from, count } => {
                    builtin!(builtin, to, arguments(registers, from, count))
                }
                Op::Host { function, to, from, count } => {
                    collect_garbage!();
                    let arguments = arguments(registers, from, count);
                    let mut call = Call { state, arguments, task, steps: HOST_STEPS.into() };
                    let (answer, cost) = (host.call(function, &mut call), call.steps.get());
                    let result =
                        answer.and_then(|value| state.word(&value).map_err(|error| error.to_string()));
                    r!(to) = attempt!(result.map_err(|message| Trouble::new(FaultKind::Host, message)));
                    // Found out at the next loop or call, so that straight code is never cut short.
                    steps -= i64::from(cost);
                }
                Op::Call { function, to, from } => {
                    let function = program.functions[function as usize];
                    spend!(function.steps);
                    if stack.frames.len() >= state.budgets.depth {
                        let message = "Too many functions are running inside one another. Does one call itself for ever?";
                        break Err(Trouble::new(FaultKind::Depth, message));
                    }
                    stack.frames.push(CallFrame { next: next as u32, to, base, it: task.it });
                    (next, base) = (function.start as usize, base + usize::from(from));
                    if stack.words.len() < base + REGISTERS {
                        stack.words.resize(base + REGISTERS, Word::ZERO);
                    }
                    registers = window(&mut stack.words, base);
                }
                Op::Return { from } => {
                    let (result, frame) = (r!(from), stack.frames.pop().expect("only functions return"));
                    (next, base, task.it) = (frame.next as usize, frame.base, frame.it);
                    registers = window(&mut stack.words, base);
                    r!(frame.to) = result;
                }

                Op::Missing { why } => break Err(Trouble::new(FaultKind::Missing, state.text(why))),

                Op::Fire { sentence } => {
                    task.fired |= stack.frames.is_empty();
                    if watcher.is_on {
                        watcher.fired(program, state, sentence as usize, task.row);
                    }
                }
                Op::Miss { condition, goto } => {
                    if watcher.is_on {
                        watcher.missed(program, state, condition as usize, task.row, registers);
                    }
                    if goto == OUT { end!(Exit::Missed) } else { next = goto as usize }
                }
                Op::Wait { seconds, point } => {
                    let due = (state.clock.time + attempt!(state.number(r!(seconds)))).min(f64::MAX);
                    let (Owner::Sentence(sentence), false) = (owner, task.row == NOBODY) else {
                        break Err(Trouble::new(
                            FaultKind::Type,
                            "A check runs all at once, so it cannot wait.",
                        ));
                    };
                    let point = point as usize;
                    let kept = &registers[..program.sentences[sentence].waits[point].variables];
                    attempt!(state.afford(Wait::bytes(kept.len())));
                    state.remembered += Wait::bytes(kept.len());
                    let mut variables = stack.spare.pop().unwrap_or_default();
                    variables.extend(kept);
                    state.progress[sentence].waiting.insert(task.row);
                    state.progress[sentence].waits.push(Wait { task: *task, due, point, variables });
                    break Ok(Exit::Waiting);
                }
                Op::Stop => end!(Exit::Done),
            }
        };

        self.state.spent.steps = self.state.spent.steps.saturating_add(allowed.abs_diff(steps));
        outcome.unwrap_or_else(|trouble| {
            self.stack.frames.clear();
            self.state.spent.steps += (std::mem::take(&mut self.state.effort) as u64).min(allowed as u64);
            self.report(owner, next - 1, task.row, trouble);
            Exit::Faulted
        })
    }
}

impl Task {
    #[inline]
    pub fn me(&self) -> Word {
        if self.row == NOBODY { Word::NOTHING } else { Word::object(self.row) }
    }
}

#[inline]
fn arguments(registers: &[Word; REGISTERS], from: Register, count: u16) -> &[Word] {
    &registers[usize::from(from)..][..usize::from(count)]
}
