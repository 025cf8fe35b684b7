//! Text as people save and type it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

/// The text of a file in UTF-8, in UTF-16, or in an older encoding such as Windows-1251.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = match bytes {
        // Released files must keep opening, and no library tells UTF-16 without a byte-order mark in a short one.
        [1..=255, 0..=5, ..] => UTF_16LE,
        [0..=5, 1..=255, ..] => UTF_16BE,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    encoding.decode(bytes).0.into()
}

/// A name without its letter case, spaces, hyphens and underscores.
pub fn folded(name: &str) -> String {
    name.chars()
        .filter(|c| !c.is_whitespace() && !"-_‐‑–−".contains(*c))
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn marks_and_utf16_are_understood() {
        for text in ["2к6", "\u{feff}2к6"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            assert_eq!([text.as_bytes(), &little, &big].map(decode), ["2к6"; 3]);
        }
    }
}
