//! Judges images and sounds by decoding them, and converts those that a browser cannot use as they are.

mod flaw;
mod headers;
mod metadata;
mod pictures;
mod sounds;
mod support;
mod wav;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use flaw::Flaw;
pub use metadata::without_metadata;
use pictures::Frame;
pub use pictures::{form_data, form_data_type};
use prose_lang::layout::AssetKind;
pub use sounds::Shape;
pub use support::Support;
use wav::Conversion;
pub use wav::Quality;

use crate::platform::error::Result;
use crate::platform::{blocking, budget};

/// Decodes all of a file, and keeps none of it.
pub fn check(kind: AssetKind, bytes: &[u8]) -> Result<(), Flaw> {
    guarded(|| match kind {
        AssetKind::Images => pictures::check(bytes),
        AssetKind::Sounds | AssetKind::Music => sounds::measure(bytes).map(drop),
    })
}

/// [`check`], when the caller's turn comes.
pub async fn judge(kind: AssetKind, bytes: &[u8]) -> Result<Result<(), Flaw>> {
    in_turn(kind, bytes, |bytes| check(kind, bytes)).await
}

/// The PNGs to show in turn. There are none if the file itself looks the same on every browser's canvas.
pub async fn frames(bytes: &[u8]) -> Result<Result<Vec<Frame>, Flaw>> {
    in_turn(AssetKind::Images, bytes, pictures::frames).await
}

pub async fn shape(bytes: &[u8]) -> Result<Result<Shape, Flaw>> {
    in_turn(AssetKind::Sounds, bytes, sounds::measure).await
}

/// A WAV of a sound that has this `shape`.
pub async fn wav(bytes: &[u8], shape: Shape, quality: Quality) -> Result<Vec<u8>> {
    budget::need(wav_memory(bytes.len(), shape, quality)).await?;
    Ok(blocking(|| Conversion::of(shape, quality).apply(bytes))?)
}

pub fn wav_memory(file_bytes: usize, shape: Shape, quality: Quality) -> usize {
    sounds::MEMORY + 2 * file_bytes + Conversion::of(shape, quality).bytes()
}

async fn in_turn<T>(
    kind: AssetKind,
    bytes: &[u8],
    decode: impl FnOnce(&[u8]) -> Result<T, Flaw>,
) -> Result<Result<T, Flaw>> {
    let memory = match kind {
        AssetKind::Images => blocking(|| guarded(|| pictures::memory(bytes))),
        AssetKind::Sounds | AssetKind::Music => Ok(sounds::MEMORY),
    };
    // A picture whose header is refused is never decoded.
    budget::need(memory.unwrap_or(0) + 2 * bytes.len()).await?;
    Ok(blocking(|| guarded(|| decode(bytes))))
}

/// A decoder may panic on a file that its authors did not foresee.
fn guarded<T>(decode: impl FnOnce() -> Result<T, Flaw>) -> Result<T, Flaw> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or(Err(Flaw::Damaged))
}
