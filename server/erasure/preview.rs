//! What erasing an account would do. The erasure itself follows the same value.

use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};
use utoipa::ToSchema;

use crate::accounts::User;
use crate::accounts::users::{self, Kind};
use crate::classes;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{UserId, hash};
use crate::platform::people::Person;
use crate::platform::store::now;

const TAG_CHARS: usize = 12;

#[derive(Clone, Copy)]
pub enum Asker<'a> {
    Admin(&'a UserId),
    /// One who looks after the account.
    Teacher(&'a UserId),
    /// A command, or the erasure of a class.
    Server,
}

impl<'a> Asker<'a> {
    pub(super) fn id(self) -> Option<&'a UserId> {
        match self {
            Self::Admin(id) | Self::Teacher(id) => Some(id),
            Self::Server => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub user: &'a UserId,
    pub asker: Asker<'a>,
    /// The username of a teacher for the classes that would have none.
    pub successor: Option<&'a str>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ErasurePreview)]
pub struct Preview {
    pub user: Person,
    /// Those that they own. Other people's projects only lose a member.
    pub projects: Vec<Entry>,
    /// Their work on assignments, each with its hand-ins and its mark.
    pub works: Vec<Entry>,
    /// Those that they teach.
    pub classes: Vec<Entry>,
    /// They are deleted.
    pub comments: i64,
    /// Those that they made, and that are still open. They are revoked.
    pub invitations: i64,
    /// Those that they made for projects that stay. They go on working, so that no game breaks.
    pub build_tokens: Vec<KeptToken>,
    /// Why the account cannot be erased now.
    #[schema(required)]
    pub obstacle: Option<String>,
    /// Stands for all of the above.
    pub tag: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ErasureEntry)]
pub struct Entry {
    pub id: String,
    pub name: String,
    /// The class of a piece of work.
    #[schema(required)]
    pub class: Option<String>,
    /// A project that its owner has deleted, and can restore.
    pub in_trash: bool,
    pub fate: Fate,
    /// The one whom it passes to, or those whom it stays with.
    pub keepers: Vec<Person>,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ErasureFate)]
pub enum Fate {
    Deleted,
    Passes,
    Stays,
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct KeptToken {
    pub name: String,
    pub project_name: String,
    #[serde(skip)]
    project_id: String,
}

// Each of these gives a row for every other person in a thing of the user `$1`, or one without a person. A peer is
// someone who holds it as the user does.

/// Whoever comes first inherits: someone who can log in, with the highest role, and a student last.
const PROJECTS: &str = "
    SELECT p.id AS entry, p.name AS title, CAST(NULL AS TEXT) AS class, p.deleted_at, u.id, u.username, u.name,
           CASE WHEN o.role = 'owner' THEN 1 ELSE 0 END AS is_peer
    FROM members m JOIN projects p ON p.id = m.project_id
    LEFT JOIN members o ON o.project_id = p.id AND o.user_id <> $1 LEFT JOIN lasting_users u ON u.id = o.user_id
    WHERE m.user_id = $1 AND m.role = 'owner'
    ORDER BY p.name, p.id, u.disabled, CASE o.role WHEN 'editor' THEN 1 WHEN 'commenter' THEN 2 ELSE 3 END,
             u.kind = 'student', u.username_key";
const WORKS: &str = "
    SELECT m.work_id AS entry, a.name AS title, c.name AS class, CAST(NULL AS BIGINT) AS deleted_at,
           u.id, u.username, u.name, 1 AS is_peer
    FROM work_members m JOIN assignments a ON a.id = m.assignment_id JOIN classes c ON c.id = a.class_id
    LEFT JOIN work_members o ON o.work_id = m.work_id AND o.user_id <> $1 LEFT JOIN lasting_users u ON u.id = o.user_id
    WHERE m.user_id = $1 ORDER BY c.name, a.name, m.work_id, u.username_key";
const CLASSES: &str = "
    SELECT c.id AS entry, c.name AS title, CAST(NULL AS TEXT) AS class, CAST(NULL AS BIGINT) AS deleted_at,
           u.id, u.username, u.name, CASE WHEN o.role = 'teacher' THEN 1 ELSE 0 END AS is_peer
    FROM class_members m JOIN classes c ON c.id = m.class_id
    LEFT JOIN class_members o ON o.class_id = c.id AND o.user_id <> $1 LEFT JOIN lasting_users u ON u.id = o.user_id
    WHERE m.user_id = $1 AND m.role IN ('teacher', 'suspended') ORDER BY c.name, c.id, u.username_key";

impl Entry {
    /// A thing stays with its peers, or else passes to the first of the others, or else is deleted.
    async fn all(connection: &mut AnyConnection, query: &'static str, user: &UserId) -> Result<Vec<Self>> {
        let rows: Vec<AnyRow> = sqlx::query(query).bind(user).fetch_all(connection).await?;
        let mut entries: Vec<Self> = Vec::new();
        for row in rows {
            let id: String = row.try_get("entry")?;
            if entries.last().is_none_or(|last| last.id != id) {
                entries.push(Self {
                    id,
                    name: row.try_get("title")?,
                    class: row.try_get("class")?,
                    in_trash: row.try_get::<Option<i64>, _>("deleted_at")?.is_some(),
                    fate: Fate::Deleted,
                    keepers: Vec::new(),
                });
            }
            let (Some(entry), Some(person)) = (entries.last_mut(), Person::from_joined(&row)?) else {
                continue;
            };
            match (entry.fate, row.try_get::<i64, _>("is_peer")? != 0) {
                (Fate::Stays, true) => entry.keepers.push(person),
                (_, true) => (entry.fate, entry.keepers) = (Fate::Stays, vec![person]),
                (Fate::Deleted, false) => (entry.fate, entry.keepers) = (Fate::Passes, vec![person]),
                (_, false) => {}
            }
        }
        Ok(entries)
    }
}

impl Preview {
    pub async fn read(connection: &mut AnyConnection, request: Request<'_>) -> Result<Self> {
        let id = request.user;
        let query = sqlx::query_as("SELECT id, username, name, admin, kind FROM users WHERE id = $1");
        let user: User = query
            .bind(id)
            .fetch_optional(&mut *connection)
            .await?
            .ok_or(Error::NotFound("such user".to_owned()))?;
        let (projects, mut classes) =
            (Entry::all(connection, PROJECTS, id).await?, Entry::all(connection, CLASSES, id).await?);
        let no_successor = name_successor(connection, request, &mut classes).await?;
        let query = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM comments WHERE author_id = $1),
                    (SELECT COUNT(*) FROM tokens WHERE maker_id = $1 AND kind <> 'build' AND expires_at > $2)",
        );
        let (comments, invitations) = query.bind(id).bind(now()).fetch_one(&mut *connection).await?;
        let query = sqlx::query_as(
            "SELECT t.name, p.name AS project_name, p.id AS project_id FROM tokens t JOIN projects p ON p.id = t.project_id
             WHERE t.maker_id = $1 AND EXISTS (SELECT 1 FROM members WHERE project_id = p.id) ORDER BY p.name, t.name, t.id",
        );
        let mut build_tokens: Vec<KeptToken> = query.bind(id).fetch_all(&mut *connection).await?;
        build_tokens
            .retain(|token| !projects.iter().any(|it| it.id == token.project_id && it.fate == Fate::Deleted));
        let mut preview = Self {
            obstacle: obstacle(connection, &user, request.asker).await?.or(no_successor),
            works: Entry::all(connection, WORKS, id).await?,
            user: user.person,
            projects,
            classes,
            comments,
            invitations,
            build_tokens,
            tag: String::new(),
        };
        // Without the signs, of which a command line would take one for a flag.
        let tag = hash(serde_json::to_vec(&preview)?);
        preview.tag = tag.chars().filter(char::is_ascii_alphanumeric).take(TAG_CHARS).collect();
        Ok(preview)
    }
}

/// A class cannot pass to one of its students. Gives the obstacle, if some class is left without a teacher.
async fn name_successor(
    connection: &mut AnyConnection,
    request: Request<'_>,
    taught: &mut [Entry],
) -> Result<Option<String>> {
    let mut passing: Vec<_> = taught.iter_mut().filter(|class| class.fate == Fate::Passes).collect();
    if passing.is_empty() {
        return Ok(None);
    }
    let successor = match request.successor {
        None => Err("A class of theirs has no other teacher. Name one who takes it over.".to_owned()),
        Some(username) => match classes::active_teacher(connection, username).await? {
            Some(teacher) if teacher.id != *request.user => Ok(teacher),
            _ => Err(format!("There is no other teacher called “{username}” who can log in and take over.")),
        },
    };
    passing.iter_mut().for_each(|class| class.keepers = successor.iter().cloned().collect());
    Ok(successor.err())
}

async fn obstacle(connection: &mut AnyConnection, user: &User, asker: Asker<'_>) -> Result<Option<String>> {
    let Person { id, username, .. } = &user.person;
    if asker.id() == Some(id) {
        return Ok(Some("You cannot erase your own account. Ask another admin to do this.".to_owned()));
    }
    if user.admin && !users::has_other_admin(connection, id).await? {
        return Ok(Some(users::last_admin(username)));
    }
    let Asker::Teacher(teacher) = asker else { return Ok(None) };
    if user.kind != Kind::Student {
        return Ok(Some(format!("“{username}” is no longer a student, so only an admin can erase them.")));
    }
    let elsewhere = sqlx::query(
        "SELECT 1 FROM class_members m WHERE user_id = $1 AND role = 'student' AND NOT EXISTS (
             SELECT 1 FROM class_members WHERE class_id = m.class_id AND user_id = $2 AND role = 'teacher')",
    );
    Ok(elsewhere.bind(id).bind(teacher).fetch_optional(connection).await?.map(|_| {
        format!(
            "“{username}” is also in another teacher’s class, and their work there would go too. \
             Ask that teacher to remove them first."
        )
    }))
}
