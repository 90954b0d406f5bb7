//! An upload in a form that every supported browser can use. What is stored, pulled and exported stays as it came.

use std::sync::LazyLock;

use axum::response::Response;
use bytes::Bytes;
use prose_lang::layout::AssetKind;

use crate::media::{self, Flaw, Frame, Shape};
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::Result;
use crate::platform::http::Download;
use crate::platform::store::Store;
use crate::platform::{blobs, budget};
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
        Decoded::Frames(body) => (
            format!("multipart/form-data; boundary={tag}"),
            spools.share(key, async { Ok(()) }, async { Ok(body) }).await?,
        ),
        Decoded::Sound(shape) => {
            let convert = async { Ok(media::wav(&read(store, file).await?, shape).await?.into()) };
            let turn = budget::need(media::wav_memory(file.bytes as usize, shape));
            ("audio/wav".to_owned(), spools.share(key, turn, convert).await?)
        }
    };
    Ok(Some(download.respond(tag, &media_type, content)))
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
            _ => Decoded::Frames(form_data(frames, file.tag())),
        }),
        AssetKind::Sounds | AssetKind::Music => media::shape(&bytes).await?.map(Decoded::Sound),
    };
    let weight = if let Ok(Decoded::Frames(body)) = &decoded { body.len() } else { 0 };
    Ok((decoded, weight))
}

/// A browser takes this apart by itself. Each part is named after the milliseconds for which it shows.
fn form_data(frames: Vec<Frame>, boundary: &str) -> Bytes {
    let mut body = Vec::new();
    for Frame { png, milliseconds } in frames {
        let headers = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"{milliseconds}\"; filename=\"frame.png\"\r\n\
             Content-Type: image/png\r\n\r\n"
        );
        body.extend([headers.as_bytes(), &png, b"\r\n"].concat());
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    body.into_boxed_slice().into()
}
