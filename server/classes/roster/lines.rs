//! Splits a list into lines and cells.

use csv::{ReaderBuilder, Trim};

#[derive(Clone)]
pub struct Line {
    pub number: u64,
    pub cells: Vec<String>,
}

impl Line {
    /// Without its empty cells.
    pub fn text(&self) -> String {
        self.cells.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join(", ")
    }

    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Blank, or a remark that an export puts above or below its table.
    fn is_filler(&self) -> bool {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        let Some(first) = filled.next().map(|cell| cell.to_lowercase()) else { return true };
        let is_remark =
            ["#", "```", "sep="].iter().any(|start| first.starts_with(start)) && filled.next().is_none();
        is_remark || first.split([' ', ':']).next() == Some("total")
    }
}

pub fn lines(text: &str, delimiter: u8) -> Vec<Line> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let (mut number, mut counted) = (1, 0);
    let lines = records.map(|record| {
        // A record's own position is before the line breaks that lead up to it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        number += text[counted..start].matches('\n').count() as u64;
        counted = start;
        Line { number, cells: record.iter().map(tidy).collect() }
    });
    lines.filter(|line| !line.is_filler()).collect()
}

/// Undoes the wrapping that keeps a spreadsheet from reading `007` as a number.
fn tidy(cell: &str) -> String {
    let unwrapped =
        cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|inner| inner.strip_suffix('"'));
    unwrapped.unwrap_or(cell).to_owned()
}
