//! Writing whole lines, where a write may fail halfway.

use alloc::vec::Vec;
use std::io::{self, ErrorKind, Write};

use super::copies::Copies;
use crate::json::stream::{Exit, Heading};

/// Where a stream goes.
pub(super) trait Destination: Sized + Send + 'static {
    /// Writes from the front of `lines`, and leaves in it those that are lost.
    fn write(&mut self, heading: &Heading, lines: &mut &[u8]) -> io::Result<()>;

    /// Gives up the last few bytes, so that a full disk can take one short line more.
    fn make_room(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn close(self, _exit: Exit) -> io::Result<()> {
        Ok(())
    }
}

/// A writer on which no line begins until the one before is complete.
pub(super) struct Output<W> {
    pub(super) writer: W,
    /// The rest of a line that was cut, by a full disk for instance.
    owed: Vec<u8>,
    /// With those that are owed.
    bytes: u64,
    has_ticks: bool,
    copies: Copies,
}

impl<W: Write> Output<W> {
    pub(super) fn new(writer: W) -> Self {
        Self { writer, owed: Vec::new(), bytes: 0, has_ticks: false, copies: Copies::default() }
    }

    /// For a writer that has `bytes` already, with the heading of `part` among them.
    pub(super) fn continuing(writer: W, bytes: u64, part: usize, wants_spares: bool) -> Self {
        let mut copies = if wants_spares { Copies::default() } else { Copies::without_spares() };
        copies.count(part, bytes);
        Self { bytes, copies, ..Self::new(writer) }
    }

    /// Leaves in `lines` those that would take it past `most_bytes`, but never its first tick.
    pub(super) fn write_up_to(
        &mut self,
        most_bytes: u64,
        heading: &Heading,
        lines: &mut &[u8],
    ) -> io::Result<()> {
        let mut owed = &self.owed[..];
        let paid = write_from(&mut self.writer, &mut owed);
        self.owed = owed.into();
        paid?;

        while !lines.is_empty() {
            let (first, room) = (first_line(lines), most_bytes.saturating_sub(self.bytes));
            let until_due = self.copies.due(heading.part).saturating_sub(self.bytes);
            let longer = (until_due == 0).then(|| heading.added_to(first));
            if let Some(longer) = longer.filter(|longer| longer.len() as u64 <= room) {
                let mut lost = &longer[..];
                let written = self.write_lines(&mut lost);
                if lost.is_empty() {
                    *lines = &lines[first.len()..];
                    self.copies.count(heading.part, self.bytes);
                }
                written?;
            } else if self.copies.has(heading.part)
                && (first.len() as u64 <= room || !self.has_ticks)
            {
                let most = if until_due == 0 { room } else { room.min(until_due) };
                let front = &lines[..most.min(lines.len() as u64) as usize];
                let length =
                    front.iter().rposition(|&it| it == b'\n').map_or(first.len(), |end| end + 1);
                let mut lost = &lines[..length];
                let written = self.write_lines(&mut lost);
                *lines = &lines[length - lost.len()..];
                written?;
            } else {
                break;
            }
        }
        self.writer.flush()
    }

    fn write_lines(&mut self, lines: &mut &[u8]) -> io::Result<()> {
        let all = *lines;
        let written = write_from(&mut self.writer, lines);
        if all[..all.len() - lines.len()].last().is_some_and(|&byte| byte != b'\n') {
            let rest = first_line(lines);
            (self.owed, *lines) = (rest.into(), &lines[rest.len()..]);
        }
        self.bytes += (all.len() - lines.len()) as u64;
        self.has_ticks |= lines.len() < all.len();
        written
    }
}

impl<W: Write + Send + 'static> Destination for Output<W> {
    fn write(&mut self, heading: &Heading, lines: &mut &[u8]) -> io::Result<()> {
        if self.bytes == 0 {
            self.owed = heading.line(None);
            self.bytes = self.owed.len() as u64;
            self.copies.count(heading.part, self.bytes);
        }
        self.write_up_to(u64::MAX, heading, lines)
    }
}

fn first_line(lines: &[u8]) -> &[u8] {
    lines.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

/// `write_all`, but it leaves in `bytes` what was not written.
fn write_from(writer: &mut impl Write, bytes: &mut &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match writer.write(bytes) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => *bytes = &bytes[count..],
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
