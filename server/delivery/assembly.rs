//! A project's live bundle in memory, brought up to date from the pieces that changed.

use std::collections::HashMap;

use anyhow::Context;
use bytes::Bytes;
use prose_lang::bundle::{Envelope, Needs};
use sqlx::FromRow;

use super::gzip::{self, Stretch};
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, hash};
use crate::platform::store::Store;
use crate::scripts::pieces::{LAYOUT_KEY, Layout, text_key};

/// A bundle, ready to send.
#[derive(Clone)]
pub struct Packed {
    /// Follows from the content alone.
    pub tag: String,
    pub plain: Bytes,
    pub gzip: Bytes,
}

#[derive(Default)]
pub struct Assembly {
    /// The newest edition among the pieces.
    version: i64,
    layout: Layout,
    head: Piece,
    pieces: HashMap<String, Piece>,
    packed: Option<Packed>,
}

#[derive(Default)]
struct Piece {
    tag: String,
    needs: Needs,
    content: Vec<u8>,
    /// The text that leads up to the content in the bundle, and the two of them compressed.
    compressed: Option<(String, Stretch)>,
}

#[derive(FromRow)]
struct Row {
    key: String,
    edition: i64,
    tag: String,
    needs: String,
    content: Vec<u8>,
}

impl Piece {
    fn compress_after(&mut self, lead: String) {
        if self.compressed.as_ref().is_none_or(|(old, _)| *old != lead) {
            let stretch = Stretch::new(&[lead.as_bytes(), &self.content]);
            self.compressed = Some((lead, stretch));
        }
    }
}

impl Assembly {
    /// The bundle, if it is at least as new as `version`.
    pub fn get(&self, version: i64) -> Option<Packed> {
        self.packed.clone().filter(|_| self.version >= version)
    }

    /// The bundle is held whole, and in pieces. Those of deleted scripts count too.
    pub fn size(&self) -> usize {
        let whole = self.packed.as_ref().map_or(0, |packed| packed.plain.len() + 2 * packed.gzip.len());
        whole + self.pieces.values().map(|piece| piece.content.len()).sum::<usize>()
    }

    /// One statement reads all that is new, so it is one state even while the next is going live.
    pub async fn catch_up(&mut self, store: &Store, project: &ProjectId) -> Result<Packed> {
        let query = sqlx::query_as(
            "SELECT key, edition, tag, needs, content FROM live_pieces WHERE project_id = $1 AND edition > $2",
        );
        let rows: Vec<Row> = query.bind(project).bind(self.version).fetch_all(&store.read).await?;
        blocking(|| {
            let version = rows.iter().map(|row| row.edition).fold(self.version, i64::max);
            for Row { key, tag, needs, content, .. } in rows {
                if key == LAYOUT_KEY {
                    self.layout = serde_json::from_slice(&content)?;
                } else {
                    let needs = serde_json::from_str(&needs)?;
                    self.pieces.insert(key, Piece { tag, needs, content, compressed: None });
                }
            }
            let packed = self.pack()?;
            (self.version, self.packed) = (version, Some(packed.clone()));
            Ok(packed)
        })
    }

    fn pack(&mut self) -> anyhow::Result<Packed> {
        let Layout { data, scripts, texts } = &self.layout;
        let keys: Vec<_> = scripts
            .iter()
            .map(|(id, _)| id.to_string())
            .chain(texts.iter().map(|file| text_key(file)))
            .collect();
        let needs: Option<Vec<_>> = keys.iter().map(|key| Some(&self.pieces.get(key)?.needs)).collect();
        let Envelope { head, leads } = Envelope::new(
            data,
            &scripts.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>(),
            &texts.iter().map(String::as_str).collect::<Vec<_>>(),
            needs.context("a piece of the live bundle is missing")?,
        );
        self.head.compress_after(head);
        for (key, lead) in keys.iter().zip(leads) {
            self.pieces.get_mut(key).expect("found above").compress_after(lead);
        }

        let (mut plain, mut stretches, mut digest) = (Vec::new(), Vec::new(), Vec::new());
        for piece in [&self.head].into_iter().chain(keys.iter().map(|key| &self.pieces[key])) {
            let (lead, stretch) = piece.compressed.as_ref().expect("compressed above");
            plain.extend([lead.as_bytes(), &piece.content]);
            digest.extend([lead.as_str(), &piece.tag]);
            stretches.push(stretch);
        }
        let tail = Stretch::new(&[Envelope::TAIL.as_bytes()]);
        plain.push(Envelope::TAIL.as_bytes());
        stretches.push(&tail);
        Ok(Packed {
            tag: hash(digest.concat()),
            plain: plain.concat().into(),
            gzip: gzip::join(&stretches).into(),
        })
    }
}
