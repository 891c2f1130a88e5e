//! Takes a stream apart into frames, and a frame into numbers and texts.

use alloc::vec::Vec;

use super::frame::{CHECKSUM, END, END_OF_TEXT, ESCAPE, ESCAPED_END};

/// Room for every node of a large tree to report several times.
const LONGEST_FRAME: usize = 1 << 18;

pub(super) struct Frame {
    bytes: Vec<u8>,
    /// What was mixed into the checksum, if the frame is whole.
    pub(super) mask: u16,
}

pub(super) fn frames(stream: &[u8]) -> impl Iterator<Item = Frame> {
    let pieces = stream.split(|&byte| byte == END);
    pieces.filter(|piece| piece.len() <= LONGEST_FRAME).filter_map(Frame::unescape)
}

impl Frame {
    fn unescape(piece: &[u8]) -> Option<Self> {
        let (mut bytes, mut piece) = (Vec::with_capacity(piece.len()), piece.iter());
        while let Some(&byte) = piece.next() {
            bytes.push(match byte {
                ESCAPE if *piece.next()? == ESCAPED_END => END,
                byte => byte,
            });
        }
        let (content, &checksum) = bytes.split_last_chunk()?;
        let mask = CHECKSUM.checksum(content) ^ u16::from_le_bytes(checksum);
        bytes.truncate(bytes.len() - 2);
        Some(Self { bytes, mask })
    }

    pub(super) fn fields(&self) -> Fields<'_> {
        Fields(&self.bytes)
    }
}

/// What is left of a frame.
#[derive(Clone)]
pub(super) struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let last = self.0.iter().take(10).position(|&byte| byte < 0x80)?;
        let digits = self.0.split_off(..=last)?.iter().rev();
        digits.fold(0, |number, &digit| number << 7 | u64::from(digit & 0x7F)).try_into().ok()
    }

    pub(super) fn text(&mut self) -> Option<&'a str> {
        let end = self.0.iter().position(|&byte| byte == END_OF_TEXT)?;
        str::from_utf8(&self.0.split_off(..=end)?[..end]).ok()
    }
}
