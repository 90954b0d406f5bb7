//! Password hashing.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread::available_parallelism;

use anyhow::anyhow;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::platform::blocking;
use crate::platform::budget::{self, Party};
use crate::platform::error::{Error, Result};
use crate::platform::keyed::Turns;
use crate::platform::limits::MIN_PASSWORD_CHARS;

/// Each hash takes a core and 19 MiB, so a crowd of logins queues here.
static HASHERS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(available_parallelism().map_or(1, NonZero::get).min(8)));
static QUEUE: LazyLock<Turns<Party, 1>> = LazyLock::new(Turns::default);

/// The right to compute one hash.
pub struct HashPermit {
    _permit: SemaphorePermit<'static>,
}

pub async fn acquire_hasher() -> HashPermit {
    HashPermit {
        _permit: QUEUE.wait(budget::party(), HASHERS.acquire()).await.expect("the semaphore is never closed"),
    }
}

impl HashPermit {
    fn hash(&self, password: &str) -> Result<String> {
        let hash = blocking(|| Argon2::default().hash_password(password.as_bytes()));
        Ok(hash.map_err(|error| anyhow!("cannot hash a password: {error}"))?.to_string())
    }

    /// Takes as long without an account as with one, so that timing does not tell which usernames exist.
    pub fn verify(&self, password: &str, stored: Option<&str>) -> bool {
        match stored.and_then(|stored| PasswordHash::new(stored).ok()) {
            Some(stored) => {
                blocking(|| Argon2::default().verify_password(password.as_bytes(), &stored).is_ok())
            }
            None => {
                let _ = self.hash(password);
                false
            }
        }
    }
}

pub fn check(password: &str) -> Result<()> {
    if password.chars().count() < MIN_PASSWORD_CHARS {
        return Err(Error::Invalid(format!("A password needs at least {MIN_PASSWORD_CHARS} characters.")));
    }
    Ok(())
}

pub async fn hash(password: &str) -> Result<String> {
    check(password)?;
    acquire_hasher().await.hash(password)
}
