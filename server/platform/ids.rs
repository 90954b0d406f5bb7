//! Random ids and secrets, and content hashes.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

pub fn random_text(length: usize) -> String {
    Alphanumeric.sample_string(&mut rand::rng(), length)
}

pub fn hash(content: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(content))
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

impl ProjectId {
    /// The document that holds the project's scenes and prefabs.
    pub fn stage(&self) -> ScriptId {
        ScriptId(self.0.clone())
    }
}

ids!(UserId, ProjectId, ScriptId, TokenId, ThreadId, ClassId, AssignmentId, WorkId);
