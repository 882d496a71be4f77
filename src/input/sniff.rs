//! Tells what a file is from its first bytes. Names lie: people rename bundles so that GitHub accepts them.

use super::mixed;

pub const HEAD_BYTES: u64 = 2048;

#[derive(PartialEq)]
pub enum Content {
    Empty,
    Zip,
    Gzip,
    Tar,
    Age,
    Text,
    /// With a description that fits after "is".
    Binary(String),
}

pub fn content(head: &[u8]) -> Content {
    let is_short = (head.len() as u64) < HEAD_BYTES;
    match head {
        _ if is_short && head.trim_ascii().is_empty() => Content::Empty,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | b"PK" | b"PK\x03" => Content::Zip,
        [0x1f, 0x8b, ..] => Content::Gzip,
        _ if head.starts_with(b"age-encryption.org/") || head.starts_with(b"-----BEGIN AGE ENCRYPTED") => Content::Age,
        _ if infer::archive::is_tar(head) => Content::Tar,
        [0xff, 0xfe] | [0xfe, 0xff] | [0xef, 0xbb, 0xbf] => Content::Empty,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Content::Text,
        _ if mixed::turns_into_utf16(head) => Content::Text,
        _ if is_binary(head) => Content::Binary(describe(head)),
        _ => Content::Text,
    }
}

/// A serial console capture has some line noise, so a few odd bytes do not make a file binary.
fn is_binary(head: &[u8]) -> bool {
    let is_odd = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && **byte != 0x1b;
    let odd: usize = head
        .utf8_chunks()
        .map(|chunk| chunk.invalid().len() + chunk.valid().as_bytes().iter().filter(is_odd).count())
        .sum();
    odd * 4 > head.len() || (odd > 0 && head.starts_with(b"%PDF-"))
}

fn describe(head: &[u8]) -> String {
    let Some(known) = infer::get(head) else {
        return "binary data (or UTF-16 without a byte order mark), not a bundle or a log".into();
    };
    let format = known.extension().to_uppercase();
    match known.matcher_type() {
        infer::MatcherType::Image => format!("a screenshot or other {format} image; paste the text itself"),
        infer::MatcherType::Archive if format != "PDF" => {
            format!("a {format} archive; unpack it, or use zip, tar or gzip")
        }
        _ => format!("a binary {format} file, not a bundle or a log"),
    }
}
