//! Decodes images. A canvas draws only the first frame of an animation, so the page gets each frame as a PNG.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::{PngDecoder, PngEncoder};
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
    RgbaImage, imageops,
};
use prose_lang::limits::MAX_IMAGE_SIDE;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;

use super::{Flaw, headers};
use crate::platform::limits::{MAX_ANIMATION_FRAMES, MAX_ANIMATION_PIXELS, MAX_ANIMATION_SIDE};

/// A slow laptop keeps all frames unpacked, so they are made smaller if together they have more pixels than this.
const SHOWN_PIXELS: u64 = 8 << 20;
/// What a decoder may take for colour profiles, notes and its own tables.
const METADATA_BYTES: u64 = 8 << 20;

pub struct Frame {
    pub png: Vec<u8>,
    pub milliseconds: u32,
}

/// What can be told of an image without unpacking it.
struct Header {
    format: ImageFormat,
    width: u32,
    height: u32,
    frames: u64,
}

pub fn check(bytes: &[u8]) -> Result<(), Flaw> {
    let header = Header::read(bytes)?;
    match header.frames {
        1 => header.still(bytes).map(drop),
        _ => header.animation(bytes)?.try_for_each(|frame| frame.map(drop)),
    }
}

pub fn frames(bytes: &[u8]) -> Result<Vec<Frame>, Flaw> {
    let header = Header::read(bytes)?;
    if header.frames == 1 {
        return header.still(bytes)?.map(|turned| header.frame(turned.into_rgba8(), 0)).into_iter().collect();
    }
    let frames = header.animation(bytes)?.map(|frame| {
        let frame = frame?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        // Browsers show a frame that asks for 10 ms or less for 100, and animations are made to suit them.
        let milliseconds = Some(numerator / denominator).filter(|delay| *delay > 10).unwrap_or(100);
        header.frame(frame.into_buffer(), milliseconds)
    });
    frames.collect()
}

/// A browser takes this apart by itself. Each part is named after the milliseconds for which it shows.
pub fn form_data(frames: Vec<Frame>, boundary: &str) -> Vec<u8> {
    let mut body = Vec::new();
    for Frame { png, milliseconds } in frames {
        let headers = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"{milliseconds}\"; filename=\"frame.png\"\r\n\
             Content-Type: image/png\r\n\r\n"
        );
        body.extend([headers.as_bytes(), &png, b"\r\n"].concat());
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    body
}

pub fn form_data_type(boundary: &str) -> String {
    format!("multipart/form-data; boundary={boundary}")
}

/// The most bytes that [`check`] or [`frames`] takes at once.
pub fn memory(bytes: &[u8]) -> Result<usize, Flaw> {
    let header = Header::read(bytes)?;
    let pngs = if header.frames > 1 { 4 * SHOWN_PIXELS.min(header.frames * header.pixels()) } else { 0 };
    Ok((header.decoder_bytes() + pngs) as usize)
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, Flaw> {
        let format = image::guess_format(bytes).map_err(|_| Flaw::Damaged)?;
        let ((width, height), frames) = match format {
            ImageFormat::Gif => gif_header(bytes)?,
            ImageFormat::Png => png_header(bytes)?,
            ImageFormat::WebP => webp_header(bytes)?,
            _ => {
                let info = jpeg(bytes)?.info().ok_or(Flaw::Damaged)?;
                ((info.width.into(), info.height.into()), 1)
            }
        };
        let (header, side) = (Self { format, width, height, frames }, width.max(height));
        match frames {
            _ if side as usize > MAX_IMAGE_SIDE => Err(Flaw::ImageSize(width, height)),
            _ if frames == 0 || header.pixels() == 0 => Err(Flaw::NoPicture),
            1 => Ok(header),
            _ if side > MAX_ANIMATION_SIDE => Err(Flaw::AnimationSize(width, height)),
            _ if frames > MAX_ANIMATION_FRAMES || frames * header.pixels() > MAX_ANIMATION_PIXELS => {
                Err(Flaw::AnimationLength)
            }
            _ => Ok(header),
        }
    }

    fn pixels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// A progressive CMYK JPEG takes 11 bytes for a pixel, and an animation has up to five canvases of 4.
    fn decoder_bytes(&self) -> u64 {
        METADATA_BYTES + self.pixels() * if self.frames == 1 { 12 } else { 20 }
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.max_alloc = Some(self.decoder_bytes());
        limits
    }

    /// Gives it upright if it says that it is turned. Browsers agree on what that means only in a JPEG.
    fn still(&self, bytes: &[u8]) -> Result<Option<DynamicImage>, Flaw> {
        if self.format == ImageFormat::Jpeg {
            return Ok(jpeg(bytes)?.decode().map(|_| None)?);
        }
        let mut reader = ImageReader::with_format(Cursor::new(bytes), self.format);
        reader.limits(self.limits());
        let mut decoder = reader.into_decoder()?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let image = DynamicImage::from_decoder(decoder)?;
        Ok((orientation != Orientation::NoTransforms).then(|| {
            let mut image = DynamicImage::from(image.into_rgba8());
            image.apply_orientation(orientation);
            image
        }))
    }

    fn animation<'a>(
        &self,
        bytes: &'a [u8],
    ) -> Result<impl Iterator<Item = Result<image::Frame, Flaw>> + 'a, Flaw> {
        let bytes = Cursor::new(bytes);
        let frames: Frames = match self.format {
            ImageFormat::Png => PngDecoder::with_limits(bytes, self.limits())?.apng()?.into_frames(),
            ImageFormat::WebP => WebPDecoder::new(bytes)?.into_frames(),
            _ => {
                let mut decoder = GifDecoder::new(bytes)?;
                decoder.set_limits(self.limits())?;
                decoder.into_frames()
            }
        };
        Ok(frames.take(self.frames as usize).map(|frame| Ok(frame?)))
    }

    fn frame(&self, mut image: RgbaImage, milliseconds: u32) -> Result<Frame, Flaw> {
        let scale = (SHOWN_PIXELS as f64 / (self.frames * self.pixels()) as f64).sqrt();
        if scale < 1.0 {
            let side = |pixels: u32| (f64::from(pixels) * scale).max(1.0) as u32;
            image = imageops::thumbnail(&image, side(image.width()), side(image.height()));
        }
        let mut png = Vec::new();
        image.write_with_encoder(PngEncoder::new(&mut png))?;
        Ok(Frame { png, milliseconds })
    }
}

type SizeAndFrames = ((u32, u32), u64);

fn gif_header(bytes: &[u8]) -> Result<SizeAndFrames, Flaw> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    // Some programs leave out the mark that follows the last frame, and browsers do not mind.
    let mut decoder = options.read_info(std::io::Read::chain(bytes, &b";"[..]))?;
    let (size, mut frames, mut pixels) = ((decoder.width().into(), decoder.height().into()), 0, 0);
    while let Some(frame) = decoder.next_frame_info()? {
        // A frame can be bigger than the canvas, and all of it is unpacked.
        (frames, pixels) = (frames + 1, pixels + u64::from(frame.width) * u64::from(frame.height));
    }
    match frames {
        0 if !bytes.contains(&b';') => Err(Flaw::CutOff),
        2.. if pixels > MAX_ANIMATION_PIXELS => Err(Flaw::AnimationLength),
        _ => Ok((size, frames)),
    }
}

fn png_header(bytes: &[u8]) -> Result<SizeAndFrames, Flaw> {
    let limits = png::Limits { bytes: METADATA_BYTES as usize };
    let reader = png::Decoder::new_with_limits(Cursor::new(bytes), limits).read_info()?;
    let info = reader.info();
    Ok((info.size(), info.animation_control.map_or(1, |animation| animation.num_frames.max(1).into())))
}

fn webp_header(bytes: &[u8]) -> Result<SizeAndFrames, Flaw> {
    if headers::is_riff_cut_off(bytes) {
        return Err(Flaw::CutOff);
    }
    let decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(|_| Flaw::Damaged)?;
    let (width, height) = decoder.dimensions();
    match headers::largest_vp8_side(bytes) <= width.max(height) {
        true => Ok(((width, height), decoder.num_frames().max(1).into())),
        false => Err(Flaw::Damaged),
    }
}

/// `image` would fill what is missing with grey. Stray bytes between the headers are common and do no harm, so this
/// is strict only from there on.
fn jpeg(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>, Flaw> {
    let mut decoder = JpegDecoder::new(ZCursor::new(bytes));
    let options = decoder.options().set_max_width(usize::MAX).set_max_height(usize::MAX);
    decoder.set_options(options.set_strict_mode(false));
    decoder.decode_headers()?;
    if decoder.info().is_some_and(|info| info.sof.is_lossless() || info.pixel_density != 8) {
        return Err(Flaw::ImageCoding);
    }
    decoder.set_options(decoder.options().set_strict_mode(true));
    Ok(decoder)
}

impl From<ImageError> for Flaw {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Unsupported(_) => Self::ImageCoding,
            _ => Self::Damaged,
        }
    }
}

impl From<gif::DecodingError> for Flaw {
    fn from(error: gif::DecodingError) -> Self {
        match error {
            gif::DecodingError::Io(error) => error.into(),
            gif::DecodingError::UnexpectedEof => Self::CutOff,
            _ => Self::Damaged,
        }
    }
}

impl From<png::DecodingError> for Flaw {
    fn from(error: png::DecodingError) -> Self {
        if let png::DecodingError::IoError(error) = error { error.into() } else { Self::Damaged }
    }
}

impl From<DecodeErrors> for Flaw {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::Unsupported(_) => Self::ImageCoding,
            _ if error.is_recoverable_eof() => Self::CutOff,
            _ => Self::Damaged,
        }
    }
}
