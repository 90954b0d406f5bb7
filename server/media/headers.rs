//! Looks at the few headers that the decoders trust too much, or read more strictly than browsers do.

use std::io::{Cursor, Read};

/// The largest side of any lossy frame in a WebP. Its decoder fills a frame before comparing it with the canvas.
pub fn largest_vp8_side(webp: &[u8]) -> u32 {
    let side = |low, high| u32::from(u16::from_le_bytes([low, high]) & 0x3FFF);
    // A key frame's start code and size follow a chunk's header and the frame's tag (RFC 6386, section 9.1).
    let sides = webp.windows(18).filter_map(|chunk| match *chunk {
        [b'V', b'P', b'8', b' ', .., 0x9D, 0x01, 0x2A, w0, w1, h0, h1] => {
            Some(side(w0, w1).max(side(h0, h1)))
        }
        _ => None,
    });
    sides.max().unwrap_or(0)
}

/// Whether a WebP is shorter than its first chunk says. Its decoder can take the missing bytes for zeros.
pub fn is_riff_cut_off(file: &[u8]) -> bool {
    let length = file.get(4..).and_then(|rest| rest.first_chunk()).map(|bytes| u32::from_le_bytes(*bytes));
    length.is_none_or(|length| (file.len() as u64) < u64::from(length) + 8)
}

/// About how many numbers the codebooks in a Vorbis header unpack to. A few kilobytes can ask for gigabytes.
pub fn vorbis_codebook_values(header: &[u8]) -> u64 {
    // A codebook begins at any bit, with these 24, its dimensions in 16 and its entries in 24 (Vorbis I, section 3.2.1).
    const SYNC: u64 = 0x56_43_42;
    let words = header.windows(9).flat_map(|bytes| {
        let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
        (0..8).map(move |shift| (bits >> shift) as u64)
    });
    let books = words.filter(|word| word & 0xFF_FFFF == SYNC).map(|word| (word >> 24 & 0xFFFF, word >> 40));
    // The decoder refuses bigger ones itself, and they may be other bits that only look like a codebook.
    let plausible = books.filter(|(dimensions, entries)| *dimensions <= 32 && *entries <= 1 << 17);
    plausible.map(|(dimensions, entries)| (dimensions + 4) * entries).sum()
}

/// Marks a WAV's lengths as unknown where browsers ignore them: that of the whole, which many programs get slightly
/// wrong, and that of the samples if it is the two gigabytes that stand in for it when a program writes to a pipe.
pub fn without_wav_guesses(file: &[u8]) -> impl Read + Send + Sync {
    let (start, rest) = file.split_at(file.len().min(1024));
    let mut start = start.to_vec();
    if start.starts_with(b"RIFF") && start.len() >= 8 {
        start[4..8].fill(0xFF);
        let is_guess = |chunk: &[u8]| matches!(chunk, [b'd', b'a', b't', b'a', _, _, 0xFF, 0x7F]);
        if let Some(at) = start.windows(8).position(is_guess) {
            start[at + 4..at + 8].fill(0xFF);
        }
    }
    Cursor::new(start).chain(rest)
}

/// Without the tag that some programs put in the last 128 bytes. The reader would take it for part of a FLAC.
pub fn without_id3v1(file: &[u8]) -> &[u8] {
    file.split_last_chunk::<128>().filter(|(_, tag)| tag.starts_with(b"TAG")).map_or(file, |(sound, _)| sound)
}

/// Whether an MP4 ends within its sound or its index. The reader of one in fragments would just stop there.
pub fn is_mp4_cut_off(mut file: &[u8]) -> bool {
    while let [a, b, c, d, e, f, g, h, rest @ ..] = file {
        let length = match (u32::from_be_bytes([*a, *b, *c, *d]), rest.first_chunk()) {
            (1, Some(long)) => u64::from_be_bytes(*long),
            (length, _) => length.into(),
        };
        // 0 means “to the end”.
        if length < 8 {
            break;
        }
        match usize::try_from(length).ok().and_then(|length| file.get(length..)) {
            Some(next) => file = next,
            None => return [b"mdat", b"moof", b"moov"].contains(&&[*e, *f, *g, *h]),
        }
    }
    false
}

/// The configuration of the plain AAC inside HE-AAC, which is all that the decoder knows. It lacks the highest tones.
pub fn aac_core(config: &[u8]) -> Option<Box<[u8]>> {
    const LOW_COMPLEXITY: u8 = 2;
    const HIGH_EFFICIENCY: [u8; 2] = [5, 29];
    // Five bits of type, four of sample rate, four of channels, and three flags.
    let [first, second] = *config.first_chunk()?;
    HIGH_EFFICIENCY.contains(&(first >> 3)).then(|| [LOW_COMPLEXITY << 3 | first & 7, second & !7].into())
}
