//! What differs between systems in handling files.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

/// Replaces `to`. On Windows that fails while another program, such as a virus scanner, holds either file, so it keeps
/// trying for a few seconds.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const WINDOWS_ACCESS_DENIED_OR_IN_USE: [Option<i32>; 2] = [Some(5), Some(32)];
    let is_held =
        |error: &io::Error| cfg!(windows) && WINDOWS_ACCESS_DENIED_OR_IN_USE.contains(&error.raw_os_error());
    for _ in 0..50 {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(100)),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}
