//! The Prose Studio service.
