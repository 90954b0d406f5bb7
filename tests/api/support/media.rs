//! Images and sounds that really decode. Text after the end of either constant makes another file that does.

/// One grey pixel.
pub const GIF: &str =
    "GIF89a\x01\0\x01\0\u{80}\0rgbrgbrgbrgbrgbrgbrgbrgb,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
/// Four samples at 8 kHz.
pub const WAV: &str =
    "RIFF(\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\x04\0\0\0~~~~";

/// A sound of just this size, which takes no time to decode however big it is.
pub fn wav(filler: u8, bytes: usize) -> Vec<u8> {
    [WAV.as_bytes(), &vec![filler; bytes - WAV.len()]].concat()
}

/// One of the files in `tests/media`.
pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/media/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
