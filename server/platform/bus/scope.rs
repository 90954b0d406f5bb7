//! Keeps the nodes of one database apart from all else that uses their Redis, whose channels know no database numbers.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::NodeId;
use crate::platform::ids::hash;

const SIGNATURE_BYTES: usize = 32;

/// Names the channels and signs the messages, by a secret that the database gives to its own nodes alone.
#[derive(Clone)]
pub struct Scope {
    prefix: String,
    key: Hmac<Sha256>,
}

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        self.prefix == other.prefix
    }
}

impl Scope {
    pub fn new(secret: &str) -> Self {
        let key = Hmac::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
        Self { prefix: format!("prose:{}:", &hash(secret)[..16]), key }
    }

    pub(super) fn channel(&self, topic: &str) -> String {
        format!("{}{topic}", self.prefix)
    }

    pub(super) fn topic<'a>(&self, channel: &'a str) -> Option<&'a str> {
        channel.strip_prefix(&self.prefix)
    }

    pub(super) fn sign(&self, topic: &str, from: &NodeId, body: &[u8]) -> Vec<u8> {
        [&self.mac(topic, from, body).finalize().into_bytes()[..], &from[..], body].concat()
    }

    /// The sender and the body, if a node of this scope signed them for this topic.
    pub(super) fn verify<'a>(&self, topic: &str, message: &'a [u8]) -> Option<(&'a NodeId, &'a [u8])> {
        let (signature, rest) = message.split_at_checked(SIGNATURE_BYTES)?;
        let (from, body) = rest.split_first_chunk()?;
        self.mac(topic, from, body).verify_slice(signature).ok().map(|()| (from, body))
    }

    fn mac(&self, topic: &str, from: &NodeId, body: &[u8]) -> Hmac<Sha256> {
        self.key.clone().chain_update(topic).chain_update([0]).chain_update(from).chain_update(body)
    }
}
