//! The calls of the language that have no instruction of their own.

use super::faults::bad_numbers;
use super::{NOBODY, Task};
use crate::fault::Trouble;
use crate::library::text::{self, BYTES_PER_STEP};
use crate::state::{Change, LETTER_BYTES, Letter, State, Traits};
use crate::word::Word;
use crate::{Error, FaultKind, Host, library};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Builtin {
    Tell,
    TellEvery,
    TellAll,
    Get,
    Set,
    Add,
    SetPage,
    Page,
    Creator,
    Spawn,
    Remove,
    Exists,
    IsA,
    CountOf,
    Object,
    Random,
    Chance,
    Join,
    Length,
    Contains,
    Fail,
    /// A batch of a list or a table that is written out, after what the earlier batches have made.
    List,
    Table,
    /// The list that a `for … in` goes through.
    Rounds,
    /// On a whiteboard: the object, the key, the index and the value.
    Change(Change),
    /// By its place in [`library::CALLS`].
    Library(u8),
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "tell" => Self::Tell,
            "tell_every" => Self::TellEvery,
            "tell_all" => Self::TellAll,
            "wbadd" => Self::Add,
            "set_page" => Self::SetPage,
            "page" => Self::Page,
            "spawn" => Self::Spawn,
            "remove" => Self::Remove,
            "exists" => Self::Exists,
            "is_a" => Self::IsA,
            "count_of" => Self::CountOf,
            "object" => Self::Object,
            "random" => Self::Random,
            "chance" => Self::Chance,
            "join" => Self::Join,
            "length" => Self::Length,
            "contains" => Self::Contains,
            "fail" => Self::Fail,
            _ => return None,
        })
    }

    /// Gives the result and the steps that it took. Loading has checked the number of arguments.
    #[inline(never)]
    pub fn call(
        self,
        state: &mut State,
        host: &mut dyn Host,
        task: &mut Task,
        arguments: &[Word],
    ) -> Result<(Word, usize), Trouble> {
        let mut bytes = 0;
        let traits = |state: &State| state.objects.traits.get(task.row).copied();
        let result = match self {
            Self::Tell => match state.row(arguments[0])? {
                Some(_) => send(state, task, arguments[0], 1, &arguments[1..])?,
                None => Word::ZERO,
            },
            Self::TellEvery => {
                let prefab = state.as_text(arguments[0])?;
                send(state, task, prefab, state.objects.count(prefab), &arguments[1..])?
            }
            Self::TellAll => send(state, task, Letter::EVERYONE, state.objects.living(), arguments)?,
            Self::Get => {
                let (row, key) = (state.readable_row(arguments[0], task)?, state.key(arguments[1])?);
                state.boards.get(row.unwrap_or(NOBODY), key)
            }
            Self::Set | Self::Add | Self::Change(_) => self.write(state, arguments)?,
            Self::List | Self::Table => {
                library::literal(state, self == Self::Table, arguments[0], &arguments[1..])?
            }
            Self::Rounds => library::rounds(state, arguments[0])?,
            Self::Library(call) => library::CALLS[usize::from(call)].1(state, task, arguments)?,
            Self::SetPage => {
                let page = state.as_text(arguments[0])?;
                if let Some(traits) = state.objects.traits.get_mut(task.row) {
                    traits.next_page = page;
                    state.objects.turning |= page != traits.page;
                }
                Word::ZERO
            }
            Self::Page => traits(state).map_or(Word::EMPTY, |traits| traits.page),
            Self::Creator => traits(state).map_or(Word::NOTHING, |traits| traits.creator),
            Self::Spawn => {
                task.it = spawn(state, host, task, arguments[0])?;
                task.it
            }
            Self::Remove => {
                if let Some(row) = state.row(arguments[0])?.filter(|row| *row != 0) {
                    state.remove(row);
                    state.just_removed.insert(row);
                    host.remove(state.objects.ids[row]);
                }
                // Also if it has removed itself already, so that the order of the scripts does not matter.
                if let Some(row) = arguments[0].as_row().filter(|row| ![0, task.row].contains(row)) {
                    let remover = &mut state.objects.traits[row].remover;
                    *remover = if *remover == Word::NOTHING { task.me() } else { *remover };
                }
                Word::ZERO
            }
            Self::Exists => Word::bool(state.row(arguments[0])?.is_some()),
            Self::IsA => {
                let (row, prefab) = (state.readable_row(arguments[0], task)?, state.as_text(arguments[1])?);
                Word::bool(row.is_some_and(|row| row != 0 && state.objects.traits[row].prefab == prefab))
            }
            Self::CountOf => {
                let prefab = state.as_text(arguments[0])?;
                Word::number(state.objects.count(prefab) as f64)
            }
            Self::Object => {
                let name = state.as_text(arguments[0])?;
                state.objects.named(name)
            }
            Self::Random => {
                let (low, high) = (state.number(arguments[0])?, state.number(arguments[1])?);
                let number = state.random.between(low, high);
                finite(state, number, arguments[0], arguments[1])?
            }
            Self::Chance => Word::bool(state.number(arguments[0])? > state.random.fraction() * 100.0),
            Self::Join => {
                let joined = state.join(arguments)?;
                bytes = state.text(joined).len();
                joined
            }
            Self::Length if arguments[0].is_collection() => {
                let newest = state.open(arguments[0])?;
                Word::number(state.collections.get(newest).len() as f64)
            }
            Self::Contains if arguments[0].is_table() => {
                let (table, key) = (state.open(arguments[0])?, state.key(arguments[1])?);
                Word::bool(state.collections.get(table).position(key).is_some())
            }
            Self::Contains if arguments[0].is_collection() => {
                let list = state.open(arguments[0])?;
                Word::bool(state.find(list, arguments[1])?.is_some())
            }
            Self::Length => {
                let text = state.as_text(arguments[0]).map(|text| state.text(text))?;
                bytes = text.len();
                Word::number(text::length(&text) as f64)
            }
            Self::Contains => {
                let (text, part) = (state.as_text(arguments[0])?, state.as_text(arguments[1])?);
                let (text, part) = (state.text(text), state.text(part));
                bytes = text.len();
                Word::bool(text.contains(&*part))
            }
            Self::Fail => {
                let why = state.join(arguments)?;
                return Err(Trouble::new(FaultKind::Failed, state.text(why)));
            }
        };
        Ok((result, bytes / BYTES_PER_STEP))
    }

    /// With a key that is only known now.
    fn write(self, state: &mut State, arguments: &[Word]) -> Result<Word, Trouble> {
        let (row, key) = (state.row(arguments[0])?, state.key(arguments[1])?);
        let held = |state: &State| state.boards.get(row.unwrap_or(NOBODY), key);
        let value = match self {
            Self::Change(_) if row.is_none() => Word::ZERO,
            Self::Change(change) => state.change(change, held(state), arguments[2], arguments[3])?,
            Self::Set => arguments[2],
            _ => {
                let held = held(state);
                finite(state, held.float() + arguments[2].float(), held, arguments[2])?
            }
        };
        row.map_or(Ok(()), |row| state.write(row, key, value))?;
        Ok(Word::ZERO)
    }
}

fn finite(state: &State, result: f64, a: Word, b: Word) -> Result<Word, Trouble> {
    if result.is_finite() {
        Ok(Word::number(result))
    } else {
        Err(bad_numbers(state, a.float(), b.float(), false))
    }
}

/// `contents` is the message, and perhaps its value.
#[inline]
fn send(
    state: &mut State,
    task: &Task,
    to: Word,
    receivers: usize,
    contents: &[Word],
) -> Result<Word, Trouble> {
    let (first, value) = (state.as_text(contents[0])?, contents.get(1).copied().unwrap_or(Word::ZERO));
    state.afford(LETTER_BYTES)?;
    spend_messages(state, receivers.max(1))?;
    state.spent.broadcasts += usize::from(to.as_row().is_none());
    state.sent.letters.push(Letter { name: state.told, first, rest: 0..0, to, it: task.me(), value });
    Ok(Word::ZERO)
}

#[inline]
fn spend_messages(state: &mut State, count: usize) -> Result<(), Trouble> {
    if state.spent.messages + count > state.budgets.messages {
        return Err(Trouble::new(FaultKind::Messages, "Too many messages are being sent at once."));
    }
    state.spent.messages += count;
    Ok(())
}

fn spawn(state: &mut State, host: &mut dyn Host, task: &Task, prefab: Word) -> Result<Word, Trouble> {
    let prefab = state.as_text(prefab)?;
    if state.spent.spawns >= state.budgets.spawns || state.objects.living() >= state.budgets.objects {
        return Err(Trouble::new(FaultKind::Objects, "Too many objects are being made."));
    }
    state.afford_object()?;
    spend_messages(state, state.spent.broadcasts)?;
    let creator = state.objects.ids.get(task.row).copied();
    let id = host.spawn(&state.text(prefab), creator).map_err(|why| Trouble::new(FaultKind::Host, why))?;
    if state.objects.row(id).is_some() {
        return Err(Trouble::new(FaultKind::Host, Error::IdTaken(id).to_string()));
    }
    state.spent.spawns += 1;
    Ok(Word::object(state.create(id, Traits::new(prefab, Word::EMPTY, task.me()))))
}
