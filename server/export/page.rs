//! Puts a game into the standalone player's page, piece by piece. `client/src/player/game.ts` takes it out again.
//!
//! What people typed goes in only as JSON without a `<`, and their files only as base64, so neither can become markup.

use std::collections::HashSet;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use prose_lang::layout::AssetKind;
use serde::Deserialize;
use utoipa::ToSchema;

use super::forms::{self, Form};
use crate::folders::archive::Packer;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::ids::hash;
use crate::platform::limits::MAX_GAME_FILE_BYTES;

/// The part of the player's content security policy that lets a play link reach its server.
const NETWORK: &str = "connect-src *";
/// A multiple of three, so that base64 pads only the last chunk.
const CHUNK_BYTES: usize = 3 << 15;

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Html,
    /// The same page as `index.html`, alone in a zip.
    Zip,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Zip => "zip",
        }
    }
}

pub trait Sink {
    fn put(&mut self, bytes: &[u8]) -> impl Future<Output = Result<()>> + Send;
}

impl Sink for Vec<u8> {
    async fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.extend_from_slice(bytes);
        Ok(())
    }
}

/// Equal games give equal bytes.
pub struct GameFile<S> {
    sink: S,
    zip: Option<Packer>,
    /// Of the page so far.
    length: usize,
    tags: HashSet<String>,
    /// What the player's page has after the game.
    end: String,
}

impl<S: Sink> GameFile<S> {
    /// `playable` is a `Playable` as JSON.
    pub async fn begin(sink: S, format: Format, player: &str, title: &str, playable: &[u8]) -> Result<Self> {
        let parts = player.rfind("</body>").filter(|_| player.contains(NETWORK));
        let (start, end) =
            player.split_at(parts.context("player.html is not the page that this version builds")?);
        let zip = matches!(format, Format::Zip).then(|| Packer::of_one("index.html")).transpose()?;
        let mut file = Self { sink, zip, length: 0, tags: HashSet::new(), end: end.to_owned() };
        file.write(start.replacen(NETWORK, "connect-src 'none'", 1).as_bytes()).await?;
        file.write(br#"<script type="application/json" id="game">{"title":"#).await?;
        file.write_json(&serde_json::to_vec(title)?).await?;
        file.write(br#","playable":"#).await?;
        file.write_json(playable).await?;
        file.write(b"}</script>\n").await?;
        Ok(file)
    }

    /// `path` is what an error calls the upload.
    pub async fn add(&mut self, path: &str, kind: AssetKind, media_type: &str, bytes: Vec<u8>) -> Result<()> {
        let tag = blocking(|| hash(&bytes));
        if !self.tags.insert(tag.clone()) {
            return Ok(());
        }
        let forms = forms::of(kind, &tag, Form { media_type: media_type.to_owned(), bytes }).await?;
        let (first, fallback) =
            forms.map_err(|flaw| Error::Invalid(format!("“{path}” cannot go into the game. {flaw}")))?;
        self.write_form(&format!("upload-{tag}"), first).await?;
        match fallback {
            Some(form) => self.write_form(&format!("rendition-{tag}"), form).await,
            None => Ok(()),
        }
    }

    pub async fn finish(mut self) -> Result<S> {
        let end = std::mem::take(&mut self.end);
        self.write(end.as_bytes()).await?;
        if let Some(zip) = self.zip.take() {
            self.sink.put(&zip.finish()?).await?;
        }
        Ok(self.sink)
    }

    /// JSON has a `<` only within a string, where its escape means the same.
    async fn write_json(&mut self, json: &[u8]) -> Result<()> {
        for chunk in json.chunks(CHUNK_BYTES) {
            let escaped = chunk.split(|byte| *byte == b'<').collect::<Vec<_>>().join(&br"\u003c"[..]);
            self.write(&escaped).await?;
        }
        Ok(())
    }

    async fn write_form(&mut self, id: &str, Form { media_type, bytes }: Form) -> Result<()> {
        let start = format!(r#"<script type="text/plain" id="{id}" data-type="{media_type}">"#);
        self.write(start.as_bytes()).await?;
        for chunk in bytes.chunks(CHUNK_BYTES) {
            self.write(BASE64_STANDARD.encode(chunk).as_bytes()).await?;
        }
        self.write(b"</script>\n").await
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len();
        if self.length > MAX_GAME_FILE_BYTES {
            return Err(Error::OverLimit(format!(
                "An exported game can be {} MB at most. Use fewer or smaller animations, and save long sounds as MP3.",
                MAX_GAME_FILE_BYTES / 1_000_000
            )));
        }
        let packed = self.zip.as_mut().map(|zip| blocking(|| zip.extend(bytes))).transpose()?;
        self.sink.put(packed.as_deref().unwrap_or(bytes)).await
    }
}
