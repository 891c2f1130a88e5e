//! Frames, as in SLIP (RFC 1055), which needs no buffer. Each ends with a CRC-16, low byte first.

use core::fmt::{self, Display};

use crc::{CRC_16_IBM_3740, Crc, Digest, NoTable};

use crate::printable::map_chars;

pub(super) const END: u8 = 0xC0;
pub(super) const ESCAPE: u8 = 0xDB;
pub(super) const ESCAPED_END: u8 = 0xDC;
pub(super) const ESCAPED_ESCAPE: u8 = 0xDD;
pub(super) const END_OF_TEXT: u8 = 0xFF;

pub(super) static CHECKSUM: Crc<u16, NoTable> = Crc::<u16, NoTable>::new(&CRC_16_IBM_3740);

/// A parameter is written in every tick, and may be a whole map.
const LONGEST_TEXT: usize = 200;

pub(super) struct Writer<S> {
    sink: S,
    digest: Digest<'static, u16, NoTable>,
    /// Spares the sink a call for each byte.
    buffer: [u8; 32],
    len: usize,
}

impl<S: FnMut(&[u8])> Writer<S> {
    pub(super) fn new(sink: S) -> Self {
        Self { sink, digest: CHECKSUM.digest(), buffer: [0; 32], len: 0 }
    }

    pub(super) fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8);
    }

    pub(super) fn text(&mut self, text: &dyn Display) {
        let mut room = LONGEST_TEXT;
        let written = map_chars(text, |c| {
            room = room.checked_sub(1).ok_or(fmt::Error)?;
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| self.byte(byte));
            Ok(())
        });
        self.str(if written.is_ok() { "" } else { "…" });
    }

    pub(super) fn str(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.byte(byte));
        self.byte(END_OF_TEXT);
    }

    /// Ends the frame, with `mask` mixed into its checksum.
    pub(super) fn finish(&mut self, mask: u16) {
        let checksum = self.digest.clone().finalize() ^ mask;
        checksum.to_le_bytes().into_iter().for_each(|byte| self.byte(byte));
        self.separate();
    }

    /// Keeps whatever came before out of the next frame.
    pub(super) fn separate(&mut self) {
        self.digest = CHECKSUM.digest();
        self.push(END);
        self.flush();
    }

    fn byte(&mut self, byte: u8) {
        self.digest.update(&[byte]);
        if let END | ESCAPE = byte {
            self.push(ESCAPE);
            self.push(if byte == END { ESCAPED_END } else { ESCAPED_ESCAPE });
        } else {
            self.push(byte);
        }
    }

    fn push(&mut self, byte: u8) {
        if self.len >= self.buffer.len() {
            self.flush();
        }
        self.buffer[self.len] = byte;
        self.len += 1;
    }

    fn flush(&mut self) {
        (self.sink)(&self.buffer[..self.len]);
        self.len = 0;
    }
}
