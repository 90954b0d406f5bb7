//! Which browsers can play a sound as it is.

use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_PCM_S16LE, CODEC_ID_PCM_U8,
};

use super::sounds::{Shape, Sound};
use super::wav::{Conversion, Quality};

pub enum Support {
    Everywhere,
    /// A WAV of a kind that few browsers play, or none, such as ADPCM.
    UncommonWav,
    /// Older Safari plays no Ogg, and Firefox leaves AAC to a system that may lack it. Any compressed file with an
    /// unusual rate or many channels is among these too.
    Partial,
}

impl Support {
    pub fn of(file: &[u8], shape: Shape) -> Self {
        let is_usual = Conversion::of(shape, Quality::Full).keeps_the_shape();
        let is_either = |codecs: [_; 2]| Sound::open(file).is_ok_and(|sound| codecs.contains(&sound.codec()));
        if !file.starts_with(b"RIFF") {
            let is_common = !file.starts_with(b"OggS") && is_either([CODEC_ID_MP3, CODEC_ID_FLAC]);
            return if is_usual && is_common { Self::Everywhere } else { Self::Partial };
        }
        // One that was written to a pipe has only a guess at its length.
        let is_whole = file.get(4..8) == Some(&(file.len() as u32).wrapping_sub(8).to_le_bytes()[..]);
        let is_plain = is_whole && is_either([CODEC_ID_PCM_S16LE, CODEC_ID_PCM_U8]);
        if is_usual && is_plain { Self::Everywhere } else { Self::UncommonWav }
    }
}
