//! Takes out of an image what does not show, such as who took a photo and where. The pixels stay as they are.

use image::metadata::Orientation;

/// Nothing if the file's structure is broken.
pub fn without_metadata(image: &[u8]) -> Option<Vec<u8>> {
    match image {
        [0x89, b'P', ..] => png(image),
        [b'G', b'I', b'F', ..] => gif(image),
        [b'R', b'I', b'F', b'F', ..] => webp(image),
        _ => jpeg(image),
    }
}

fn png(file: &[u8]) -> Option<Vec<u8>> {
    const SHOWN: [&[u8]; 12] = [
        b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"acTL", b"fcTL",
        b"fdAT",
    ];
    const END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";
    let mut rest = file;
    let mut kept = rest.split_off(..8)?.to_vec();
    while rest.get(4..8).is_some_and(|kind| kind != b"IEND") {
        let Some(chunk) = rest.split_off(..12 + u32::from_be_bytes(*rest.first_chunk()?) as usize) else {
            break;
        };
        if SHOWN.contains(&&chunk[4..8]) {
            kept.extend(chunk);
        }
    }
    kept.extend(END);
    Some(kept)
}

fn webp(file: &[u8]) -> Option<Vec<u8>> {
    const SHOWN: [&[u8]; 7] = [b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ICCP", b"ANIM", b"ANMF"];
    const HAS_EXIF_OR_XMP: u8 = 0b1100;
    let (mut kept, mut rest) = (file.get(..12)?.to_vec(), &file[12..]);
    while let Some(length) = rest.get(4..).and_then(<[u8]>::first_chunk) {
        let padded = (u32::from_le_bytes(*length) as usize).next_multiple_of(2);
        let chunk = rest.split_off(..rest.len().min(8 + padded))?;
        if SHOWN.contains(&&chunk[..4]) {
            kept.extend(chunk);
        }
    }
    if kept[12..].starts_with(b"VP8X") {
        *kept.get_mut(20)? &= !HAS_EXIF_OR_XMP;
    }
    let length = kept.len() as u32 - 8;
    kept[4..8].copy_from_slice(&length.to_le_bytes());
    Some(kept)
}

fn gif(file: &[u8]) -> Option<Vec<u8>> {
    const GRAPHIC_CONTROL: u8 = 0xF9;
    let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let mut rest = file;
    let mut kept = rest.split_off(..13 + palette(*file.get(10)?))?.to_vec();
    loop {
        let (mut end, is_shown) = match *rest {
            [b'!', label, ..] => (2, label == GRAPHIC_CONTROL),
            [b',', ..] => (11 + palette(*rest.get(9)?), true),
            _ => break,
        };
        while *rest.get(end)? > 0 {
            end += 1 + usize::from(rest[end]);
        }
        let block = rest.split_off(..=end)?;
        if is_shown {
            kept.extend(block);
        }
    }
    kept.push(b';');
    Some(kept)
}

/// It ends with the first picture. A phone may add others, and a film.
fn jpeg(file: &[u8]) -> Option<Vec<u8>> {
    const END: u8 = 0xD9;
    let (mut kept, mut rest) = (Vec::new(), file);
    // The markers that are not among these have no length, and stay with the bytes round them.
    while let Some(at) = rest.windows(2).position(|pair| matches!(pair, [0xFF, 0xC0..=0xCF | END..=0xFE])) {
        kept.extend(rest.split_off(..at)?);
        if rest[1] == END {
            rest = &rest[..2];
            break;
        }
        let segment = rest.split_off(..2 + usize::from(u16::from_be_bytes(*rest[2..].first_chunk()?)))?;
        match (segment[1], segment.get(4..)?) {
            (0xE1, [b'E', b'x', b'i', b'f', 0, _, exif @ ..]) => {
                kept.extend(Orientation::from_exif_chunk(exif).map(exif_of).unwrap_or_default());
            }
            // These say what the colours mean.
            (0xE0, [b'J', b'F', b'I', b'F', ..]) | (0xE2, [b'I', b'C', b'C', ..]) | (0xEE, _) => {
                kept.extend(segment);
            }
            (0xE0..=0xEF | 0xFE, _) => {}
            _ => kept.extend(segment),
        }
    }
    kept.extend(rest);
    Some(kept)
}

/// A JPEG's segment of EXIF that says which way is up, and nothing else.
fn exif_of(orientation: Orientation) -> Vec<u8> {
    let start = b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&start[..], &[orientation.to_exif()], &[0; 6]].concat()
}
