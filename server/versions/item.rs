//! The things that a project is made of, each of which has a history of its own.

use std::fmt::{self, Display};

use prose_lang::layout::AssetKind;
use prose_lang::{List, Target};
use serde::{Deserialize, Serialize};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::platform::error::Error;
use crate::platform::ids::ScriptId;

/// Entries and lists are in the project's document. All the others are files.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Item {
    /// The project's own.
    Name,
    Host,
    Category(String),
    Script(ScriptId),
    /// A hand-written file, by its name.
    Text(String),
    Upload(AssetKind, String),
    List(List),
    /// A scene's or a prefab's takes in all that it holds.
    Entry(List, String),
}

impl Item {
    /// How scripts and objects refer to it.
    pub fn target(&self) -> Option<Target<'_>> {
        match self {
            Self::Script(id) => Some(Target::Script(id.as_ref())),
            Self::Text(name) => Some(Target::Script(name)),
            Self::Upload(kind, id) => Some(Target::Entry(kind.list().0, id)),
            Self::Entry(list, id) => Some(Target::Entry(*list, id)),
            Self::Name | Self::Host | Self::Category(_) | Self::List(_) => None,
        }
    }

    /// What objects know a script by: a block script's id, or a hand-written one's file name.
    pub fn key(&self) -> Option<String> {
        if let Target::Script(key) = self.target()? { Some(key.to_owned()) } else { None }
    }

    pub fn script(&self) -> Option<&ScriptId> {
        if let Self::Script(id) = self { Some(id) } else { None }
    }

    pub fn is_file(&self) -> bool {
        !matches!(self, Self::List(_) | Self::Entry(..))
    }

    /// Whether it is `whole`, or an entry of that list.
    pub fn is_within(&self, whole: &Self) -> bool {
        self == whole || matches!((self, whole), (Self::Entry(own, _), Self::List(list)) if own == list)
    }

    /// For a path in a project folder, but for a block script's, or else `scenes/ID` or `prefabs/ID`.
    pub fn at_path(path: &str) -> Option<Self> {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        match path.split_once('/').map(|(folder, _)| folder) {
            None | Some("blocks") => Self::parse(stem),
            Some(folder) if AssetKind::named(folder).is_some() => Self::parse(&format!("uploads/{stem}")),
            Some(_) => Self::parse(path),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once('/') {
            None if text == "name" => Self::Name,
            None if text == "host" => Self::Host,
            None => Self::List(List::named(text)?),
            Some(("blocks", id)) => Self::Category(id.to_owned()),
            Some(("scripts", id)) => Self::Script(id.into()),
            Some(("text", name)) => Self::Text(name.to_owned()),
            Some(("uploads", rest)) => {
                let (kind, id) = rest.split_once('/')?;
                Self::Upload(AssetKind::named(kind)?, id.to_owned())
            }
            Some((list, id)) => Self::Entry(List::named(list)?, id.to_owned()),
        })
    }
}

impl Display for Item {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name => formatter.write_str("name"),
            Self::Host => formatter.write_str("host"),
            Self::Category(id) => write!(formatter, "blocks/{id}"),
            Self::Script(id) => write!(formatter, "scripts/{id}"),
            Self::Text(name) => write!(formatter, "text/{name}"),
            Self::Upload(kind, id) => write!(formatter, "uploads/{}/{id}", kind.as_str()),
            Self::List(list) => formatter.write_str(list.as_str()),
            Self::Entry(list, id) => write!(formatter, "{}/{id}", list.as_str()),
        }
    }
}

impl From<Item> for String {
    fn from(item: Item) -> Self {
        item.to_string()
    }
}

impl TryFrom<String> for Item {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        Self::parse(&text).ok_or_else(|| {
            Error::Invalid(format!("“{text}” is not an item, such as scripts/ID, scenes/ID or text/NAME"))
        })
    }
}

impl PartialSchema for Item {
    fn schema() -> RefOr<Schema> {
        String::schema()
    }
}

impl ToSchema for Item {
    fn name() -> std::borrow::Cow<'static, str> {
        "ProjectItem".into()
    }
}
