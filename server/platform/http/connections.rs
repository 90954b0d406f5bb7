//! Bounds the open connections, and with them the requests in flight.
//!
//! A newcomer is never turned away, since anyone could then lock the door by standing in it. Instead, whoever has the
//! most connections loses the one that they used longest ago. Those that have not logged in are counted apart, so they
//! can only push each other out.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::platform::budget::Party;

/// For the database, the log and the program's own files.
const RESERVED_FILES: usize = 64;

pub struct Connections {
    strangers: Mutex<Table>,
    known: Mutex<Table>,
    /// Numbers the connections and their requests in the order in which they came.
    clock: AtomicU64,
}

#[derive(Default)]
struct Table {
    capacity: usize,
    count: usize,
    by_party: HashMap<Party, HashMap<u64, Arc<Entry>>>,
}

struct Entry {
    id: u64,
    last_used: AtomicU64,
    evicted: CancellationToken,
}

/// Counts as open until it is dropped.
pub struct Connection {
    pub peer: SocketAddr,
    all: Arc<Connections>,
    entry: Arc<Entry>,
    party: Mutex<Party>,
}

/// What counts as one address. One IPv6 customer has a whole /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

impl Connections {
    pub fn new(wanted: usize) -> Arc<Self> {
        // An eighth is left for temporary files.
        let most = wanted.min(most_open_files().saturating_sub(RESERVED_FILES) / 8 * 7);
        let table = |capacity: usize| Mutex::new(Table { capacity: capacity.max(1), ..Table::default() });
        Arc::new(Self { strangers: table(most / 5), known: table(most - most / 5), clock: AtomicU64::new(0) })
    }

    pub fn admit(self: &Arc<Self>, peer: SocketAddr) -> Connection {
        let (id, party) = (self.clock.fetch_add(1, Relaxed), Party::Address(network(peer.ip())));
        let entry = Arc::new(Entry { id, last_used: id.into(), evicted: CancellationToken::new() });
        self.strangers.lock().insert(party.clone(), entry.clone());
        Connection { peer, all: self.clone(), entry, party: party.into() }
    }

    /// For when the system has no room for another, although the tables have.
    pub fn evict_a_stranger(&self) {
        self.strangers.lock().evict();
    }

    fn table(&self, party: &Party) -> &Mutex<Table> {
        if let Party::Address(_) = party { &self.strangers } else { &self.known }
    }
}

#[cfg(unix)]
fn most_open_files() -> usize {
    rlimit::Resource::NOFILE.get_soft().ok().and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn most_open_files() -> usize {
    usize::MAX
}

impl Table {
    fn insert(&mut self, party: Party, entry: Arc<Entry>) {
        if self.count >= self.capacity {
            self.evict();
        }
        self.count += 1;
        self.by_party.entry(party).or_default().insert(entry.id, entry);
    }

    /// Whether it was there.
    fn remove(&mut self, party: &Party, id: u64) -> bool {
        let Some(entries) = self.by_party.get_mut(party) else { return false };
        let was_there = entries.remove(&id).is_some();
        if entries.is_empty() {
            self.by_party.remove(party);
        }
        self.count -= usize::from(was_there);
        was_there
    }

    fn evict(&mut self) {
        let most = self.by_party.values().map(HashMap::len).max();
        let heaviest = self.by_party.iter().filter(|(_, entries)| Some(entries.len()) == most);
        let candidates =
            heaviest.flat_map(|(party, entries)| entries.values().map(move |entry| (party, entry)));
        if let Some((party, entry)) = candidates.min_by_key(|(_, entry)| entry.last_used.load(Relaxed)) {
            entry.evicted.cancel();
            self.remove(&party.clone(), entry.id);
        }
    }
}

impl Connection {
    pub fn evicted(&self) -> &CancellationToken {
        &self.entry.evicted
    }

    pub fn note_request(&self) {
        self.entry.last_used.store(self.all.clock.fetch_add(1, Relaxed), Relaxed);
    }

    pub fn count_as(&self, party: Party) {
        let mut own = self.party.lock();
        if *own != party && self.all.table(&own).lock().remove(&own, self.entry.id) {
            self.all.table(&party).lock().insert(party.clone(), self.entry.clone());
            *own = party;
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let party = self.party.get_mut();
        self.all.table(party).lock().remove(party, self.entry.id);
    }
}
