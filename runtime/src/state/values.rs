//! Between the machine's words and the game's values, and the rules that depend on what a word refers to.

use std::borrow::Cow;
use std::fmt::Write;

use prose_lang::limits::MAX_VALUE_DEPTH;

use super::{Items, Size, State, Texts};
use crate::fault::Trouble;
use crate::word::{Kind, Word};
use crate::{Board, Error, FaultKind, Value};

impl State {
    #[inline]
    pub fn value(&self, word: Word) -> Value<'_> {
        match word.plain().kind() {
            Kind::Number(number) => Value::Number(number),
            Kind::Bool(truth) => Value::Bool(truth),
            Kind::Text(index) => Value::Text(self.texts.get(index).into()),
            Kind::Object(0) => Value::World,
            Kind::Object(row) if self.objects.alive.has(row) => Value::Object(self.objects.ids[row]),
            Kind::Object(_) | Kind::Gone(_) => Value::Nothing,
            Kind::List | Kind::Table => self.contents(word),
        }
    }

    #[cold]
    fn contents(&self, word: Word) -> Value<'_> {
        let items = self.collections.items(word);
        match word.is_table() {
            true => Value::Table(
                items.entries().map(|(key, value)| (self.text(key), self.value(value))).collect(),
            ),
            false => Value::List(items.values.iter().map(|item| self.value(*item)).collect()),
        }
    }

    #[inline]
    pub fn word(&mut self, value: &Value) -> Result<Word, Error> {
        Ok(match value {
            Value::Number(number) if number.is_finite() => Word::number(*number).plain(),
            Value::Number(_) => return Err(Error::NotFinite),
            Value::Bool(truth) => Word::bool(*truth),
            Value::Text(text) => self.texts.intern(text),
            Value::Object(id) => self.objects.reference(*id),
            Value::World => Word::WORLD,
            Value::Nothing => Word::NOTHING,
            Value::List(_) | Value::Table(_) => self.import(value, MAX_VALUE_DEPTH)?,
        })
    }

    /// Like the game's texts, its lists and tables are taken whatever the budget.
    #[cold]
    fn import(&mut self, value: &Value, levels: usize) -> Result<Word, Error> {
        let inner =
            |state: &mut Self, value| state.import(value, levels.checked_sub(1).ok_or(Error::TooDeep)?);
        let mut items = Items::default();
        match value {
            Value::List(_) | Value::Table(_) if levels == 0 => return Err(Error::TooDeep),
            Value::List(list) => {
                items.values = list.iter().map(|item| inner(self, item)).collect::<Result<_, _>>()?
            }
            Value::Table(entries) => {
                for (key, value) in entries {
                    items.keys.push(self.key_named(key));
                    items.values.push(inner(self, value)?);
                }
            }
            _ => return self.word(value),
        }
        self.adopt(matches!(value, Value::Table(_)), items)
    }

    /// Makes a list or a table whatever the budget. Of two equal keys, the last gives the value.
    pub fn adopt(&mut self, is_table: bool, items: Items) -> Result<Word, Error> {
        let items = items.with_distinct_keys();
        let (bytes, depth) = self.measure(&items);
        let size =
            Size { bytes: bytes.try_into().ok().filter(|it| *it <= 1 << 31).ok_or(Error::TooMany)?, depth };
        self.collections.add(is_table, items, size).ok_or(Error::TooMany)
    }

    #[inline]
    pub fn is_true(&self, word: Word) -> bool {
        match word.as_row() {
            Some(row) => self.objects.alive.has(row),
            None if word.is_number() => word.float() != 0.0,
            None if word.is_collection() => self.extent(word) > 1,
            None => word == Word::TRUE || word != Word::EMPTY && word.as_text().is_some(),
        }
    }

    /// The row of a living object. Zero counts as no object, since that is what a key holds before it is set.
    #[inline]
    pub fn row(&self, word: Word) -> Result<Option<usize>, Trouble> {
        match word.as_row() {
            Some(row) => Ok(self.objects.alive.has(row).then_some(row)),
            None if word.float() == 0.0 || matches!(word.kind(), Kind::Gone(_)) => Ok(None),
            None => Err(self.wrong_type("an object", word)),
        }
    }

    #[inline]
    pub fn number(&self, word: Word) -> Result<f64, Trouble> {
        if word.is_number() { Ok(word.float()) } else { Err(self.wrong_type("a number", word)) }
    }

    #[inline]
    pub fn text(&self, word: Word) -> Cow<'_, str> {
        match self.value(word) {
            Value::Text(text) => text,
            other => other.to_string().into(),
        }
    }

    /// The text that a value prints as.
    #[inline]
    pub fn as_text(&mut self, word: Word) -> Result<Word, Trouble> {
        if word.as_text().is_some() { Ok(word) } else { self.join(&[word]) }
    }

    pub fn join(&mut self, parts: &[Word]) -> Result<Word, Trouble> {
        for part in parts.iter().filter(|part| part.is_collection()) {
            self.work(self.extent(*part))?;
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        parts
            .iter()
            .for_each(|part| write!(buffer, "{}", self.value(*part)).expect("a string takes any text"));
        let joined = self.make_text(&buffer);
        self.buffer = buffer;
        joined
    }

    #[inline]
    pub fn make_text(&mut self, text: &str) -> Result<Word, Trouble> {
        if text.len() > self.budgets.text {
            Err(Trouble::new(FaultKind::Memory, "This text is too long."))
        } else if let Some(known) = self.texts.find(text) {
            Ok(known)
        } else {
            self.afford(Texts::cost(text)).map(|()| self.texts.intern(text))
        }
    }

    /// A value as a whiteboard key. Keys are text, but those that spell a small whole number are kept as that
    /// number, so that a script that counts through them makes no text.
    #[inline]
    pub fn key(&mut self, word: Word) -> Result<Word, Trouble> {
        if f64::from(word.float() as u32) == word.float() {
            return Ok(word.plain());
        }
        let text = self.as_text(word)?;
        Ok(numeric_key(&self.text(text)).unwrap_or(text))
    }

    /// The quick way to a whiteboard that is used as a list. A removed object's list is empty.
    #[inline]
    pub fn listed(&mut self, object: Word, key: Word) -> Option<&mut Word> {
        self.boards.list_mut(object.row_or_far())?.get_mut(key.as_index()?)
    }

    pub fn key_named(&mut self, key: &str) -> Word {
        numeric_key(key).unwrap_or_else(|| self.texts.intern(key))
    }

    pub fn board_row(&self, board: Board) -> Result<usize, Error> {
        match board {
            Board::World => Ok(0),
            Board::Object(id) => self.objects.row(id).ok_or(Error::NoObject(id)),
        }
    }

    pub fn read(&self, board: Board, key: &str) -> Value<'_> {
        let place = self.board_row(board).ok().zip(numeric_key(key).or_else(|| self.texts.find(key)));
        place.map_or(Value::ZERO, |(row, key)| self.value(self.boards.get(row, key)))
    }

    #[cold]
    pub fn mismatch(&self, wanted: &str, got: Word) -> String {
        let got = match got.kind() {
            Kind::List => "a list".into(),
            Kind::Table => "a table".into(),
            _ => self.value(got).describe(),
        };
        format!("This needs {wanted}, but gets {got}.")
    }

    #[cold]
    pub fn wrong_type(&self, wanted: &str, got: Word) -> Trouble {
        Trouble::new(FaultKind::Type, self.mismatch(wanted, got))
    }
}

fn numeric_key(key: &str) -> Option<Word> {
    let is_plain = key == "0" || key.starts_with(|first| matches!(first, '1'..='9'));
    is_plain.then(|| key.parse::<u32>().ok()).flatten().map(|number| Word::number(number.into()))
}
