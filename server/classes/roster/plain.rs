//! A list without headings, which is one name on each line, as people type it.

use super::lines::{Line, Table};

const MOST_TITLE_LINES: usize = 4;
const TITLE_WORDS: &str = "class classlist roster register students pupils names year grade period teacher room \
    klasse klassenliste schüler classe élèves clase alumnos klas leerlingen";

/// The title and the remarks, and the names. `tables` is the list as each delimiter splits it.
pub fn split(tables: &[Table]) -> Result<(Vec<Line>, Vec<Line>), String> {
    let widest = tables.iter().rev().max_by_key(|table| table.lines.last().map(|line| line.cells.len()));
    let as_one_cell = |line: &Line| Line { number: line.number, cells: vec![line.text()] };
    let mut title: Vec<Line> = widest.into_iter().flat_map(|table| &table.lines).map(as_one_cell).collect();
    title.iter_mut().for_each(|line| line.cells[0] = unnumbered(&line.cells[0]).to_owned());
    let names = title.split_off(title_length(&title));
    title.extend(widest.into_iter().flat_map(|table| table.remarks.clone()));

    let first = names.first().map_or(u64::MAX, |line| line.number);
    match tables.iter().flat_map(|table| &table.lines).find(|line| line.number >= first && line.width() > 1) {
        Some(line) => Err(format!(
            "Line {} has several columns, and no line above says what they are. Add a first line with the \
             headings, such as “Last name, First name”, or just “Name” if each line is one name.",
            line.number
        )),
        None => Ok((title, names)),
    }
}

/// Without a leading `12.`, `12)` or bullet.
fn unnumbered(text: &str) -> &str {
    let after_number = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let signs: &[char] = if after_number == text { &['-', '*', '•'] } else { &['.', ')'] };
    after_number.strip_prefix(signs).filter(|rest| rest.starts_with(' ')).map_or(text, str::trim_start)
}

/// The first lines are a title if they are unlike the names below them, or if one stands apart from all the rest.
fn title_length(lines: &[Line]) -> usize {
    let has_digit = |line: &Line| line.cells[0].contains(|letter: char| letter.is_ascii_digit());
    let names_have_digits = lines.last().is_some_and(has_digit);
    let is_title = |line: &&Line| {
        let text = line.cells[0].to_lowercase();
        let mut words = text.split(|letter: char| !letter.is_alphabetic());
        text.contains(':')
            || has_digit(line) && !names_have_digits
            || words.any(|word| TITLE_WORDS.split(' ').any(|title| title == word))
    };
    let follows = |pair: &[Line]| pair[0].number + 1 == pair[1].number;
    let stands_apart = lines.len() > 2 && !follows(lines) && lines[1..].windows(2).all(follows);
    lines.iter().take(MOST_TITLE_LINES).take_while(is_title).count().max(stands_apart.into())
}
