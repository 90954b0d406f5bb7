//! Reads the students out of a table that a spreadsheet or a school's system saved.

use unicode_normalization::UnicodeNormalization;

use super::lines::{Line, Table, table};
use super::plain;

pub struct Sheet {
    pub rows: Vec<Row>,
    /// The lines that might have been a student, and were not taken for one.
    pub left_out: Vec<String>,
}

pub struct Row {
    pub line: u64,
    pub name: String,
    pub username: Option<String>,
    pub password: Option<String>,
    is_staff: bool,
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

    fn row(&self, line: &Line) -> Row {
        let cell = |column: Column| {
            self.0[column as usize].and_then(|at| line.cells.get(at)).filter(|cell| !cell.is_empty()).cloned()
        };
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
        Row {
            line: line.number,
            name,
            username: cell(Column::Username),
            password: cell(Column::Password),
            is_staff: cell(Column::Role).is_some_and(|role| STAFF.contains(&role.to_lowercase().as_str())),
        }
    }
}

/// The table is under the line with the most headings. Without headings, it must be a plain list of names.
pub fn read(text: &str) -> Result<Sheet, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect::<String>();
    let tables = [b',', b';', b'\t', b'|'].map(|delimiter| table(&text, delimiter));
    let candidates =
        tables.iter().flat_map(|table| (0..table.lines.len().min(30)).map(move |at| (table, at)));
    // Under the one heading "Name", the comma in `Lovelace, Ada` divides no columns.
    let fits = |lines: &[Line]| lines.iter().all(|line| line.width() <= lines[0].cells.len());
    let rank = |&(Table { lines, .. }, at): &(&Table, usize)| {
        (Header::of(&lines[at]).weight(), lines[at].cells.len(), fits(&lines[at..]))
    };
    let (header, others, body) = match candidates.rev().max_by_key(rank).filter(|best| rank(best).0 > 0) {
        Some((Table { lines, remarks }, at)) => {
            (Header::of(&lines[at]), [&lines[..at], remarks].concat(), lines[at + 1..].to_vec())
        }
        None => {
            let (others, names) = plain::split(&tables)?;
            (Header(HEADINGS.map(|(column, _)| (column == Column::Name).then_some(0))), others, names)
        }
    };
    let rows = body.iter().filter(|line| Header::of(line).0 != header.0).map(|line| header.row(line));
    let (staff, rows): (Vec<Row>, Vec<Row>) = rows.partition(|row| row.is_staff);
    if rows.is_empty() {
        return Err("There are no students in this list.".to_owned());
    }
    Ok(Sheet {
        rows,
        left_out: others.iter().map(Line::text).chain(staff.into_iter().map(|row| row.name)).collect(),
    })
}
