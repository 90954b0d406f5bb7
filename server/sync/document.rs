//! A script's Yjs document. It takes an update whole or not at all.

use std::collections::HashMap;

use anyhow::Context;
use prose_lang::Value;
use prose_lang::flat::{Edit, Flat};
use prose_lang::limits::{MAX_BLOCKS, MAX_SENTENCES};
use prose_lang::script::Node;
use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{Any, ClientID, Doc, Map, MapRef, Out, ReadTxn, StateVector, Transact, Update};

use super::outline::{KINDS, Outline, PLACES, VALUES};
use crate::limits::MAX_SCRIPT_BYTES;
use crate::live::Close;

const UNREADABLE: Close = Close::Malformed("The update cannot be applied.");

pub struct Document {
    doc: Doc,
    kinds: MapRef,
    places: MapRef,
    values: MapRef,
    /// The state vector, which yrs would build afresh for every update.
    clocks: StateVector,
    /// At least the encoded size.
    size: usize,
    /// The nodes outside the trash when they were last counted, and all made since.
    nodes: usize,
}

pub enum Applied {
    /// With the part of the update that was new.
    Changed(Vec<u8>),
    Known,
    /// It depends on updates that have not come.
    Early,
}

impl Document {
    /// With a fresh client id, so a restored or crashed server never reuses a clock.
    pub fn new() -> Self {
        let doc = Doc::new();
        let [kinds, places, values] = [KINDS, PLACES, VALUES].map(|name| doc.get_or_insert_map(name));
        Self { doc, kinds, places, values, clocks: StateVector::default(), size: 0, nodes: 0 }
    }

    /// From updates that were checked when they came in.
    pub fn load<'a>(updates: impl IntoIterator<Item = anyhow::Result<&'a [u8]>>) -> anyhow::Result<Self> {
        let mut document = Self::new();
        let mut transaction = document.doc.transact_mut();
        for update in updates {
            let update = update?;
            transaction.apply_update(Update::decode_v1(update)?).context("the log is damaged")?;
            document.size += update.len();
        }
        document.clocks = transaction.state_vector();
        document.nodes = document.kinds.len(&transaction) as usize;
        drop(transaction);
        Ok(document)
    }

    pub fn apply(&mut self, update: &[u8], outline: &Outline) -> Result<Applied, Close> {
        let Some(reached) = outline.reach(&self.clocks) else { return Ok(Applied::Early) };
        if !reached.is_empty() {
            self.admit(update.len(), outline.new_nodes, |trial| trial.integrate(update).map(drop))?;
        }
        self.advance(update, reached)
    }

    /// An update that another node has let in, so the limits are not held against it again.
    pub fn accept(&mut self, update: &[u8]) -> Result<Applied, Close> {
        let outline = Outline::read(update)?;
        let Some(reached) = outline.reach(&self.clocks) else { return Ok(Applied::Early) };
        self.nodes += if reached.is_empty() { 0 } else { outline.new_nodes };
        self.advance(update, reached)
    }

    fn advance(&mut self, update: &[u8], reached: HashMap<ClientID, u32>) -> Result<Applied, Close> {
        let change = self.integrate(update)?;
        reached.into_iter().for_each(|(client, clock)| self.clocks.set_max(client, clock));
        Ok(change.map_or(Applied::Known, Applied::Changed))
    }

    /// Whether applying the update would change nothing.
    pub fn has(&self, update: &[u8], outline: &Outline) -> Result<bool, Close> {
        if !outline.reach(&self.clocks).is_some_and(|reached| reached.is_empty()) {
            return Ok(false);
        }
        let update = Update::decode_v1(update).map_err(|_| UNREADABLE)?;
        let deletions = update.delete_set();
        Ok(deletions.is_empty() || deletions.diff(&self.doc.transact().snapshot().delete_set).is_empty())
    }

    /// Makes the edits as the server's own, and returns them as an update.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<Option<Vec<u8>>, Close> {
        let new_nodes = edits.iter().filter(|edit| matches!(edit, Edit::SetKind { .. })).count();
        self.admit(edits.iter().map(encoded_size).sum(), new_nodes, |trial| {
            trial.write(edits);
            Ok(())
        })?;
        Ok(self.write(edits))
    }

    pub fn flat(&self) -> Flat {
        let transaction = self.doc.transact();
        let entries = |map: &MapRef| -> HashMap<String, Value> {
            map.iter(&transaction).filter_map(|(key, value)| Some((key.to_owned(), scalar(value)?))).collect()
        };
        // A kind or a place that is not text reads as missing.
        let texts = |map: &MapRef| -> HashMap<String, String> {
            map.iter(&transaction)
                .filter_map(|(key, value)| Some((key.to_owned(), value.cast().ok()?)))
                .collect()
        };
        Flat { kinds: texts(&self.kinds), places: texts(&self.places), values: entries(&self.values) }
    }

    pub fn maps(&self) -> [&MapRef; 3] {
        [&self.kinds, &self.places, &self.values]
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn state_vector(&self) -> Vec<u8> {
        self.clocks.encode_v1()
    }

    /// What a client that has `known` is missing.
    pub fn since(&self, known: &StateVector) -> Vec<u8> {
        self.doc.transact().encode_diff_v1(known)
    }

    pub fn snapshot(&mut self) -> Vec<u8> {
        let snapshot = self.since(&StateVector::default());
        self.size = snapshot.len();
        snapshot
    }

    /// Refuses a change that takes the script past a limit. The running totals settle nearly every case;
    /// near a limit the change is tried on a copy, because yrs cannot take one back.
    fn admit(
        &mut self,
        bytes: usize,
        new_nodes: usize,
        change: impl FnOnce(&mut Self) -> Result<(), Close>,
    ) -> Result<(), Close> {
        let may_have_too_many = new_nodes > 0 && self.nodes + new_nodes > MAX_BLOCKS.min(MAX_SENTENCES);
        if self.size + bytes <= MAX_SCRIPT_BYTES && !may_have_too_many {
            self.nodes += new_nodes;
            return Ok(());
        }
        let mut trial = Self::load([Ok(self.snapshot().as_slice())]).map_err(|_| UNREADABLE)?;
        change(&mut trial)?;
        if trial.snapshot().len() > MAX_SCRIPT_BYTES {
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

    fn integrate(&mut self, update: &[u8]) -> Result<Option<Vec<u8>>, Close> {
        let mut transaction = self.doc.transact_mut();
        transaction
            .apply_update(Update::decode_v1(update).map_err(|_| UNREADABLE)?)
            .map_err(|_| UNREADABLE)?;
        let change = transaction.has_changes().then(|| transaction.encode_update_v1());
        self.size += change.as_ref().map_or(0, Vec::len);
        Ok(change)
    }

    fn write(&mut self, edits: &[Edit]) -> Option<Vec<u8>> {
        let mut transaction = self.doc.transact_mut();
        for edit in edits {
            let (map, key, value) = match edit {
                Edit::SetKind { id, kind } => (&self.kinds, id, Any::from(kind.as_str())),
                Edit::SetPlace { id, place } => (&self.places, id, Any::from(place.as_str())),
                Edit::SetValue { key, value } => (&self.values, key, any(value)),
                Edit::RemoveValue { key } => {
                    self.values.remove(&mut transaction, key);
                    continue;
                }
            };
            map.insert(&mut transaction, key.as_str(), value);
        }
        let change = transaction.has_changes().then(|| transaction.encode_update_v1())?;
        self.clocks = transaction.state_vector();
        self.size += change.len();
        Some(change)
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

fn any(value: &Value) -> Any {
    match value {
        Value::Text(text) => Any::from(text.as_str()),
        Value::Number(number) => Any::Number(yrs::any::Number::Float(*number)),
        Value::Bool(truth) => Any::Bool(*truth),
    }
}

fn scalar(value: Out) -> Option<Value> {
    match value {
        Out::Any(Any::String(text)) => Some(Value::from(&*text)),
        Out::Any(Any::Number(number)) => number.as_f64().map(Value::Number),
        Out::Any(Any::Bool(truth)) => Some(Value::Bool(truth)),
        _ => None,
    }
}
