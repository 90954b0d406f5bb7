//! A script's Yjs document. It takes an update whole or not at all, and holds the script to its limits.

use std::borrow::Cow;
use std::collections::HashMap;
use std::convert::Infallible;

use prose_lang::flat::{Edit, Flat};
use prose_lang::limits::{MAX_BLOCKS, MAX_SENTENCES};
use prose_lang::script::Node;
use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{ClientID, StateVector, Update};

use super::maps::Maps;
use super::packed::Packed;
use super::validated::ValidatedUpdate;
use crate::platform::budget::cost;
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::realtime::Close;

/// What yrs keeps of each write, besides its text.
const WRITE_BYTES: usize = 360;
const UNREADABLE: Close = Close::Malformed("The update cannot be applied.");

pub struct Document {
    maps: Packed,
    /// The state vector, by which most updates are judged without the maps.
    clocks: StateVector,
    /// The nodes outside the trash when they were last counted, and all made since.
    nodes: usize,
}

pub enum Applied<'a> {
    /// With the part of the update that was new.
    Changed(Cow<'a, [u8]>),
    Known,
    /// It depends on updates that have not come.
    Early,
}

impl Document {
    /// From updates that were checked when they came in. It gets a fresh client id, so that a restored or crashed server
    /// never reuses a clock.
    pub fn load(updates: &[&[u8]]) -> anyhow::Result<Self> {
        Self::load_as(ClientID::random(), updates)
    }

    /// `client` signs the server's edits. It must not have signed any of this document's before.
    pub fn load_as(client: ClientID, updates: &[&[u8]]) -> anyhow::Result<Self> {
        let mut maps = Packed::load(client, updates)?;
        let (clocks, nodes) = maps.read(|maps| (maps.clocks(), maps.count_nodes()));
        Ok(Self { maps, clocks, nodes })
    }

    pub fn apply<'a>(&mut self, update: &'a [u8], validated: &ValidatedUpdate) -> Result<Applied<'a>, Close> {
        let Some(reached) = validated.reach(&self.clocks) else { return Ok(Applied::Early) };
        if !reached.is_empty() {
            self.admit(update.len(), validated.new_nodes, |trial| {
                trial.merge(update, &trial.clocks()).map(drop)
            })?;
        }
        self.advance(update, validated, reached)
    }

    /// An update that another node has let in, so the limits are not held against it again.
    pub fn accept<'a>(&mut self, update: &'a [u8]) -> Result<Applied<'a>, Close> {
        let validated = ValidatedUpdate::read(update, usize::MAX)?;
        let Some(reached) = validated.reach(&self.clocks) else { return Ok(Applied::Early) };
        self.nodes += if reached.is_empty() { 0 } else { validated.new_nodes };
        self.advance(update, &validated, reached)
    }

    fn advance<'a>(
        &mut self,
        update: &'a [u8],
        validated: &ValidatedUpdate,
        reached: HashMap<ClientID, u32>,
    ) -> Result<Applied<'a>, Close> {
        let change = if self.maps.is_light() && validated.is_plain_edit(&self.clocks) {
            self.maps.push(update);
            Some(update.into())
        } else if reached.is_empty() && !validated.deletes() {
            None
        } else {
            self.maps.change(|maps| maps.merge(update, &self.clocks)).map_err(|_| UNREADABLE)?.map(Cow::from)
        };
        reached.into_iter().for_each(|(client, clock)| self.clocks.set_max(client, clock));
        Ok(change.map_or(Applied::Known, Applied::Changed))
    }

    /// Whether applying the update would change nothing.
    pub fn has(&mut self, update: &[u8], validated: &ValidatedUpdate) -> Result<bool, Close> {
        if !validated.reach(&self.clocks).is_some_and(|reached| reached.is_empty()) {
            return Ok(false);
        }
        let update = Update::decode_v1(update).map_err(|_| UNREADABLE)?;
        let deletions = update.delete_set();
        Ok(deletions.is_empty() || self.maps.read(|maps| maps.has_deleted(deletions)))
    }

    /// Makes the edits as the server's own, and returns them as an update.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<Option<Vec<u8>>, Close> {
        let new_nodes = edits.iter().filter(|edit| matches!(edit, Edit::SetKind { .. })).count();
        self.admit(edits.iter().map(encoded_size).sum(), new_nodes, |trial| {
            trial.write(edits);
            Ok(())
        })?;
        let Ok(change) = self.maps.change(|maps| {
            let change = maps.write(edits);
            self.clocks = maps.clocks();
            Ok::<_, Infallible>(change)
        });
        Ok(change)
    }

    pub fn flat(&mut self) -> Flat {
        self.maps.read(Maps::flat)
    }

    /// Whether any work on it is quick.
    pub fn is_light(&self) -> bool {
        self.maps.is_light()
    }

    /// At least the encoded size.
    pub fn size(&self) -> usize {
        self.maps.size()
    }

    /// About what it takes in yrs.
    pub fn unpacked_size(&self) -> usize {
        let writes: usize = self.clocks.iter().map(|(_, clock)| *clock as usize).sum();
        self.size() + (writes * WRITE_BYTES).min(cost::of_document(self.size()))
    }

    pub fn pack(&mut self) {
        self.maps.pack();
    }

    /// Whether an edit is likely to be tried on a copy.
    pub fn is_near_a_limit(&self) -> bool {
        self.nodes >= MAX_BLOCKS.min(MAX_SENTENCES) || self.size() > MAX_SCRIPT_BYTES / 2
    }

    pub fn state_vector(&self) -> Vec<u8> {
        self.clocks.encode_v1()
    }

    /// What a client that has `known` is missing.
    pub fn since(&mut self, known: &StateVector) -> Vec<u8> {
        if known.is_empty() { self.encode() } else { self.maps.read(|maps| maps.since(known)) }
    }

    pub fn encode(&mut self) -> Vec<u8> {
        self.maps.encode()
    }

    /// Refuses a change that takes the script past a limit. The running totals settle nearly every case;
    /// near a limit the change is tried on a copy.
    fn admit(
        &mut self,
        bytes: usize,
        new_nodes: usize,
        change: impl FnOnce(&Maps) -> anyhow::Result<()>,
    ) -> Result<(), Close> {
        let may_have_too_many = new_nodes > 0 && self.nodes + new_nodes > MAX_BLOCKS.min(MAX_SENTENCES);
        if self.maps.size() + bytes <= MAX_SCRIPT_BYTES && !may_have_too_many {
            self.nodes += new_nodes;
            return Ok(());
        }
        let trial = self.maps.copy();
        change(&trial).map_err(|_| UNREADABLE)?;
        if trial.encode().len() > MAX_SCRIPT_BYTES {
            return Err(Close::OverLimit(
                "The script is too big. A duplicate of it starts without its trash.",
            ));
        }
        let (mut blocks, mut sentences) = (0, 0);
        trial.flat().read().walk(|node| match node {
            Node::Block(_) => blocks += 1,
            Node::Sentence(_) => sentences += 1,
        });
        if new_nodes > 0 && (blocks > MAX_BLOCKS || sentences > MAX_SENTENCES) {
            return Err(Close::OverLimit("The script has too many blocks or sentences."));
        }
        self.nodes = blocks.max(sentences);
        Ok(())
    }
}

/// An upper bound.
fn encoded_size(edit: &Edit) -> usize {
    const FRAMING: usize = 32;
    FRAMING
        + match edit {
            Edit::SetKind { id, kind: text } | Edit::SetPlace { id, place: text } => id.len() + text.len(),
            Edit::SetValue { key, value } => key.len() + value.as_text().map_or(0, str::len),
            Edit::RemoveValue { .. } => 0,
        }
}
