//! Any sound as a WAV that every browser plays: 16 bits, one or two channels, and 8 to 96 kHz.

use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::Flaw;
use super::sounds::{Shape, Sound};

const HEADER_BYTES: usize = 44;

#[derive(Clone, Copy)]
pub enum Quality {
    Full,
    /// One channel at up to 24 kHz, which takes under 3 MB a minute.
    Small,
}

/// How a sound is brought within those bounds.
pub struct Conversion {
    source: Shape,
    /// Each frame becomes this many, on a line from the one before, if the rate is too low.
    splits: u32,
    /// This many frames become one, if the rate is too high.
    merges: u32,
    channels: usize,
}

impl Conversion {
    pub fn of(source: Shape, quality: Quality) -> Self {
        let (rate, channels) = match quality {
            Quality::Full => (96_000, 2),
            Quality::Small => (24_000, 1),
        };
        let (splits, merges) = (8000_u32.div_ceil(source.rate), source.rate.div_ceil(rate));
        Self { source, splits, merges, channels: source.channels.min(channels) }
    }

    pub fn keeps_the_shape(&self) -> bool {
        (self.splits, self.merges, self.channels) == (1, 1, self.source.channels)
    }

    /// Of the WAV.
    pub fn bytes(&self) -> usize {
        let frames = self.source.frames * u64::from(self.splits) / u64::from(self.merges);
        HEADER_BYTES + frames as usize * 2 * self.channels
    }

    pub fn apply(&self, file: &[u8]) -> Result<Vec<u8>, Flaw> {
        let spec = WavSpec {
            channels: self.channels as u16,
            sample_rate: self.source.rate * self.splits / self.merges,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        const IN_MEMORY: &str = "memory takes every write";
        let mut wav = Cursor::new(Vec::with_capacity(self.bytes()));
        let (mut sound, mut writer) = (Sound::open(file)?, WavWriter::new(&mut wav, spec).expect(IN_MEMORY));
        let (mut last, mut sum, mut count) = ([0; 2], [0; 2], 0);
        while let Some(samples) = sound.next()? {
            for [left, right] in samples.chunks_exact(self.source.channels).map(stereo) {
                let left = if self.channels == 1 { (left + right) / 2 } else { left };
                (sum, count) = ([sum[0] + left, sum[1] + right], count + 1);
                if count == self.merges {
                    let (mean, steps) = (sum.map(|side| side / i64::from(count)), i64::from(self.splits));
                    for step in 1..=steps {
                        for (from, to) in last.iter().zip(mean).take(self.channels) {
                            writer.write_sample((from + (to - from) * step / steps) as i16).expect(IN_MEMORY);
                        }
                    }
                    (last, sum, count) = (mean, [0; 2], 0);
                }
            }
        }
        writer.finalize().expect(IN_MEMORY);
        Ok(wav.into_inner())
    }
}

/// The channels after the first two are heard on both sides, at half their strength.
fn stereo(frame: &[i16]) -> [i64; 2] {
    let others = frame.get(2..).unwrap_or_default();
    let middle: i64 = others.iter().copied().map(i64::from).sum();
    let sides = [frame[0], frame[1 % frame.len()]];
    sides.map(|side| (2 * i64::from(side) + middle) / (2 + others.len() as i64))
}
