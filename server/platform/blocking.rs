//! Keeps long work off the threads that serve sockets.

/// Runs work that may take long on a big script, without holding up other people's sockets.
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    tokio::task::block_in_place(work)
}

/// Work on a document of up to this size takes a few milliseconds at most.
pub const LIGHT_BYTES: usize = 128 * 1024;

/// For work that is usually light. Moving that off its thread would cost about as much as doing it.
pub fn blocking_if<T>(is_slow: bool, work: impl FnOnce() -> T) -> T {
    if is_slow { blocking(work) } else { work() }
}
