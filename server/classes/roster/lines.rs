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

    /// Blank, or a sign to the program that opens the file.
    fn is_filler(&self) -> bool {
        self.width() == 0 || ["```", "sep="].iter().any(|start| self.text().to_lowercase().starts_with(start))
    }

    /// What an export puts above or below its table.
    fn is_remark(&self) -> bool {
        let text = self.text().to_lowercase();
        let is_total = text.split([' ', ':', ',']).next() == Some("total") && text.contains(char::is_numeric);
        is_total || text.starts_with('#') && self.cells.iter().filter(|cell| !cell.is_empty()).count() == 1
    }
}

pub struct Table {
    pub lines: Vec<Line>,
    pub remarks: Vec<Line>,
}

pub fn table(text: &str, delimiter: u8) -> Table {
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
    let (remarks, lines) = lines.filter(|line| !line.is_filler()).partition(Line::is_remark);
    Table { lines, remarks }
}

/// Undoes the wrapping that keeps a spreadsheet from reading `007` as a number.
fn tidy(cell: &str) -> String {
    let unwrapped =
        cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|inner| inner.strip_suffix('"'));
    unwrapped.unwrap_or(cell).to_owned()
}
