//! What a folder remembers of where it came from. It holds no secret, and stays out of git.

use prose_lang::Files;
use serde::{Deserialize, Serialize};

use super::Base;
use crate::platform::error::{Error, Result};
use crate::versions::Stamp;

#[derive(Default, Serialize, Deserialize)]
pub struct Link {
    pub server: Option<String>,
    /// A hash of the server and of the token that went to it. A link that came with someone else's folder lacks the
    /// right one, and so cannot lead a token to their server.
    pub seal: Option<String>,
    pub project: String,
    /// Set in a folder of compiled output.
    pub channel: Option<String>,
    pub base: Option<Base>,
    /// The server's version when the base was taken. A server that has lost it, to an older backup, has not changed
    /// or deleted what the base has, so the base says nothing about it.
    pub stamp: Option<Stamp>,
    /// What git had checked out. The base says nothing about another branch's files.
    pub git_head: Option<String>,
}

impl Link {
    pub const FOLDER: &str = ".prose";
    pub const PATH: &str = ".prose/link.json";

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged = |_| Error::Invalid(format!("{} is damaged. Delete it, and try again.", Self::PATH));
        serde_json::from_slice(bytes).map_err(damaged)
    }

    /// A base says nothing about another project.
    pub fn base_for(self, project: &str) -> Option<Base> {
        self.base.filter(|_| self.project == project)
    }

    pub fn to_files(&self) -> Files {
        let json = serde_json::to_vec(self).expect("a link is plain data");
        Files::from([(Self::PATH.into(), json), (format!("{}/.gitignore", Self::FOLDER), b"*\n".into())])
    }
}
