//! The ways in which a zip may have spelt a name without saying so. Windows uses the DOS code page of its language.

use std::borrow::Cow;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1258};
use yore::code_pages::*;

/// Bytes that mean nothing become U+FFFD.
pub type Decode = fn(&[u8]) -> Cow<'_, str>;

/// macOS and Linux write this, and often do not say so either.
pub const UTF_8: Decode = String::from_utf8_lossy;

pub const WINDOWS: [Decode; 14] = [
    |name| CP437.decode(name),
    |name| CP737.decode(name),
    |name| CP850.decode(name),
    |name| CP852.decode(name),
    |name| CP855.decode(name),
    |name| CP857.decode_lossy(name),
    |name| CP862.decode(name),
    |name| CP866.decode(name),
    |name| CP874.decode_lossy(name),
    |name| SHIFT_JIS.decode_without_bom_handling(name).0,
    |name| GBK.decode_without_bom_handling(name).0,
    |name| EUC_KR.decode_without_bom_handling(name).0,
    |name| BIG5.decode_without_bom_handling(name).0,
    |name| WINDOWS_1258.decode_without_bom_handling(name).0,
];
