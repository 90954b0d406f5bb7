//! Work on text. A letter is what a reader takes for one: a grapheme cluster, such as ❤️ or 🇧🇷.

use unicode_segmentation::UnicodeSegmentation;

use super::Answer;
use crate::fault::Trouble;
use crate::state::State;
use crate::word::Word;

/// How many bytes of text make one step.
pub const BYTES_PER_STEP: usize = 8;

pub fn length(text: &str) -> usize {
    // Far quicker, and only a Windows line break is one letter in two such bytes.
    if text.is_ascii() && !text.contains('\r') { text.len() } else { text.graphemes(true).count() }
}

/// The text of any value, paid for in steps.
pub fn read(state: &mut State, value: Word) -> Result<String, Trouble> {
    let text = state.as_text(value)?;
    state.work(state.text(text).len() / 2)?;
    Ok(state.text(text).into())
}

pub fn rewritten(state: &mut State, value: Word, rewrite: fn(&str) -> String) -> Answer {
    let text = read(state, value)?;
    state.make_text(&rewrite(&text))
}

pub fn letter_of(state: &mut State, value: Word, index: Word) -> Answer {
    let text = read(state, value)?;
    let length = length(&text);
    let refusal = |index| format!("There is no letter {index} in a text whose length is {length}.");
    let at = state.position(index, length, refusal)?;
    state.make_text(text.graphemes(true).nth(at).unwrap_or_default())
}

pub fn part_of(state: &mut State, value: Word, skipped: usize, count: usize) -> Answer {
    let text = read(state, value)?;
    state.make_text(&text.graphemes(true).skip(skipped).take(count).collect::<String>())
}

pub fn index_of(state: &mut State, value: Word, part: Word) -> Answer {
    let (text, part) = (read(state, value)?, read(state, part)?);
    Ok(Word::number(text.find(&part).map_or(0, |at| length(&text[..at]) + 1) as f64))
}

/// With no separator, it gives the letters.
pub fn split(state: &mut State, value: Word, separator: Word) -> Answer {
    let (text, separator) = (read(state, value)?, read(state, separator)?);
    let parts: Vec<_> = match text.is_empty() || separator.is_empty() {
        true => text.graphemes(true).collect(),
        false => text.split(&separator).collect(),
    };
    let parts = parts.into_iter().map(|part| state.make_text(part)).collect::<Result<_, _>>()?;
    state.make_list(parts)
}

pub fn join_items(state: &mut State, list: Word, separator: Word) -> Answer {
    let (separator, mut joined) = (read(state, separator)?, String::new());
    for (at, item) in state.list(list)?.into_iter().enumerate() {
        state.work(1 + state.extent(item) + separator.len() / BYTES_PER_STEP)?;
        joined.extend([if at > 0 { &separator } else { "" }, &state.text(item)]);
        if joined.len() > state.budgets.text {
            break;
        }
    }
    state.work(joined.len() / BYTES_PER_STEP)?;
    state.make_text(&joined)
}

/// The number that a value is or spells. A comma is a decimal one, unless it could be grouping thousands.
pub fn number_in(state: &mut State, value: Word) -> Result<Option<Word>, Trouble> {
    if value.as_text().is_none() {
        return Ok(value.is_number().then_some(value));
    }
    let text = read(state, value)?.trim().replace('−', "-");
    let could_group = text
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && !whole.trim_start_matches(['-', '0']).is_empty());
    let number = prose_lang::Value::Text(text.replace(',', ".")).to_number().filter(|_| !could_group);
    Ok(number.map(Word::number))
}

/// Whether a person would take two answers for the same. Letter case, spaces, the shape of an apostrophe, the marks
/// around a sentence and the spelling of a number do not count.
pub fn same_words(state: &mut State, a: Word, b: Word) -> Answer {
    if let (Some(a), Some(b)) = (number_in(state, a)?, number_in(state, b)?) {
        return Ok(Word::bool(a.equals(b)));
    }
    let mut words = |value| {
        // Capitals make ß and ss, and both forms of σ, the same.
        let text = read(state, value)?.to_uppercase().replace(['’', '‘'], "'");
        let inner = text
            .trim_matches(|letter: char| letter.is_whitespace() || "!?¡¿".contains(letter))
            .trim_end_matches('.');
        Ok(if inner.is_empty() { &text } else { inner }.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    Ok(Word::bool(words(a)? == words(b)?))
}
