//! The key `crc` of a stream's line: the CRC-32 of all that stands before its comma, in hex.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crc::{CRC_32_ISO_HDLC, Crc, Table};
use serde::Serialize;

static CRC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC);
/// Within a JSON string the quotes would be escaped, so this is always a key.
const KEY: &str = ",\"crc\":\"";

/// Adds the line for `object`.
pub(super) fn push_line(lines: &mut Vec<u8>, object: &impl Serialize) {
    let checksum = push_unclosed(lines, object);
    [KEY, &checksum, "\"}\n"].iter().for_each(|text| lines.extend(text.as_bytes()));
}

/// The checksum that a line for `object` would have.
pub(super) fn checksum_of(object: &impl Serialize) -> String {
    push_unclosed(&mut Vec::new(), object)
}

/// Whether the line has a checksum that fits it.
pub(super) fn is_intact(line: &[u8]) -> bool {
    let parts = str::from_utf8(line).ok().and_then(|line| line.split_once(KEY));
    parts.is_some_and(|(front, rest)| rest.starts_with(&hex(front.as_bytes())))
}

fn push_unclosed(lines: &mut Vec<u8>, object: &impl Serialize) -> String {
    let start = lines.len();
    serde_json::to_writer(&mut *lines, object).expect("lists, strings and numbers fit in a `Vec`");
    lines.pop();
    hex(&lines[start..])
}

fn hex(bytes: &[u8]) -> String {
    format!("{:08x}", CRC.checksum(bytes))
}
