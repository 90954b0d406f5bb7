//! An assignment's results, as a table for a spreadsheet.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use time::OffsetDateTime;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::assignments::Assignment;
use super::checks::Suite;
use super::reports::{self, Report};
use super::students::sort_key;
use super::works::{Whose, Work, WorkStatus};
use crate::platform::error::Result;
use crate::platform::http::{Path, Query};
use crate::platform::ids::AssignmentId;
use crate::platform::people::Person;

const HEADINGS: [&str; 11] = [
    "Name",
    "Username",
    "Group",
    "Share of edits",
    "Status",
    "Handed in (UTC)",
    "Late",
    "Mark",
    "Feedback",
    "Errors",
    "Checks passed",
];

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_results))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TableOptions {
    /// For a spreadsheet in a country that writes 0,5.
    semicolons: Option<bool>,
}

/// A header, then a row for each student of the class, with a column for each check. The checks are of what was
/// last handed in, or else of the work as it is now.
#[utoipa::path(
    get, path = "/assignments/{assignment}/results.csv", params(TableOptions),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
async fn get_results(
    State(school): State<School>,
    _: Teacher,
    Path(id): Path<AssignmentId>,
    Query(options): Query<TableOptions>,
) -> Result<Response> {
    let assignment = Assignment::read(&school.hub.store.read, &id).await?;
    let suite = Suite::of(&school, &assignment).await?;
    let works = Work::read(&school.hub.store, &assignment, Whose::Everyone).await?;
    let projects = works.iter().flat_map(|work| [work.assessed(), work.project.as_ref()]).flatten();
    let reports = reports::all_fresh(&school, &assignment, projects.cloned().collect()).await?;

    let (mut rows, mut groups) = (Vec::new(), 0);
    for work in &works {
        let [assessed, copy] = [work.assessed(), work.project.as_ref()].map(|project| reports.get(project?));
        groups += usize::from(work.members.len() > 1);
        for student in &work.members {
            let group = if work.members.len() > 1 { format!("Group {groups}") } else { String::new() };
            let mut row =
                vec![as_text(&student.name), as_text(&student.username), group, share(copy, work, student)];
            row.extend(progress(work));
            row.extend(scores(assessed, suite.names().count()));
            rows.push((sort_key(student), row));
        }
    }
    rows.sort();
    let header = HEADINGS.into_iter().chain(suite.names()).map(as_text).collect();
    let table = write([header].into_iter().chain(rows.into_iter().map(|(_, row)| row)), &options)?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"results.csv\""),
    ];
    Ok((headers, table).into_response())
}

fn write(rows: impl Iterator<Item = Vec<String>>, options: &TableOptions) -> anyhow::Result<Vec<u8>> {
    // Without the byte order mark, Excel takes the file for a Windows code page.
    let mut writer = csv::WriterBuilder::new()
        .delimiter(if options.semicolons == Some(true) { b';' } else { b',' })
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}

/// Of the edits that the work's members made; the teacher's do not count.
fn share(copy: Option<&Report>, work: &Work, student: &Person) -> String {
    let edits = |person: &Person| {
        copy.and_then(|copy| copy.activity.edits.get(person.id.as_ref())).copied().unwrap_or(0)
    };
    match work.members.iter().map(edits).sum::<u64>() {
        0 => String::new(),
        all => format!("{:.0}%", 100.0 * edits(student) as f64 / all as f64),
    }
}

fn progress(work: &Work) -> [String; 5] {
    let status = match work.status {
        WorkStatus::NotStarted => "not started",
        WorkStatus::Working => "working",
        WorkStatus::HandedIn => "handed in",
        WorkStatus::Returned => "returned",
    };
    let last = work.hand_ins.first();
    let moment = last.and_then(|last| OffsetDateTime::from_unix_timestamp(last.at / 1000).ok());
    let moment =
        moment.map(|at| format!("{} {:02}:{:02}:{:02}", at.date(), at.hour(), at.minute(), at.second()));
    let late = last.map_or("", |last| if last.late { "yes" } else { "no" });
    [
        status.into(),
        moment.unwrap_or_default(),
        late.into(),
        as_text(&work.notes.mark),
        as_text(&work.notes.feedback),
    ]
}

fn scores(report: Option<&Report>, checks: usize) -> Vec<String> {
    let Some(Report { errors, outcomes, .. }) = report else { return vec![String::new(); 2 + checks] };
    let passed = outcomes.iter().filter(|outcome| outcome.passed).count();
    let each = outcomes.iter().map(|outcome| if outcome.passed { "pass" } else { "fail" }.to_owned());
    [errors.to_string(), passed.to_string()].into_iter().chain(each).collect()
}

/// An apostrophe goes before what a spreadsheet would run as a formula (`=1+1`), or turn into a date (`7/10`) or
/// another number (`007`).
fn as_text(text: &str) -> String {
    let starts_formula =
        |part: &str| part.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let looks_numeric = text.starts_with(|letter: char| letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_digit() || " /-:.eE".contains(letter));
    let survives = text.len() < 12 && text.parse::<f64>().is_ok_and(|number| number.to_string() == text);
    if starts_formula(text) || looks_numeric && !survives { format!("'{text}") } else { text.to_owned() }
}
