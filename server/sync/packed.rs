//! Keeps a script's maps as bytes between uses.
//!
//! In yrs they take some twenty times the room, and passing an edit on does not need them. Whatever does need them,
//! such as a compile, reads the whole script anyway.

use std::iter;
use std::time::{Duration, Instant};

use yrs::encoding::write::Write;
use yrs::{ClientID, StateVector};

use super::maps::Maps;
use super::protocol::take_field;
use crate::platform::LIGHT_BYTES;

const SLOW: Duration = Duration::from_millis(200);

pub struct Packed {
    client: ClientID,
    body: Body,
    /// The updates that `body` lacks, each after its length.
    later: Vec<u8>,
    /// At least the encoded size.
    size: usize,
    /// yrs takes quadratic time over rival writes to one key, so a small script can be slow to unpack too.
    is_slow: bool,
}

enum Body {
    Bytes(Box<[u8]>),
    /// Too slow to unpack for each use.
    Maps(Maps),
}

impl Packed {
    pub fn load(client: ClientID, updates: &[&[u8]]) -> anyhow::Result<Self> {
        let started = Instant::now();
        let maps = Maps::new(client);
        maps.load(updates, &mut StateVector::default())?;
        let size = updates.iter().map(|update| update.len()).sum();
        Ok(Self {
            client,
            body: Body::Maps(maps),
            later: Vec::new(),
            size,
            is_slow: started.elapsed() > SLOW,
        })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The update has been checked, needs no others than those that came before, and repeats none.
    pub fn push(&mut self, update: &[u8]) {
        self.later.write_buf(update);
        self.size += update.len();
    }

    /// `change` returns the update that it made, if any.
    pub fn change<E>(
        &mut self,
        change: impl FnOnce(&Maps) -> Result<Option<Vec<u8>>, E>,
    ) -> Result<Option<Vec<u8>>, E> {
        let update = change(self.unpack());
        self.size += update.iter().flatten().map(Vec::len).sum::<usize>();
        self.pack_if_light();
        update
    }

    pub fn read<T>(&mut self, read: impl FnOnce(&Maps) -> T) -> T {
        if let (Body::Bytes(bytes), []) = (&self.body, &self.later[..]) {
            return read(&Self::unpacked(self.client, bytes));
        }
        let result = read(self.unpack());
        self.pack_if_light();
        result
    }

    /// All of it as one update.
    pub fn encode(&mut self) -> Vec<u8> {
        if let (Body::Bytes(bytes), []) = (&self.body, &self.later[..]) {
            return bytes.to_vec();
        }
        let bytes = self.unpack().encode();
        self.size = bytes.len();
        if self.is_light() {
            self.body = Body::Bytes(bytes.as_slice().into());
        }
        bytes
    }

    /// A copy to try a change on, because yrs cannot take one back.
    pub fn copy(&mut self) -> Maps {
        Self::unpacked(self.client, &self.encode())
    }

    fn unpacked(client: ClientID, bytes: &[u8]) -> Maps {
        let maps = Maps::new(client);
        maps.append([bytes]).expect("yrs reads what it wrote");
        maps
    }

    fn unpack(&mut self) -> &Maps {
        let started = Instant::now();
        if let Body::Bytes(bytes) = &self.body {
            self.body = Body::Maps(Self::unpacked(self.client, bytes));
        }
        let Body::Maps(maps) = &self.body else { unreachable!("unpacked above") };
        let mut rest = &self.later[..];
        maps.append(iter::from_fn(|| take_field(&mut rest).ok()))
            .expect("yrs takes all that passes the check");
        // Only now, so that after a panic no checkpoint is taken without them.
        self.later = Vec::new();
        self.is_slow |= started.elapsed() > SLOW;
        maps
    }

    pub fn is_light(&self) -> bool {
        self.size <= LIGHT_BYTES && !self.is_slow
    }

    /// However slow it is to unpack again.
    pub fn pack(&mut self) {
        if !matches!((&self.body, &self.later[..]), (Body::Bytes(_), [])) {
            self.body = Body::Bytes(self.encode().into());
        }
    }

    fn pack_if_light(&mut self) {
        if self.is_light() {
            self.encode();
        }
    }
}
