//! Writing whole lines, where a write may fail halfway.

use alloc::vec::Vec;
use std::io::{self, ErrorKind, Write};

use crate::json::stream::Heading;

/// Where a stream goes.
pub(super) trait Destination: Sized + Send + 'static {
    /// The lines that follow belong under this heading.
    fn begin(&mut self, heading: &Heading);

    /// Writes from the front of `lines`, and leaves in it those that are lost.
    fn write(&mut self, lines: &mut &[u8]) -> io::Result<()>;

    /// Gives up the last few bytes, so that a full disk can take one short line more.
    fn make_room(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// The run under the last heading has ended, and nothing went wrong.
    fn end_well(&mut self, _heading: &Heading) -> io::Result<()> {
        Ok(())
    }

    fn close(self) -> io::Result<()> {
        Ok(())
    }
}

/// A writer on which no line begins until the one before is complete.
pub(super) struct Output<W> {
    writer: W,
    /// The rest of a line that was cut, by a full disk for instance.
    owed: Vec<u8>,
    headings: usize,
}

impl<W: Write> Output<W> {
    pub(super) fn new(writer: W) -> Self {
        Self { writer, owed: Vec::new(), headings: 0 }
    }

    pub(super) fn writer(&self) -> &W {
        &self.writer
    }
}

impl<W: Write + Send + 'static> Destination for Output<W> {
    fn begin(&mut self, heading: &Heading) {
        self.headings += 1;
        if self.headings == 1 {
            self.owed = heading.line(false);
        }
    }

    fn write(&mut self, lines: &mut &[u8]) -> io::Result<()> {
        if self.headings > 1 {
            return Err(io::Error::other("a stream holds one tree, but this one was handed two"));
        }
        let mut owed = &self.owed[..];
        let paid = write_from(&mut self.writer, &mut owed);
        self.owed = owed.into();
        paid?;

        let all = *lines;
        let written = write_from(&mut self.writer, lines);
        if all[..all.len() - lines.len()].last().is_some_and(|&byte| byte != b'\n') {
            let rest = first_line(lines);
            (self.owed, *lines) = (rest.into(), &lines[rest.len()..]);
        }
        written.and_then(|()| self.writer.flush())
    }
}

pub(super) fn first_line(lines: &[u8]) -> &[u8] {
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
