//! Random ids and secrets, and content hashes.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

pub fn random_text(length: usize) -> String {
    Alphanumeric.sample_string(&mut rand::rng(), length)
}

pub fn hash(content: impl AsRef<[u8]>) -> String {
    finish_hash(Sha256::new_with_prefix(content))
}

/// For content that came in pieces.
pub fn finish_hash(digest: Sha256) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(digest.finalize())
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(
            Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord,
            serde::Serialize, serde::Deserialize, sqlx::Type, utoipa::ToSchema,
        )]
        #[sqlx(transparent, no_pg_array)]
        pub struct $name(String);

        impl $name {
            pub fn random() -> Self {
                Self(random_text(16))
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.to_owned())
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

ids!(UserId, ProjectId, ScriptId, DocumentId, TokenId, ThreadId, ClassId, AssignmentId, WorkId, PlayLinkId);

impl ProjectId {
    /// The document that holds the project's lists, scenes and prefabs.
    pub fn document(&self) -> DocumentId {
        DocumentId(self.0.clone())
    }
}

impl ScriptId {
    pub fn document(&self) -> DocumentId {
        DocumentId(self.0.clone())
    }
}

/// Counts the changes to a project. Whatever is worked out from a project is keyed by this.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
    sqlx::Type,
    utoipa::ToSchema,
)]
#[sqlx(transparent, no_pg_array)]
pub struct Version(i64);

impl Version {
    /// Before the project was made.
    pub const NONE: Self = Self(0);
    pub const FIRST: Self = Self(1);

    pub fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    pub fn since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
