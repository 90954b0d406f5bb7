//! An upload in a form that every supported browser can use. What is stored, pulled and zipped stays as it came.

use std::sync::LazyLock;

use axum::response::Response;
use bytes::Bytes;
use prose_lang::layout::AssetKind;

use crate::media::{self, Flaw, Quality, Shape};
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::Result;
use crate::platform::http::Download;
use crate::platform::store::Store;
use crate::platform::{blobs, blocking, budget};
use crate::versions::File;

const CACHE_BYTES: usize = 16 << 20;

/// By the hash of the file, so that a class that opens one game has it decoded once.
static DECODED: LazyLock<SizedCache<String, Result<Decoded, Flaw>>> =
    LazyLock::new(|| sized_cache(CACHE_BYTES));

#[derive(Clone)]
enum Decoded {
    /// A picture that needs no other form.
    Still,
    /// The body of the answer.
    Frames(Bytes),
    Sound(Shape),
}

/// Nothing if the file itself will do, or the caller has it. One that was stored without being decoded may be refused.
pub async fn respond(
    store: &Store,
    kind: AssetKind,
    file: &File,
    download: &Download,
) -> Result<Option<Response>> {
    let tag = file.tag();
    if download.has(tag) {
        return Ok(None);
    }
    let (decoded, _) = DECODED.get_or_insert_async(tag, decode(store, kind, file)).await?;
    let (spools, key) = (download.spools(), format!("rendition {tag}"));
    let (media_type, content) = match decoded? {
        Decoded::Still => return Ok(None),
        Decoded::Frames(body) => {
            (media::form_data_type(tag), spools.share(key, async { Ok(()) }, async { Ok(body) }).await?)
        }
        Decoded::Sound(shape) => {
            let convert =
                async { Ok(media::wav(&read(store, file).await?, shape, Quality::Full).await?.into()) };
            let turn = budget::need(media::wav_memory(file.bytes as usize, shape, Quality::Full));
            ("audio/wav".to_owned(), spools.share(key, turn, convert).await?)
        }
    };
    Ok(Some(download.respond(tag, &media_type, content)))
}

/// A still picture, with only what shows.
pub async fn without_metadata(
    store: &Store,
    file: &File,
    media_type: &str,
    download: &Download,
) -> Result<Response> {
    let strip = async {
        let bytes = blobs::read(store, file.tag()).await?;
        Ok(blocking(|| media::without_metadata(&bytes)).ok_or(Flaw::Damaged)?.into())
    };
    let (key, turn) = (format!("without metadata {}", file.tag()), budget::need(3 * file.bytes as usize));
    Ok(download.respond(file.tag(), media_type, download.spools().share(key, turn, strip).await?))
}

async fn read(store: &Store, file: &File) -> Result<Vec<u8>> {
    budget::need(2 * file.bytes as usize).await?;
    blobs::read(store, file.tag()).await
}

async fn decode(store: &Store, kind: AssetKind, file: &File) -> Result<(Result<Decoded, Flaw>, usize)> {
    let bytes = read(store, file).await?;
    let decoded = match kind {
        AssetKind::Images => media::frames(&bytes).await?.map(|frames| match frames[..] {
            [] => Decoded::Still,
            _ => Decoded::Frames(media::form_data(frames, file.tag()).into_boxed_slice().into()),
        }),
        AssetKind::Sounds | AssetKind::Music => media::shape(&bytes).await?.map(Decoded::Sound),
    };
    let weight = if let Ok(Decoded::Frames(body)) = &decoded { body.len() } else { 0 };
    Ok((decoded, weight))
}
