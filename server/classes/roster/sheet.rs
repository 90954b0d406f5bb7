//! Reads the students out of a table that a spreadsheet or a school's system saved.

use csv::{ReaderBuilder, Trim};
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, PartialEq)]
pub struct Row {
    pub line: u64,
    pub name: String,
    pub username: Option<String>,
    pub password: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    First,
    Last,
    Username,
    Password,
    Role,
}

/// In small letters, without spaces or signs. Of two in one file, the earlier in its list counts.
const HEADINGS: [(Column, &str); 6] = [
    (
        Column::Name,
        "displayname fullname studentname pupilname nombrecompleto name names student students pupil learner \
         nom nombre naam nome",
    ),
    (
        Column::First,
        "preferredfirstname preferredforename firstname givenname forename first studentfirstname \
         legalfirstname legalforename vorname prénom prenom voornaam",
    ),
    (
        Column::Last,
        "preferredlastname preferredsurname lastname familyname surname last studentlastname legallastname \
         legalsurname nachname familienname nomdefamille apellido apellidos achternaam cognome sobrenome",
    ),
    (Column::Username, "username studentusername login loginname loginid benutzername identifiant usuario"),
    (Column::Password, "password passwort motdepasse contraseña"),
    (Column::Role, "role"),
];

/// Rows of other people, which a whole school's export has too.
const STAFF: [&str; 7] = ["teacher", "administrator", "admin", "aide", "staff", "parent", "guardian"];

struct Line {
    number: u64,
    cells: Vec<String>,
}

impl Line {
    /// Blank, or a remark that an export puts above or below its table.
    fn is_filler(&self) -> bool {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        let Some(first) = filled.next().map(|cell| cell.to_lowercase()) else { return true };
        let is_remark =
            ["#", "```", "sep="].iter().any(|start| first.starts_with(start)) && filled.next().is_none();
        is_remark || first.split([' ', ':']).next() == Some("total")
    }
}

fn lines(text: &str, delimiter: u8) -> Vec<Line> {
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

/// For each of `HEADINGS`, where the line has it.
struct Header([Option<usize>; HEADINGS.len()]);

impl Header {
    fn of(line: &Line) -> Self {
        let key = |cell: &String| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let keys: Vec<String> = line.cells.iter().map(key).collect();
        Self(
            HEADINGS
                .map(|(_, names)| names.split(' ').find_map(|name| keys.iter().position(|key| key == name))),
        )
    }

    /// How many headings it has, if one of them says who a row is about.
    fn weight(&self) -> usize {
        let names_someone = self.0[..=Column::Username as usize].iter().any(Option::is_some);
        if names_someone { self.0.iter().flatten().count() } else { 0 }
    }

    fn row(&self, line: &Line) -> Option<Row> {
        let cell = |column: Column| {
            self.0[column as usize].and_then(|at| line.cells.get(at)).filter(|cell| !cell.is_empty()).cloned()
        };
        let is_staff = cell(Column::Role).is_some_and(|role| STAFF.contains(&role.to_lowercase().as_str()));
        if is_staff || Self::of(line).0 == self.0 {
            return None;
        }
        let name = match (cell(Column::Name), cell(Column::First), cell(Column::Last)) {
            (_, Some(first), Some(last)) => format!("{first} {last}"),
            // Beside one half of a name, "Name" is the other half in many languages.
            (Some(name), Some(first), None) if !name.contains(&first) => format!("{first} {name}"),
            (Some(name), None, Some(last)) if !name.contains(&last) => format!("{name} {last}"),
            (name, first, last) => name.or(first).or(last).or(cell(Column::Username)).unwrap_or_default(),
        };
        // A line break stays, and is refused: it means that a stray quote has swallowed the next rows.
        let words = name.split(|letter: char| letter != '\n' && letter.is_whitespace());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Some(Row {
            line: line.number,
            name,
            username: cell(Column::Username),
            password: cell(Column::Password),
        })
    }
}

/// The table is under the line with the most headings. Without headings, it must be a plain list of names.
pub fn read(text: &str) -> Result<Vec<Row>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect::<String>();
    let tables = [b',', b';', b'\t', b'|'].map(|delimiter| lines(&text, delimiter));
    let candidates = tables.iter().flat_map(|table| (0..table.len().min(30)).map(move |at| &table[at..]));
    let rank = |table: &&[Line]| (Header::of(&table[0]).weight(), table[0].cells.len());
    let (header, body) = match candidates.rev().max_by_key(rank) {
        Some(table) if rank(&table).0 > 0 => (Header::of(&table[0]), &table[1..]),
        _ => {
            let is_wide = |line: &&Line| line.cells.iter().skip(1).any(|cell| !cell.is_empty());
            if let Some(line) = tables.iter().flatten().find(is_wide) {
                return Err(format!(
                    "Line {} has several columns, and no line above says what they are. Add a first line with \
                     the headings “Name”, or “First name” and “Last name”.",
                    line.number
                ));
            }
            let widest = tables.iter().rev().max_by_key(|table| table.first().map(|line| line.cells.len()));
            let mut columns = [None; HEADINGS.len()];
            columns[Column::Name as usize] = Some(0);
            (Header(columns), widest.map_or(&[][..], Vec::as_slice))
        }
    };
    let rows: Vec<Row> = body.iter().filter_map(|line| header.row(line)).collect();
    if rows.is_empty() { Err("There are no students in this list.".to_owned()) } else { Ok(rows) }
}
