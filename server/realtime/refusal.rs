//! Tells a socket what the budget has refused it.

use super::Close;
use crate::platform::error::{Error, NEEDS_MORE_MEMORY};

impl Close {
    /// `None` for an error that is not the budget's.
    pub fn for_refusal(error: &Error) -> Option<Self> {
        match error {
            Error::OverShare => {
                Some(Self::TryAgain("You have too much open at once. Close some other tabs."))
            }
            Error::Busy => Some(Self::TryAgain("The server is too busy for this right now.")),
            Error::NeedsMoreMemory => Some(Self::OverLimit(NEEDS_MORE_MEMORY)),
            _ => None,
        }
    }
}
