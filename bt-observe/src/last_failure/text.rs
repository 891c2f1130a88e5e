use core::fmt::{self, Debug, Display};

use crate::printable::map_chars;

const ROOM: usize = 120;
const ELLIPSIS: char = '…';

/// The beginning of a text, kept in place.
#[derive(Clone, Copy)]
pub(super) struct ShortText {
    bytes: [u8; ROOM + ELLIPSIS.len_utf8()],
    len: u8,
}

impl ShortText {
    pub(super) fn new(text: &dyn Display) -> Self {
        let mut short = Self { bytes: [0; ROOM + ELLIPSIS.len_utf8()], len: 0 };
        let copied = map_chars(text, |c| {
            let fits = usize::from(short.len) + c.len_utf8() <= ROOM;
            fits.then(|| short.push(c)).ok_or(fmt::Error)
        });
        if copied.is_err() {
            short.push(ELLIPSIS);
        }
        short
    }

    fn push(&mut self, c: char) {
        self.len += c.encode_utf8(&mut self.bytes[self.len.into()..]).len() as u8;
    }

    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len.into()]).unwrap_or_default()
    }
}

impl Debug for ShortText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.as_str(), f)
    }
}
