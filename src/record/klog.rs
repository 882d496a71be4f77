//! klog writes a value that has line breaks as `key=<`, its indented lines, and ` >` with the record's other keys.

/// Past this, the lines of a block stand alone.
const MAX_BYTES: usize = 16 * 1024;

pub fn opens_block(line: &[u8]) -> bool {
    line.ends_with(b"=<")
}

/// What to append to a record, `length` bytes long, for its block's `next` line, and whether more lines follow.
pub fn continuation(length: usize, next: &[u8]) -> Option<(&[u8], bool)> {
    match next.trim_ascii() {
        _ if length > MAX_BYTES => None,
        [b'>', rest @ ..] if !next.starts_with(b"\t") => Some((rest.trim_ascii(), opens_block(rest))),
        part => next.first().is_none_or(u8::is_ascii_whitespace).then_some((part, true)),
    }
}

/// The block's brackets go, so that its value reads as any other does.
pub fn append(record: &mut Vec<u8>, part: &[u8]) {
    if part.is_empty() {
        return;
    }
    if opens_block(record) {
        record.pop();
    } else {
        record.push(b' ');
    }
    record.extend_from_slice(part);
}
