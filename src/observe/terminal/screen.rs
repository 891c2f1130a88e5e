//! Width and colour.

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display, Formatter};
use core::ops::RangeInclusive;
use core::time::Duration;

use console::{Style, Term, measure_text_width};

use crate::observe::Trace;
use crate::observe::mark::Mark;

/// Narrower than this, nothing could be read.
const LEAST_WIDTH: usize = 20;
const WIDTH_WITHOUT_TERMINAL: usize = 110;

#[derive(Clone, Copy, Debug)]
pub(super) struct Screen {
    pub(super) width: usize,
    pub(super) color: bool,
}

impl Screen {
    pub(super) fn stdout() -> Self {
        let width = Term::stdout().size_checked().map(|(_, columns)| columns.into());
        let screen = Self { width: WIDTH_WITHOUT_TERMINAL, color: console::colors_enabled() };
        width.map_or(screen, |width| screen.with_width(width))
    }

    pub(super) fn with_width(self, columns: usize) -> Self {
        Self { width: columns.max(LEAST_WIDTH), ..self }
    }

    /// Writes a line, cut to fit.
    pub(super) fn line(self, f: &mut Formatter<'_>, text: &str) -> fmt::Result {
        writeln!(f, "{}", console::truncate_str(text.trim_end(), self.width, "…"))
    }

    /// Writes plain text whole, on as many lines as it takes.
    pub(super) fn wrapped(self, f: &mut Formatter<'_>, text: &str) -> fmt::Result {
        let (mut line, mut width) = (String::new(), 0);
        for c in text.chars() {
            let advance = measure_text_width(c.encode_utf8(&mut [0; 4]));
            if width + advance > self.width {
                let word = line.rfind(' ').filter(|&space| space > line.len() / 2);
                let rest = line.split_off(word.map_or(line.len(), |space| space + 1));
                self.line(f, &line)?;
                line = format!("  {rest}");
                width = measure_text_width(&line);
            }
            line.push(c);
            width += advance;
        }
        self.line(f, &line)
    }

    /// `text` in the colour of `mark`, or dimmed without one.
    pub(super) fn paint(self, mark: Option<Mark>, text: impl Display) -> impl Display {
        let style = Style::new().force_styling(self.color);
        let style = match mark {
            None | Some(Mark::Entered) => style.dim(),
            Some(Mark::Running) => style.blue(),
            Some(Mark::Held) => style.magenta(),
            Some(Mark::Success) => style.green(),
            Some(Mark::Halted) => style.yellow(),
            Some(Mark::Failure) => style.red().bold(),
        };
        style.apply_to(text)
    }

    /// Stands in for a view of ticks that the trace does not have.
    pub(super) fn no_such_ticks(self, f: &mut Formatter<'_>, trace: &Trace) -> fmt::Result {
        match trace.ticks.first().zip(trace.ticks.last()) {
            None => self.line(f, "No ticks recorded."),
            Some((first, last)) => self
                .line(f, &format!("Only ticks {} to {} recorded.", first.number(), last.number())),
        }
    }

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
