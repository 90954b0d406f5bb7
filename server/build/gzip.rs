//! One gzip file from stretches that were compressed apart, so that changing one costs only that one.

use std::io::Write;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

/// Deflate, with no name, time or system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

pub struct Stretch {
    deflated: Vec<u8>,
    crc: Crc,
}

impl Stretch {
    pub fn new(pieces: &[&[u8]]) -> Self {
        let (mut encoder, mut crc) = (DeflateEncoder::new(Vec::new(), Compression::default()), Crc::new());
        for piece in pieces {
            crc.update(piece);
            encoder.write_all(piece).expect("memory takes every write");
        }
        // Unlike finishing, a flush ends on a whole byte and leaves the stream open for the next stretch.
        encoder.flush().expect("memory takes every write");
        Self { deflated: std::mem::take(encoder.get_mut()), crc }
    }
}

pub fn join(stretches: &[&Stretch]) -> Vec<u8> {
    let mut crc = Crc::new();
    stretches.iter().for_each(|stretch| crc.combine(&stretch.crc));
    let (sum, length) = (crc.sum().to_le_bytes(), crc.amount().to_le_bytes());
    let body = stretches.iter().map(|stretch| &stretch.deflated[..]);
    [&HEADER[..]]
        .into_iter()
        .chain(body)
        .chain([&EMPTY_LAST_BLOCK[..], &sum, &length])
        .collect::<Vec<_>>()
        .concat()
}
