//! Width and colour.

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display, Formatter};
use core::ops::RangeInclusive;
use core::time::Duration;

use super::columns::{PLAIN, cut, width_of};
use super::stdout;
use crate::Trace;
use crate::mark::Mark;

/// Narrower than this, nothing could be read.
const LEAST_WIDTH: usize = 20;
const WIDTH_WITHOUT_TERMINAL: usize = 110;

#[derive(Clone, Copy, Debug)]
pub(super) struct Screen {
    pub(super) width: usize,
    pub(super) color: bool,
}

impl Screen {
    /// Standard output decides what the program has not.
    #[inline]
    pub(super) fn new(width: Option<usize>, color: Option<bool>) -> Self {
        let width = width.or_else(stdout::width).unwrap_or(WIDTH_WITHOUT_TERMINAL);
        Self { width: width.max(LEAST_WIDTH), color: color.unwrap_or_else(stdout::has_color) }
    }

    /// Writes a line, cut to fit.
    #[inline]
    pub(super) fn line(self, f: &mut Formatter<'_>, text: &str) -> fmt::Result {
        writeln!(f, "{}", cut(text.trim_end(), self.width))
    }

    /// Writes plain text whole, on as many lines as it takes.
    #[inline]
    pub(super) fn wrapped(self, f: &mut Formatter<'_>, text: &str) -> fmt::Result {
        self.hanging(f, text, 2)
    }

    /// As `wrapped`, with this indent for the lines after the first.
    #[inline]
    pub(super) fn hanging(self, f: &mut Formatter<'_>, text: &str, indent: usize) -> fmt::Result {
        let (mut line, mut width) = (String::new(), 0);
        for c in text.chars() {
            let advance = width_of(c.encode_utf8(&mut [0; 4]));
            if width + advance > self.width {
                let word = line.rfind(' ').filter(|&space| space > (line.len() + indent) / 2);
                let rest = line.split_off(word.map_or(line.len(), |space| space + 1));
                self.line(f, &line)?;
                line = format!("{:indent$}{rest}", "");
                width = width_of(&line);
            }
            line.push(c);
            width += advance;
        }
        self.line(f, &line)
    }

    /// `text` in the colour of `mark`, or dimmed without one.
    pub(super) fn paint(self, mark: Option<Mark>, text: impl Display) -> String {
        let style = match mark {
            _ if !self.color => return format!("{text}"),
            None | Some(Mark::Entered) => "\x1b[2m",
            Some(Mark::Running) => "\x1b[34m",
            Some(Mark::Held) => "\x1b[35m",
            Some(Mark::Success) => "\x1b[32m",
            Some(Mark::Halted) => "\x1b[33m",
            Some(Mark::Failure) => "\x1b[31m\x1b[1m",
        };
        format!("{style}{text}{PLAIN}")
    }

    /// Stands in for a view of ticks that the trace does not have.
    #[inline]
    pub(super) fn no_such_ticks(self, f: &mut Formatter<'_>, trace: &Trace) -> fmt::Result {
        match trace.ticks.first().zip(trace.ticks.last()) {
            None => self.line(f, "No ticks recorded."),
            Some((first, last)) => self
                .line(f, &format!("Only ticks {} to {} recorded.", first.number(), last.number())),
        }
    }

    #[inline]
    pub(super) fn gap(self, f: &mut Formatter<'_>, gap: RangeInclusive<u64>) -> fmt::Result {
        match gap.into_inner() {
            (first, last) if first == last => self.line(f, &format!("Tick {first} was dropped.")),
            (first, last) => self.line(f, &format!("Ticks {first} to {last} were dropped.")),
        }
    }
}

/// To the millisecond from one up, since a real clock's further digits are noise.
pub(super) fn rounded(time: Duration) -> String {
    let whole = Duration::new(time.as_secs(), time.subsec_millis() * 1_000_000);
    format!("{:?}", if whole.is_zero() { time } else { whole })
}

pub(super) fn glyph(mark: Option<Mark>) -> char {
    match mark {
        None | Some(Mark::Entered) => '·',
        Some(Mark::Running) => '━',
        Some(Mark::Held) => '≈',
        Some(Mark::Success) => '✓',
        Some(Mark::Halted) => '■',
        Some(Mark::Failure) => '✗',
    }
}
