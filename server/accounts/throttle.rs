//! Slows down the guessing of passwords and class codes.
//!
//! Only wrong passwords count, and only against one username from one address. So a school behind one
//! address is never locked out, and nobody elsewhere can lock a user out by guessing.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::users::username_key;
use crate::platform::error::{Error, Result};
use crate::platform::http::network;
use crate::platform::ids::hash;

const FREE_TRIES: u32 = 10;
/// A whole class may copy one slip from the board, several times each.
const FREE_CODE_TRIES: u32 = 100;
const WAIT: Duration = Duration::from_secs(30);
const MEMORY: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Guesser {
    network: IpAddr,
    target: String,
    free_tries: u32,
}

impl Guesser {
    pub fn new(address: IpAddr, username: &str) -> Self {
        // Hashed, so that a long username takes no more room than a short one.
        Self { network: network(address), target: hash(username_key(username)), free_tries: FREE_TRIES }
    }

    /// Wrong codes count only against those that start with the same two letters, which spares the other
    /// classes of a school.
    pub fn of_code(address: IpAddr, code: &str) -> Self {
        Self { target: code.chars().take(2).collect(), free_tries: FREE_CODE_TRIES, ..Self::new(address, "") }
    }
}

#[derive(Default)]
pub struct Throttle(Mutex<HashMap<Guesser, Failures>>);

struct Failures {
    count: u32,
    last: Instant,
}

impl Throttle {
    pub fn check(&self, guesser: &Guesser, now: Instant) -> Result<()> {
        match self.0.lock().get(guesser) {
            Some(failures) if failures.count >= guesser.free_tries && now < failures.last + WAIT => {
                Err(Error::TooManyTries { seconds: (failures.last + WAIT - now).as_secs() + 1 })
            }
            _ => Ok(()),
        }
    }

    /// For a new password, which someone who had forgotten the old one should not have to wait to try.
    pub fn forgive(&self, username: &str) {
        let target = hash(username_key(username));
        self.0.lock().retain(|guesser, _| guesser.target != target);
    }

    pub fn record(&self, guesser: Guesser, was_right: bool, now: Instant) {
        let mut all = self.0.lock();
        all.retain(|_, failures| now < failures.last + MEMORY);
        let count = all.remove(&guesser).map_or(0, |failures| failures.count);
        if !was_right {
            all.insert(guesser, Failures { count: count + 1, last: now });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guesser_gets_one_more_try_after_each_wait() {
        let (throttle, start) = (Throttle::default(), Instant::now());
        let from = |address: &str| Guesser::new(address.parse().unwrap(), "player1");
        for _ in 0..FREE_TRIES {
            throttle.check(&from("2001:db8::1"), start).unwrap();
            throttle.record(from("2001:db8::1"), false, start);
        }
        assert!(throttle.check(&from("2001:db8::2"), start).is_err());
        assert!(throttle.check(&from("2001:db8:1::1"), start).is_ok());

        assert!(throttle.check(&from("2001:db8::1"), start + WAIT).is_ok());
        throttle.record(from("2001:db8::1"), false, start + WAIT);
        assert!(throttle.check(&from("2001:db8::1"), start + WAIT).is_err());
    }
}
