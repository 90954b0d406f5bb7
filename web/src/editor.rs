//! What the editor asks about a project.

use std::cell::RefCell;
use std::collections::BTreeMap;

use prose_lang::workspace::{MissingReference, Preview, ProjectProblems, Update, Workspace};
use prose_lang::{Compiled, Diagnostic, Edit, Index, Name, Script, Source, apply_text};
use prose_stage::Still;
use prose_stage::run::Playable;
use serde::{Deserialize, Serialize};

use crate::buffer::exchange;

thread_local! {
    /// By the id of the project.
    static WORKSPACES: RefCell<BTreeMap<String, Workspace>> = RefCell::default();
}

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = EditorMessage))]
pub struct Message {
    project: String,
    request: Request,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = EditorRequest))]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Update(Update),
    /// Drops all that is known of the project.
    Forget {},
    Problems {},
    ProblemsOf {
        key: String,
    },
    Names {},
    Draft {
        key: String,
        /// Also give the script file that the text was made from, which applying an edit of the text needs.
        base: bool,
    },
    /// The problems of `text`, in place of the script or file `key`. A block script's text is Prose.
    Check {
        key: String,
        text: String,
    },
    /// The edits that make an author's changes to the text, and keep what others did meanwhile.
    Apply {
        key: String,
        base: String,
        text: String,
        seed: u64,
    },
    Playable {},
    /// A scene before its first tick: by default, the first.
    Still {
        scene: Option<String>,
    },
    /// What the objects of a scene, and the prefabs, refer to that is not there.
    Missing {
        scene: String,
    },
    /// What storing a registry file would do. Without a text, what deleting it would.
    Preview {
        category: String,
        text: Option<String>,
    },
}

/// It has the name of its request, unless that is refused. It is `null` while what it needs has not arrived.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = EditorAnswer))]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Why, for people.
    Refused(String),
    Update {},
    Forget {},
    Problems(Option<ProjectProblems>),
    ProblemsOf(Option<Vec<Diagnostic>>),
    Names(Option<Vec<Name>>),
    Draft(Option<Draft>),
    Check(Option<Vec<Diagnostic>>),
    Apply(Option<Vec<Edit>>),
    Playable(Option<Playable>),
    Still(Option<Box<Still>>),
    Missing(Option<Vec<MissingReference>>),
    Preview(Option<Preview>),
}

/// A script as it compiles now, errors and all.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Draft {
    #[serde(flatten)]
    compiled: Compiled,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<String>,
}

#[unsafe(no_mangle)]
extern "C" fn editor() -> isize {
    exchange(|Message { project, request }, out| {
        let answer = WORKSPACES.with_borrow_mut(|all| answer(all.entry(project).or_default(), request));
        serde_json::to_writer(out, &answer).expect("an answer is plain data");
    })
}

fn answer(workspace: &mut Workspace, request: Request) -> Answer {
    match request {
        Request::Update(update) => workspace
            .update(update)
            .map_or_else(|error| Answer::Refused(error.message), |()| Answer::Update {}),
        Request::Forget {} => {
            *workspace = Workspace::default();
            Answer::Forget {}
        }
        Request::Problems {} => Answer::Problems(workspace.problems()),
        Request::ProblemsOf { key } => Answer::ProblemsOf(workspace.problems_of(&key)),
        Request::Names {} => Answer::Names(workspace.index().map(Index::names)),
        Request::Draft { key, base } => Answer::Draft(workspace.compiled(&key).map(|compiled| Draft {
            compiled: Compiled::clone(&compiled),
            base: workspace.maps(&key).filter(|_| base).map(|maps| maps.read().to_json()),
        })),
        Request::Check { key, text } => {
            Answer::Check(workspace.check(&key, Source::of_file(&key, &text).unwrap_or(Source::Prose(&text))))
        }
        Request::Apply { key, base, text, seed } => {
            let Some((maps, inputs)) = workspace.maps(&key).zip(workspace.inputs()) else {
                return Answer::Apply(None);
            };
            match Script::parse(&base).map(|base| apply_text(&base, &text, maps, inputs.registry, seed)) {
                Ok(Ok(edits)) => Answer::Apply(Some(edits)),
                Ok(Err(_)) => {
                    Answer::Refused("The text has errors, so the blocks were left as they are.".into())
                }
                Err(error) => Answer::Refused(error.message),
            }
        }
        Request::Playable {} => Answer::Playable(Playable::of_workspace(workspace)),
        Request::Still { scene } => {
            Answer::Still(Still::of_workspace(workspace, scene.as_deref()).map(Box::new))
        }
        Request::Missing { scene } => Answer::Missing(workspace.missing_in(&scene)),
        Request::Preview { category, text } => Answer::Preview(workspace.preview(&category, text.as_deref())),
    }
}
