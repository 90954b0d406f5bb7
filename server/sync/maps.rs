//! A script's three maps in yrs.

use prose_lang::Value;
use prose_lang::flat::{Edit, Flat};
use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{Any, ClientID, Doc, IdSet, Map, MapRef, Out, ReadTxn, StateVector, Transact, Update};

use super::validated::{KINDS, PLACES, VALUES};

pub struct Maps {
    pub doc: Doc,
    pub kinds: MapRef,
    pub places: MapRef,
    pub values: MapRef,
}

impl Maps {
    /// `client` signs what `write` writes.
    pub fn new(client: ClientID) -> Self {
        let doc = Doc::with_client_id(client.get());
        let [kinds, places, values] = [KINDS, PLACES, VALUES].map(|name| doc.get_or_insert_map(name));
        Self { doc, kinds, places, values }
    }

    /// Takes in checked updates that each need only those before, and repeat nothing.
    pub fn append<'a>(&self, updates: impl IntoIterator<Item = &'a [u8]>) -> anyhow::Result<()> {
        let mut transaction = self.doc.transact_mut();
        updates.into_iter().try_for_each(|update| Ok(transaction.apply_update(Update::decode_v1(update)?)?))
    }

    /// Takes in updates from the log, where two nodes' rows may overlap. `known` follows the maps' clocks.
    pub fn load(&self, updates: &[&[u8]], known: &mut StateVector) -> anyhow::Result<()> {
        let mut transaction = self.doc.transact_mut();
        for update in updates {
            let update = without(known, update)?;
            for (client, ranges) in update.insertions(true).iter() {
                ranges.iter().for_each(|range| known.set_max(*client, range.end));
            }
            transaction.apply_update(update)?;
        }
        Ok(())
    }

    /// Returns the part of the update that was new. `known` is the maps' clocks.
    pub fn merge(&self, update: &[u8], known: &StateVector) -> anyhow::Result<Option<Vec<u8>>> {
        let mut transaction = self.doc.transact_mut();
        transaction.apply_update(without(known, update)?)?;
        Ok(transaction.has_changes().then(|| transaction.encode_update_v1()))
    }

    /// Returns the edits as an update.
    pub fn write(&self, edits: &[Edit]) -> Option<Vec<u8>> {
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
        transaction.has_changes().then(|| transaction.encode_update_v1())
    }

    pub fn flat(&self) -> Flat {
        let transaction = self.doc.transact();
        let entries = self.values.iter(&transaction);
        let values = entries.filter_map(|(key, value)| Some((key.to_owned(), scalar(value)?))).collect();
        // A kind or a place that is not text reads as missing.
        let [kinds, places] = [&self.kinds, &self.places].map(|map| {
            let text = |(key, value): (&str, Out)| Some((key.to_owned(), value.cast().ok()?));
            map.iter(&transaction).filter_map(text).collect()
        });
        Flat { kinds, places, values }
    }

    /// With those in the trash.
    pub fn count_nodes(&self) -> usize {
        self.kinds.len(&self.doc.transact()) as usize
    }

    pub fn clocks(&self) -> StateVector {
        self.doc.transact().state_vector()
    }

    pub fn has_deleted(&self, ids: &IdSet) -> bool {
        ids.diff(&self.doc.transact().snapshot().delete_set).is_empty()
    }

    /// What a client that has `known` is missing.
    pub fn since(&self, known: &StateVector) -> Vec<u8> {
        self.doc.transact().encode_diff_v1(known)
    }

    pub fn encode(&self) -> Vec<u8> {
        self.since(&StateVector::default())
    }
}

/// yrs would drop what it knows by itself, but of a half-known run it would believe the map that the run names, and
/// could leave that map pointing at freed memory. Cut off here, the rest of the run only names the write before it.
fn without(known: &StateVector, update: &[u8]) -> anyhow::Result<Update> {
    let whole = Update::decode_v1(update)?;
    if whole.state_vector_lower().iter().all(|(client, start)| *start >= known.get(client)) {
        return Ok(whole);
    }
    Ok(Update::decode_v1(&yrs::diff_updates_v1(update, &known.encode_v1())?)?)
}

fn any(value: &Value) -> Any {
    match value {
        Value::Text(text) => Any::from(text.as_str()),
        Value::Number(number) => Any::Number(yrs::any::Number::Float(*number)),
        Value::Bool(truth) => Any::Bool(*truth),
    }
}

pub fn scalar(value: Out) -> Option<Value> {
    match value {
        Out::Any(Any::String(text)) => Some(Value::from(&*text)),
        Out::Any(Any::Number(number)) => number.as_f64().map(Value::Number),
        Out::Any(Any::Bool(truth)) => Some(Value::Bool(truth)),
        _ => None,
    }
}
