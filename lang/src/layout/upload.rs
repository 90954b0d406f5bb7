//! Images and sounds. Their format is told from their first bytes, never from their name. The server decodes the rest.

use serde::{Deserialize, Serialize};

use crate::List;
use crate::limits::MAX_UPLOAD_BYTES;

/// The list that an upload is for. Images are the `assets` of the kind `image`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum AssetKind {
    Images,
    Sounds,
    Music,
}

impl AssetKind {
    pub fn as_str(self) -> &'static str {
        ["images", "sounds", "music"][self as usize]
    }

    /// The list that names these uploads, and the kind of its entries.
    pub fn list(self) -> (List, Option<&'static str>) {
        [(List::Assets, Some("image")), (List::Sounds, None), (List::Music, None)][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Images, Self::Sounds, Self::Music].into_iter().find(|shelf| shelf.as_str() == name)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Upload {
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Upload {
    pub(crate) const EXTENSIONS: [&str; 10] =
        ["png", "jpg", "jpeg", "gif", "webp", "wav", "mp3", "ogg", "m4a", "flac"];

    /// Each format's extension and media type.
    pub const FORMATS: [(&str, &str); 9] = [
        ("png", "image/png"),
        ("jpg", "image/jpeg"),
        ("gif", "image/gif"),
        ("webp", "image/webp"),
        ("wav", "audio/wav"),
        ("mp3", "audio/mpeg"),
        ("ogg", "audio/ogg"),
        ("m4a", "audio/mp4"),
        ("flac", "audio/flac"),
    ];

    pub fn read(shelf: AssetKind, bytes: Vec<u8>) -> Result<Self, String> {
        if bytes.len() > MAX_UPLOAD_BYTES {
            return Err(format!("An image or a sound can be {} MiB at most.", MAX_UPLOAD_BYTES >> 20));
        }
        let extension = if shelf == AssetKind::Images { image(&bytes) } else { audio(&bytes) }?;
        Ok(Self { extension, bytes })
    }

    /// In a project folder.
    pub fn path(&self, shelf: AssetKind, id: &str) -> String {
        format!("{}/{id}.{}", shelf.as_str(), self.extension)
    }
}

/// SVG is not among them, because it can hold scripts.
fn image(bytes: &[u8]) -> Result<&'static str, String> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Ok("png"),
        [0xFF, 0xD8, 0xFF, ..] => Ok("jpg"),
        [b'G', b'I', b'F', b'8', ..] => Ok("gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Ok("webp"),
        _ => Err("This is not a PNG, JPEG, GIF or WebP image.".into()),
    }
}

fn audio(bytes: &[u8]) -> Result<&'static str, String> {
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Ok("wav"),
        [b'I', b'D', b'3', ..] | [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..] => Ok("mp3"),
        [b'O', b'g', b'g', b'S', ..] => Ok("ogg"),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => Ok("m4a"),
        [b'f', b'L', b'a', b'C', ..] => Ok("flac"),
        _ => Err("This is not a WAV, MP3, Ogg, M4A or FLAC sound.".into()),
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UploadEntry {
    pub shelf: AssetKind,
    /// That of its entry in the project's list.
    pub id: String,
    /// Changes with its content.
    pub tag: String,
}

/// A file that was deleted, while its entry is still in the project's list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MissingUpload {
    pub shelf: AssetKind,
    pub id: String,
}
