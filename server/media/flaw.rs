//! Why an image or a sound cannot be used.

use prose_lang::limits::MAX_IMAGE_SIDE;

use crate::platform::error::Error;
use crate::platform::limits::{
    MAX_ANIMATION_FRAMES, MAX_ANIMATION_PIXELS, MAX_ANIMATION_SIDE, MAX_SOUND_MINUTES,
};

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("This file is cut off: its end is missing. Download or save it again.")]
    CutOff,
    #[error("This file is damaged. Download or save it again.")]
    Damaged,
    /// A GIF may be whole and have no frame.
    #[error("This file has no picture in it.")]
    NoPicture,
    #[error("This image is stored in a way that not every browser shows. Save it as a plain PNG or JPEG.")]
    ImageCoding,
    #[error("This image is {0} by {1} pixels. A side can be {MAX_IMAGE_SIDE} at most.")]
    ImageSize(u32, u32),
    #[error("This animation is {0} by {1} pixels. A side can be {MAX_ANIMATION_SIDE} at most.")]
    AnimationSize(u32, u32),
    #[error(
        "An animation can have {MAX_ANIMATION_FRAMES} frames at most, with {millions} million pixels in all. Make this one shorter or smaller.",
        millions = MAX_ANIMATION_PIXELS / 1_000_000
    )]
    AnimationLength,
    #[error("This file has no sound in it.")]
    NoSound,
    #[error("This is a video. Save its sound as an MP3 or a WAV.")]
    Video,
    #[error("This sound is stored as {0}, which not every browser plays. Save it as an MP3 or a WAV.")]
    SoundCodec(&'static str),
    #[error("This sound is stored in a way that not every browser plays. Save it as an MP3 or a WAV.")]
    SoundCoding,
    #[error("This sound is too long. It can last {MAX_SOUND_MINUTES} minutes at most, in stereo at 48 kHz.")]
    SoundLength,
}

impl From<Flaw> for Error {
    fn from(flaw: Flaw) -> Self {
        Self::Invalid(flaw.to_string())
    }
}

impl From<std::io::Error> for Flaw {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::UnexpectedEof { Self::CutOff } else { Self::Damaged }
    }
}
