//! Decodes sounds, a packet at a time.

use std::io::Cursor;

use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_ALAC, CODEC_ID_MP2, CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS,
};
use symphonia::core::codecs::audio::{AudioCodecId, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_ISOMP4, FORMAT_ID_MP3, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::{Flaw, headers};
use crate::platform::limits::MAX_SOUND_MINUTES;

/// A decoder's tables and buffers, at most.
pub const MEMORY: usize = 4 * MAX_CODEBOOK_VALUES as usize + (4 << 20);
/// The usual encoder needs a few hundred thousand.
const MAX_CODEBOOK_VALUES: u64 = 2 << 20;
const MAX_SECONDS: u64 = MAX_SOUND_MINUTES * 60;
const MAX_SAMPLES: u64 = MAX_SECONDS * 48_000 * 2;
/// An MP4 can list billions of empty packets, in any number of tracks.
const MAX_PACKETS: u64 = 1 << 20;
const MAX_TRACKS: usize = 8;
/// Encoders disagree by up to two packets on the length of an MP3.
const MP3_SLACK_FRAMES: u64 = 2 * 1152;
const KNOWN_CODECS: [(AudioCodecId, &str); 3] =
    [(CODEC_ID_OPUS, "Opus"), (CODEC_ID_ALAC, "Apple Lossless"), (CODEC_ID_MP2, "MP2")];

/// A frame is one sample for each channel.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub rate: u32,
    pub channels: usize,
    pub frames: u64,
}

pub fn measure(bytes: &[u8]) -> Result<Shape, Flaw> {
    let mut sound = Sound::open(bytes)?;
    while sound.next()?.is_some() {}
    sound.finish()
}

pub struct Sound<'a> {
    reader: Box<dyn FormatReader + 'a>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    /// How many frames the file says that it has, where that can be relied on.
    declared: Option<u64>,
    /// Of what has been decoded so far.
    shape: Shape,
    packets: u64,
    bad_packets: u64,
    samples: Vec<i16>,
}

impl<'a> Sound<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Flaw> {
        let file = if file.starts_with(b"fLaC") || file.starts_with(b"ID3") {
            headers::without_id3v1(file)
        } else {
            file
        };
        let is_mp4 = file.get(4..8) == Some(b"ftyp");
        if is_mp4 && headers::is_mp4_cut_off(file) {
            return Err(Flaw::CutOff);
        }
        let source: Box<dyn MediaSource> = match is_mp4 || file.starts_with(b"OggS") {
            true => Box::new(Cursor::new(file)),
            // If it could seek in an MP3 that does not give its length, the reader would guess one.
            false => Box::new(ReadOnlySource::new(headers::without_wav_guesses(file))),
        };
        let stream = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Hint::new(), stream, Default::default(), Default::default())?;
        if reader.first_track(TrackType::Video).is_some() {
            return Err(Flaw::Video);
        }
        let track = reader.default_track(TrackType::Audio).filter(|_| reader.tracks().len() <= MAX_TRACKS);
        let track = track.ok_or(Flaw::SoundCoding)?;
        let mut codec =
            track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(Flaw::SoundCoding)?.clone();
        if let Some((_, name)) = KNOWN_CODECS.iter().find(|(id, _)| *id == codec.codec) {
            return Err(Flaw::SoundCodec(name));
        }
        match (codec.codec, codec.extra_data.as_deref()) {
            (CODEC_ID_AAC, Some(config)) => codec.extra_data = headers::aac_core(config).or(codec.extra_data),
            (CODEC_ID_VORBIS, Some(header))
                if headers::vorbis_codebook_values(header) > MAX_CODEBOOK_VALUES =>
            {
                return Err(Flaw::SoundCoding);
            }
            _ => {}
        }
        let options = AudioDecoderOptions::default().verify(true);
        let decoder = symphonia::default::get_codecs().make_audio_decoder(&codec, &options)?;
        // These give their length as a time, and a phone's recording has gaps in that.
        let is_timed = [FORMAT_ID_ISOMP4, FORMAT_ID_ADTS].contains(&reader.format_info().format);
        let (track, declared) = (track.id, track.num_frames.filter(|_| !is_timed));
        let channels = codec.channels.map_or(1, |channels| channels.count());
        if let Some((frames, rate)) = declared.zip(codec.sample_rate) {
            Shape { rate, channels, frames }.check_length()?;
        }
        let (shape, samples) = Default::default();
        Ok(Self { reader, decoder, track, declared, shape, packets: 0, bad_packets: 0, samples })
    }

    /// The next few frames, with their channels interleaved.
    pub fn next(&mut self) -> Result<Option<&[i16]>, Flaw> {
        loop {
            let packet = match self.reader.next_packet().map_err(Flaw::from) {
                Ok(Some(packet)) => packet,
                Ok(None) => return Ok(None),
                Err(Flaw::CutOff) if self.is_endless_wav() => return Ok(None),
                Err(flaw) => return Err(flaw),
            };
            self.packets += 1;
            if self.packets > MAX_PACKETS {
                return Err(Flaw::SoundLength);
            }
            if packet.track_id != self.track {
                continue;
            }
            let audio = match self.decoder.decode(&packet) {
                Ok(audio) => audio,
                Err(Error::Unsupported(_)) if self.shape.frames == 0 => return Err(Flaw::SoundCoding),
                Err(_) => {
                    self.bad_packets += 1;
                    continue;
                }
            };
            let (rate, channels) = (audio.spec().rate(), audio.spec().channels().count());
            if self.shape.frames > 0 && (rate, channels) != (self.shape.rate, self.shape.channels) {
                return Err(Flaw::SoundCoding);
            }
            self.shape = Shape { rate, channels, frames: self.shape.frames + audio.frames() as u64 };
            self.shape.check_length()?;
            audio.copy_to_vec_interleaved(&mut self.samples);
            return Ok(Some(&self.samples));
        }
    }

    pub fn codec(&self) -> AudioCodecId {
        self.decoder.codec_params().codec
    }

    fn is_endless_wav(&self) -> bool {
        self.reader.format_info().format == FORMAT_ID_WAVE && self.declared.is_none()
    }

    fn finish(mut self) -> Result<Shape, Flaw> {
        let is_mp3 = self.reader.format_info().format == FORMAT_ID_MP3;
        let slack = if is_mp3 { MP3_SLACK_FRAMES + 1152 * self.bad_packets } else { 0 };
        // An MP3's first packets often lean on ones that were trimmed away, and its tags can look like packets. Android
        // repeats AAC's configuration as the first packet.
        let harmless = match self.codec() {
            CODEC_ID_MP3 => 2 + self.packets / 50,
            CODEC_ID_AAC => 1,
            _ => 0,
        };
        let is_short = self.declared.is_some_and(|declared| self.shape.frames + slack < declared);
        match self.shape.frames {
            _ if is_short && self.bad_packets <= harmless.max(1) => Err(Flaw::CutOff),
            _ if self.bad_packets > harmless => Err(Flaw::Damaged),
            _ if self.decoder.finalize().verify_ok == Some(false) => Err(Flaw::Damaged),
            0 => Err(Flaw::NoSound),
            _ => Ok(self.shape),
        }
    }
}

impl Shape {
    fn check_length(self) -> Result<(), Flaw> {
        let is_long = self.frames > MAX_SECONDS * u64::from(self.rate)
            || self.frames.saturating_mul(self.channels as u64) > MAX_SAMPLES;
        match self.rate {
            ..1000 => Err(Flaw::SoundCoding),
            _ if is_long => Err(Flaw::SoundLength),
            _ => Ok(()),
        }
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        match error {
            Error::IoError(error) => error.into(),
            // Its index comes last, unless it was made for streaming.
            Error::Unsupported("isomp4: missing moov atom") => Self::CutOff,
            Error::Unsupported(cause) if cause.contains("probe") => Self::Damaged,
            Error::Unsupported(_) | Error::ResetRequired => Self::SoundCoding,
            _ => Self::Damaged,
        }
    }
}
