//! The Prose language.
